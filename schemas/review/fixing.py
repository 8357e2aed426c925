"""Applies the fixes that cannot break stored objects, where a trial shows the result no worse."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from schemas.documents import decode
from schemas.findings import Edit, Finding, Fix, InputError
from schemas.fixes import apply_fix
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import tidied, untidied
from schemas.generators.codes import CRD_NOT_COMPARED, CRD_STALE
from schemas.review import codes
from schemas.review.breaking import breaking_changes, side_of
from schemas.review.examining import Examined, Settings
from schemas.review.project import with_texts
from schemas.review.results import Reviewed

_Offer = tuple[Finding, Fix]


class SafeFixes(NamedTuple):
    """The edits of every fix that may be applied."""

    edits: tuple[Edit, ...]
    # How many findings they mend.
    mended: int
    # On the fixes that were withheld.
    findings: list[Finding]


def safe_fixes(reviewed: Reviewed, settings: Settings) -> SafeFixes:
    """All together if that does no harm, and otherwise those of each code that does none."""
    source = reviewed.examined.preview.review
    offers = _apart(
        (finding, _untidied(fix, source))
        for finding, _ in reviewed.findings
        for fix in [each for each in finding.fixes if each.is_safe and each.edits][:1]
    )
    if not offers:
        return SafeFixes((), 0, [])
    trial = _Trial(reviewed.examined, settings)
    if not trial.harm_of(offers):
        return SafeFixes(_edits_of(offers, source), len(offers), [])
    kept: list[_Offer] = []
    notes = []
    for code in dict.fromkeys(finding.code for finding, _ in offers):
        own = [each for each in offers if each[0].code == code]
        if harm := trial.harm_of(kept + own):
            message = f"The fixes of {code.name} would bring {harm.code.name}: {harm.message}"
            notes.append(codes.FIX_WITHHELD.at(message, file=harm.file, path=harm.path))
        else:
            kept += own
    return SafeFixes(_edits_of(kept, source), len(kept), notes)


def _untidied(fix: Fix, source: Review | None) -> Fix:
    parts = (untidied(source, x) if source and x.file.endswith(".go") else [x] for x in fix.edits)
    return fix._replace(edits=tuple(edit for part in parts for edit in part))


def _edits_of(offers: Sequence[_Offer], source: Review | None) -> tuple[Edit, ...]:
    """Two fixes may need the same import. Go is aligned once they are all in."""
    by_file: dict[str, list[Edit]] = {}
    for edit in dict.fromkeys(edit for _, fix in offers for edit in fix.edits):
        by_file.setdefault(edit.file, []).append(edit)
    parts = (
        tidied(source, x, own) if source and x.endswith(".go") else own
        for x, own in by_file.items()
    )
    return tuple(edit for part in parts for edit in part)


def _apart(offers: Iterable[_Offer]) -> list[_Offer]:
    """Without those that would edit a line which an earlier one rewrites, or the reverse."""
    kept = []
    taken: dict[tuple[str, int], set[Edit]] = {}
    for offer in offers:
        lines = [(x, (x.file, at)) for x in offer[1].edits for at in range(x.line, x.end_line + 1)]
        if not any(_overlap(edit, other) for edit, line in lines for other in taken.get(line, ())):
            kept.append(offer)
            for edit, line in lines:
                taken.setdefault(line, set()).add(edit)
    return kept


def _overlap(one: Edit, other: Edit) -> bool:
    starts = (one.line, one.column), (other.line, other.column)
    ends = (one.end_line, one.end_column), (other.end_line, other.end_column)
    # What two fixes add to one field may not go together.
    return one != other and (
        starts[0] == starts[1] or (starts[0] < ends[1] and starts[1] < ends[0])
    )


class _Trial:
    """Examines copies of a project with some fixes applied. Nothing is written."""

    def __init__(self, before: Examined, settings: Settings) -> None:
        self._before, self._settings = before, settings
        self._side = side_of(before)
        self._known = Counter(x.code for x in _faults(Examined(before.project, settings, False)))

    def harm_of(self, offers: Sequence[_Offer]) -> Finding | None:
        """An error or warning that they bring, or a change that breaks an object."""
        try:
            after = self._with(_edits_of(offers, self._before.preview.review))
            faults = _faults(after)
            changes = breaking_changes(self._side, after)
        except InputError as refusal:
            return refusal.findings[0]
        added = Counter(each.code for each in faults) - self._known
        harms = [each for each in faults if each.code in added]
        return next(iter(harms + [each for each, _ in changes if each.proof]), None)

    def _with(self, edits: tuple[Edit, ...]) -> Examined:
        project, preview = self._before.project, self._before.preview
        edited = {edit.file for edit in edits}
        files = (file for file in (*project.crds, *project.samples) if file.name in edited)
        texts = {file.name: decode(file.read(), file.name) for file in files}
        texts = apply_fix(texts, Fix("", tuple(each for each in edits if each.file in texts)))
        in_models = Fix("", tuple(each for each in edits if each.file not in texts))
        after = preview.after(in_models) if preview.after else None
        return Examined(with_texts(project, texts), self._settings, False, after)


def _faults(examined: Examined) -> list[Finding]:
    """A fix of the models leaves the committed CRDs to be generated again."""
    found = (each.finding for each in examined.findings(lambda _: True))
    return [
        x for x in found if x.severity != "info" and x.code not in (CRD_STALE, CRD_NOT_COMPARED)
    ]
