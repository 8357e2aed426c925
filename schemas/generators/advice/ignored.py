"""Markers that controller-gen passes over in silence: misspelt, misplaced, or too new."""

import re
from dataclasses import replace

from schemas.findings import Fix
from schemas.generators.advice import codes
from schemas.generators.advice.keywords import EMBED
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.spelling import is_ours, is_readable, respelt
from schemas.generators.advice.uses import Use
from schemas.generators.builder.assumed_roots import CRD_MARKER
from schemas.generators.declarations import (
    Interface,
    MarkerComment,
    Named,
    Package,
    Span,
    Struct,
    TypeDecl,
)
from schemas.generators.markers import Definition, IgnoredMarker, Target, lookup
from schemas.generators.markers.table import VALIDATION
from schemas.structural.node import Node

_TARGETS: tuple[Target, ...] = ("field", "type", "package")
_PLACES = {"field": "a field", "type": "a type", "package": "the package"}
_REQUIREDNESS = ("optional", "required")
_NO_PLUS = re.compile(r"^\s*(//|#)\s*(kubebuilder:\w.*?)\s*$")
_TRAILING = re.compile(r"^[^/`\"]*[\w\]}](?:\s+`[^`]*`)?\s*(//\s*(\+\w.*?))\s*$")


def check_ignored_markers(review: Review) -> None:
    packages = {package.path for package in review.packages}
    for ignored in review.built.ignored_markers:
        if ignored.package.path in packages and ignored.comment.span:
            use = ignored.type and review.use_of(ignored.package, ignored.type, ignored.field)
            _check(review, ignored, use)
    _check_markers_of_kinds(review)
    _check_plain_comments(review)


def _check(review: Review, ignored: IgnoredMarker, use: Use | None) -> None:
    comment, text = ignored.comment, ignored.comment.text
    if text.startswith("+k8s:"):
        return
    if later := lookup(text, ignored.target):
        message = f"+{later.name} is ignored here before controller-gen 0.{later.since}."
        _report(review, message, comment.span, use)
    elif known := next(filter(None, (lookup(text, target) for target in _TARGETS)), None):
        if use is None or use.schema is not None:
            _misplaced(review, ignored, use, known)
    elif text == "+enum":
        _plain_enum(review, comment, use)
    elif (meant := respelt(text)) or is_ours(text):
        name = re.split(r"[=\s]", text.replace("+ ", "+"))[0] if meant else text.partition("=")[0]
        message = (
            f"controller-gen does not know `{text if len(text) < 60 else name}`, and ignores it."
        )
        fix = None
        if meant:
            message += f" The nearest marker is {meant.partition('=')[0]}."
            if usable := _usable_form(meant, ignored.target, review):
                fix = Rewrite(review).respell(comment, usable)
        code = codes.MARKER_UNKNOWN
        if meant and _would_change_nothing(review, ignored, use, meant):
            code = replace(code, severity="info")
            message += " Here that would change nothing."
        review.report(code, message, comment.span, use.path if use else None, [fix])


def _would_change_nothing(
    review: Review, ignored: IgnoredMarker, use: Use | None, meant: str
) -> bool:
    """Whether what a misspelt marker asks for is so without it."""
    name, _, value = meant.removeprefix("+").partition("=")
    if name == "kubebuilder:object:generate" and value == "false":
        # No interface gets a DeepCopy method. Such a marker often stands a line apart.
        span = ignored.comment.span
        declared = ignored.type or (span and _type_below(ignored.package, span))
        return bool(declared and isinstance(declared.type, Interface))
    if not (use and use.field and use.schema):
        return False
    if name in ("optional", f"{VALIDATION}Optional", "required", f"{VALIDATION}Required"):
        return _is_required(review, use) == name.lower().endswith("required")
    return name == f"{VALIDATION}Type" and use.schema.get("type") == value


def _is_required(review: Review, field: Use) -> bool:
    owner = review.types.get(Named(field.package.path, field.owner.name))
    required = Node(owner and owner.schema).required
    return field.field is not None and field.field.json_name in required


def _report(
    review: Review, message: str, at: Span | None, use: Use | None, *fixes: Fix | None
) -> None:
    review.report(codes.MARKER_IGNORED, message, at, use.path if use else None, fixes)


def _usable_form(text: str, target: Target, review: Review) -> str | None:
    if re.fullmatch(r"\+kubebuilder:validation:UniqueItems(=true)?", text):
        # The server refuses it even when it is spelt right. A set says the same.
        text = "+listType=set"
    forms = (text, text.removesuffix("=true"), f"{text}=true")
    return next((form for form in forms if is_readable(form, target, review.release)), None)


def _misplaced(review: Review, ignored: IgnoredMarker, use: Use | None, known: Definition) -> None:
    comment = ignored.comment
    assert comment.span
    places = " or ".join(_PLACES[target] for target in known.targets)
    message = f"+{known.name} belongs on {places}, and is ignored on {_PLACES[ignored.target]}."
    targets: list[Use] = []
    fix = None
    if use is None:
        message = f"+{known.name} stands apart from any declaration, and is ignored."
        if "type" in known.targets:
            targets = _next_type(review, ignored.package, comment.span)
        if any(review.has_marker(target, comment.text) for target in targets):
            return
    elif known.name.endswith(":EmbeddedResource"):
        fix = Rewrite(review).replace_marker(comment, EMBED).fix(f"Write {EMBED}, which types take")
    elif known.targets == ("package",):
        if any(each.text == comment.text for each in use.package.markers):
            return
        fix = _to_package(review, comment, use.package)
    elif use.field is None:
        holders = [x for x, levels in review.levels.items() if levels and use in levels[0].types]
        targets = [each for each in holders if not _has_effect_already(review, each, known)]
        if not targets:
            return
    elif CRD_MARKER.match(comment.text):
        kinds = _kinds(review, use.package)
        targets = kinds if len(kinds) == 1 else []
        if any(review.has_marker(kind, comment.text) for kind in kinds):
            return
    else:
        levels = review.levels.get(use, ())
        inner = [each.types[-1] for each in levels if each.types and isinstance(each.expr, Struct)]
        named = set(re.findall(r"\w+", comment.text.partition("=")[2]))
        candidates = (*inner, review.types[Named(use.package.path, use.owner.name)])
        targets = [c for c in candidates if named <= Node(c.schema).properties.keys()][:1]
    _report(review, message, comment.span, use, fix or _moved(review, comment, targets))


def _has_effect_already(review: Review, field: Use, known: Definition) -> bool:
    """A marker on a type is harmless where the fields of that type say the same, or overrule it."""
    if known.keyword:
        return known.keyword in (field.schema or ())
    if (name := known.name.lower()).endswith(_REQUIREDNESS):
        names = (each.definition.name.lower() for each in review.markers(field))
        is_marked = any(each.endswith(_REQUIREDNESS) for each in names)
        return is_marked or _is_required(review, field) != name.endswith("optional")
    return bool(review.marked(field, known.name))


def _moved(review: Review, comment: MarkerComment, targets: list[Use]) -> Fix | None:
    if not targets or not is_readable(comment.text, targets[0].target, review.release):
        return None
    rewrite = Rewrite(review).remove_comment(comment.span)
    for target in targets:
        rewrite.add_markers(target, comment.text)
    where = targets[0] if len(targets) == 1 else f"{len(targets)} fields"
    return rewrite.fix(f"Move it to {where}")


def _to_package(review: Review, comment: MarkerComment, package: Package) -> Fix | None:
    head = package.files.get(comment.span.file) if comment.span else None
    if head is None or (clause := head.package_span) is None:
        return None
    rewrite = Rewrite(review).remove_comment(comment.span)
    rewrite.insert_lines(clause.file, clause.line, f"// {comment.text}")
    return rewrite.fix("Move it above the package clause")


def _type_below(package: Package, span: Span) -> TypeDecl | None:
    below = [
        (each.span.line, each.name)
        for each in package.types.values()
        if each.span and each.span.file == span.file and each.span.line > span.line
    ]
    return package.types[min(below)[1]] if below else None


def _next_type(review: Review, package: Package, span: Span) -> list[Use]:
    below = _type_below(package, span)
    use = review.types.get(Named(package.path, below.name)) if below else None
    return [use] if use else []


def _kinds(review: Review, package: Package) -> list[Use]:
    roots = (root for root in review.built.roots if root.package is package and not root.assumed)
    return [review.types[Named(package.path, root.declaration.name)] for root in roots]


def _plain_enum(review: Review, comment: MarkerComment, use: Use | None) -> None:
    if use is None or use.field or not use.owner.constants:
        return
    if use.schema is not None and "enum" not in use.schema:
        message = f"+enum is for openapi-gen. In the CRD, {use.path} accepts any string."
        values = ";".join(f'"{value}"' for value in dict.fromkeys(use.owner.constants))
        marker = f"+kubebuilder:validation:Enum={values}"
        fix = Rewrite(review).add_markers(use, marker).fix("List its constants in an Enum marker")
        is_valid = is_readable(marker, "type", review.release)
        _report(review, message, comment.span, use, fix if is_valid else None)


def _check_markers_of_kinds(review: Review) -> None:
    """`+kubebuilder:subresource:status` is a marker for types, but only a kind's counts."""
    for package in review.packages:
        kinds = {kind.owner.name: kind for kind in _kinds(review, package)}
        for name, declared in package.types.items() if kinds else ():
            target = kinds.get(re.sub("(Spec|Status|List)$", "", name))
            if target is None or name in kinds:
                continue
            for comment in declared.markers:
                known = CRD_MARKER.match(comment.text) and lookup(comment.text, "type")
                if known and not review.marked(target, known.name):
                    message = f"+{known.name} counts only on a kind, and is ignored on {name}."
                    use = review.types.get(Named(package.path, name))
                    _report(review, message, comment.span, use, _moved(review, comment, [target]))


def _check_plain_comments(review: Review) -> None:
    """Comments that are not markers at all: with no plus sign, or at the end of a Go line."""
    for use in review.declarations:
        span = use.declaration.span
        if span is None or use.schema is None:
            continue
        lines = review.lines(span.file)
        number = span.line - 1
        while number and lines[number - 1].lstrip().startswith(("//", "#", "@")):
            if "kubebuilder:" in lines[number - 1] and (found := _NO_PLUS.match(lines[number - 1])):
                place = Span(span.file, number, found.start(2) + 1, number, found.end(2) + 1)
                _no_plus(review, use, place, f"+{found[2]}")
            number -= 1
        line = lines[span.end_line - 1]
        if use.is_go and "+" in line and (found := _TRAILING.match(line)):
            place = Span(span.file, span.end_line, found.start(1) + 1, span.end_line, len(line) + 1)
            if is_readable(found[2], use.target, review.release):
                rewrite = Rewrite(review).remove_comment(place).add_markers(use, found[2])
                message = f"{found[2]} is ignored at the end of a line."
                fix = rewrite.fix(f"Move it above {use}")
                _report(review, message, place, use, fix)


def _no_plus(review: Review, use: Use, place: Span, text: str) -> None:
    known = lookup(text, use.target, review.release)
    if known and is_readable(text, use.target, review.release) and not review.has_marker(use, text):
        message = f"Without its plus sign, {known.name} is only a comment."
        fix = Rewrite(review).replace(place, text).fix("Add the plus sign")
        _report(review, message, place, use, fix)
