"""The order of a Service's write: what is allocated comes first, and its errors come alone.

Upstream: k8s.io/kubernetes/pkg/registry/core/service
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin import service_ips as ips
from schemas.apiserver.strategies.builtin import service_node_ports as ports
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    check,
    prepare,
    rules,
    unchecked,
    warning,
)
from schemas.apiserver.strategies.builtin.service_types import (
    SERVICE,
    SPEC,
    allocates_node_ports,
    has_health_check,
    has_node_ports,
    is_balancer,
    is_external,
    is_external_name,
)
from schemas.problems import Problem

# The fields that go with what a Service is, and that an update need not remove by hand.
_DEPENDENT = {
    "allocateLoadBalancerNodePorts": is_balancer,
    "loadBalancerClass": is_balancer,
    "externalTrafficPolicy": is_external,
    "healthCheckNodePort": has_health_check,
    "ipFamilyPolicy": ~is_external_name,
    "ipFamilies": ~is_external_name,
}


@prepare(SPEC, "clusterIP clusterIPs")
def cluster_ips(spec: Value) -> None:
    """Defaults to the old Service's, or else the cluster allocates it. An update to ExternalName
    drops the old one.
    """
    ips.pair_cluster_ips(spec)


@prepare(SPEC, "ipFamilyPolicy")
def families(spec: Value) -> None:
    """Defaults to the old Service's, or else to SingleStack, or to RequireDualStack for a headless
    Service with no selector.
    """
    ips.fill_families(spec)


@prepare(SPEC, "ports[].nodePort healthCheckNodePort")
def node_ports(spec: Value) -> None:
    """Where the type needs one, defaults to the old Service's, or else the cluster allocates it."""
    ports.fill_node_ports(spec)


@prepare(SPEC, " ".join((*_DEPENDENT, "ports[].nodePort")), on="update")
def leftovers(spec: Value) -> None:
    """An update after which the Service cannot have it drops it, unless it also changes it."""
    old = spec.old
    for name, condition in _DEPENDENT.items():
        if condition.holds(old) and not condition.holds(spec) and _may_be_unchanged(spec[name]):
            spec[name].drop()
    has_lost_ports = has_node_ports.holds(old) and not has_node_ports.holds(spec)
    if has_lost_ports and ports.node_ports(spec) <= ports.node_ports(old):
        for each in spec.each("ports[].nodePort"):
            each.drop()
    if not is_balancer.holds(spec):
        spec.root["status.loadBalancer.ingress"].drop()


def _may_be_unchanged(field: Value) -> bool:
    if field.name == "ipFamilies" and not field.old:
        # The cluster chose the old ones.
        is_single = field.up().old["ipFamilyPolicy"].text == "SingleStack"
        given = set(field.texts)
        return given <= set(ips.FAMILIES) and len(field) == len(given) <= (1 if is_single else 2)
    return not field.changed


def _allocation_problems(service: Value) -> tuple[list[Problem], list[Problem]]:
    """Those of the cluster IPs, and those of the node ports, which come only if there are none."""

    def find() -> tuple[list[Problem], list[Problem]]:
        of_ips = ips.ip_allocation_problems(spec := service["spec"])
        return of_ips, [] if of_ips else ports.node_port_allocation_problems(spec)

    return service.write.remembered(_allocation_problems, find)


@check(SERVICE, "spec.clusterIP spec.clusterIPs spec.ipFamilies spec.ipFamilyPolicy")
def sound_families(service: Value) -> list[Problem]:
    """There is at most one IP address for each of IPv4 and IPv6, in the order of ipFamilies. None
    makes the Service headless. The policy is SingleStack, or for two families PreferDualStack or
    RequireDualStack.
    """
    return _allocation_problems(service)[0]


@check(SERVICE, "spec.ports[].nodePort spec.healthCheckNodePort")
def sound_node_ports(service: Value) -> list[Problem]:
    """Must be free, and in the cluster's range of node ports: by default 30000 to 32767."""
    return _allocation_problems(service)[1]


_fails = Condition("allocation fails", lambda service: any(_allocation_problems(service)))
rules(SERVICE, {"": unchecked.when(_fails)})


@warning(SPEC)
def left_to_cluster(spec: Value) -> Iterator[Problem]:
    """What the cluster allocates is known only there."""
    yield from ips.ip_doubts(spec)
    yield from ports.node_port_doubts(spec)
    is_dual = spec["ipFamilyPolicy"].text != "SingleStack"
    absent = {
        "clusterIPs": ips.has_address(spec) and len(spec["clusterIPs"]) <= is_dual,
        "ipFamilies": not is_external_name.holds(spec) and len(spec["ipFamilies"]) <= is_dual,
        "ports[].nodePort": allocates_node_ports.holds(spec)
        and not all(port["nodePort"] for port in spec["ports"]),
        "healthCheckNodePort": has_health_check.holds(spec) and not spec["healthCheckNodePort"],
    }
    if names := ", ".join(name for name, is_absent in absent.items() if is_absent):
        yield spec.left_to_cluster(f"is shown without what the cluster allocates: {names}")
