"""Updates of workloads that a fresh server cannot be given, and the fixes for common mistakes."""

import json

import pytest

from schemas.fixes import apply_fix
from tests.dry_run.test_builtin_kinds import tried

CRON_JOB = """\
apiVersion: batch/v1
kind: CronJob
metadata: {name: a}
spec:
  schedule: "%s"
  %s
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: Never, containers: [{name: a, image: a}]}
"""
STATEFUL_SET = """\
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec: {containers: [{name: %s, image: a}]}
"""
JOB = """\
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  template:
    spec: {restartPolicy: Never, containers: [{name: a, image: a}]}
"""
AUTOSCALER = """\
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata:
  name: a
  annotations:
    autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Pods"}]'
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 3}
"""


def errors_of(text, **options):
    return [each for each in tried(text, **options).findings if each.severity == "error"]


def refused_at(text, **options):
    return {each.server_path for each in errors_of(text, **options)}


@pytest.mark.parametrize(
    ("schedule", "more", "is_taken"),
    [
        ("CRON_TZ=Asia/Tokyo  @daily ", "", True),
        ("TZ=Asia/Tokyo 0 1 * * *", "timeZone: UTC", False),
        ("TZ=Mars/Olympus 0 1 * * *", "", False),
        ("TZ=UTC", "", False),
    ],
)
def test_a_stored_schedule_may_keep_a_time_zone(schedule, more, is_taken):
    old, new = CRON_JOB % ("TZ=UTC @hourly", ""), CRON_JOB % (schedule, more)
    assert refused_at(new, old=old) == (set() if is_taken else {"spec.schedule"})
    warnings = [each for each in tried(new, old=old).findings if each.severity == "warning"]
    assert [each.path for each in warnings] == ["spec.schedule"] * is_taken


def test_a_stored_time_zone_is_not_looked_up_again():
    manifest = CRON_JOB % ("@daily", "timeZone: Mars/Olympus")
    assert refused_at(manifest) == {"spec.timeZone"}
    assert not refused_at(manifest, old=manifest)


def test_a_stateful_set_stored_with_an_invalid_pod_spec_stays_editable():
    assert not refused_at(STATEFUL_SET % "B", old=STATEFUL_SET % "A")
    path = "spec.template.spec.containers[0].name"
    assert refused_at(STATEFUL_SET % "B", old=STATEFUL_SET % "a") == {path}


def test_an_exported_job_can_be_updated_but_not_created_again():
    uid = "90e3b767-db45-4490-8fb1-fa3e5adb444b"
    stored = json.dumps(tried(JOB).object).replace("00000000-0000-0000-0000-000000000000", uid)
    assert not refused_at(stored, old=stored)
    assert "spec.selector" in refused_at(stored)


def test_a_fault_in_an_annotation_of_metrics_is_at_its_line():
    (error,) = errors_of(AUTOSCALER)
    assert (error.server_path, error.line) == ("spec.metrics[0].pods", 6)


@pytest.mark.parametrize(
    "manifest",
    [
        CRON_JOB % ("@daily", "timeZone: Europe/berlin"),
        STATEFUL_SET.replace("labels: {app: a}", "labels: {app: b}") % "a",
        JOB.replace("Never", "Always"),
    ],
)
def test_the_fix_makes_the_manifest_valid(manifest):
    (error,) = errors_of(manifest)
    assert tried(apply_fix({"new.yaml": manifest}, error.fixes[0])["new.yaml"]).valid
