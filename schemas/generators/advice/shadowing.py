"""Fields of embedded structs that share a JSON name with another field of the same object."""

from collections.abc import Iterator
from typing import NamedTuple

from schemas.generators.advice import codes
from schemas.generators.advice.review import Review
from schemas.generators.advice.uses import Use, is_inline, is_skipped
from schemas.generators.declarations import FieldDecl, Named, Pointer, Struct, TypeExpr


class _Promoted(NamedTuple):
    depth: int
    spelling: str
    # The struct's own field that is it or that brings it in.
    through: Use


def check_shadowing(review: Review, uses: list[Use]) -> None:
    """`uses` are the fields of one struct."""
    if not any(use.is_inline for use in uses):
        return
    by_name: dict[str, list[_Promoted]] = {}
    for use in (each for each in uses if each.schema is not None):
        for name, each in _promoted(review, use):
            by_name.setdefault(name, []).append(each)
    for name, sharing in by_name.items():
        first, *rest = sorted(sharing, key=lambda each: each.depth)
        hidden = next((x for x in rest if x.depth and x.through is not first.through), None)
        if hidden is None:
            continue
        outcome = "neither" if hidden.depth == first.depth else f"only {first.spelling}"
        message = (
            f"{first.spelling} shadows the embedded {hidden.spelling}, as both are named {name}. "
            f"encoding/json reads and writes {outcome}, but controller-gen merges the schemas of "
            "the two, so the type, markers and requiredness of both apply."
        )
        holder = hidden.through.position
        path = holder.field(name).path if holder else None
        span = first.through.declaration.span
        review.report(codes.NOT_SERIALISED, message, span, path, topic=name)


def _promoted(review: Review, use: Use) -> Iterator[tuple[str, _Promoted]]:
    """The names that a field adds to its object, the shallowest first."""
    assert use.field
    level: list[tuple[str, FieldDecl]] = [(use.owner.name, use.field)]
    depth, seen = 0, set[TypeExpr]()
    while level:
        below = []
        for owner, field in level:
            expr = field.type.target if isinstance(field.type, Pointer) else field.type
            if field.json_name and not is_inline(field) and not is_skipped(field):
                yield field.json_name, _Promoted(depth, f"{owner}.{field.name}", use)
            elif field.embedded and is_inline(field) and isinstance(expr, Named):
                struct = None if expr in seen else review.library.underlying(expr)
                seen.add(expr)
                below += (
                    [(expr.name, f) for f in struct.fields] if isinstance(struct, Struct) else []
                )
        level, depth = below, depth + 1
