"""What the findings on built-in kinds say and suggest."""

import pytest

from tests.apiserver.builtin.test_workloads import CRON_JOB
from tests.dry_run.test_builtin_kinds import tried

WEBHOOK = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: a}
webhooks:
- name: a.b.c
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig: {service: {name: a, namespace: b}}
  matchConditions: [{name: a, expression: "request.userInfo.usernam != 'a'"}]
"""


def faults(manifest):
    return [each for each in tried(manifest).findings if each.severity != "info"]


@pytest.mark.parametrize(
    ("zone", "meant"),
    [("IST", ""), ("utc", "UTC"), ("Europe/Berln", "Europe/Berlin"), ("Mars/Olympus", "")],
)
def test_only_a_zone_that_was_surely_meant_is_suggested(zone, meant):
    (finding,) = faults(CRON_JOB % ("@daily", f"timeZone: {zone}"))
    assert [fix.title for fix in finding.fixes] == [f'Write "{meant}"'] * bool(meant)


@pytest.mark.parametrize("zone", ["posix/UTC", "right/Europe/Berlin", "localtime", "posixrules"])
def test_a_zone_of_some_hosts_is_left_to_the_cluster(zone):
    (finding,) = faults(CRON_JOB % ("@daily", f"timeZone: {zone}"))
    assert finding.code.name == "cluster-may-refuse"


def test_a_quoted_port_loses_its_quotes():
    spec = "spec: {ports: [{port: 80, targetPort: '8080'}]}"
    (finding,) = faults(f"apiVersion: v1\nkind: Service\nmetadata: {{name: a}}\n{spec}")
    assert [(fix.title, len(fix.edits)) for fix in finding.fixes] == [("Remove the quotes", 1)]


def test_a_built_in_map_is_not_explained_by_a_crds_keyword():
    found = faults("apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ndata: [{p: b}]")
    assert {"additionalProperties" in each.message for each in found} == {False}


def test_a_question_ends_with_its_mark():
    (finding,) = faults(WEBHOOK)
    assert finding.message.endswith("Did you mean username?")
