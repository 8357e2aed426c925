"""Findings in the forms that CI systems read, and users' text in Markdown."""

import re
from collections.abc import Iterable, Mapping
from typing import cast
from urllib.parse import quote

from schemas.findings import FindingJson
from schemas.json_types import JsonObject, mappings, sequence, text

FORMATS = ("github", "sarif", "junit")
# A comparison has Markdown of its own.
FINDINGS_FORMATS = (*FORMATS, "markdown")
SARIF_RESULTS = 25_000

# GitHub needs a file for every result, and does not look for it.
_NO_FILE = "no-file"
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}
_SARIF_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def findings_in(result: Mapping[str, object]) -> list[FindingJson]:
    """Every finding of a command's JSON: its own, then those of each of its results."""
    found = list(sequence(result.get("findings")))
    for each in mappings(result.get("results")):
        found += sequence(each.get("findings"))
    return cast("list[FindingJson]", found)


def finding_key(finding: Mapping[str, object]) -> object:
    """Equal for a finding and for its entry in `ignored`."""
    return tuple(finding[key] for key in ("code", "message", "path", "file", "line"))


def ignored_in_words(result: Mapping[str, object]) -> str:
    """How many findings a job's JSON leaves out as ignored, if any."""
    count = len(sequence(result.get("ignored")))
    return f"Ignored {count:,} finding{'s' * (count > 1)}." if count else ""


def unsaid_path(finding: Mapping[str, object]) -> str:
    """The finding's path, unless its message already names it."""
    path, message = text(finding["path"]), text(finding["message"])
    is_said = path in message
    if is_said and path.isalnum():
        # A short path, such as `type`, is also an ordinary word or a part of one.
        is_said = f"`{path}`" in message or message.startswith(f"{path} ")
    return "" if path == "." or is_said else path


def full_message(finding: Mapping[str, object]) -> str:
    """The finding's message, after its path where the message does not name that."""
    path, message = unsaid_path(finding), text(finding["message"])
    return f"{path}: {message}" if path and message else path or message


def github_annotations(findings: Iterable[FindingJson]) -> str:
    """Workflow commands, which GitHub Actions shows on a pull request's lines."""
    lines = []
    for finding in findings:
        place = {"file": finding["file"], "line": finding["line"], "col": finding["column"]}
        properties = (place if finding["file"] else {}) | {"title": finding["code"]}
        written = ",".join(
            f"{name}={str(value).translate(_IN_PROPERTY)}"
            for name, value in properties.items()
            if value
        )
        message = full_message(finding).translate(_IN_MESSAGE)
        lines.append(f"::{_GITHUB_LEVELS[finding['severity']]} {written}::{message}\n")
    return "".join(lines)


def sarif_log(findings: Iterable[FindingJson]) -> JsonObject:
    """SARIF 2.1.0, within what GitHub's code scanning takes, or it refuses the upload."""
    findings = list(findings)
    run: JsonObject = {"columnKind": "unicodeCodePoints"}
    if len(findings) > SARIF_RESULTS:
        note = f"The {SARIF_RESULTS:,} most severe of {len(findings):,} findings are listed."
        notes: list[JsonObject] = [{"level": "warning", "message": {"text": note}}]
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notes}]
        findings.sort(key=lambda finding: list(_SARIF_LEVELS).index(finding["severity"]))
        del findings[SARIF_RESULTS:]
    rules = [_sarif_rule(each) for each in {each["code"]: each for each in findings}.values()]
    run["tool"] = {"driver": {"name": "crd-explorer", "rules": rules}}
    run["results"] = [_sarif_result(finding) for finding in findings]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


def _sarif_rule(finding: FindingJson) -> JsonObject:
    explanation = finding["explanation"]
    return {
        "id": finding["code"],
        "shortDescription": {"text": re.split(r"(?<=\.) ", explanation)[0]},
        "fullDescription": {"text": explanation},
        "help": {"text": explanation},
    }


def _sarif_result(finding: FindingJson) -> JsonObject:
    file = finding["file"] or _NO_FILE
    uri = ("file://" if file.startswith("/") else "") + quote(file)
    line, column = finding["line"] or 1, finding["column"] or 1
    region: JsonObject = {"startLine": line, "startColumn": column, "endLine": line}
    location: JsonObject = {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}
    }
    if finding["path"]:
        location["logicalLocations"] = [{"fullyQualifiedName": finding["path"]}]
    return {
        "ruleId": finding["code"],
        "level": _SARIF_LEVELS[finding["severity"]],
        "message": {"text": full_message(finding)},
        "locations": [location],
    }


def _fence(text: str, least: int) -> str:
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(least, longest + 1)


def code_span(text: str) -> str:
    """Markdown that shows any text as it is, on one line."""
    text = " ".join(text.splitlines())
    padding = " " if "`" in text or not text else ""
    return f"{_fence(text, 1)}{padding}{text}{padding}{_fence(text, 1)}"


def code_block(text: str, language: str) -> list[str]:
    """The lines of a Markdown block that shows any text as it is."""
    return [_fence(text, 3) + language, *text.splitlines(), _fence(text, 3)]
