"""Dry-runs manifests on both sides, to tell which the upgrade refuses or changes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from schemas.apiserver import codes as refusals
from schemas.apiserver.release import Release
from schemas.apiserver.served import OFF_BY_DEFAULT
from schemas.builtin.resources import builtin_groups, is_builtin
from schemas.diff import codes
from schemas.diff.changes import ManifestImpact
from schemas.documents import Pointer
from schemas.dry_run.kinds import KindsFor
from schemas.dry_run.lookup import kind_lookup, with_kinds_defined_in
from schemas.dry_run.manifests import manifests_in
from schemas.dry_run.outcome import Outcome
from schemas.dry_run.secrecy import Secrecy
from schemas.findings import BLOCKING_GAPS, Code, Finding
from schemas.json_types import JsonValue, mapping
from schemas.loaders.codes import SKIPPED
from schemas.model import Kind
from schemas.paths import without_indexes
from schemas.problems import object_path, shown
from schemas.rendering.located import Place
from schemas.repository.missing_kinds import FurtherKinds
from schemas.repository.reading import Contents
from schemas.repository.stray_patches import STRAY_PATCH, stray_patches
from schemas.repository.trying import try_contents
from schemas.structural.values import identity
from schemas.words import first_few

DIFFERENCES_PER_OBJECT = 20

_WORST_FIRST = ("refused", "pruned", "changed", "invalid", "skipped", "unchanged")
_GONE = replace(refusals.NO_SCHEMA, severity="error", gap=None)
_SWITCHED_OFF = replace(OFF_BY_DEFAULT, severity="error")
_SKIPPED = codes.MANIFEST_SKIPPED
_LOSSES = (refusals.PRUNED, refusals.LOST_IN_STORAGE, refusals.NULL_DROPPED)

# Finds the line of a part of an outcome's object.
_Locate = Callable[[Outcome, Pointer], Place]


class Server(NamedTuple):
    """The API server on one side of an upgrade."""

    # Those that are compared.
    kinds: Sequence[Kind]
    release: Release
    # Whether the kinds are just the release's own, which then come with its rules and versions.
    is_stock: bool = False

    def outcomes(self, contents: Contents) -> list[Outcome]:
        known = with_kinds_defined_in(
            contents.documents, kind_lookup(() if self.is_stock else self.kinds)
        )
        return try_contents(contents, FurtherKinds(known, contents.spare_crds), self.release)


class _Verdict(NamedTuple):
    outcome: str
    findings: list[Finding]
    # Whether only the new side takes the object.
    is_mended: bool = False


def impacts(
    contents: Contents, old: Server, new: Server, is_new_whole: bool, with_own_kinds: bool
) -> tuple[list[ManifestImpact], list[Finding]]:
    """Gives the outcome for each object, the worst first, and findings on the files.

    `with_own_kinds` also compares the objects whose CRDs are among the manifests.
    """
    old_kinds, new_kinds = kind_lookup(old.kinds), kind_lookup(new.kinds)
    locate, findings = _locator(contents), list(contents.findings)
    found: dict[object, ManifestImpact] = {}
    before = old.outcomes(contents)
    strays = stray_patches(before, contents)
    for was, now in zip(before, new.outcomes(contents), strict=True):
        if with_own_kinds and was.schema and was.schema.format == "crd":
            verdict = _compared(was, now, locate)
        else:
            verdict = _verdict(was, now, old_kinds, new_kinds, locate)
        if with_own_kinds and verdict.outcome == "skipped" and _is_of_kubernetes(was):
            verdict = _Verdict("invalid", _errors(was.findings))
        if verdict.outcome == "invalid" and was.file in strays:
            findings.append(SKIPPED.at(STRAY_PATCH, file=was.file))
            continue
        is_absent = was.api_version not in _versions(new_kinds, was)
        if verdict.outcome == "refused" and is_absent and not is_new_whole:
            verdict = _Verdict("skipped", _said(was, _SKIPPED, "The new side was not read whole."))
        # Both sides may pass over a rule, and then "unchanged" is not known.
        if verdict.outcome in ("changed", "unchanged"):
            findings += (each for each in now.findings if each.code.gap in BLOCKING_GAPS)
        impact = ManifestImpact(
            *(was.file, was.line, was.api_version, was.kind, was.name),
            verdict.outcome,
            tuple(verdict.findings),
            is_mended=verdict.is_mended,
            deprecation=_deprecation(now, was) if verdict.outcome != "skipped" else None,
            unknown=now.unknown,
        )
        # An object that fares alike in all its overlays is listed once.
        found.setdefault(replace(impact, name="") if contents.rendered else len(found), impact)
    listed = sorted(found.values(), key=lambda each: _WORST_FIRST.index(each.outcome))
    return listed, list(dict.fromkeys((*findings, *_not_tried(listed))))


def _is_of_kubernetes(outcome: Outcome) -> bool:
    """No CRD supplies a kind that Kubernetes removed, or one in a group of its own."""
    is_own_group = outcome.api_version.rpartition("/")[0] in builtin_groups()
    is_whole = bool(outcome.api_version and outcome.kind)
    return is_whole and (is_own_group or bool(_first(outcome, refusals.VERSION_NOT_SERVED)))


def _not_tried(found: list[ManifestImpact]) -> Iterator[Finding]:
    skipped = [each for each in found if each.outcome == "skipped"]
    if len(skipped) == len(found):
        yield codes.MANIFESTS_UNRELATED.at("No manifest is of a kind that was compared.")
    elif skipped:
        kinds = first_few(sorted({each.kind or "no kind" for each in skipped}), 10)
        yield _SKIPPED.at(
            f"{len(skipped):,} of {len(found):,} objects could not be tried: {kinds}."
        )


def _locator(contents: Contents) -> _Locate:
    rendered = contents.rendered.objects.values() if contents.rendered else ()
    by_text = {each.document.text: each.written(each.origins[0]) for each in rendered}

    def locate(outcome: Outcome, pointer: Pointer) -> Place:
        written = by_text.get(outcome.document.text)
        if written and written.place.file == outcome.file:
            return written.place_of(pointer)
        own = (x for x in manifests_in([outcome.document]) if x.line_of() == outcome.line)
        return Place(outcome.file, next((each.line_of(pointer) for each in own), outcome.line))

    return locate


def _deprecation(*outcomes: Outcome) -> Finding | None:
    return next(filter(None, (_first(x, refusals.VERSION_DEPRECATED) for x in outcomes)), None)


def _first(outcome: Outcome, code: Code) -> Finding | None:
    return next((each for each in outcome.findings if each.code is code), None)


def _verdict(was: Outcome, now: Outcome, old: KindsFor, new: KindsFor, locate: _Locate) -> _Verdict:
    """Where a side lacks the kind, its dry run has used another schema, and does not count."""
    before, after = _versions(old, was), _versions(new, was)
    title, unserved = f"{was.kind} in {was.api_version}", _first(now, refusals.VERSION_NOT_SERVED)
    if was.api_version in before and was.api_version in after:
        return _compared(was, now, locate)
    if was.api_version in before:
        word = "invalid" if _first(was, refusals.VERSION_NOT_SERVED) else "refused"
        return _Verdict(word, [unserved] if unserved else _said(was, _GONE, f"{title} is gone."))
    if was.api_version in after and now.refused:
        return _Verdict("invalid", _errors(now.findings))
    if was.api_version in after:
        message = f"Only the new side has {title}."
        return _Verdict("changed", _said(was, codes.STORED_DIFFERENTLY, message), is_mended=True)
    if others := ", ".join(after or before):
        return _Verdict(
            "invalid", _said(was, _GONE, f"Neither side has {title}. There is {others}.")
        )
    message = f"Neither side has {title} among the kinds compared."
    return _Verdict("skipped", _said(was, _SKIPPED, message))


def _versions(kinds: KindsFor, outcome: Outcome) -> list[str]:
    group = outcome.api_version.rpartition("/")[0]
    return [each.api_version for each in kinds(group, outcome.kind)]


def _said(outcome: Outcome, code: Code, message: str) -> list[Finding]:
    return [code.at(message, file=outcome.file, line=outcome.line)]


def _errors(findings: Sequence[Finding]) -> list[Finding]:
    return [each for each in findings if each.severity == "error"]


def _compared(old: Outcome, new: Outcome, locate: _Locate) -> _Verdict:
    def key(finding: Finding) -> tuple[object, ...]:
        # Overlays that share a fault share one finding, whose index may be another's.
        return finding.code, finding.file, finding.line, without_indexes(finding.path or "")

    said = set(map(key, old.findings))
    fresh = [each for each in new.findings if key(each) not in said]
    errors = _errors(fresh) + [
        replace(x, code=_SWITCHED_OFF) for x in fresh if x.code is OFF_BY_DEFAULT and old.object
    ]
    losses = [_without_advice(each) for each in fresh if each.code in _LOSSES]
    if errors or (new.refused and not old.refused):
        return _Verdict("refused", (errors or _errors(new.findings)) + losses)
    if old.object and any(each.code is not refusals.NULL_DROPPED for each in losses):
        return _Verdict("pruned", losses)
    if new.refused:
        return _Verdict("invalid", _errors(new.findings))
    if old.refused:
        message = "The old side refuses it, and the new one takes it."
        return _Verdict("changed", _said(new, codes.STORED_DIFFERENTLY, message), is_mended=True)
    hide, findings = Secrecy(old.object, new.object).message, []
    for at, words in islice(_differences(_meant(old), _meant(new), ()), DIFFERENCES_PER_OBJECT):
        finding = locate(new, at).finding(
            codes.STORED_DIFFERENTLY, hide(f"{object_path(at)} {words}")
        )
        findings.append(replace(finding, path=object_path(at) or None))
    return _Verdict("changed" if findings else "unchanged", findings)


def _meant(outcome: Outcome) -> JsonValue:
    """Of a built-in kind, less what the server keeps for itself, and Go's ways to write nothing."""
    if not (outcome.object and outcome.schema and is_builtin(outcome.schema)):
        return outcome.object
    metadata = mapping(outcome.object.get("metadata")) | {"generation": None}
    return _without_nulls(outcome.object | {"metadata": metadata, "status": None})


def _without_nulls(value: JsonValue) -> JsonValue:
    if isinstance(value, list):
        return list(map(_without_nulls, value))
    if not isinstance(value, dict):
        return value
    fields = ((name, _without_nulls(each)) for name, each in value.items() if each is not None)
    return {name: each for name, each in fields if each != {} or name != "metadata"}


def _without_advice(finding: Finding) -> Finding:
    if finding.code is not refusals.PRUNED:
        return finding
    return replace(finding, message=f"{finding.path} is pruned.", fixes=())


def _differences(old: JsonValue, new: JsonValue, at: Pointer) -> Iterator[tuple[Pointer, str]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            if name not in old:
                yield (*at, name), f"was absent, and is stored as {shown(new[name])}."
            elif name not in new:
                yield (*at, name), f"was stored as {shown(old[name])}, and is absent."
            else:
                yield from _differences(old[name], new[name], (*at, name))
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, items in enumerate(zip(old, new, strict=True)):
            yield from _differences(*items, (*at, index))
    elif identity(old) != identity(new):
        yield at, f"was stored as {shown(old)}, and is stored as {shown(new)}."
