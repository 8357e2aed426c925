"""Makes one answer of those that several releases of Kubernetes give to the same input."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from schemas.apiserver.release import Release, in_words
from schemas.check.releases import Support, support_json
from schemas.findings import Finding, passes
from schemas.json_types import JsonObject, JsonValue

_ITS_OWN = "Kubernetes \0"


class Standing(NamedTuple):
    """How one object or result fares on each release."""

    # Whether each takes it. None where that was not judged in full.
    support: Support

    @classmethod
    def of(cls, findings: Mapping[Release, Iterable[Finding]]) -> "Standing":
        return cls({release: takes(list(found)) for release, found in findings.items()})

    @property
    def shown(self) -> Release:
        """The release whose result people most need: the newest that refuses, or the newest."""
        return max(self.support, key=lambda x: ((True, None, False).index(self.support[x]), x))

    def to_json(self) -> JsonObject:
        releases, shown = _in_words(tuple(self.support.items()))
        return {"releases": {**releases}, "shown_release": shown}


@lru_cache(256)
def _in_words(
    support: tuple[tuple[Release, bool | None], ...],
) -> tuple[Mapping[str, JsonValue], str]:
    """Thousands of objects have the same few standings."""
    standing = Standing(dict(support))
    return support_json(standing.support), str(standing.shown)


def takes(findings: Sequence[Finding]) -> bool | None:
    """Whether a release takes what has these findings. None if that was not judged in full."""
    for each in findings:
        if each.code.severity == "error" and not each.code.gap:
            return False
    return passes(findings) or None


def folded(findings: Mapping[Release, Iterable[Finding]]) -> list[Finding]:
    """Each finding once. One that only some of the releases have says which."""
    if len(findings) == 1:
        return list(*findings.values())
    same: dict[Finding, list[Release]] = {}
    for release, found in findings.items():
        for each in dict.fromkeys(found):
            same.setdefault(each, []).append(release)
    # Messages that differ only in naming the release that gave them are alike.
    alike: dict[Finding, list[Release]] = {}
    for each, having in same.items():
        own = rf"Kubernetes {re.escape(str(having[0]))}\b"
        message = each.message if having[1:] else re.sub(own, _ITS_OWN, each.message, count=1)
        alike.setdefault(replace(each, message=message), []).extend(having)
    return [
        replace(each, message=on_releases(each.message, having, len(findings)))
        for each, having in alike.items()
    ]


def on_releases(message: str, having: list[Release], asked: int) -> str:
    """A message that says on which of the releases it holds, unless that is all of them."""
    if _ITS_OWN in message:
        return message.replace(_ITS_OWN, f"Kubernetes {in_words(having)}", 1)
    return message if len(having) == asked else f"On {in_words(having)}: {message}"
