from pathlib import Path

import pytest

from tests.repository.objects import CONFIG_MAP, SOPS, deployment, encrypted
from tests.samples import STRING, crd_yaml, obj

CHART = {"chart/Chart.yaml": "apiVersion: v2\nname: a\nversion: 1.0.0\n"}
PATCH = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 2}\n"
GADGET = "apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: a}\nspec: {a: x}\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("chart/values.yaml", "kind: DaemonSet\nimage: a\n"),
        ("chart/ci/ha.yaml", "kind: DaemonSet\nreplicas: 3\n"),
        ("chart/templates/a.yaml", "{{- if .Values.on }}\n" + CONFIG_MAP),
        ("chart/templates/b.yaml", CONFIG_MAP.replace("settings", '"{{ .Release.Name }}"')),
        ("roles/templates/c.yaml", "{% if on %}\n" + CONFIG_MAP + "{% endif %}\n"),
        ("mkdocs.yml", "a: !!python/name:b.c\n? [d]\n: e\n"),
        ("tsconfig.json", "{/* a */ }}"),
        ("dashboard.json", '{"panels": [], "title": "a"}'),
        ("datasource.yaml", "apiVersion: 1\ndatasources: []\n"),
        ("playbook.yaml", "- hosts: all\n"),
        ("drone.yaml", "kind: pipeline\nsteps: []\n"),
        ("cluster.yaml", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\n"),
        ("skaffold.yaml", "apiVersion: skaffold/v4beta1\nkind: Config\nmetadata: {name: a}\n"),
        ("whole.yaml", f"apiVersion: {encrypted()}\nkind: {encrypted()}\nmetadata: {{}}\n{SOPS}"),
        ("patches/more.yaml", PATCH),
        ("gone.yaml", "$patch: delete\n" + CONFIG_MAP),
        ("empty.yaml", "# nothing\n"),
        ("talos.yaml", "apiVersion: v1alpha1\nkind: HostnameConfig\nhostname: a\n"),
        ("access.yaml", "apiVersion: v1\nkind: Config\nclusters: []\n"),
        (".sops.yaml", "creation_rules: []\n"),
    ],
)
def test_what_is_no_manifest_is_skipped_with_its_reason(repository, name, text):
    answer = repository({"map.yaml": CONFIG_MAP, name: text} | CHART)
    assert (answer.status, len(answer.json["results"])) == (0, 1)
    assert answer.files == {"map.yaml": "checked", name: "skipped", "chart/Chart.yaml": "skipped"}
    assert all(x["reason"] for x in answer.json["summary"]["files"] if x["status"] == "skipped")
    assert answer.json["summary"]["not_rendered"] == {"overlays": 0, "charts": 1}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (CONFIG_MAP.replace("kind: ConfigMap\n", ""), "not-an-object"),
        (CONFIG_MAP.replace("apiVersion: v1\n", ""), "not-an-object"),
        ("metadata: {name: a}\nspec: {}\n", "not-an-object"),
        ("kind: Namespace\n", "not-an-object"),
        (CONFIG_MAP + "---\ndata: {a: b}\n", "not-an-object"),
        (CONFIG_MAP + "data: {{a: b}\n", "syntax"),
        ("a: [1\n", "syntax"),
        ("apiversion: v1\nKind: Namespace\nmetadata: {name: a}\n", "not-an-object"),
        ("apiVersion:v1\nkind:Namespace\n", "not-an-object"),
        (GADGET.replace("example.com/v1", "v1alpha1"), "no-schema"),
        (CONFIG_MAP.replace("ConfigMap", "Config"), "no-schema"),
        (CONFIG_MAP + "date:\n  a: |\n    $patch: delete\n", "unknown-field"),
        (PATCH, "field-required"),
        (GADGET.replace("example.com", "kustomize.config.k8s.io"), "no-schema"),
    ],
)
@pytest.mark.parametrize("name", ["a.yaml", "dispatcher.yaml"])
def test_a_faulty_manifest_is_still_an_error(repository, name, text, code):
    answer = repository({"map.yaml": CONFIG_MAP, name: text})
    assert (answer.status, answer.errors[0][:2]) == (1, (code, name))


def test_what_a_kustomization_lists_is_meant_as_a_manifest(repository):
    files = {"kustomization.yaml": "resources: [a.yaml, b.yaml]\n", "a.yaml": CONFIG_MAP}
    assert repository(files | {"b.yaml": "a: b\n"}).errors[0][:2] == ("not-an-object", "b.yaml")


def test_a_whole_object_is_no_patch_whatever_its_files_name(repository):
    files = {
        "kustomization.yaml": "resources: [a.yaml]\n",
        "a.yaml": CONFIG_MAP,
        "patch.yaml": PATCH,
    }
    answer = repository(files | {"os-patch.yaml": deployment(container="colour: blue")})
    assert [each[:2] for each in answer.errors] == [("unknown-field", "os-patch.yaml")]


def test_a_hidden_folder_is_accounted_for_and_is_read_if_it_is_named(repository):
    files = dict.fromkeys(("a.yaml", ".ci/b.yaml", ".git/c.yaml"), CONFIG_MAP)
    assert repository(files).files == {"a.yaml": "checked", ".ci/": "skipped"}
    assert repository(files, ".ci").files == {"a.yaml": "checked", ".ci/b.yaml": "checked"}


@pytest.mark.parametrize("name", ["web.yaml.in", ".web.yaml", ".made/web.yaml"])
def test_what_a_kustomization_lists_is_checked_whatever_its_name(repository, name):
    files = {"app/kustomization.yaml": f"resources: [{name}]\n", f"app/{name}": deployment("x")}
    answer = repository(files)
    assert [each[1:] for each in answer.errors] == [(f"app/{name}", "spec.replicas")]
    assert answer.files == {"app/kustomization.yaml": "skipped", f"app/{name}": "checked"}


@pytest.mark.parametrize("line", ["patch: []", "patches: [{path: gone.yaml}]"])
def test_a_kustomization_that_cannot_build_is_told(repository, line):
    files = {"kustomization.yaml": f"resources: [a.yaml]\n{line}\n", "a.yaml": CONFIG_MAP}
    (warning,) = repository(files).found("warning")
    assert (warning["code"], warning["line"]) == ("kustomization-fails", 2)


def test_a_patch_that_is_no_yaml_fails(repository):
    files = {"kustomization.yaml": "patches: [{path: b.yaml}]\n", "a.yaml": CONFIG_MAP}
    answer = repository(files | {"b.yaml": "a: [\n"})
    assert (answer.errors[0][:2], answer.files["b.yaml"]) == (("syntax", "b.yaml"), "unread")
    assert repository({}, "--exclude b.yaml").status == 0


def test_a_folder_with_patch_in_its_name_may_hold_manifests(repository):
    assert repository({"patch-operator/web.yaml": PATCH}).status == 1


def test_a_named_file_is_meant_as_a_manifest(repository):
    answer = repository({"map.yaml": CONFIG_MAP, "b.yaml": "a: b\n"}, "b.yaml")
    assert answer.errors == [("not-an-object", "b.yaml", "apiVersion")]


def test_excluded_files_are_accounted_for_and_an_excluded_kustomization_keeps_its_patch(repository):
    files = {
        "map.yaml": CONFIG_MAP,
        "p.yaml": PATCH,
        "old/a.yaml": "a: [",
        "old/kustomization.yaml": "patches: [{path: ../p.yaml}]\n",
    }
    answer = repository(files, "--exclude old")
    assert answer.status == 0
    assert answer.files == dict.fromkeys(files, "skipped") | {"map.yaml": "checked"}


def test_a_kind_with_no_schema_fails_unless_that_is_ignored(repository):
    files = {"map.yaml": CONFIG_MAP, "a.yaml": GADGET}
    for options, status in (("", 1), ("--ignore-missing-schemas", 0)):
        answer = repository(files, options)
        result, counts = answer.result("a.yaml"), answer.json["summary"]["objects"]
        assert (answer.status, result["valid"], result["checked"]) == (status, False, "none")
        assert (counts["valid"], counts["no_schema"], answer.files["a.yaml"]) == (1, 1, "no_schema")
        assert result["releases"] == {"1.36": None}


@pytest.mark.parametrize(
    ("api_version", "kind", "severity"),
    [
        ("apps/v1", "Deploymnet", "error"),
        ("app/v1", "Deployment", "error"),
        ("v1", "deployment", "error"),
        ("networking.k8s.io/v1", "Ingres", "warning"),
        # oc still takes OpenShift's kinds with no group.
        ("v1", "Route", "warning"),
    ],
)
def test_a_slip_in_a_built_in_kind_is_told_even_so(repository, api_version, kind, severity):
    files = {"a.yaml": f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: a}}\n"}
    (finding,) = repository(files, "--ignore-missing-schemas").found(severity)
    assert finding["code"] == "no-schema"


@pytest.mark.parametrize(
    ("name", "head", "tail"),
    [("crds/a.yaml", "", ""), ("templates/a.yaml", "{{- if .Values.crds }}\n", "{{- end }}\n")],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_charts_crds_judge(repository, name, head, tail, encoding):
    (crd := Path("chart", name)).parent.mkdir(parents=True)
    crd.write_text(head + crd_yaml(spec=obj(b=STRING)) + tail, encoding)
    answer = repository(CHART | {"a.yaml": GADGET})
    assert answer.errors == [("unknown-field", "a.yaml", "spec.a")]
    assert answer.result("a.yaml")["schema"] == f"chart/{name}"


def test_the_nearest_of_two_crds_judges(repository):
    files = {f"{x}/crds/c.yaml": crd_yaml(spec=obj(**{x: STRING})) for x in "ab"}
    answer = repository(files | {"a/apps/g.yaml": GADGET, "b/apps/g.yaml": GADGET})
    assert answer.errors == [("unknown-field", "b/apps/g.yaml", "spec.a")]
    assert [each["file"] for each in answer.json["results"]] == sorted(answer.files)


def test_a_folders_report_groups_findings_and_prints_no_object(repository, cli):
    repository({f"a/{n}.yaml": deployment(container="colour: blue") for n in range(30)})
    outcome = cli("dry-run a")
    assert (outcome.status, outcome.err.count("[unknown-field]")) == (1, 1)
    assert ("also a/1.yaml:18:9" in outcome.err, "and 19 more" in outcome.err) == (True, True)
    assert outcome.out.startswith("30 objects: 30 not valid\n30 files: 30 checked\n")
    assert cli("dry-run a --verbose").err.count("also a/") == 29


def test_a_clean_report_is_short_and_named_files_are_printed(repository, cli):
    repository({f"a/{n}.yaml": deployment() for n in range(30)})
    outcome = cli("dry-run a")
    assert (outcome.status, len((outcome.out + outcome.err).splitlines())) == (0, 4)
    assert "kind: Deployment" in cli("dry-run a/1.yaml").out
    assert cli("dry-run a --objects").out.count("kind: Deployment") == 30
