"""Pods, and the kinds that run and scale them.

Upstream: k8s.io/kubernetes/pkg/registry/{core/pod,apps,batch,autoscaling}
"""

from schemas.apiserver.strategies.builtin.kind_rules import KindRules
from schemas.formats import dns_label_problems, dns_subdomain_problems

RULES = {
    "CronJob": KindRules(name_rule=dns_subdomain_problems),
    "DaemonSet": KindRules(name_rule=dns_subdomain_problems),
    "Deployment": KindRules(name_rule=dns_subdomain_problems),
    "HorizontalPodAutoscaler": KindRules(name_rule=dns_subdomain_problems),
    "Job": KindRules(name_rule=dns_subdomain_problems),
    "Pod": KindRules(name_rule=dns_subdomain_problems),
    "ReplicaSet": KindRules(name_rule=dns_subdomain_problems),
    "StatefulSet": KindRules(name_rule=dns_label_problems),
}
