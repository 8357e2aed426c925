"""Keywords as controller-gen's markers. Each marker is read back, and kept only if it is exact."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from schemas import extensions
from schemas.generators.builder.raw_schema import RawSchema, unwrapped
from schemas.generators.builder.schema_markers import apply_markers
from schemas.generators.declarations import MarkerComment
from schemas.generators.markers import MarkerReader
from schemas.generators.markers.table import DEFINITIONS, ITEMS, RULE, VALIDATION
from schemas.generators.options import PreviewOptions
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, sequence

RELEASE = PreviewOptions().release
_BARE = re.compile(r"(?!(true|false)$)[A-Za-z][A-Za-z0-9]*(-[A-Za-z]+)*")
_VALIDATIONS = {
    each.keyword: each
    for each in DEFINITIONS
    if each.name.startswith(ITEMS) and each.keyword is not None
}
# Some markers need those before them. Otherwise this is how people order them.
_ORDER = (
    *("type", extensions.INT_OR_STRING, "format", "title", "enum", "minimum", "exclusiveMinimum"),
    *("maximum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern"),
    *("minItems", "maxItems", "uniqueItems", "minProperties", "maxProperties"),
    *(extensions.LIST_TYPE, extensions.LIST_KEYS, extensions.MAP_TYPE, extensions.PRESERVE),
    *(extensions.EMBEDDED, "nullable", "default", "example", "externalDocs", extensions.RULES),
)

Target = Literal["field", "type", "items"]


class Marked(NamedTuple):
    """Some keywords as markers, and those of them that no marker says."""

    lines: list[str]
    unsaid: JsonObject


class MarkerWriter:
    """Writes markers, and remembers them, as most keywords recur."""

    def __init__(self) -> None:
        self._reader = MarkerReader(RELEASE)
        self._known: dict[str, Marked] = {}

    def write(self, keywords: JsonObject, target: Target, seen: JsonObject) -> Marked:
        """`seen` is what the generator knows of the schema when it applies the markers."""
        if not keywords:
            return Marked([], {})
        key = repr((keywords, target, seen))
        if key not in self._known:
            self._known[key] = self._write(keywords, target, dict(seen))
        return self._known[key]

    def _write(self, keywords: JsonObject, target: Target, schema: JsonObject) -> Marked:
        lines, unsaid = [], dict(keywords)
        for key in (each for each in _ORDER if each in keywords):
            for choice in _spellings(key, keywords[key], target, schema):
                if self._gives(choice, target, schema, key, keywords[key]):
                    lines += choice
                    schema[key] = unsaid.pop(key)
                    break
        return Marked(lines, unsaid)

    def _gives(
        self, lines: list[str], target: Target, schema: JsonObject, key: str, value: JsonValue
    ) -> bool:
        raw = RawSchema({name: each for name, each in schema.items() if name != key})
        if target == "items":
            raw = RawSchema({"type": "array", "items": raw})
        comments = map(MarkerComment, lines)
        markers = self._reader.read(comments, "type" if target == "type" else "field")
        if apply_markers(raw, markers, RELEASE):
            return False
        given = (raw.keywords["items"] if target == "items" else raw).keywords
        return key in given and is_same(unwrapped(given[key]), value)


def is_same(one: object, other: object) -> bool:
    """Equal as JSON, in which true is not 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _spellings(
    key: str, value: JsonValue, target: Target, schema: JsonObject
) -> Iterator[list[str]]:
    """The markers that may give a keyword, the most usual first."""
    if key == extensions.PRESERVE and target != "items":
        yield ["+kubebuilder:pruning:PreserveUnknownFields"]
    elif definition := _VALIDATIONS.get(key):
        name = f"+{definition.name.replace(ITEMS, ITEMS if target == 'items' else VALIDATION)}"
        if key == extensions.RULES:
            yield [f"{name}:{arguments(rule, RULE)}" for rule in mappings(value)]
        elif key == "enum":
            yield [f"{name}={';'.join(map(argument, sequence(value)))}"]
        else:
            yield [f"{name}={argument(value)}" if definition.arguments else name]
    elif target == "items":
        return
    elif key == extensions.LIST_TYPE:
        yield [f"+listType={argument(value)}"]
    elif key == extensions.LIST_KEYS:
        yield [f"+listMapKey={argument(each)}" for each in sequence(value)]
    elif key == extensions.MAP_TYPE:
        name = "mapType" if "additionalProperties" in schema else "structType"
        yield [f"+{name}={argument(value)}"]
    elif key == "nullable":
        yield ["+nullable"]
    elif key == "externalDocs":
        yield [f"+kubebuilder:externalDocs:{arguments(mapping(value), ('url', 'description'))}"]
    else:
        if key != "default" or value == {} or not isinstance(value, dict | list):
            yield [f"+kubebuilder:{key}={argument(value)}"]
        if key == "default":
            yield [f"+default={json.dumps(value)}"]


def arguments(values: JsonObject, order: Iterable[str]) -> str:
    """Named arguments, as in `rule="…",message="…"`."""
    return ",".join(f"{name}={argument(values[name])}" for name in order if name in values)


def argument(value: JsonValue) -> str:
    """A value in the grammar of markers."""
    if isinstance(value, dict):
        pairs = (f"{quoted(key)}:{argument(each)}" for key, each in value.items())
        return f"{{{','.join(pairs)}}}"
    if isinstance(value, list):
        return f"{{{','.join(map(argument, value))}}}"
    if not isinstance(value, str):
        return json.dumps(value)
    if _BARE.fullmatch(value):
        return value
    is_raw = ('"' in value or "\\" in value) and "`" not in value and value.isprintable()
    return f"`{value}`" if is_raw else quoted(value)


def quoted(text: str) -> str:
    """A string literal on one line, which Go and Python read alike."""
    text = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{text if text.isprintable() else "".join(map(escaped, text))}"'


def escaped(character: str) -> str:
    """The character, or its escape if it cannot be seen."""
    if character.isprintable():
        return character
    code = 0xFFFD if "\ud800" <= character <= "\udfff" else ord(character)
    if character in "\n\t":
        return ascii(character)[1:-1]
    return f"\\u{code:04x}" if code < 1 << 16 else f"\\U{code:08x}"
