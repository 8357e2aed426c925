"""The values of a kustomization, each with the place where it was written."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from schemas.documents import Document, ParseBudget, Pointer, read_documents
from schemas.documents.yaml_reader import read_yaml
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at

_LITERAL_BLOCK = re.compile(r"\|[-+0-9]*\s*(#.*)?$")


class Written(NamedTuple):
    """Where a value stands. Its line is worked out only if it is asked for."""

    document: Document
    pointer: Pointer = ()

    @property
    def line(self) -> int:
        return self.document.line_of(*self.pointer) if self.pointer else self.document.line


class InvalidEntry(ValueError):
    """Raised with a sentence that says what kustomize refuses in a kustomization."""


@dataclass(frozen=True)
class Entry:
    """A value in a kustomization, in a plugin's settings or in a Flux Kustomization."""

    value: JsonValue
    pointer: Pointer
    # An object that patches have changed was written in several files.
    locate: Callable[[Pointer], Written]

    @classmethod
    def of(cls, document: Document, pointer: Pointer = ()) -> "Entry":
        return cls(value_at(document.value, pointer), pointer, lambda at: Written(document, at))

    @property
    def written(self) -> Written:
        return self.locate(self.pointer)

    def __getitem__(self, name: str) -> "Entry":
        """kustomize takes its fields' names in any case."""
        fields = mapping(self.value)
        name = next((each for each in fields if each.lower() == name.lower()), name)
        return Entry(fields.get(name), (*self.pointer, name), self.locate)

    def items(self) -> list["Entry"]:
        self._require(list, "a list")
        numbered = enumerate(sequence(self.value))
        return [Entry(each, (*self.pointer, index), self.locate) for index, each in numbered]

    def text(self) -> str:
        self._require(str, "a string")
        return text(self.value)

    def fields(self) -> JsonObject:
        self._require(dict, "a map")
        return mapping(self.value)

    def pairs(self) -> dict[str, str]:
        """A map of strings, such as labels."""
        return {
            name: Entry(value, (*self.pointer, name), self.locate).text()
            for name, value in self.fields().items()
        }

    def _require(self, expected: type, in_words: str) -> None:
        if self.value is not None and not isinstance(self.value, expected):
            name = next((x for x in reversed(self.pointer) if isinstance(x, str)), "The file")
            each = "Each item of " if self.pointer and isinstance(self.pointer[-1], int) else ""
            raise InvalidEntry(f"{each}`{name}` must be {in_words}.")

    def inline_documents(self, is_trimmed: bool = False) -> list[tuple[Document, str]]:
        """The documents in a string, at their lines in the file, each with its own text."""
        written, whole = self.written, self.text()
        content, outer, line = (
            whole.strip() if is_trimmed else whole,
            written.document,
            written.line,
        )
        documents = read_documents(content, outer.file)
        if documents and not content.endswith("\n") and not content.startswith(("{", "[")):
            # Unlike kubectl, kustomize does not end the last line, which shows in a block scalar.
            last = documents[-1]
            if exact := read_yaml(last.text, outer.file, ParseBudget(), last.text_line):
                documents[-1] = exact
        header = outer.text.split("\n")[line - outer.text_line :][:1]
        if not (header and _LITERAL_BLOCK.search(header[0])):
            return [(Document(x.value, x.file, line, line), x.text) for x in documents]
        shift = line + whole[: whole.find(content)].count("\n")
        return [(_shifted(each, shift), each.text) for each in documents]


def _shifted(document: Document, lines: int) -> Document:
    return replace(
        document,
        line=document.line + lines,
        end_line=document.end_line + lines,
        text_line=document.text_line + lines,
    )
