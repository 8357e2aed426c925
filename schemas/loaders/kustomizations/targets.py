"""Decides which CRDs a patch's `target` selects.

Upstream: sigs.k8s.io/kustomize/api/types (Selector)
"""

import re
from collections.abc import Iterable

from schemas.formats import compile_pattern
from schemas.json_types import JsonObject, JsonValue, mapping, text
from schemas.loaders.crd import CRD_KIND

_GROUP = "apiextensions.k8s.io"
# What kustomize matches `namespace` with, for a resource that has none.
_NO_NAMESPACE = "_non_namespaceable_"
_REQUIREMENTS = re.compile(r"(?:[^,(]|\([^()]*\))+")
_REQUIREMENT = re.compile(
    r"(?P<absent>!)? ?(?P<key>[\w./-]+) ?"
    r"(?:(?P<sign>==?|!=) ?(?P<value>[\w.-]*)| (?P<set>in|notin) ?\((?P<values>[^()]*)\))?"
)


class InvalidTarget(ValueError):
    """Raised with a sentence that says what kustomize cannot parse in a target."""


def may_select_crds(target: JsonObject) -> bool:
    wanted = {"group": _GROUP, "kind": CRD_KIND, "namespace": _NO_NAMESPACE}
    return all(_matches(target.get(key), [value]) for key, value in wanted.items())


def selects(target: JsonObject, crd: JsonObject, original_name: str) -> bool:
    """Whether a target selects a CRD. One that a patch renamed also has its original name."""
    metadata = mapping(crd.get("metadata"))
    return (
        _matches(target.get("version"), [text(crd.get("apiVersion")).rpartition("/")[2]])
        and _matches(target.get("name"), [original_name, text(metadata.get("name"))])
        and _has_labels(metadata.get("labels"), target.get("labelSelector"))
        and _has_labels(metadata.get("annotations"), target.get("annotationSelector"))
    )


def _matches(pattern: JsonValue, values: Iterable[str]) -> bool:
    if not pattern:
        return True
    compiled = compile_pattern(f"^(?:{pattern})$")
    if compiled is None:
        raise InvalidTarget(f"`{pattern}` in its target is no regular expression.")
    return any(compiled.search(value) for value in values)


def _has_labels(labels: JsonValue, selector: JsonValue) -> bool:
    for written in _REQUIREMENTS.findall(text(selector).strip()):
        found = _REQUIREMENT.fullmatch(" ".join(written.split()))
        if not found:
            raise InvalidTarget(f"`{written}` in its target is no selector that can be followed.")
        holds = found["key"] in mapping(labels)
        if found["sign"] or found["set"]:
            values = (found["value"] or found["values"] or "").split(",")
            holds = mapping(labels).get(found["key"]) in [value.strip() for value in values]
        if holds == bool(found["absent"] or found["sign"] == "!=" or found["set"] == "notin"):
            return False
    return True
