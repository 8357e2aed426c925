"""Where a pod stands among other pods: affinity, anti-affinity and topology spread.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation, pkg/registry/core/pod
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.pod_scheduling import current_node_label, weight
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    dns_label,
    equals,
    forbidden,
    gated,
    has,
    label_key,
    one_of,
    positive,
    prepare,
    required,
    rules,
    warning,
)
from schemas.json_types import JsonValue
from schemas.problems import Problem, shown

_TERM = "core.v1.PodAffinityTerm"
_SPREAD = "core.v1.TopologySpreadConstraint"
_SELECTS = has("labelSelector")

rules("core.v1.WeightedPodAffinityTerm", {"weight": weight})
rules(
    _TERM,
    {
        "topologyKey": (required, label_key),
        "namespaces[]": dns_label.at("^^.namespace"),
        "matchLabelKeys mismatchLabelKeys": (gated.until(30), forbidden.when(~_SELECTS)),
        "matchLabelKeys[] mismatchLabelKeys[]": label_key.when(_SELECTS),
    },
)
rules(
    _SPREAD,
    {
        "maxSkew": (required, positive),
        "topologyKey": (required, current_node_label),
        "whenUnsatisfiable": (required, one_of("DoNotSchedule", "ScheduleAnyway")),
        "minDomains": (positive, forbidden.when(~equals("whenUnsatisfiable", "DoNotSchedule"))),
        "nodeAffinityPolicy nodeTaintsPolicy": one_of("Honor", "Ignore"),
        "matchLabelKeys": forbidden.when(~_SELECTS),
        "matchLabelKeys[]": (label_key.until(33), label_key.when(_SELECTS).since(34)),
    },
)


@prepare(_TERM, "matchLabelKeys mismatchLabelKeys", only_in=("Pod",), on="create", since=31)
@prepare(_SPREAD, "matchLabelKeys", only_in=("Pod",), on="create", since=34)
def label_keys_join_selector(term: Value) -> None:
    """Those of these keys that a new Pod has as labels are added to labelSelector."""
    own = term.root["metadata.labels"]
    added: list[JsonValue] = [
        {"key": key, "operator": operator, "values": [own[key].text]}
        for field, operator in (("matchLabelKeys", "In"), ("mismatchLabelKeys", "NotIn"))
        for key in term[field].texts
        if key in own
    ]
    if added and "labelSelector" in term:
        expressions = term["labelSelector.matchExpressions"]
        expressions.set([*(each.json for each in expressions), *added])


def _selected_keys(term: Value) -> tuple[set[str], list[str]]:
    selector = term["labelSelector"]
    return (
        {entry.name for entry in selector["matchLabels"]},
        [each["key"].text for each in selector["matchExpressions"]],
    )


@check(_TERM, "matchLabelKeys")
@check(_SPREAD, "matchLabelKeys", since=34, lenient=True)
def label_keys_are_selected_once(term: Value) -> Iterator[Problem]:
    """labelSelector has each key at most once, counting what is added to it for a Pod."""
    listed = {key.text: key for key in term["matchLabelKeys"]}
    seen, expressed = _selected_keys(term)
    for name in expressed:
        if name in listed and name in seen:
            key = listed[name]
            yield key.invalid("must not be a key of labelSelector too", at=f"^^[{key.key}]")
        seen.add(name)


@check(_SPREAD, "matchLabelKeys", until=33)
def label_keys_are_not_selected(constraint: Value) -> Iterator[Problem]:
    """No key is in labelSelector too."""
    selected = set().union(*_selected_keys(constraint))
    for key in constraint["matchLabelKeys"]:
        if key.text in selected:
            yield key.invalid("must not be a key of labelSelector too")


@check(_TERM, "mismatchLabelKeys")
def label_keys_do_not_contradict(term: Value) -> Iterator[Problem]:
    """No key is in matchLabelKeys too."""
    mismatched = set(term["mismatchLabelKeys"].texts)
    for key in term["matchLabelKeys"]:
        if key.text in mismatched:
            yield key.invalid("must not be in mismatchLabelKeys too")


@check("core.v1.PodSpec", "topologySpreadConstraints")
def distinct_constraints(spec: Value) -> Iterator[Problem]:
    """No two have the same topologyKey and whenUnsatisfiable."""
    latest: dict[tuple[str, str], Value] = {}
    for constraint in spec["topologySpreadConstraints"]:
        pair = (constraint["topologyKey"].text, constraint["whenUnsatisfiable"].text)
        if pair in latest:
            # The server's path names the earlier of the two.
            at = f"^[{latest[pair].key}].{{topologyKey, whenUnsatisfiable}}"
            yield constraint.repeated(" with ".join(map(shown, pair)), at=at)
        latest[pair] = constraint


@warning(f"{_TERM} {_SPREAD}", "labelSelector", always=True)
def absent_selector(term: Value) -> Iterator[Problem]:
    """The server warns if this is absent, as no pod matches then."""
    if "labelSelector" not in term:
        yield term["labelSelector"].warn("is absent, so no pod matches")
