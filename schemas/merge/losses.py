"""Why a part of the base is gone: the list or map that was replaced, and the markers on it."""

import dataclasses
from dataclasses import dataclass
from functools import cached_property

from schemas.documents import Pointer
from schemas.index.fields import Field
from schemas.index.verdicts import TOOLS
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, value_at
from schemas.merge.pairing import Gone, below
from schemas.merge.strategic.values import without_nulls
from schemas.problems import object_path
from schemas.structural.values import identity

_ODD = "Nothing here is replaced whole: the patch removes it, or a warning tells what does."
_NO_SCHEMA = "No schema declares the list, so it is replaced whole."
_MERGE_PATCH = "A JSON merge patch replaces every list."


@dataclass(frozen=True)
class Loss:
    """A part of the base that is gone, and why."""

    gone: Gone
    why: str
    # The list or map that was replaced whole, in the base and in the schema. None if it was not.
    replaced: Pointer | None = None
    field: Field | None = None

    @property
    def path(self) -> str:
        return object_path(self.gone.pointer)

    def to_json(self) -> JsonObject:
        return {
            "path": self.path,
            "value": self.gone.value,
            "why": self.why,
            "replaced": None if self.replaced is None else object_path(self.replaced),
            "field": self.field.path if self.field else None,
            "markers": self.field.node.markers if self.field else {},
        }


@dataclass(frozen=True)
class Causes:
    """Explains the losses of one merge."""

    patches: list[JsonValue]
    result: JsonValue
    root: Field | None
    # One of the three verdicts, `merge-patch`, or `json-patch`, which replaces nothing unasked.
    tool: str
    has_warnings: bool
    # A long list is looked at once, however many items it lost.
    _from_patch: dict[Pointer, bool] = dataclasses.field(default_factory=dict)

    def loss_of(self, gone: Gone) -> Loss:
        holder, field = None, self.root
        for depth, step in enumerate(gone.pointer):
            if why := self._replaced_because(field, gone.holder[:depth]):
                return Loss(gone, why, gone.pointer[:depth], field)
            holder, field = field, below(field, step)
        if not self.has_warnings:
            return Loss(gone, "The patch removes it.")
        return Loss(gone, _ODD, None, holder if isinstance(gone.pointer[-1], int) else None)

    def _replaced_because(self, field: Field | None, at: Pointer) -> str | None:
        value = value_at(self.result, at)
        is_list = isinstance(value, list)
        if self.tool not in TOOLS:
            return _MERGE_PATCH if is_list and self.tool == "merge-patch" else None
        # kustomize merges an embedded object by its own kind, which no schema here foretells.
        if self.tool == "kustomize" and not (is_list and self._is_from_patch(at)):
            return None
        if field is None or field.merge is None or (is_list and field.node.type != "array"):
            return _NO_SCHEMA if is_list else None
        verdict = field.merge.by_tool()[self.tool]
        return verdict.why if verdict.action == "replace" else None

    def _is_from_patch(self, at: Pointer) -> bool:
        if at not in self._from_patch:
            items = identity(without_nulls(value_at(self.result, at)))
            self._from_patch[at] = (at[-1], items) in self._patchs_lists
        return self._from_patch[at]

    @cached_property
    def _patchs_lists(self) -> set[object]:
        lists: set[object] = set()
        pending = list(self.patches)
        while pending:
            value = pending.pop()
            for step, each in (
                value.items() if isinstance(value, dict) else enumerate(sequence(value))
            ):
                if isinstance(each, list) and not any("$patch" in mapping(one) for one in each):
                    lists.add((step, identity(without_nulls(each))))
                if isinstance(each, dict | list):
                    pending.append(each)
        return lists
