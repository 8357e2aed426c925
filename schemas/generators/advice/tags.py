"""Go's json tags: those missing, and those on which controller-gen and encoding/json disagree."""

import re
from itertools import groupby

from schemas.findings import Fix
from schemas.generators.advice import codes, go_types
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.shadowing import check_shadowing
from schemas.generators.advice.uses import Use
from schemas.generators.codes import JSON_TAG_MISSING
from schemas.generators.declarations import FieldDecl, Named, Pointer, Struct
from schemas.generators.go.tags import tag_value

# Also where Go cannot read it, as in `json: "name"` or `json:name`.
_JSON_ENTRY = re.compile(
    r"""(?<!\w)json\s*[:=]?\s*(?:"([^":]*)"|["']?([^"'\s]*)["']?)""", re.IGNORECASE
)
# The fix for a whole struct is as long as the struct, so it is not repeated at every field.
_OFFERS_FOR_ALL = 20
_SNAKE_CASE = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)+")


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
    others = (
        _JSON_ENTRY.sub("", field.tag, count=1) if _written_json(field) is not None else field.tag
    )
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
        check_shadowing(review, uses)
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
    """A type that was not found is taken to be one."""
    expr = field.type.target if isinstance(field.type, Pointer) else field.type
    return isinstance(review.library.underlying(expr), Struct | None)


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
    is_plain = isinstance(field.type, Named) or (
        isinstance(field.type, Pointer) and isinstance(field.type.target, Named)
    )
    if is_struct and is_plain and field.type_span:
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
        if not _is_named_elsewhere(review, name, camel, use):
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


def _is_named_elsewhere(review: Review, name: str, camel: str, use: Use) -> bool:
    """Whether a rule, a key or a column would lose the field, or a sibling has the new name."""
    return name in review.words_in_markers or camel in review.json_names(use.owner)
