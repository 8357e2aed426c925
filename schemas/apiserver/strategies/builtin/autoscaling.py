"""HorizontalPodAutoscaler: all of v2, and what v1 shares with it.

Upstream: k8s.io/kubernetes/pkg/{apis,registry}/autoscaling
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_

from schemas.apiserver.strategies.builtin.container_resources import (
    container_resource_name_problems,
)
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    at_least,
    between,
    check,
    default,
    defaults,
    dns_label,
    equals,
    forbidden,
    gated,
    has,
    must,
    non_negative,
    one_of,
    path_segment,
    positive,
    required,
    rules,
    text_rule,
    unchecked,
)
from schemas.json_types import JsonObject, JsonValue
from schemas.problems import Problem

DEFAULT_UTILIZATION = 80
# Each type of metric and its field. Of several fields, the server checks the first in this order.
SOURCES = {
    "Object": "object",
    "External": "external",
    "Pods": "pods",
    "Resource": "resource",
    "ContainerResource": "containerResource",
}
_SPECS = "autoscaling.v1.HorizontalPodAutoscalerSpec autoscaling.v2.HorizontalPodAutoscalerSpec"
_DEFAULT_POLICIES: dict[str, JsonValue] = {
    "scaleUp": [
        {"type": "Pods", "value": 4, "periodSeconds": 15},
        {"type": "Percent", "value": 100, "periodSeconds": 15},
    ],
    "scaleDown": [{"type": "Percent", "value": 100, "periodSeconds": 15}],
}


def cpu_metric(utilization: int) -> JsonObject:
    """The metric of v2 that v1's one target stands for."""
    target: JsonObject = {"type": "Utilization", "averageUtilization": utilization}
    return {"type": "Resource", "resource": {"name": "cpu", "target": target}}


rules(
    _SPECS,
    {
        "minReplicas": (default(1), non_negative),
        "maxReplicas": (required, at_least(1)),
    },
)
rules(
    "autoscaling.v1.CrossVersionObjectReference autoscaling.v2.CrossVersionObjectReference",
    {"kind name": (required, path_segment)},
)


@check(_SPECS, "minReplicas", until=36)
def keeps_a_replica(spec: Value) -> Iterator[Problem]:
    """Must be at least 1, as scaling to zero is behind a feature gate."""
    least = spec["minReplicas"]
    if least.json == 0 and least.old.json != 0:
        yield least.invalid("must be at least 1, as scaling to zero is off by default", write=1)


@check(_SPECS, "minReplicas maxReplicas")
def replicas_are_a_range(spec: Value) -> Iterator[Problem]:
    """maxReplicas must be at least minReplicas."""
    least, most = spec["minReplicas"].number, spec["maxReplicas"]
    if most.is_set and most.number < least:
        yield most.invalid(f"must be at least minReplicas, which is {least}")


@check(_SPECS, "scaleTargetRef.apiVersion", since=34)
def target_has_a_group(spec: Value) -> Iterator[Problem]:
    """Must be a group and a version, such as apps/v1, except for a ReplicationController."""
    version, target_kind = spec["scaleTargetRef.apiVersion"], spec["scaleTargetRef.kind"]
    if spec.is_update and not version.changed and not target_kind.changed:
        return
    group, slash, rest = version.text.partition("/")
    if "/" in rest or (not (group and slash) and target_kind.text != "ReplicationController"):
        meant = (
            "apps/v1" if target_kind.text in ("Deployment", "ReplicaSet", "StatefulSet") else None
        )
        yield version.invalid("must be a group and a version, such as apps/v1", write=meant)


def has_outside_metric(metrics: Iterable[Value]) -> bool:
    """Whether any metric can be measured while there is no pod."""
    return any(each["type"].text in ("Object", "External") for each in metrics)


@check("autoscaling.v2.HorizontalPodAutoscalerSpec", "metrics", when=equals("minReplicas", 0))
def can_scale_from_zero(spec: Value) -> Iterator[Problem]:
    """Needs a metric of type Object or External."""
    if not has_outside_metric(spec["metrics"]):
        yield spec["metrics"].refuse("needs an Object or External metric when minReplicas is 0")


# Metrics

rules(
    "autoscaling.v2.HorizontalPodAutoscalerSpec",
    {"metrics": default([cpu_metric(DEFAULT_UTILIZATION)])},
)
rules("autoscaling.v2.MetricSpec", {"type": (required, one_of(*SOURCES))})
rules(
    "autoscaling.v2.MetricSpec",
    {name: required.when(equals("type", metric_type)) for metric_type, name in SOURCES.items()},
)
rules(
    "autoscaling.v2.MetricSpec",
    {
        name: unchecked.when(reduce(or_, map(has, [*SOURCES.values()][:place])))
        for place, name in enumerate(SOURCES.values())
        if place
    },
)


@check("autoscaling.v2.MetricSpec", " ".join(SOURCES.values()))
def has_one_source(metric: Value) -> Iterator[Problem]:
    """Only the source that type names may be set."""
    given = metric.each(*SOURCES.values())
    for source in given if len(given) > 1 else ():
        if source.name != SOURCES.get(metric["type"].text):
            yield source.forbid("unless type names it")


rules("autoscaling.v2.MetricIdentifier", {"name": (required, path_segment), "selector": unchecked})
rules(
    "autoscaling.v2.MetricTarget",
    {
        "type": (required, one_of("Utilization", "Value", "AverageValue")),
        "value averageValue averageUtilization": positive,
    },
)
rules(
    "autoscaling.v2.ResourceMetricSource autoscaling.v2.ContainerResourceMetricSource",
    {
        "name": required,
        "target.averageUtilization": required.when(~has("target.averageValue")),
        "target.averageValue": forbidden.when(has("target.averageUtilization")),
    },
)
rules(
    "autoscaling.v2.ContainerResourceMetricSource",
    {
        "name": text_rule("Must be a container's resource.", container_resource_name_problems),
        "container": (required, dns_label),
    },
)
rules("autoscaling.v2.PodsMetricSource", {"target.averageValue": required})
rules(
    "autoscaling.v2.ObjectMetricSource autoscaling.v2.ExternalMetricSource",
    {"target.averageValue": required.when(~has("target.value"))},
)
rules(
    "autoscaling.v2.ExternalMetricSource",
    {"target.value": forbidden.when(has("target.averageValue"))},
)
rules(
    "autoscaling.v2.ObjectMetricSource",
    {
        "describedObject.apiVersion": must(
            "hold at most one '/'", lambda version: version.text.count("/") < 2
        )
        .since(34)
        .lenient()
    },
)

# Behavior

rules(
    "autoscaling.v2.HorizontalPodAutoscalerBehavior",
    {"scaleUp": default({"stabilizationWindowSeconds": 0}), "scaleDown": default({})},
)
rules(
    "autoscaling.v2.HorizontalPodAutoscalerBehavior",
    {"scaleUp.stabilizationWindowSeconds": default(0)},
)
rules(
    "autoscaling.v2.HPAScalingRules",
    {
        "selectPolicy": (default("Max"), one_of("Max", "Min", "Disabled")),
        "stabilizationWindowSeconds": between(0, 3600),
        "policies": required,
        "tolerance": (gated.until(34), non_negative),
    },
)
rules(
    "autoscaling.v2.HPAScalingPolicy",
    {
        "type": (required, one_of("Pods", "Percent")),
        "value": (required, positive),
        "periodSeconds": (required, between(1, 1800)),
    },
)


@defaults("autoscaling.v2.HPAScalingRules", "policies")
def default_policies(scaling: Value) -> None:
    """Defaults to 100% each 15 seconds, and for scaling up also 4 pods each 15 seconds."""
    # An empty list gets no default, and is refused.
    if scaling["policies"].json is None:
        scaling["policies"].set(_DEFAULT_POLICIES[scaling.name])
