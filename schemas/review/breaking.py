"""What a project breaks of its base, as findings with the comparison's examples as proofs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from schemas.diff.accepted_changes import AcceptedChange
from schemas.diff.changes import Change, Steps
from schemas.diff.comparing import CompareOptions, compare
from schemas.diff.sides import Side
from schemas.documents import Pointer
from schemas.findings import BLOCKING_GAPS, Finding, Proof
from schemas.linting import Place, Placed
from schemas.model import Kind
from schemas.review.examining import Examined, merged


def side_of(examined: Examined) -> Side:
    """Each CRD from its models if it has any, and otherwise from its file."""
    preview, files = examined.preview, examined.written_files
    models = Side.of_preview(preview) if preview.crds else Side([], preview.findings)
    written = Side.of_files(files) if files else Side([])
    generated = {(kind.group, kind.name) for kind in models.kinds}
    kinds = [kind for kind in written.kinds if (kind.group, kind.name) not in generated]

    def locate(kind: Kind, pointer: Pointer, steps: Steps) -> tuple[str | None, int | None]:
        side = models if (kind.group, kind.name) in generated else written
        return side.locate(kind, pointer, steps)

    findings = [*examined.unread, *models.findings, *written.findings]
    return Side([*models.kinds, *kinds], findings, locate).relabelled(examined.project.label)


def breaking_changes(
    base: Side, now: Examined, accepted: Sequence[AcceptedChange] = ()
) -> list[Placed]:
    """With what keeps the comparison from being whole."""
    side = side_of(now)
    options = CompareOptions(accepted=accepted, examples=True, releases=now.releases)
    comparison = compare(base, side, options)
    notes = [Placed(each, []) for each in _notes(comparison.findings, base, side)]
    changes = [_placed(each) for each in comparison.changes if each.status == "breaking"]
    return notes + merged(changes)


def _notes(findings: list[Finding], base: Side, side: Side) -> Iterator[Finding]:
    """The faults of each side are reported elsewhere, or not at all."""
    own, old = set(side.findings), set(base.findings)
    for each in findings:
        if each in own:
            continue
        if each not in old:
            yield each
        elif each.code.gap in BLOCKING_GAPS:
            yield replace(each, message=f"At the base: {each.message}", fixes=())


def _placed(change: Change) -> Placed:
    places = [Place(_crd_of(x.new), x.new.name, x.new.version, x.path) for x in change.places]
    finding = change.code.at(
        change.message, file=change.file, line=change.line, path=change.place.path
    )
    if example := change.example:
        is_refused = example.outcome == "refused"
        what = "refused" if is_refused else "stored without a part"
        proof = Proof(
            f"The base takes this object whole. Now it is {what}: {example.message}",
            places[0].crd,
            example.object,
            example.stored,
            "refused" if is_refused else "accepted",
            None,
            (example.message,) * is_refused,
        )
        finding = replace(finding, proof=proof)
    return Placed(finding, places)


def _crd_of(kind: Kind) -> str:
    return f"{kind.plural}.{kind.group}"
