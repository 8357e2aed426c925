"""A Service's node ports. Those that the cluster chooses stay absent.

Upstream: k8s.io/kubernetes/pkg/registry/core/service/storage
"""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.rules import Value, check, port_number, update
from schemas.apiserver.strategies.builtin.service_types import (
    SPEC,
    allocates_node_ports,
    has_health_check,
    has_node_ports,
)
from schemas.problems import Problem

_DEFAULT_RANGE = range(30000, 32768)
_HEALTH = "healthCheckNodePort"


def node_ports(spec: Value) -> set[int]:
    """Those of the ports that are known."""
    return {each.number for each in spec.each("ports[].nodePort")}


def _keeps_health_check(spec: Value) -> bool:
    return bool(has_health_check.holds(spec) and has_health_check.holds(spec.old))


def fill_node_ports(spec: Value) -> None:
    """Sets the node ports that follow from the old Service, or from another port's."""
    old = spec.old
    keeps = allocates_node_ports if spec.minor >= 30 else has_node_ports
    if not spec.is_update and allocates_node_ports.holds(spec):
        asking = (port for port in reversed(list(spec["ports"])) if port["nodePort"])
        _fill(spec, "port", {port["port"].json: port["nodePort"].number for port in asking})
    elif keeps.holds(spec) and keeps.holds(old):
        free = node_ports(old) - node_ports(spec)
        left = (port for port in old["ports"] if port["nodePort"].number in free)
        _fill(spec, "name", {port["name"].json: port["nodePort"].number for port in left})
    if _keeps_health_check(spec) and old[_HEALTH]:
        spec[_HEALTH].default(old[_HEALTH].number)


def _fill(spec: Value, key: str, numbers: dict[object, int]) -> None:
    for port in spec["ports"]:
        if number := numbers.get(port[key].json):
            port["nodePort"].default(number)


def _requests(spec: Value) -> Iterator[Value]:
    """The node ports that the cluster is asked to allocate, in its order."""
    # A new Service shares a node port only between ports of one number, and an update between any.
    held, first_of = node_ports(spec.old), dict[int, int]()
    for port in spec["ports"] if has_node_ports.holds(spec) else ():
        asked, number = port["nodePort"], port["port"].number
        if asked and asked.number not in held and asked.number != first_of.get(number):
            yield asked
            if spec.is_update:
                held.add(asked.number)
            else:
                first_of.setdefault(number, asked.number)
    if spec[_HEALTH] and has_health_check.holds(spec) and not has_health_check.holds(spec.old):
        yield spec[_HEALTH]


def node_port_allocation_problems(spec: Value) -> list[Problem]:
    """The errors of the first node port that no cluster can set aside."""
    taken = node_ports(spec.old) | {spec.old[_HEALTH].number}
    for asked in _requests(spec):
        if problems := list(port_number.action(asked) or ()):
            return problems
        if asked.number in taken:
            return [asked.repeated(f"the node port {asked.number}")]
        taken.add(asked.number)
    return []


def node_port_doubts(spec: Value) -> Iterator[Problem]:
    """A warning for each node port that most clusters refuse."""
    for asked in _requests(spec):
        if asked.number not in _DEFAULT_RANGE:
            phrase = f"is {asked.number}, but by default a cluster takes only 30000 to 32767"
            yield asked.refuse(phrase, code=codes.CLUSTER_MAY_REFUSE)
    if _keeps_health_check(spec) and spec[_HEALTH] and not spec.old[_HEALTH]:
        phrase = "must be the port that the cluster gave the old Service, as it cannot change"
        yield spec[_HEALTH].refuse(phrase, code=codes.CLUSTER_MAY_REFUSE)


@check(SPEC, "ports[].nodePort")
def distinct_node_ports(spec: Value) -> Iterator[Problem]:
    """No two ports have the same nodePort and protocol."""
    seen = set()
    for port in spec["ports"]:
        asked = port["nodePort"]
        # In a new Service, ports of one number get the same node port from the cluster.
        is_shared = not spec.is_update and allocates_node_ports.holds(spec)
        identity = (asked.number, 0 if asked else port["port"].number, port["protocol"].text)
        if (asked or is_shared) and identity in seen:
            yield asked.repeated("the node port of an earlier port")
        seen.add(identity)


@update(SPEC, _HEALTH, freezes=True)
def health_check_stays(spec: Value) -> Iterator[Problem]:
    """Cannot be changed while type is LoadBalancer and externalTrafficPolicy is Local."""
    port = spec[_HEALTH]
    if _keeps_health_check(spec) and port.changed:
        if port.old:
            yield port.frozen(f"from {port.old.number}")
        yield from port_number.action(port) or ()
