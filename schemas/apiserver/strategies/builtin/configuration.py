"""The kinds that give a pod its settings and its identity.

Upstream: k8s.io/kubernetes/pkg/registry/core/{configmap,secret,serviceaccount}
"""

from schemas.apiserver.strategies.builtin.kind_rules import KindRules
from schemas.formats import dns_subdomain_problems

RULES = {
    "ConfigMap": KindRules(name_rule=dns_subdomain_problems),
    "Secret": KindRules(name_rule=dns_subdomain_problems),
    "ServiceAccount": KindRules(name_rule=dns_subdomain_problems),
}
