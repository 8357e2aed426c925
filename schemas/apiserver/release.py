"""What the API server does otherwise from one Kubernetes release to the next."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

Feature = Literal["validation ratcheting"]

# The first minor release that has each feature.
_SINCE: dict[Feature, int] = {"validation ratcheting": 30}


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
        return self.minor >= _SINCE[feature]


# The releases whose API servers the answers are tested against.
RELEASES = tuple(map(Release, range(29, 38)))
# The one that answers unless another is asked for.
MODELLED_RELEASE = Release(36)

_NAME = r"v?1\.([0-9]{1,3})(?:\.(?:[0-9]{1,4}|x))?"
_RANGE = re.compile(rf"{_NAME}(?:(-|\.\.)(?:{_NAME})?)?")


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
