"""What the API server does otherwise from one Kubernetes release to the next."""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import Generic, NamedTuple, TypeVar

from schemas.caching.patterns import lazy_pattern
from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

_Result = TypeVar("_Result")


class Feature(Enum):
    """A change in how CRDs and custom resources are judged, and the first minor release with it.

    The rules of built-in kinds carry their own releases.
    """

    # What CEL can say. A new rule may use one of these only a release later.
    CEL_SETS = 29, "the sets library"
    CEL_STRING_FORMATTING = 29, "format() and strings.quote()"
    CEL_ADDRESSES = 30, "the ip and cidr library"
    CEL_NAMED_FORMATS = 31, "the format library"
    CEL_SELECTORS = 31, "the authorizer's selectors"
    CEL_RESERVED_FIELDS = 31, "a reserved word as a field's name"
    CEL_TWO_VARIABLES = 32, "a macro with two variables"
    CEL_SEMVER = 33, "the semver library"
    CEL_LISTS = 34, "the extended list library"
    CEL_INCLUDES = 37, "includes()"
    # What CEL can say, in new and stored rules alike.
    OPTIONAL_OLD_SELF = 30, "optionalOldSelf"
    CEL_OPTIONAL_TYPE = 31, "the name optional_type"
    CEL_FORMAT_CHECKED = 31, "a check of format()'s literal arguments"
    CEL_FORMAT_OF_ANY_STRING = 32, "that check without a crash on a string that is no literal"
    CEL_OPTIONAL_LISTS = 33, "first(), last() and unwrap()"
    CEL_NO_SURROGATES = 33, "no escape for half of a surrogate pair"
    CEL_QUOTED_FIELDS = 37, "a field's name in backticks"
    CEL_NO_INT_DURATION = 37, "no duration() of an integer"
    # What CEL costs, and what it gives.
    CEL_MACRO_SIZES = 30, "a size for a macro's result"
    CEL_QUANTITY_COSTS = 30, "a cost for reading a quantity"
    CEL_LAZY_BINDING = 32, "no cost for what optMap() does not use"
    CEL_SEARCH_PAST_END = 32, "no error where indexOf() starts past the end of the string"
    CEL_URL_AND_EQUALITY_COSTS = (
        32,
        "a size for a URL, and costs for comparing the libraries' types",
    )
    CEL_TRACKED_SIZES = 33, "sizes that follow values through variables, lists and maps"
    CEL_CIDR_HOST_BITS = 33, "containsCIDR() of a range whose address is not the outer one's"
    CEL_TIGHT_EXPONENTS = 33, "no spaces in what %e gives"
    CEL_SEARCH_IN_EMPTY = 34, "no error for lastIndexOf() on an empty string"
    CEL_LABEL_WORDING = 35, "new words for a malformed qualified name or label value"
    CEL_INT_OR_STRING_LENGTH = 34, "maxLength as the size of an int-or-string"
    CEL_NAME_LENGTH = 37, "253 characters as the size of metadata.name"
    CEL_SEARCH_COSTS = 37, "new costs for matches(), startsWith() and endsWith()"
    CEL_LIST_OPERATORS = 37, "== and + on the typed items of lists"
    CEL_TYPED_OPTIONALS = 37, "a schema for what an optional holds, as in an optional oldSelf"
    CEL_SEARCH_CLAMPED = 37, "no position past the end from indexOf('')"
    # CRDs.
    SELECTABLE_FIELDS_KNOWN = 30, "selectableFields as a field of a CRD"
    SELECTABLE_FIELDS = 31, "selectableFields"
    CA_BUNDLE_CHECKED = 31, "a check of the conversion webhook's caBundle"
    FORMAT_WARNING = 34, "a warning for an unknown string format"
    FULL_DECODING_PATHS = 35, "the whole path of a value of the wrong type below `items`"
    SET_WARNING = 37, "a warning for a set of objects or lists"
    # Custom resources.
    RATCHETING = 30, "validation ratcheting"
    OWN_FIELD_PATHS = 30, "no rule's fieldPath in the path of the next rule's error"
    NAME_FORMATS_IN_DEFAULTS = 34, "k8s-short-name and k8s-long-name, for defaults"
    NAME_FORMATS = 35, "k8s-short-name and k8s-long-name"
    TYPED_FORMATS = 36, "the ranges of numbers' formats, and no string format on another type"

    def __init__(self, since: int, words: str) -> None:
        self.since, self.words = since, words


class Release(NamedTuple):
    """A Kubernetes release, by its minor version: `Release(34)` is 1.34. Older ones sort first."""

    minor: int

    def __str__(self) -> str:
        return f"1.{self.minor}"

    @property
    def server(self) -> str:
        """The program whose answers a result gives, such as "kube-apiserver 1.34"."""
        return f"kube-apiserver {self}"

    def has(self, feature: Feature) -> bool:
        """Whether this release's server has the feature switched on by default."""
        return self.is_from(feature.since)

    def is_from(self, minor: int) -> bool:
        """Whether this is that minor release or a later one."""
        return self.minor >= minor


class _Watched(Release):
    """A release that notes which others would have answered each question as it did."""

    first, end = 0, 1000
    # A cache that took this for its key would hide the questions.
    __hash__ = None  # type: ignore[assignment]

    def is_from(self, minor: int) -> bool:
        if self.minor >= minor:
            self.first = max(self.first, minor)
            return True
        self.end = min(self.end, minor)
        return False


class ByRelease(Generic[_Result]):
    """Works a result out once for all the releases that cannot differ in it.

    `work` may ask the release only `has` and `is_from`, and may not keep it.
    """

    __slots__ = ("_known", "_work")

    def __init__(self, work: Callable[[Release], _Result]) -> None:
        self._work = work
        self._known: list[tuple[int, int, _Result]] = []

    def at(self, release: Release) -> _Result:
        for known in self._known:
            if known[0] <= release.minor < known[1]:
                break
        else:
            watched = _Watched(release.minor)
            try:
                result = self._work(watched)
            finally:
                # A failure may depend on the release too.
                release.is_from(watched.first)
                release.is_from(watched.end)
            self._known.append(known := (watched.first, watched.end, result))
        if type(release) is _Watched:
            # This is a part of a larger result, which holds no further than the part does.
            release.is_from(known[0])
            release.is_from(known[1])
        return known[2]


# The releases whose API servers the answers are tested against.
RELEASES = tuple(map(Release, range(29, 38)))
# The one that answers unless another is asked for.
MODELLED_RELEASE = Release(36)

_NAME = r"v?1\.([0-9]{1,3})(?:\.(?:[0-9]{1,4}|x))?"
_RANGE = lazy_pattern(rf"{_NAME}(?:(-|\.\.)(?:{_NAME})?)?")


def parse_releases(written: str | Iterable[str]) -> tuple[Release, ...]:
    """The releases in `1.34`, `v1.34.3`, `1.30,1.34`, `1.30-1.34`, `1.33-` or `all`, oldest first.

    With nothing written, that is the default release.
    """
    joined = written if isinstance(written, str) else ",".join(written)
    parts = [part.replace(" ", "") for part in joined.split(",")]
    named = {release for part in parts if part for release in _named(part)}
    return tuple(sorted(named)) or (MODELLED_RELEASE,)


def parse_release(written: str | Iterable[str]) -> Release:
    """As `parse_releases`, where only one release can answer."""
    first, *others = parse_releases(written)
    if others:
        raise InputError(BAD_ARGUMENT.at(f"Name one Kubernetes release here, such as {first}."))
    return first


def in_words(releases: Iterable[Release]) -> str:
    """Such as "1.29 to 1.32, 1.35"."""
    runs: list[list[Release]] = []
    for release in sorted(releases):
        if runs and runs[-1][-1].minor == release.minor - 1:
            runs[-1].append(release)
        else:
            runs.append([release])
    return ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)


def _named(part: str) -> list[Release]:
    if part == "all":
        return list(RELEASES)
    if not (match := _RANGE.fullmatch(part)):
        message = (
            f"{part[:40]!r} is no Kubernetes release. Write one as {MODELLED_RELEASE}, "
            "several as 1.30,1.34, or a range as 1.30-1.34."
        )
        raise InputError(BAD_ARGUMENT.at(message))
    start, dash, end = match.groups()
    first = Release(int(start))
    last = Release(int(end)) if end else RELEASES[-1] if dash else first
    for release in (first, last):
        if release not in RELEASES:
            message = f"The API server of {release} is not modelled; {in_words(RELEASES)} are."
            raise InputError(BAD_ARGUMENT.at(message))
    if last < first:
        raise InputError(BAD_ARGUMENT.at(f"Write the older release first: {last}-{first}."))
    return [release for release in RELEASES if first <= release <= last]
