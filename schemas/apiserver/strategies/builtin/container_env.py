"""Environment variables, and the references to a pod's own fields that volumes share with them.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation, pkg/api/pod/warnings.go
"""

import re
from collections.abc import Iterator

from schemas import formats
from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.pod_containers import ANY_CONTAINER
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    check,
    config_key,
    default,
    dns_label,
    dns_subdomain,
    either,
    exactly_one_of,
    forbidden,
    gated,
    has,
    matches,
    no_backsteps,
    one_of,
    required,
    rules,
    text_rule,
    warning,
)
from schemas.formats.names import as_prefix
from schemas.problems import Problem, shown

_OWN_NAMES = ("metadata.name", "metadata.namespace", "metadata.uid")
_MAPS = ("metadata.labels", "metadata.annotations")
_env_field = one_of(
    *_OWN_NAMES,
    "spec.nodeName",
    "spec.serviceAccountName",
    *(f"status.{each}" for each in ("hostIP", "hostIPs", "podIP", "podIPs")),
)
_file_field = one_of(*_OWN_NAMES, *_MAPS)
_MAP_ENTRY = re.compile(r"metadata\.(labels|annotations)\['(.*)'\]", re.DOTALL)
_RESOURCE = re.compile(
    r"(?:limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)", re.DOTALL
)
_BYTE_UNITS = ("1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei")

_IN_VOLUME = Condition(
    "it is in a volume", lambda reference: reference.up().type.name != "core.v1.EnvVarSource"
)
_printable = matches("[ -<>-~]+", "hold only printable ASCII characters other than '='")
_variable_name = (
    matches(
        r"(?!\.\.|\.\Z)[-._a-zA-Z][-._a-zA-Z0-9]*",
        "hold only letters, digits, '_', '-' and '.', and not start with a digit or '..'",
    )
    .until(31)
    .lenient(),
    _printable.since(32),
)
# The server checks this name as it would a generateName.
_source_name = text_rule(
    "Must be a DNS subdomain.", lambda name: formats.dns_subdomain_problems(as_prefix(name))
)

rules(
    "core.v1.EnvVar",
    {"name": (required, *_variable_name), "valueFrom": forbidden.when(has("value"))},
)
rules(
    "core.v1.EnvVarSource",
    {
        "": exactly_one_of(
            "fieldRef",
            "resourceFieldRef",
            "configMapKeyRef",
            "secretKeyRef",
            "fileKeyRef",
            extra_at="^",
        ),
        "configMapKeyRef.name secretKeyRef.name": (required, dns_subdomain),
        "configMapKeyRef.key secretKeyRef.key": (required, config_key),
        "fileKeyRef": gated.until(34),
    },
)
rules(
    "core.v1.FileKeySelector",
    {
        "key": (required, _printable),
        "volumeName": (required, dns_label),
        "path": (required, no_backsteps),
        "optional": default(False),
    },
)
rules(
    "core.v1.EnvFromSource",
    {
        "": exactly_one_of("configMapRef", "secretRef").at("^"),
        "prefix": _variable_name,
        "configMapRef.name secretRef.name": (required, _source_name),
    },
)
rules(
    "core.v1.ObjectFieldSelector",
    {"apiVersion": (default("v1"), one_of("v1").at("^.fieldPath")), "fieldPath": required},
)
rules("core.v1.ResourceFieldSelector", {"containerName": required.when(_IN_VOLUME)})


@check("core.v1.ObjectFieldSelector", "fieldPath")
def known_field_path(reference: Value) -> Iterator[Problem]:
    """Names the pod's name, namespace or uid, or one label or annotation, as metadata.labels['a'].
    A variable may also name its node, service account or IPs, and a file all labels or annotations.
    """
    path = reference["fieldPath"]
    if entry := _MAP_ENTRY.fullmatch(path.text):
        key = entry[2] if entry[1] == "labels" else entry[2].lower()
        for phrase in (
            formats.qualified_name_problems(key) if reference["apiVersion"].text == "v1" else ()
        ):
            yield path.refuse(f"has the key {shown(entry[2])}, which {phrase}", at="^")
    elif _IN_VOLUME.holds(reference):
        yield from _file_field.action(path) or ()
    # An old name for spec.nodeName.
    elif path.text != "spec.host":
        yield from _env_field.action(path) or ()


@check("core.v1.ResourceFieldSelector", "resource divisor", always=True)
def known_resource_and_unit(reference: Value) -> Iterator[Problem]:
    """Names the limits or requests of cpu, memory, ephemeral-storage or huge pages, as limits.cpu.
    The divisor is 1 or 1m for cpu, and a unit such as 1Mi for the others.
    """
    resource, divisor = reference["resource"], reference["divisor"]
    if found := _RESOURCE.fullmatch(resource.text):
        units = ("1", "1m") if found[1] == "cpu" else _BYTE_UNITS
        if divisor.quantity and divisor.text not in units:
            yield divisor.invalid(f"must be {either(units)}", code=codes.NOT_IN_ENUM)
    elif "containerName" in reference or not _IN_VOLUME.holds(reference):
        phrase = (
            "must be limits. or requests. and then cpu, memory, ephemeral-storage or hugepages-*"
        )
        yield resource.invalid(phrase, code=codes.NOT_IN_ENUM)


@check("core.v1.FileKeySelector", "volumeName")
def env_file_is_in_an_empty_dir(reference: Value) -> Iterator[Problem]:
    """Names an emptyDir volume."""
    name, volumes = reference["volumeName"], reference.up("PodSpec")["volumes"]
    is_empty_dir = reference.write.remembered(
        "emptyDir volumes", lambda: {each["name"].text: "emptyDir" in each for each in volumes}
    )
    if not is_empty_dir.get(name.text):
        yield name.invalid("must name an emptyDir volume")


@warning(ANY_CONTAINER, "env")
def hidden_variables(container: Value) -> Iterator[Problem]:
    """The server warns of a name that stands twice, unless the later value extends the earlier."""
    seen = set()
    for variable in container["env"]:
        name = variable["name"].text
        if name in seen:
            value, reference = variable["value"].text, f"$({name})"
            if value == reference or reference not in value:
                phrase = f"hides an earlier definition of {shown(name)}, which an apply may drop"
                yield variable.warn(phrase, fix="Keep one of the two")
        seen.add(name)
