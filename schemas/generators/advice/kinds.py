"""Mistakes in the markers of a kind, which controller-gen copies into the CRD unchecked."""

import re
from collections.abc import Iterator

from schemas.apiserver.crd.columns import COLUMN_FORMATS, COLUMN_TYPES, SCALE_PATHS
from schemas.findings import Fix
from schemas.formats import dns1035_label_problems
from schemas.generators.advice import codes
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.spelling import meant_type
from schemas.generators.markers import Marker
from schemas.json_types import JsonObject, mapping, mappings, names, text

_SCALE_ARGUMENTS = {
    "specpath": "specReplicasPath",
    "statuspath": "statusReplicasPath",
    "selectorpath": "labelSelectorPath",
}


def check_kinds(review: Review) -> None:
    for kind, (crd, version) in review.versions.items():
        spec = mapping(crd["spec"])
        groups = [each for each in kind.package.markers if each.text.startswith("+groupName")]
        if groups and "." not in (group := text(spec["group"])):
            message = f"The group `{group}` has no dot in it, so the server refuses the CRD."
            review.report(codes.KIND_REFUSED, message, groups[0].span, None)
        stored = [text(x.get("name")) for x in mappings(spec["versions"]) if x.get("storage")]
        if len(stored) > 1 and (markers := review.marked(kind, "kubebuilder:storageversion")):
            message = f"{' and '.join(stored)} are each the storage version; the server needs one."
            fix = Rewrite(review).remove_markers(markers).fix(f"Do not store {version['name']}")
            review.report(codes.KIND_REFUSED, message, markers[0].comment.span, ".", [fix])
        for marker in review.markers(kind):
            for argument, value, fault, meant in _argument_faults(marker, spec):
                message = f"The {argument} `{value}` {fault}, so the server refuses the CRD."
                fix = argument_fix(review, marker, argument, value, meant) if meant else None
                span = marker.comment.span
                review.report(codes.KIND_REFUSED, message, span, ".", [fix], topic=value)


def _argument_faults(
    marker: Marker, spec: JsonObject
) -> Iterator[tuple[str, str, str, str | None]]:
    """Each refused argument's name and value, what is wrong, and the value likely meant."""
    name, given = marker.definition.name, mapping(marker.value)
    if name == "kubebuilder:resource":
        scope = text(given.get("scope"))
        if scope == spec.get("scope") and scope not in ("Cluster", "Namespaced"):
            meant = "Cluster" if scope.lower().startswith("c") else "Namespaced"
            yield "scope", scope, "is not Cluster or Namespaced", meant
        for argument in ("path", "singular", "shortName", "categories"):
            value = given.get(argument) or []
            for label in filter(dns1035_label_problems, names(value) or names([value])):
                lower = None if dns1035_label_problems(label.lower()) else label.lower()
                yield argument, label, "is not a lower-case DNS label", lower
    elif name == "kubebuilder:subresource:scale":
        for argument, key in _SCALE_ARGUMENTS.items():
            path, starts = text(given.get(argument)), SCALE_PATHS[key]
            if path and not path.startswith(starts):
                dotted = f".{path}" if f".{path}".startswith(starts) else None
                yield argument, path, f"does not start with {' or '.join(starts)}", dotted
    elif name == "kubebuilder:printcolumn":
        written, path, format_ = (text(given.get(key)) for key in ("type", "JSONPath", "format"))
        if written not in COLUMN_TYPES:
            meant = meant_type(written, COLUMN_TYPES) or "string"
            yield "type", written, f"is not one of {', '.join(COLUMN_TYPES)}", meant
        if format_ and format_ not in COLUMN_FORMATS:
            yield "format", format_, f"is not one of {', '.join(COLUMN_FORMATS)}", None
        if not path.startswith("."):
            meant = "." + path.strip("{}").lstrip("$.")
            yield "JSONPath", path, "does not start with a dot", meant


def argument_fix(review: Review, marker: Marker, argument: str, old: str, new: str) -> Fix | None:
    """The fix that gives one named argument of a marker another value."""
    place = re.compile(rf"([:,]\s*{argument}=[^=]*?){re.escape(old)}")
    written, count = place.subn(lambda found: found[1] + new, marker.comment.text, count=1)
    rewrite = Rewrite(review).replace_marker(marker.comment, written)
    return rewrite.fix(f"Write {new}") if count else None
