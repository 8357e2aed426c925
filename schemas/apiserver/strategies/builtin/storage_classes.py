"""StorageClass.

Upstream: k8s.io/kubernetes/pkg/registry/storage/storageclass
"""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.pod_scheduling import current_node_label
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    check,
    default,
    immutable,
    keys,
    label_key,
    max_items,
    one_of,
    required,
    rules,
    text_rule,
    unique,
)
from schemas.formats import qualified_name_problems
from schemas.formats.names import byte_length
from schemas.problems import Problem

_CLASS = "storage.v1.StorageClass"
_MOST_PARAMETER_BYTES = 256 * 1024

_provisioner = text_rule(
    "Must be a name of up to 63 characters, after an optional domain and '/'.",
    lambda text: qualified_name_problems(text.lower()),
)
_has_policy = Condition("it is not empty", lambda storage_class: storage_class["reclaimPolicy"])

rules(
    _CLASS,
    {
        "provisioner": (required, _provisioner),
        "parameters": (
            max_items(512),
            keys("No key is empty.", lambda key: [] if key else ["must not be empty"]),
        ),
        "reclaimPolicy": (default("Delete"), one_of("Delete", "Retain").when(_has_policy)),
        "volumeBindingMode": (default("Immediate"), one_of("Immediate", "WaitForFirstConsumer")),
        "provisioner parameters reclaimPolicy volumeBindingMode": immutable,
    },
)
rules("core.v1.TopologySelectorTerm", {"matchLabelExpressions": unique("key")})
rules(
    "core.v1.TopologySelectorLabelRequirement",
    {"key": (required, label_key, current_node_label), "values": (required, unique())},
)


@check(_CLASS, "parameters")
def small_parameters(storage_class: Value) -> Iterator[Problem]:
    """Keys and values fit 256 KiB together."""
    parameters = storage_class["parameters"]
    size = sum(byte_length(each.name + each.text) for each in parameters)
    if size > _MOST_PARAMETER_BYTES:
        phrase = f"holds {size:,} bytes, and may hold {_MOST_PARAMETER_BYTES:,}"
        yield parameters.refuse(phrase, code=codes.TOO_LONG)


@check(_CLASS, "allowedTopologies")
def distinct_topologies(storage_class: Value) -> Iterator[Problem]:
    """No term is empty, or has the keys and values of another in any order."""
    seen = set()
    for term in storage_class["allowedTopologies"]:
        expressions = term["matchLabelExpressions"]
        wanted = {each["key"].text: frozenset(each["values"].texts) for each in expressions}
        if not wanted:
            yield expressions.missing()
        elif (identity := frozenset(wanted.items())) in seen:
            yield expressions.repeated("an earlier term")
        else:
            seen.add(identity)
