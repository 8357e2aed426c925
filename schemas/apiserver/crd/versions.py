"""The list of versions, and each one's schema, subresources, columns and selectable fields.

The server moves a part that is the same in every version up into `spec`, as v1beta1 had it, and
its errors name the part there.
"""

from collections.abc import Iterable, Iterator

import orjson

from schemas.apiserver.crd import SCHEMA_KEY, codes
from schemas.apiserver.crd.columns import column_problems, scale_problems, selectable_problems
from schemas.apiserver.crd.decoding import Decoded
from schemas.apiserver.crd.messages import listed, refusal
from schemas.apiserver.crd.schema import CheckedSchema, check_schema
from schemas.apiserver.crd.size import compact
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.formats import dns1035_label_problems
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text, value_at
from schemas.problems import Problem

WARNING_BYTES = 256
PARTS = ("schema", "subresources", "additionalPrinterColumns", "selectableFields")


def version_problems(decoded: Decoded, walked: dict[int, list[WrittenSchema]]) -> Iterator[Problem]:
    """Checks every version, and leaves each one's schemas in `walked` by its index."""
    spec = mapping(decoded.crd.get("spec"))
    versions = mappings(spec.get("versions"))
    yield from _version_list(versions)
    if spec.get("preserveUnknownFields"):
        message = (
            "v1 does not allow `preserveUnknownFields: true`. Remove it, and set "
            "`x-kubernetes-preserve-unknown-fields: true` in the schema where it is needed."
        )
        yield refusal(codes.VERSIONS, message, "spec", "preserveUnknownFields")
    compared = mappings(value_at(decoded.comparable, ("spec", "versions")))
    shared = {part for part in PARTS if _is_shared(compared, part)}
    cache: dict[tuple[bytes, bool], CheckedSchema] = {}
    for index, version in enumerate(versions):
        at, own = ("spec", "versions", index), f"spec.versions[{index}]"
        yield from (problem.below(at, own) for problem in _version(version))
        # Of a part that they share, the server reads the first version's copy.
        parts = {part: (versions[0] if part in shared else version).get(part) for part in PARTS}
        schema, checked = mapping(parts["schema"]).get(SCHEMA_KEY), None
        if isinstance(schema, dict):
            has_status = _has_status(versions, version, "schema" in shared)
            key = (b"" if "schema" in shared else compact(schema), has_status)
            checked = cache[key] = cache.get(key) or check_schema(schema, has_status)
            walked[index] = checked.nodes
            home = "spec.validation" if "schema" in shared else f"{own}.schema"
            for problem in checked.problems:
                yield problem.below((*at, "schema", SCHEMA_KEY), f"{home}.{SCHEMA_KEY}")
        found: dict[str, Iterable[Problem]] = {
            "subresources": scale_problems(mapping(parts["subresources"])),
            "additionalPrinterColumns": column_problems(
                mappings(parts["additionalPrinterColumns"])
            ),
            "selectableFields": _selectable(parts["selectableFields"], parts["schema"], shared),
        }
        is_paired = ("schema" in shared) == ("selectableFields" in shared)
        if parts["selectableFields"] and is_paired and checked and not checked.is_readable:
            message = "The server cannot look up selectable fields until the schema is mended."
            server = f"{'spec' if 'schema' in shared else own}.schema.{SCHEMA_KEY}"
            yield refusal(codes.SELECTABLE, message, *at, "selectableFields", server=server)
        for part, problems in found.items():
            home = "spec" if part in shared else own
            yield from (problem.below((*at, part), f"{home}.{part}") for problem in problems)


def _is_shared(versions: list[JsonObject], part: str) -> bool:
    if len(versions) < 2:
        return True
    # As JSON, since Python takes true for 1.
    first, *others = (compact(each.get(part), orjson.OPT_SORT_KEYS) for each in versions)
    return all(other == first for other in others)


def _has_status(versions: list[JsonObject], version: JsonObject, is_shared: bool) -> bool:
    namesake = next(each for each in versions if each.get("name") == version.get("name"))
    owners = versions if is_shared else [namesake]
    return any("status" in mapping(each.get("subresources")) for each in owners)


def _version_list(versions: list[JsonObject]) -> Iterator[Problem]:
    at = ("spec", "versions")
    names = [text(version.get("name")) for version in versions]
    stored = [text(version.get("name")) for version in versions if "storage" in version]
    if len(set(names)) < len(names):
        yield refusal(codes.VERSIONS, "Two versions have the same name. Rename one.", *at)
    if len(stored) != 1:
        message = f"Exactly one version must have `storage: true`, and {len(stored)} do."
        yield refusal(codes.VERSIONS, message if versions else "List at least one version.", *at)
    if len(stored) != 1 or "storage" not in versions[names.index(stored[0])]:
        message = "Without one storage version, the server cannot record how objects are stored."
        yield refusal(codes.VERSIONS, message, *at, server="status.storedVersions")
    if names and names[0] and dns1035_label_problems(names[0]):
        message = (
            "The first version's name also stands for the whole CRD, and is refused there too."
        )
        yield refusal(codes.VERSIONS, message, *at, 0, "name", server="spec.version")


def _version(version: JsonObject) -> Iterator[Problem]:
    if faults := dns1035_label_problems(text(version.get("name"))):
        message = f"A version's name, such as v1alpha1, {listed(faults)}."
        yield refusal(codes.VERSIONS, message, "name")
    if SCHEMA_KEY not in mapping(version.get("schema")):
        message = (
            f"Give the version a `schema.{SCHEMA_KEY}`. To accept anything, use `type: object` "
            "with `x-kubernetes-preserve-unknown-fields: true`."
        )
        yield refusal(codes.VERSIONS, message, "schema", SCHEMA_KEY)
    warning = version.get("deprecationWarning")
    if not isinstance(warning, str):
        return
    if "deprecated" not in version:
        message = "Only a version with `deprecated: true` can have a warning."
        yield refusal(codes.VERSIONS, message, "deprecationWarning")
    elif not (warning.isprintable() and 0 < len(warning.encode()) <= WARNING_BYTES):
        message = f"The warning must be one line of printable text, of 1 to {WARNING_BYTES} bytes."
        yield refusal(codes.VERSIONS, message, "deprecationWarning")


def _selectable(fields: JsonValue, holder: JsonValue, shared: set[str]) -> Iterator[Problem]:
    if not fields:
        return
    schema = mapping(holder).get(SCHEMA_KEY)
    if schema is None and not (holder == {} and {"schema", "selectableFields"} <= shared):
        yield refusal(codes.SELECTABLE, "Selectable fields need a schema. Give the version one.")
    elif "schema" in shared and "selectableFields" not in shared:
        message = (
            "The server refuses versions that all have one schema but differ in their selectable "
            "fields. List the same fields in each, or make the schemas differ."
        )
        yield refusal(codes.SELECTABLE, message)
    elif "selectableFields" in shared and "schema" not in shared:
        message = (
            "The server refuses versions that all list the same selectable fields but differ in "
            "their schemas. Make the lists differ, if only in their order."
        )
        yield refusal(codes.SELECTABLE, message)
    else:
        yield from selectable_problems(mappings(fields), mapping(schema))
