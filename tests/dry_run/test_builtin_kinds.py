"""What a dry run says of a built-in object beyond the server's verdict, which conformance holds."""

import pytest

from schemas.apiserver.release import Release
from schemas.coverage import Basis, concluded, coverage_in_words
from schemas.dry_run.lookup import Schemas
from schemas.fixes import apply_fix
from schemas.repository.job import dry_run_files
from tests.dry_run.trying import errors, found
from tests.samples import crd, inputs

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  paused: false
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: web
        image: web:1
        resources: {limits: {cpu: 0.5}}
"""


def run(text, old="", release=36):
    olds = inputs({"old.yaml": old}) if old else []
    return dry_run_files(inputs({"new.yaml": text}), Schemas(release=Release(release)), olds)


def tried(text, **options):
    return run(text, **options).results[0]


def test_a_selector_that_is_not_among_the_templates_labels_is_refused():
    outcome = tried(DEPLOYMENT.replace("labels: {app: web}", "labels: {app: shop}"))
    (error,) = (each for each in outcome.findings if each.severity == "error")
    assert (error.server_path, error.line) == ("spec.template.metadata.labels", 10)


def test_one_env_name_twice_is_warned_of_and_no_apply_takes_it():
    outcome = tried(DEPLOYMENT + "        env:\n        - {name: A}\n        - {name: A}\n")
    assert outcome.valid
    lines = {
        code: found(outcome, code)[0].line for code in ("server-warning", "apply-would-refuse")
    }
    assert lines == {"server-warning": 18, "apply-would-refuse": 18}


def test_defaults_are_marked_and_the_users_own_values_are_not():
    outcome = tried(DEPLOYMENT)
    container = "spec.template.spec.containers[0]"
    marked = {
        "spec.replicas",
        "spec.strategy",
        "spec.strategy.type",
        f"{container}.imagePullPolicy",
    }
    assert marked <= set(outcome.defaulted)
    assert not [path for path in outcome.defaulted if "resources" in path or "selector" in path]
    assert outcome.dropped_pointers == (("spec", "paused"),)
    (stored,) = outcome.object["spec"]["template"]["spec"]["containers"]
    assert stored["resources"] == {"limits": {"cpu": "500m"}}


def test_a_secrets_string_data_is_no_default():
    outcome = tried("{apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {a: b}}")
    assert (outcome.object["data"], outcome.defaulted) == ({"a": "Yg=="}, ("type",))


@pytest.mark.parametrize(
    ("head", "checked"),
    [("v1, kind: ConfigMap", "full"), ("v1, kind: Node", "schema"), ("v1, kind: Nod", "none")],
)
def test_a_result_says_how_far_it_was_checked(head, checked):
    assert tried(f"{{apiVersion: {head}, metadata: {{name: a}}}}").to_json()["checked"] == checked


def test_a_removed_version_is_refused_and_names_its_replacement():
    outcome = tried(DEPLOYMENT.replace("apps/v1", "extensions/v1beta1"))
    assert errors(outcome) == [("object-version-not-served", "apiVersion")]
    assert "apps/v1" in outcome.findings[0].message


@pytest.mark.parametrize(("release", "count"), [(32, 0), (33, 1)])
def test_a_deprecated_version_is_warned_of_by_the_releases_that_do(release, count):
    outcome = tried("{apiVersion: v1, kind: Endpoints, metadata: {name: a}}", release=release)
    assert (outcome.valid, len(found(outcome, "object-version-deprecated"))) == (True, count)


def test_a_crd_with_an_old_one_is_judged_as_its_update():
    old = crd()
    new = old | {"spec": old["spec"] | {"scope": "Cluster"}}
    assert (tried(new).valid, tried(new, old=old).valid) == (True, False)


def test_what_only_a_cluster_knows_is_said_once():
    result = run(f"{DEPLOYMENT}---\n{DEPLOYMENT}", release=31).to_json()
    coverage = result["coverage"]
    assert [each["code"] for each in coverage["unchecked"]] == ["left-to-cluster"]
    assert (coverage["answers_as"], result["passed"]) == (["kube-apiserver 1.31"], True)
    assert coverage["schemas"][0]["origin"] == "Kubernetes 1.31"


def test_an_old_object_that_no_server_could_hold_gives_no_pass():
    outcome = tried(DEPLOYMENT, old=DEPLOYMENT.replace("paused: false", "replicas: many"))
    assert (outcome.valid, errors(outcome)) == (False, [])


@pytest.mark.parametrize(
    "fault",
    [
        "        imagePullPolicy: always  # mind the case\n",
        '        ports: [{containerPort: 80, "protocol": "udp"}]\n',
        "  strategy:\n    rollingUpdate:\n      maxSurge: 1\n    type: Recreate\n",
    ],
)
def test_a_fix_mends_the_manifest(fault):
    text = f"{DEPLOYMENT}---\n{DEPLOYMENT}{fault}"
    (error,) = (each for each in run(text).results[1].findings if each.severity == "error")
    fixed = apply_fix({"new.yaml": text}, error.fixes[0])["new.yaml"]
    assert run(fixed).to_json()["passed"]


@pytest.mark.parametrize(
    "fault",
    [
        "        imagePullPolicy: &policy always\n",
        "  strategy: {rollingUpdate: {maxSurge: 1}, type: Recreate}\n",
    ],
)
def test_a_fix_has_no_edit_that_could_spoil_the_text(fault):
    (error,) = (each for each in tried(DEPLOYMENT + fault).findings if each.severity == "error")
    assert [fix.edits for fix in error.fixes] == [()]


def test_releases_in_a_row_are_named_as_a_range():
    tools = [*(Release(minor).server for minor in (29, 30, 31, 36)), "kustomize 5.8"]
    words = coverage_in_words(concluded({}, Basis(answers_as=tools))["coverage"])
    assert words == "Answers as kube-apiserver 1.29 to 1.31, kube-apiserver 1.36, kustomize 5.8."
