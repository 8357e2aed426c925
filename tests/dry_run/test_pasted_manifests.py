"""Input as people have it: exports of live objects, overlays, and Secrets with a slip."""

import json

import pytest

from schemas.dry_run.objects import dry_run
from schemas.loaders import InputFile
from schemas.repository.reading import read_contents
from tests.conformance.dry_runs import kinds_of
from tests.dry_run.test_builtin_kinds import tried
from tests.dry_run.trying import HEAD, documents, errors, found
from tests.samples import crd, obj

KINDS = kinds_of(crd(spec=obj()))
CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap"}
PATCH = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: a}\nspec: {replicas: 3}\n"


def written(head, new, old=None):
    new, old = (
        [] if each is None else documents(head | {"metadata": {"name": "a"} | each})
        for each in (new, old)
    )
    return dry_run(new, KINDS, old)[0]


@pytest.mark.parametrize("head", [HEAD, CONFIG_MAP])
@pytest.mark.parametrize("name", ["uid", "resourceVersion"])
def test_a_uid_or_a_version_must_be_the_live_objects(head, name):
    for old in (None, {}):
        outcome = written(head, {name: "5"}, old)
        [warning] = found(outcome, "cluster-may-refuse")
        assert (warning.path, errors(outcome)) == (f"metadata.{name}", [])
        assert warning.fixes[0].edits
    assert errors(written(head, {name: "5"}, {name: "6"})) == [
        ("metadata-invalid", f"metadata.{name}")
    ]
    for new in ({}, {name: "6"}, {"resourceVersion": "0"}):
        outcome = written(head, new, {name: "6"})
        assert errors(outcome) + found(outcome, "cluster-may-refuse") == []


@pytest.mark.parametrize(
    ("entry", "kinds"),
    [
        ("patches: [{path: ../p.yaml}]", ["ConfigMap"]),
        ("patchesStrategicMerge: [./../p.yaml]", ["ConfigMap"]),
        ("patches: [{path: p.yaml}]", ["Deployment", "ConfigMap"]),
        ("resources: [../p.yaml]\npatches: [{path: ../p.yaml}]", ["Deployment", "ConfigMap"]),
    ],
)
def test_a_kustomizations_patches_are_skipped(entry, kinds):
    texts = {"./p.yaml": PATCH, "prod/kustomization.yaml": entry, "c.json": json.dumps(CONFIG_MAP)}
    run = read_contents([InputFile.of(name, text.encode()) for name, text in texts.items()])
    assert [each.value["kind"] for each in run.documents] == kinds
    assert ("./p.yaml" in {x.file for x in run.findings if x.code.name == "skipped"}) == (
        "Deployment" not in kinds
    )


@pytest.mark.parametrize("holder", ["data", "stringData"])
@pytest.mark.parametrize(
    "entries",
    ["{password:hunter2, A=hunter2}", "{a=hunter2: 1}", "[{a=hunter2}]", "{a.b=hunter2: ''}"],
)
def test_a_secrets_invalid_key_is_hidden(holder, entries):
    outcome = tried(f"apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{holder}: {entries}\n")
    assert {each.line for each in outcome.findings if each.severity == "error"} == {4}
    assert "hunter2" not in json.dumps([each.to_json() for each in outcome.findings])


@pytest.mark.parametrize("kind", ["PersistentVolume", "PersistentVolumeClaim", "Namespace"])
@pytest.mark.parametrize("status", ["", "status: {}", "status: {phase: Bound}"])
def test_a_defaulted_status_was_not_given(kind, status):
    outcome = tried(f"apiVersion: v1\nkind: {kind}\nmetadata: {{name: a}}\n{status}\n")
    assert len(found(outcome, "status-ignored")) == ("phase" in status)
