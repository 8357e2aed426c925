"""The kinds that make up a cluster itself.

Upstream: k8s.io/kubernetes/pkg/registry/{core/namespace,core/node,storage/storageclass}
"""

from schemas.apiserver.strategies.builtin.kind_rules import KindRules
from schemas.formats import dns_label_problems, dns_subdomain_problems

RULES = {
    # A CRD is stored in another form, which its own check measures.
    "CustomResourceDefinition": KindRules(checks_size=False),
    "Namespace": KindRules(name_rule=dns_label_problems),
    "Node": KindRules(takes_status_on_create=True),
    "StorageClass": KindRules(name_rule=dns_subdomain_problems),
}
