"""The schemas that controller-gen makes of Kubernetes' Go types, and how a CRD's copies differ."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from schemas.builtin.go_types import RELEASE
from schemas.embedded_types.copies import Copy
from schemas.generators.builder.flatten import Flattener
from schemas.generators.builder.go_schemas import GoSchemas
from schemas.generators.builder.raw_schema import Linker, PendingFinding
from schemas.generators.builder.result import Build
from schemas.generators.declarations import UNKNOWN_DOC, Named
from schemas.generators.go.bundled import bundled_package
from schemas.generators.library import Library
from schemas.generators.markers import MarkerReader
from schemas.generators.options import PreviewOptions
from schemas.json_types import JsonObject, JsonValue, mapping, text
from schemas.models_from_crds.markers import is_same
from schemas.models_from_crds.patches import Change, below, redescribed
from schemas.models_from_crds.shapes import Shape

_MINOR = int(RELEASE.partition(".")[2])
_NOT_KEYWORDS = ("description", "properties", "required")


@cache
def go_schema(named: Named) -> JsonObject | None:
    """Shared, so do not change it. A description that is not bundled is `UNKNOWN_DOC`."""
    options, problems = PreviewOptions(), list[PendingFinding]()
    result = Build(Library([], bundled_package), options, MarkerReader(options.release))
    if result.library.declaration(named) is None:
        return None
    schemas, flattener = GoSchemas(result, problems), Flattener(options, problems)
    sites = flattener.flatten(Linker(schemas.of_name, result.cycles).type(named, None), None)
    for path in flattener.undescribed.get(None, ()):
        sites[path].schema["description"] = UNKNOWN_DOC
    return None if problems or result.cycles else sites["."].schema


def go_type(copy: Copy) -> Named:
    return Named(copy.type.go_package, copy.type.name)


class Import(NamedTuple):
    """What one of Kubernetes' types gives in place of a shape, and how that must change."""

    keywords: JsonObject
    description: str
    changes: tuple[Change, ...]


class Imports:
    """Decides which shapes are imported."""

    def __init__(self, is_offered: Callable[[Copy], bool] = lambda _: True) -> None:
        self._is_offered = is_offered
        self._known: dict[Shape, Import | None] = {}

    def of(self, shape: Shape, copy: Copy) -> Import | None:
        if shape not in self._known:
            changes = _import_changes(shape, copy) if self._is_offered(copy) else None
            self._known[shape] = None
            if changes is not None:
                schema = mapping(go_schema(go_type(copy)))
                own = {key: each for key, each in schema.items() if key not in _NOT_KEYWORDS}
                self._known[shape] = Import(own, text(schema.get("description")), (*changes,))
        return self._known[shape]

    def takes(self, shape: Shape, copy: Copy) -> bool:
        return self.of(shape, copy) is not None


def _import_changes(shape: Shape, copy: Copy) -> list[Change] | None:
    """The changes to the Go type's descriptions that give the copy's. None if more differs.

    The copy may add keywords at its top, as a field's markers do.
    """
    if not copy.exact >> _MINOR & 1 or not (given := go_schema(go_type(copy))):
        return None
    wanted = {key: shape.written.get(key) for key in (*given, "required")}
    wanted = {key: value for key, value in wanted.items() if value is not None}
    changes = _descriptions(given | {"description": ""}, wanted | {"description": ""})
    if not changes:
        return changes
    parts = [each._replace(pointer=each.pointer[1:]) for each in changes]
    return [Change("all", ("properties",), wanted["properties"], True, parts)]


def _descriptions(given: JsonObject, wanted: JsonObject) -> list[Change] | None:
    if (given.keys() ^ wanted.keys()) - {"description"}:
        return None
    changes = redescribed(text(given.get("description")), text(wanted.get("description")))
    for key in sorted(given.keys() - {"description"}):
        own, other = given[key], wanted[key]
        pairs: dict[tuple[str, ...], tuple[JsonValue, JsonValue]]
        if key == "properties" and mapping(own).keys() == mapping(other).keys():
            pairs = {(key, x): (each, mapping(other)[x]) for x, each in mapping(own).items()}
        elif key in ("items", "additionalProperties") and isinstance(own, dict):
            pairs = {(key,): (own, other)}
        elif is_same(own, other):
            continue
        else:
            return None
        for steps, (one, another) in pairs.items():
            if (inner := _descriptions(mapping(one), mapping(another))) is None:
                return None
            changes += below(steps, inner)
    return changes
