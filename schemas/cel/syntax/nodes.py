"""The tree of a parsed expression."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from schemas.cel.types import DYN, Type

if TYPE_CHECKING:
    from schemas.cel.library.registry import Overload

Kind = Literal["literal", "name", "select", "has", "call", "list", "map", "fold", "bind", "message"]

Constant = bool | int | float | str | bytes | None

# The running result of a fold. No expression can spell it.
RESULT = "@result"


@dataclass(slots=True, eq=False)
class Expr:
    """One expression. What `args` holds depends on the kind:

    select, has   the operand; `name` is the field
    call          the arguments, after the receiver if `member`
    list, map     the items, or keys and values in turn; `optional` has the positions marked `?`
    fold          range, first result, condition, step and outcome, over `variables`
    bind          the value of the variable `name`, and the expression that uses it
    """

    kind: Kind
    offset: int
    name: str = ""
    args: Sequence[Expr] = ()
    value: Constant = None
    member: bool = False
    optional: tuple[int, ...] = ()
    variables: tuple[str, ...] = ()
    # As the server's parser counts it.
    depth: int = 0
    # The checker sets these on its copy of the tree.
    type: Type = DYN
    overloads: tuple[Overload, ...] = ()


def call(offset: int, name: str, *args: Expr, member: bool = False) -> Expr:
    return Expr("call", offset, name, args, member=member)


def literal(offset: int, value: Constant) -> Expr:
    return Expr("literal", offset, value=value)


def dotted_name(node: Expr) -> str | None:
    if node.kind == "name":
        return node.name
    if node.kind == "select" and (prefix := dotted_name(node.args[0])):
        return f"{prefix}.{node.name}"
    return None
