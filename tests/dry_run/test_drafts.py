"""Kinds that come as JSON Schemas."""

import socket

import pytest

from schemas.apiserver import json_schema
from schemas.dry_run.objects import dry_run
from tests import samples
from tests.dry_run.trying import HEAD, documents, errors, found
from tests.environment import free_port
from tests.samples import STRING, obj

DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
DRAFT_2020 = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
INTEGER = {"type": "integer"}
CLOSED = {"additionalProperties": False}
BACKTRACKING = "^(a+)+$"


def tried(schema, spec, head=DRAFT_7, old=(), manifest=HEAD):
    kinds = samples.loaded(obj(spec=schema) | head, "example.com/gadget_v1.json").kinds
    olds = [each for value in old for each in documents(HEAD | {"spec": value})]
    return dry_run(documents(manifest | {"spec": spec}), lambda *_: kinds, olds)[0]


@pytest.mark.parametrize(
    ("schema", "good", "bad", "expected"),
    [
        ({"const": 1}, 1, 2, [("value-not-in-enum", "spec")]),
        ({"exclusiveMinimum": 1}, 2, 1, [("value-out-of-range", "spec")]),
        ({"minimum": 1.5}, 2, 1, [("value-out-of-range", "spec")]),
        ({"multipleOf": 0.1}, 0.3, 0.35, [("value-out-of-range", "spec")]),
        ({"type": ["integer", "boolean"]}, True, "1", [("value-type", "spec")]),
        (STRING | {"nullable": True}, None, 1, [("value-type", "spec")]),
        (STRING | {"format": "int-or-string"}, 1, True, [("value-type", "spec")]),
        (STRING | {"x-kubernetes-int-or-string": True}, 1, [], [("value-type", "spec")]),
        (obj(a=False), {}, {"a": 1}, [("field-forbidden", "spec")]),
        (STRING | {"format": "duration"}, "90s", "soon", [("value-format", "spec")]),
        ({"maxLength": 1}, "a", "ab", [("value-too-long", "spec")]),
        ({"pattern": BACKTRACKING}, "aa", "a" * 99 + "!", [("value-pattern", "spec")]),
        ({"uniqueItems": True}, [1, True], [{}, {}], [("duplicate-item", "spec[1]")]),
        ({"items": [obj(a=INTEGER)]}, [{"a": 1}], [{"a": ""}], [("value-type", "spec[0].a")]),
        ({"contains": INTEGER}, ["a", 1], ["a"], [("value-breaks-keyword", "spec")]),
        (
            {"dependencies": {"a": ["b"]}},
            {"a": 1, "b": 1},
            {"a": 1},
            [("value-breaks-keyword", "spec")],
        ),
        (
            obj(a={"type": ["string", "null"]}) | {"required": ["a"]},
            {"a": None},
            {},
            [("field-required", "spec.a")],
        ),
        (
            obj(a=INTEGER) | {"allOf": [{"if": obj(a={"const": 1}), "then": obj(b=STRING)}]},
            {"a": 1, "b": ""},
            {"a": 1, "b": 2},
            [("value-type", "spec.b")],
        ),
        (
            {"patternProperties": {BACKTRACKING: INTEGER}} | CLOSED,
            {"a": 1},
            {"a": "", "a" * 99 + "!": 1},
            [("value-type", "spec.a"), ("field-forbidden", f"spec.{'a' * 99}!")],
        ),
        (
            {"oneOf": [STRING, obj(a=INTEGER)]},
            {"a": 1},
            {"a": ""},
            [("value-alternatives", "spec"), ("value-type", "spec.a")],
        ),
    ],
)
def test_a_keyword_means_what_json_schema_says(schema, good, bad, expected):
    taken = tried(schema, good)
    assert [each.code.name for each in taken.findings] == ["schema-only"]
    assert taken.object["spec"] == good
    assert errors(tried(schema, bad)) == expected


def test_an_error_has_its_line():
    outcome = tried(obj(a={"items": {"const": 1}}), {"a": [1, 2]})
    (finding,) = found(outcome, "value-not-in-enum")
    assert finding.message == "spec.a[1] is 2, and must be 1."
    assert outcome.document.text.splitlines()[finding.line - 1].strip() == "- 2"


def test_draft_4_is_the_default():
    outcome = tried({"minimum": 1, "exclusiveMinimum": True}, 1, head={})
    assert [each.message for each in outcome.findings[:-1]] == ["spec is 1, and must be over 1."]


@pytest.mark.parametrize(
    ("schema", "spec", "head"),
    [
        ({"const": 1}, 2, {}),
        ({"exclusiveMinimum": 1}, 1, {"$schema": 4, "id": 4}),
        ({"not": {"pattern": "(?=a)"}}, "b", DRAFT_7),
        ({"type": "int"}, 1, DRAFT_7),
        ({"required": True}, {}, DRAFT_7),
        ({"multipleOf": 0}, 1, DRAFT_7),
        (samples.ref("Missing"), 1, DRAFT_7),
        ({"x-kubernetes-validations": [{"rule": "false"}]}, 1, DRAFT_7),
        ({"patternProperties": {"a": {}}, "unevaluatedProperties": False}, {"b": 1}, DRAFT_2020),
    ],
)
def test_what_cannot_be_applied_is_neither_a_pass_nor_an_error(schema, spec, head):
    outcome = tried(schema, spec, head)
    assert not outcome.valid and not outcome.refused
    assert [each.path for each in found(outcome, "value-not-checked")] == ["spec"]


def test_nothing_is_fetched():
    with socket.create_server(("127.0.0.1", port := free_port())) as listener:
        listener.setblocking(False)
        assert found(tried({"$ref": f"http://127.0.0.1:{port}/a.json"}, 1), "value-not-checked")
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_re2_still_matches_below_another_draft():
    assert tried(DRAFT_2020 | obj(a={"pattern": "^[[:alpha:]]+$"}), {"a": "b"}).valid


def test_a_converters_closed_objects_take_what_the_server_takes():
    schema = obj(a=STRING) | CLOSED | {"x-kubernetes-preserve-unknown-fields": True}
    head = obj(spec=schema, metadata=obj(name=STRING) | CLOSED) | CLOSED
    manifest = HEAD | {"metadata": {"name": "one", "labels": {"a": "b"}}}
    outcome = tried(schema, {"b": 1}, head, manifest=manifest)
    assert (outcome.valid, outcome.pruned) == (True, ())


def test_a_default_that_makes_malformed_metadata_is_an_error():
    head = obj(metadata=obj(finalizers={"default": 1}))
    assert errors(tried({}, 1, head)) == [("metadata-malformed", "metadata.finalizers")]


def test_an_update_ratchets():
    schema, old = obj(a={"const": 1}, b=INTEGER) | {"required": ["b"]}, {"a": 2}
    assert len(found(tried(schema, old, old=[old]), "error-ratcheted")) == 2
    assert errors(tried(schema, {"a": 2, "b": 1}, old=[old])) == []
    assert errors(tried(schema, {"a": 3, "b": 1}, old=[old])) == [("value-not-in-enum", "spec.a")]


def test_references_that_double_or_loop_meet_a_limit(monkeypatch):
    monkeypatch.setattr(json_schema, "KEYWORDS_PER_OBJECT", 1000)
    doubling = {f"D{n}": {"allOf": [samples.ref(f"D{n + 1}")] * 2} for n in range(40)}
    for definitions in (doubling, {"D0": samples.ref("D0")}):
        outcome = tried(samples.ref("D0"), 1, {"definitions": definitions})
        assert errors(outcome) == [("limit-exceeded", None)]


def test_the_rules_of_a_schema_in_a_crds_form_are_run():
    def judged(rule, **more):
        rules = {"x-kubernetes-validations": [{"rule": rule}]}
        schema = {"type": "object", "properties": {"a": {"type": "integer"}}} | rules | more
        outcome = tried(schema, {"a": 1}, {"type": "object"})
        return outcome.valid, outcome.refused

    assert judged("self.a == 1") == (True, False)
    assert judged("self.a == 2") == (False, True)
    # What does not compile or has no one type may have been changed by a converter.
    assert judged("self.b == 1") == (False, False)
    assert judged("self.a == 1", type=["object", "null"]) == (False, False)
