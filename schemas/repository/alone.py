"""Tries one object again with another value, so that its findings keep its file's lines."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from schemas.apiserver.strictness import reading_findings
from schemas.documents import Document, Pointer
from schemas.dry_run.manifests import Manifest
from schemas.dry_run.outcome import Outcome
from schemas.json_types import JsonValue
from schemas.records import record

Run = Callable[[Sequence[Document]], list[Outcome]]


@record(kw_only=True)
class _Item(Document):
    """An item of a List, as a document of its own."""

    whole: Document
    base: Pointer

    def position_of(self, pointer: Pointer) -> tuple[int, int | None]:
        return self.whole.position_of((*self.base, *pointer))

    def span_of(self, *pointer: str | int) -> tuple[int, int, int, int] | None:
        return self.whole.span_of(*self.base, *pointer)


def tried_alone(manifest: Manifest, value: JsonValue, run: Run) -> Outcome:
    """The outcome of `value`, as if it were written where the manifest is."""
    whole, base = manifest.document, manifest.base
    if not base:
        return replace(run([replace(whole, value=value)])[0], document=whole)
    found = tuple(reading_findings(whole, base, strict=False))
    line = manifest.line_of()
    item = _Item(
        value, whole.file, line, line, found, whole.text, whole.text_line, whole=whole, base=base
    )
    outcome = run([item])[0]
    return replace(
        outcome,
        document=whole,
        pruned_pointers=tuple((*base, *each) for each in outcome.pruned_pointers),
        dropped_pointers=tuple((*base, *each) for each in outcome.dropped_pointers),
    )
