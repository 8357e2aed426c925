"""What is told of a copy: its release, the fields that it lacks and the merge keys that it lost."""

from collections.abc import Iterable
from functools import lru_cache

from schemas.embedded_types.copies import Copy
from schemas.embedded_types.recognising import recognise
from schemas.embedded_types.table import minors, types_by_field
from schemas.json_types import JsonObject
from schemas.structural.node import Node
from schemas.words import counted

# Many objects may have the same unknown field.
_recognised = lru_cache(maxsize=256)(recognise)


def releases_in_words(copy: Copy) -> str:
    """Such as `1.31 to 1.33`. The table's first and last releases stand for those beyond them."""
    known = minors(copy.type.releases)
    if not (exact := minors(copy.exact)):
        since = minors(copy.possible or copy.type.releases)[0]
        return f"1.{since} or later, changed" if since > known[0] else "changed, or an old release"
    first, last = exact[0], exact[-1]
    if first == known[0]:
        return "any release" if last == known[-1] else f"1.{last} or earlier"
    if last == known[-1]:
        return f"1.{first} or later"
    return f"1.{first}" if first == last else f"1.{first} to 1.{last}"


def why_lacked(holder: Node, holder_name: str, name: str) -> str | None:
    """Why a field is pruned, if the schema copies a Kubernetes type that has it."""
    copy = _recognised(holder, holder_name) if name in types_by_field() else None
    if copy is None or name not in copy.type.fields:
        return None
    since = copy.type.added_in(name)
    when = f" since 1.{since}" if since else ""
    return f"Kubernetes' {copy.type.name} has it{when}, but the CRD's copy of that type does not"


def copy_json(copy: Copy, path: str, minor: int) -> JsonObject:
    """The copy at a schema path, beside the type in the release `minor`. Paths start from it."""
    return {
        "type": copy.type.name,
        "definition": copy.type.definition,
        "path": path,
        "releases": [f"1.{each}" for each in minors(copy.exact)],
        "releases_in_words": releases_in_words(copy),
        "compared_with": f"1.{minor}",
        "lacks": [
            {"path": x.path, "since": f"1.{x.since}" if x.since else None}
            for x in copy.lacked(minor)
        ],
        "lost_keys": [{"path": x.path, "keys": list(x.keys)} for x in copy.lost_keys()],
        "own_fields": [*copy.own_paths()],
    }


def copies_json(copies: Iterable[tuple[str, Copy]], minor: int) -> list[JsonObject]:
    """An overview, with like copies together and the largest first."""
    groups: dict[tuple[int, str, str, int, int], list[str]] = {}
    for path, copy in copies:
        counts = len(copy.lacked(minor)), len(copy.lost_keys())
        key = -copy.agreeing, copy.type.name, releases_in_words(copy), *counts
        groups.setdefault(key, []).append(path)
    return [
        {
            "type": name,
            "releases_in_words": releases,
            "paths": [*places],
            "lacks": lacks,
            "lost_keys": lost,
            "summary": _differences(lacks, lost, minor),
        }
        for (_, name, releases, lacks, lost), places in sorted(groups.items())
    ]


def _differences(lacks: int, lost: int, minor: int) -> str:
    parts = [f"lacks {counted(lacks, 'field')} of 1.{minor}"] if lacks else []
    return ", ".join(parts + ([f"lost {counted(lost, 'merge key')}"] if lost else []))
