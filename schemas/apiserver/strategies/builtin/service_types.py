"""What each type of Service has, as conditions on its spec."""

from schemas.apiserver.strategies.builtin.rules import Condition, equals

SERVICE, SPEC = "core.v1.Service", "core.v1.ServiceSpec"

is_balancer = equals("type", "LoadBalancer")
is_external_name = equals("type", "ExternalName")
is_headless = equals("clusterIP", "None")
has_node_ports = equals("type", "NodePort", "LoadBalancer")
has_health_check = is_balancer & equals("externalTrafficPolicy", "Local")
is_external = Condition(
    "type is NodePort or LoadBalancer, or is ClusterIP with externalIPs",
    lambda spec: (
        has_node_ports.holds(spec) or (spec["type"].text == "ClusterIP" and spec["externalIPs"])
    ),
    "the Service has no node ports, load balancer or externalIPs",
)
allocates_node_ports = Condition(
    "the cluster allocates node ports",
    lambda spec: (
        spec["type"].text == "NodePort"
        or (is_balancer.holds(spec) and spec["allocateLoadBalancerNodePorts"])
    ),
)
