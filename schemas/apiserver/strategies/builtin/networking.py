"""The kinds that route and restrict traffic.

Upstream: k8s.io/kubernetes/pkg/registry/{core/service,networking}
"""

from schemas.apiserver.strategies.builtin.kind_rules import KindRules
from schemas.formats import dns_label_problems, dns_subdomain_problems

RULES = {
    "Ingress": KindRules(name_rule=dns_subdomain_problems),
    "NetworkPolicy": KindRules(name_rule=dns_subdomain_problems),
    "Service": KindRules(name_rule=dns_label_problems),
}
