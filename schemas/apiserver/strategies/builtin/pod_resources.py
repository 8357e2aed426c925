"""The resources of a pod as a whole: its own limits, its overhead, claims and class of service.

Upstream: k8s.io/component-helpers/resource, k8s.io/kubernetes/pkg/apis/core/helper/qos
"""

from collections.abc import Iterator

from schemas import formats
from schemas.apiserver import codes
from schemas.apiserver.go_json import amount_of
from schemas.apiserver.strategies.builtin.container_resources import (
    amounts,
    container_resource_names,
    is_huge_pages,
    lone_huge_pages,
    requests_from_limits,
    whole_bytes,
)
from schemas.apiserver.strategies.builtin.pod_containers import containers_of, is_sidecar
from schemas.apiserver.strategies.builtin.pod_os import WINDOWS
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    defaults,
    dns_label,
    dns_subdomain,
    exactly_one_of,
    field_rule,
    gated,
    keys,
    prepare,
    reported_as,
    required,
    rules,
    unchecked,
    unique,
)
from schemas.formats.quantities import canonical_quantity
from schemas.problems import Problem

_CLASSED = ("cpu", "memory")


def _is_pod_level(name: str) -> bool:
    return name in _CLASSED or is_huge_pages(name)


def _pod_level_name_problems(name: str) -> list[str]:
    if _is_pod_level(name):
        return formats.qualified_name_problems(name)
    return ["must be cpu, memory or hugepages-*"]


_pod_level_names = keys("", _pod_level_name_problems, at="")

rules(
    "core.v1.PodSpec",
    {
        "resources": (gated.until(33), unchecked.when(WINDOWS)),
        "overhead": (
            reported_as(".limits"),
            container_resource_names,
            field_rule(
                "Huge pages need cpu or memory beside them.",
                lambda overhead: lone_huge_pages(overhead, list(overhead)),
            ).at("^"),
        ),
        "overhead{}": (*amounts, whole_bytes),
        "resourceClaims": (gated.until(33), unique("name")),
    },
)
rules(
    "core.v1.PodResourceClaim",
    {
        "": exactly_one_of("resourceClaimName", "resourceClaimTemplateName", extra_at="^").since(
            31
        ),
        "name": (required, dns_label),
        "resourceClaimName resourceClaimTemplateName": dns_subdomain,
    },
)


def _sum(first: str | None, second: str | None) -> str:
    """Two quantities added, in the notation of the first that is not zero."""
    if not first or not second:
        return first or second or "0"
    model = first if amount_of(first) else second
    thousandths = int((amount_of(first) + amount_of(second)) * 1000)
    if model.endswith("i"):
        whole, fraction = divmod(abs(thousandths) * 10**10 // 1024, 10**13)
        return canonical_quantity(f"{'-' * (thousandths < 0)}{whole}.{fraction:013}Ki")
    is_exponent = "e" in model.lower()[:-1]
    return canonical_quantity(f"{thousandths}{'e-3' if is_exponent else 'm'}")


def _peak(spec: Value, side: str) -> dict[str, str]:
    """The most that a pod's containers have at one time, of "requests" or of "limits"."""
    running: dict[str, str] = {}
    sidecars: dict[str, str] = {}
    starting: list[tuple[str, str]] = []
    for entry in spec.each(f"containers[].resources.{side}{{}}"):
        running[entry.name] = _sum(running.get(entry.name), entry.text)
    for container in spec["initContainers"]:
        for entry in container["resources"][side]:
            name = entry.name
            if is_sidecar(container):
                running[name] = _sum(running.get(name), entry.text)
                sidecars[name] = _sum(sidecars.get(name), entry.text)
            else:
                starting.append((name, _sum(entry.text, sidecars.get(name))))
    for name, amount in starting:
        if name not in running or amount_of(amount) > amount_of(running[name]):
            running[name] = amount
    return running


def _default_huge_page_limits(spec: Value) -> None:
    for name, amount in _peak(spec, "limits").items():
        if is_huge_pages(name) and name not in spec["resources.requests"]:
            spec["resources.limits"][name].default(amount)


def _default_requests(spec: Value) -> None:
    for name, amount in _peak(spec, "requests").items():
        if name in _CLASSED:
            spec["resources.requests"][name].default(amount)
    for limit in spec["resources.limits"]:
        if _is_pod_level(limit.name):
            spec["resources.requests"][limit.name].default(limit.json)


def _has_amounts(spec: Value) -> bool:
    return bool(spec["resources.limits"] or spec["resources.requests"])


@defaults("core.v1.PodSpec", "resources", only_in=("Pod",), since=34, until=36, always=False)
def pod_requests_from_containers(spec: Value) -> None:
    """With a limit set, requests default to the containers' total, or else to the limits."""
    if not _has_amounts(spec):
        return
    for container in spec.each("containers[]", "initContainers[]"):
        requests_from_limits(container)
    _default_huge_page_limits(spec)
    if spec["resources.limits"]:
        _default_requests(spec)


def default_pod_resources(spec: Value) -> None:
    """What a new Pod gets from 1.37 on: limits too, where every container has one."""
    if not _has_amounts(spec):
        return
    _default_huge_page_limits(spec)
    _default_requests(spec)
    peak, containers = _peak(spec, "limits"), containers_of(spec)
    for request in spec["resources.requests"]:
        name = request.name
        if name in peak and all(name in each["resources.limits"] for each in containers):
            limit = max(peak[name], request.text, key=amount_of)
            spec["resources.limits"][name].default(limit if _is_pod_level(name) else None)


@prepare("core.v1.PodSpec", "resources", only_in=("Pod",), on="update", since=37)
def pod_resources_are_kept(spec: Value) -> None:
    """An update that leaves this out keeps the old value."""
    if "resources" not in spec and "resources" in spec.old:
        spec["resources"].set(spec.old["resources"].json)


@check("core.v1.PodSpec", "resources", when=~WINDOWS, since=32)
def pod_resources_cover_containers(spec: Value) -> Iterator[Problem]:
    """Has only cpu, memory and hugepages-*, and no claims. It covers the containers' total
    requests, and each one's limits.
    """
    resources = spec["resources"]
    if "claims" in resources:
        yield resources["claims"].forbid("for a pod as a whole")
    for side in ("requests", "limits"):
        yield from _pod_level_names.action(resources[side]) or ()
        for name, total in _peak(spec, side).items():
            own = resources[side][name]
            is_summed = side == "requests" or is_huge_pages(name)
            if is_summed and own.is_set and own.quantity < amount_of(total):
                phrase = f"must be at least the containers' total, {total}"
                yield own.invalid(phrase, write=total, code=codes.OUT_OF_RANGE)
    for container in spec["containers"]:
        for limit in container["resources.limits"]:
            if (most := resources["limits"][limit.name]).is_set and limit.quantity > most.quantity:
                at = f"^^^^^.resources.containers[{container.key}][{limit.name}].limits"
                phrase = f"must be at most the pod's limit, {most.text}"
                yield limit.invalid(phrase, at=at, write=most.text, code=codes.OUT_OF_RANGE)


def qos_class(spec: Value) -> str:
    """Guaranteed, Burstable or BestEffort."""
    if _has_amounts(spec) if spec.minor >= 37 else spec.minor >= 34 and "resources" in spec:
        judged = [spec["resources"]]
    else:
        judged = spec.each("containers[].resources", "initContainers[].resources")
    pairs = [
        (each["requests"][name].quantity, each["limits"][name].quantity)
        for each in judged
        for name in _CLASSED
    ]
    if not any(request > 0 or limit > 0 for request, limit in pairs):
        return "BestEffort"
    return "Guaranteed" if all(0 < limit == request for request, limit in pairs) else "Burstable"
