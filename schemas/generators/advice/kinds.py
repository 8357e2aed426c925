"""Puts a problem with a CRD's group, names, columns or subresources at the marker that made it."""

import re

from schemas import paths
from schemas.apiserver.crd.columns import COLUMN_TYPES, SCALE_PATHS
from schemas.apiserver.crd.decoding import decode_crd
from schemas.apiserver.crd.validation import CrdCheck
from schemas.apiserver.release import RELEASES
from schemas.documents import Pointer
from schemas.findings import Fix
from schemas.formats import dns1035_label_problems
from schemas.generators.advice.codes import KIND_REFUSED
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.spelling import meant_type
from schemas.generators.advice.uses import Use
from schemas.generators.builder.crd import crd_name
from schemas.generators.markers import Marker
from schemas.json_types import JsonObject, mapping, mappings, names, text, value_at
from schemas.lint.runner import LintProblem
from schemas.problems import Problem

_REFUSED = "The server refuses the CRD for"
_STORAGE = "kubebuilder:storageversion"
# For each field of a CRD, the marker and the argument that controller-gen copies into it unchecked.
_ARGUMENTS = {
    "scope": ("resource", "scope"),
    "plural": ("resource", "path"),
    "singular": ("resource", "singular"),
    "shortNames": ("resource", "shortName"),
    "categories": ("resource", "categories"),
    "specReplicasPath": ("subresource:scale", "specpath"),
    "statusReplicasPath": ("subresource:scale", "statuspath"),
    "labelSelectorPath": ("subresource:scale", "selectorpath"),
    "type": ("printcolumn", "type"),
    "format": ("printcolumn", "format"),
    "jsonPath": ("printcolumn", "JSONPath"),
}


def check_kinds(review: Review) -> None:
    for crd in review.built.crds:
        # The schemas are most of the server's work, and have checks of their own here.
        spec = mapping(crd.get("spec"))
        versions = [each | {"schema": None} for each in mappings(spec.get("versions"))]
        check = CrdCheck(decode_crd(crd | {"spec": spec | {"versions": versions}}))
        for problem in check.problems(RELEASES[-1]):
            report_on_kind(review, problem, crd)


def report_on_kind(review: Review, problem: Problem, crd: JsonObject) -> bool:
    """Reports a problem outside the schema. False if no marker of a kind is its cause."""
    versions = review.versions.get(crd_name(crd), {})
    match problem.pointer:
        case ("spec", "group"):
            markers = (marker for kind in versions for marker in kind.package.markers)
            groups = [each for each in markers if each.text.startswith("+groupName")]
            message = f"{_REFUSED} its group. {problem.message}"
            for each in groups:
                review.report(KIND_REFUSED, message, each.span, None)
            return bool(groups)
        case ("spec", "versions"):
            return _report_storage(review, crd, versions)
        case ("spec", "versions", index, "additionalPrinterColumns" | "subresources", _, key):
            version = value_at(crd, ("spec", "versions", index, "name"))
            kinds = [kind for kind, name in versions.items() if name == version]
            return _report_argument(review, problem, crd, kinds, str(key))
        case ("spec", "scope" as key) | ("spec", "names", key, *_):
            return _report_argument(review, problem, crd, list(versions), str(key))
    return False


def _report_storage(review: Review, crd: JsonObject, versions: dict[Use, str]) -> bool:
    entries = mappings(value_at(crd, ("spec", "versions")))
    stored = [text(each.get("name")) for each in entries if each.get("storage")]
    message = f"{' and '.join(stored)} are each the storage version; the server needs one."
    marked = [kind for kind in versions if len(stored) > 1 and review.marked(kind, _STORAGE)]
    for kind in marked:
        markers = review.marked(kind, _STORAGE)
        fix = Rewrite(review).remove_markers(markers).fix(f"Do not store {versions[kind]}")
        review.report(KIND_REFUSED, message, markers[0].comment.span, paths.ROOT, [fix])
    return bool(marked)


def _report_argument(
    review: Review, problem: Problem, crd: JsonObject, kinds: list[Use], key: str
) -> bool:
    if key not in _ARGUMENTS:
        return False
    argument, value = _ARGUMENTS[key][1], text(value_at(crd, problem.pointer))
    markers = markers_giving(review, crd, problem.pointer, kinds, key)
    if isinstance(problem, LintProblem):
        code, message, meant = (
            problem.code,
            problem.message,
            text(problem.fix and problem.fix.value),
        )
    else:
        message = f"{_REFUSED} the {argument} `{value}`. {problem.message}"
        code, meant = KIND_REFUSED, _meant(key, value)
    for marker in markers:
        fix = with_argument(review, marker, key, value, meant) if value and meant else None
        review.report(code, message, marker.comment.span, paths.ROOT, [fix], topic=key + value)
    return bool(markers)


def markers_giving(
    review: Review, crd: JsonObject, pointer: Pointer, kinds: list[Use], key: str
) -> list[Marker]:
    """The markers of the kinds whose argument is copied to a pointer, in the CRD's field `key`."""
    if key not in _ARGUMENTS:
        return []
    (name, argument), value = _ARGUMENTS[key], text(value_at(crd, pointer))
    # Columns may share a type or a path, and are told apart by name. No other marker has one.
    column = value_at(crd, (*pointer[:-1], "name"))
    return [
        marker
        for kind in kinds
        for marker in review.marked(kind, f"kubebuilder:{name}")
        if (given := mapping(marker.value)).get("name", column) == column
        if value == given.get(argument) or value in names(given.get(argument))
    ]


def _meant(key: str, refused: str) -> str:
    """The value that was likely meant for a field of the CRD, or "" if there is no telling."""
    if key == "scope":
        return "Cluster" if refused.lower().startswith("c") else "Namespaced"
    if key == "type":
        return meant_type(refused, COLUMN_TYPES) or "string"
    if key == "jsonPath":
        return "." + refused.strip("{}").lstrip("$.")
    if key in SCALE_PATHS:
        return f".{refused}" if f".{refused}".startswith(SCALE_PATHS[key]) else ""
    return "" if key == "format" or dns1035_label_problems(refused.lower()) else refused.lower()


def with_argument(review: Review, marker: Marker, key: str, old: str, new: str) -> Fix | None:
    """The fix that gives another value to the argument behind the CRD's field `key`."""
    place = re.compile(rf"([:,]\s*{_ARGUMENTS[key][1]}=[^=]*?){re.escape(old)}")
    written, count = place.subn(lambda found: found[1] + new, marker.comment.text, count=1)
    rewrite = Rewrite(review).replace_marker(marker.comment, written)
    return rewrite.fix(f"Write {new}") if count else None
