"""What the types leave unsaid, as JSON patches for a preview and for kustomize."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

import orjson

from schemas import paths
from schemas.documents import write_yaml
from schemas.extensions import RULES
from schemas.findings import Finding
from schemas.generators.builder.assumed_roots import STANDARD_FIELDS
from schemas.generators.declarations import UNKNOWN_DOC
from schemas.generators.named_patches import SUFFIX
from schemas.generators.patches import MAX_COPIED_BYTES
from schemas.json_types import JsonObject, JsonValue
from schemas.models_from_crds import codes
from schemas.models_from_crds.markers import is_same
from schemas.models_from_crds.plan import Model
from schemas.models_from_crds.shapes import Shape
from schemas.words import first_few

SCHEMA = ("schema", "openAPIV3Schema")
_IDLE_WHEN_EMPTY = ("properties", "required", "enum", RULES)
_HEADINGS = {
    False: "# What no type or marker can say. Without this JSON patch the CRD acts otherwise.\n",
    True: "# This JSON patch restores the CRD's wording, and changes nothing that it does.\n",
}


class Change(NamedTuple):
    """One step from what the types give to what the CRD has."""

    op: Literal["add", "remove", "all"]
    pointer: tuple[str, ...]
    value: JsonValue = None
    # Whether the CRD acts the same without it.
    is_cosmetic: bool = False
    # For "all": the changes that make `value` here, which are the same wherever that is made.
    parts: "Sequence[Change]" = ()


def below(steps: tuple[str, ...], changes: Iterable[Change]) -> list[Change]:
    return [Change(each.op, steps + each.pointer, *each[2:]) for each in changes]


def differing(given: JsonObject, wanted: JsonObject) -> JsonObject:
    """The wanted keywords that are not given so."""
    return {
        key: value
        for key, value in wanted.items()
        if key not in given or not (given[key] is value or is_same(given[key], value))
    }


def corrections(given: JsonObject, wanted: JsonObject, unsaid: JsonObject) -> list[Change]:
    """Adds the `unsaid` keywords, and removes those that are given and not wanted."""
    # An empty list of anything says nothing, and an int-or-string needs no anyOf.
    added = [
        Change("add", (key,), value, value in ([], {}) and key in _IDLE_WHEN_EMPTY)
        for key, value in unsaid.items()
    ]
    return added + [Change("remove", (x,), None, x == "anyOf") for x in given if x not in wanted]


def redescribed(given: str | None, wanted: str) -> list[Change]:
    """`given` is None or `UNKNOWN_DOC` where it is not known to the letter."""
    if given == wanted:
        return []
    is_unknown = given in (None, UNKNOWN_DOC)
    added = [Change("add", ("description",), wanted or "-", True)] if wanted or is_unknown else []
    return added if wanted else [*added, Change("remove", ("description",), None, True)]


def of_fields(shape: Shape, required: Iterable[str], is_resource: bool) -> list[Change]:
    """Removes the fields that the schema does not declare, and restores `required`."""
    changes = [Change("remove", ("properties", name), None, True) for name in shape.undeclared]
    if is_resource and "properties" not in shape.written:
        changes = [Change("remove", ("properties",), None, True)]
    if (given := sorted(required)) != list(shape.required):
        # A resource has its standard fields whether they are required or not.
        missing = {*shape.required} - {*given, *(STANDARD_FIELDS if is_resource else ())}
        changes.append(Change("add", ("required",), [*shape.required], not missing))
    return changes


def patch_files(
    model: Model, stem: str, changes: Sequence[Change]
) -> tuple[dict[str, str], list[Finding]]:
    """By name, the files for changes to the CRD, in the order in which they are applied."""
    files, findings, crd = {}, [], model.crd
    index = list(crd.versions).index(model.version)
    tests: list[JsonObject] = [
        {"op": "test", "path": "/metadata/name", "value": crd.name},
        {"op": "test", "path": f"/spec/versions/{index}/name", "value": model.version},
    ]
    for is_cosmetic, code in ((False, codes.NEEDS_PATCH), (True, codes.COSMETIC_PATCH)):
        if not (own := [each for each in changes if each.is_cosmetic == is_cosmetic]):
            continue
        name = f"{stem}{'.cosmetic' * is_cosmetic}{SUFFIX}"
        files[name] = _HEADINGS[is_cosmetic] + write_yaml([*tests, *_operations(own)])
        what = first_few(dict.fromkeys(map(_subject, own)), 4)
        unnamed = ("", *(STANDARD_FIELDS if is_cosmetic else ()))
        places = [x for x in dict.fromkeys(map(_schema_path, own)) if x not in unnamed]
        where = f" at {first_few(places, 1)}" if places else ""
        message = f"{name} restores {what} in {crd.kind} {model.version}{where}."
        findings.append(crd.finding(code, message, next(iter(places), None)))
    return files, findings


def _operations(changes: Iterable[Change]) -> Iterator[JsonObject]:
    made_at: dict[int, str] = {}
    copied = 0
    for change in changes:
        path = "".join(f"/{x.replace('~', '~0').replace('/', '~1')}" for x in change.pointer)
        if change.op == "add":
            yield {"op": "add", "path": path, "value": change.value}
        elif change.op == "remove":
            yield {"op": "remove", "path": path}
        elif (
            (first := made_at.setdefault(id(change.parts), path)) != path
            and change.parts[1:]
            and (copied := copied + len(orjson.dumps(change.value))) < MAX_COPIED_BYTES
        ):
            yield {"op": "copy", "from": first, "path": path}
        else:
            yield from _operations(below(change.pointer, change.parts))


def _subject(change: Change) -> str:
    *above, last = change.pointer
    if change.op == "all" or (last == "description" and above[-1:] != ["properties"]):
        return "descriptions"
    if (
        change.pointer[5:] == ("properties", last)
        and change.is_cosmetic
        and last in STANDARD_FIELDS
    ):
        return "the standard fields"
    return f"the absence of {last}" if change.op == "remove" else last


def _schema_path(change: Change) -> str:
    if change.pointer[3:5] != SCHEMA:
        return ""
    path, steps = paths.ROOT, iter(change.pointer[5:])
    for step in steps:
        if step == "properties" and (name := next(steps, None)) is not None:
            path = paths.child(path, name)
        elif brackets := dict(paths.ELEMENTS).get(step):
            path = paths.element(path, brackets)
    return "" if path == paths.ROOT else path
