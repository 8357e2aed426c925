"""Merges a linked raw schema into a plain one, and records where each path came from.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/flatten.go and desc_visitor.go
"""

import re

from schemas import extensions, limits
from schemas.extensions import EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE, RULES
from schemas.generators import codes
from schemas.generators.builder.known_types import PLACEHOLDER
from schemas.generators.builder.raw_schema import ANNOTATIONS, PendingFinding, RawSchema, unwrapped
from schemas.generators.builder.result import Cycle, Member, Site
from schemas.generators.declarations import UNKNOWN_DOC, Named, Span
from schemas.generators.options import PreviewOptions
from schemas.json_types import JsonObject, JsonValue

# A level of fields is two levels of JSON, and the CRD around the schema adds a few more.
MAX_DEPTH = limits.NESTING // 2 - 10
# Over all the kinds of one preview. A field takes about three steps.
MAX_STEPS = 1_000_000
# Paths, descriptions and markers' values, which are written again at each use of a type.
MAX_CHARACTERS = 128 * limits.MIB

# Two equal values of these are one. Any other keyword that both sides set moves into allOf.
_MERGED_WHEN_EQUAL = {"type", "default", "format", "pattern", "nullable", "uniqueItems"}
_MERGED_WHEN_EQUAL |= {"exclusiveMaximum", "exclusiveMinimum", EMBEDDED, INT_OR_STRING, LIST_TYPE}
# The sentence terminals of Unicode that are in everyday use.
_STOPS = ".!?\u0589\u061f\u06d4\u0964\u0965\u203c\u203d\u2047-\u2049\u3002\uff01\uff0e\uff1f\uff61"
_TO_LAST_SENTENCE = f"(?s).+[{_STOPS}]"
_TO_LAST_WORD = re.compile(r".+(?=\s)", re.DOTALL)


class TooLarge(Exception):
    """The message is a clause that names the limit."""


class Flattener:
    def __init__(self, options: PreviewOptions, problems: list[PendingFinding]) -> None:
        release = options.release
        self._problems = problems
        self._description_length = options.max_description_length
        self._cuts_at_words = release.has("descriptions-are-cut-at-words")
        self._joins_rules = release.has("rules-of-field-and-type-are-joined")
        self._first_wins = {"enum"} if release.has("first-enum-wins") else set()
        self._last_wins = {PRESERVE, extensions.MAP_TYPE}
        if release.has("later-list-type-wins"):
            self._last_wins |= {LIST_TYPE, LIST_KEYS}
        self._merged_when_equal = set(_MERGED_WHEN_EQUAL)
        if release.has("equal-property-counts-merge"):
            self._merged_when_equal |= {"minProperties", "maxProperties"}
        # The paths whose description is not known, by the user's field that leads to them.
        self.undescribed: dict[Span | None, dict[str, None]] = {}
        # The problems that were reached in a schema, since the caller last emptied this.
        self.reached: set[PendingFinding] = set()
        self._steps = self._characters = 0
        self._sites: dict[str, Site] = {}
        self._conflicts: dict[tuple[Span | None, str], PendingFinding] = {}

    def flatten(self, root: RawSchema, span: Span | None) -> dict[str, Site]:
        self._sites = {}
        self._finish(root, "", None, span, 0)
        return self._sites

    def _finish(
        self, raw: RawSchema, path: str, member: Member | None, span: Span | None, depth: int
    ) -> JsonObject:
        if depth > MAX_DEPTH:
            raise TooLarge(f"its fields nest more than {MAX_DEPTH} deep")
        if len(self._sites) > limits.FIELDS_PER_KIND:
            raise TooLarge(f"it has more than {limits.FIELDS_PER_KIND:,} fields")
        self._step()
        if raw.member:
            member = raw.member
            if member.package.origin == "project":
                span = member.field.span or span
        if parts := raw.parts:
            raw = raw.copy()
            raw.parts = ()
            for part in parts:
                self._merge(raw, part)
        schema: JsonObject = {}
        site = Site(schema, member, span)
        self._sites.setdefault(path or ".", site)
        keywords, length = raw.keywords, self._description_length
        if keywords.get("description") == UNKNOWN_DOC:
            keywords = {key: value for key, value in keywords.items() if key != "description"}
            if length != 0:
                self.undescribed.setdefault(span, {})[path or "."] = None
        if raw.parts:
            keywords = keywords | {"allOf": raw.parts}
        for key in sorted(keywords):
            value = keywords[key]
            if isinstance(value, str) and (key != "description" or length is None):
                schema[key] = value
                self._characters += len(value)
            elif isinstance(value, RawSchema):
                below = path + ("[]" if key == "items" else "{}")
                schema[key] = self._finish(value, below, member, span, depth + 1)
            elif key == "properties" and isinstance(value, dict):
                prefix = f"{path}." if path else ""
                if value:
                    schema[key] = {
                        name: self._finish(value[name], prefix + name, member, span, depth + 1)
                        for name in sorted(value)
                    }
            elif key == "allOf" and raw.parts:
                schema[key] = [self._finish(each, path, member, span, depth + 1) for each in value]
            elif key == "description" and length is not None:
                if text := _shortened(str(value), length, self._cuts_at_words):
                    schema[key] = text
                    self._characters += len(text)
            elif value or key not in ("required", RULES):
                schema[key] = _unshared(unwrapped(value))
                self._characters += _weight(schema[key])
        self._characters += len(path)
        if self._characters > MAX_CHARACTERS:
            raise TooLarge(f"its types expand to more than {MAX_CHARACTERS // limits.MIB} MiB")
        for note in raw.notes:
            self._place(note, site, path)
        return schema

    def _place(self, note: PendingFinding | Cycle, site: Site, path: str) -> None:
        if isinstance(note, Cycle):
            if note.path is None:
                note.path, note.schema = path or ".", site.schema
            return
        self.reached.add(note)
        if note.placeholder:
            warning = f"{PLACEHOLDER} {note.placeholder}."
            described = site.schema.get("description")
            site.schema["description"] = f"{warning}\n{described}" if described else warning
            site.schema[PRESERVE] = True
        if note.path is not None:
            return
        note.path = ".".join(filter(None, (path, note.below))) or "."
        note.span = note.span or site.span
        if note.code is codes.TYPE_CONFLICT:
            self.reached.add(first := self._conflicts.setdefault((note.span, note.message), note))
            if first is note:
                self._problems.append(note)

    def _step(self) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise TooLarge(f"its types take more than {MAX_STEPS:,} steps to expand")

    def _merge(self, into: RawSchema, other: RawSchema) -> None:
        self._step()
        for part in other.parts:
            self._merge(into, part)
        if other.notes:
            into.notes = tuple({id(note): note for note in into.notes + other.notes}.values())
            self._steps += len(into.notes)
        own = into.keywords
        ours, theirs = {}, {}
        for key, value in other.keywords.items():
            if key in ANNOTATIONS:
                continue
            if key == "required":
                own[key] = sorted({*own.get(key, ()), *value})
                self._steps += len(own[key]) // 16
            elif key not in own or key in self._last_wins:
                own[key] = value
            elif key in self._first_wins or (key in self._merged_when_equal and own[key] == value):
                continue
            elif key == RULES and self._joins_rules:
                own[key] = [*value, *own[key]]
                self._steps += len(own[key])
            elif key == "properties":
                known = own[key]
                self._steps += len(value)
                own[key] = known | {k: self._joined(known.get(k), v) for k, v in value.items()}
            elif key == "additionalProperties":
                if isinstance(value, RawSchema):
                    own[key] = self._joined(RawSchema() if own[key] is True else own[key], value)
            elif key == "type":
                message = _two_types(own[key], value, other.reference)
                into.notes += (PendingFinding(codes.TYPE_CONFLICT, message, None),)
                self._steps += len(into.notes)
            else:
                ours[key], theirs[key] = own.pop(key), value
        if ours:
            into.parts += (RawSchema(ours), RawSchema(theirs))
            self._steps += len(into.parts)

    def _joined(self, first: RawSchema | None, second: RawSchema) -> RawSchema:
        if first is None:
            return second
        joined = first.copy()
        self._merge(joined, second)
        return joined


def _two_types(first: str, second: str, reference: Named | None) -> str:
    if reference is None:
        return f"Two fields of one name give it the types {first} and {second}."
    cause = "a Type marker"
    if second in ("array", "object"):
        # Since 0.23, which so fails on json.RawMessage and every other named []byte.
        cause = f"its Go type, a {'slice' if second == 'array' else 'map'}, or a Type marker"
    return (
        f"controller-gen fails: the schema of {reference.name} has the type {first}, "
        f"but {cause} makes it {second} here."
    )


def _weight(value: JsonValue) -> int:
    """Its text, and about the memory that a value takes."""
    if isinstance(value, dict):
        return _weight([*value, *value.values()])
    if isinstance(value, list):
        return 32 + sum(map(_weight, value))
    return 32 + (len(value) if isinstance(value, str) else 0)


def _unshared(value: object) -> JsonValue:
    """A copy, so that a patch to one field leaves the others of its type alone."""
    if isinstance(value, list):
        return [_unshared(each) for each in value]
    if isinstance(value, dict):
        return {key: _unshared(each) for key, each in value.items()}
    assert value is None or isinstance(value, str | int | float)
    return value


def _shortened(description: str, length: int, at_words: bool) -> str:
    """At most `length` bytes, cut at a sentence's end, or else at a word's with an ellipsis."""
    encoded = description.encode(errors="replace")
    if length < 0 or len(encoded) <= length:
        return description
    if length == 0:
        return ""
    kept = encoded[:length].decode(errors="ignore")
    if sentences := re.match(_TO_LAST_SENTENCE, kept):
        # controller-gen keeps only the first byte of the terminal.
        return sentences[0] if sentences[0][-1].isascii() else f"{sentences[0][:-1]}\ufffd"
    if at_words and (words := _TO_LAST_WORD.match(kept)):
        return f"{words[0]}..."
    # Each byte of a character that was cut in two is written as a replacement character.
    return kept + "\ufffd" * (length - len(kept.encode())) + ("..." if at_words else "")
