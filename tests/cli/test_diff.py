import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.diffing import breaking, repository, write  # noqa: F401
from tests.environment import ROOT, shared
from tests.samples import STRING, WIDGET, codes, crd_yaml, obj, zipped

NEWER = (
    WIDGET.replace("              tags: {type: array, items: {type: string}}\n", "")
    .replace("default: 3", "default: 4")
    .replace("enum: [fast, slow]", "enum: [fast, slow, off-peak], maxLength: 9")
    .replace("x-kubernetes-list-type: atomic", "x-kubernetes-list-type: set")
)
BREAKING = [("field-removed", "spec.tags"), ("default-changed", "spec.size")]
BREAKING += [("list-type-changed", "spec.args")]
MODELS = (ROOT / "examples/types.go").read_text(encoding="utf-8")


@pytest.fixture
def diff(cli):
    write({"old.yaml": WIDGET, "new.yaml": NEWER})
    return lambda options="": cli(f"diff old.yaml new.yaml {options}")


def test_json_has_breaking_changes_first_with_their_lines(diff):
    outcome = diff("--json")
    assert (outcome.status, breaking(outcome)) == (1, BREAKING)
    changes = outcome.json["changes"]
    assert [each["breaking"] for each in changes] == [True] * 3 + [False] * 2
    default = changes[1]
    assert (default["kind"], default["version"], default["group"]) == (
        "Widget",
        "v1",
        "example.com",
    )
    assert (default["before"], default["after"], default["file"]) == (3, 4, "new.yaml")
    assert "default: 4" in NEWER.splitlines()[default["line"] - 1]


def test_a_file_as_windows_saves_it_is_no_change(cli):
    write({"a.yaml": WIDGET, "b.zip": zipped({"b.yaml": "\ufeff" + WIDGET.replace("\n", "\r\n")})})
    outcome = cli("diff a.yaml b.zip")
    assert (outcome.status, outcome.out) == (0, "No changes. Schemas compared: 2.\n")


def test_text_names_each_consequence_once(diff):
    out = diff("--examples").out
    assert out.index("BREAKING") < out.index("Widget v1 at spec.tags") < out.index("HARMLESS")
    assert "Example, pruned: spec.tags is pruned." in out and "3 breaking, 2 harmless" in out


def test_filters_and_versions(diff, cli):
    assert [each["path"] for each in diff("--only merge --json").json["changes"]] == ["spec.args"]
    assert diff("--only validation").status == 0
    assert diff("--only validation --only breaking --json").json["changes"] == []
    assert ("type-changed", "spec.size") in breaking(
        cli("diff old.yaml --versions v1beta1 v1 --json")
    )


def test_accepting_every_change_opens_the_gate(diff):
    write({"ok.yaml": diff("--format accept").out})
    outcome = diff("--accept ok.yaml --json")
    assert (outcome.status, outcome.json["findings"]) == (0, [])
    assert [each["accepted"] for each in outcome.json["changes"]][:3] == [True] * 3


def test_an_entry_accepts_only_what_it_names(diff):
    entries = (
        "\ufeff- {code: field-removed, path: 'spec.*', kind: wd, reason: café}\r\n"
        "- {code: default-changed, path: spec.size, version: v1beta1}"
    )
    write({"ok.yaml": entries})
    outcome = diff("--accept ok.yaml --json")
    assert (outcome.status, outcome.json["summary"]["accepted"]) == (1, 1)
    (finding,) = outcome.json["findings"]
    assert (finding["code"], finding["line"]) == ("accepted-unused", 2)


def test_each_bad_entry_gets_its_line(diff):
    write({"ok.yaml": "- spec.a\n- code: field-removd\n  path: a\n- code: rule-added\n  pth: 1\n"})
    outcome = diff("--accept ok.yaml --json")
    assert outcome.status == 2
    assert [each["line"] for each in outcome.json["findings"]] == [1, 2, 5, 4]
    assert "field-removed" in outcome.json["findings"][1]["message"]


def test_manifests_that_the_upgrade_refuses_or_changes(diff):
    specs = {
        "fine": "{size: 1}",
        "defaulted": "{}",
        "tagged": "{size: 1, tags: [a]}",
        "twice": "{size: 1, args: [a, a]}",
        "wrong": "{size: x}",
    }
    head = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: %s}\nspec: %s\n"
    write({f"apps/{name}.yaml": head % (name, spec) for name, spec in specs.items()})
    write({"apps/other.yaml": "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"})
    results = diff("--manifests apps --json").json["manifests"]
    assert [(each["name"], each["outcome"]) for each in results] == [
        ("twice", "refused"),
        ("tagged", "pruned"),
        ("defaulted", "changed"),
        ("wrong", "invalid"),
        ("a", "skipped"),
        ("fine", "unchanged"),
    ]
    assert "was stored as 3, and is stored as 4" in diff("--manifests apps").out
    assert "manifests-unrelated" in diff("--manifests apps/other.yaml").err


def test_formats_for_ci(diff):
    lines = diff("--format github").out.splitlines()
    assert len(lines) == 3 and lines[0].startswith("::error file=new.yaml,line=")
    results = diff("--format sarif").json["runs"][0]["results"]
    assert [each["ruleId"] for each in results] == [code for code, _ in BREAKING]


def test_markdown_keeps_users_text_as_text(cli):
    name, value = "a`b\n# c", "<img src=x> @someone [a](b)"
    write({"a.yaml": crd_yaml(**{name: STRING})})
    write({"b.yaml": crd_yaml(**{name: STRING | {"enum": [value]}})})
    out = cli("diff a.yaml b.yaml --format markdown").out
    assert f'- `It is now limited to "{value}"`: Gadget v1 at `` a`b # c ``\n' in out


@pytest.mark.parametrize(
    "line",
    [
        "old.yaml",
        "old.yaml missing.yaml",
        "old.yaml empty.yaml",
        "old.yaml new.yaml --kind Nothing",
        "old.yaml new.yaml --accept missing.yaml",
        "old.yaml new.yaml --base main",
        "1.12 1.36",
    ],
)
def test_unusable_input(diff, cli, line):
    write({"empty.yaml": "# nothing\n"})
    outcome = cli(f"diff {line} --json")
    assert outcome.status == 2 and outcome.json["findings"]


def test_revisions(git, cli, monkeypatch):
    git.commit({"crds/wídget.yaml": WIDGET, ".gitattributes": "crds export-ignore\n"})
    Path("links").mkdir()
    Path("links/w.yaml").symlink_to("../crds/wídget.yaml")
    git.commit({"crds/wídget.yaml": NEWER})
    for sides in ("HEAD~1:crds crds", "HEAD~1:crds/wídget.yaml main:links", "HEAD~1: HEAD:crds/"):
        assert breaking(cli(f"diff {sides} --json")) == BREAKING
    monkeypatch.chdir("crds")
    assert cli("diff HEAD~1:crds HEAD:. --json").json["changes"][0]["file"] == "wídget.yaml"
    assert "no revision other" in cli("diff other:crds .").err
    assert "HEAD has no none" in cli("diff HEAD:none .").err


def test_a_pull_request_is_compared_with_where_it_left_its_base(git, cli):
    git.commit({"crds/widget.yaml": WIDGET})
    git("branch", "work")
    git.commit({"crds/later.yaml": crd_yaml()})
    git("switch", "work")
    write({"crds/widget.yaml": NEWER, "more/gadget.yaml": crd_yaml()})
    assert breaking(cli("diff --base main crds --json")) == BREAKING
    fresh = cli("diff --base main more --json")
    assert (fresh.status, codes(fresh.json["changes"])) == (0, ["kind-added"])


def test_a_pull_request_may_remove_the_last_schema_or_add_the_first(git, cli):
    git.commit({"gone/w.yaml": WIDGET, "kept/w.yaml": WIDGET, "first/notes.yaml": "a: 1\n"})
    git("rm", "-r", "gone", "kept")
    write({"kept/notes.yaml": "a: 1\n", "first/g.yaml": crd_yaml()})
    for path in ("gone", "gone/w.yaml", "kept"):
        outcome = cli(f"diff --base main {path} --json")
        assert (outcome.status, breaking(outcome)) == (1, [("kind-removed", ".")])
    assert codes(cli("diff --base main first --json").json["changes"]) == ["kind-added"]
    write({"kept/w.yaml": "kind: CustomResourceDefinition\nspec: [\n"})
    for path in ("never", "kept", "kept/notes.yaml"):
        assert cli(f"diff --base main {path}").status == 2


def test_a_summary_of_breaking_changes_does_not_say_that_none_is_harmless(diff):
    assert "\n3 breaking. Schemas compared" in diff("--only breaking").out


def test_models_against_their_crd_and_their_last_commit(git, cli):
    git.commit({"api/types.go": MODELS})
    write({"crd.yaml": cli("preview api").out})
    assert cli("diff crd.yaml api --json").json["changes"] == []
    changed = MODELS.replace('json:"spec', 'json:"wanted')
    write({"api/types.go": changed})
    for line in ("crd.yaml api/types.go", "--base main api"):
        outcome = cli(f"diff {line} --json")
        assert ("field-removed", "spec") in breaking(outcome)
        (added,) = (each for each in outcome.json["changes"] if each["path"] == "wanted")
        assert "wanted" in changed.splitlines()[added["line"] - 1]
    files = {each["file"] for each in cli("diff api HEAD:api --json").json["changes"]}
    assert files == {"api/types.go"}


def test_releases_in_the_catalog(store, cli):
    store({"w.yaml": WIDGET}, release="1")
    store({"w.yaml": NEWER}, release="2")
    assert breaking(cli("diff demo@1 demo --json")) == BREAKING
    store({"w.yaml": "a: [", "g.yaml": crd_yaml(spec=obj())}, release="3")
    assert codes(cli("diff demo@2 demo@3 --json").json["changes"]) == ["kind-added"]
    assert cli("diff demo@9 demo").status == 2


def test_built_in_releases(cli):
    outcome = cli("diff 1.28 v1.36 --kind ingress --only merge --json")
    assert breaking(outcome) == [("map-type-changed", "spec.defaultBackend.service.port")]


def test_files_and_revisions_load_no_django(git):
    git.commit({"w.yaml": WIDGET})
    script = (
        "import sys; from explorer.cli.main import run;"
        "sys.exit(run('diff HEAD:w.yaml w.yaml'.split()) or 'django' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


@pytest.mark.parametrize(
    "sides",
    [
        "crds/gateway-api/standard crds/gateway-api/experimental",
        "crds/legacy-v1beta1/istio-1.6.0 crds/istio",
        "crds/legacy-v1beta1/keda-v1.5.0 crds/keda",
        "openapi/kubernetes-v1.28.json openapi/kubernetes-v1.36.json",
    ],
)
def test_real_reports_fit_a_few_screens(cli, sides):
    Path("corpus").symlink_to(shared("corpus"))
    outcome = cli("diff " + " ".join(f"corpus/{side}" for side in sides.split()))
    assert outcome.status == 1 and 20 < len(outcome.out.splitlines()) < 70
