"""What the builds gave, and the way from a finding on it to the line that a person must edit."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from schemas.apiserver.release import Release
from schemas.documents import Document, Pointer
from schemas.documents.codes import DUPLICATE_KEY
from schemas.dry_run.outcome import Outcome
from schemas.dry_run.secrecy import Secrecy
from schemas.findings import Finding
from schemas.json_types import JsonValue, mapping, sequence
from schemas.loaders import InputFile
from schemas.rendering.located import Located, Place
from schemas.rendering.secrets import without_secrets
from schemas.rendering.tasks import Origin, Tool, Trace

_INDEX = re.compile(r"\[\d+\]")


@dataclass(frozen=True, eq=False)
class Build:
    """One kustomization, Flux Kustomization or chart, and the objects that came of it."""

    tool: Tool
    file: str
    line: int | None
    title: str
    documents: list[Document]
    # The names of the files that it read, or would have. They are not to be tried as written.
    consumed: frozenset[str]
    # The Flux Kustomization that applies it, whose variables are still to be filled in.
    flux: Document | None = None
    failed: bool = False


class RenderedObject(NamedTuple):
    """A text that one or more builds gave."""

    document: Document
    origins: list[Origin]

    def written(self, origin: Origin) -> Located:
        value = self.document.value
        return Located(value, lambda pointer: origin.trace(value, _present(value, pointer)).place)


class _Fault(NamedTuple):
    """One finding, on the object as one build made it."""

    finding: Finding
    name: str
    # The place of the object itself, which is the same in every overlay of a base.
    base: Place
    trace: Trace

    @property
    def key(self) -> tuple[object, ...]:
        return self.base, self.trace.place, self.finding.code, _unnumbered(self.finding.path)


@dataclass(frozen=True)
class Rendered:
    """Every build's objects. Each distinct one is a document whose `file` is made up."""

    builds: list[Build] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # With the files of components and library charts that nothing uses.
    consumed: frozenset[str] = frozenset()
    # By the document's `file`.
    objects: dict[str, RenderedObject] = field(default_factory=dict)
    # Such as "kustomize 5.8.1".
    answers_as: list[str] = field(default_factory=list)

    @property
    def documents(self) -> list[Document]:
        return [each.document for each in self.objects.values()]

    def at_source(self, finding: Finding) -> Finding:
        """A finding at its place in the user's files. One that is there already stays."""
        if not (found := self.objects.get(finding.file or "")):
            return self._named(finding)
        value, pointer = found.document.value, _pointer_at(found.document, finding)
        return self._moved(finding, found.origins[0].trace(value, pointer, finding).place)

    def source_name(self, file: str) -> str:
        """The file in which a rendered document's object is written."""
        found = self.objects.get(file)
        return found.written(found.origins[0]).place.file if found else file

    def placed(self, outcomes: Sequence[Outcome]) -> list[Outcome]:
        """The outcomes at their sources. A fault that several of them share is an equal finding."""
        faults = [self._faults(outcome) for outcome in outcomes]
        blame = _Blame(faults, self._renderings(outcomes))
        first: dict[tuple[object, ...], Finding] = {}
        placed = []
        for outcome, own in zip(outcomes, faults, strict=True):
            found = self.objects.get(outcome.file)
            findings = [self.at_source(x) for x in outcome.findings if x.file != outcome.file]
            if not found:
                placed.append(replace(outcome, findings=tuple(map(self._named, outcome.findings))))
                continue
            seen: Counter[tuple[object, ...]] = Counter()
            for fault in own:
                moved = self._moved(fault.finding, blame.place(fault))
                words = _unnumbered(moved.message.replace(fault.name, ""))
                key = moved.code, moved.file, moved.line, moved.column, words
                # Two items of one list can be at fault on one line, as in a template's loop.
                seen[key] += not seen[key, moved.path]
                seen[key, moved.path] = seen[key, moved.path] or seen[key]
                findings.append(first.setdefault((key, seen[key, moved.path]), moved))
            file, line, _ = found.written(found.origins[0]).place
            document, unique = replace(outcome.document, file=file), tuple(dict.fromkeys(findings))
            # The data may be from files that are never committed, such as a generator's.
            shown = outcome.object and Secrecy(outcome.object).without_data(outcome.object)
            placed.append(
                replace(outcome, document=document, line=line or 1, findings=unique, object=shown)
            )
        return placed

    def _renderings(self, outcomes: Iterable[Outcome]) -> Counter[Place]:
        """How often each object of a base was built."""
        found = (self.objects[each.file] for each in outcomes if each.file in self.objects)
        return Counter(each.written(origin).place for each in found for origin in each.origins)

    def _faults(self, outcome: Outcome) -> list[_Fault]:
        if not (found := self.objects.get(outcome.file)):
            return []
        value, faults = found.document.value, []
        secrets = {each for origin in found.origins for each in origin.secrets}
        for finding in outcome.findings:
            if finding.file == outcome.file:
                finding = replace(finding, message=without_secrets(finding.message, secrets))
                pointer = _present(value, _pointer_at(outcome.document, finding))
                for origin in found.origins:
                    trace = origin.trace(value, pointer, finding)
                    faults.append(_Fault(finding, outcome.name, found.written(origin).place, trace))
        return faults

    def _moved(self, finding: Finding, place: Place) -> Finding:
        # An edit is to the rendered text, which is in no file.
        fixes = tuple(fix._replace(edits=()) for fix in finding.fixes)
        # helm sends JSON, so no server sees a key that a template repeats.
        if finding.code.name == DUPLICATE_KEY.name:
            finding = replace(finding, code=DUPLICATE_KEY)
        file, line, column = place
        return self._named(replace(finding, file=file, line=line, column=column, fixes=fixes))

    def _named(self, finding: Finding) -> Finding:
        message = self.with_source_names(finding.message)
        return finding if message == finding.message else replace(finding, message=message)

    def with_source_names(self, words: str) -> str:
        """Text with the source's name in place of each made-up one, as where it cites a CRD."""
        return _MADE_UP.sub(lambda found: self.source_name(found[1]), words)


_MADE_UP = re.compile(r"(<rendered \d+>)(?::\d+)?")


def made_up_name(number: int) -> str:
    return f"<rendered {number}>"


class Renderer(Protocol):
    """Builds what starts among the files, less the excluded ones. Only the command has one."""

    def __call__(
        self,
        files: Sequence[InputFile],
        release: Release,
        is_excluded: Callable[[str], bool] | None = None,
    ) -> Rendered: ...


class _Blame:
    """Chooses between a base and its patches, for a part that is at fault as a whole."""

    def __init__(self, faults: Iterable[list[_Fault]], renderings: Counter[Place]) -> None:
        self._renderings = renderings
        self._counts: Counter[tuple[object, ...]] = Counter()
        self._common: dict[tuple[object, ...], set[Place]] = {}
        for fault in (each for own in faults for each in own):
            self._counts[fault.key] += 1
            places = {change.place for change in fault.trace.changes}
            self._common[fault.key] = self._common.get(fault.key, places) & places

    def place(self, fault: _Fault) -> Place:
        """If every overlay has the fault, it is in what they share. If not, a patch brought it."""
        changes = fault.trace.changes
        named = [each for each in changes if each.is_named]
        if self._counts[fault.key] >= self._renderings[fault.base]:
            suspects = [each for each in named if each.place in self._common[fault.key]]
        else:
            suspects = named or list(changes)
        return suspects[-1].place if suspects else fault.trace.place


def _unnumbered(words: str | None) -> str:
    return _INDEX.sub("[]", words or "")


def _steps(value: JsonValue) -> Sequence[str | int]:
    return list(mapping(value)) or range(len(sequence(value)))


def _child(value: JsonValue, step: str | int) -> JsonValue:
    return mapping(value)[step] if isinstance(step, str) else sequence(value)[step]


def _present(value: JsonValue, pointer: Pointer) -> Pointer:
    for count, step in enumerate(pointer):
        if step not in _steps(value):
            return pointer[:count]
        value = _child(value, step)
    return pointer


def _pointer_at(document: Document, finding: Finding) -> Pointer:
    """The part of a document that a finding's line and column stand for."""
    if finding.line is None or (finding.column is None and finding.line <= document.line):
        return ()
    wanted, value = (finding.line, finding.column or 1_000_000), document.value
    pointer: Pointer = ()
    while True:
        spans = ((document.span_of(*pointer, step), step) for step in _steps(value))
        before = {span[:2]: step for span, step in spans if span and span[:2] <= wanted}
        if not before:
            return pointer
        step = before[max(before)]
        # An item starts where its first key does, and only the finding's path tells them apart.
        is_item = isinstance(step, int) and max(before) == wanted
        pointer, value = (*pointer, step), _child(value, step)
        if is_item:
            inner = (finding.path or "").rpartition(f"[{step}].")[2]
            if re.split(r"[.\[]", inner)[0] != next(iter(mapping(value)), None):
                return pointer
