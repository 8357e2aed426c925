import json

import pytest

from schemas.documents import write_yaml
from schemas.repository.envsubst import Malformed, expand
from tests.environment import tool
from tests.repository.objects import CONFIG_MAP, SOPS, deployment, encrypted, flux
from tests.samples import STRING, crd, obj

SCRIPT = CONFIG_MAP + "data:\n  a: echo ${HOME}\n"
SKIP = "--skip Kustomization"
ELSEWHERE = {"substituteFrom": [{"kind": "Secret", "name": "elsewhere"}]}
FROM_SETTINGS = {"substituteFrom": [{"kind": "ConfigMap", "name": "settings"}]}


def applied(repository, text, post_build=ELSEWHERE, **others):
    files = {"app/a.yaml": text, "cluster/app.yaml": flux(postBuild=post_build)}
    return repository(files | others, SKIP)


@pytest.mark.parametrize(
    ("written", "expanded"),
    [
        ("${A} $A $${A} $$", "a.b.c $A ${A} $"),
        ("${NONE}|${NONE:=x}|${NONE:-${A}y}|${A:=x}|${NONE=}", "|x|a.b.cy|a.b.c|"),
        ("${#A} ${A^} ${A^^} ${B,} ${B,,}", "5 A.b.c A.B.C xY xy"),
        ("${A:2} ${A:2:1} ${A:9}.", "b.c b ."),
        ("${A#*.} ${A##*.} ${A%.*} ${A%%.*}", "b.c c a.b a"),
        ("${A/./-} ${A//./-} ${A/#a/z} ${A/%c/z} ${A//./}", "a-b.c a-b-c z.b.c a.b.z abc"),
        ("${LATER:=x} ${NONE:=${LATER}}", "? ?"),
    ],
)
def test_expressions(written, expanded):
    values = {"A": "a.b.c", "B": "XY", "LATER": None}
    assert expand(written, lambda name, _: values.get(name, ""), lambda _: "?") == expanded


@pytest.mark.parametrize("written", ["${", "${}", "${a.b}", "${A:=x", "${A/x}", "${A[0]}"])
def test_what_flux_cannot_read(written):
    with pytest.raises(Malformed):
        expand(written, lambda *_: "", str)


@pytest.mark.parametrize(
    "secret",
    [
        f"data:\n  a: {encrypted()}\n",
        f"stringData:\n  a: {encrypted()}\n",
        f"type: kubernetes.io/dockerconfigjson\nstringData:\n  .dockerconfigjson: {encrypted()}\n",
        f"type: kubernetes.io/dockerconfigjson\ndata:\n  .dockerconfigjson: {encrypted()}\n",
        f"type: kubernetes.io/tls\ndata:\n  tls.crt: {encrypted()}\n  tls.key: {encrypted()}\n",
        f"type: {encrypted()}\nimmutable: {encrypted('bool')}\n",
    ],
)
def test_encrypted_values_are_unknown_and_the_rest_is_checked(repository, secret):
    text = f"apiVersion: v1\nkind: Secret\nmetadata:\n  name: a\n{secret}{SOPS}"
    answer = repository({"a.yaml": text})
    result = answer.result("a.yaml")
    assert (answer.status, answer.found("warning"), result["checked"]) == (0, [], "schema")
    assert len(result["unknown"]) == json.dumps(result["object"]).count("ENC[") > 0
    answer = repository({"a.yaml": text.replace("name: a", "name: A_")})
    assert answer.errors == [("metadata-invalid", "a.yaml", "metadata.name")]


def test_without_its_sops_block_a_value_is_as_it_is_written(repository):
    text = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\ndata:\n  a: {encrypted()}\n"
    assert repository({"a.yaml": text}).status == 1


@pytest.mark.parametrize(
    "text",
    [
        deployment("${N}", name="${APP}"),
        deployment(container="resources: {requests: {cpu: 900}, limits: {cpu: '${CPU}'}}"),
        deployment(container="resources: {limits: {memory: '${SIZE}Gi'}}"),
        deployment(container="ports: [{containerPort: '${A}'}, {containerPort: '${B}'}]"),
        deployment(container="imagePullPolicy: ${POLICY}"),
        deployment(container="tty: ${TTY}"),
        deployment(container="securityContext: ${CONTEXT}"),
        deployment(container="volumeMounts: [{name: a, mountPath: /a}]")
        + "      volumes: [{name: '${VOLUME}', emptyDir: {}}]\n",
        deployment(container="volumeMounts: [{name: a, mountPath: /a}]")
        + "      volumes: [{name: a, iscsi: {targetPortal: a, lun: 0, iqn: '${IQN}'}}]\n",
        deployment(container="volumeMounts: [{name: a, mountPath: /a}]").replace(
            "Deployment", "StatefulSet"
        )
        + "  volumeClaimTemplates:\n  - metadata: {name: '${CLAIM}'}\n"
        + "    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n",
        deployment().replace("  matchLabels:\n      app: web", "  matchLabels:\n      app: ${APP}"),
        "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  type: ${TYPE}\n"
        "  loadBalancerSourceRanges: ['${NET}/24']\n  ports: [{port: 80, nodePort: 30080}]\n",
        "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: ConfigMap\n"
        "  immutable: ${FIXED}\n  metadata:\n    name: web\n",
    ],
)
def test_a_variable_from_elsewhere_is_unknown_and_hides_no_other_error(repository, text):
    answer = applied(repository, text)
    result = answer.result("app/a.yaml")
    assert (answer.errors, result["valid"], result["checked"]) == ([], True, "schema")
    assert "${" in json.dumps(result["object"])
    indent = "    " if "List" in text else "  "
    faulty = text.replace(
        f"metadata:\n{indent}name", f"metadata:\n{indent}namespace: A_\n{indent}name"
    )
    (error,) = applied(repository, faulty).found("error")
    assert "A_" in faulty.splitlines()[error["line"] - 1]


def test_only_the_rules_that_read_an_unknown_value_are_excused(repository):
    rules = [
        {"rule": "self.url.startsWith('https://')", "message": "not https"},
        {"rule": "!has(self.url) || self.size < 5"},
    ]
    spec = obj(url=STRING, size={"type": "integer"}) | {"x-kubernetes-validations": rules}
    text = "apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: a}\nspec:\n  url: ${URL}\n"
    others = {"crd.yaml": write_yaml(crd(spec=spec))}
    assert applied(repository, text + "  size: 1\n", **others).errors == []
    (error,) = applied(repository, text + "  size: 9\n", **others).found("error")
    assert "self.size < 5" in error["message"]


def test_known_variables_are_filled_in_and_checked_in_full(repository):
    settings = {"cluster/settings.yaml": CONFIG_MAP + "data: {N1: '2', APP: lost}\n"}
    text = deployment("${N1}", "tty: ${TTY:=true}", "${APP}")
    answer = applied(repository, text, FROM_SETTINGS | {"substitute": {"APP": "shop"}}, **settings)
    result = answer.result("app/a.yaml")
    assert (result["name"], result["object"]["spec"]["replicas"]) == ("shop", 2)
    assert (answer.status, result["checked"]) == (0, "full")


def test_a_number_loses_its_quotes_as_in_flux(repository):
    text = deployment(container='env: [{name: A, value: "${PORT}"}]')
    ((code, _, path),) = applied(repository, text, {"substitute": {"PORT": "80"}}).errors
    assert (code, path) == ("value-type", "spec.template.spec.containers[0].env[0].value")


def test_each_cluster_fills_in_its_own(repository):
    files = {"app/a.yaml": deployment("${COUNT}")}
    for cluster, count in (("a", "1"), ("b", "-1")):
        files[f"{cluster}/app.yaml"] = flux(postBuild=FROM_SETTINGS)
        files[f"{cluster}/settings.yaml"] = CONFIG_MAP + f"data: {{COUNT: '{count}'}}\n"
    (error,) = repository(files, SKIP).found("error")
    assert (error["file"], error["line"], "-1" in error["message"]) == ("app/a.yaml", 6, True)


def test_a_secrets_value_is_used_and_never_quoted(repository):
    secret = (
        "apiVersion: v1\nkind: Secret\nmetadata: {name: elsewhere}\nstringData: {A: Hunter_2}\n"
    )
    text = CONFIG_MAP.replace("settings", "'a-${A}'")
    (error,) = applied(repository, text, **{"cluster/s.yaml": secret}).found("error")
    assert '"a-(hidden)"' in error["message"]


def test_an_undefined_variable_becomes_nothing(repository):
    answer = applied(repository, deployment(name="a-${B}"), {"substitute": {"A": "a"}})
    assert ("metadata-invalid", "app/a.yaml", "metadata.name") in answer.errors
    assert [each["code"] for each in answer.found("warning")] == ["variable-undefined"]


def test_what_flux_leaves_alone_is_tried_as_written(repository):
    wrong = [("value-type", "app/a.yaml", "spec.replicas")]
    text = deployment("${COUNT}")
    assert repository({"app/a.yaml": text, "cluster/app.yaml": flux()}, SKIP).errors == wrong
    mark = "metadata:\n  annotations: {kustomize.toolkit.fluxcd.io/substitute: disabled}\n"
    assert applied(repository, text.replace("metadata:\n", mark, 1)).errors == wrong


def test_a_parents_patch_may_bring_variables(repository):
    patch = {
        "patch": write_yaml({"spec": {"postBuild": ELSEWHERE}}),
        "target": {"kind": "Kustomization"},
    }
    files = {
        "app/a.yaml": deployment("${COUNT}"),
        "cluster/app.yaml": flux(),
        "top/all.yaml": flux("./cluster", "all", patches=[patch]),
    }
    assert repository(files, SKIP).result("app/a.yaml")["unknown"] == ["spec.replicas"]


def test_an_expression_that_flux_refuses_is_an_error(repository):
    text = CONFIG_MAP + "data:\n  a: ${__field.name}\n"
    assert applied(repository, text).errors == [("substitution-fails", "app/a.yaml", None)]


def test_with_no_flux_a_variable_is_refused_unless_variables_are_allowed(repository):
    files = {"a.yaml": deployment("${COUNT}"), "b.yaml": SCRIPT}
    answer = repository(files)
    assert answer.status == 1 and [x[1:] for x in answer.errors] == [("a.yaml", "spec.replicas")]
    assert "--allow-variables" in answer.found("warning")[0]["message"]
    answer = repository(files, "--allow-variables")
    assert answer.status == 0 and answer.result("a.yaml")["unknown"] == ["spec.replicas"]


@pytest.mark.parametrize("text", [deployment("${COUNT}"), deployment("${COUNT:=2}")])
def test_in_a_part_of_a_flux_repository_refused_text_is_not_judged(repository, text):
    source = "apiVersion: source.toolkit.fluxcd.io/v1\nkind: Bucket\nmetadata: {name: a}\n"
    answer = repository({"a.yaml": text, "b.yaml": SCRIPT, "c.yaml": source}, "--skip Bucket")
    verdicts = [(each["valid"], each["checked"]) for each in answer.json["results"]]
    assert verdicts == [(False, "schema"), (True, "full")]
    assert [each["code"] for each in answer.found("warning")] == ["variable-unexplained"]
    assert (answer.status, answer.json["summary"]["objects"]["not_judged"]) == (0, 1)


def test_a_fault_beside_an_unknown_value_is_the_only_error(repository):
    labels = "labels:\n        app: other\n        version: ${VERSION}"
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\ntype: kubernetes.io/tls\n"
    files = {
        "a.yaml": deployment().replace("labels:\n        app: web", labels),
        "b.yaml": secret + "data:\n  tls.crt: ${CERTIFICATE}\n",
    }
    assert [each[1:] for each in repository(files, "--allow-variables").errors] == [
        ("a.yaml", "spec.template.metadata.labels.app"),
        ("b.yaml", "data.tls.key"),
    ]


def test_variables_cannot_fill_the_memory(repository):
    text = CONFIG_MAP + "data:\n  a: " + "${A}" * 2000 + "\n"
    answer = applied(repository, text, {"substitute": {"A": "a" * 100_000}})
    assert [code for code, *_ in answer.errors] == ["limit-exceeded"]


def test_rendered_objects_are_filled_in_and_decrypted_too(repository):
    tool("kustomize")
    secret = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\ndata:\n  a: {encrypted()}\n"
    files = {
        "app/kustomization.yaml": "resources: [a.yaml, s.yaml]\nnamePrefix: prod-\n",
        "app/a.yaml": deployment("${COUNT}", "tty: ${TTY}"),
        "app/s.yaml": secret + SOPS,
        "cluster/app.yaml": flux(postBuild=ELSEWHERE | {"substitute": {"COUNT": "-1"}}),
    }
    answer = repository(files, f"{SKIP} --render")
    (error,) = answer.found("error")
    assert (error["file"], error["line"], error["path"]) == ("app/a.yaml", 6, "spec.replicas")
    assert [len(answer.result(x)["unknown"]) for x in ("app/a.yaml", "app/s.yaml")] == [1, 1]
    assert answer.files["app/kustomization.yaml"] == answer.files["app/a.yaml"] == "rendered"


def test_a_shared_file_is_tried_for_every_app_or_it_is_no_pass(repository, monkeypatch):
    files = {"app/a.yaml": deployment("${COUNT}")}
    for number in range(40):
        post_build = {"substitute": {"COUNT": str(38 - number)}}
        files[f"cluster/{number:02}.yaml"] = flux(name=f"a{number}", postBuild=post_build)
    assert [path for *_, path in repository(files, SKIP).errors] == ["spec.replicas"]
    monkeypatch.setattr("schemas.repository.sending.MOST_SETS", 39)
    assert [code for code, *_ in repository(files, SKIP).errors] == ["limit-exceeded"]


def test_an_unknown_field_is_wrong_whatever_its_value(repository):
    answer = applied(repository, deployment(container="colour: ${COLOUR}"))
    assert [code for code, *_ in answer.errors] == ["unknown-field"]
    assert "colour" not in json.dumps(answer.result("app/a.yaml")["object"])


def test_an_overlay_does_not_mend_what_a_variable_breaks(repository):
    others = {"app/kustomization.yaml": "resources: [a.yaml]\nnamespace: shop\n"}
    answer = applied(repository, deployment("${COUNT}"), {"substitute": {"COUNT": "-3"}}, **others)
    assert answer.errors == [("value-out-of-range", "app/a.yaml", "spec.replicas")]
