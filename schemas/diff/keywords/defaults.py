"""Compares defaults, and works out whether a new default can get an object refused."""

import json
from collections.abc import Iterator

from schemas.diff import codes
from schemas.diff.changes import Delta
from schemas.diff.keywords.scale import refuses_default
from schemas.diff.schema_pair import SchemaPair, same_value
from schemas.diff.side_schema import SideSchema
from schemas.json_types import JsonValue, text
from schemas.structural.references import JUNCTORS

_ZEROS: tuple[JsonValue, ...] = ("", 0, [], {})


def default_deltas(pair: SchemaPair) -> Iterator[Delta]:
    before, after = pair.old.default, pair.new.default
    if same_value(before, after):
        return
    if pair.is_builtin:
        # Go code sets these. Only some documents list them, and those list zero values too.
        if not any(each is None or each in _ZEROS for each in (before, after)):
            yield pair.keyword_delta(codes.DEFAULT_CHANGED, "default")
    elif before is not None and after is not None:
        # It may only write out the defaults of its own fields.
        if not same_value(pair.new.defaulted(before), pair.new.defaulted(after)):
            yield pair.keyword_delta(codes.DEFAULT_CHANGED, "default")
    elif _is_as_good_as_none(pair, pair.new if before is None else pair.old):
        yield pair.keyword_delta(codes.DEFAULT_EMPTY, "default")
    else:
        code = codes.DEFAULT_ADDED if before is None else codes.DEFAULT_REMOVED
        yield pair.keyword_delta(code, "default")


def _is_as_good_as_none(pair: SchemaPair, schema: SideSchema) -> bool:
    """True of an empty default that nothing reads. A Go pointer tells `false` and 0 from none."""
    if schema.default not in ("", [], {}) or schema.with_defaults or not pair.parent:
        return False
    name, holder = pair.steps[-1], pair.parent
    is_needed = name in holder.new.required and pair.new.default is None
    return name in holder.new.properties and not is_needed and not affects_validation(holder, name)


def affects_validation(holder: SchemaPair, name: str) -> bool:
    """Whether a condition on the object, or on one above it, may depend on this field."""
    from schemas.cel.names import escape

    if {"maxProperties", "minProperties"} & holder.new.keywords.keys():
        return True
    is_new, steps = holder.old.field(name) is None, (*holder.steps, name)
    for pair in (holder, *holder.ancestors()):
        if pair.scale and refuses_default(pair.scale, steps, holder.new.properties[name]):
            return True
        keywords = pair.new.keywords
        conditions = json.dumps([keywords.get(each) for each in JUNCTORS], ensure_ascii=False)
        rules = " ".join(_shared_rules(pair, is_new))
        is_key = pair is holder.parent and name in pair.new.list_keys
        words = (json.dumps(name, ensure_ascii=False), "Properties", '"enum"')
        if is_key or keywords.get("enum") or pair.new.list_type == "set":
            return True
        if any(word in conditions for word in words) or f".{escape(name)}" in rules:
            return True
    return False


def _shared_rules(pair: SchemaPair, is_new_field: bool) -> set[str]:
    """The rules to consider. A changed one has its own check, unless an old one saw the field."""
    old, new = (
        {text(rule.get("rule")).replace(".?", ".") for rule in schema.rules}
        for schema in (pair.old, pair.new)
    )
    return new if old and not is_new_field else new & old
