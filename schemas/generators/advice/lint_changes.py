"""Writes the changes of a lint rule's fix as edits of Go or Python."""

import json
import re
from collections.abc import Callable

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import LIST_KEYS, MAP_TYPE
from schemas.findings import Fix
from schemas.generators.advice.keywords import on_items
from schemas.generators.advice.review import FieldLevel, Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.uses import Use
from schemas.generators.declarations import Named, Span, Struct
from schemas.generators.markers.table import DEFINITIONS, ITEMS, VALIDATION
from schemas.json_types import JsonValue, names, sequence
from schemas.lint import changes
from schemas.lint.changes import Change, LintFix

_REQUIRED = ("required", "k8s:required", f"{VALIDATION}Required")
_OPTIONAL = ("optional", "k8s:optional", f"{VALIDATION}Optional")
_MARKER_OF = {
    each.keyword: each.name for each in reversed(DEFINITIONS) if not each.name.startswith(ITEMS)
} | {"default": "kubebuilder:default"}
_COMMENT = re.compile(r"\s*(?://|#)\s*(.*)")
_JSON_TAG = re.compile(r'(?<![\w-])json:"([^"]*)"')


class _Unwritable(Exception):
    """A change has no place in the user's own source."""


def source_fix(
    review: Review,
    kind: Use | None,
    level_of: Callable[[WrittenSchema], FieldLevel | None],
    fix: LintFix,
) -> Fix:
    """The fix with its edits, or with none if any of its changes cannot be written."""
    writer, made = _Writer(review, kind, level_of), None
    try:
        for change in fix.changes:
            writer.write(change)
        made = writer.rewrite.fix(fix.title.replace(*writer.respelling))
    except _Unwritable:
        pass
    return (made or Fix(fix.title))._replace(is_safe=fix.is_safe)


class _Writer:
    def __init__(
        self,
        review: Review,
        kind: Use | None,
        level_of: Callable[[WrittenSchema], FieldLevel | None],
    ) -> None:
        self._review, self._kind, self._level_of = review, kind, level_of
        self.rewrite = Rewrite(review)
        # A type with its package's path, and as its file writes it.
        self.respelling = "", ""

    def write(self, change: Change) -> None:
        rewrite = self.rewrite
        match change:
            case changes.EnableStatus():
                rewrite.add_markers(self._root(), "+kubebuilder:subresource:status")
            case changes.SetKeyword(field, keyword, value):
                self._set(field, keyword, value)
            case changes.RemoveKeyword(field, keyword):
                if not (markers := self._level(field).setting(keyword)):
                    raise _Unwritable
                rewrite.remove_markers(markers)
            case changes.AddRule(field, rule, message):
                arguments = f"rule={_quoted(rule)},message={_quoted(message)}"
                self._add(field, [f"+{VALIDATION}XValidation:{arguments}"])
            case changes.SetRequired(field, is_required):
                self._require(self._level(field).use, is_required)
            case changes.SetFirstWord(field, old, new):
                self._reword(self._level(field).use, old, new)
            case changes.CopyField():
                raise _Unwritable
            case changes.AddMarker(field, text):
                rewrite.add_markers(self._use(field), text)
            case changes.RemoveMarker(field, text):
                comments = self._use(field).declaration.markers
                rewrite.remove_comment(next((x.span for x in comments if x.text == text), None))
            case changes.SetGoType(field, spelling):
                rewrite.set_type(self._go_field(field), spelling)
            case changes.MakePointer(field):
                self._make_pointer(self._go_field(field))
            case changes.SetJsonOptions(field, add, remove):
                self._retag(self._go_field(field), add, remove)

    def _reword(self, use: Use, old: str, new: str) -> None:
        """Edits the comment above a declaration, in its first line that is not a marker."""
        if (span := use.declaration.span) is None:
            raise _Unwritable
        lines, first = self._review.lines(span.file), None
        for number in range(span.line - 1, 0, -1):
            if not (comment := _COMMENT.match(lines[number - 1])):
                break
            if comment[1] and not comment[1].startswith("+"):
                first = number, comment
        if not (first and re.match(rf"{re.escape(old)}\b", first[1][1])):
            raise _Unwritable
        line, column = first[0], first[1].start(1) + 1
        self.rewrite.replace(Span(span.file, line, column, line, column + len(old)), new)

    def _make_pointer(self, use: Use) -> None:
        span = use.declaration.type_span
        written = f"*{self._review.text(span)}" if span else ""
        self.rewrite.replace(span, written)
        if written and "\n" not in written:
            spelling = self._review.library.spelling(use.declaration.type, use.package.path)
            self.respelling = f"*{spelling}", written

    def _root(self) -> Use:
        if self._kind is None or any(
            root.assumed and root.declaration is self._kind.owner
            for root in self._review.built.roots
        ):
            raise _Unwritable
        return self._kind

    def _level(self, field: WrittenSchema) -> FieldLevel:
        if (level := self._level_of(field)) is None:
            raise _Unwritable
        return level

    def _use(self, field: WrittenSchema) -> Use:
        return self._level(field).use if field.parent else self._root()

    def _go_field(self, field: WrittenSchema) -> Use:
        if not (use := self._level(field).use).is_go:
            raise _Unwritable
        return use

    def _set(self, field: WrittenSchema, keyword: str, value: JsonValue) -> None:
        level = self._level(field)
        is_struct = keyword == MAP_TYPE and isinstance(level.expr, Struct)
        markers = _markers("structType" if is_struct else _MARKER_OF.get(keyword), keyword, value)
        if old := level.setting(keyword):
            is_on_items = old[0].definition.name.startswith(ITEMS)
            written = map(on_items, markers) if is_on_items else markers
            self.rewrite.replace_marker(old[0].comment, *written).remove_markers(old[1:])
        elif keyword in ("default", "nullable"):
            if level.depth:
                raise _Unwritable
            self.rewrite.add_markers(level.use, *markers)
        else:
            # controller-gen does not look inside a dependency's type to see what a marker is on.
            is_unseen = isinstance(level.expr, Named) and level.use.is_go
            if is_unseen and markers[0].startswith(f"+{VALIDATION}") and not level.setting("type"):
                declared = field.keywords.get("type")
                markers[:0] = [f"+{VALIDATION}Type={declared}"] if declared else []
            self._add(field, markers)

    def _add(self, field: WrittenSchema, markers: list[str]) -> None:
        """Puts markers on the user's named type if there is one, and otherwise on the field."""
        if field.parent is None:
            self.rewrite.add_markers(self._root(), *markers)
            return
        level = self._level(field)
        if level.types and (level.use.is_go or isinstance(level.expr, Struct)):
            self.rewrite.add_markers(level.types[-1], *markers)
        elif level.depth == 0:
            self.rewrite.add_markers(level.use, *markers)
        elif level.depth == 1 and field.steps == ("items",) and VALIDATION in markers[-1]:
            self._add(field.parent, list(map(on_items, markers)))
        else:
            raise _Unwritable

    def _require(self, use: Use, is_required: bool) -> None:
        contrary = _OPTIONAL if is_required else _REQUIRED
        marker = "+required" if is_required else "+optional"
        if old := [each for name in contrary for each in self._review.marked(use, name)]:
            self.rewrite.replace_marker(old[0].comment, marker).remove_markers(old[1:])
        else:
            self.rewrite.add_markers(use, marker)

    def _retag(self, use: Use, add: tuple[str, ...], remove: tuple[str, ...]) -> None:
        span = use.field.tag_span if use.field else None
        written = self._review.text(span) if span else ""
        if not (found := _JSON_TAG.search(written)):
            raise _Unwritable
        name, *options = found[1].split(",")
        kept = dict.fromkeys(each for each in (*options, *add) if each not in remove)
        tag = ",".join([name, *kept])
        self.rewrite.replace(span, written[: found.start(1)] + tag + written[found.end(1) :])


def _markers(name: str | None, keyword: str, value: JsonValue) -> list[str]:
    """The markers that give a keyword a value."""
    if name is None:
        raise _Unwritable
    if keyword == LIST_KEYS:
        return [f"+{name}={key}" for key in names(value)]
    if keyword == "enum":
        return [f"+{name}={';'.join(map(_quoted, sequence(value)))}"]
    if keyword == "pattern" and isinstance(value, str) and value.isprintable() and "`" not in value:
        return [f"+{name}=`{value}`"]
    if isinstance(value, dict | list) and value != {}:
        return [f"+default={_quoted(value)}"]
    if keyword != "default" and isinstance(value, str) and value.isalnum():
        return [f"+{name}={value}"]
    is_flag = value is True and keyword.startswith(("x-", "nullable"))
    return [f"+{name}" if is_flag else f"+{name}={_quoted(value)}"]


def _quoted(value: JsonValue) -> str:
    return json.dumps(value, ensure_ascii=False)
