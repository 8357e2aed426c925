"""HorizontalPodAutoscaler in v1, which the server checks and stores in the form of v2.

Upstream: k8s.io/kubernetes/pkg/apis/autoscaling/v1
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import orjson

from schemas.apiserver.admission import Admission
from schemas.apiserver.go_structs import GoType
from schemas.apiserver.published_nodes import BuiltinNode
from schemas.apiserver.strategies.builtin.autoscaling import (
    DEFAULT_UTILIZATION,
    cpu_metric,
    has_outside_metric,
)
from schemas.apiserver.strategies.builtin.autoscaling_annotations import (
    behavior_annotation,
    metrics_annotation,
    read_behavior,
    read_metrics,
)
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    check,
    default,
    defaults,
    positive,
    prepare,
    rules,
)
from schemas.apiserver.strategies.builtin.rules.walker import walker_for
from schemas.apiserver.strategies.builtin.workload_templates import problems_below
from schemas.builtin.releases import release_document
from schemas.problems import Problem, refuses

_V1 = "autoscaling.v1.HorizontalPodAutoscaler"
_V2 = "autoscaling.v2.HorizontalPodAutoscaler"
_PREFIX = "autoscaling.alpha.kubernetes.io/"
_METRICS, _BEHAVIOR = f"{_PREFIX}metrics", f"{_PREFIX}behavior"
_CPU = "spec.targetCPUUtilizationPercentage"

_is_plain = Condition(
    "no annotation holds metrics or a behavior",
    lambda hpa: not any(name in hpa["metadata.annotations"] for name in (_METRICS, _BEHAVIOR)),
    "an annotation holds metrics or a behavior",
)

rules(_V1, {_CPU: default(DEFAULT_UTILIZATION).when(_is_plain)})


@cache
def _v2_type(minor: int) -> GoType:
    document, name = orjson.loads(release_document(f"1.{minor}")), f"io.k8s.api.{_V2}"
    return GoType(BuiltinNode(document["definitions"][name], document, name))


def _as_v2(hpa: Value) -> Value:
    """The spec of v2, with only what v1 holds in another form."""
    admission = Admission({"spec": {}}, hpa.write.admission.release)
    spec = walker_for(_v2_type(hpa.minor), hpa.minor).cursor(admission, admission.object)["spec"]
    annotations = hpa["metadata.annotations"]
    read_metrics(annotations[_METRICS].text, spec["metrics"])
    read_behavior(annotations[_BEHAVIOR].text, spec["behavior"])
    metrics = [each.json for each in spec["metrics"]]
    if hpa[_CPU].is_set or not metrics:
        utilization = hpa[_CPU].number if hpa[_CPU].is_set else DEFAULT_UTILIZATION
        spec["metrics"].set([*metrics, cpu_metric(utilization)])
    problems_below("prepare", spec)
    return spec


def _problems_in(spec: Value) -> list[Problem]:
    structs = spec.each("metrics[]", "behavior")
    return [problem for each in structs for problem in problems_below("validate", each)]


@defaults(f"{_V1} {_V2}", "metadata.annotations")
def drop_conversion_annotations(hpa: Value) -> None:
    """Of autoscaling.alpha.kubernetes.io/ annotations, v1 keeps metrics and behavior; v2 none."""
    names = ["scale-down-tolerance", "scale-up-tolerance"] if hpa.minor >= 33 else []
    if hpa.type.name == _V2:
        names += ["metrics", "behavior", "conditions", "current-metrics"]
    for name in names:
        hpa["metadata.annotations"][_PREFIX + name].drop()


@prepare(_V1, "metadata.annotations")
def keep_status_annotations(hpa: Value) -> None:
    """Those for conditions and current-metrics show the status, and cannot be written."""
    for name in ("conditions", "current-metrics"):
        annotation = hpa["metadata.annotations"][_PREFIX + name]
        if annotation.old.is_set:
            annotation.set(annotation.old.json)
        else:
            annotation.drop()


@prepare(_V1, "metadata.annotations", when=~_is_plain)
def rewrite_annotations(hpa: Value) -> None:
    """The server writes that annotation anew, or drops it if it cannot be read."""
    spec, annotations = _as_v2(hpa), hpa["metadata.annotations"]
    if refuses(_problems_in(spec)):
        return
    problems_below("default", spec)
    others, utilizations = [], []
    for metric in spec["metrics"]:
        utilization = metric["resource.target.averageUtilization"]
        if metric["resource.name"].text == "cpu" and utilization.is_set:
            utilizations.append(utilization.number)
        else:
            others.append(metric)
    if utilizations:
        hpa[_CPU].set(utilizations[0])
    if others:
        annotations[_METRICS].set(metrics_annotation(others))
    else:
        annotations[_METRICS].drop()
    if spec["behavior"].is_set:
        annotations[_BEHAVIOR].set(behavior_annotation(spec["behavior"]))
    else:
        annotations[_BEHAVIOR].drop()


@check(_V1, _CPU)
def targets_are_valid(hpa: Value) -> Iterator[Problem]:
    """Must be more than 0. Metrics and a behavior in annotations are checked as in v2."""
    spec = None if _is_plain.holds(hpa) else _as_v2(hpa)
    metrics = [] if spec is None else list(spec["metrics"])
    own = f"spec.metrics[{max(len(metrics) - 1, 0)}].resource.target.averageUtilization"
    if hpa[_CPU].is_set:
        yield from (replace(each, server_path=own) for each in positive.action(hpa[_CPU]) or ())
    for each in () if spec is None else _problems_in(spec):
        if each.server_path != own or not hpa[_CPU].is_set:
            name = _PREFIX + str(each.pointer[1])
            message = f"In the annotation {name}, read as v2: {each.message}"
            pointer = hpa["metadata.annotations"][name].pointer
            yield replace(each, message=message, pointer=pointer, remedy=None)
    least = hpa["spec.minReplicas"]
    if least.json == 0 and not has_outside_metric(metrics):
        yield least.invalid("needs an Object or External metric for that", at="/spec.metrics")
