"""The CRD around the schemas: names, versions, subresources and columns.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/spec.go and crd/markers/crd.go
"""

import re
from collections.abc import Mapping
from copy import deepcopy

from schemas.findings import BLOCKING_GAPS
from schemas.generators import codes
from schemas.generators.builder.plurals import plural
from schemas.generators.builder.result import Build, Root
from schemas.generators.declarations import Stated
from schemas.generators.markers import Marker
from schemas.generators.markers.reader import Markers
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at
from schemas.not_generated import ANNOTATION

VERSION_ANNOTATION = "controller-gen.kubebuilder.io/version"
# controller-gen makes nothing of Python, though its markers and layout are followed.
PYTHON_VERSION_ANNOTATION = "crd-explorer/follows-controller-gen"
_SCALE_KEYS = {
    "selectorpath": "labelSelectorPath",
    "specpath": "specReplicasPath",
    "statuspath": "statusReplicasPath",
}
_NEED_THE_VERSION = ("subresource:status", "subresource:scale", "printcolumn", "selectablefield")


def make_crd(versions: list[tuple[Root, JsonObject]], result: Build) -> JsonObject | None:
    """The CRD for the versions of one kind, each with its schema. None if all are skipped."""
    first = versions[0][0]
    kind = first.declaration.name
    marked = [(r, s, result.markers.read(r.declaration.markers, "type")) for r, s in versions]
    entries = [
        _version(root, schema, markers)
        for root, schema, markers in marked
        if not _is_skipped(markers, result)
    ]
    if not entries:
        return None
    stated = [each for root, _ in versions if (each := _stated(root))]
    if stated and not any(entry["storage"] for entry in entries):
        max(entries, key=lambda entry: _maturity(text(entry["name"])))["storage"] = True
    _check_versions(entries, first, result)
    # Where versions disagree about names, the storage version is the best guess.
    every = sorted((m for _, _, m in marked), key=lambda m: "kubebuilder:storageversion" in m)
    resources = [m["kubebuilder:resource"] for m in every if "kubebuilder:resource" in m]
    names, scope = _names(kind, [marker for markers in resources for marker in markers])
    if any(_names(kind, markers[-1:]) != (names, scope) for markers in resources[:-1]) and any(
        _names(kind, resources[-1] + markers) != (names, scope) for markers in resources
    ):
        message = f"The versions of {kind} have different +kubebuilder:resource markers."
        result.report(codes.OUTPUT_VARIES, message, resources[-1][-1].comment.span)
    is_by_library = any(each.head is not None for each in stated)
    if stated and not resources:
        names = _stated_names({} if is_by_library else names, stated)
        scope = stated[-1].scope or scope
    metadata = _metadata([m for each in every for m in _all(each, "metadata")], result)
    annotation = VERSION_ANNOTATION if first.package.language == "go" else PYTHON_VERSION_ANNOTATION
    if not is_by_library:
        metadata.setdefault("annotations", {})[annotation] = result.options.release.version
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": _sorted({**metadata, "name": f"{names['plural']}.{first.group}"}),
        "spec": {"group": first.group, "names": names, "scope": scope, "versions": entries},
    }


def mark_not_generated(built: Build) -> None:
    """Takes controller-gen's name off the CRDs that the source does not generate, and says why."""
    # A fault that is in no one CRD, such as a marker that cannot be read, counts for all.
    faults = [f for f in built.findings if f.severity == "error" or f.code.gap in BLOCKING_GAPS]
    for crd in built.crds if faults else ():
        name = crd_name(crd)
        if own := [each for each in faults if name in built.affected_crds.get(each, (name,))]:
            annotations = mapping(mapping(crd["metadata"]).setdefault("annotations", {}))
            if annotations.pop(VERSION_ANNOTATION, None) is None:
                annotations.pop(PYTHON_VERSION_ANNOTATION, None)
            more = f" The preview has {len(own) - 1} more like it." if len(own) > 1 else ""
            annotations[ANNOTATION] = (
                "This source generates no such CRD. This is a draft, which may have placeholders "
                f"or lack fields. {own[0].message}{more}"
            )


def crd_name(crd: JsonValue) -> str:
    """The CRD's `metadata.name`, or nothing if it has none."""
    return text(value_at(crd, ("metadata", "name")))


def _stated(root: Root) -> Stated | None:
    return root.package.stated.get(root.declaration.name)


def _stated_names(names: JsonObject, stated: list[Stated]) -> JsonObject:
    """The last version decides, but each adds its short names."""
    for each in stated:
        short = [*sequence(names.get("shortNames")), *sequence(each.names.get("shortNames"))]
        names = names | each.names
        if short:
            names["shortNames"] = list(dict.fromkeys(map(text, short)))
    return _sorted(names)


def _maturity(version: str) -> tuple[int, str, int]:
    """v1alpha1, v1beta1, v1, v2alpha1: as kube-custom-resource picks the version to store."""
    found = re.fullmatch(r"v(\d{1,9})(?:(alpha|beta)(\d{0,9}))?", version)
    return (int(found[1]), found[2] or "stable", int(found[3] or 0)) if found else (0, "", 0)


def _all(markers: Markers, name: str) -> list[Marker]:
    return markers.get(f"kubebuilder:{name}", [])


def _sorted(values: Mapping[str, JsonValue]) -> JsonObject:
    return dict(sorted(values.items()))


def _is_skipped(markers: Markers, result: Build) -> bool:
    skips = _all(markers, "skipversion")
    if skips and (others := [name for name in _NEED_THE_VERSION if _all(markers, name)]):
        message = f"On some runs, +kubebuilder:{others[0]} fails on a version that is skipped."
        result.report(codes.OUTPUT_VARIES, message, skips[0].comment.span)
    return bool(skips)


def _version(root: Root, schema: JsonObject, markers: Markers) -> JsonObject:
    entry: JsonObject = {
        "name": root.version,
        "schema": {"openAPIV3Schema": schema},
        "served": not _all(markers, "unservedversion"),
        "storage": bool(_all(markers, "storageversion")),
    }
    if stated := _stated(root):
        entry |= deepcopy(stated.version or {})
    subresources = mapping(entry.get("subresources"))
    if columns := _all(markers, "printcolumn"):
        entry["additionalPrinterColumns"] = [_column(marker.value) for marker in columns]
    for marker in _all(markers, "subresource:scale"):
        given = marker.value
        subresources["scale"] = {key: given[x] for x, key in _SCALE_KEYS.items() if x in given}
    if _all(markers, "subresource:status"):
        subresources["status"] = {}
    if subresources or columns:
        entry["subresources"] = subresources
    if fields := _all(markers, "selectablefield"):
        entry["selectableFields"] = [{"jsonPath": marker.value["JSONPath"]} for marker in fields]
    if deprecations := _all(markers, "deprecatedversion"):
        entry["deprecated"] = True
        if "warning" in deprecations[-1].value:
            entry["deprecationWarning"] = deprecations[-1].value["warning"]
    return _sorted(entry)


def _column(arguments: JsonObject) -> JsonObject:
    kept = (key for key in arguments if arguments[key] or key in ("name", "type", "JSONPath"))
    return _sorted({key.replace("JSON", "json"): arguments[key] for key in kept})


def _check_versions(entries: list[JsonObject], root: Root, result: Build) -> None:
    if len(entries) == 1:
        entries[0]["storage"] = True
    kind, span = root.declaration.name, root.declaration.span
    if not any(entry["storage"] for entry in entries):
        message = f"{kind} has no storage version; mark one with +kubebuilder:storageversion."
        result.report(codes.VERSIONS_INVALID, message, span)
    if not any(entry["served"] for entry in entries):
        result.report(codes.VERSIONS_INVALID, f"No version of {kind} is served.", span)


def _names(kind: str, resources: list[Marker]) -> tuple[JsonObject, str]:
    names: JsonObject = {
        "kind": kind,
        "listKind": f"{kind}List",
        "plural": plural(kind),
        "singular": kind.lower(),
    }
    last: JsonObject = {}
    for marker in resources:
        last = marker.value
        names["plural"] = last.get("path") or names["plural"]
        names["singular"] = last.get("singular") or names["singular"]
    # The last marker resets these three, even where it does not mention them.
    for argument, key in (("shortName", "shortNames"), ("categories", "categories")):
        if last.get(argument):
            names[key] = list(sequence(last[argument]))
    return _sorted(names), text(last.get("scope")) or "Namespaced"


def _metadata(markers: list[Marker], result: Build) -> dict[str, JsonObject]:
    metadata: dict[str, JsonObject] = {}
    for marker in markers:
        for section, entries in marker.value.items():
            for entry in entries or ():
                key, equals, value = entry.partition("=")
                if equals:
                    metadata.setdefault(section, {})[key] = value
                else:
                    message = f"+kubebuilder:metadata needs key=value, not `{entry}`."
                    result.report(codes.MARKER_MISAPPLIED, message, marker.comment.span)
    return metadata
