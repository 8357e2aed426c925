"""Fixes for the markers and types that controller-gen itself refuses."""

import json
import re
from collections.abc import Iterator

from schemas.findings import Fix
from schemas.generators import codes as builder_codes
from schemas.generators.advice import go_types
from schemas.generators.advice.deep_copy import as_meta_time
from schemas.generators.advice.keywords import item_type, on_items
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.spelling import is_readable
from schemas.generators.advice.uses import Use, without_pointer
from schemas.generators.declarations import Basic, ListOf, MapOf, MarkerComment
from schemas.generators.markers import lookup
from schemas.generators.markers.table import ITEMS, VALIDATION
from schemas.json_types import text

_COUNTS = {"string": "Length", "array": "Items", "object": "Properties"}
_BOUND = re.compile(r"(Min|Max)(imum|Length|Items|Properties)(?=:?=\d+$)")


def offer_repairs(review: Review) -> None:
    if not any(finding.severity == "error" for finding in review.built.findings):
        return
    for use in review.declarations:
        for comment in use.declaration.markers:
            for finding in review.build_findings([builder_codes.MARKER_SYNTAX], comment.span):
                texts = _rewordings(comment.text)
                readable = [t for t in texts if is_readable(t, use.target, review.release)][:1]
                review.attach(finding, "", [Rewrite(review).respell(comment, t) for t in readable])
            for finding in review.build_findings([builder_codes.MARKER_MISAPPLIED], comment.span):
                review.attach(finding, "", _for_its_type(review, use, comment))
    for use, levels in review.levels.items():
        if levels and not any(level.types for level in levels) and use.declaration.type_span:
            _offer_other_type(review, use)
        if levels and use not in review.reported_uses and levels[0].schema.get("type") == "string":
            _offer_string_type(review, use)


def _rewordings(text: str) -> Iterator[str]:
    name, equals, value = text.partition("=")
    if not equals:
        yield f"{name}=true"
    elif remarked := re.fullmatch(r"([^\s\"`]+)\s+(//|#).*", value):
        yield f"{name}={remarked[1]}"
    elif value == "true":
        yield name.removesuffix(":")
    elif value == "false" and name.endswith(":Required"):
        yield "+optional"
    elif name.rstrip(":").endswith(":Enum"):
        yield f"{name}={re.sub(' *, *', ';', value.strip('[]'))}"
    elif name.rstrip(":").endswith((":Pattern", ":default", ":example")):
        if not value.startswith(('"', "`", "{", "[")):
            yield f"{name}={json.dumps(value) if '`' in value else f'`{value}`'}"
        elif name.endswith(":Pattern") and value.startswith('"') and value.endswith('"'):
            yield f"{name}=`{value[1:-1]}`"


def _for_its_type(review: Review, use: Use, comment: MarkerComment) -> list[Fix | None]:
    """Fixes for a marker that does not suit the type, such as MaxLength on a list."""
    definition, schema = lookup(comment.text, use.target, review.release), use.schema or {}
    if definition is None or not definition.needs or definition.name.startswith(ITEMS):
        return []
    actual, fixes = text(schema.get("type")), []
    has_objects = item_type(schema) == "object"
    if definition.name == "listMapKey" and not review.marked(use, "listType") and has_objects:
        return [Rewrite(review).respell(comment, "+listType=map", comment.text)]
    if not definition.name.startswith(VALIDATION):
        return []
    if actual in definition.needs:
        # The type is right, but it is behind a name that controller-gen does not look into.
        is_hidden = actual != "array" and not isinstance(use.declaration.type, Basic)
        typed = f"+{VALIDATION}Type={actual}"
        return [Rewrite(review).respell(comment, typed, comment.text)] if is_hidden else []
    items = use.declaration.type
    is_plain_list = isinstance(items, ListOf) and isinstance(items.item, Basic)
    if is_plain_list and item_type(schema) in definition.needs:
        fixes.append(Rewrite(review).respell(comment, on_items(comment.text)))
    suffix = "imum" if actual == "integer" else _COUNTS.get(actual)
    if suffix and isinstance(items, Basic | ListOf) and _BOUND.search(comment.text):
        fixes.append(Rewrite(review).respell(comment, _BOUND.sub(rf"\g<1>{suffix}", comment.text)))
    return fixes


def _offer_string_type(review: Review, use: Use) -> None:
    """From 0.23, a named slice that is written as a string, such as net.IP, is taken for a list."""
    underlying = review.library.underlying(without_pointer(use.declaration.type))
    if isinstance(underlying, ListOf | MapOf) and not review.marked(use, f"{VALIDATION}Type"):
        for finding in review.build_findings([builder_codes.TYPE_CONFLICT], use.declaration.span):
            marker = f"+{VALIDATION}Type=string"
            fix = Rewrite(review).add_markers(use, marker).fix(f"Add {marker}")
            review.attach(finding, "", [fix])


def _offer_other_type(review: Review, use: Use) -> None:
    field, leaf = use.field, review.levels[use][-1]
    assert field and field.type_span
    if leaf.expr == go_types.TIME and not field.embedded:
        for finding in review.build_findings([builder_codes.JSON_TAG_MISSING], field.span):
            review.attach(finding, "", [as_meta_time(review, use)])
            review.reported_uses.add(use)
    # Bounds and defaults that suit a number do not suit a Quantity.
    elif not any(marker.definition.keyword for marker in leaf.markers):
        for finding in review.build_findings([builder_codes.TYPE_FLOAT], field.type_span):
            rewrite = Rewrite(review)
            name = rewrite.name(go_types.QUANTITY, use)
            rewrite.set_type(use, re.sub(r"float\d+$", name, review.text(field.type_span)))
            review.attach(finding, "", [rewrite.fix(f'Use {name}, written as "1.5" or 1500m')])
