"""LimitRanges: the bounds and defaults of a namespace's containers, pods and claims.

Upstream: k8s.io/kubernetes/pkg/apis/core/{v1,validation}
"""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.container_resources import (
    container_resource_names,
    is_overcommittable,
    resource_name_problems,
)
from schemas.apiserver.strategies.builtin.meta import UID
from schemas.apiserver.strategies.builtin.rules import (
    Condition,
    Value,
    at_least,
    check,
    defaults,
    equals,
    forbidden,
    keys,
    label_key,
    one_of,
    prepare,
    required,
    rules,
    unique,
)
from schemas.problems import Problem

_ITEM = "core.v1.LimitRangeItem"
_IS_POD, _IS_CONTAINER = equals("type", "Pod"), equals("type", "Container")
_IS_COMPUTE = equals("type", "Pod", "Container")
_HAS_DOMAIN = Condition(
    "the type has a domain", lambda item: "/" in item["type"].text, "the type has no domain"
)
_BOUNDS = (
    ("min", "at most", "max"),
    ("default", "at least", "min"),
    ("default", "at most", "max"),
    ("defaultRequest", "at least", "min"),
    ("defaultRequest", "at most", "default"),
    ("defaultRequest", "at most", "max"),
)

_resource_names = keys(
    "Keys are standard resources, or names with a domain.", resource_name_problems, at=""
)

rules("core.v1.LimitRangeSpec", {"limits": unique("type")})
rules(
    _ITEM,
    {
        "type": (
            required,
            label_key.when(_HAS_DOMAIN),
            one_of("Container", "Pod", "PersistentVolumeClaim").when(~_HAS_DOMAIN),
        ),
        "min max maxLimitRequestRatio": container_resource_names.when(_IS_COMPUTE),
        "default defaultRequest": (
            forbidden.when(_IS_POD),
            container_resource_names.when(_IS_CONTAINER),
        ),
        "min max maxLimitRequestRatio default defaultRequest": _resource_names.when(~_IS_COMPUTE),
        "maxLimitRequestRatio{}": at_least(1),
    },
)


@prepare("core.v1.LimitRange", "metadata.name", on="create")
def random_name(limit_range: Value) -> Iterator[Problem]:
    """With neither a name nor a generateName, the name is a random UUID."""
    if not limit_range.object_name:
        name = limit_range["metadata.name"]
        name.set(UID)
        yield name.left_to_cluster("is a random UUID that the cluster gives")


@defaults(_ITEM, "default defaultRequest", when=_IS_CONTAINER)
def container_defaults(item: Value) -> None:
    """A resource's default comes from max, and its defaultRequest from default or else min."""
    for source, target in (
        ("max", "default"),
        ("default", "defaultRequest"),
        ("min", "defaultRequest"),
    ):
        amounts = item[target]
        for entry in item[source]:
            amounts[entry.name].default(entry.json)


@check(_ITEM, "min max", when=equals("type", "PersistentVolumeClaim"), always=True)
def claims_bound_storage(item: Value) -> Iterator[Problem]:
    """Either min or max has storage."""
    if "storage" not in item["min"] and "storage" not in item["max"]:
        yield item.refuse("needs storage in min or in max", at=".limits", code=codes.REQUIRED)


@check(_ITEM, "min defaultRequest default max")
def amounts_are_in_order(item: Value) -> Iterator[Problem]:
    """For each resource, min <= defaultRequest <= default <= max."""
    # A pod's defaults are refused whole.
    for name, side, other in _BOUNDS[:1] if _IS_POD.holds(item) else _BOUNDS:
        for amount in item[name]:
            bound = item[other][amount.name]
            excess = amount.quantity - bound.quantity
            if bound.is_set and (excess > 0 if side == "at most" else excess < 0):
                phrase = f"must be {side} its {other}, {bound.text}"
                yield amount.invalid(phrase, write=bound.text, code=codes.OUT_OF_RANGE)


@check(_ITEM, "defaultRequest", when=~_IS_POD)
def exact_resources(item: Value) -> Iterator[Problem]:
    """For huge pages and extended resources, defaultRequest equals default."""
    for request in item["defaultRequest"]:
        limit = item["default"][request.name]
        if limit.is_set and not is_overcommittable(request.name) and not request.equals(limit):
            yield request.invalid(f"must equal its default, {limit.text}", write=limit.text)


@check(_ITEM, "maxLimitRequestRatio")
def ratios_can_be_reached(item: Value) -> Iterator[Problem]:
    """A ratio is at most max divided by min."""
    for ratio in item["maxLimitRequestRatio"]:
        least, most = item["min"][ratio.name], item["max"][ratio.name]
        if not (least.is_set and most.is_set):
            continue
        low, high = least.quantity, most.quantity
        # The server divides floats, so a min of 0 gives an infinity with the sign of max.
        if ratio.quantity > high / low if low else high < 0:
            phrase = f"must be at most max divided by min, {most.text} / {least.text}"
            yield ratio.invalid(phrase, code=codes.OUT_OF_RANGE)
