"""Each lint rule, on CRDs."""

import pytest

from schemas.check.crds import check_crd
from schemas.documents import Document
from tests.apiserver.crd.building import EMBEDDED, INT_OR_STRING, array, field, version
from tests.samples import PRESERVE, STRING, codes, crd, obj

OBJECT = {"type": "object"}


def findings(made):
    return check_crd(Document(made, "crd.yaml")).findings


@pytest.mark.parametrize(
    ("schema", "code", "path", "words"),
    [
        (array(OBJECT), "object-emptied", "spec.x[]", "stored as {}"),
        (PRESERVE | obj(a=OBJECT), "object-emptied", "spec.x.a", "stored as {}"),
        (obj(metadata=OBJECT), "metadata-loses-labels", "spec.x.metadata", "labels"),
        (OBJECT | {"additionalProperties": True}, "nested-objects-emptied", "spec.x", "replace it"),
        (
            obj(name=STRING) | {"required": ["nmae"]},
            "required-field-pruned",
            "spec.x",
            "mean name?",
        ),
        (STRING | {"minLength": 2, "maxLength": 1}, "no-valid-value", "spec.x", "minLength 2"),
        (STRING | {"enum": ["a", 1]}, "no-valid-value", "spec.x", "never be 1"),
        (array(STRING, enum=["a"]), "no-valid-value", "spec.x", 'never be "a"'),
        (STRING | {"format": "url"}, "format-ignored", "spec.x", "`url`"),
        (STRING | {"maxlength": 1}, "crd-unknown-field", "spec.x", "mean maxLength?"),
        (obj(a=STRING) | {"b": STRING}, "crd-unknown-field", "spec.x", "indent it"),
        (array(STRING | {"const": 1}), "crd-unknown-field", "spec.x[]", "without a word"),
        (
            array(STRING) | {"x-kubernetes-patch-strategy": "merge"},
            "crd-patch-marker",
            "spec.x",
            "`kubectl apply` refuses",
        ),
    ],
)
def test_a_schema_that_the_server_accepts_gets_its_finding(schema, code, path, words):
    (found,) = findings(field(schema))
    assert (found.code.name, found.path) == (code, path)
    assert words in found.message


@pytest.mark.parametrize(
    "schema",
    [
        OBJECT | PRESERVE | {"required": ["a"]},
        OBJECT | {"maxProperties": 0},
        array(OBJECT) | PRESERVE,
        EMBEDDED | obj(metadata=obj(labels=OBJECT)) | {"required": ["kind"]},
        obj(metadata=obj(name=STRING)),
        {"type": "integer", "format": "int32"},
        STRING | {"nullable": True, "enum": ["a", None]},
        {"type": "number", "enum": [1, 1.5]},
        INT_OR_STRING | {"enum": [1, "a"]},
        array(STRING),
    ],
)
def test_nothing_is_said_of_sound_schemas(schema):
    assert findings(crd(metadata=OBJECT, spec=schema)) == []


@pytest.mark.parametrize(
    ("schema", "path", "is_empty"),
    [
        (obj(a=STRING), ".spec.x.b", True),
        (obj(a=STRING), '.status.conditions[?(@.type=="Ready")].status', True),
        (obj(a=STRING), ".spec.x.a", False),
        (obj(a=STRING), ".metadata.creationTimestamp", False),
        (obj(a=STRING), ".kind", False),
        (obj(a=STRING) | PRESERVE, ".spec.x.b", False),
        (obj(a=STRING) | EMBEDDED, ".spec.x.metadata.name", False),
        (OBJECT | {"additionalProperties": STRING}, ".spec.x.b", False),
    ],
)
def test_a_printer_column_that_leads_nowhere(schema, path, is_empty):
    column = {"name": "X", "type": "string", "jsonPath": path}
    found = findings(version(field(schema), additionalPrinterColumns=[column]))
    assert codes(found) == ["column-path-unknown"] * is_empty
