"""Resources' names and amounts, and a container's requests, limits and claims.

Upstream: k8s.io/kubernetes/pkg/apis/core/{helper,validation}
"""

from collections.abc import Iterator

from schemas import formats
from schemas.apiserver import codes
from schemas.apiserver.go_json import amount_of
from schemas.apiserver.strategies.builtin.pod_containers import ANY_CONTAINER
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    defaults,
    dns_label,
    field_rule,
    gated,
    keys,
    must,
    non_negative,
    required,
    rules,
)
from schemas.problems import Problem, shown

_COMPUTE = ("cpu", "memory", "ephemeral-storage")
_COUNTS = (
    "configmaps",
    "persistentvolumeclaims",
    "pods",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
    "services.loadbalancers",
    "services.nodeports",
)
_STANDARD = (
    *_COUNTS,
    *(prefix + name for prefix in ("", "limits.", "requests.") for name in _COMPUTE),
    "storage",
    "requests.storage",
)


def is_huge_pages(name: str) -> bool:
    """Whether a resource is one such as hugepages-2Mi."""
    return name.startswith("hugepages-")


def _is_native(name: str) -> bool:
    return "/" not in name or "kubernetes.io/" in name


def is_extended(name: str) -> bool:
    """Whether a resource is a third party's, such as example.com/gpu."""
    if _is_native(name) or name.startswith("requests."):
        return False
    return not formats.qualified_name_problems(f"requests.{name}")


def is_overcommittable(name: str) -> bool:
    """Whether a resource's request may be less than its limit."""
    return _is_native(name) and not is_huge_pages(name)


def resource_name_problems(name: str) -> list[str]:
    """A resource that Kubernetes knows, or any that has a domain."""
    is_known = "/" in name or name in _STANDARD or is_huge_pages(name.removeprefix("requests."))
    unknown = [] if is_known else ["must be a standard resource, or start with a domain and '/'"]
    return formats.qualified_name_problems(name) or unknown


def container_resource_name_problems(name: str) -> list[str]:
    """A resource that a container may ask for."""
    if problems := formats.qualified_name_problems(name):
        return problems
    if "/" in name:
        is_allowed = _is_native(name) or is_extended(name)
        return [] if is_allowed else ["must have a domain that can follow 'requests.' in a quota"]
    if name in _COMPUTE or is_huge_pages(name):
        return []
    return ["must be cpu, memory, ephemeral-storage or hugepages-*, or start with a domain and '/'"]


def quantity_problems(entry: Value) -> Iterator[Problem]:
    """The faults of a resource's amount: it is negative, or a fraction of what is counted."""
    yield from non_negative.action(entry) or ()
    if (entry.name in _COUNTS or is_extended(entry.name)) and entry.quantity.denominator != 1:
        yield entry.invalid("must be a whole number")


def _is_whole_pages(entry: Value) -> bool:
    if not is_huge_pages(entry.name):
        return True
    size = amount_of(entry.name.removeprefix("hugepages-"))
    return size > 0 and size.denominator == 1 and -(-entry.quantity // 1) % size == 0


def _is_whole_bytes(entry: Value) -> bool:
    return entry.name not in ("memory", "ephemeral-storage") or entry.quantity.denominator == 1


container_resource_names = keys(
    "Keys are cpu, memory, ephemeral-storage, hugepages-* or names with a domain.",
    container_resource_name_problems,
    at="",
)
amounts = (
    field_rule("Must not be negative, and whole for an extended resource.", quantity_problems),
    must("be a multiple of the page size, for huge pages", _is_whole_pages).lenient(),
)
whole_bytes = must(
    "be a whole number of bytes, for memory and storage (m is a thousandth, and M a million)",
    _is_whole_bytes,
).as_warning()

rules(
    ANY_CONTAINER,
    {
        "resources.limits resources.requests": container_resource_names,
        "resources.limits{} resources.requests{}": whole_bytes,
        "resources.claims": gated.until(33),
    },
)
rules(
    "core.v1.ResourceRequirements",
    {
        "limits{} requests{}": amounts,
        "claims[].name": required.at("^"),
    },
)


@defaults("core.v1.Container", "resources.requests", only_in=("Pod",))
def requests_from_limits(container: Value) -> None:
    """A resource that has a limit and no request is requested in full."""
    resources = container["resources"]
    for limit in resources["limits"]:
        resources["requests"][limit.name].default(limit.json)


@check("core.v1.ResourceRequirements", "requests")
def requests_fit_limits(resources: Value) -> Iterator[Problem]:
    """A request is at most its limit. Huge pages and extended resources need an equal limit."""
    limits = resources["limits"]
    for request in resources["requests"]:
        limit, is_exact = limits[request.name], not is_overcommittable(request.name)
        if not limit.is_set:
            if is_exact:
                phrase = "needs an equal limit, as this resource cannot be overcommitted"
                yield request.refuse(phrase, at="^^.limits", code=codes.REQUIRED)
        elif is_exact and request.quantity != limit.quantity:
            yield request.invalid(f"must equal its limit, {limit.text}", at="^", write=limit.text)
        elif request.quantity > limit.quantity:
            phrase = f"must be at most its limit, {limit.text}"
            yield request.invalid(phrase, at="^", write=limit.text, code=codes.OUT_OF_RANGE)


def lone_huge_pages(owner: Value, entries: list[Value]) -> Iterator[Problem]:
    """The error for resources that have huge pages, and neither cpu nor memory."""
    names = {entry.name for entry in entries}
    if names.isdisjoint(("cpu", "memory")) and any(map(is_huge_pages, names)):
        yield owner.refuse("has huge pages, and so needs cpu or memory too", code=codes.REQUIRED)


@check("core.v1.ResourceRequirements", "limits requests")
def huge_pages_have_company(resources: Value) -> Iterator[Problem]:
    """Huge pages need a request or a limit of cpu or memory."""
    return lone_huge_pages(resources, [*resources["limits"], *resources["requests"]])


@check("core.v1.ResourceRequirements", "claims")
def claims_are_the_pods(resources: Value) -> Iterator[Problem]:
    """Each names one of the pod's resourceClaims: once whole, or once for each request.
    A request's name is a DNS label.
    """
    declared = {name.text for name in resources.up("PodSpec").each("resourceClaims[].name")}
    used: dict[str, set[str]] = {}
    for name in resources.each("claims[].name"):
        request, earlier = name.up()["request"].text, used.setdefault(name.text, set())
        if earlier and (not request or "" in earlier or request in earlier):
            yield name.repeated(f"the claim {shown(name.text)}", at="^")
        if request and "" not in earlier:
            yield from dns_label.action(name.up()["request"]) or ()
        earlier.add(request)
        if name.text not in declared:
            yield name.invalid("must name one of the pod's resourceClaims", at="^")
