"""What each marker does to a schema.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/markers/validation.go and topology.go
"""

import json
import re
from collections.abc import Iterator
from itertools import combinations

from schemas.extensions import INT_OR_STRING, LIST_KEYS, LIST_TYPE, MAP_TYPE, RULES
from schemas.generators import codes
from schemas.generators.builder.raw_schema import FromMarker, PendingFinding, RawSchema, unwrapped
from schemas.generators.markers import Marker
from schemas.generators.markers.reader import Markers
from schemas.generators.markers.table import ITEMS, VALIDATION
from schemas.generators.releases import GeneratorRelease
from schemas.json_types import JsonObject

ONE_OF = {
    f"{VALIDATION}AtMostOneOf": ("<= 1", "at most one of the fields in [{}] may be set"),
    f"{VALIDATION}ExactlyOneOf": ("== 1", "exactly one of the fields in [{}] must be set"),
    f"{VALIDATION}AtLeastOneOf": (">= 1", "at least one of the fields in [{}] must be set"),
}
_CHOICES = {LIST_TYPE: ("atomic", "set", "map"), MAP_TYPE: ("atomic", "granular")}
_BOUNDS = ("maximum", "minimum", "multipleOf")
_REASONS = ("FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate")
_LEAST = {"string": "minLength", "array": "minItems", "object": "minProperties"}
_URL = re.compile(r"(/|[a-zA-Z][a-zA-Z0-9+.-]*:(?!//[^/?]* ))[^\x00-\x1f\x7f]*|\*")


class _Misapplied(Exception):
    """The message is a clause that follows the marker's name."""


def apply_markers(
    raw: RawSchema,
    markers: Markers,
    release: GeneratorRelease,
    constants: tuple[str, ...] | None = None,
) -> list[PendingFinding]:
    """Changes `raw`. `constants` are those of a string type, and None for anything else."""
    every = [marker for group in markers.values() for marker in group if marker.definition.keyword]
    ordered = sorted(every, key=lambda marker: (_rank(marker), marker.definition.keyword != "type"))
    problems = [] if len(ordered) < 2 else list(_order_matters(ordered, raw))
    for marker in ordered:
        name = marker.definition.name
        try:
            target = _items(raw) if name.startswith(ITEMS) else raw
            if name == f"{ITEMS}Enum" and not release.has("items-take-an-enum"):
                raise _Misapplied(f"crashes controller-gen {release.version}")
            _check_type(target, marker, release)
            _apply(target, marker, release, constants)
        except _Misapplied as error:
            # Nothing is known about a placeholder, and it has a finding already.
            if not raw.is_placeholder:
                message, span = f"+{name} {error}.", marker.comment.span
                problems.append(PendingFinding(codes.MARKER_MISAPPLIED, message, span))
    if "k8s:required" in markers and release.has("k8s-required-means-not-empty"):
        otherwise = "minProperties" if raw.reference else None
        if least := _LEAST.get(raw.keywords.get("type", ""), otherwise):
            raw.keywords.setdefault(least, 1)
    return problems


def _rank(marker: Marker) -> tuple[bool, int]:
    return marker.definition.name.startswith(ITEMS), marker.definition.priority


def _order_matters(markers: list[Marker], raw: RawSchema) -> Iterator[PendingFinding]:
    """controller-gen takes the different markers of one rank in random order."""
    for first, second in combinations({m.definition.name: m for m in markers}.values(), 2):
        one, other = first.definition, second.definition
        if _rank(first) != _rank(second):
            continue
        if one.keyword == other.keyword and first.value != second.value:
            outcome = f"{one.keyword} differs between runs"
        elif one.keyword == "type" and other.needs and raw.keywords.get("type") != first.value:
            outcome = "it fails on some runs; move the second to the type's declaration"
        else:
            continue
        message = (
            f"controller-gen applies +{one.name} and +{other.name} in either order, so {outcome}."
        )
        yield PendingFinding(codes.OUTPUT_VARIES, message, second.comment.span)


def _items(raw: RawSchema) -> RawSchema:
    items = raw.keywords.get("items")
    if raw.keywords.get("type") != "array" or not isinstance(items, RawSchema):
        raise _Misapplied(f"needs a list{_found_instead(raw)}")
    copy = raw.keywords["items"] = items.copy()
    return copy


def _check_type(raw: RawSchema, marker: Marker, release: GeneratorRelease) -> None:
    needs, keywords = marker.definition.needs, raw.keywords
    if not needs or keywords.get("type", "") in needs or raw.is_placeholder:
        return
    suits_either = marker.definition.keyword == "pattern" or release.has(
        "int-or-string-has-a-length"
    )
    if not ("string" in needs and keywords.get(INT_OR_STRING) and suits_either):
        raise _Misapplied(f"needs the type {' or '.join(filter(None, needs))}{_found_instead(raw)}")


def _found_instead(raw: RawSchema) -> str:
    found = raw.keywords.get("type")
    if raw.reference and found in (None, "array"):
        return (
            f", and controller-gen does not look inside {raw.reference.name} to find one; "
            f"move the marker to that type{'' if found else f' or add +{VALIDATION}Type'}"
        )
    return f", not {found}" if found else ", and the schema has no type"


def _apply(
    raw: RawSchema, marker: Marker, release: GeneratorRelease, constants: tuple[str, ...] | None
) -> None:
    keywords = raw.keywords
    name, keyword, value = marker.definition.name, marker.definition.keyword, marker.value
    assert keyword
    if keyword == RULES:
        if value:
            keywords[RULES] = [*keywords.get(RULES, ()), _rule(marker, release)]
    elif name == "k8s:enum":
        if constants is None:
            raise _Misapplied("belongs on the declaration of a string type")
        if not constants:
            raise _Misapplied("found no string constants of this type")
        keywords.update(type="string", enum=sorted(constants, key=_as_go_writes_json))
    elif keyword in ("default", "example"):
        if name == "kubebuilder:default" and value == {} and keywords.get("type") == "array":
            value = []
        if value is not None:
            keywords[keyword] = FromMarker(value)
    elif keyword == LIST_TYPE:
        keywords[keyword] = FromMarker(_checked(keyword, marker, keywords.get("type")))
    elif keyword == LIST_KEYS:
        if unwrapped(keywords.get(LIST_TYPE)) != "map":
            raise _Misapplied("needs +listType=map beside it")
        keys = keywords.get(keyword, [])
        if value not in keys or not release.has("list-map-keys-are-unique"):
            keywords[keyword] = [*keys, value]
    else:
        value = _checked(keyword, marker, keywords.get("type"))
        if value is None or value is False or value == "":
            keywords.pop(keyword, None)
        else:
            keywords[keyword] = value


def _checked(keyword: str, marker: Marker, schema_type: str | None) -> object:
    """The marker's value as the keyword's, if controller-gen takes it."""
    value = marker.value
    if keyword in _CHOICES and value not in _CHOICES[keyword]:
        raise _Misapplied(f"must be {' or '.join(_CHOICES[keyword])}, not `{value}`")
    if keyword in _BOUNDS and schema_type == "integer" and value != int(value):
        raise _Misapplied(f"must be a whole number on an integer, not {value}")
    if keyword == "title" and not isinstance(value, str):
        raise _Misapplied("must be a string; put it in quotes")
    if keyword != "externalDocs":
        return value
    if not _URL.fullmatch(value["url"]):
        raise _Misapplied(f"needs an absolute URL, not `{value['url']}`")
    return {key: text for key, text in sorted(value.items()) if text}


def _as_go_writes_json(text: str) -> str:
    written = json.dumps(text, ensure_ascii=False)
    return re.sub("[<>&]", lambda found: f"\\u{ord(found[0]):04x}", written)


def _rule(marker: Marker, release: GeneratorRelease) -> JsonObject:
    name, value = marker.definition.name, marker.value
    if name == "k8s:immutable":
        return {"message": "field is immutable", "rule": "self == oldSelf"}
    if name in ONE_OF:
        comparison, message = ONE_OF[name]
        tests = [f"has(self.{field})" for field in value]
        if not release.has("one-of-rules-are-sums"):
            rule = f"[{','.join(tests)}].filter(x,x==true).size() {comparison}"
        elif comparison == ">= 1":
            rule = "||".join(tests)
        else:
            rule = f"{'+'.join(f'({test}?1:0)' for test in tests)} {comparison}"
        return {"message": message.format(" ".join(value)), "rule": rule}
    if value.get("reason") and value["reason"] not in _REASONS:
        raise _Misapplied(f"has the reason `{value['reason']}`, not one of {', '.join(_REASONS)}")
    return {key: each for key, each in sorted(value.items()) if each != "" or key == "rule"}
