"""A first object that was read from a cluster."""

import pytest

from schemas.merge.apply.history import apply_steps
from schemas.merge.apply.steps import Step
from tests.merge.apply.stories import GADGET, builtin, manifest


def entry(manager, fields, **more):
    head = {"manager": manager, "operation": "Apply", "apiVersion": GADGET.api_version}
    return head | {"fieldsType": "FieldsV1", "fieldsV1": fields} | more


def after(entries, live, applied, manager="new"):
    metadata = {"uid": "1", "resourceVersion": "7", "managedFields": entries}
    first = Step("pasted", manifest(GADGET, live | {"metadata": metadata}))
    return apply_steps([first, Step(manager, manifest(GADGET, applied))], GADGET)


def test_its_owners_and_status_are_kept():
    size = entry("ann", {"f:spec": {"f:size": {}}})
    phase = entry("op", {"f:status": {".": {}, "f:phase": {}}}, operation="Update")
    phase["subresource"] = "status"
    live = {"spec": {"size": 1}, "status": {"phase": "up"}}
    first, second = after([phase, size | {"time": "2024-01-01T00:00:00Z"}], live, {"spec": {}})
    assert first.object == second.object == manifest(GADGET, live)
    assert first.managed_fields == [size, phase]
    assert second.owners[("status", "phase")] == ["op"]


def test_a_key_is_matched_however_it_is_spelt():
    fields = {"f:spec": {"f:ports": {'k:{"protocol": "TCP", "port": 1.0}': {"f:name": {}}}}}
    live, new = ({"spec": {"ports": [{"port": 1, "name": name}]}} for name in "ab")
    new["spec"]["ports"].insert(0, {"port": 2})
    (conflict,) = after([entry("ann", fields)], live, new)[1].conflicts
    assert (conflict.manager, conflict.pointer) == ("ann", ("spec", "ports", 1, "name"))


def test_the_owner_of_a_part_owns_what_has_become_atomic():
    fields = {"f:spec": {"f:sealed": {"f:tags": {'v:"a"': {}}}}}
    live, new = ({"spec": {"sealed": {"tags": [tag]}}} for tag in "ab")
    assert [each.path for each in after([entry("ann", fields)], live, new)[1].conflicts] == [
        ".spec.sealed"
    ]


def test_an_applier_is_the_same_in_another_version():
    old = entry("ann", {"f:spec": {"f:size": {}}}, apiVersion="apply.example.com/v0")
    first, second = after([old], {"spec": {"size": 1}}, {"spec": {"note": "a"}}, "ann")
    assert "v0" in first.problems[0].message
    assert second.object["spec"] == {"note": "a"}


def test_without_managed_fields_its_manager_owns_it():
    first, second = after(None, {"spec": {"size": 1}, "status": {}}, {"spec": {"size": 2}})
    assert "--show-managed-fields" in first.problems[0].message
    assert "status" in first.object
    assert [each.manager for each in second.conflicts] == ["pasted"]


@pytest.mark.parametrize(
    "entries",
    [
        "text",
        [None],
        [entry("ann", {}, operation="Patch")],
        [entry("ann", {}, fieldsType="FieldsV2")],
        [entry("ann", {"spec": {}})],
        [entry("ann", {"f:spec": 1})],
        [entry("ann", {"k:{": {}})],
    ],
)
def test_unreadable_managed_fields_are_refused(entries):
    first, _ = after(entries, {}, {})
    assert first.object is None
    assert [(each.code.name, each.pointer) for each in first.problems] == [
        ("apply-live-unreadable", ("metadata", "managedFields"))
    ]


def test_a_field_from_a_newer_cluster_is_named():
    kind = builtin("ConfigMap")
    live = manifest(kind, {"metadata": {"uid": "1"}, "novel": 1})
    (outcome,) = apply_steps([Step("pasted", live)], kind)
    assert [each.pointer for each in outcome.problems if each.code.severity == "error"] == [
        ("novel",)
    ]
