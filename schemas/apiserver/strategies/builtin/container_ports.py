"""Containers' ports, and how they clash within a pod.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation, pkg/api/pod/warnings.go
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.pod_containers import ANY_CONTAINER, containers_of
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    default,
    defaults,
    equals,
    has,
    one_of,
    port_name,
    port_number,
    required,
    rules,
    unique,
    warning,
    warns,
)
from schemas.problems import Problem, shown, subject

_ON_HOST_NETWORK = equals("hostNetwork", True)

rules(ANY_CONTAINER, {"ports": unique("name")})
rules(
    "core.v1.ContainerPort",
    {
        "name": port_name,
        "containerPort": (required, port_number),
        "hostPort": port_number,
        "hostIP": warns("has no effect").when(~has("hostPort")),
        "protocol": (default("TCP"), one_of("TCP", "UDP", "SCTP")),
    },
)


@defaults(
    "core.v1.PodSpec",
    "containers[].ports[].hostPort initContainers[].ports[].hostPort",
    only_in=("Pod",),
    when=_ON_HOST_NETWORK,
)
def host_ports_from_container_ports(spec: Value) -> None:
    """Defaults to containerPort."""
    for port in spec.each("containers[].ports[]", "initContainers[].ports[]"):
        port["hostPort"].default(port["containerPort"].number)


@check("core.v1.PodSpec", "containers[].ports[].hostPort", when=_ON_HOST_NETWORK)
def host_ports_match_container_ports(spec: Value) -> Iterator[Problem]:
    """Must equal containerPort."""
    for host in spec.each("containers[].ports[].hostPort"):
        if host.number != (own := host.up()["containerPort"].number):
            yield host.invalid(
                "must equal containerPort when hostNetwork is true", write=own or None
            )


@check("core.v1.PodSpec", "containers[].ports[].hostPort initContainers[].ports[].hostPort")
def distinct_host_ports(spec: Value) -> Iterator[Problem]:
    """No two ports of the containers, or of one init container, share it with protocol and IP."""
    for host in _repeated(spec.each("containers[].ports[].hostPort")):
        yield host.repeated()
    for container in spec["initContainers"]:
        for host in _repeated(container.each("ports[].hostPort")):
            # The server's path names the first init container, whichever has the fault.
            yield host.repeated(at=f"^^^^[0].ports[{host.up().key}].hostPort")


def _repeated(host_ports: list[Value]) -> Iterator[Value]:
    seen = set()
    for host in host_ports:
        port = host.up()
        if (address := (port["protocol"].text, port["hostIP"].text, host.number)) in seen:
            yield host
        seen.add(address)


@warning("core.v1.PodSpec", "containers[].ports initContainers[].ports")
def overlapping_ports(spec: Value) -> Iterator[Problem]:
    """The server warns of a port and protocol that a pod has twice, unless they are published
    apart. From 1.33 it also warns of a port's name that two containers have.
    """
    ports = [port for container in containers_of(spec) for port in container["ports"]]
    if len(ports) > 1:
        yield from _overlaps(ports)
        yield from _shared_names(ports) if spec.minor >= 33 else ()


def _overlaps(ports: list[Value]) -> Iterator[Problem]:
    # For each port and protocol, the first use with each host port and IP. None stands for any.
    uses: dict[tuple[int, str], dict[tuple[int | None, str | None], Value]] = {}
    for port in ports:
        earlier = uses.setdefault((port["containerPort"].number, port["protocol"].text), {})
        host, address = port["hostPort"].number, port["hostIP"].text
        rivals = [(host, address), (0, None), (host, "" if address else None)]
        for rival in rivals if host else [(None, None)]:
            if rival in earlier:
                yield port.warn(f"overlaps the port {subject(earlier[rival].pointer)}")
                break
        for key in ((host, address), (host, None), (None, None)):
            earlier.setdefault(key, port)


def _shared_names(ports: list[Value]) -> Iterator[Problem]:
    named: dict[str, Value] = {}
    for port in ports:
        if (name := port["name"].text) and (first := named.setdefault(name, port)) is not port:
            other = subject(first.pointer)
            yield port.warn(f"shares the name {shown(name)} with {other}, which Services will use")
