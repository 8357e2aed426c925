"""Finds the fields that hold free-form data, and the declaration in which each spells it."""

import re
from enum import Enum, auto
from typing import NamedTuple

from schemas.generators.advice import go_types
from schemas.generators.advice.review import Review
from schemas.generators.advice.uses import Position, Use, is_inline, is_skipped
from schemas.generators.declarations import (
    Interface,
    ListOf,
    MapOf,
    Named,
    Pointer,
    Struct,
    TypeExpr,
)

_EMPTY_INTERFACE = re.compile(r"any|interface ?\{ ?\}")


class Holder(Enum):
    """The kinds of Go type in which people keep free-form data."""

    INTERFACE = auto()
    # An interface with methods, for which no type of data can stand in.
    BEHAVIOUR = auto()
    RAW_MESSAGE = auto()
    UNSTRUCTURED = auto()
    # A struct whose one field is an interface tagged inline.
    WRAPPER = auto()
    # `type Mine runtime.RawExtension`, which does not inherit MarshalJSON.
    REDEFINED = auto()


_HOLDERS = {
    go_types.RAW_MESSAGE: Holder.RAW_MESSAGE,
    go_types.UNSTRUCTURED: Holder.UNSTRUCTURED,
    go_types.RUNTIME_OBJECT: Holder.INTERFACE,
}
_SELF_ENCODING = {
    go_types.RAW_MESSAGE,
    go_types.UNSTRUCTURED,
    go_types.RAW_EXTENSION,
    go_types.JSON,
    go_types.BETA_JSON,
}


class FreeFormField(NamedTuple):
    """A field that holds free-form data, directly or inside lists and maps."""

    holder: Holder
    use: Use
    # The field itself, or the last named type on the way from it to the data.
    written: Use
    leaf: TypeExpr
    position: Position

    @property
    def layers(self) -> str:
        """The lists and maps between the field and the data, as in a path: `[]{}`."""
        return self.position.path[len(self.use.position.path if self.use.position else "") :]


def find_free_form(review: Review) -> list[list[FreeFormField]]:
    """Fields that share a named type are one group, since one change mends them all."""
    groups: dict[Use, list[FreeFormField]] = {}
    for use in review.fields:
        is_data = use.is_go and use.field and not is_skipped(use.field)
        if is_data and (found := _trace(review, use)):
            groups.setdefault(found.written, []).append(found)
    wrappers = {use.owner.span for use, g in groups.items() if g[0].holder is Holder.WRAPPER}
    return [g for use, g in groups.items() if not (use.field and use.owner.span in wrappers)]


def _trace(review: Review, field: Use) -> FreeFormField | None:
    expr, written, position = field.declaration.type, field, field.position or Position()
    passed = set[Use]()
    while True:
        match expr:
            case Pointer(target):
                expr = target
            case ListOf(item):
                expr, position = item, position.items()
            case MapOf(_, value):
                expr, position = value, position.values()
            case Named() if (use := review.types.get(expr)) and use not in passed:
                passed.add(use)
                expr, written = use.owner.type, use
            case _:
                holder = _holder(review, expr, written)
                return holder and FreeFormField(holder, field, written, expr, position)


def _holder(review: Review, expr: TypeExpr, written: Use) -> Holder | None:
    encodes_itself = not written.field and "MarshalJSON" in written.owner.methods
    if isinstance(expr, Struct):
        only = expr.fields[0] if len(expr.fields) == 1 and not written.field else None
        if only and is_inline(only) and not only.embedded and not encodes_itself:
            inner = review.follow(only.type)[0]
            if isinstance(inner.value if isinstance(inner, MapOf) else inner, Interface):
                return Holder.WRAPPER
    elif isinstance(expr, Interface):
        return Holder.INTERFACE if _EMPTY_INTERFACE.fullmatch(expr.spelling) else Holder.BEHAVIOUR
    elif isinstance(expr, Named):
        is_definition = not written.field and not written.owner.alias and written.owner.type == expr
        if expr in _SELF_ENCODING and is_definition and not encodes_itself:
            return Holder.REDEFINED
        return _HOLDERS.get(expr)
    return None
