"""Dry-runs manifests on both sides, to tell which the upgrade refuses or changes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from schemas.apiserver import codes as refusals
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.diff import codes
from schemas.diff.changes import ManifestImpact
from schemas.documents import Pointer
from schemas.dry_run.files import try_files
from schemas.dry_run.kinds import KindsFor
from schemas.dry_run.lookup import kind_lookup
from schemas.dry_run.outcome import Outcome
from schemas.dry_run.secrecy import Secrecy
from schemas.findings import BLOCKING_GAPS, Code, Finding
from schemas.json_types import JsonValue
from schemas.loaders import InputFile
from schemas.model import Kind
from schemas.problems import object_path, shown
from schemas.structural.values import identity

DIFFERENCES_PER_OBJECT = 20

_WORST_FIRST = ("refused", "pruned", "changed", "invalid", "skipped", "unchanged")
_GONE = replace(refusals.NO_SCHEMA, severity="error", gap=None)
_SKIPPED = codes.MANIFEST_SKIPPED
_LOSSES = (refusals.PRUNED, refusals.LOST_IN_STORAGE, refusals.NULL_DROPPED)


def impacts(
    files: Sequence[InputFile],
    old: Sequence[Kind],
    new: Sequence[Kind],
    is_new_whole: bool = True,
    release: Release = MODELLED_RELEASE,
) -> tuple[list[ManifestImpact], list[Finding]]:
    """Gives the outcome for each object, the worst first, and findings on the files."""
    old_kinds, new_kinds = kind_lookup(old), kind_lookup(new)
    before, after = (try_files(files, kinds, release) for kinds in (old_kinds, new_kinds))
    found = []
    for was, now in zip(before.results, after.results, strict=True):
        word, said = _outcome(was, now, old_kinds, new_kinds)
        if word == "refused" and not (is_new_whole or was.api_version in _versions(new_kinds, was)):
            word, said = "skipped", _said(was, _SKIPPED, "The new side was not read whole.")
        head = was.file, was.line, was.api_version, was.kind, was.name
        found.append(ManifestImpact(*head, word, tuple(said)))
    findings = list(before.findings)
    skipped = [each for each in found if each.outcome == "skipped"]
    if len(skipped) == len(found):
        findings.append(codes.MANIFESTS_UNRELATED.at("No manifest is of a kind that was compared."))
    elif skipped:
        kinds = ", ".join(sorted({each.kind or "no kind" for each in skipped}))
        message = f"{len(skipped):,} of {len(found):,} objects could not be tried: {kinds}."
        findings.append(_SKIPPED.at(message))
    # Both sides may pass over a rule, and then "unchanged" is not known.
    for impact, now in zip(found, after.results, strict=True):
        if impact.outcome in ("changed", "unchanged"):
            findings += (each for each in now.findings if each.code.gap in BLOCKING_GAPS)
    return sorted(found, key=lambda each: _WORST_FIRST.index(each.outcome)), findings


def _outcome(was: Outcome, now: Outcome, old: KindsFor, new: KindsFor) -> tuple[str, list[Finding]]:
    """Where a side lacks the kind, its dry run has used another schema, and does not count."""
    before, after = _versions(old, was), _versions(new, was)
    title = f"{was.kind} in {was.api_version}"
    if was.api_version in before and was.api_version in after:
        return _compared(was, now)
    if was.api_version in before:
        return "refused", _said(was, _GONE, f"{title} is gone.")
    if was.api_version in after and now.refused:
        return "invalid", [each for each in now.findings if each.severity == "error"]
    if was.api_version in after:
        return "changed", _said(was, codes.STORED_DIFFERENTLY, f"Only the new side has {title}.")
    if others := ", ".join(after or before):
        return "invalid", _said(was, _GONE, f"Neither side has {title}. There is {others}.")
    return "skipped", _said(was, _SKIPPED, f"Neither side has {title} among the kinds compared.")


def _versions(kinds: KindsFor, outcome: Outcome) -> list[str]:
    group = outcome.api_version.rpartition("/")[0]
    return [each.api_version for each in kinds(group, outcome.kind)]


def _said(outcome: Outcome, code: Code, message: str) -> list[Finding]:
    return [code.at(message, file=outcome.file, line=outcome.line)]


def _compared(old: Outcome, new: Outcome) -> tuple[str, list[Finding]]:
    said = {(each.code, each.path) for each in old.findings}
    fresh = [each for each in new.findings if (each.code, each.path) not in said]
    errors = [each for each in fresh if each.severity == "error"]
    losses = [_without_advice(each) for each in fresh if each.code in _LOSSES]
    if new.refused and (errors or not old.refused):
        return "refused", errors + losses
    if new.refused:
        return "invalid", [each for each in new.findings if each.severity == "error"]
    if any(each.code is not refusals.NULL_DROPPED for each in losses):
        return "pruned", losses
    messages = list(islice(_differences(old.object, new.object, ()), DIFFERENCES_PER_OBJECT))
    if old.refused:
        messages = [("", "The old side refuses it, and the new one takes it.")]
    hide = Secrecy(old.object, new.object).message
    findings = [
        codes.STORED_DIFFERENTLY.at(hide(message), file=new.file, line=new.line, path=path or None)
        for path, message in messages
    ]
    return "changed" if findings else "unchanged", findings


def _without_advice(finding: Finding) -> Finding:
    if finding.code is not refusals.PRUNED:
        return finding
    return replace(finding, message=f"{finding.path} is pruned.", fixes=())


def _differences(old: JsonValue, new: JsonValue, at: Pointer) -> Iterator[tuple[str, str]]:
    path = object_path(at)
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            path = object_path((*at, name))
            if name not in old:
                yield path, f"{path} was absent, and is stored as {shown(new[name])}."
            elif name not in new:
                yield path, f"{path} was stored as {shown(old[name])}, and is absent."
            else:
                yield from _differences(old[name], new[name], (*at, name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, items in enumerate(zip(old, new, strict=True)):
            yield from _differences(*items, (*at, index))
    elif identity(old) != identity(new):
        yield path, f"{path} was stored as {shown(old)}, and is stored as {shown(new)}."
