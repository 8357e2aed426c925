"""PodDisruptionBudget.

Upstream: k8s.io/kubernetes/pkg/{apis,registry}/policy
"""

from schemas.apiserver.strategies.builtin.rules import (
    Value,
    at_most_100_percent,
    at_most_one_of,
    count_or_percent,
    one_of,
    prepare,
    rules,
)

# In policy/v1beta1 an empty selector matched no pod. An expression with this key stands for that.
_MARKER = "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match"

rules(
    "policy.v1.PodDisruptionBudgetSpec",
    {
        "": at_most_one_of("minAvailable", "maxUnavailable", extra_at="^"),
        "minAvailable maxUnavailable": (count_or_percent, at_most_100_percent),
        "unhealthyPodEvictionPolicy": one_of("IfHealthyBudget", "AlwaysAllow"),
    },
)


@prepare("policy.v1.PodDisruptionBudgetSpec", "selector.matchExpressions")
def drop_beta_marker(spec: Value) -> None:
    """The marker of a v1beta1 empty selector is dropped, unless it is alone and says Exists."""
    expressions = spec["selector.matchExpressions"]
    kept = [each.json for each in expressions if each["key"].text != _MARKER]
    only = expressions[0]
    is_whole_selector = len(expressions) == 1 and not spec["selector.matchLabels"]
    matches_none = is_whole_selector and only["operator"].text == "Exists" and not only["values"]
    if len(kept) < len(expressions) and not matches_none:
        expressions.set(kept)
