"""Writes patched CRDs back into their file's text, so that every finding's line is still right."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from functools import cache, partial

from schemas.documents import Document, Pointer, decode, inert_json
from schemas.json_types import JsonValue, mapping, sequence, value_at
from schemas.kustomization.crd_builds import BuiltCrd
from schemas.loaders import InputFile
from schemas.loaders.kustomizations.files import Location
from schemas.records import record


@record(slots=True)
class PatchedFile(InputFile):
    """Its text is written when it is first read."""

    # With their patched values, and the text that they had before, which gives the same lines.
    documents: Sequence[Document] = field(compare=False, kw_only=True)
    unpatched: Sequence[Document] = field(compare=False, kw_only=True)


def rewritten(
    file: InputFile, documents: Sequence[Document], crds: Mapping[Location, BuiltCrd]
) -> PatchedFile:
    values: dict[int, JsonValue] = {}
    # Last first, so that deleting an item of a list moves none that is still to come.
    for origin in sorted(crds, reverse=True):
        value = values.get(origin.document, documents[origin.document].value)
        values[origin.document] = _replaced(value, origin.pointer, crds[origin].value)
    patched = (replace(x, value=values.get(at, x.value)) for at, x in enumerate(documents))
    read = cache(partial(_content, file, documents, values))
    kept = [each for each in patched if each.value is not None]
    return PatchedFile(file.name, file.size, read, documents=kept, unpatched=documents)


def _content(file: InputFile, documents: Sequence[Document], values: dict[int, JsonValue]) -> bytes:
    """A patched document becomes JSON, in which a line can hold whatever a patch has added."""
    lines = decode(file.read(), file.name).split("\n")
    for number in sorted(values, reverse=True):
        document = documents[number]
        start = document.text_line - 1
        end = start + document.text.removesuffix("\n").count("\n") + 1
        writer = _Writer(document)
        if values[number] is not None:
            writer.write(values[number], document.value, ())
        written = "".join(writer.parts).split("\n")
        lines[start:end] = written + [""] * (end - start - len(written))
    return InputFile.of(file.name, "\n".join(lines).encode()).read()


def _replaced(value: JsonValue, pointer: Pointer, new: JsonValue) -> JsonValue:
    """Copies a value with `new` at the pointer. None deletes what is there."""
    if not pointer:
        return new
    step = pointer[0]
    inner = _replaced(value_at(value, [step]), pointer[1:], new)
    if isinstance(step, int):
        items = sequence(value)
        return [*items[:step], *[inner] * (inner is not None), *items[step + 1 :]]
    fields = mapping(value) | {step: inner}
    return {name: each for name, each in fields.items() if name != step or each is not None}


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document, self._line = document, document.line
        separator = "--- " * document.text.startswith("---")
        self.parts = [separator, "\n" * (document.line - document.text_line)]

    def write(self, value: JsonValue, old: JsonValue, at: Pointer) -> None:
        if type(value) is not type(old) or not isinstance(value, dict | list):
            self.parts.append(_json(value))
            return
        steps: Sequence[str | int]
        if isinstance(value, dict):
            kept = [name for name in mapping(old) if name in value]
            steps, marks = kept + [name for name in value if name not in mapping(old)], "{}"
            known = len(kept)
        else:
            steps, marks, known = range(len(value)), "[]", len(sequence(old))
        self.parts.append(marks[0])
        for count, step in enumerate(steps):
            line = self._document.line_of(*at, step) if count < known else self._line
            gap = "\n" * (line - self._line) + "  " * (len(at) + 1) if line > self._line else " "
            self._line = max(line, self._line)
            self.parts += ("," * bool(count), gap, f"{_json(step)}: " * isinstance(value, dict))
            self.write(value_at(value, [step]), value_at(old, [step]), (*at, step))
        self.parts.append(marks[1])


def _json(value: JsonValue) -> str:
    return inert_json(json.dumps(value, ensure_ascii=False).encode(errors="replace")).decode()
