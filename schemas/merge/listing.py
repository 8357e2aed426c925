"""An object as lines of YAML, some of them marked, to show without an editor."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass

from schemas.documents import Pointer, read_documents, write_yaml
from schemas.json_types import JsonValue, value_at
from schemas.merge.pairing import Difference


@dataclass
class Line:
    """A line of YAML, marked `new` or `lost` or neither, with a note for its margin."""

    text: str
    mark: str = ""
    note: str = ""


def listing(value: JsonValue, difference: Difference, notes: Mapping[Pointer, str]) -> list[Line]:
    """The lines of an object, with what is gone put back where it would be and marked as lost."""
    shown, lost = deepcopy(value), []
    for gone in difference.gone:
        holder = value_at(shown, gone.holder)
        if isinstance(holder, list):
            lost.append((*gone.holder, len(holder)))
            holder.append(gone.value)
        elif isinstance(holder, dict) and gone.pointer[-1] not in holder:
            lost.append((*gone.holder, gone.pointer[-1]))
            holder[gone.pointer[-1]] = gone.value
    text = write_yaml(shown)
    lines = [Line(each) for each in text.removesuffix("\n").split("\n")]
    if not (lost or difference.new or notes):
        return lines
    document = read_documents(text, "result")[0]

    def spanned(pointer: Pointer) -> Iterable[Line]:
        first, _, last, column = document.span_of(*pointer) or (1, 1, 1, 1)
        # A block scalar ends at the start of the next line.
        return lines[first - 1 : last - (column == 1)]

    for mark, pointers in (("new", difference.new), ("lost", lost)):
        for line in (each for pointer in pointers for each in spanned(pointer)):
            line.mark = mark
    # Parents first, so that a line which starts an item and a field of it tells of the field.
    for pointer in sorted(notes, key=len):
        for line in list(spanned(pointer))[:1]:
            line.note = notes[pointer]
    return lines
