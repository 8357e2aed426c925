"""A CRD for each rule: the error that we give, if any, and where. The server's word is recorded."""

import json
from pathlib import Path

from tests.apiserver.crd import header_cases, schema_cases
from tests.apiserver.crd.building import (
    ALL_PAIRS,
    EITHER,
    INT_OR_STRING,
    INTEGER,
    SERVICE,
    Case,
    array,
    changed,
    column,
    field,
    keyed,
    metadata,
    protected,
    resource,
    ruled,
    scale,
    selectable,
    webhook,
)
from tests.samples import PRESERVE, STRING, crd, obj

RECORDED = Path(__file__).parent / "fixtures" / "verdicts.json"

ACCEPTED = {
    "plain": field(STRING),
    "namespace_is_cleared": metadata(namespace="Not A Name"),
    "stored_fields_are_cleared": changed(
        metadata(uid="1", generation=-1), status={"storedVersions": ["v9"]}
    ),
    "approved": protected("https://github.com/kubernetes/enhancements/pull/1"),
    "unapproved": protected("unapproved, an experiment"),
    "webhook_service": webhook(service=SERVICE | {"path": "/convert/"}, caBundle="Cg=="),
    "webhook_url": webhook(url="https://hook.example:8443/convert"),
    "column": column(format="date-time", priority=1),
    "scale": scale(labelSelectorPath=".status.selector"),
    "selectable": selectable(".spec.x"),
    "selectable_in_map": selectable(
        ".spec.x.a", made=field({"type": "object", "additionalProperties": STRING})
    ),
    "int_or_string": field(INT_OR_STRING | {"anyOf": EITHER}),
    "int_or_string_in_all_of": field(
        INT_OR_STRING | {"allOf": [{"anyOf": EITHER}, {"minimum": 1}]}
    ),
    "any_value": field(PRESERVE),
    "open_object_with_properties": field(obj(a=STRING) | {"additionalProperties": True}),
    "undeclared_in_inner_junctor": field(obj(a=STRING) | {"anyOf": [{"properties": {"b": {}}}]}),
    "metadata_name": crd(metadata=obj(name=STRING | {"maxLength": 20})),
    "map_list": field(keyed()),
    "map_list_key_with_default": field(keyed(STRING | {"default": "a"}, required=())),
    "set_of_atomic_objects": field(
        array(obj(a=STRING) | {"x-kubernetes-map-type": "atomic"}, "set")
    ),
    "unicode_pattern": field(STRING | {"pattern": r"^\p{L}+\z"}),
    "default_below_map_is_not_checked": field(
        {"type": "object", "additionalProperties": STRING | {"default": 1}}
    ),
    "default_of_embedded_labels": field(
        resource(metadata=obj(labels=PRESERVE | {"default": {"a": "b"}}))
    ),
    "default_with_null_name": field(
        resource(metadata=obj(name=STRING))
        | {"default": {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": None}}}
    ),
    "null_keyword": field(STRING | {"default": None, "maxLength": None}),
    "unknown_keyword": field(STRING | {"const": "a"}),
    "unknown_keyword_below_items": field(array(STRING | {"const": "a"})),
    "patch_markers": field(
        keyed() | {"x-kubernetes-patch-strategy": "merge", "x-kubernetes-patch-merge-key": "name"}
    ),
    "rule": field(ruled(INTEGER | {"default": 2}, "self > 1")),
    "bounded_pairs": field(ruled(array(STRING | {"maxLength": 256}, maxItems=64), ALL_PAIRS)),
}

CASES = (
    {name: Case(made) for name, made in ACCEPTED.items()}
    | header_cases.REFUSED
    | schema_cases.REFUSED
)


def recorded():
    return json.loads(RECORDED.read_text())
