"""Go's json tags: missing, misspelt, or read otherwise by controller-gen and encoding/json."""

import json
import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from schemas.findings import Fix
from schemas.generators.advice import codes, go_types
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.uses import Use, is_inline, is_skipped, without_pointer
from schemas.generators.codes import JSON_TAG_MISSING
from schemas.generators.declarations import Basic, FieldDecl, Named, Pointer, Struct, TypeExpr
from schemas.generators.go.tags import tag_value
from schemas.lint.go_codes import ZERO_DEFAULTED
from schemas.spelling import nearest

# Also where Go cannot read it, as in `json: "name"` or `json:name`.
_JSON_ENTRY = re.compile(
    r"""(?<!\w)json\s*[:=]?\s*(?:"([^":]*)"|["']?([^"'\s]*)["']?)""", re.IGNORECASE
)
# The fix for a whole struct is as long as the struct, so it is not repeated at every field.
_OFFERS_FOR_ALL = 20
_SNAKE_CASE = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)+")
_OPTIONS = ["omitempty", "omitzero", "inline", "string"]
_WITHOUT_COMMA = re.compile(r"(?:(.*?)[\s;:.]+)?(omitempty|inline)")


def camel_case(name: str) -> str:
    """`URLPath` and `url_path` both become `urlPath`."""
    first, *rest = name.strip("_").split("_")
    capitals = re.match(r"[A-Z]+s$|[A-Z]+(?=[A-Z][a-z])|[A-Z]*", first)
    end = capitals.end() if capitals else 0
    return first[:end].lower() + first[end:] + "".join(w[:1].upper() + w[1:] for w in rest)


def retag(rewrite: Rewrite, field: FieldDecl, value: str) -> Rewrite:
    if field.tag_span:
        return rewrite.replace(field.tag_span, _tag(field, value))
    span = field.span
    end = span and span._replace(line=span.end_line, column=span.end_column)
    return rewrite.replace(end, f" {_tag(field, value)}")


def _tag(field: FieldDecl, value: str) -> str:
    others = field.tag if _written_json(field) is None else _JSON_ENTRY.sub("", field.tag, count=1)
    return "`" + f'json:"{value}" {others.strip(" ,")}'.replace("  ", " ").strip() + "`"


def _written_json(field: FieldDecl) -> str | None:
    """What a json entry says, well-formed or not. The word inside another's value is none."""
    found = _JSON_ENTRY.search(field.tag)
    if found is None or field.tag[: found.start()].count('"') % 2:
        return None
    return (found[1] or found[2] or "").replace(" ", "")


def check_tags(review: Review) -> None:
    structs: dict[int, list[Use]] = {}
    for use in review.fields:
        if use.is_go and use.declaration.type_span:
            structs.setdefault(id(use.owner), []).append(use)
    for uses in structs.values():
        _fix_missing(review, uses)
        owner = Named(uses[0].package.path, uses[0].owner.name)
        if review.library.has_method(owner, "MarshalJSON"):
            continue
        _check_shadowing(review, uses)
        names: dict[str | None, Use] = {}
        for use in uses:
            if use.field and use.schema is not None and use not in review.reported_uses:
                _check_inline(review, use, use.field)
                if not use.is_inline:
                    first = names.setdefault(use.field.json_name, use)
                    _check_name(review, use, use.field, first)


def _fix_missing(review: Review, uses: list[Use]) -> None:
    untagged = [use.field for use in uses if use.field and use.field.json_name is None]
    places = {span: list(fields) for span, fields in groupby(untagged, lambda field: field.span)}
    together = None
    if len(places) > 1:
        rewrite = Rewrite(review)
        for fields in places.values():
            _give_tags(review, rewrite, fields)
        together = rewrite.fix(
            f"Add json tags to the {len(untagged)} fields of {uses[0].owner.name}"
        )
    for count, (span, fields) in enumerate(places.items()):
        field = fields[0]
        addition = ""
        if _written_json(field) is not None:
            addition = 'Go reads only the exact form json:"name".'
        elif tag_value(field.tag, "yaml") is not None:
            addition = "Its yaml tag does not count: Kubernetes turns YAML into JSON first."
        title = f'Add json:"{_suggested(review, field)}"' if len(fields) == 1 else "Tag each name"
        alone = _give_tags(review, Rewrite(review), fields).fix(title)
        fixes = [together if count < _OFFERS_FOR_ALL else None, alone]
        for finding in review.build_findings([JSON_TAG_MISSING], span):
            if finding.message.startswith(tuple(f"{uses[0].owner.name}.{f.name} " for f in fields)):
                review.attach(finding, addition, fixes)
                # The other names on this line share them.
                fixes = []


def _give_tags(review: Review, rewrite: Rewrite, fields: list[FieldDecl]) -> Rewrite:
    first = fields[0]
    if len(fields) == 1:
        return retag(rewrite, first, _suggested(review, first))
    # `A, B string` can have only one tag, so each name gets a line, and the markers.
    assert first.span and first.type_span
    written = review.text(first.type_span)
    options = "".join(f",{option}" for option in first.json_options)
    tags = {f.name: camel_case(f.name) + options if f.name[0].isupper() else "-" for f in fields}
    lines = [f'{name} {written} `json:"{tag}"`' for name, tag in tags.items()]
    markers = "".join(f"// {marker.text}\n\t" for marker in first.markers)
    return rewrite.replace(first.span, f"\n\t{markers}".join(lines))


def _suggested(review: Review, field: FieldDecl) -> str:
    if written := _written_json(field):
        return written
    if field.type in (go_types.OBJECT_META, go_types.LIST_META) and field.embedded:
        return "metadata,omitempty"
    if not field.embedded and not field.name[:1].isupper():
        return "-"
    name, *options = (tag_value(field.tag, "yaml") or "").split(",")
    if field.embedded and not name and _is_struct(review, field):
        return ",inline"
    is_optional = "omitempty" in options or (not name and isinstance(field.type, Pointer))
    return (name or camel_case(field.name)) + (",omitempty" if is_optional else "")


def _is_struct(review: Review, field: FieldDecl) -> bool:
    """Whether the field is a struct. A type that was not found is taken to be one."""
    return isinstance(review.library.underlying(without_pointer(field.type)), Struct | None)


def _check_inline(review: Review, use: Use, field: FieldDecl) -> None:
    is_struct = _is_struct(review, field)
    if not use.is_inline or (field.embedded and is_struct and not field.json_name):
        return
    key = field.json_name or field.name
    options = [option for option in field.json_options if option != "inline"]
    named = ",".join((field.json_name or camel_case(field.name), *options))
    fixes = [
        retag(Rewrite(review), field, named).fix(f'Make it a field of its own: json:"{named}"')
    ]
    if is_struct and isinstance(without_pointer(field.type), Named) and field.type_span:
        written = review.text(field.type_span)
        name = written.lstrip("*").rpartition(".")[2]
        siblings = review.fields_of(use.owner.type)
        is_free = all(each is use or each.declaration.name != name for each in siblings)
        if is_free and not review.library.has_method(field.type, "MarshalJSON"):
            rewrite = Rewrite(review).replace(field.span, f"{written} {_tag(field, ',inline')}")
            fixes.insert(0, rewrite.fix(f"Embed {written}, which keeps the schema as it is"))
    message = (
        f"The schema inlines {use}, but Go reads and writes it under the key {key}. The controller "
        "does not see what users write there, and the server prunes what the controller writes."
    )
    review.report(codes.INLINE_MISMATCH, message, field.tag_span, use.path, fixes)


def _check_name(review: Review, use: Use, field: FieldDecl, first: Use) -> None:
    name = field.json_name or ""
    if not field.embedded and not field.name[:1].isupper():
        message = f"{use} is unexported, so the controller never reads or writes {use.path}."
        fix = retag(Rewrite(review), field, "-").fix("Leave it out of the schema")
        review.report(codes.NOT_SERIALISED, message, field.span, use.path, [fix])
    elif first is not use:
        message = (
            f"{first} and {use} are both named {name}, so encoding/json reads and writes neither."
        )
        fix = _renamed_apart(review, use, field)
        review.report(codes.NOT_SERIALISED, message, field.span, use.path, [fix])
    elif _SNAKE_CASE.fullmatch(name):
        camel = camel_case(name)
        message = (
            f"{use} is named {name}. A manifest that says {camel}, as is usual in Kubernetes, has "
            "that field pruned."
        )
        fix = None
        # A rule, a key or a column would lose the field, or a sibling has the new name.
        if name not in review.words_in_markers and camel not in review.json_names(use.owner):
            rewrite = retag(Rewrite(review), field, ",".join((camel, *field.json_options)))
            fix = rewrite.fix(f"Rename it to {camel} (stored objects keep the old name)")
        review.report(codes.SNAKE_CASE, message, field.tag_span, use.path, [fix])


def _renamed_apart(review: Review, use: Use, field: FieldDecl) -> Fix | None:
    siblings = [each.field for each in review.fields_of(use.owner.type) if each.field]
    if len(sharing := [each for each in siblings if each.span == field.span]) > 1:
        return _give_tags(review, Rewrite(review), sharing).fix("Tag each name")
    name = camel_case(field.name)
    if any(each.json_name == name for each in siblings):
        return None
    value = ",".join((name, *field.json_options))
    return retag(Rewrite(review), field, value).fix(f"Rename it to {name}")


class _Promoted(NamedTuple):
    depth: int
    spelling: str
    # The struct's own field that is it or that brings it in.
    through: Use


def _check_shadowing(review: Review, uses: list[Use]) -> None:
    """Reports the embedded fields whose JSON name another field of one struct has too."""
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
            expr = without_pointer(field.type)
            if field.json_name and not is_inline(field) and not is_skipped(field):
                yield field.json_name, _Promoted(depth, f"{owner}.{field.name}", use)
            elif field.embedded and is_inline(field) and isinstance(expr, Named):
                struct = None if expr in seen else review.library.underlying(expr)
                seen.add(expr)
                if isinstance(struct, Struct):
                    below += [(expr.name, each) for each in struct.fields]
        level, depth = below, depth + 1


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
    written = ",".join((field.json_name or "", *field.json_options))
    meant = ",".join((name, *options))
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
        value = ",".join((field.json_name or "", *(x for x in field.json_options if x != "string")))
        fix = retag(Rewrite(review), field, value).fix("Remove the string option")
        review.report(codes.QUOTED_VALUE, message, field.tag_span, use.path, [fix])


def _check_zero(review: Review, use: Use, field: FieldDecl) -> None:
    """Reports a zero that becomes the default, in a flag or a number whose minimum is 0."""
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
        review.report(ZERO_DEFAULTED, message, field.type_span, use.path, [fix])
