"""Tries fixes on a copy of the source, so that one that would make things worse is not offered."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

import orjson

from schemas.codes import BAD_ARGUMENT
from schemas.findings import Edit, Finding, Fix, InputError, has_errors
from schemas.generators import codes
from schemas.generators.advice.codes import MARKER_UNKNOWN
from schemas.generators.preview import Preview
from schemas.lint.rules import list_type_missing

# What the trials of one preview may take together, in fields built and lines read.
TRIAL_STEPS = 6_000
# However large the project: a misspelt marker is rare, and has never been checked by any tool.
RESPELLINGS_ALWAYS_TRIED = 3
# In a sound CRD, all that a new list type or a newly required key can be at odds with.
_AFFECTED_BY_LIST_TYPES = re.compile(
    rb'"default":[\[{]|"(nullable|allOf|x-kubernetes-validations)":'
)
# Until these are mended, the faults of what they hide cannot be seen. A fix only uncovers them.
_HIDING = (codes.JSON_TAG_MISSING.name, codes.GO_SYNTAX.name, "python-syntax-error")
_SEVERITIES = ("warning", "error", "info")


def harm_of(
    fix: Fix, finding: Finding, before: Preview, judge: Callable[[Preview], Preview]
) -> Finding | None:
    """An error that the source has with the fix applied, and did not have before."""
    if before.after is None or finding.code.name in _HIDING:
        return None
    try:
        findings = judge(before.after(fix)).findings
    except InputError as refusal:
        findings = list(refusal.findings)
    known = Counter(each.code for each in before.findings if each.severity == "error")
    errors = [each for each in findings if each.severity == "error"]
    added = Counter(each.code for each in errors) - known
    return next((each for each in errors if each.code in added), None)


def refuse_if_harmful(
    edits: tuple[Edit, ...], before: Preview, judge: Callable[[Preview], Preview]
) -> None:
    """Tries a fix that is about to be applied, as a large project's are not all tried."""
    offers = ((fix, each) for each in before.findings for fix in each.fixes if fix.edits == edits)
    if (offer := next(offers, None)) and (harm := harm_of(*offer, before, judge)):
        message = f"The fix was not applied. It brings an error: {harm.message}"
        raise InputError(BAD_ARGUMENT.at(message))


def with_proven_fixes(preview: Preview, judge: Callable[[Preview], Preview]) -> Preview:
    """The preview without the fixes that bring an error, as far as there is time to try them.

    Those of warnings are tried first, as they put into effect markers that were never checked.
    """
    offered: dict[Fix, Finding] = {}
    for finding in sorted(preview.findings, key=lambda each: _SEVERITIES.index(each.severity)):
        offered |= {fix: finding for fix in finding.fixes if fix not in offered}
    if not (
        has_errors(preview.findings) or _AFFECTED_BY_LIST_TYPES.search(orjson.dumps(preview.crds))
    ):
        offered = {fix: x for fix, x in offered.items() if x.code is not list_type_missing.CODE}
    respellings = [fix for fix, finding in offered.items() if finding.code is MARKER_UNKNOWN]
    affordable = list(offered)[: TRIAL_STEPS // (preview.size or 1)]
    tried = {*affordable, *respellings[:RESPELLINGS_ALWAYS_TRIED]}
    harms = {fix: harm for fix in tried if (harm := harm_of(fix, offered[fix], preview, judge))}
    if not harms:
        return preview
    return replace(preview, findings=[_without(harms, each) for each in preview.findings])


def _without(harms: dict[Fix, Finding], finding: Finding) -> Finding:
    kept = tuple(fix for fix in finding.fixes if fix not in harms)
    if kept or not finding.fixes:
        return replace(finding, fixes=kept)
    fix = finding.fixes[0]
    message = f'{finding.message} "{fix.title}" would bring an error: {harms[fix].message}'
    return replace(finding, message=message, fixes=())
