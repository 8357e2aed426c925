"""NetworkPolicy.

Upstream: k8s.io/kubernetes/pkg/apis/networking
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.network_addresses import (
    WARNS_SINCE,
    cidr_of,
    cidr_problems,
    cidr_warnings,
    is_strictly_inside,
)
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    at_least_one_of,
    check,
    default,
    defaults,
    field_rule,
    max_items,
    one_of,
    port_number,
    port_number_or_name,
    required,
    rules,
    warning,
)
from schemas.problems import Problem

_SPEC = "networking.v1.NetworkPolicySpec"
_BLOCKS = ("ingress[].from[].ipBlock", "egress[].to[].ipBlock")
_CIDRS = tuple(f"{block}.{name}" for block in _BLOCKS for name in ("cidr", "except[]"))

_direction = one_of("Ingress", "Egress")
_has_few_types = Condition("there are at most two", lambda spec: len(spec["policyTypes"]) <= 2)

rules(_SPEC, {"policyTypes": max_items(2), "policyTypes[]": _direction.when(_has_few_types)})
rules(
    "networking.v1.NetworkPolicyPort",
    {
        "protocol": (default("TCP"), one_of("TCP", "UDP", "SCTP")),
        # An absent port stands for all ports.
        "port": field_rule(port_number_or_name.sentence, port_number_or_name.action),
        "endPort": port_number,
    },
)
rules(
    "networking.v1.NetworkPolicyPeer",
    {"": at_least_one_of("podSelector", "namespaceSelector", "ipBlock")},
)
rules("networking.v1.IPBlock", {"cidr": required})


@defaults(_SPEC, "policyTypes")
def policy_types(spec: Value) -> None:
    """Defaults to Ingress, and also Egress if there are egress rules."""
    spec["policyTypes"].default(["Ingress", "Egress"] if spec["egress"] else ["Ingress"])


@check("networking.v1.NetworkPolicyPort", "endPort")
def port_range(entry: Value) -> Iterator[Problem]:
    """Needs a port that is a number, and must not be below it."""
    port, end = entry["port"], entry["endPort"]
    if type(port.json) is not int:
        yield end.forbid("unless port is a number")
    elif end.number < port.number:
        yield end.invalid(f"must not be below port, which is {port.number}")


@check("networking.v1.NetworkPolicyPeer", "ipBlock")
def block_stands_alone(peer: Value) -> Iterator[Problem]:
    """A peer with an ipBlock has no selector."""
    if peer["podSelector"].is_set or peer["namespaceSelector"].is_set:
        fix = "Make the ipBlock an item of its own"
        yield peer["ipBlock"].refuse("must not be beside a selector", at="^", fix=fix)


@check(_SPEC, " ".join(_CIDRS))
def blocks(spec: Value) -> Iterator[Problem]:
    """Must be a CIDR, and each exception a smaller range within the block's."""
    kept = {each.text for each in spec.old.each(*_CIDRS)}
    for block in spec.each(*_BLOCKS):
        if block["cidr"]:
            yield from cidr_problems(block["cidr"], kept)
        if (whole := cidr_of(block["cidr"].text)) is None:
            continue
        for each in block["except"]:
            yield from cidr_problems(each, kept)
            if (part := cidr_of(each.text)) and not is_strictly_inside(part, whole):
                yield each.invalid(f"must be a smaller range within {block['cidr'].text}")


@warning("networking.v1.IPBlock", "cidr except[]", since=WARNS_SINCE)
def loose_cidrs(block: Value) -> Iterator[Problem]:
    """The server warns of a CIDR that is not in its canonical form."""
    for each in block.each("cidr", "except[]"):
        yield from cidr_warnings(each)
