"""A dry run's JSON as a short report: like findings together, and the summary in words."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, get_args

from schemas.apiserver.codes import NO_SCHEMA
from schemas.findings import FindingJson, Severity
from schemas.json_types import JsonObject, mapping, mappings, number, text
from schemas.loaders.codes import SKIPPED
from schemas.reports import findings_in, full_message
from schemas.words import first_few

_INDEX = re.compile(r"\[\d+\]")
_OBJECT_WORDS = {
    "invalid": "not valid",
    "no_schema": "without a schema",
    "not_judged": "not judged",
    "valid": "valid",
}
FILE_WORDS = {
    "unread": "not read",
    "no_schema": "without a schema",
    "checked": "checked",
    "rendered": "rendered",
    "skipped": "skipped",
}


class Group(NamedTuple):
    """Findings that say the same in several places."""

    first: FindingJson
    others: list[FindingJson]


def groups_of(answer: Mapping[str, object]) -> list[Group]:
    """Errors first. Errors are alike if their words are, and other findings if their code is.

    Skipped files are left to the summary, and so are the kinds whose lack of a schema is ignored.
    """
    groups: dict[tuple[str, ...], dict[object, FindingJson]] = {}
    wordings: dict[object, str] = {}
    for each in findings_in(answer):
        code, severity = each["code"], each["severity"]
        if severity == "info" and code in (SKIPPED.name, NO_SCHEMA.name):
            continue
        said = each["message"], each["path"]
        if severity == "error" and said not in wordings:
            wordings[said] = _INDEX.sub("[]", full_message(each))
        key = severity, code, wordings[said] if severity == "error" else ""
        # A fault in a base is found again in each overlay that is built on it.
        groups.setdefault(key, {})[each["file"], each["line"], each["column"], said] = each
    ordered = sorted(groups, key=lambda x: (get_args(Severity).index(x[0]), x[1] == NO_SCHEMA.name))
    return [Group(found[0], found[1:]) for key in ordered if (found := [*groups[key].values()])]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def objects_in_words(summary: JsonObject) -> str:
    """As "130 objects: 1 not valid, 129 valid"."""
    counts = mapping(summary["objects"])
    unknown = _count(counts, "with_unknown_values")
    more = f" ({unknown:,} with unknown values, so not checked in full)" if unknown else ""
    return _in_words(counts, "object", _OBJECT_WORDS) + more


def files_in_words(summary: JsonObject) -> str:
    """As "140 files: 128 checked, 12 skipped"."""
    return _in_words(mapping(summary["file_counts"]), "file", FILE_WORDS)


def skipped_by_reason(summary: JsonObject) -> list[tuple[str, list[str]]]:
    """Each reason with its files, the commonest first."""
    files: dict[str, list[str]] = {}
    for each in mappings(summary["files"]):
        if each["status"] == "skipped":
            files.setdefault(text(each["reason"]), []).append(text(each["file"]))
    return sorted(files.items(), key=lambda each: -len(each[1]))


def missing_in_words(summary: JsonObject) -> str:
    kinds = [f"{x['kind']} ({x['api_version']})" for x in mappings(summary["missing_schemas"])]
    return f"No schema is known for {first_few(kinds, 4)}." if kinds else ""


def builds_in_words(summary: JsonObject) -> str:
    """What was built, or what was not."""
    builds = mappings(summary["builds"])
    if builds:
        tools = Counter(text(each["tool"]) for each in builds)
        nouns = {"kustomize": "kustomization", "flux": "Flux Kustomization", "helm": "chart"}
        failed = sum(each["failed"] is True for each in builds)
        built = ", ".join(counted(count, nouns[tool]) for tool, count in tools.items())
        return f"Rendered {built}{f'; {failed:,} failed' if failed else ''}."
    left = mapping(summary["not_rendered"])
    parts = [counted(_count(left, f"{x}s"), x) for x in ("overlay", "chart") if left[f"{x}s"]]
    return f"Not rendered, and so not tried: {' and '.join(parts)}." if parts else ""


def _in_words(counts: JsonObject, noun: str, words: dict[str, str]) -> str:
    parts = (f"{_count(counts, key):,} {word}" for key, word in words.items() if counts[key])
    return ": ".join(filter(None, (counted(_count(counts, "total"), noun), ", ".join(parts))))


def _count(counts: JsonObject, key: str) -> int:
    return int(number(counts[key]) or 0)
