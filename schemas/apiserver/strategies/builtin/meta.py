"""The types that all kinds share: metadata and label selectors.

Upstream: k8s.io/apimachinery/pkg/apis/meta/v1/validation
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    equals,
    forbidden,
    label_key,
    label_value,
    labels,
    one_of,
    required,
    rules,
)
from schemas.apiserver.strategies.builtin.rules.texts import are_labels
from schemas.json_types import mapping
from schemas.problems import Problem

# Stands for the uid that a cluster would give the object.
UID = "00000000-0000-0000-0000-000000000000"

_STANDARD_FINALIZERS = ("kubernetes", "orphan", "foregroundDeletion")

rules("meta.v1.LabelSelector", {"matchLabels": labels})
rules(
    "meta.v1.LabelSelectorRequirement",
    {
        "key": (required, label_key),
        "operator": (required, one_of("In", "NotIn", "Exists", "DoesNotExist")),
        "values": (
            required.when(equals("operator", "In", "NotIn")),
            forbidden.when(equals("operator", "Exists", "DoesNotExist")),
        ),
        "values[]": label_value.lenient(),
    },
)


@check("meta.v1.ObjectMeta", "finalizers", not_in=("PodDisruptionBudget",))
def qualified_finalizers(meta: Value) -> Iterator[Problem]:
    """An object's finalizer starts with a domain and '/', unless it is one of Kubernetes' own."""
    for name in meta["finalizers"] if len(meta.pointer) == 1 else ():
        if "/" not in name.text and name.text not in _STANDARD_FINALIZERS:
            yield name.invalid("must start with a domain and '/'", write=f"example.com/{name.text}")


def is_valid_selector(selector: Value) -> bool:
    """Whether the server can turn a LabelSelector into something that matches labels."""
    if not are_labels(selector["matchLabels"].json):
        return False
    for each in selector["matchExpressions"]:
        takes_values = {"In": True, "NotIn": True, "Exists": False, "DoesNotExist": False}
        if takes_values.get(each["operator"].text) != bool(each["values"]):
            return False
        if label_key.action(each["key"]) or any(map(label_value.action, each["values"])):
            return False
    return True


def selects(selector: Value, given: Value) -> bool:
    """Whether a valid LabelSelector matches a map of labels. An absent one matches nothing."""
    wanted = mapping(selector["matchLabels"].json).items() <= mapping(given.json).items()
    expressions = selector["matchExpressions"]
    return selector.is_set and wanted and all(_meets(each, given) for each in expressions)


def _meets(requirement: Value, given: Value) -> bool:
    key, operator = requirement["key"].text, requirement["operator"].text
    takes_any = operator in ("Exists", "DoesNotExist")
    is_found = key in given and (takes_any or given[key].text in requirement["values"])
    return is_found == (operator in ("In", "Exists"))
