"""ResourceQuotas: what they limit, and the scopes to which they apply.

Upstream: k8s.io/kubernetes/pkg/apis/core/{helper,validation}
"""

from collections.abc import Iterator

from schemas.apiserver.strategies.builtin.container_resources import (
    quantity_problems,
    resource_name_problems,
)
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    check,
    either,
    equals,
    field_rule,
    forbidden,
    keys,
    one_of,
    reported_as,
    required,
    rules,
    update,
    warning,
)
from schemas.problems import Problem

_SPEC = "core.v1.ResourceQuotaSpec"
_OF_PODS = (
    "pods",
    *(prefix + name for prefix in ("", "requests.", "limits.") for name in ("cpu", "memory")),
)
# The standard resources that each scope can track.
_TRACKED = {
    "BestEffort": ("pods",),
    "NotBestEffort": _OF_PODS,
    "Terminating": _OF_PODS,
    "NotTerminating": _OF_PODS,
    "CrossNamespacePodAffinity": _OF_PODS,
    "PriorityClass": _OF_PODS,
    "VolumeAttributesClass": ("persistentvolumeclaims", "requests.storage"),
}
_VOLUME_SCOPE_SINCE = 33
_OLDER_SCOPES = tuple(each for each in _TRACKED if each != "VolumeAttributesClass")
_TAKES_NO_VALUES = equals("scopeName", *(each for each in _TRACKED if not each.endswith("Class")))
_KNOWN_SCOPE = (
    one_of(*_OLDER_SCOPES).until(_VOLUME_SCOPE_SINCE - 1),
    one_of(*_TRACKED).since(_VOLUME_SCOPE_SINCE),
)


def _name_problems(name: str) -> list[str]:
    return ["must be requests.storage"] if name == "storage" else resource_name_problems(name)


rules(
    _SPEC,
    {
        "hard": keys("Keys are standard resources, or names with a domain.", _name_problems, at=""),
        "hard{}": field_rule("Must not be negative, and whole for a count.", quantity_problems),
        "scopes[] scopeSelector.matchExpressions[]": reported_as("^"),
        "scopes[]": _KNOWN_SCOPE,
    },
)
rules(
    "core.v1.ScopedResourceSelectorRequirement",
    {
        "scopeName": (required, *_KNOWN_SCOPE),
        "operator": (
            required,
            one_of("Exists").when(_TAKES_NO_VALUES),
            one_of("In", "NotIn", "Exists", "DoesNotExist").when(~_TAKES_NO_VALUES),
        ),
        "values": (
            required.when(equals("operator", "In", "NotIn")),
            forbidden.when(equals("operator", "Exists", "DoesNotExist")),
        ),
    },
)


def _scope_lists(spec: Value) -> Iterator[tuple[dict[str, Value], str]]:
    """The scopes that each of the two fields names, and the move to that field's path."""
    for path, move in (("scopes[]", ""), ("scopeSelector.matchExpressions[].scopeName", "^")):
        yield {each.text: each for each in spec.each(path)}, move


@check(_SPEC, "scopes scopeSelector")
def scopes_track_the_resources(spec: Value) -> Iterator[Problem]:
    """Each scope can track all the standard resources in hard."""
    names = (each.name for each in spec["hard"])
    standard = [name for name in names if _is_standard(name)]
    for scopes, move in _scope_lists(spec):
        for name in (each for each in scopes if each in _TRACKED):
            is_known = name in _OLDER_SCOPES or spec.minor >= _VOLUME_SCOPE_SINCE
            if is_known and (others := [each for each in standard if each not in _TRACKED[name]]):
                phrase = f"is {name}, which cannot track {others[0]}: only {either(_TRACKED[name])}"
                yield scopes[name].refuse(phrase, at=move)


def _is_standard(name: str) -> bool:
    is_huge_pages = name.startswith(("hugepages-", "requests.hugepages-"))
    return is_huge_pages or ("/" not in name and not _name_problems(name))


@check(_SPEC, "scopes scopeSelector")
def scopes_agree(spec: Value) -> Iterator[Problem]:
    """No scope stands beside its opposite, as BestEffort would beside NotBestEffort."""
    for scopes, move in _scope_lists(spec):
        for name in ("BestEffort", "Terminating"):
            if name in scopes and (opposite := scopes.get(f"Not{name}")):
                yield opposite.invalid(f"must not stand beside {name}", at=move)


@update(_SPEC, "scopes", freezes=True)
def scopes_are_fixed(spec: Value) -> Iterator[Problem]:
    """Cannot be changed, but for the order."""
    scopes = spec["scopes"]
    if set(scopes.texts) != set(scopes.old.texts):
        yield scopes.frozen()


@warning(_SPEC, "hard", since=35, on="create")
def requests_within_limits(spec: Value) -> Iterator[Problem]:
    """The server warns if a resource's quota of requests is above its quota of limits."""
    hard = spec["hard"]
    for name in ("cpu", "memory", "ephemeral-storage"):
        request, limit = hard[f"requests.{name}"], hard[f"limits.{name}"]
        if not request.is_set and name != "ephemeral-storage":
            request = hard[name]
        if limit.is_set and request.quantity > limit.quantity:
            yield request.warn(f"is above limits.{name}, which is {limit.text}", write=limit.text)
