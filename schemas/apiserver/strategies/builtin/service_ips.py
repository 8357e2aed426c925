"""A Service's cluster IPs and IP families. Those that the cluster chooses stay absent.

Upstream: k8s.io/kubernetes/pkg/registry/core/service/storage
"""

from collections.abc import Iterator
from dataclasses import replace
from ipaddress import IPv4Address

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.network_addresses import address_of, ip_problems
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    one_of,
    unique,
    update,
)
from schemas.apiserver.strategies.builtin.service_types import (
    SPEC,
    has_node_ports,
    is_external_name,
    is_headless,
)
from schemas.problems import Problem, shown

FAMILIES = ("IPv4", "IPv6")
_SINGLE, _PREFER, _REQUIRE = "SingleStack", "PreferDualStack", "RequireDualStack"
_BROADCAST = IPv4Address("255.255.255.255")

_family, _distinct, _policy = one_of(*FAMILIES), unique(), one_of(_SINGLE, _PREFER, _REQUIRE)


def cluster_ips(spec: Value) -> list[str]:
    """Those that are known, of which clusterIP is the first."""
    return spec["clusterIPs"].texts or ([spec["clusterIP"].text] if spec["clusterIP"] else [])


def _has_cluster_ip(spec: Value) -> bool:
    """Known or not, and even if it is None. False for an absent spec."""
    return spec.json is not None and not is_external_name.holds(spec)


def has_address(spec: Value) -> bool:
    """Whether the Service has a cluster IP that is an address, known or not."""
    return _has_cluster_ip(spec) and not is_headless.holds(spec)


def _family_of(ip: str) -> str:
    address = address_of(ip)
    return f"IPv{address.version}" if address else ""


def _address_families(spec: Value) -> list[str]:
    """The families of the cluster IPs, and of those that an update keeps without naming them."""
    ips, old = cluster_ips(spec), spec.old
    kept = old["ipFamilies"].texts if has_address(old) and ips == cluster_ips(old) else []
    named = [] if is_headless.holds(spec) else list(map(_family_of, ips))
    return named + kept[len(named) :]


def _is_dns_only(spec: Value) -> bool:
    """Such a Service may have both families in any cluster."""
    return bool(is_headless.holds(spec)) and not spec["selector"]


def _written(spec: Value, index: int) -> Value:
    """The place of a cluster IP that the user most likely wrote."""
    item = spec["clusterIPs"][index]
    return spec["clusterIP"] if index == 0 and spec["clusterIP"].json == item.json else item


def _at(index: int) -> str:
    return f"/spec.clusterIPs[{index}]"


def _is_supplied(value: Value) -> bool:
    """Whether the server set the value, and not the request."""
    return value.pointer in value.write.admission.defaulted


def _loses_cluster_ip(spec: Value) -> bool:
    return _has_cluster_ip(spec.old) and not _has_cluster_ip(spec)


def pair_cluster_ips(spec: Value) -> None:
    """Keeps or drops the old cluster IPs, and makes clusterIPs follow clusterIP."""
    first, listed = spec["clusterIP"], spec["clusterIPs"]
    old_first, old_ips = spec.old["clusterIP"].text, cluster_ips(spec.old)
    is_first_old, is_list_old = first.text in ("", old_first), listed.texts in ([], old_ips)
    if _loses_cluster_ip(spec):
        if is_first_old and is_list_old:
            first.drop()
            listed.drop()
        elif not listed:
            listed.set([first.text])
    elif is_first_old and old_first:
        first.default(old_first)
        listed.default(list(old_ips))
    elif first and is_list_old:
        listed.set([first.text])


def fill_families(spec: Value) -> None:
    """Sets the policy, and the families that every cluster would, as far as the rest is sound."""
    if is_external_name.holds(spec):
        return
    old, policy = spec.old, spec["ipFamilyPolicy"]
    is_same = not any(spec[name].changed for name in ("type", "clusterIPs", "ipFamilies"))
    if is_same and policy.text == old["ipFamilyPolicy"].text == _PREFER:
        return
    policy.default(old["ipFamilyPolicy"].text or (_REQUIRE if _is_dns_only(spec) else _SINGLE))
    if any(_malformed(spec)):
        return
    for each in spec.each("clusterIPs", "ipFamilies") if policy.text == _SINGLE else ():
        if len(each) == 2 and _may_be_old(each):
            each.set(list(each.texts[:1]))
    if any(_policy_problems(spec)):
        return
    families = spec["ipFamilies"].texts
    families += _address_families(spec)[len(families) : 1 if policy.text == _SINGLE else 2]
    is_dual = policy.text == _REQUIRE or (policy.text == _PREFER and _is_dns_only(spec))
    if is_dual and len(families) == 1:
        families += [each for each in FAMILIES if each not in families]
    if families:
        spec["ipFamilies"].set(list(families))


def _malformed(spec: Value) -> Iterator[Problem]:
    first, listed, families = spec["clusterIP"], spec["clusterIPs"], spec["ipFamilies"]
    if listed and not first:
        yield listed.forbid("without clusterIP")
    elif listed and listed[0].text != first.text:
        yield listed.invalid(f"must start with clusterIP, {shown(first.text)}")
    for each in families:
        yield from _family.action(each) or ()
    yield from _distinct.action(families) or ()
    if spec["ipFamilyPolicy"].is_set:
        yield from _policy.action(spec["ipFamilyPolicy"]) or ()
    if len(listed) > 2:
        yield listed.refuse("has more than two addresses", code=codes.TOO_LONG)
    faults = list(_unreadable(spec))
    yield from faults or _mismatched(spec)


def _unreadable(spec: Value) -> Iterator[Problem]:
    listed, kept = spec["clusterIPs"], cluster_ips(spec.old)
    for index, each in enumerate(listed):
        if index == 0 and each.text == "None":
            if len(listed) > 1:
                yield listed.invalid("must have nothing after None")
            continue
        for problem in ip_problems(_written(spec, index), set(kept) - {"None"}):
            yield replace(problem, server_path=_at(index)[1:])


def _mismatched(spec: Value) -> Iterator[Problem]:
    listed = spec["clusterIPs"]
    if listed.texts == ["None"]:
        return
    actual = list(map(_family_of, listed.texts)) or _address_families(spec)
    if len(actual) > 1 and len(set(actual)) == 1:
        yield listed.invalid("must have one address of each family")
    for index, (family, asked) in enumerate(zip(actual, spec["ipFamilies"], strict=False)):
        if asked.text in FAMILIES and asked.text != family:
            phrase = f"must be the family of its cluster IP, {family}"
            yield asked.invalid(phrase, at=_at(index), write=family)


def _had_two(listed: Value) -> bool:
    """Whether the old Service has two families or cluster IPs, of which some may be unknown."""
    old = listed.up().old
    policy, families = old["ipFamilyPolicy"].text, old["ipFamilies"]
    gets_both = policy == _REQUIRE or (policy == _PREFER and _is_dns_only(old) and not families)
    return (gets_both or len(families) == 2) and (listed.name == "ipFamilies" or has_address(old))


def _may_be_old(listed: Value) -> bool:
    return _had_two(listed) and listed.texts[: len(listed.old)] == listed.old.texts


def _is_reduced(listed: Value) -> bool:
    # A list that the update keeps stands for the unknown address too.
    is_kept = _is_supplied(listed) and not listed.changed
    return len(listed) == 1 and _had_two(listed) and not is_kept


def _policy_problems(spec: Value) -> Iterator[Problem]:
    policy = spec["ipFamilyPolicy"]
    for each in spec.each("clusterIPs", "ipFamilies"):
        if policy.text == _SINGLE and len(each) == 2:
            phrase = f"must be {_PREFER} or {_REQUIRE}, as there are two {each.name}"
            yield policy.invalid(phrase, write=_PREFER)
        elif policy.text != _SINGLE and _is_reduced(each):
            yield policy.invalid(f"must be {_SINGLE} to give up one of the {each.name}")


def _new_addresses(spec: Value) -> Iterator[Value]:
    """The cluster IPs that the cluster is asked to allocate."""
    had = len(cluster_ips(spec.old)) or int(has_address(spec.old))
    if has_address(spec) and not is_headless.holds(spec.old):
        yield from (_written(spec, index) for index in range(had, len(spec["clusterIPs"])))


def _unusable(spec: Value) -> Iterator[Problem]:
    for each in _new_addresses(spec):
        ip = address_of(each.text)
        if ip and (ip.is_unspecified or ip.is_loopback or ip.is_multicast or ip == _BROADCAST):
            yield each.invalid("must be in the cluster's range of Services", at="/spec.clusterIPs")


def ip_allocation_problems(spec: Value) -> list[Problem]:
    """The errors of the first step that fails as the server sets cluster IPs aside."""
    if is_external_name.holds(spec):
        return []
    return list(_malformed(spec)) or list(_policy_problems(spec)) or list(_unusable(spec))


def ip_doubts(spec: Value) -> Iterator[Problem]:
    """A warning for each address or family that some clusters refuse."""
    old, policy, code = spec.old, spec["ipFamilyPolicy"], codes.CLUSTER_MAY_REFUSE
    if is_external_name.holds(spec) or _is_dns_only(spec):
        return
    for each in _new_addresses(spec):
        yield each.refuse("must be free, and in the cluster's range of Services", code=code)
    if has_address(old) and spec["clusterIP"] and not old["clusterIP"]:
        phrase = "must be the address that the cluster gave the old Service, as it cannot change"
        yield spec["clusterIP"].refuse(phrase, code=code)
    is_new = not spec.is_update or _is_dns_only(old)
    if policy.text == _REQUIRE and (is_new or policy.changed):
        yield policy.refuse(f"is {_REQUIRE}, which needs a dual-stack cluster", code=code)
    elif "IPv6" in (families := spec["ipFamilies"]) and (is_new or "IPv6" not in families.old):
        needed = "a dual-stack cluster" if len(families) > 1 else "a cluster with IPv6"
        yield families.refuse(f"has IPv6, which needs {needed}", code=code)


@check(SPEC, "clusterIP clusterIPs ipFamilies ipFamilyPolicy", when=is_external_name)
def no_addresses(spec: Value) -> Iterator[Problem]:
    """Must not be set."""
    why = "when type is ExternalName"
    # The update to this type is not checked for a clusterIP that comes alone.
    if spec["clusterIPs"] and not (_loses_cluster_ip(spec) and _is_supplied(spec["clusterIPs"])):
        yield spec["clusterIP" if spec["clusterIP"] else "clusterIPs"].forbid(
            why, at="^.clusterIPs"
        )
    yield from (
        each.forbid(why) for each in spec.each("ipFamilies", "ipFamilyPolicy") if each.is_set
    )


@check(SPEC, "clusterIP", when=has_node_ports)
def not_headless(spec: Value) -> Iterator[Problem]:
    """Must not be None."""
    if is_headless.holds(spec):
        yield spec["clusterIP"].forbid(f"to None when type is {spec['type'].text}", at=_at(0))


@update(SPEC, "clusterIP clusterIPs ipFamilies", freezes=True)
def addresses_stay(spec: Value) -> Iterator[Problem]:
    """Cannot be changed, but to add or remove a second family, or to or from ExternalName.

    A headless Service may change its families.
    """
    old = spec.old
    if is_external_name.holds(spec) or is_external_name.holds(old):
        return
    if is_headless.holds(spec) and has_address(old):
        yield spec["clusterIP"].frozen("to None", at=_at(0))
        return
    for index, (before, now) in enumerate(zip(cluster_ips(old), cluster_ips(spec), strict=False)):
        if before != now:
            yield _written(spec, index).frozen(f"from {before}", at=_at(index))
    if has_address(old):
        for before_family, family in zip(old["ipFamilies"], spec["ipFamilies"], strict=False):
            if before_family.text != family.text:
                yield family.frozen(f"from {before_family.text}", at="^[0]")
