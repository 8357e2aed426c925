"""The fields of a CustomResourceDefinition, and the type that the server decodes each into.

Upstream: k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1 and v1beta1
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Literal

TypeName = Literal[
    "string", "boolean", "int32", "int64", "number", "time", "bytes", "any", "list", "map", "struct"
]


@dataclass(frozen=True, slots=True, eq=False)
class FieldType:
    """The Go type of one field of a CRD, as far as decoding JSON depends on it."""

    name: TypeName
    # Whether the server can tell false, 0 or "" from a field that was left out.
    keeps_zero: bool = False
    element: FieldType | None = None
    fields: dict[str, FieldType] = field(default_factory=dict)
    # What else may stand in a schema's place. The server reports no unknown field below these.
    alternative: FieldType | None = None


def _struct(**fields: FieldType) -> FieldType:
    return FieldType("struct", keeps_zero=True, fields=fields)


def _list(element: FieldType) -> FieldType:
    return FieldType("list", element=element)


def _map(element: FieldType) -> FieldType:
    return FieldType("map", element=element)


def _all(shape: FieldType, names: str) -> dict[str, FieldType]:
    return dict.fromkeys(names.split(), shape)


STRING, BOOLEAN = FieldType("string"), FieldType("boolean")
_GIVEN_STRING, _GIVEN_BOOLEAN = (
    FieldType("string", keeps_zero=True),
    FieldType("boolean", keeps_zero=True),
)
_INT64, _NUMBER = FieldType("int64", keeps_zero=True), FieldType("number", keeps_zero=True)
_ANY, _TIME = FieldType("any", keeps_zero=True), FieldType("time")
_STRINGS = _list(STRING)

SCHEMA = _struct()
_SCHEMA_OR_BOOLEAN = replace(SCHEMA, alternative=BOOLEAN)
_RULE = _struct(
    **_all(STRING, "rule message messageExpression fieldPath"),
    reason=_GIVEN_STRING,
    optionalOldSelf=_GIVEN_BOOLEAN,
)
SCHEMA.fields.update(
    {
        **_all(STRING, "id $schema description type format title pattern"),
        **_all(_GIVEN_STRING, "$ref x-kubernetes-list-type x-kubernetes-map-type"),
        **_all(BOOLEAN, "exclusiveMaximum exclusiveMinimum uniqueItems nullable"),
        **_all(BOOLEAN, "x-kubernetes-embedded-resource x-kubernetes-int-or-string"),
        **_all(_NUMBER, "maximum minimum multipleOf"),
        **_all(_INT64, "maxLength minLength maxItems minItems maxProperties minProperties"),
        **_all(_ANY, "default example"),
        **_all(_STRINGS, "required x-kubernetes-list-map-keys"),
        **_all(_list(SCHEMA), "allOf anyOf oneOf"),
        **_all(_map(SCHEMA), "properties patternProperties definitions"),
        **_all(_SCHEMA_OR_BOOLEAN, "additionalProperties additionalItems"),
        "enum": _list(_ANY),
        "items": replace(SCHEMA, alternative=_list(SCHEMA)),
        "not": SCHEMA,
        "dependencies": _map(replace(SCHEMA, alternative=_STRINGS)),
        "externalDocs": _struct(description=STRING, url=STRING),
        "x-kubernetes-preserve-unknown-fields": _GIVEN_BOOLEAN,
        "x-kubernetes-validations": _list(_RULE),
    }
)

_OWNER = _struct(
    **_all(STRING, "apiVersion kind name uid"),
    **_all(_GIVEN_BOOLEAN, "controller blockOwnerDeletion"),
)
_MANAGER = _struct(
    **_all(STRING, "manager operation apiVersion fieldsType subresource"), time=_TIME, fieldsV1=_ANY
)
_METADATA = _struct(
    **_all(STRING, "name generateName namespace selfLink uid resourceVersion"),
    **_all(_INT64, "generation deletionGracePeriodSeconds"),
    **_all(_TIME, "creationTimestamp deletionTimestamp"),
    **_all(_map(STRING), "labels annotations"),
    ownerReferences=_list(_OWNER),
    finalizers=_STRINGS,
    managedFields=_list(_MANAGER),
)
_NAMES = _struct(
    **_all(STRING, "plural singular kind listKind"), **_all(_STRINGS, "shortNames categories")
)
_CONDITION = _struct(**_all(STRING, "type status reason message"), lastTransitionTime=_TIME)
_STATUS = _struct(conditions=_list(_CONDITION), acceptedNames=_NAMES, storedVersions=_STRINGS)
_VALIDATION = _struct(openAPIV3Schema=SCHEMA)
_SCALE = _struct(
    specReplicasPath=STRING, statusReplicasPath=STRING, labelSelectorPath=_GIVEN_STRING
)
_SERVICE = _struct(
    namespace=STRING, name=STRING, path=_GIVEN_STRING, port=FieldType("int32", keeps_zero=True)
)
_CLIENT = _struct(url=_GIVEN_STRING, service=_SERVICE, caBundle=FieldType("bytes"))


def _version_parts(column_path: str) -> dict[str, FieldType]:
    column = _struct(
        **_all(STRING, f"name type format description {column_path}"), priority=FieldType("int32")
    )
    return {
        "subresources": _struct(status=_struct(), scale=_SCALE),
        "additionalPrinterColumns": _list(column),
        "selectableFields": _list(_struct(jsonPath=STRING)),
    }


def _crd(version_parts: dict[str, FieldType], **spec_fields: FieldType) -> FieldType:
    version = _struct(
        name=STRING,
        **_all(BOOLEAN, "served storage deprecated"),
        deprecationWarning=_GIVEN_STRING,
        schema=_VALIDATION,
        **version_parts,
    )
    spec = _struct(
        group=STRING,
        names=_NAMES,
        scope=STRING,
        versions=_list(version),
        preserveUnknownFields=_GIVEN_BOOLEAN,
        **spec_fields,
    )
    return _struct(apiVersion=STRING, kind=STRING, metadata=_METADATA, spec=spec, status=_STATUS)


V1 = _crd(
    _version_parts("jsonPath"),
    conversion=_struct(
        strategy=STRING, webhook=_struct(clientConfig=_CLIENT, conversionReviewVersions=_STRINGS)
    ),
)
V1BETA1 = _crd(
    _version_parts("JSONPath"),
    version=STRING,
    validation=_VALIDATION,
    conversion=_struct(
        strategy=STRING, webhookClientConfig=_CLIENT, conversionReviewVersions=_STRINGS
    ),
    **_version_parts("JSONPath"),
)
