"""The volumes whose files the kubelet writes: configMap, secret, downwardAPI and projected.

Upstream: k8s.io/kubernetes/pkg/apis/core/validation and pkg/api/pod
"""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.apiserver.strategies.builtin.rules import (
    Value,
    at_most_one_of,
    between,
    check,
    default,
    exactly_one_of,
    field_rule,
    gated,
    has,
    reported_as,
    required,
    rules,
    unchecked,
    warning,
)
from schemas.problems import Problem, keyed_path, shown

_WITH_ITEMS = (
    "core.v1.ConfigMapVolumeSource core.v1.SecretVolumeSource core.v1.DownwardAPIVolumeSource"
)
_PROJECTED = "core.v1.ProjectedVolumeSource"
_FILES = "core.v1.KeyToPath core.v1.DownwardAPIVolumeFile"
_TOKEN = "core.v1.ServiceAccountTokenProjection"
# Each kind of source, and the paths to its files' names.
_PROJECTIONS = {
    "secret": ("items[].path",),
    "configMap": ("items[].path",),
    "downwardAPI": ("items[].path",),
    "serviceAccountToken": ("path",),
    "clusterTrustBundle": ("path",),
    "podCertificate": ("credentialBundlePath", "keyPath", "certificateChainPath"),
}


def _inside_volume(path: Value) -> Iterator[Problem]:
    if path.text.startswith("/"):
        yield path.invalid("must be relative to the volume")
    elif ".." in path.text.split("/"):
        yield path.invalid("must not have '..' as a step")
    elif path.text.startswith(".."):
        yield path.invalid("must not start with '..'")


def _permissions(mode: Value) -> Iterator[Problem]:
    if not 0 <= mode.number <= 0o777:
        # 644 is most often 0644 without its zero.
        digits = str(mode.number)
        meant = int(digits, 8) if len(digits) == 3 and set(digits) <= set("01234567") else None
        phrase = "must be from 0 to 511, which is 0777 in octal"
        yield mode.invalid(phrase, write=meant, code=codes.OUT_OF_RANGE)


file_path = field_rule(
    "Must be a relative path that does not start with '..' or have it as a step.", _inside_volume
)
_file_mode = field_rule("Must be from 0 to 511, which is 0777 in octal.", _permissions)
_owner = (gated.since(37), between(0, 2**31 - 1).since(37))

rules(
    f"{_WITH_ITEMS} {_PROJECTED}",
    {"defaultMode": (default(0o644), _file_mode), "defaultUser": _owner},
)
rules("core.v1.SecretVolumeSource", {"secretName": required})
rules(
    "core.v1.ConfigMapVolumeSource core.v1.ConfigMapProjection core.v1.SecretProjection",
    {"name": required},
)
rules("core.v1.KeyToPath", {"key": required})
rules(_FILES, {"path": (required, file_path), "mode": _file_mode})
rules(
    f"{_FILES} {_TOKEN} core.v1.ClusterTrustBundleProjection core.v1.PodCertificateProjection",
    {"user": _owner},
)
rules(
    "core.v1.DownwardAPIVolumeSource core.v1.DownwardAPIProjection", {"items[]": reported_as("^^")}
)
rules(
    "core.v1.DownwardAPIVolumeFile",
    {
        "": exactly_one_of("fieldRef", "resourceFieldRef", extra_at="^"),
        "resourceFieldRef": unchecked.when(has("fieldRef")),
    },
)
rules("core.v1.VolumeProjection", {"": at_most_one_of(*_PROJECTIONS, extra_at="^")})
rules(
    _TOKEN,
    {
        "expirationSeconds": (default(3600), between(600, 2**32)),
        "path": (reported_as("^^^^.path"), required, file_path.since(30).lenient()),
    },
)


def _projected_paths(projected: Value) -> Iterator[Value]:
    for source in projected["sources"]:
        for name, paths in _PROJECTIONS.items():
            if name in source:
                yield from source[name].each(*paths)


@check(_PROJECTED, "sources")
def distinct_paths(projected: Value) -> Iterator[Problem]:
    """No two files have the same path, tokens aside."""
    seen = set()
    for path in _projected_paths(projected):
        if path.up().type.name != _TOKEN:
            if path.text in seen:
                yield path.repeated(at=f"/{keyed_path(projected.server_pointer)}")
            seen.add(path.text)


@warning(_TOKEN, only_in=("Pod",))
def token_needs_an_account(token: Value) -> Iterator[Problem]:
    """Needs the pod's serviceAccountName, which the ServiceAccount admission plugin fills in."""
    if not (account := token.up("PodSpec")["serviceAccountName"]):
        phrase = "is filled in by admission. A cluster without that plugin refuses the pod's token"
        yield account.refuse(phrase, code=codes.CLUSTER_MAY_REFUSE)


@warning(_PROJECTED, "sources", since=32)
def empty_sources(projected: Value) -> Iterator[Problem]:
    """The server warns of a source that is empty."""
    for source in projected["sources"]:
        if not len(source):
            yield source.warn("projects nothing")


@warning(_PROJECTED, "sources", since=32)
def overlapping_projections(projected: Value) -> Iterator[Problem]:
    """The server warns of a file at the path of another, or of another's directory."""
    return _overlaps(list(_projected_paths(projected)))


@warning(_WITH_ITEMS, "items", since=32)
def overlapping_items(source: Value) -> Iterator[Problem]:
    """The server warns of a file at the path of another, or of another's directory."""
    return _overlaps(source.each("items[].path"))


def _overlaps(paths: list[Value]) -> Iterator[Problem]:
    # Each place has a number, and is known by its directory's number and its own name.
    places: dict[tuple[int, str], int] = {}
    files: dict[int, str] = {}
    first_through: dict[int, str] = {}
    for path in paths:
        place, other = -1, None
        for name in path.text.rstrip("/").split("/"):
            other = other or files.get(place)
            first_through.setdefault(place, path.text)
            place = places.setdefault((place, name), len(places))
        if other := other or files.get(place) or first_through.get(place):
            yield path.warn(f"overlaps the path {shown(other)} in the same volume")
        files[place] = path.text
