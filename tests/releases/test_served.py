import orjson
import pytest

from schemas.apiserver.release import RELEASES, Release
from schemas.apiserver.served import TABLE, served_problem


@pytest.mark.parametrize(
    ("name", "minor", "code", "words"),
    [
        ("extensions/v1beta1 Ingress", 36, "not-served", "1.22. Use networking.k8s.io/v1 Ingress."),
        ("batch/v1beta1 CronJob", 29, "not-served", "1.25. Use batch/v1 CronJob."),
        ("policy/v1beta1 PodSecurityPolicy", 36, "not-served", "No other version"),
        ("node.k8s.io/v1beta1 RuntimeClass", 36, "not-served", "Use node.k8s.io/v1 RuntimeClass."),
        ("flowcontrol.apiserver.k8s.io/v1beta1 FlowSchema", 30, "not-served", "io/v1 FlowSchema."),
        (
            "flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema",
            31,
            "deprecated",
            "unavailable in v1.32",
        ),
        (
            "flowcontrol.apiserver.k8s.io/v1beta3 FlowSchema",
            32,
            "not-served",
            "removed in Kubernetes 1.32",
        ),
        ("resource.k8s.io/v1 DeviceClass", 33, "not-served", "yet: 1.34 to 1.37 serve it."),
        ("resource.k8s.io/v1beta1 DeviceClass", 35, "off-by-default", "deprecated in v1.35+"),
        ("v1 Endpoints", 33, "deprecated", "use discovery.k8s.io/v1 EndpointSlice."),
    ],
)
def test_a_version_that_is_not_plainly_served(name, minor, code, words):
    problem = served_problem(*name.split(), Release(minor))
    assert problem.code.name == f"object-version-{code}"
    assert words in problem.message


@pytest.mark.parametrize("name", ["apps/v1 Deployment", "v1 Endpoints", "example.com/v1 Ingress"])
def test_nothing_is_said_of_other_versions(name):
    assert served_problem(*name.split(), Release(32)) is None


def test_every_replacement_is_served_without_a_word():
    named = [
        (problem.message.rpartition(" Use ")[2][:-1], release)
        for name in orjson.loads(TABLE.read_bytes())
        for release in RELEASES
        if (problem := served_problem(*name.split(), release)) and " Use " in problem.message
    ]
    assert named
    assert [each for each, release in named if served_problem(*each.split(), release)] == []
