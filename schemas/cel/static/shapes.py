"""Use `schemas.cel.has_type`."""

from schemas.cel.static.decl_types import has_type


def shape_of(schema: object, is_root: bool = False) -> bool | None:
    return has_type(schema) or None
