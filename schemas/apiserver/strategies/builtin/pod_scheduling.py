"""The nodes that a pod may run on: selectors, node affinity, tolerations and scheduling gates.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation, pkg/api/node
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Rule,
    Value,
    between,
    dns_subdomain,
    equals,
    forbidden,
    has,
    label_key,
    label_value,
    labels,
    must,
    one_of,
    required,
    rules,
    unique,
)
from schemas.problems import Problem, shown

# Each deprecated label of nodes, the release that first warns of it, and what to use instead.
_DEPRECATED_LABELS = {
    "beta.kubernetes.io/arch": (0, "kubernetes.io/arch"),
    "beta.kubernetes.io/os": (0, "kubernetes.io/os"),
    "beta.kubernetes.io/instance-type": (0, "node.kubernetes.io/instance-type"),
    "failure-domain.beta.kubernetes.io/region": (0, "topology.kubernetes.io/region"),
    "failure-domain.beta.kubernetes.io/zone": (0, "topology.kubernetes.io/zone"),
    "node-role.kubernetes.io/master": (31, "node-role.kubernetes.io/control-plane"),
    "app.kubernetes.io/created-by": (31, None),
    "scheduler.alpha.kubernetes.io/preferAvoidPods": (31, None),
}


def _deprecated_label(place: Value, is_key: bool) -> Iterator[Problem]:
    label = place.name if is_key else place.text
    if label in _DEPRECATED_LABELS:
        first, successor = _DEPRECATED_LABELS[label]
        if place.minor >= first:
            phrase = f"names the deprecated node label {shown(label)}"
            fix = f"Use {successor}" if successor else ""
            yield place.warn(phrase, fix=fix, write=None if is_key else successor)


_DEPRECATION = "The server warns of deprecated node labels, such as beta.kubernetes.io/os."
current_node_label = Rule(_DEPRECATION, "warn", lambda label: _deprecated_label(label, False))
_current_key = Rule(_DEPRECATION, "warn", lambda entry: _deprecated_label(entry, True))
weight = between(1, 100).even_if_absent()

_ON_LABEL = Condition(
    "it matches a label",
    lambda requirement: requirement.parent is not None and requirement.parent.key != "matchFields",
    "it matches a field",
)
_IN = equals("operator", "In", "NotIn")
_single = must("have exactly one item", lambda values: len(values) == 1).even_if_absent()

rules(
    "core.v1.PodSpec",
    {
        "nodeSelector": labels,
        "nodeSelector{}": _current_key,
        "schedulingGates": unique("name", at="^"),
        "schedulingGates[].name": label_key.even_if_absent().at("^"),
        "nodeName": forbidden.when(has("schedulingGates")).only_in("Pod").on("create"),
    },
)
rules(
    "core.v1.NodeSelector",
    {
        "nodeSelectorTerms": required,
        "nodeSelectorTerms[].matchExpressions[].values[]": label_value.since(33).lenient(),
    },
)
rules(
    "core.v1.PreferredSchedulingTerm",
    {
        "weight": weight,
        "preference.matchExpressions[].values[]": label_value.since(33).as_warning(),
    },
)
rules(
    "core.v1.NodeSelectorTerm",
    {
        "matchExpressions[].key": (label_key, current_node_label),
        "matchExpressions[].operator": one_of("In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"),
        "matchFields[].key": one_of("metadata.name"),
        "matchFields[].operator": one_of("In", "NotIn"),
    },
)
rules(
    "core.v1.NodeSelectorRequirement",
    {
        "key operator": required,
        "values": (
            required.when(_IN),
            forbidden.when(_ON_LABEL & equals("operator", "Exists", "DoesNotExist")),
            _single.when(_ON_LABEL & equals("operator", "Gt", "Lt")),
            _single.when(~_ON_LABEL & _IN & has("values")),
        ),
        "values[]": dns_subdomain.when(~_ON_LABEL & equals("key", "metadata.name")),
    },
)
rules(
    "core.v1.Toleration",
    {
        "key": label_key,
        "operator": (
            one_of("Equal", "Exists").lenient(),
            one_of("Exists").even_if_absent().when(~has("key")),
        ),
        "value": (
            label_value.when(equals("operator", "Equal", "")).at("^.operator"),
            forbidden.when(equals("operator", "Exists")).at("^.operator"),
        ),
        "effect": (
            one_of("NoSchedule", "PreferNoSchedule", "NoExecute"),
            one_of("NoExecute").even_if_absent().when(has("tolerationSeconds")),
        ),
    },
)
