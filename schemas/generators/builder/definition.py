"""The CRD around the schemas: names, versions, subresources and columns."""

from typing import Any

from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators.builder.plurals import plural
from schemas.generators.builder.result import Root
from schemas.generators.markers import Marker, MarkerReader, Markers
from schemas.generators.releases import Release

STAMP = "controller-gen.kubebuilder.io/version"
# controller-gen makes nothing of Python, though its markers and layout are followed.
PYTHON_STAMP = "crd-explorer/follows-controller-gen"
_SCALE_KEYS = {
    "selectorpath": "labelSelectorPath",
    "specpath": "specReplicasPath",
    "statuspath": "statusReplicasPath",
}
_NEED_THE_VERSION = ("subresource:status", "subresource:scale", "printcolumn", "selectablefield")


def definition(
    versions: list[tuple[Root, dict[str, Any]]],
    reader: MarkerReader,
    release: Release,
    findings: list[Finding],
) -> dict[str, Any] | None:
    """The CRD for the versions of one kind, each with its schema. None if all are skipped."""
    first = versions[0][0]
    kind = first.declaration.name
    marked = [(r, s, reader.read(r.declaration.markers, "type")) for r, s in versions]
    entries = [
        _version(root, schema, markers)
        for root, schema, markers in marked
        if not _is_skipped(markers, findings)
    ]
    if not entries:
        return None
    _check_versions(entries, first, findings)
    # Where versions disagree about names, the storage version is the best guess.
    every = sorted((m for _, _, m in marked), key=lambda m: "kubebuilder:storageversion" in m)
    resources = [m["kubebuilder:resource"] for m in every if "kubebuilder:resource" in m]
    names, scope = _names(kind, [marker for markers in resources for marker in markers])
    if any(_names(kind, markers[-1:]) != (names, scope) for markers in resources[:-1]) and any(
        _names(kind, resources[-1] + markers) != (names, scope) for markers in resources
    ):
        message = f"The versions of {kind} have different +kubebuilder:resource markers."
        findings.append(codes.at(codes.OUTPUT_VARIES, message, resources[-1][-1].comment.span))
    metadata = _metadata([m for each in every for m in _all(each, "metadata")], findings)
    stamp = STAMP if first.package.language == "go" else PYTHON_STAMP
    metadata.setdefault("annotations", {})[stamp] = release.version
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": _sorted(metadata | {"name": f"{names['plural']}.{first.group}"}),
        "spec": {"group": first.group, "names": names, "scope": scope, "versions": entries},
    }


def _all(markers: Markers, name: str) -> list[Marker]:
    return markers.get(f"kubebuilder:{name}", [])


def _sorted(values: dict[str, Any]) -> dict[str, Any]:
    return {key: values[key] for key in sorted(values)}


def _is_skipped(markers: Markers, findings: list[Finding]) -> bool:
    skips = _all(markers, "skipversion")
    if skips and (others := [name for name in _NEED_THE_VERSION if _all(markers, name)]):
        message = f"On some runs, +kubebuilder:{others[0]} fails on a version that is skipped."
        findings.append(codes.at(codes.OUTPUT_VARIES, message, skips[0].comment.span))
    return bool(skips)


def _version(root: Root, schema: dict[str, Any], markers: Markers) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "name": root.version,
        "schema": {"openAPIV3Schema": schema},
        "served": not _all(markers, "unservedversion"),
        "storage": bool(_all(markers, "storageversion")),
    }
    if columns := _all(markers, "printcolumn"):
        entry["additionalPrinterColumns"] = [_column(marker.value) for marker in columns]
        entry["subresources"] = {}
    for marker in _all(markers, "subresource:scale"):
        scale = {
            key: marker.value[name] for name, key in _SCALE_KEYS.items() if name in marker.value
        }
        entry.setdefault("subresources", {})["scale"] = scale
    if _all(markers, "subresource:status"):
        entry.setdefault("subresources", {})["status"] = {}
    if fields := _all(markers, "selectablefield"):
        entry["selectableFields"] = [{"jsonPath": marker.value["JSONPath"]} for marker in fields]
    if deprecations := _all(markers, "deprecatedversion"):
        entry["deprecated"] = True
        if "warning" in deprecations[-1].value:
            entry["deprecationWarning"] = deprecations[-1].value["warning"]
    return _sorted(entry)


def _column(arguments: dict[str, Any]) -> dict[str, Any]:
    column = {
        "jsonPath": arguments["JSONPath"],
        "name": arguments["name"],
        "type": arguments["type"],
    }
    optional = ("description", "format", "priority")
    return _sorted(column | {key: arguments[key] for key in optional if arguments.get(key)})


def _check_versions(entries: list[dict[str, Any]], root: Root, findings: list[Finding]) -> None:
    if len(entries) == 1:
        entries[0]["storage"] = True
    kind, span = root.declaration.name, root.declaration.span
    if not any(entry["storage"] for entry in entries):
        message = f"{kind} has no storage version; mark one with +kubebuilder:storageversion."
        findings.append(codes.at(codes.VERSIONS_INVALID, message, span))
    if not any(entry["served"] for entry in entries):
        findings.append(codes.at(codes.VERSIONS_INVALID, f"No version of {kind} is served.", span))


def _names(kind: str, resources: list[Marker]) -> tuple[dict[str, Any], str]:
    names: dict[str, Any] = {
        "kind": kind,
        "listKind": f"{kind}List",
        "plural": plural(kind),
        "singular": kind.lower(),
    }
    last: dict[str, Any] = {}
    for marker in resources:
        last = marker.value
        names["plural"] = last.get("path") or names["plural"]
        names["singular"] = last.get("singular") or names["singular"]
    # The last marker resets these three, even where it does not mention them.
    for argument, key in (("shortName", "shortNames"), ("categories", "categories")):
        if last.get(argument):
            names[key] = list(last[argument])
    return _sorted(names), last.get("scope") or "Namespaced"


def _metadata(markers: list[Marker], findings: list[Finding]) -> dict[str, Any]:
    metadata: dict[str, Any] = {}
    for marker in markers:
        for section, entries in marker.value.items():
            for entry in entries or ():
                key, equals, value = entry.partition("=")
                if equals:
                    metadata.setdefault(section, {})[key] = value
                else:
                    message = f"+kubebuilder:metadata needs key=value, not `{entry}`."
                    findings.append(codes.at(codes.MARKER_MISAPPLIED, message, marker.comment.span))
    return metadata
