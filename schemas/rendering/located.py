"""A value that can tell where each of its parts is written, however it was put together."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from schemas.documents import Document, Pointer, read_documents
from schemas.findings import Code, Finding, InputError
from schemas.json_types import JsonValue, mapping, sequence, text, value_at
from schemas.loaders.kustomizations.entries import Entry, Written
from schemas.loaders.kustomizations.files import FileTree


class Place(NamedTuple):
    file: str
    line: int | None = None
    column: int | None = None

    def finding(self, code: Code, message: str) -> Finding:
        return code.at(message, file=self.file, line=self.line, column=self.column)


@dataclass(frozen=True, eq=False)
class Located:
    """A value in a file, in a string in a file, or made of several such values."""

    value: JsonValue
    # Gives the nearest ancestor's place for what is absent.
    place_of: Callable[[Pointer], Place]

    @classmethod
    def of(cls, document: Document) -> Located:
        def place_of(pointer: Pointer) -> Place:
            return Place(document.file, document.line_of(*pointer), document.column_of(*pointer))

        return cls(document.value, place_of)

    @classmethod
    def of_entry(cls, entry: Entry) -> Located:
        """With no columns, as an entry may be in a string."""

        def place_of(pointer: Pointer) -> Place:
            written = entry.locate((*entry.pointer, *pointer))
            return Place(written.document.file, written.line)

        return cls(entry.value, place_of)

    def as_entry(self) -> Entry:
        """For the reader of kustomizations. As in `inline`, several lines are a block scalar."""

        def locate(pointer: Pointer) -> Written:
            part = self.at(*pointer)
            file, line = part.place.file, part.place.line or 1
            header = "|" * ("\n" in part.text)
            return Written(Document(None, file, line, line, text=header, text_line=line))

        return Entry(self.value, (), locate)

    @classmethod
    def made_of(cls, parts: Mapping[str, Located] | Sequence[Located], place: Place) -> Located:
        steps: dict[str | int, Located] = {}
        value: JsonValue
        if isinstance(parts, Mapping):
            steps.update(parts.items())
            value = {key: part.value for key, part in parts.items()}
        else:
            steps.update(enumerate(parts))
            value = [part.value for part in parts]

        def place_of(pointer: Pointer) -> Place:
            part = steps.get(pointer[0]) if pointer else None
            return part.place_of(pointer[1:]) if part else place

        return cls(value, place_of)

    @property
    def place(self) -> Place:
        return self.place_of(())

    @property
    def text(self) -> str:
        return text(self.value)

    def at(self, *steps: str | int) -> Located:
        return Located(value_at(self.value, steps), lambda rest: self.place_of((*steps, *rest)))

    def field(self, name: str) -> Located:
        """As `at`, in any case, which is how kustomize takes its fields' names."""
        return self.at(next((x for x in mapping(self.value) if x.lower() == name.lower()), name))

    def items(self) -> list[Located]:
        return [self.at(index) for index in range(len(sequence(self.value)))]

    def entries(self) -> dict[str, Located]:
        return {key: self.at(key) for key in mapping(self.value)}

    def inline(self) -> list[Located]:
        """The documents in a string. One of several lines is taken for a block scalar."""

        def written(document: Document) -> Located:
            def place_of(pointer: Pointer) -> Place:
                file, line, _ = self.place
                below = document.line_of(*pointer) if "\n" in self.text else 0
                return Place(file, line and line + below)

            return Located(document.value, place_of)

        with suppress(InputError):
            return list(map(written, read_documents(self.text, "")))
        return []


def written_in(tree: FileTree, path: str) -> list[Located]:
    """A file's documents. One that cannot be read has none, and the program that builds says so."""
    with suppress(InputError):
        return list(map(Located.of, tree.documents(path)))
    return []


def leaves(value: JsonValue, at: Pointer = ()) -> Iterator[tuple[Pointer, JsonValue]]:
    """Each scalar in a value, with its pointer."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*at, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from leaves(item, (*at, index))
    else:
        yield at, value
