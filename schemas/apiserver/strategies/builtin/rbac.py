"""Roles, ClusterRoles and their bindings.

Upstream: k8s.io/kubernetes/pkg/apis/rbac
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.meta import is_valid_selector
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    default,
    dns_subdomain,
    equals,
    forbidden,
    has,
    immutable,
    one_of,
    path_segment,
    required,
    rules,
)
from schemas.problems import Problem

_GROUP = "rbac.authorization.k8s.io"
_IS_ACCOUNT = equals("kind", "ServiceAccount")
_IS_USER_OR_GROUP = equals("kind", "User", "Group")
_BINDINGS = "rbac.v1.RoleBinding rbac.v1.ClusterRoleBinding"

rules(
    f"rbac.v1.Role rbac.v1.ClusterRole {_BINDINGS}",
    {"metadata.generateName": path_segment},
)
rules(
    "rbac.v1.PolicyRule",
    {
        "verbs": required,
        "apiGroups resources": required.when(~has("nonResourceURLs")),
        "nonResourceURLs": (
            forbidden.only_in("Role"),
            forbidden.not_in("Role").when(
                has("apiGroups") | has("resources") | has("resourceNames")
            ),
        ),
    },
)
rules("rbac.v1.AggregationRule", {"clusterRoleSelectors": required})
rules(_BINDINGS, {"roleRef": immutable})
rules(
    "rbac.v1.RoleRef",
    {
        "apiGroup": (default(_GROUP), one_of(_GROUP)),
        "kind": (
            required,
            one_of("Role", "ClusterRole").only_in("RoleBinding"),
            one_of("ClusterRole").only_in("ClusterRoleBinding"),
        ),
        "name": (required, path_segment),
    },
)
rules(
    "rbac.v1.Subject",
    {
        "kind": (required, one_of("ServiceAccount", "User", "Group")),
        "name": (required, dns_subdomain.when(_IS_ACCOUNT)),
        "namespace": required.only_in("ClusterRoleBinding").when(_IS_ACCOUNT),
        "apiGroup": (
            default(_GROUP).when(_IS_USER_OR_GROUP),
            one_of(_GROUP).when(_IS_USER_OR_GROUP),
            forbidden.when(_IS_ACCOUNT),
        ),
    },
)


@check("rbac.v1.AggregationRule", "clusterRoleSelectors")
def selectors_can_match(rule: Value) -> Iterator[Problem]:
    """Each is a valid label selector."""
    for selector in rule["clusterRoleSelectors"]:
        if not is_valid_selector(selector):
            yield selector.refuse("is not a valid label selector")
