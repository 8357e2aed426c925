"""The account that every result gives of what it rests on, and the pass that follows from it.

A job names the files and schemas that it used in a `Basis`. What it left out is told by its
findings, through each code's `gap`. `concluded` puts the two together.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, get_args

from schemas.codes import INCOMPLETE
from schemas.findings import BLOCKING_GAPS, FindingJson, Gap
from schemas.json_types import JsonObject, JsonValue, mappings, names, sequence, text
from schemas.reports import findings_in

GAP_WORDS = {
    "unread": "not read",
    "unjudged": "not judged",
    "skipped": "skipped",
    "unchecked": "not checked",
}


class SchemaUse(NamedTuple):
    """The schema by which a kind was judged."""

    kind: str
    api_version: str
    # For people: "crd.yaml", "cert-manager@v1.16.0" or "Kubernetes 1.36".
    origin: str


class Basis(NamedTuple):
    """What a job was given and what it judged by."""

    # The names of the files, sources or releases that it was given.
    inputs: Iterable[str] = ()
    schemas: Iterable[SchemaUse] = ()
    # The programs whose answer this is, such as "kube-apiserver 1.34" or "kustomize 5.8".
    answers_as: Iterable[str] = ()


def concluded(result: Mapping[str, JsonValue], basis: Basis, failed: bool = False) -> JsonObject:
    """A job's JSON, with `coverage` and `passed`. Call it last, once every finding is in.

    `failed` is for a verdict that is no finding, such as a breaking change. Input that was not
    all read and judged always has an error finding, so it passes on no face.
    """
    findings = findings_in(result)
    coverage = _coverage(findings, basis)
    own = list(sequence(result.get("findings")))
    has_error = any(finding["severity"] == "error" for finding in findings)
    if not (coverage["complete"] or has_error):
        own.append(INCOMPLETE.at(f"This is no pass: {_gaps_in_words(coverage)}.").to_json())
    passed = coverage["complete"] and not (has_error or failed)
    return {**result, "findings": own, "coverage": coverage, "passed": passed}


def coverage_in_words(coverage: Mapping[str, JsonValue]) -> str:
    """One line for the end of a command's output or the top of a page's result."""
    read, answers_as = names(coverage["read"]), names(coverage["answers_as"])
    origins = list(dict.fromkeys(text(use["origin"]) for use in mappings(coverage["schemas"])))
    parts = (
        read and f"Read {_some(read, 'inputs')}",
        origins and f"Schemas from {_some(origins, 'places')}",
        answers_as and f"Answers as {_tools_in_words(answers_as)}",
        _gaps_in_words(coverage, get_args(Gap)),
    )
    return " ".join(f"{part}." for part in parts if part)


class _LeftOut(NamedTuple):
    code: str
    file: str | None
    line: int | None
    message: str


def _coverage(findings: Sequence[FindingJson], basis: Basis) -> JsonObject:
    gaps: dict[str, dict[_LeftOut, None]] = {gap: {} for gap in get_args(Gap)}
    for each in findings:
        if gap := each.get("gap"):
            gaps[gap][_LeftOut(each["code"], each["file"], each["line"], each["message"])] = None
    left_out = {entry.file for entry in gaps["unread"]}
    left_out |= {entry.file for entry in gaps["skipped"] if not entry.line}
    return {
        "complete": not any(gaps[gap] for gap in BLOCKING_GAPS),
        "read": [name for name in dict.fromkeys(basis.inputs) if name not in left_out],
        "schemas": [use._asdict() for use in dict.fromkeys(basis.schemas)],
        "answers_as": list(dict.fromkeys(basis.answers_as)),
        **{gap: [each._asdict() for each in entries] for gap, entries in gaps.items()},
    }


def _gaps_in_words(coverage: Mapping[str, JsonValue], gaps: Iterable[str] = BLOCKING_GAPS) -> str:
    counts = ((len(sequence(coverage[gap])), GAP_WORDS[gap]) for gap in gaps)
    return ", ".join(
        f"{count:,} {'part was' if count == 1 else 'parts were'} {words}"
        for count, words in counts
        if count
    )


def _tools_in_words(tools: Sequence[str]) -> str:
    """Three or more releases of a tool in a row are a range, as "kube-apiserver 1.29 to 1.37"."""

    def run_of(numbered: tuple[int, str]) -> tuple[str, int]:
        name, _, minor = numbered[1].rpartition(".")
        return name, int(minor) - numbered[0] if minor.isdecimal() else 0

    runs = ([tool for _, tool in run] for _, run in groupby(enumerate(tools), run_of))
    return ", ".join(
        f"{run[0]} to {run[-1].rpartition(' ')[2]}" if run[2:] else ", ".join(run) for run in runs
    )


def _some(listed: Sequence[str], plural: str) -> str:
    return ", ".join(listed) if len(listed) <= 3 else f"{len(listed):,} {plural}"
