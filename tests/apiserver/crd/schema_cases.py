"""CRDs that the server refuses for their schema."""

from tests.apiserver.crd.building import (
    ALL_PAIRS,
    EITHER,
    EMBEDDED,
    INT_OR_STRING,
    INTEGER,
    array,
    field,
    in_field,
    keyed,
    refused,
    resource,
    root,
    ruled,
    versions,
)
from tests.samples import PRESERVE, STRING, crd, obj

REFUSED = {
    **in_field(
        "crd-not-structural",
        no_type={"description": "Anything."},
        null_schema=None,
        type_in_junctor=STRING | {"oneOf": [STRING]},
        description_in_junctor=STRING | {"not": {"description": "Empty."}},
        reversed_int_or_string=INT_OR_STRING | {"anyOf": EITHER[::-1]},
        preserved_int_or_string=INT_OR_STRING | PRESERVE,
        rule_in_junctor=STRING | {"allOf": [ruled({}, "true")]},
    ),
    **in_field("crd-not-structural", no_items={"type": "array"}, items_true=array(True)),
    **in_field(
        "crd-not-structural",
        "spec.x.metadata",
        metadata_in_junctor=obj(a=STRING) | {"not": {"properties": {"metadata": {}}}},
    ),
    **refused(
        "crd-not-structural", "spec.x", second_version_only=versions(field(STRING), field({}))
    ),
    **refused(
        "crd-not-structural",
        "spec.y",
        only_in_junctor=root(anyOf=[{"properties": {"spec": {"properties": {"y": {}}}}}]),
    ),
    **in_field(
        "crd-keyword-forbidden",
        ref={"$ref": "#/definitions/x"},
        id=STRING | {"id": "x"},
        draft=STRING | {"$schema": "http://json-schema.org/draft-04/schema#"},
        definitions=STRING | {"definitions": {"a": STRING}},
        dependencies=obj(a=STRING) | {"dependencies": {"a": ["b"]}},
        pattern_properties={"type": "object", "patternProperties": {"^a": STRING}},
        additional_items=array(STRING, additionalItems=False),
        unique_items=array(STRING, uniqueItems=True),
        null_type={"type": "null"},
        unknown_type={"type": "int"},
        preserve_false=obj(a=STRING) | {"x-kubernetes-preserve-unknown-fields": False},
    ),
    **in_field("crd-keyword-forbidden", tuple_items=array([STRING, INTEGER])),
    **in_field(
        "crd-keyword-forbidden",
        closed_object=obj(a=STRING) | {"additionalProperties": False},
    ),
    **refused(
        "crd-resource-schema",
        ".",
        root_is_string=root(type="string"),
        nullable_root=root(nullable=True),
    ),
    **refused(
        "crd-resource-schema", ".", root_is_map=root(properties=None, additionalProperties=STRING)
    ),
    **refused("crd-resource-schema", "kind", numeric_kind=root(properties={"kind": INTEGER})),
    **refused(
        "crd-resource-schema",
        "metadata",
        root_labels=crd(metadata=obj(labels=PRESERVE)),
        described_metadata=crd(metadata={"type": "object", "description": "Usual."}),
    ),
    **in_field(
        "crd-resource-schema", bare_embedded=EMBEDDED, embedded_string=EMBEDDED | PRESERVE | STRING
    ),
    **in_field(
        "crd-resource-schema",
        "spec.x.metadata",
        embedded_in_metadata=resource(metadata=EMBEDDED | PRESERVE),
    ),
    **in_field(
        "crd-list-type",
        unknown_list_type=array(STRING, "bag"),
        list_type_on_string=STRING | {"x-kubernetes-list-type": "set"},
        map_type_on_array=array(STRING) | {"x-kubernetes-map-type": "atomic"},
        unknown_map_type=obj(a=STRING) | {"x-kubernetes-map-type": "merge"},
        keys_without_map=array(obj(name=STRING), keys=["name"]),
    ),
    **in_field(
        "crd-list-type",
        "spec.x[]",
        set_of_objects=array(obj(a=STRING), "set"),
        set_of_sets=array(array(STRING, "set"), "set"),
        set_of_nullables=array(STRING | {"nullable": True}, "set"),
        map_of_strings=array(STRING, "map", ["name"]),
    ),
    **in_field(
        "crd-list-key",
        no_keys=keyed(keys=()),
        unknown_key=keyed(keys=["id"]),
        repeated_key=keyed(keys=["name", "name"]),
    ),
    **in_field(
        "crd-list-key",
        "spec.x[].name",
        optional_key=keyed(required=()),
        nullable_key=keyed(STRING | {"nullable": True}),
        object_key=keyed(obj(a=STRING)),
    ),
    **in_field(
        "crd-pattern",
        lookahead=STRING | {"pattern": "^(?!a)"},
        backreference=STRING | {"not": {"pattern": r"(a)\1"}},
    ),
    **in_field(
        "crd-default",
        default_type=INTEGER | {"default": "1"},
        default_outside_enum=STRING | {"enum": ["a"], "default": "b"},
        default_item=array(STRING, default=["a", 1]),
        default_pruned=obj(a=STRING) | {"default": {"b": "c"}},
        default_lacks_required=obj(a=STRING | {"default": "a"})
        | {"required": ["a"], "default": {}},
        default_lacks_kind=EMBEDDED | PRESERVE | {"default": {"apiVersion": "v1"}},
        default_number_with_format=INT_OR_STRING | {"format": "int-or-string", "default": 1},
        default_under_untyped_rule=ruled(PRESERVE | {"default": 1}, "true"),
        default_breaks_rule=ruled(INTEGER | {"default": 0}, "self > 0"),
    ),
    **in_field(
        "crd-default",
        "spec.x.metadata.name",
        default_bad_name=resource(metadata=obj(name=STRING | {"default": "a/b"})),
    ),
    **in_field(
        "crd-default",
        "spec.x.metadata.labels{}",
        default_label_value=resource(
            metadata=obj(
                labels={"type": "object", "additionalProperties": STRING | {"default": "a"}}
            )
        ),
    ),
    **refused(
        "crd-default",
        "metadata.name",
        default_name=crd(metadata=obj(name=STRING | {"default": "a"})),
    ),
    **in_field("rule-syntax", rule_syntax=ruled(STRING, "self ==")),
    **in_field(
        "rule-type",
        rule_type=ruled(STRING, "self > 1"),
        message_type=ruled(STRING, "true", messageExpression="1"),
    ),
    **in_field(
        "rule-field",
        empty_rule=ruled(STRING, " "),
        bad_field_path=ruled(obj(a=STRING), "true", fieldPath=".b"),
        bad_reason_in_unsound_schema=ruled({}, "self ==", reason="Other"),
    ),
    **in_field(
        "rule-old-self",
        "spec.x[]",
        old_self_in_list=array(ruled(INTEGER, "self == oldSelf"), maxItems=9),
    ),
    **in_field("rule-cost", unbounded_pairs=ruled(array(STRING), ALL_PAIRS)),
    **in_field(
        "crd-list-key",
        "spec.x.a[].name",
        rule_above_error_waits=ruled(obj(a=keyed(required=()), b=ruled(STRING, "1")), "1"),
    ),
    **refused("crd-too-large", None, too_large=field(STRING | {"description": "x" * 3 * 2**20})),
}
