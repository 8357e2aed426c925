"""Follows `$ref`, allOf, anyOf and oneOf within one document. Nothing outside it is ever read."""

from urllib.parse import unquote

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Pointer
from schemas.findings import InputError
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at

JUNCTORS = ("allOf", "anyOf", "oneOf", "not")
COMPOSING = frozenset(("$ref", "allOf", "anyOf", "oneOf"))
_SHAPING = COMPOSING | {"properties", "items", "additionalProperties"}
_DEFINITION_HOMES: tuple[Pointer, ...] = (("definitions",), ("components", "schemas"), ("$defs",))


def ref_pointer(ref: str) -> Pointer:
    """The steps of the JSON Pointer after a reference's `#`."""
    steps = unquote(ref.partition("#")[2]).split("/")[1:]
    return tuple(step.replace("~1", "/").replace("~0", "~") for step in steps)


def ref_target(document: JsonValue, ref: str) -> JsonValue:
    """What a reference names in its own document, or None."""
    return value_at(document, ref_pointer(ref)) if ref == "#" or ref.startswith("#/") else None


def definitions_in(document: JsonValue) -> dict[Pointer, JsonValue]:
    """The named schemas of an OpenAPI or JSON Schema document. A pointer ends with the name."""
    return {
        (*home, name): definition
        for home in _DEFINITION_HOMES
        for name, definition in mapping(value_at(document, home)).items()
    }


def direct_ref(schema: JsonObject) -> str:
    """The schema's `$ref`, or the bare one that is alone in its allOf, as OpenAPI v3 has it."""
    if "$ref" in schema:
        return text(schema["$ref"])
    members = sequence(schema.get("allOf"))
    only = mapping(members[0]) if len(members) == 1 else {}
    return text(only.get("$ref")) if len(only) == 1 else ""


def followed(schema: JsonObject, document: JsonValue) -> JsonObject:
    """A copy of a schema's keywords, laid over those of its direct reference, and so on."""
    keywords, seen = dict(schema), set()
    while ref := direct_ref(keywords):
        del keywords["$ref" if "$ref" in keywords else "allOf"]
        if ref in seen:
            break
        seen.add(ref)
        keywords = mapping(ref_target(document, ref)) | keywords
    return keywords


def definition_of(schema: JsonObject, document: JsonValue) -> tuple[str | None, JsonObject]:
    """The last reference of the chain that a schema stands for, and the schema that it names."""
    last, seen = None, set()
    while (ref := _sole_ref(schema)) and ref not in seen:
        seen.add(ref)
        if len(seen) > limits.NESTING:
            message = f"More than {limits.NESTING} references in a row lead to `{ref}`."
            raise InputError(LIMIT_EXCEEDED.at(message))
        last, schema = ref, mapping(ref_target(document, ref))
    return last, schema


def _sole_ref(schema: JsonObject) -> str:
    """The `$ref` that a schema is, or that it wraps to add a description or a marker."""
    if ref := text(schema.get("$ref")):
        return ref
    if COMPOSING.isdisjoint(schema):
        return ""
    shaping = [each for each in map(mapping, _members(schema)[0]) if not _SHAPING.isdisjoint(each)]
    return text(shaping[0].get("$ref")) if len(shaping) == 1 else ""


def _members(schema: JsonObject) -> tuple[list[JsonValue], list[JsonValue]]:
    """The schemas that must all hold, and the alternatives of which one must."""
    binding = list(sequence(schema.get("allOf")))
    alternatives: list[JsonValue] = []
    for keyword in ("anyOf", "oneOf"):
        # `anyOf: [X, null]` is how JSON Schema says that X is optional.
        choices = [
            each for each in sequence(schema.get(keyword)) if mapping(each).get("type") != "null"
        ]
        (binding if len(choices) == 1 else alternatives).extend(choices)
    return binding, alternatives


class JoinedProperty(JsonObject):
    """A property that several parts of one schema declare."""

    def __init__(self, keyword: str, members: list[JsonValue]) -> None:
        super().__init__({keyword: members})
        self.identity = frozenset(map(id, members))


def flattened(schema: JsonObject, document: JsonValue) -> JsonObject:
    """One set of keywords for a schema and all that it is composed of. The nearest value wins.

    Alternatives add only their structure, since none of them need hold.
    """
    keywords: JsonObject = {}
    declared: dict[bool, dict[str, list[JsonValue]]] = {True: {}, False: {}}
    required: list[JsonValue] = []
    alternative_types: list[JsonValue] = []
    parts: list[tuple[JsonValue, bool]] = [(schema, True)]
    seen = set()
    for part, binding in parts:
        if not isinstance(part, dict) or id(part) in seen:
            continue
        seen.add(id(part))
        for name, child in mapping(part.get("properties")).items():
            declared[binding].setdefault(name, []).append(child)
        if binding:
            keywords = part | keywords
            required += sequence(part.get("required"))
        else:
            alternative_types += sequence(part.get("type")) or [part.get("type")]
            held = {key: part[key] for key in ("items", "additionalProperties") if key in part}
            keywords = held | keywords
        if not COMPOSING.isdisjoint(part):
            members, alternatives = _members(part)
            members.insert(0, ref_target(document, text(part.get("$ref"))))
            parts += [(each, binding) for each in members]
            parts += [(each, False) for each in alternatives]
    if properties := {
        name: JoinedProperty("allOf" if binding else "anyOf", found) if found[1:] else found[0]
        for binding in (False, True)
        for name, found in declared[binding].items()
    }:
        keywords["properties"] = properties
    if required:
        keywords["required"] = required
    keywords.setdefault("type", alternative_types)
    return keywords
