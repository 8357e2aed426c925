"""The defaults, validation and warnings of a Service's spec, less what is allocated.

Upstream: k8s.io/kubernetes/pkg/apis/core, pkg/api/service
"""

from collections.abc import Iterator
from ipaddress import IPv4Network

from schemas.apiserver.strategies.builtin import network_addresses as addresses
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    between,
    check,
    default,
    defaults,
    dns_label,
    equals,
    forbidden,
    gated,
    has,
    immutable,
    label_key,
    labels,
    must,
    one_of,
    port_number,
    port_number_or_name,
    reported_as,
    required,
    rules,
    text_rule,
    unique,
    warning,
    warns,
)
from schemas.apiserver.strategies.builtin.service_types import (
    SPEC,
    has_health_check,
    is_balancer,
    is_external,
    is_external_name,
    is_headless,
)
from schemas.formats import dns_subdomain_problems
from schemas.problems import Problem

_PORT = "core.v1.ServicePort"
_KUBELET_PORT = 10250
_AFFINITY_SECONDS = 10800
_TRAFFIC_POLICIES = ("Cluster", "Local")
_LOCAL_MULTICAST = IPv4Network("224.0.0.0/24")

_host_name = text_rule(
    "Must be a DNS subdomain, which may end in a dot.",
    lambda name: dns_subdomain_problems(name.removesuffix(".")),
)
_has_several_ports = Condition("there are several ports", lambda spec: len(spec["ports"]) > 1)
_stays_balancer = Condition(
    "type stays LoadBalancer", lambda spec: is_balancer.holds(spec) and is_balancer.holds(spec.old)
)
_is_headless_cluster_ip = equals("type", "ClusterIP") & is_headless
_uses_external_ips = Condition(
    "the Service has a cluster IP", (~_is_headless_cluster_ip & ~is_external_name).holds
)
_ignored = warns("is ignored")

rules(
    SPEC,
    {
        "type": (
            default("ClusterIP"),
            one_of("ClusterIP", "NodePort", "LoadBalancer", "ExternalName"),
        ),
        "selector": labels,
        "ports": (
            required.when(~is_headless & ~is_external_name),
            unique("name"),
            unique("port", "protocol"),
        ),
        "ports[].name": required.when(_has_several_ports),
        "ports[].nodePort": forbidden.when(equals("type", "ClusterIP")),
        "ports[].port": must("not be the kubelet's port", lambda v: v.number != _KUBELET_PORT)
        .when(is_balancer)
        .at("^")
        .until(32),
        "externalName": (
            required.when(is_external_name),
            _host_name.when(is_external_name),
            _ignored.when(~is_external_name),
        ),
        "sessionAffinity": (default("None"), one_of("ClientIP", "None")),
        "sessionAffinityConfig.clientIP.timeoutSeconds": between(1, 86400).when(
            equals("sessionAffinity", "ClientIP")
        ),
        "externalTrafficPolicy": (
            default("Cluster").when(is_external),
            one_of(*_TRAFFIC_POLICIES).when(is_external),
            forbidden.when(~is_external),
        ),
        "internalTrafficPolicy": (
            default("Cluster").when(equals("type", "ClusterIP", "NodePort", "LoadBalancer")),
            one_of(*_TRAFFIC_POLICIES),
        ),
        "healthCheckNodePort": forbidden.when(~has_health_check),
        "allocateLoadBalancerNodePorts": default(True).when(is_balancer),
        "allocateLoadBalancerNodePorts loadBalancerClass loadBalancerSourceRanges": forbidden.when(
            ~is_balancer
        ),
        "loadBalancerClass": (label_key.when(is_balancer), immutable.when(_stays_balancer)),
        "loadBalancerSourceRanges": reported_as("^.LoadBalancerSourceRanges"),
        "loadBalancerIP externalIPs": _ignored.when(_is_headless_cluster_ip).since(34),
        "externalIPs": (
            _ignored.when(is_external_name),
            warns("is deprecated").when(_uses_external_ips).since(36),
        ),
        "trafficDistribution": (
            gated.until(30),
            one_of("PreferClose").until(33),
            one_of("PreferSameZone", "PreferSameNode", "PreferClose").since(34),
        ),
    },
)
rules(
    _PORT,
    {
        "name": dns_label,
        "port": (required, port_number),
        "protocol": (default("TCP"), one_of("TCP", "UDP", "SCTP")),
        "targetPort": port_number_or_name,
        "appProtocol": label_key,
    },
)
rules("core.v1.LoadBalancerIngress", {"ipMode": default("VIP").when(has("ip")).since(30)})


@defaults(_PORT, "targetPort")
def target_port(port: Value) -> None:
    """Defaults to port."""
    if not port["targetPort"] and port["port"]:
        port["targetPort"].set(port["port"].number)


@defaults(SPEC, "sessionAffinityConfig")
def affinity_config(spec: Value) -> None:
    """Dropped if sessionAffinity is None. With ClientIP, the timeout defaults to three hours."""
    if spec["sessionAffinity"].text == "None":
        spec["sessionAffinityConfig"].drop()
    elif spec["sessionAffinity"].text == "ClientIP":
        spec["sessionAffinityConfig.clientIP.timeoutSeconds"].default(_AFFINITY_SECONDS)


@defaults(SPEC, "internalTrafficPolicy")
def no_internal_traffic(spec: Value) -> None:
    """Dropped when type is ExternalName."""
    # The server drops it on reading from storage, so an invalid one is still refused.
    if is_external_name.holds(spec) and spec["internalTrafficPolicy"].text in _TRAFFIC_POLICIES:
        spec["internalTrafficPolicy"].drop()


def _is_local(address: addresses.Address) -> bool:
    is_link_scoped = address.version == 6 and address.is_multicast and address.packed[1] & 15 == 2
    is_special = address.is_unspecified or address.is_loopback or address.is_link_local
    return is_special or is_link_scoped or address in _LOCAL_MULTICAST


@check(SPEC, "externalIPs")
def external_ips(spec: Value) -> Iterator[Problem]:
    """Each is an IP address that is not unspecified, loopback or link-local."""
    kept = set(spec.old["externalIPs"].texts)
    for each in spec["externalIPs"]:
        yield from addresses.ip_problems(each, kept)
        if (address := addresses.address_of(each.text)) and _is_local(address):
            yield each.invalid("must not be an unspecified, loopback or link-local address")


@check(SPEC, "loadBalancerSourceRanges")
def source_ranges(spec: Value) -> Iterator[Problem]:
    """Each is a CIDR."""
    kept = {each.strip() for each in spec.old["loadBalancerSourceRanges"].texts}
    for each in spec["loadBalancerSourceRanges"]:
        text = each.text.strip()
        if text not in kept and (fault := addresses.cidr_fault(text, spec.minor)):
            yield each.invalid(fault[0], write=fault[1], at="^" if spec.minor < 30 else "")


@warning(SPEC, "clusterIPs externalIPs loadBalancerIP loadBalancerSourceRanges")
def loose_addresses(spec: Value) -> Iterator[Problem]:
    """The server warns of an address that is not in its canonical form."""
    cluster_ips = () if is_headless.holds(spec) else ("clusterIPs[]",)
    for each in spec.each(*cluster_ips, "externalIPs[]", "loadBalancerIP"):
        yield from addresses.ip_warnings(each)
    for each in spec["loadBalancerSourceRanges"]:
        yield from addresses.cidr_warnings(each)


@warning(SPEC, "sessionAffinity", since=34, when=_is_headless_cluster_ip)
def idle_affinity(spec: Value) -> Iterator[Problem]:
    """The server warns that ClientIP is ignored."""
    if spec["sessionAffinity"].text != "None":
        yield spec["sessionAffinity"].warn("is ignored, as the Service is headless")


@warning(SPEC, "trafficDistribution", since=35)
def prefer_close(spec: Value) -> Iterator[Problem]:
    """The server warns that PreferClose is deprecated."""
    if (choice := spec["trafficDistribution"]).text == "PreferClose":
        yield choice.warn("is PreferClose, which is deprecated", write="PreferSameZone")
