"""Converts a v1beta1 CRD to v1, and says what had to change."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass

from schemas.apiserver.crd import SCHEMA_KEY, V1
from schemas.apiserver.crd.identity import APPROVAL, lacks_approval
from schemas.apiserver.crd.keywords import non_atomic_marker
from schemas.apiserver.crd.messages import listed
from schemas.apiserver.crd.structural import DESCRIBING, HEADER_TYPES, NAME_FIELDS, metadata_extras
from schemas.apiserver.crd.versions import PARTS
from schemas.apiserver.crd.written_schema import TYPES, WrittenSchema, subschemas, walk
from schemas.check import codes
from schemas.documents import Pointer
from schemas.extensions import INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE
from schemas.json_types import JsonObject, mapping, mappings, names, text, value_at
from schemas.problems import Problem
from schemas.structural.references import JUNCTORS

# Each part of a version, and what v1beta1 calls it when all versions share it.
_SHARED = {part: part for part in PARTS} | {"schema": "validation"}
_KEPT_METADATA = ("name", "labels", "annotations", "finalizers", "ownerReferences")
_MEANT_TYPES = {"int": "integer", "bool": "boolean", "float": "number", "list": "array"}


@dataclass(frozen=True)
class Conversion:
    """A v1beta1 CRD, and the same CRD in v1."""

    crd: JsonObject
    # What begins to be pruned and what had to change, at pointers into the original.
    problems: list[Problem]
    original: JsonObject

    def origin(self, pointer: Pointer) -> Pointer:
        """Where the original has what the converted CRD has at a pointer."""
        if pointer[:3] == ("spec", "conversion", "webhook") and len(pointer) > 3:
            key = "webhookClientConfig" if pointer[3] == "clientConfig" else pointer[3]
            return ("spec", "conversion", key, *pointer[4:])
        if pointer[:2] != ("spec", "versions") or len(pointer) < 4:
            return pointer
        part, rest = str(pointer[3]), pointer[4:]
        if part == "additionalPrinterColumns" and rest[1:] == ("jsonPath",):
            rest = (rest[0], "JSONPath")
        if part in _SHARED and not value_at(self.original, pointer[:4]):
            return ("spec", _SHARED[part], *rest)
        return (
            (*pointer[:4], *rest) if value_at(self.original, pointer[:2]) else ("spec", "version")
        )


def convert(original: JsonObject) -> Conversion:
    """Converts a v1beta1 CRD that has been decoded."""
    old = deepcopy(mapping(original.get("spec")))
    written = mapping(original.get("metadata"))
    metadata: JsonObject = {key: deepcopy(written[key]) for key in _KEPT_METADATA if key in written}
    spec: JsonObject = {key: old[key] for key in ("group", "names") if key in old}
    spec["scope"] = old.get("scope", "Namespaced")
    spec["versions"] = versions = [_version(version, old) for version in _versions(old)]
    if "conversion" in old:
        spec["conversion"] = _conversion(mapping(old["conversion"]))
    crd: JsonObject = {"apiVersion": V1, "kind": "CustomResourceDefinition"}
    conversion = Conversion(crd | {"metadata": metadata, "spec": spec}, [], original)
    if lacks_approval(conversion.crd):
        annotations = mapping(metadata.setdefault("annotations", {}))
        annotations[APPROVAL] = "unapproved, converted from v1beta1"
        message = f"The group is protected, so the annotation {APPROVAL} now says `unapproved`."
        conversion.problems.append(Problem(codes.CONVERTED, message, ("spec", "group")))
    for index, version in enumerate(versions):
        at = conversion.origin(("spec", "versions", index, "schema", SCHEMA_KEY))
        schema = mapping(mapping(version.setdefault("schema", {})).setdefault(SCHEMA_KEY, {}))
        problems = _make_structural(schema)
        if old.get("preserveUnknownFields", True):
            problems += _keep_what_was_kept(schema)
        conversion.problems.extend(problem.below(at, "") for problem in problems)
    return conversion


def _versions(old: JsonObject) -> list[JsonObject]:
    only = [{"name": old["version"], "served": True, "storage": True}] if "version" in old else []
    return mappings(old.get("versions") or only)


def _version(written: JsonObject, old: JsonObject) -> JsonObject:
    version: JsonObject = {"name": "", "served": False, "storage": False, **written}
    for part, shared_as in _SHARED.items():
        if not version.get(part) and old.get(shared_as):
            version[part] = deepcopy(old[shared_as])
    for column in mappings(version.get("additionalPrinterColumns")):
        if "JSONPath" in column:
            column["jsonPath"] = column.pop("JSONPath")
    return version


def _conversion(old: JsonObject) -> JsonObject:
    if old.get("strategy") != "Webhook":
        return {"strategy": old.get("strategy", "None")}
    webhook = {
        "clientConfig": old.get("webhookClientConfig", {}),
        "conversionReviewVersions": old.get("conversionReviewVersions") or ["v1beta1"],
    }
    return {"strategy": "Webhook", "webhook": webhook}


def _keep_what_was_kept(root: JsonObject) -> list[Problem]:
    """Marks the places where pruning would lose whole values, and warns of the rest."""
    problems = []
    kept = f"The converted CRD sets `{PRESERVE}` to keep"
    declared = mapping(root.get("properties"))
    if PRESERVE not in root and (absent := [x for x in ("spec", "status") if x not in declared]):
        root[PRESERVE] = True
        for name in absent:
            message = f"`{name}` is not declared, so v1 would prune all of it. {kept} it."
            problems.append(Problem(codes.PRUNING_BEGINS, message, ("properties", name)))
    closed = 0
    for node in walk(root):
        if node.in_junctor or node.header_of:
            continue
        if node.keywords.get("additionalProperties") is True:
            del node.keywords["additionalProperties"]
            message = f"v1 would empty each object among these values. {kept} them."
        elif node.is_emptied:
            message = f"This object declares no fields, so v1 would store it as {{}}. {kept} them."
        else:
            closed += bool(node.keywords.get("properties")) and PRESERVE not in node.keywords
            continue
        node.keywords[PRESERVE] = True
        problems.append(node.problem(codes.PRUNING_BEGINS, message))
    if closed:
        objects = f"{closed:,} objects that list their" if closed > 1 else "object that lists its"
        message = (
            f"In the {objects} properties, any other field begins to be pruned. Dry-run your "
            "stored objects against the converted CRD to see what they would lose."
        )
        problems.insert(0, Problem(codes.PRUNING_BEGINS, message, ()))
    return problems


def _make_structural(root: JsonObject) -> list[Problem]:
    """Changes the schema in place, as far as that takes no judgement, and notes each change."""
    if not root:
        root |= {"type": "object", PRESERVE: True}
        message = (
            "There is no schema. v1 needs one, and prunes every field that it does not declare. "
            f"The converted CRD sets `{PRESERVE}` at the root to keep them all."
        )
        return [Problem(codes.PRUNING_BEGINS, message, ())]
    problems, pending = [], [WrittenSchema(root)]
    for node in pending:
        keywords = node.keywords
        changes = [*_resource(node), *_junctors(keywords), *_type(keywords), *_list(keywords)]
        problems += [node.problem(codes.CONVERTED, change) for change in changes]
        pending += (
            WrittenSchema(schema, node, steps)
            for steps, schema in subschemas(node.keywords)
            if steps[0] in ("properties", "items", "additionalProperties")
        )
    return problems


def _resource(node: WrittenSchema) -> Iterator[str]:
    schema = node.keywords
    if schema.pop("$schema", None):
        yield "Removed `$schema`."
    if not node.is_resource:
        return
    if "type" not in schema:
        schema["type"] = "object"
        yield "Added `type: object`."
    if schema.pop("additionalProperties", False) is not False:
        schema[PRESERVE] = True
        yield f"A resource cannot be a map, so `{PRESERVE}` replaces `additionalProperties`."
    properties = node.properties
    for name in HEADER_TYPES.keys() & properties.keys():
        mapping(properties[name])["type"] = HEADER_TYPES[name]
    metadata = mapping(properties.get("metadata"))
    if node.parent is None and metadata_extras(metadata):
        kept = {k: v for k, v in mapping(metadata.get("properties")).items() if k in NAME_FIELDS}
        properties["metadata"] = {"type": "object", **({"properties": kept} if kept else {})}
        yield "Removed what the schema says of metadata, which the server defines."


def _junctors(schema: JsonObject) -> Iterator[str]:
    for keyword in JUNCTORS:
        if keyword not in schema:
            continue
        branches = mappings([schema[keyword]] if keyword == "not" else schema[keyword])
        types = {branch.get("type") for branch in branches}
        is_bare = all(branch.keys() == {"type"} for branch in branches)
        if keyword in ("anyOf", "oneOf") and types == {"integer", "string"} and is_bare:
            is_usual_form = keyword == "anyOf" and branches[0]["type"] == "integer"
            if is_usual_form and schema.get(INT_OR_STRING):
                continue
            if "type" not in schema:
                del schema[keyword]
                schema[INT_OR_STRING] = True
                yield f"`{INT_OR_STRING}` replaces `{keyword}`."
                continue
        if "type" not in schema and keyword != "not" and len(types) == 1 and types <= set(TYPES):
            schema["type"] = types.pop()
        if not all([_only_restricts(branch, schema) for branch in branches]):  # noqa: C419
            del schema[keyword]
            # Its branches may have named fields that nothing else declares.
            if INT_OR_STRING not in schema and schema.get("type", "object") == "object":
                schema[PRESERVE] = True
            yield f"Removed `{keyword}`, which v1 cannot express. More values are now accepted."


def _only_restricts(branch: JsonObject, field: JsonObject) -> bool:
    """Drops what the branch merely repeats or describes. False if it declares something more."""
    for keyword in ("description", "title"):
        branch.pop(keyword, None)
    if branch.get("type") == field.get("type"):
        branch.pop("type", None)
    if branch.keys() & DESCRIBING or "metadata" in mapping(branch.get("properties")):
        return False
    declared = dict(subschemas(field))
    return all(
        _only_restricts(inner, field)
        if steps[0] in JUNCTORS
        else steps in declared and _only_restricts(inner, declared[steps])
        for steps, inner in subschemas(branch)
    )


def _type(schema: JsonObject) -> Iterator[str]:
    written = text(schema.get("type"))
    if written and written not in TYPES:
        del schema["type"]
        if (meant := _MEANT_TYPES.get(written.lower(), written.lower())) in TYPES:
            schema["type"] = meant
        yield f"v1 has no type `{written}`."
    if not schema.keys() & {"type", INT_OR_STRING, PRESERVE}:
        if schema.keys() & {"properties", "additionalProperties", "items"}:
            schema["type"] = "array" if "items" in schema else "object"
            yield f"Added `type: {schema['type']}`."
        else:
            schema[PRESERVE] = True
            yield f"This has no type, so `{PRESERVE}` lets it hold any value."
    if schema.get("type") == "array" and not schema.get("items"):
        schema["items"] = {PRESERVE: True}
        yield "Added `items` that may hold any value."


def _list(schema: JsonObject) -> Iterator[str]:
    items = schema.get("items")
    if not isinstance(items, dict):
        return
    if schema.get(LIST_TYPE) == "set" and (marker := non_atomic_marker(items)):
        items[marker] = "atomic"
        yield "Made the items of the set atomic."
    properties = mapping(items.get("properties"))
    optional = [
        key
        for key in names(schema.get(LIST_KEYS))
        if key not in names(items.get("required"))
        and key in properties
        and "default" not in mapping(properties[key])
    ]
    if optional:
        items["required"] = [*names(items.get("required")), *optional]
        yield f"Made {listed(f'`{key}`' for key in optional)} required, as the list's key."
