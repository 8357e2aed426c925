"""Runs a comparison: pairs kinds, compares them, accepts, filters, and adds lines and proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.codes import BAD_ARGUMENT, LIMIT_EXCEEDED, NOT_FOUND
from schemas.coverage import Basis, SchemaUse
from schemas.diff import codes
from schemas.diff.accepted_changes import AcceptedChange, with_accepted
from schemas.diff.changes import GATES, STATUSES, Change, Comparison, path_of
from schemas.diff.codes import CATEGORIES
from schemas.diff.crd_settings import version_changes
from schemas.diff.kind_pairing import Pairing, paired
from schemas.diff.openapi_v2 import omits_keywords
from schemas.diff.refused_crds import refused_before, update_refusals
from schemas.diff.schema_changes import SchemaChanges
from schemas.diff.sides import Side
from schemas.findings import Finding, InputError, NotFound, passes
from schemas.model import Kind
from schemas.problems import LimitReached
from schemas.spelling import did_you_mean

if TYPE_CHECKING:
    from schemas.diff.upgrade import Manifests

FILTERS = ("breaking", *CATEGORIES)

_REMOVALS = (codes.KIND_REMOVED, codes.VERSION_REMOVED, codes.VERSION_RETIRED)
_ADDITIONS = (codes.KIND_ADDED, codes.VERSION_ADDED)
_ORDER = {code: index for index, code in enumerate(codes.CHANGE_CODES.values())}


@dataclass(frozen=True)
class CompareOptions:
    """What to compare, and what to add to the result."""

    # Any name that kubectl takes for the one kind to compare.
    kind: str = ""
    # The old version and the new, to compare those in each kind that has both.
    versions: Sequence[str] = ()
    # From FILTERS. `breaking` narrows; of several categories, any will do.
    only: Sequence[str] = ()
    accepted: Sequence[AcceptedChange] = ()
    descriptions: bool = False
    examples: bool = False
    manifests: Manifests | None = None
    gate: str = GATES[0]
    # Finding lines takes a second pass over each file that has a change.
    lines: bool = True
    # Each must take the new CRDs as updates. Examples and manifests are tried on the last.
    releases: Sequence[Release] = (MODELLED_RELEASE,)


_DEFAULTS = CompareOptions()


def compare(
    old: Sequence[Kind] | Side, new: Sequence[Kind] | Side, options: CompareOptions = _DEFAULTS
) -> Comparison:
    """Compares two sides. Raises `InputError` for an unknown filter, kind or version."""
    if unknown := set(options.only).difference(FILTERS):
        raise InputError(BAD_ARGUMENT.at(f"{min(unknown)} is not one of {', '.join(FILTERS)}."))
    old, new = (each if isinstance(each, Side) else Side(each) for each in (old, new))
    new = new if options.versions else _still_installed(old, new)
    (was, now), versions = _kinds_named(options.kind, old, new), options.versions
    try:
        pairing = _paired_versions(was, now, *versions) if versions else paired(was, now)
        return _comparison(pairing, old, new, options)
    except RecursionError:
        raise InputError(LIMIT_EXCEEDED.at("A schema nests too deep to be compared.")) from None
    except LimitReached as limit:
        raise InputError(LIMIT_EXCEEDED.at(f"A schema cannot be compared. {limit}")) from None


def _paired_versions(
    before: list[Kind], after: list[Kind], old_version: str, new_version: str
) -> Pairing:
    pairs = [
        (was, now)
        for was in before
        if old_version in (was.version, was.api_version) and not was.auxiliary
        for now in after
        if new_version in (now.version, now.api_version)
        and was.name == now.name
        and (was.group == now.group or "/" in old_version + new_version)
    ]
    if not pairs:
        known = ", ".join(sorted({kind.version for kind in (*before, *after)}))
        message = f"No kind has both {old_version} and {new_version}. The versions are {known}."
        raise NotFound(NOT_FOUND.at(message))
    changes = [change for pair in pairs for change in version_changes(*pair)]
    return Pairing([was for was, _ in pairs], [now for _, now in pairs], pairs, changes)


def _still_installed(old: Side, new: Side) -> Side:
    """Drops the CRDs that their kustomization has stopped listing, though the files remain."""
    installed = {(kind.group, kind.name) for kind in set(old.kinds).difference(old.unlisted)}
    dropped = {kind for kind in new.unlisted if (kind.group, kind.name) in installed}
    # An unlisted copy may have displaced the listed one, which is an error already.
    if not (dropped and passes(new.findings)):
        return new
    return replace(new, kinds=[kind for kind in new.kinds if kind not in dropped])


def _kinds_named(name: str, *sides: Side) -> list[list[Kind]]:
    if not name:
        return [list(side.kinds) for side in sides]
    everything = [kind for side in sides for kind in side.kinds]
    wanted = {(kind.group, kind.name) for kind in everything if name.lower() in kind.aliases}
    if not wanted:
        nearest = did_you_mean(name, (kind.name for kind in everything))
        unread = (each for side in sides for each in side.findings if each.severity != "info")
        raise NotFound(*unread, NOT_FOUND.at(f"Neither side has a kind named {name}.{nearest}"))
    return [[kind for kind in side.kinds if (kind.group, kind.name) in wanted] for side in sides]


def _comparison(pairing: Pairing, old: Side, new: Side, options: CompareOptions) -> Comparison:
    schemas = SchemaChanges(pairing.pairs)
    refusals, warnings = update_refusals(pairing, new, options.releases)
    refused = refused_before(pairing, old, options.releases)
    sides = _sides_of([*old.findings, *refused], [*new.findings, *warnings])
    changes, doubts = _without_doubtful(pairing.changes, old, new)
    findings = [*sides, *doubts, *_not_compared(pairing, [*old.kinds, *new.kinds])]
    # Where a preview could not resolve a type, what stands in for it says nothing.
    unread = {each.path for each in findings if each.path and not passes([each])}
    changes += (each for each in schemas.changes(options.descriptions) if not _is_in(each, unread))
    changes += refusals
    changes, unused = with_accepted(changes, options.accepted)
    # An entry may be for a kind that was left out, or that could not be read.
    findings += unused if passes(findings) and not options.kind else []
    every = changes
    hidden = [change for change in changes if not _is_kept(change, options.only)]
    changes = sorted((each for each in changes if _is_kept(each, options.only)), key=_rank)
    if count := sum(change.status == "breaking" for change in hidden):
        message = f"The filter hides {count:,} breaking change{'s' * (count > 1)}."
        findings.append(codes.BREAKING_HIDDEN.at(message))
    # Sides with nothing in common give removals, unless they were filtered or withheld.
    if old.kinds and not (pairing.pairs or changes):
        findings.append(codes.NOTHING_COMPARED.at("No kind is on both sides."))
    if options.lines:
        changes = [_located(change, old, new) for change in changes]
    if options.examples:
        from schemas.diff.examples import with_examples

        changes, limited = with_examples(changes, options.releases[-1])
        findings += limited
    manifests, basis = None, _basis(pairing, old, new, options)
    if options.manifests is not None:
        from schemas.diff.upgrade import Upgrade

        was, now = _kinds_named(options.kind, old, new)
        upgrade = Upgrade(
            old, new, was, now, every, options.releases[-1], options.gate == "manifests"
        )
        manifests, notes, tools = upgrade.tried(options.manifests)
        findings, basis = findings + notes, basis._replace(answers_as=tools)
    counts = schemas.descriptions, len(pairing.pairs)
    on_one = {finding: side for finding, side in sides.items() if side}
    return Comparison(
        changes, findings, *counts, manifests, hidden, basis, on_one, options.releases, options.gate
    )


def _sides_of(old: Sequence[Finding], new: Sequence[Finding]) -> dict[Finding, str]:
    """Maps each finding to its side, or to an empty string if both sides have it."""
    # At a revision a finding starts with that revision's name. Errors are kept for both.
    notes = {(x.code, x.file, x.path, x.message) for x in new if x.severity != "error"}
    own = (x for x in old if (x.code, x.file, x.path, x.message.partition(": ")[2]) not in notes)
    sides = dict.fromkeys(own, "old")
    return sides | {finding: "" if finding in sides else "new" for finding in new}


def _basis(pairing: Pairing, old: Side, new: Side, options: CompareOptions) -> Basis:
    schemas = (
        SchemaUse(kind.name, kind.api_version, kind.file if len(side.inputs) > 1 else name)
        for pair in pairing.pairs
        for kind, side in zip(pair, (old, new), strict=True)
        for name in side.inputs[:1]
    )
    manifests = (file.name for file in (options.manifests.files if options.manifests else ()))
    return Basis([*old.inputs, *new.inputs, *manifests], [use for use in schemas if use.origin])


def _not_compared(pairing: Pairing, every: list[Kind]) -> Iterator[Finding]:
    if any(omits_keywords(*pair) or omits_keywords(*pair[::-1]) for pair in pairing.pairs):
        yield codes.FORMS_DIFFER.at(
            "OpenAPI v2 leaves out a custom resource's defaults, its allOf, anyOf, oneOf and not, "
            "and what is inside nullable and free-form fields. These were not compared."
        )
    chosen = {kind.name for kind in (*pairing.old, *pairing.new)}
    if others := {kind.name for kind in every if not kind.auxiliary} - chosen:
        names = ", ".join(sorted(others)) if len(others) <= 3 else f"{len(others):,} other kinds"
        yield codes.KINDS_LEFT_OUT.at(f"Not asked for, and not compared: {names}.")


def _without_doubtful(
    changes: list[Change], old: Side, new: Side
) -> tuple[list[Change], list[Finding]]:
    """Withholds additions and removals that a file which could not be read might explain."""
    changes, findings = list(changes), []
    for side, title, doubted in ((old, "old", _ADDITIONS), (new, "new", _REMOVALS)):
        withheld = [change for change in changes if change.code in doubted]
        if withheld and not side.is_whole:
            changes = [change for change in changes if change.code not in doubted]
            names = ", ".join(sorted({change.place.new.name for change in withheld}))
            message = f"Part of the {title} side could not be read. It may hold {names}."
            findings.append(codes.SIDE_INCOMPLETE.at(message))
    return changes, findings


def _is_in(change: Change, holders: set[str]) -> bool:
    steps = change.place.steps if holders else ()
    return any(path_of(steps[: length + 1]) in holders for length in range(len(steps)))


def _is_kept(change: Change, only: Sequence[str]) -> bool:
    """No filter hides that a CRD cannot be installed, as every other verdict rests on that."""
    is_wanted = change.code.category in only or set(only).isdisjoint(CATEGORIES)
    is_wanted |= change.code is codes.MARKER_INERT and "merge" in only
    is_severe_enough = change.breaking or "breaking" not in only
    return (is_wanted and is_severe_enough) or change.code is codes.CRD_REFUSED


def _rank(change: Change) -> tuple[object, ...]:
    place, status = change.place, STATUSES.index(change.status)
    return status, _ORDER[change.code], place.new.sort_key, place.steps, change.delta.what


def _located(change: Change, old: Side, new: Side) -> Change:
    if change.line:
        return change
    place = change.place
    is_old = change.code in _REMOVALS and place.old is place.new
    file, line = (old if is_old else new).locate(place.new, change.delta.pointer, place.steps)
    return replace(change, file=file, line=line, side="old" if is_old else "new")
