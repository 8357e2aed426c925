import copy

import pytest

from schemas.apiserver import lone_values, resource
from schemas.documents import Document
from schemas.dry_run.objects import dry_run
from schemas.findings import InputError
from tests import samples
from tests.conformance.dry_runs import kinds_of
from tests.dry_run.cases import FIXTURES
from tests.dry_run.trying import HEAD, documents, errors, found, tried
from tests.samples import STRING, obj

LIST = """\
apiVersion: v1
kind: List
items:
- apiVersion: example.com/v1
  kind: Widget
  metadata: {name: first}
  spec:
    mode: null
    tgas: [a]
- apiVersion: example.com/v1beta1
  kind: Widget
  metadata: {generateName: second-}
  spec:
    size: 3
"""
WIDGETS = kinds_of(documents(samples.WIDGET)[0].value)


def run(manifest, kinds_for=WIDGETS, **options):
    return dry_run(documents(manifest), kinds_for, **options)


def test_a_list_gives_an_outcome_for_each_object_with_its_lines():
    given = documents(LIST)
    before = copy.deepcopy(given[0].value)
    first, second = dry_run(given, WIDGETS)
    assert given[0].value == before
    assert first.to_json() | {"findings": []} == {
        "file": "gadget.yaml",
        "line": 4,
        "checked": "full",
        "operation": "create",
        "schema": "crd.yaml",
        "api_version": "example.com/v1",
        "kind": "Widget",
        "name": "first",
        "valid": True,
        "object": before["items"][0] | {"spec": {"size": 3}},
        "pruned": ["spec.tgas"],
        "defaulted": ["spec.size"],
        "unknown": [],
        "findings": [],
    }
    pointers = first.pruned_pointers + first.dropped_pointers
    assert [given[0].line_of(*pointer) for pointer in pointers] == [9, 8]
    assert [(each.line, each.server_path) for each in found(second, "value-type")] == [
        (14, "spec.size")
    ]
    assert found(second, "object-version-deprecated")[0].message == "Use v1."


def test_a_pruned_field_says_why_what_was_meant_and_what_keeps_it():
    outcome = tried(obj(replicas=STRING), {"replcas": "1"})
    (finding,) = found(outcome, "field-pruned")
    assert "Did you mean replicas?" in finding.message
    assert "x-kubernetes-preserve-unknown-fields: true" in finding.fixes[-1].title
    assert "--validate=false" in found(outcome, "kubectl-is-strict")[0].message
    assert outcome.valid


def test_strict_makes_pruning_an_error():
    assert errors(tried(obj(), {"a": 1}, strict=True)) == [("unknown-field", "spec.a")]


@pytest.mark.parametrize(
    ("schema", "spec", "words"),
    [
        (obj(metadata={"type": "object"}), {"metadata": {"labels": {}}}, "--embedded-metadata"),
        (obj(max=STRING), {"mxa": "1"}, "Did you mean max?"),
        (obj(inner=obj(port=STRING)), {"port": "1"}, "Did you mean spec.inner.port?"),
        ({"type": "object", "additionalProperties": True}, {"a": {"b": 1}}, "empties the objects"),
        ({"type": "array", "items": {"type": "object"}}, [HEAD], "embedded-resource"),
    ],
)
def test_the_reason_suits_the_schema(schema, spec, words):
    assert words in found(tried(schema, spec), "field-pruned")[0].message


def test_a_default_inside_an_absent_parent_is_not_applied_but_hinted_at():
    outcome = tried(obj(cache=obj(size={"type": "integer", "default": 3})), {})
    (hint,) = found(outcome, "default-not-reached")
    assert (outcome.object["spec"], outcome.defaulted, hint.path) == ({}, (), "spec.cache")
    assert "default: {}" in hint.message


def test_rules_that_were_skipped_are_said_to_be():
    schema = obj(a=STRING) | {"x-kubernetes-validations": [{"rule": "false"}]}
    outcome = tried(schema, {"a": 1})
    assert errors(outcome) == [("value-type", "spec.a")]
    assert found(outcome, "rules-skipped")


def test_old_objects_match_by_name():
    kinds_for = kinds_of(samples.crd(spec={"type": "integer", "maximum": 1}))
    one, two = (HEAD | {"metadata": {"name": name}, "spec": 5} for name in ("one", "two"))
    kept, created = dry_run(documents(one) + documents(two), kinds_for, documents(one))
    assert found(kept, "error-ratcheted") and kept.valid
    assert found(created, "no-old-object") and not created.valid


def test_the_status_subresource_discards_a_status():
    crd = samples.crd(status=obj(ready={"type": "boolean"}))
    crd["spec"]["versions"][0]["subresources"] = {"status": {}}
    (outcome,) = run(HEAD | {"status": {"ready": "not a boolean"}}, kinds_of(crd))
    assert (outcome.valid, outcome.object, outcome.dropped_pointers) == (True, HEAD, (("status",),))


def test_the_storage_version_prunes_too_unless_a_webhook_converts():
    crd = samples.crd(spec=obj())
    newer = samples.crd(spec=obj(a=STRING))["spec"]["versions"][0]
    crd["spec"]["versions"].append(newer | {"name": "v2", "storage": False})
    manifest = HEAD | {"apiVersion": "example.com/v2", "spec": {"a": "b"}}
    (lost,) = run(manifest, kinds_of(crd))
    assert (lost.object["spec"], lost.pruned) == ({}, ())
    assert found(lost, "lost-in-storage")[0].path == "spec.a"
    hooked = crd | {"spec": crd["spec"] | {"conversion": {"strategy": "Webhook"}}}
    (kept,) = run(manifest, kinds_of(hooked))
    assert kept.object == manifest and found(kept, "conversion-not-run")
    assert found(run(manifest, kinds_of(hooked), old=documents(HEAD))[0], "value-not-checked")


def test_a_v1beta1_crd_prunes_nothing():
    crd = samples.crd(spec=obj(a=STRING)) | {"apiVersion": "apiextensions.k8s.io/v1beta1"}
    (outcome,) = run(HEAD | {"spec": {"a": None, "b": 1}}, kinds_of(crd))
    assert (outcome.object["spec"], outcome.pruned) == ({"a": None, "b": 1}, ())
    assert errors(outcome) == [("value-type", "spec.a")]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"kind": "Gizmo"}, ("no-schema", "kind")),
        ({"apiVersion": "example.com/v9"}, ("no-schema", "apiVersion")),
        ({"apiVersion": None}, ("not-an-object", "apiVersion")),
        ({"metadata": {}}, ("field-required", "metadata.name")),
        ({"metadata": {"name": "One"}}, ("metadata-invalid", "metadata.name")),
        ({"metadata": {"name": 1}}, ("metadata-malformed", "metadata.name")),
        ({"metadata": []}, ("metadata-malformed", "metadata")),
        ({"spec": "a" * 3_200_000}, ("object-too-large", None)),
    ],
)
def test_what_cannot_be_stored_is_an_error(change, expected):
    assert errors(run(HEAD | change, kinds_of(samples.crd(spec=STRING)))[0]) == [expected]


def test_an_unserved_version_is_an_error():
    crd = samples.crd()
    crd["spec"]["versions"][0]["served"] = False
    assert errors(run(HEAD, kinds_of(crd))[0]) == [("object-version-not-served", "apiVersion")]


@pytest.mark.parametrize("text", ["", "a: 1", "[1]", "{apiVersion: v1, kind: List, items: []}"])
def test_input_with_no_object_is_unusable(text):
    with pytest.raises(InputError):
        run(text)


def test_deep_values_and_endless_defaults_meet_a_limit():
    deep = []
    for _ in range(500):
        deep = [deep]
    (outcome,) = dry_run([Document(HEAD | {"spec": deep}, "a")], kinds_of(samples.crd()))
    assert errors(outcome) == [("limit-exceeded", None)]
    loop = samples.of_kind("Gadget", obj(next=samples.ref("Gadget") | {"default": {}}))
    kinds = samples.loaded({"definitions": {"Gadget": loop}}).kinds
    assert errors(run(HEAD, lambda *_: kinds)[0]) == [("limit-exceeded", None)]


def test_a_pattern_that_is_not_re2_is_reported_as_not_checked():
    assert found(tried(STRING | {"pattern": "(?=a)"}, "a"), "value-not-checked")


def test_ordinary_manifests_of_builtin_kinds_pass_with_a_note():
    outcomes = run((FIXTURES / "builtin.yaml").read_text())
    assert [(errors(each), each.pruned) for each in outcomes] == [([], ())] * 15
    notes = {each.kind: note.message for each in outcomes for note in found(each, "schema-only")}
    assert notes.keys() == {each.kind for each in outcomes if each.checked == "schema"}
    assert "`check`" in notes["CustomResourceDefinition"]
    (lease,) = run(HEAD | {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease"})
    assert "Go checks were not run" in found(lease, "schema-only")[0].message


def test_a_crd_among_the_manifests_gets_the_verdict_of_check():
    assert run(samples.crd(spec=STRING))[0].valid
    (outcome,) = run(samples.crd(spec={"type": "array"}))
    assert [path for _, path in errors(outcome)] == ["spec"]


def test_a_builtin_object_that_go_cannot_read_is_checked_no_further():
    container = {"imag": "a", "ports": [{"containerPort": "80"}]}
    container["resources"] = {"limits": {"memory": "1GB"}}
    pod = HEAD | {"apiVersion": "v1", "kind": "Pod", "spec": {"containers": [container]}}
    (outcome,) = run(pod)
    assert outcome.pruned == ("spec.containers[0].imag",)
    assert errors(outcome) == [
        ("value-type", "spec.containers[0].ports[0].containerPort"),
        ("value-format", "spec.containers[0].resources.limits.memory"),
    ]


def test_a_schema_is_read_once_and_the_cache_is_bounded():
    crd = samples.crd()
    (first,), (second,) = (kinds_of(crd)("example.com", "Gadget") for _ in range(2))
    kept = resource.resource_of(first)
    assert resource.resource_of(second) is kept
    for _ in range(resource.CACHED_KINDS):
        resource.resource_of(kinds_of(samples.crd())("example.com", "Gadget")[0])
    assert resource.resource_of(first) is not kept


def test_a_lone_value_goes_through_the_stages_unchanged():
    schema, value = obj(a=STRING), {"a": 1, "b": 2}
    assert lone_values.unknown_fields(value, schema) == [("b",)]
    assert [each.server_path for each in lone_values.schema_problems(value, schema)] == ["a"]
    missing = lone_values.metadata_problems(value, schema, resource=True)
    assert [each.server_path for each in missing] == ["apiVersion", "kind"]
    assert value == {"a": 1, "b": 2}
