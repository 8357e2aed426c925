"""Mistakes in the markers of a kind, which controller-gen copies into the CRD unchecked."""

import re

from schemas.apiserver.crd.columns import COLUMN_FORMATS, COLUMN_TYPES, SCALE_PATHS
from schemas.findings import Fix
from schemas.formats import dns1035_label_problems
from schemas.generators.advice import codes
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.uses import Use, versions_of
from schemas.generators.markers import Marker
from schemas.json_types import JsonObject, mapping, mappings, names, text

_MEANT_COLUMN_TYPES = {"int": "integer", "bool": "boolean", "float": "number", "time": "date"}
_SCALE_ARGUMENTS = {
    "specpath": "specReplicasPath",
    "statuspath": "statusReplicasPath",
    "selectorpath": "labelSelectorPath",
}


def check_kinds(review: Review) -> None:
    for use, found in zip(review.kinds, versions_of(review.built), strict=True):
        if found:
            crd, version = found
            kind, spec = _Kind(review, use), mapping(crd["spec"])
            kind.check_group(text(spec["group"]))
            kind.check_names(spec)
            kind.check_storage(mappings(spec["versions"]), version)
            kind.check_scale()
            for marker in review.marked(use, "kubebuilder:printcolumn"):
                kind.check_column(marker)


class _Kind:
    def __init__(self, review: Review, use: Use) -> None:
        self._review = review
        self._use = use

    def check_group(self, group: str) -> None:
        markers = [c for c in self._use.package.markers if c.text.startswith("+groupName")]
        if markers and "." not in group:
            message = f"The group `{group}` has no dot in it, so the server refuses the CRD."
            self._review.report(codes.KIND_REFUSED, message, markers[0].span, None)

    def check_names(self, spec: JsonObject) -> None:
        for marker in self._review.marked(self._use, "kubebuilder:resource"):
            scope = text(mapping(marker.value).get("scope"))
            if scope == spec.get("scope") and scope not in ("Cluster", "Namespaced"):
                meant = "Cluster" if scope.lower().startswith("c") else "Namespaced"
                self._refuse(marker, "scope", scope, "is not Cluster or Namespaced", meant)
            for argument in ("path", "singular", "shortName", "categories"):
                value = mapping(marker.value).get(argument) or []
                for name in [value] if isinstance(value, str) else names(value):
                    if dns1035_label_problems(name):
                        lower = None if dns1035_label_problems(name.lower()) else name.lower()
                        self._refuse(marker, argument, name, "is not a lower-case DNS label", lower)

    def check_storage(self, versions: list[JsonObject], own: JsonObject) -> None:
        stored = [text(each.get("name")) for each in versions if each.get("storage")]
        markers = self._review.marked(self._use, "kubebuilder:storageversion")
        if len(stored) > 1 and markers:
            message = f"{' and '.join(stored)} are each the storage version; the server needs one."
            rewrite = Rewrite(self._review).remove_markers(markers)
            fix = rewrite.fix(f"Do not store {own['name']}")
            self._review.report(codes.KIND_REFUSED, message, markers[0].comment.span, ".", [fix])

    def check_scale(self) -> None:
        for marker in self._review.marked(self._use, "kubebuilder:subresource:scale"):
            for argument, key in _SCALE_ARGUMENTS.items():
                path, prefixes = text(mapping(marker.value).get(argument)), SCALE_PATHS[key]
                if path and not path.startswith(prefixes):
                    meant = f".{path}" if f".{path}".startswith(prefixes) else None
                    fault = f"does not start with {' or '.join(prefixes)}"
                    self._refuse(marker, argument, path, fault, meant)

    def check_column(self, marker: Marker) -> None:
        written, path, format_ = (
            text(mapping(marker.value).get(key)) for key in ("type", "JSONPath", "format")
        )
        if written not in COLUMN_TYPES:
            stem = written.lower().rstrip("0123456789")
            meant = stem if stem in COLUMN_TYPES else _MEANT_COLUMN_TYPES.get(stem, "string")
            self._refuse(marker, "type", written, f"is not one of {', '.join(COLUMN_TYPES)}", meant)
        if format_ and format_ not in COLUMN_FORMATS:
            self._refuse(marker, "format", format_, f"is not one of {', '.join(COLUMN_FORMATS)}")
        if not path.startswith("."):
            meant = "." + path.strip("{}").lstrip("$.")
            self._refuse(marker, "JSONPath", path, "does not start with a dot", meant)

    def _refuse(
        self, marker: Marker, argument: str, value: str, fault: str, meant: str | None = None
    ) -> None:
        message = f"The {argument} `{value}` {fault}, so the server refuses the CRD."
        fixes = [argument_fix(self._review, marker, argument, value, meant) if meant else None]
        span = marker.comment.span
        self._review.report(codes.KIND_REFUSED, message, span, ".", fixes, topic=value)


def argument_fix(review: Review, marker: Marker, argument: str, old: str, new: str) -> Fix | None:
    """The fix that gives one named argument of a marker another value."""
    place = re.compile(rf"([:,]\s*{argument}=[^=]*?){re.escape(old)}")
    written, count = place.subn(lambda found: found[1] + new, marker.comment.text, count=1)
    rewrite = Rewrite(review).replace_marker(marker.comment, written)
    return rewrite.fix(f"Write {new}") if count else None
