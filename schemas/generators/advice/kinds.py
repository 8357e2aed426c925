"""Mistakes in the markers of a kind, which controller-gen copies into the CRD unchecked."""

import re

from schemas.apiserver.crd.columns import COLUMN_FORMATS
from schemas.extensions import PRESERVE
from schemas.findings import Fix
from schemas.generators.advice import codes
from schemas.generators.advice.keywords import Schema
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.uses import Use, versions_of
from schemas.generators.markers import Marker

_LABEL = re.compile(r"[a-z]([-a-z0-9]{0,61}[a-z0-9])?")
_COLUMN_TYPES = ("integer", "number", "string", "boolean", "date")
_MEANT_COLUMN_TYPES = {"int": "integer", "bool": "boolean", "float": "number", "time": "date"}
_SCALE_PREFIXES = {
    "specpath": (".spec.",),
    "statuspath": (".status.",),
    "selectorpath": (".spec.", ".status."),
}
_PLAIN_STEPS = re.compile(r"(\.[A-Za-z_]\w*)+(?![\w\\-])")


def check_kinds(review: Review) -> None:
    for use, found in zip(review.kinds, versions_of(review.built), strict=True):
        if found:
            crd, version = found
            kind = _Kind(review, use)
            kind.check_group(crd["spec"]["group"])
            kind.check_names(crd["spec"])
            kind.check_storage(crd["spec"]["versions"], version)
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

    def check_names(self, spec: Schema) -> None:
        for marker in self._review.marked(self._use, "kubebuilder:resource"):
            scope = marker.value.get("scope")
            if scope == spec.get("scope") and scope not in ("Cluster", "Namespaced"):
                meant = "Cluster" if scope.lower().startswith("c") else "Namespaced"
                self._refuse(marker, "scope", scope, "is not Cluster or Namespaced", meant)
            for argument in ("path", "singular", "shortName", "categories"):
                value = marker.value.get(argument) or []
                for name in [value] if isinstance(value, str) else value:
                    if not _LABEL.fullmatch(name):
                        lower = name.lower() if _LABEL.fullmatch(name.lower()) else None
                        self._refuse(marker, argument, name, "is not a lower-case DNS label", lower)

    def check_storage(self, versions: list[Schema], own: Schema) -> None:
        stored = [each["name"] for each in versions if each.get("storage")]
        markers = self._review.marked(self._use, "kubebuilder:storageversion")
        if len(stored) > 1 and markers:
            message = f"{' and '.join(stored)} are each the storage version; the server needs one."
            rewrite = Rewrite(self._review).remove_markers(markers)
            fix = rewrite.fix(f"Do not store {own['name']}")
            self._review.report(codes.KIND_REFUSED, message, markers[0].comment.span, ".", [fix])

    def check_scale(self) -> None:
        for marker in self._review.marked(self._use, "kubebuilder:subresource:scale"):
            for argument, prefixes in _SCALE_PREFIXES.items():
                path = marker.value.get(argument)
                if path and not path.startswith(prefixes):
                    meant = f".{path}" if f".{path}".startswith(prefixes) else None
                    fault = f"does not start with {' or '.join(prefixes)}"
                    self._refuse(marker, argument, path, fault, meant)

    def check_column(self, marker: Marker) -> None:
        written, path, format_ = (marker.value.get(key) for key in ("type", "JSONPath", "format"))
        if written not in _COLUMN_TYPES:
            stem = written.lower().rstrip("0123456789")
            meant = stem if stem in _COLUMN_TYPES else _MEANT_COLUMN_TYPES.get(stem, "string")
            self._refuse(
                marker, "type", written, f"is not one of {', '.join(_COLUMN_TYPES)}", meant
            )
        if format_ and format_ not in COLUMN_FORMATS:
            self._refuse(marker, "format", format_, f"is not one of {', '.join(COLUMN_FORMATS)}")
        if not path.startswith("."):
            meant = "." + path.strip("{}").lstrip("$.")
            self._refuse(marker, "JSONPath", path, "does not start with a dot", meant)
        elif steps := _PLAIN_STEPS.match(path):
            self._check_column_path(marker, steps[0])

    def _check_column_path(self, marker: Marker, path: str) -> None:
        schema, steps = self._use.schema or {}, path.split(".")[1:]
        for index, step in enumerate(steps if steps[0] != "metadata" else ()):
            properties = schema.get("properties", {})
            if step in properties:
                schema = properties[step]
                continue
            if properties and PRESERVE not in schema:
                alike = [n for n in properties if n.lower() == step.lower().replace("_", "")]
                meant = ".".join(("", *steps[:index], *alike[:1], *steps[index + 1 :]))
                fix = self._fix(marker, "JSONPath", path, meant) if alike else None
                name = marker.value["name"]
                message = f"The column {name} is always empty: the schema has no {path}."
                self._review.report(codes.COLUMN_EMPTY, message, marker.comment.span, ".", [fix])
            return

    def _refuse(
        self, marker: Marker, argument: str, value: str, fault: str, meant: str | None = None
    ) -> None:
        message = f"The {argument} `{value}` {fault}, so the server refuses the CRD."
        fixes = [self._fix(marker, argument, value, meant) if meant else None]
        span = marker.comment.span
        self._review.report(codes.KIND_REFUSED, message, span, ".", fixes, topic=value)

    def _fix(self, marker: Marker, argument: str, value: str, meant: str) -> Fix | None:
        place = re.compile(rf"([:,]\s*{argument}=[^=]*?){re.escape(value)}")
        text, count = place.subn(lambda found: found[1] + meant, marker.comment.text, count=1)
        rewrite = Rewrite(self._review).replace_marker(marker.comment, text)
        return rewrite.fix(f"Write {meant}") if count else None
