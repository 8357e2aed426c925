"""Documents that were meant as CRDs, and that nothing would take for one."""

import re
from collections.abc import Iterator

from schemas.caching.patterns import lazy_pattern
from schemas.documents import Document
from schemas.findings import Finding
from schemas.json_types import mapping, value_at
from schemas.loaders.codes import CRD_UNRECOGNIZED
from schemas.loaders.items import CRD_KIND, Item, items_in

_GROUP = "apiextensions.k8s.io"
_API_VERSIONS = (f"{_GROUP}/v1", f"{_GROUP}/v1beta1")
_NEIGHBOURS = (f"{CRD_KIND}List", "ConversionReview")
_KIND_LINE = lazy_pattern(r"^kind:(.*)", re.MULTILINE)


def lookalikes_in(document: Document) -> Iterator[Finding]:
    """A finding for each object whose `kind` narrowly misses a CRD's."""
    if document.findings and (hidden := _hidden_by_next_object(document)):
        yield hidden
    for item in items_in(document.value):
        if is_lookalike(document, item):
            has = f"`kind: {item.kind}`" if item.kind else "no `kind`"
            message = f"This looks like a CRD, but has {has}. Write `kind: {CRD_KIND}`."
            line = document.line_of(*item.pointer, "kind")
            yield CRD_UNRECOGNIZED.at(message, file=document.file, line=line)


def is_lookalike(document: Document, item: Item) -> bool:
    """Whether an object was meant as a CRD, though its `kind` is not a CRD's."""
    if item.kind == CRD_KIND or item.kind in _NEIGHBOURS:
        return False
    group = item.api_version.partition("/")[0]
    if _is_near(group, _GROUP) or _is_near(item.kind, CRD_KIND):
        return True
    spec = mapping(value_at(document.value, (*item.pointer, "spec")))
    # Crossplane's and kcp's own kinds have this shape too, in their own groups.
    return not group and item.kind in ("", "CRD") and "group" in spec and "names" in spec


def api_version_mistake(document: Document, pointer: tuple[str | int, ...]) -> Finding | None:
    """A finding if the CRD at `pointer` has an `apiVersion` that no server has served."""
    written = value_at(document.value, (*pointer, "apiVersion"))
    if written is None or written in _API_VERSIONS:
        return None
    message = f"This CRD has `apiVersion: {written}`. Write `apiVersion: {_API_VERSIONS[0]}`."
    line = document.line_of(*pointer, "apiVersion")
    return CRD_UNRECOGNIZED.at(message, file=document.file, line=line)


def _hidden_by_next_object(document: Document) -> Finding | None:
    """With no `---` after it, a CRD's keys are replaced by those of the next object."""
    kinds = list(_KIND_LINE.finditer(document.text))
    is_followed = any(CRD_KIND in each[1] for each in kinds[:-1])
    if not is_followed or document.text.count("\nmetadata:") < 2:
        return None
    line = document.text_line + document.text.count("\n", 0, kinds[1].start())
    message = "A second object replaces the keys of the CRD above it. Put `---` between them."
    return CRD_UNRECOGNIZED.at(message, file=document.file, line=line)


def _is_near(written: str, right: str) -> bool:
    if abs(len(written) - len(right)) > 4:
        return False
    from difflib import SequenceMatcher

    return SequenceMatcher(None, written.lower(), right.lower()).ratio() >= 0.88
