"""Decides which objects a patch's `target`, or a replacement's `select`, selects.

Upstream: sigs.k8s.io/kustomize/api/types (Selector)
"""

import re
from collections.abc import Mapping

from schemas.formats import compile_pattern
from schemas.json_types import JsonObject, JsonValue, text
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.kustomizations.entries import InvalidEntry

# What kustomize matches `namespace` with, for a cluster-scoped object.
NO_NAMESPACE = "_non_namespaceable_"
_PLAIN_NAME = re.compile(r"[\w-]+")
_REQUIREMENTS = re.compile(r"(?:[^,(]|\([^()]*\))+")
_REQUIREMENT = re.compile(
    r"(?P<absent>!)? ?(?P<key>[\w./-]+) ?"
    r"(?:(?P<sign>==?|!=) ?(?P<value>[\w.-]*)| (?P<set>in|notin) ?\((?P<values>[^()]*)\))?"
)


def may_select_crds(target: JsonObject) -> bool:
    wanted = {"group": "apiextensions.k8s.io", "kind": CRD_KIND, "namespace": NO_NAMESPACE}
    try:
        return all(matches(target.get(key), value) for key, value in wanted.items())
    except InvalidEntry:
        return True


def matches(pattern: JsonValue, *values: str) -> bool:
    """Whether a pattern is absent, or matches the whole of one of the values."""
    if not pattern:
        return True
    if _PLAIN_NAME.fullmatch(str(pattern)):
        return str(pattern) in values
    compiled = compile_pattern(f"^(?:{pattern})$")
    if compiled is None:
        raise InvalidEntry(f"`{pattern}` in its target is no regular expression.")
    return any(compiled.search(value) for value in values)


def has_labels(labels: Mapping[str, str], selector: JsonValue) -> bool:
    for written in _REQUIREMENTS.findall(text(selector).strip()):
        found = _REQUIREMENT.fullmatch(" ".join(written.split()))
        if not found:
            raise InvalidEntry(f"`{written}` in its target is no selector that can be followed.")
        holds = found["key"] in labels
        if found["sign"] or found["set"]:
            values = (found["value"] or found["values"] or "").split(",")
            holds = labels.get(found["key"]) in [value.strip() for value in values]
        if holds == bool(found["absent"] or found["sign"] == "!=" or found["set"] == "notin"):
            return False
    return True
