"""The options of a json tag: those misspelt, and those that change what the controller writes."""

import json
import re

from schemas.generators.advice import codes
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.tags import camel_case, retag
from schemas.generators.advice.uses import Use
from schemas.generators.declarations import Basic, FieldDecl, Named
from schemas.spelling import nearest

_OPTIONS = ["omitempty", "omitzero", "inline", "string"]
_WITHOUT_COMMA = re.compile(r"(?:(.*?)[\s;:.]+)?(omitempty|inline)")


def check_tag_options(review: Review) -> None:
    for use in review.fields:
        field, owner = use.field, Named(use.package.path, use.owner.name)
        if field and field.tag_span and use.schema is not None and use not in review.reported_uses:
            _check_spelling(review, use, field)
            if not review.library.has_method(owner, "MarshalJSON"):
                _check_quoting(review, use, field)
                _check_zero(review, use, field)


def _check_spelling(review: Review, use: Use, field: FieldDecl) -> None:
    name = field.json_name or ""
    options = [nearest(each.strip().lower(), _OPTIONS, 0.8) or each for each in field.json_options]
    # A field may well be named inline.
    if (found := _WITHOUT_COMMA.fullmatch(name)) and (field.embedded or found[2] != "inline"):
        name = found[1] or ("" if field.embedded else camel_case(field.name))
        options.insert(0, found[2])
    written, meant = _value(field), ",".join((name, *options))
    if written != meant:
        unread = " and ".join(each for each in options if each not in field.json_options)
        message = f'Neither Go nor controller-gen reads {unread} in json:"{written}".'
        fix = retag(Rewrite(review), field, meant).fix(f'Write json:"{meant}"')
        review.report(codes.TAG_MISSPELT, message, field.tag_span, use.path, [fix])


def _check_quoting(review: Review, use: Use, field: FieldDecl) -> None:
    stated = (use.schema or {}).get("type")
    if "string" in field.json_options and stated in ("integer", "number", "boolean"):
        message = (
            f"Go reads and writes {use} only in quotes, but the server takes only a plain {stated} "
            f"at {use.path}. One stored value stops the controller from listing any object."
        )
        fix = retag(Rewrite(review), field, _value(field, "string")).fix("Remove the string option")
        review.report(codes.QUOTED_VALUE, message, field.tag_span, use.path, [fix])


def _check_zero(review: Review, use: Use, field: FieldDecl) -> None:
    """Only where zero is plainly meant as a choice: for a flag, or a number whose minimum is 0."""
    schema = use.schema or {}
    is_omitted = "omitempty" in field.json_options or "omitzero" in field.json_options
    allows_zero = schema.get("minimum") == 0 and not schema.keys() & {"exclusiveMinimum", "enum"}
    is_flag = schema.get("type") == "boolean"
    has_default = isinstance(schema.get("default"), int | float) and schema["default"]
    if not (is_omitted and has_default and (is_flag or allows_zero)):
        return
    if field.type_span and isinstance(review.library.underlying(field.type), Basic):
        message = (
            f"Go leaves {use} out when it is {'false' if is_flag else 0}, so a Go client's create "
            f"or update sets {use.path} to its default, {json.dumps(schema['default'])}."
        )
        pointer = f"*{review.text(field.type_span)}"
        fix = Rewrite(review).set_type(use, pointer).fix(f"Use {pointer}")
        review.report(codes.ZERO_DEFAULTED, message, field.type_span, use.path, [fix])


def _value(field: FieldDecl, without: str | None = None) -> str:
    options = (each for each in field.json_options if each != without)
    return ",".join((field.json_name or "", *options))
