"""Follows the path of a printer column or of a scale through a schema."""

import re
from typing import NamedTuple

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.pruning import RESOURCE_FIELDS
from schemas.lint.reviewed import ReviewedVersion
from schemas.spelling import nearest

# A name, or an index or filter. Escaped and quoted names are not followed.
_STEP = re.compile(r"\.([A-Za-z_]\w*)(?![\w\\-])|\[(?:\d+|\*|\?\([^\[\]]*\))\]")


class PathEnd(NamedTuple):
    """How far a path leads."""

    field: WrittenSchema
    # The next step, if `field` cannot have it.
    missing: str = ""
    # The whole path with the name that was likely meant there, or the index that it lacks.
    meant: str = ""


def follow(version: ReviewedVersion, path: str) -> PathEnd | None:
    """None where the schema does not tell, as inside metadata or what keeps unknown fields."""
    field, position = version.root, 0
    while position < len(path):
        step = _STEP.match(path, position)
        if step is None or (field.is_resource and step[1] in RESOURCE_FIELDS):
            return None
        below = version.child(field, step[1] or "[]") or (step[1] and version.child(field, "{}"))
        if not below:
            is_open = field.keeps_unknown_fields or "additionalProperties" in field.keywords
            if is_open or not step[1] or "type" not in field.keywords:
                return None
            if version.child(field, "[]"):
                return PathEnd(field, step[1], f"{path[:position]}[0]{path[position:]}")
            name = nearest(step[1], field.properties, likeness=0.8)
            meant = f"{path[:position]}.{name}{path[step.end() :]}" if name else ""
            return PathEnd(field, step[1], meant)
        field, position = below, step.end()
    return PathEnd(field)
