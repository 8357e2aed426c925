"""What the comparison with a real server does not hold of pods: lines, fixes and large input."""

import json

import pytest

from schemas.apiserver.strategies.builtin.container_images import pull_policy
from tests.dry_run.test_builtin_kinds import tried

POD = """\
apiVersion: v1
kind: Pod
metadata: {name: a}
spec:
  initContainers:
  - {name: first, image: a}
  - name: second
    image: a
    %s
  containers: [{name: a, image: a}]
"""


def problems(text):
    return [each for each in tried(text).findings if each.severity != "info"]


def pod(**spec):
    spec = {"containers": [{"name": "a", "image": "a"}]} | spec
    return json.dumps({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec})


@pytest.mark.parametrize(
    ("line", "path", "server_path", "fix"),
    [
        (
            "ports: [{containerPort: 1, hostPort: 9}, {containerPort: 2, hostPort: 9}]",
            "[1].ports[1].hostPort",
            "[0].ports[1].hostPort",
            None,
        ),
        (
            "resources: {requests: {cpu: 2}, limits: {cpu: 1}}",
            "[1].resources.requests.cpu",
            "[1].resources.requests",
            'Write "1"',
        ),
        (
            "securityContext: {privileged: true, allowPrivilegeEscalation: false}",
            "[1].securityContext.privileged",
            "[1].securityContext",
            "Write false",
        ),
    ],
)
def test_a_finding_is_at_the_fault_where_the_server_names_another_place(
    line, path, server_path, fix
):
    (found,) = problems(POD % line)
    assert (found.line, found.path) == (9, f"spec.initContainers{path}")
    assert found.server_path == f"spec.initContainers{server_path}"
    assert [each.title for each in found.fixes] == ([fix] if fix else [])


def test_a_hidden_variable_is_named_and_its_value_is_not():
    found = problems(POD % "env: [{name: TOKEN, value: a}, {name: TOKEN, value: hunter2}]")
    (warning,) = [each for each in found if each.code.name == "server-warning"]
    assert "TOKEN" in warning.message
    assert not any("hunter2" in each.message for each in found)


def test_each_repeated_port_gets_one_warning():
    containers = [
        {"name": f"c{at}", "image": "a", "ports": [{"containerPort": 1}]} for at in range(20)
    ]
    assert len(problems(pod(containers=containers))) == 19


@pytest.mark.parametrize(("length", "policy"), [(247, "Always"), (248, "IfNotPresent")])
def test_an_image_with_too_long_a_name_is_not_latest(length, policy):
    """The implied `library/` counts towards the 255 characters."""
    assert pull_policy("z" * length) == policy


@pytest.mark.parametrize(("last", "errors"), [(63, []), (64, ["spec.dnsConfig.searches"])])
def test_search_domains_share_one_line(last, errors):
    searches = ["a" * 247] * 8 + ["a" * (last + 1)]
    assert [each.server_path for each in problems(pod(dnsConfig={"searches": searches}))] == errors
