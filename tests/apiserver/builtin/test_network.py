"""What the findings about Services, Ingresses and webhooks say. Real servers judge the verdicts."""

import pytest

from tests.apiserver.builtin.test_storage import errors, tried, with_code

SERVICE = """\
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  ports:
  - port: 80
"""
NODE_PORT = SERVICE + "    nodePort: %d\n  type: NodePort\n"
WEBHOOK = """\
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: check}
webhooks:
- name: check.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {url: "%s"}
  matchConditions:
  - name: a
    expression: %s
"""


def conditioned(expression):
    return WEBHOOK % ("https://example.com", expression)


def test_what_a_cluster_allocates_is_absent_and_named():
    outcome = tried(SERVICE + "  type: LoadBalancer\n  externalTrafficPolicy: Local\n")
    spec = outcome.object["spec"]
    assert not spec.keys() & {"clusterIP", "clusterIPs", "ipFamilies", "healthCheckNodePort"}
    assert spec["ports"] == [{"port": 80, "protocol": "TCP", "targetPort": 80}]
    (note,) = with_code(outcome, "left-to-cluster")
    assert "clusterIPs, ipFamilies, ports[].nodePort, healthCheckNodePort" in note.message


def test_a_service_that_names_everything_leaves_nothing_to_allocate():
    assert not with_code(tried(NODE_PORT % 30080 + "  clusterIP: 10.0.0.9\n"), "left-to-cluster")


@pytest.mark.parametrize(
    ("manifest", "old", "line"),
    [
        (NODE_PORT % 8080, "", 8),
        (SERVICE + "  clusterIP: 10.0.0.9\n", "", 8),
        (SERVICE + "  ipFamilies: [IPv6]\n", "", 8),
        (SERVICE + "  ipFamilyPolicy: RequireDualStack\n", "", 8),
        (SERVICE + "  clusterIP: 10.0.0.9\n", SERVICE, 8),
    ],
)
def test_what_only_some_clusters_take_is_a_warning(manifest, old, line):
    outcome = tried(manifest, old)
    assert errors(outcome) == []
    assert [each.line for each in with_code(outcome, "cluster-may-refuse")] == [line]


def test_what_the_old_service_holds_is_not_doubted():
    manifest = NODE_PORT % 8080 + "  clusterIP: fd00::9\n"
    assert with_code(tried(manifest), "cluster-may-refuse")
    assert not with_code(tried(manifest, manifest), "cluster-may-refuse")


def test_an_error_in_cluster_ips_is_at_the_cluster_ip_that_was_written():
    (error,) = errors(tried(SERVICE + "  clusterIP: 010.0.0.9\n"))
    assert (error.line, error.server_path) == (8, "spec.clusterIPs[0]")
    assert error.fixes[0].title == 'Write "10.0.0.9"'


def test_a_source_range_with_host_bits_is_refused_from_1_36_unless_it_is_old():
    manifest = SERVICE + "  type: LoadBalancer\n  loadBalancerSourceRanges: [10.1.2.3/8]\n"
    (error,) = errors(tried(manifest))
    assert error.fixes[0].title == 'Write "10.0.0.0/8"'
    for outcome in (tried(manifest, minor=35), tried(manifest, manifest)):
        assert errors(outcome) == []
        assert "10.1.2.3/32" in with_code(outcome, "server-warning")[0].message


def test_a_stored_service_loses_its_balancer_with_its_type():
    status = "status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}\n"
    balancer = SERVICE + "  type: LoadBalancer\n"
    old = balancer.replace("{name: web}", "{name: web, uid: a}") + status
    assert tried(balancer, old).object["status"]["loadBalancer"]["ingress"][0]["ipMode"] == "VIP"
    assert tried(SERVICE, old).object["status"] == {"loadBalancer": {}}


def test_a_webhook_url_is_not_quoted():
    (error,) = errors(tried(WEBHOOK % ("https://me:hunter2@example.com", "'true'")))
    assert error.line == 8
    assert "hunter2" not in error.message


def test_a_misspelt_field_of_the_request_is_offered_the_right_one():
    (error,) = errors(tried(conditioned("request.operaton == 'CREATE'")))
    assert (error.line, error.code.name) == (11, "rule-type")
    assert "operation" in error.message


def test_a_condition_that_cannot_be_judged_is_said_to_be():
    outcome = tried(conditioned("google.protobuf.Empty{} == object"))
    assert errors(outcome) == []
    assert [each.line for each in with_code(outcome, "rule-not-checked")] == [11]


def test_a_stored_condition_may_use_a_library_one_release_sooner():
    old = conditioned("isIP(request.name)")
    new = old + "  - {name: b, expression: 'true'}\n"
    assert errors(tried(new, minor=30))
    assert errors(tried(new, old, minor=30)) == []
