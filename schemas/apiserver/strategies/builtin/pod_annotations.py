"""A pod template's metadata, and the annotations that mean something on a pod.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation, pkg/api/pod/warnings.go
"""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from schemas.apiserver.go_json import held
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    annotations,
    check,
    defaults,
    labels,
    reported_as,
    rules,
    update,
    warning,
)
from schemas.apiserver.strategies.builtin.rules.walker import walker_for
from schemas.json_types import JsonObject, JsonValue
from schemas.problems import Problem

POD_OR_TEMPLATE = "core.v1.Pod core.v1.PodTemplateSpec"

_MIRROR = "kubernetes.io/config.mirror"
_DELETION_COST = "controller.kubernetes.io/pod-deletion-cost"
_TOLERATIONS = "scheduler.alpha.kubernetes.io/tolerations"
_INIT_CONTAINERS = re.compile(r"pod\.(alpha|beta)\.kubernetes\.io/init-container(s|-statuses)")
# The annotations that no longer do anything, and the fields that do.
_IDLE = {
    "scheduler.alpha.kubernetes.io/critical-pod": "priorityClassName",
    "security.alpha.kubernetes.io/sysctls": "securityContext.sysctls",
    "security.alpha.kubernetes.io/unsafe-sysctls": "securityContext.sysctls",
}
_TOLERATION_TYPES = {
    "key": str,
    "operator": str,
    "value": str,
    "effect": str,
    "tolerationSeconds": int,
}

rules(
    "core.v1.PodTemplateSpec",
    {"metadata": reported_as("^"), "metadata.labels": labels, "metadata.annotations": annotations},
)


def annotated(with_what: str, part_of_key: str) -> Condition:
    """The pod has an annotation whose key holds some text. Most pods have none that matters."""

    def holds(pod: Value) -> bool:
        meta = pod.json.get("metadata") if type(pod.json) is dict else None
        keys = meta.get("annotations") if type(meta) is dict else None
        return type(keys) is dict and part_of_key in "\n".join(keys)

    return Condition(f"the pod has {with_what}", holds)


_ALPHA = annotated("an alpha annotation", ".alpha.kubernetes.io/")


def unbracketed(entry: Value) -> Value:
    """An annotation whose key the server's path has after a dot, as if it were a field."""
    return Value(entry.json, entry.type, entry.parent, "".join(entry.name), entry.write)


def frozen_annotations(pod: Value, is_frozen: Callable[[str], bool]) -> Iterator[Problem]:
    """The errors of an update that adds, changes or removes some of a Pod's annotations."""
    new = pod["metadata.annotations"]
    for key in dict.fromkeys(entry.name for entry in (*new, *new.old)):
        if is_frozen(key) and new[key].changed:
            yield new[key].frozen()


@defaults(
    POD_OR_TEMPLATE,
    "metadata.annotations",
    when=annotated("an annotation for init containers", "/init-container"),
)
def init_container_annotations_vanish(pod: Value) -> None:
    """The alpha and beta annotations for init containers are dropped."""
    for entry in pod["metadata.annotations"]:
        if _INIT_CONTAINERS.fullmatch(entry.name):
            entry.drop()


@check(POD_OR_TEMPLATE, "metadata.annotations", when=annotated("the mark of a mirror", _MIRROR))
def mirror_pods_have_nodes(pod: Value) -> Iterator[Problem]:
    """kubernetes.io/config.mirror needs nodeName. From 1.33 it bars a Pod's resourceClaims."""
    mirror, spec = pod["metadata.annotations"][_MIRROR], pod["spec"]
    if mirror.is_set and "nodeName" not in spec:
        yield mirror.refuse("marks a mirror pod, which needs spec.nodeName")
    if mirror.is_set and pod.kind == "Pod" and pod.minor >= 33 and spec["resourceClaims"]:
        yield spec["resourceClaims"].forbid("in a mirror pod", at="/[]")


@update("core.v1.Pod", "metadata.annotations")
def mirror_annotation_stays(pod: Value) -> Iterator[Problem]:
    """An update cannot add, change or remove kubernetes.io/config.mirror."""
    return frozen_annotations(pod, lambda key: key == _MIRROR)


@check(
    POD_OR_TEMPLATE,
    "metadata.annotations",
    when=annotated("a deletion cost", _DELETION_COST),
    lenient=True,
)
def deletion_cost_is_a_number(pod: Value) -> Iterator[Problem]:
    """controller.kubernetes.io/pod-deletion-cost is a 32-bit integer."""
    cost = pod["metadata.annotations"][_DELETION_COST]
    found = re.fullmatch("(?:(-)0*|(?!0.))([0-9]{1,10})", cost.text)
    if cost.is_set and not (found and int(found[2]) < 2**31 + bool(found[1])):
        yield cost.invalid("must be a 32-bit integer, with no '+' or leading zero")


@check(POD_OR_TEMPLATE, "metadata.annotations", when=_ALPHA)
def annotated_tolerations(pod: Value) -> Iterator[Problem]:
    """scheduler.alpha.kubernetes.io/tolerations is a JSON list of valid tolerations."""
    entry = pod["metadata.annotations"][_TOLERATIONS]
    if not entry:
        return
    try:
        read = _read_tolerations(entry.text)
    except (ValueError, RecursionError):
        yield entry.invalid("must be a JSON list of tolerations", at="^")
        return
    listed, go_type = unbracketed(entry), pod["spec.tolerations"].type
    listed.json, listed.type = held(read, go_type), go_type
    for toleration in listed:
        for problem in walker_for(pod.root.type, pod.minor).run("validate", toleration):
            yield replace(problem, pointer=entry.pointer, remedy=None)


def _read_tolerations(text: str) -> list[JsonValue]:
    """As Go reads them: keys in any case, with unknown ones and nulls left out."""
    items = json.loads(text)
    if not isinstance(items, list | None):
        raise ValueError(text)
    return [_read_toleration(each) for each in items or ()]


def _read_toleration(item: JsonValue) -> JsonObject:
    if not isinstance(item, dict | None):
        raise ValueError(item)
    given = {key.lower(): value for key, value in (item or {}).items() if value is not None}
    known = {name: given[name.lower()] for name in _TOLERATION_TYPES if name.lower() in given}
    if any(type(value) is not _TOLERATION_TYPES[name] for name, value in known.items()):
        raise ValueError(item)
    return known


@warning("core.v1.Pod", "metadata.annotations", when=_ALPHA, on="create")
@warning("core.v1.PodTemplateSpec", "metadata.annotations", when=_ALPHA)
def idle_annotations(pod: Value) -> Iterator[Problem]:
    """The server warns of the alpha annotations for critical pods and sysctls."""
    for entry in pod["metadata.annotations"]:
        if field := _IDLE.get(entry.name):
            yield entry.warn("no longer has any effect", fix=f"Use the pod's {field}")
