"""A job's JSON in each form that `--format` names."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, takewhile
from typing import TYPE_CHECKING, NamedTuple

import orjson

from schemas.coverage import coverage_in_words
from schemas.findings import BLOCKING_GAPS, FindingJson
from schemas.json_types import JsonObject, mapping, mappings, text, value_at
from schemas.reports import (
    code_span,
    findings_in,
    full_message,
    github_annotations,
    ignored_in_words,
    sarif_log,
)

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

# GitHub refuses a comment of more than 65,536 characters.
MARKDOWN_CHARACTERS = 60_000
_LONGEST_MESSAGE = 1_000
_SEVERITIES = {"error": "error", "warning": "warning", "info": "note"}
# What XML cannot hold, and what could drive a terminal.
_UNWRITABLE = "[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"


class Report(NamedTuple):
    content: str
    media_type: str
    file_name: str


def ci_report(answer: Mapping[str, object], form: str, fail_on: str = "error") -> Report:
    """`answer` may have only `findings`. A finding of the severity `fail_on` fails, as an error."""
    if form == "github":
        return Report(github_annotations(findings_in(answer)), "text/plain", "findings.txt")
    if form == "junit":
        return Report(_junit(answer, fail_on), "application/xml", "findings.xml")
    if form == "markdown":
        return Report(_markdown(answer, fail_on), "text/markdown", "findings.md")
    log = orjson.dumps(sarif_log(findings_in(answer))).decode()
    return Report(log, "application/json", "findings.sarif")


@dataclass
class _Case:
    """An object, a CRD, a file or a lone finding, as a test case."""

    name: str
    file: str
    findings: list[FindingJson] = field(default_factory=list)
    is_skipped: bool = False


def _subjects(answer: Mapping[str, object]) -> list[_Case]:
    """What the job judged, each with its own findings."""
    cases = [
        _Case(_title(each), text(each.get("file") or each.get("patch")), findings_in(each))
        for each in mappings(answer.get("results"))
    ]
    for case, result in zip(cases, mappings(answer.get("results")), strict=True):
        case.is_skipped = result.get("checked") == "none"
    crds = (text(value_at(each, ("metadata", "name"))) for each in mappings(answer.get("crds")))
    cases += (_Case(name, "") for name in crds)
    cases += (_Case(_title(x), text(x["file"])) for x in mappings(answer.get("reviewed")))
    return cases


def _title(result: JsonObject) -> str:
    is_crd = "accepted" in result
    keys = ("name",) if is_crd else ("kind", "name", "target", "engine", "manager")
    return " ".join(filter(None, (text(result.get(key)) for key in keys))) or _place(result)


def _cases(answer: Mapping[str, object], fail_on: str) -> list[_Case]:
    cases = _subjects(answer)
    by_name = {} if "results" in answer else {each.name: each for each in cases}
    rest = _Case("input", "")
    for finding in findings_in({"findings": answer.get("findings")}):
        names = [text(each["crd"]) for each in mappings(dict(finding).get("places"))]
        if not names and finding["file"] in by_name:
            names = [finding["file"] or ""]
        # A finding on a stale CRD names it only in its message.
        names = names or re.findall(r"[\w-]+(?:\.[\w-]+){2,}", finding["message"])
        owners = [by_name[name] for name in dict.fromkeys(names) if name in by_name]
        if not owners and finding["severity"] in ("error", fail_on):
            name = " ".join(filter(None, (finding["code"], finding["path"], _place(finding))))
            cases += (owners := [_Case(name, finding["file"] or "")])
        for owner in owners or [rest]:
            owner.findings.append(finding)
    return cases + [rest] * bool(rest.findings or not cases)


def _junit(answer: Mapping[str, object], fail_on: str) -> str:
    from xml.etree import ElementTree

    root = ElementTree.Element("testsuites", name="crd-explorer")
    suite = ElementTree.SubElement(root, "testsuite", name="crd-explorer")
    repeats = Counter[tuple[str, str]]()
    for case in _cases(answer, fail_on):
        # CI systems keep only one of the cases that have the same name.
        repeats[case.file, case.name] += 1
        count = repeats[case.file, case.name]
        name = _written(case.name) + f" ({count})" * (count > 1)
        element = ElementTree.SubElement(suite, "testcase", name=name)
        element.set("classname", _written(case.file) or "crd-explorer")
        element.attrib |= {"file": _written(case.file)} if case.file else {}
        element.extend(_outcomes(case, fail_on))
    if not answer.get("passed", True) and not suite.findall("*/failure") + suite.findall("*/error"):
        verdict = ElementTree.SubElement(
            suite, "testcase", name="verdict", classname="crd-explorer"
        )
        ElementTree.SubElement(verdict, "failure", message="The input does not pass.")
    tags = Counter(outcome.tag for case in suite for outcome in case)
    counts = {"tests": len(suite), "failures": tags["failure"], "errors": tags["error"]}
    root.attrib |= {name: str(count) for name, count in counts.items()}
    suite.attrib |= {**root.attrib, "skipped": str(tags["skipped"])}
    if ignored := ignored_in_words(answer):
        ElementTree.SubElement(suite, "system-out").text = ignored
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _outcomes(case: _Case, fail_on: str) -> Iterator["Element"]:
    """What is wrong is a `failure`, and what could not be judged an `error`."""
    from xml.etree.ElementTree import Element

    def listing(tag: str, findings: Sequence[FindingJson]) -> Element:
        element = Element(tag)
        element.text = "\n".join(_written(_line(each)) for each in findings)
        if tag != "system-out":
            first = findings[0]
            element.attrib = {"message": _written(full_message(first)), "type": first["code"]}
        return element

    unjudged, failing, others = list[FindingJson](), list[FindingJson](), list[FindingJson]()
    for each in case.findings:
        fails = each["severity"] in ("error", fail_on)
        is_gap = each.get("gap") in BLOCKING_GAPS or each["code"] == "incomplete"
        (unjudged if is_gap else failing if fails else others).append(each)
    if failing or unjudged:
        yield listing("failure" if failing else "error", failing + unjudged)
    elif case.is_skipped:
        yield Element("skipped", message="It was not checked.")
    if others:
        yield listing("system-out", others)


def _line(finding: FindingJson) -> str:
    parts = _place(finding), finding["severity"], f"{full_message(finding)} [{finding['code']}]"
    return " ".join(": ".join(filter(None, parts)).splitlines())


def _place(holder: Mapping[str, object]) -> str:
    return ":".join(str(holder[key]) for key in ("file", "line") if holder.get(key))


def _written(words: str) -> str:
    return re.sub(_UNWRITABLE, lambda found: ascii(found[0])[1:-1], words)


def _markdown(answer: Mapping[str, object], fail_on: str) -> str:
    """Users' text is set as code, to make no link, tag or mention."""
    findings = findings_in(answer)
    counts = Counter[str](each["severity"] for each in findings)
    passed = answer.get("passed", True) and not (counts["error"] or counts[fail_on])
    told = (
        f"{counts[x]:,} {y}{'s' * (counts[x] > 1)}" for x, y in _SEVERITIES.items() if counts[x]
    )
    head = [f"**{'Passed' if passed else 'Not passed'}:** {', '.join(told) or 'no findings'}."]
    head[0] = f"{head[0]} {ignored_in_words(answer)}".rstrip()
    if coverage := mapping(answer.get("coverage")):
        head += "", code_span(coverage_in_words(coverage)[:_LONGEST_MESSAGE])
    groups: dict[tuple[str, str], list[FindingJson]] = {}
    for each in sorted(findings, key=lambda x: list(_SEVERITIES).index(x["severity"])):
        groups.setdefault((each["severity"], each["code"]), []).append(each)
    room = MARKDOWN_CHARACTERS
    for number, group in enumerate(groups.values()):
        # Each code has its share, so that one which is found everywhere hides no other.
        lines = _group(group, room // (len(groups) - number))
        room -= sum(len(line) + 1 for line in lines)
        head += lines
    return "\n".join(map(_written, "\n".join(head).split("\n"))) + "\n"


def _group(findings: Sequence[FindingJson], room: int) -> list[str]:
    first = findings[0]
    title = f"### {_SEVERITIES[first['severity']]}: {first['code']} ({len(findings):,})"
    items = list(map(_item, findings))
    sizes = accumulate((len(item) + 1 for item in items), initial=len(title))
    shown = max(sum(1 for _ in takewhile(lambda size: size <= room, sizes)) - 1, 0)
    more = [f"- and {len(items) - shown:,} more"] * (shown < len(items))
    return ["", title, "", *items[:shown], *more]


def _item(finding: FindingJson) -> str:
    def quoted(words: str) -> str:
        return code_span(words[:_LONGEST_MESSAGE] + "…" * (len(words) > _LONGEST_MESSAGE))

    lines = ["- " + " ".join(map(quoted, filter(None, (_place(finding), full_message(finding)))))]
    if proof := finding.get("proof"):
        lines.append(f"  - Proof: {quoted(text(proof['summary']))}")
    lines += (f"  - Fix: {quoted(text(fix['title']))}" for fix in finding["fixes"])
    return "\n".join(lines)
