from xml.etree import ElementTree

import pytest

from tests.cli.diffing import write
from tests.environment import tool
from tests.rendering.building import DEPLOYMENT
from tests.samples import WIDGET

NEWER = WIDGET.replace("enum: [fast, slow]", "enum: [fast]").replace("default: 3", "default: 4")
HEAD = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: a\nspec:\n"
FINE = f"{HEAD}  size: 1\n  mode: fast\n"
CHART = {"apps/chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n"}
OVERLAY = {
    "apps/base/kustomization.yaml": "resources: [a.yaml]\n",
    "apps/base/a.yaml": FINE,
    "apps/prod/kustomization.yaml": "resources: [../base]\npatches: [{path: patch.yaml}]\n",
}
FLOW_SCHEMA = (
    "apiVersion: flowcontrol.apiserver.k8s.io/%s\nkind: FlowSchema\nmetadata: {name: a}\n"
    "spec: {priorityLevelConfiguration: {name: a}}\n"
)


@pytest.fixture
def gate(cli):
    def run(files, options="--json", sides="old.yaml new.yaml", new=NEWER):
        write({"old.yaml": WIDGET, "new.yaml": new} | files)
        return cli(f"diff {sides} --manifests apps --gate manifests {options}")

    return run


def harms(outcome):
    harmed = [each for each in outcome.json["manifests"] if each["harmed"]]
    assert outcome.status == bool(harmed)
    return [(x["outcome"], y["file"], y["line"]) for x in harmed for y in x["findings"]]


def errors(outcome):
    assert outcome.status == 1
    return [each["code"] for each in outcome.json["findings"] if each["severity"] == "error"]


def test_breaking_changes_that_touch_no_manifest_pass(gate, cli):
    files = {"apps/a.yaml": FINE, "apps/values.yaml": "image: web\n"}
    outcome = gate(files)
    assert (harms(outcome), outcome.json["summary"]["breaking"]) == ([], 2)
    assert "The upgrade harms none of 1 object tried." in gate(files, "").out
    assert cli("diff old.yaml new.yaml --manifests apps").status == 1
    assert ElementTree.fromstring(gate(files, "--format junit").out).find(".//failure") is None


def test_each_harm_is_at_its_line(gate):
    files = {"apps/a.yaml": FINE.replace("fast", "slow"), "apps/b.yaml": f"{HEAD}  mode: fast\n"}
    assert harms(gate(files)) == [("refused", "apps/a.yaml", 7), ("changed", "apps/b.yaml", 5)]
    assert "apps/a.yaml:7: spec.mode" in gate(files, "").out
    assert "::error file=apps/b.yaml,line=5" in gate(files, "--format github").out
    assert harms(gate(files, "--json --exclude b.yaml")) == [("refused", "apps/a.yaml", 7)]


def test_what_the_upgrade_does_not_cause_is_only_a_warning(gate):
    outcome = gate({"apps/a.yaml": FINE.replace("1\n  mode", "x\n  mode")})
    assert harms(outcome) == []
    assert [each["code"] for each in outcome.json["findings"]] == ["manifest-invalid"]


def test_a_deprecated_version_is_named_and_passes(gate):
    outcome = gate({"apps/a.yaml": HEAD.replace("/v1", "/v1beta1") + "  size: big\n"}, "")
    assert outcome.status == 0
    assert "example.com/v1beta1 Widget: Use v1.\n    apps/a.yaml:1: Widget a" in outcome.out


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"apps/b.yaml": f"{HEAD}  size: [\n"}, "syntax"),
        ({"apps/b.yaml": FINE.replace("apiVersion", "apiversion")}, "manifest-unjudged"),
        (CHART | {"apps/chart/templates/b.yaml": HEAD + "  size: {{ 1 }}\n"}, "manifest-unjudged"),
        ({"apps/b.yaml": FINE.replace("fast", "${MODE}")}, "manifest-unjudged"),
    ],
)
def test_what_could_not_be_judged_is_no_pass(gate, files, code):
    (found,) = errors(gate({"apps/a.yaml": FINE} | files))
    assert code in found


def test_what_is_unknown_but_beside_the_change_passes(gate):
    other = {"apps/chart/templates/b.yaml": "apiVersion: v1\nkind: Secret\ndata: {{ 1 }}\n"}
    assert harms(gate(CHART | other | {"apps/a.yaml": FINE.replace(": 1", ": ${SIZE}")})) == []


def test_a_crd_that_cannot_be_installed_is_no_pass(gate):
    new = WIDGET.replace("default: 3", "default: many")
    assert errors(gate({"apps/a.yaml": FINE}, new=new)) == ["manifest-unjudged"]


@pytest.mark.parametrize("option", ["", "--render"])
def test_an_overlay_is_judged_as_it_is_patched(gate, option):
    tool("kustomize")
    patched = OVERLAY | {"apps/prod/patch.yaml": f"{HEAD}  size: 2\n"}
    assert harms(gate(patched, f"--json {option}")) == []
    patched["apps/prod/patch.yaml"] = f"{HEAD}  mode: slow\n"
    assert harms(gate(patched, f"--json {option}")) == [("refused", "apps/prod/patch.yaml", 6)]


@pytest.mark.parametrize("option", ["", "--render"])
def test_a_base_of_many_overlays_is_listed_once(gate, option):
    tool("kustomize")
    tops = {
        f"apps/{x}/kustomization.yaml": f"resources: [../base]\nnamePrefix: {x}\n" for x in "ab"
    }
    files = {"apps/base/kustomization.yaml": "resources: [a.yaml]\n", "apps/base/a.yaml": FINE}
    files["apps/base/a.yaml"] = FINE.replace("  size: 1\n", "")
    assert harms(gate(files | tops, f"--json {option}")) == [("changed", "apps/base/a.yaml", 5)]


def test_kubernetes_is_judged_by_each_releases_own_versions_and_rules(gate):
    files = {
        "apps/gone.yaml": FLOW_SCHEMA % "v1beta3",
        "apps/kept.yaml": FLOW_SCHEMA % "v1",
        "apps/old.yaml": "apiVersion: v1\nkind: Endpoints\nmetadata: {name: a}\n",
        "apps/own.yaml": f"{WIDGET}---\n{FINE}",
        "apps/range.yaml": "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy\n"
        "metadata: {name: a}\nspec:\n  podSelector: {}\n  egress:\n"
        "    - to: [{ipBlock: {cidr: 010.0.0.0/8}}]\n",
    }
    outcome = gate(files, sides="1.31 1.36")
    assert harms(outcome) == [("refused", "apps/gone.yaml", 1), ("refused", "apps/range.yaml", 7)]
    found = outcome.json["manifests"]
    assert "was removed in Kubernetes 1.32" in found[0]["findings"][0]["message"]
    assert [x["file"] for x in found if x["deprecation"]] == ["apps/gone.yaml", "apps/old.yaml"]
    assert "skipped" not in {each["outcome"] for each in found}


def test_the_servers_own_notation_and_bookkeeping_are_no_harm(gate):
    pod = "spec: {restartPolicy: Never, containers: [{name: a, image: a}]}"
    files = {
        "apps/web.yaml": DEPLOYMENT,
        "apps/pod.yaml": f"apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\n{pod}\n",
    }
    assert harms(gate(files, sides="1.29 1.37")) == []


def test_a_chart_is_rendered_for_the_new_release(gate):
    tool("helm")
    version = (
        '{{ ternary "v1" "v1beta3" (semverCompare ">=1.32" .Capabilities.KubeVersion.Version) }}'
    )
    files = CHART | {
        "apps/chart/templates/follows.yaml": FLOW_SCHEMA % version,
        "apps/chart/templates/stays.yaml": FLOW_SCHEMA % "v1beta3",
    }
    outcome = gate(files, "--json --render", "1.31 1.32")
    assert harms(outcome) == [("refused", "apps/chart/templates/stays.yaml", 1)]


@pytest.mark.parametrize("options", ["new.yaml --gate manifests", "new.yaml --render"])
def test_the_options_need_manifests(cli, options):
    write({"old.yaml": WIDGET, "new.yaml": NEWER})
    assert cli(f"diff old.yaml {options}").status == 2


@pytest.mark.parametrize("option", ["", "--render"])
def test_an_overlay_that_another_builds_on_is_judged_too(gate, option):
    tool("kustomize")
    files = OVERLAY | {
        "apps/prod/patch.yaml": f"{HEAD}  mode: slow\n",
        "apps/canary/kustomization.yaml": "resources: [../prod]\npatches: [{path: patch.yaml}]\n",
        "apps/canary/patch.yaml": f"{HEAD}  mode: fast\n",
    }
    assert harms(gate(files, f"--json {option}")) == [("refused", "apps/prod/patch.yaml", 6)]


def test_a_kind_that_neither_release_has_is_refused_by_both(gate):
    kinds = ("extensions/v1beta1 Ingress", "apps/v1 Deploymnt", "example.com/v1 Widget")
    objects = "".join("---\napiVersion: {}\nkind: {}\n".format(*x.split()) for x in kinds)
    answer = gate({"apps/a.yaml": objects}, sides="1.35 1.36").json
    assert [each["outcome"] for each in answer["manifests"]] == ["invalid", "invalid", "skipped"]


def test_a_kind_of_the_compared_group_that_neither_side_has_is_named(gate):
    files = {"apps/a.yaml": FINE, "apps/b.yaml": FINE.replace("Widget", "Gadget")}
    outcome = gate(files, "--fail-on warning")
    assert outcome.status == 1
    assert "apps/b.yaml:1: warning: Neither side has Gadget of example.com" in outcome.err
    assert "1 object tried (1 not tried)" in outcome.out
    assert gate(files, "").status == 0
