"""What the findings about volumes and claims say, and where. Real servers judge the verdicts."""

import pytest

from schemas.apiserver.release import Release
from schemas.documents import read_documents
from schemas.dry_run.objects import dry_run

POD = """\
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - name: app
    image: app
    volumeMounts:
    - {name: %s, mountPath: /a}
  volumes:
"""
CLAIM = """\
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: %s}
"""


def tried(text, old="", minor=36):
    documents, olds = read_documents(text, "new.yaml"), read_documents(old, "old.yaml")
    (outcome,) = dry_run(documents, lambda group, name: (), olds, release=Release(minor))
    return outcome


def with_code(outcome, code):
    return [each for each in outcome.findings if each.code.name == code]


def errors(outcome):
    return [each for each in outcome.findings if each.code.severity == "error"]


def test_a_misspelt_mount_is_offered_the_volume():
    (error,) = errors(tried(POD % "confg" + "  - name: config\n"))
    assert (error.line, error.fixes[0].title) == (9, 'Write "config"')


def test_a_mount_of_a_faulty_volume_is_not_told_to_add_one():
    mount, volume = errors(tried(POD % "a" + "  - {name: a, secret: {}}\n"))
    assert "errors must be mended first" in mount.message
    assert (mount.fixes, volume.line) == ((), 11)


@pytest.mark.parametrize(("mode", "fixes"), [(644, ["Write 420"]), (999, []), (-1, [])])
def test_a_mode_without_its_zero_is_offered_in_decimal(mode, fixes):
    volumes = f"  - name: a\n  - name: b\n    secret: {{secretName: a, defaultMode: {mode}}}\n"
    (error,) = errors(tried(POD % "a" + volumes))
    assert [each.title for each in error.fixes] == fixes


def test_a_file_keeps_its_line_though_the_server_drops_its_index():
    items = "      - {path: a, fieldRef: {fieldPath: metadata.uid}}\n      - {path: b}\n"
    volumes = f"  - name: a\n  - name: b\n    downwardAPI:\n      items:\n{items}"
    (error,) = errors(tried(POD % "a" + volumes))
    assert (error.line, error.server_path) == (16, "spec.volumes[1].downwardAPI")


def test_an_image_volume_is_dropped_with_its_mount_while_gated():
    outcome = tried(POD % "a" + "  - {name: a, image: {reference: a}}\n", minor=34)
    assert [each.line for each in with_code(outcome, "field-gated")] == [11]
    assert "volumes" not in outcome.object["spec"]
    assert "volumeMounts" not in outcome.object["spec"]["containers"][0]


def test_an_error_after_a_dropped_volume_keeps_its_line():
    volumes = "  - {name: a, image: {reference: a}}\n  - {name: b, secret: {}}\n"
    (error,) = errors(tried(POD % "a" + volumes, minor=34))
    assert (error.line, error.server_path) == (12, "spec.volumes[0].secret.secretName")


def test_a_token_with_no_account_is_left_to_admission():
    volumes = "  - {name: a, projected: {sources: [{serviceAccountToken: {path: a}}]}}\n"
    unnamed, named = (tried(POD % "a" + volumes + end) for end in ("", "  serviceAccountName: a"))
    assert not errors(unnamed)
    assert with_code(unnamed, "cluster-may-refuse")
    assert not with_code(named, "cluster-may-refuse")


def test_resizing_against_a_manifest_asks_for_the_live_claim():
    (error,) = errors(tried(CLAIM % "2Gi", CLAIM % "1Gi"))
    assert error.line == 7
    assert "give the cluster's copy as the old object" in error.message
