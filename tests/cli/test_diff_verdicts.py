"""`diff` passes only what it has read whole, compared, and found to break nothing."""

import shutil
from pathlib import Path

import pytest

from schemas.documents import write_yaml
from tests.cli.diffing import breaking, repository, write  # noqa: F401
from tests.diff.pairs import edited, keyed, version
from tests.environment import ROOT
from tests.kustomization.folders import BUILDS, FAILURES, folder, fragment
from tests.samples import STRING, WIDGET, codes, crd, crd_yaml, obj

NO_MODE = WIDGET.replace("              mode: {type: string, enum: [fast, slow]}\n", "")
MODE_REMOVED = [("field-removed", "spec.mode")]
MODELS = (ROOT / "examples/types.go").read_text(encoding="utf-8")
RENAMED = MODELS.replace('json:"spec', 'json:"wanted')


def under(name, files):
    return {f"{name}/{path}": text for path, text in files.items()}


def assert_no_pass(cli, line, code):
    outcome = cli(f"{line} --json")
    assert (outcome.status, outcome.json["passed"]) == (1, False)
    assert code in codes(outcome.json["findings"]) and not outcome.json["coverage"]["complete"]
    for form in ("text", "markdown"):
        assert "No changes" not in cli(f"{line} --format {form}").out


def test_a_kustomizations_patches_are_applied_on_disk_and_in_git(git, cli):
    git.commit(folder())
    shutil.copytree("crd", "old")
    write(BUILDS["patchesJson6902"])
    for line in ("old crd", "--base main crd", "main:crd/kustomization.yaml crd"):
        outcome = cli(f"diff {line} --json")
        assert (outcome.status, breaking(outcome)) == (1, MODE_REMOVED)
    git.commit({})
    assert cli("diff HEAD:crd crd").out.startswith("No changes")
    write(FAILURES["a missing patch"])
    assert_no_pass(cli, "diff old crd", "kustomization-not-applied")


@pytest.mark.parametrize("resources", [["bases/widget.yaml"], []])
def test_a_crd_that_its_kustomization_stops_listing_is_removed(git, cli, resources):
    git.commit(folder())
    write(folder(resources=resources))
    outcome = cli("diff --base HEAD crd --json")
    assert breaking(outcome) == [("kind-removed", ".")] * (2 - len(resources))
    git.commit({})
    outcome = cli("diff --base HEAD crd --json")
    assert (outcome.status, outcome.json["summary"]["compared"]) == (0, 3)


def test_a_kustomization_can_be_held_to_its_bases(cli):
    write(BUILDS["patchesJson6902"])
    outcome = cli("diff crd/bases crd --json")
    assert breaking(outcome) == MODE_REMOVED
    assert codes(outcome.json["findings"]) == ["kustomization-applied"]


def test_a_kubebuilder_folder_gives_each_note_once(git, cli):
    idle = {f"crd/patches/{number}.yaml": fragment(spec={}) for number in range(5)}
    git.commit(BUILDS["strategic"] | idle)
    findings = cli("diff --base HEAD crd --json").json["findings"]
    assert sorted(codes(findings)) == ["kustomization-applied", "kustomization-patch-idle"]
    assert "4 more patches" in findings[0]["message"]


def test_a_new_crd_that_the_server_refuses_is_breaking_whatever_the_filter(cli):
    write({"good.yaml": crd_yaml(a=keyed("name")), "bad.yaml": crd_yaml(a=keyed("nmae"))})
    write({"none.yaml": crd_yaml()})
    for line in ("none.yaml bad.yaml", "bad.yaml bad.yaml", "none.yaml bad.yaml --only merge"):
        outcome = cli(f"diff {line} --json")
        assert (outcome.status, breaking(outcome)) == (1, [("new-crd-refused", ".")])
        change = outcome.json["changes"][0]
        assert "nmae" in change["message"] and change["line"] > 20
    assert codes(cli("diff bad.yaml good.yaml --json").json["findings"]) == ["old-crd-refused"]


@pytest.mark.parametrize(
    "new",
    [
        crd(a=STRING | {"minimun": 1}),
        edited(crd(), conversion={"strategy": "Webhook"}),
        crd() | {"apiVersion": "apiextensions.k8s.io/v1beta1"},
    ],
)
def test_other_crds_that_kubectl_cannot_apply(cli, new):
    write({"old.yaml": crd_yaml(), "new.yaml": write_yaml(new)})
    assert ("new-crd-refused", ".") in breaking(cli("diff old.yaml new.yaml --json"))


@pytest.mark.parametrize(("stored", "status"), [(["v0", "v1"], 1), (["v1"], 0)])
def test_a_version_in_stored_versions_cannot_be_removed(cli, stored, status):
    old = edited(crd(), versions=[version("v0", storage=False, served=False), version("v1")])
    write({"old.yaml": write_yaml(old | {"status": {"storedVersions": stored}})})
    write({"new.yaml": write_yaml(edited(old, versions=[version("v1")]))})
    assert cli("diff old.yaml new.yaml").status == status


@pytest.mark.parametrize("stale", [WIDGET, f"{{{{- if false }}}}\n{WIDGET}{{{{- end }}}}\n"])
def test_two_different_definitions_are_an_error(cli, stale):
    write({"old.yaml": WIDGET, "new/a.yaml": NO_MODE, "new/z.yaml": stale})
    assert_no_pass(cli, "diff old.yaml new", "duplicate-kind")
    write({"new/a.yaml": WIDGET})
    assert cli("diff old.yaml new").status == 0


@pytest.mark.parametrize("is_staged", [True, False])
def test_a_moved_folder_is_followed(git, cli, is_staged):
    git.commit({"crds/v1/w.yaml": WIDGET, "crds/g.yaml": crd_yaml()})
    git("mv", "crds", "api") if is_staged else Path("crds").rename("api")
    assert cli("diff --base main api --json").json["summary"]["compared"] == 3
    write({"api/v1/w.yaml": NO_MODE})
    Path("api/g.yaml").unlink()
    outcome = cli("diff --base main api --json")
    assert (outcome.status, breaking(outcome)) == (1, [("kind-removed", "."), *MODE_REMOVED])


def test_a_renamed_file_moved_models_and_a_moved_kustomization_are_followed(git, cli):
    git.commit({"a/w.yaml": WIDGET, "a/x.txt": "", "b/g.yaml": crd_yaml(), "api/t.go": MODELS})
    git("rm", "a/w.yaml", "api/t.go")
    write({"b/widget.yaml": NO_MODE, "apis/v1/types.go": RENAMED})
    for path in ("b", "b/widget.yaml"):
        assert breaking(cli(f"diff --base main {path} --json")) == MODE_REMOVED
    assert ("field-removed", "spec") in breaking(cli("diff --base main apis --json"))
    git.commit(BUILDS["patchesJson6902"])
    git("mv", "crd", "deploy")
    assert cli("diff --base main deploy").out.startswith("No changes. Schemas compared: 3")


def test_a_moved_file_in_utf_16_is_followed(git, cli):
    Path("a").mkdir()
    Path("a/w.yaml").write_text(WIDGET, "utf-16")
    git.commit({"b/g.yaml": crd_yaml()})
    git("rm", "a/w.yaml")
    write({"b/widget.yaml": NO_MODE})
    assert breaking(cli("diff --base main b --json")) == MODE_REMOVED


def test_nothing_compared_is_no_pass(cli):
    write({"a.yaml": WIDGET, "b.yaml": crd_yaml()})
    assert_no_pass(cli, "diff a.yaml b.yaml --only merge", "nothing-compared")


def test_unknown_python_types_are_shown_and_are_no_pass(cli):
    model = "from pydantic import BaseModel\nfrom far import A, B\nclass ToySpec(BaseModel):\n  x: "
    write({"a.py": f"{model}A\n", "b.py": f"{model}B\n"})
    assert_no_pass(cli, "diff a.py b.py", "python-unknown-type")
    assert "b.py:4" in cli("diff a.py b.py").err


def test_a_written_entry_accepts_that_change_alone(cli):
    def limited(**limits):
        write({"new.yaml": crd_yaml(name=STRING | limits)})
        return cli("diff old.yaml new.yaml --accept ok.yaml")

    write({"old.yaml": crd_yaml(name=STRING | {"maxLength": 64}), "ok.yaml": "[]"})
    assert limited(maxLength=32).status == 1
    write({"ok.yaml": cli("diff old.yaml new.yaml --format accept").out})
    assert limited(maxLength=32).status == 0
    assert limited(maxLength=32, minLength=1).status == 1
    later = limited(maxLength=1)
    assert later.status == 1 and "is for another change" in later.err
    # As the first release wrote it.
    write({"ok.yaml": "- code: bound-tightened\n  kind: Gadget\n  version: v1\n  path: name\n"})
    assert limited(maxLength=1).status == 0


def test_the_hook_compares_with_the_base_that_pre_commit_gives(git, cli, monkeypatch):
    git.commit({"crds/w.yaml": WIDGET})
    git("switch", "-c", "work")
    git.commit({"crds/w.yaml": NO_MODE})
    assert cli("diff --base HEAD crds").status == 0
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "main")
    assert breaking(cli("diff --base HEAD crds --json")) == MODE_REMOVED
    assert cli("diff --base work crds").status == 0


def test_the_hook_passes_a_first_commit(git, cli):
    assert cli("diff --base HEAD crds").status == 0
    write({"crds/w.yaml": WIDGET})
    outcome = cli("diff --base HEAD crds --json")
    assert (outcome.status, codes(outcome.json["changes"])) == (0, ["kind-added"])
    assert cli("diff --base main crds").status == 2


def test_a_file_that_was_not_read_and_a_filter_are_said(cli):
    write(under("old", {"w.yaml": WIDGET, "g.yaml": crd_yaml()}))
    write(under("new", {"w.yaml": WIDGET, "g.yaml": "spec: [\n"}))
    assert_no_pass(cli, "diff old new", "syntax")
    write({"new/w.yaml": NO_MODE, "new/g.yaml": crd_yaml()})
    filtered = cli("diff old new --only merge")
    assert "No changes" not in filtered.out and "hides 1 breaking" in filtered.out
    assert (filtered.status, cli("diff old new --only merge --fail-on warning").status) == (0, 1)
    assert "not compared: Widget" in cli("diff old new --kind gadget").err


def test_a_folder_with_models_and_their_crds(git, cli):
    write({"apis/v1/types.go": MODELS})
    git.commit({"apis/crds/crd.yaml": cli("preview apis").out})
    write({"apis/v1/types.go": RENAMED})
    assert ("field-removed", "spec") in breaking(cli("diff apis/crds apis --json"))
    assert codes(cli("diff --base main apis --json").json["findings"]) == ["models-not-read"]
    Path("apis/v1/types.go").unlink()
    assert codes(cli("diff apis/crds apis --json").json["findings"]) == ["same-files"]


def test_every_manifest_is_accounted_for(cli):
    heads = ["v1 ConfigMap", "v1 Secret", "v1 Namespace", "policy/v1beta1 PodDisruptionBudget"]
    text = "---\napiVersion: {}\nkind: {}\nmetadata: {{name: a}}\n"
    write({"m.yaml": "".join(text.format(*x.split()) for x in (*heads, "example.com/v1 Odd"))})
    out = cli("diff 1.35 1.36 --manifests m.yaml --only pruning").out
    assert "Of 5: 1 refused by both sides, 1 not tried, 3 unchanged." in out
    assert "There is policy/v1." in out and "Neither side has Odd" in out


def test_a_patch_strategy_on_a_string_is_harmless(cli):
    changes = cli("diff 1.27 1.28 --only merge --json").json["changes"]
    on_keys = [each for each in changes if each["path"].endswith("matchExpressions[].key")]
    assert set(codes(on_keys)) == {"marker-inert"}


def test_each_result_in_sarif_has_a_location(cli):
    results = cli("diff 1.35 1.36 --format sarif").json["runs"][0]["results"]
    places = [each["locations"][0]["physicalLocation"] for each in results]
    assert places and all(each["artifactLocation"]["uri"] for each in places)


def test_long_results_start_with_a_summary_and_markdown_has_every_breaking_change(cli):
    def limited(most):
        return crd_yaml(spec=obj(**{f"f{n}": STRING | {"maxLength": most + n} for n in range(60)}))

    write({"a.yaml": limited(100), "b.yaml": limited(1)})
    assert cli("diff a.yaml b.yaml --all").out.startswith("60 breaking. Schemas compared: 1.\n")
    markdown = cli("diff a.yaml b.yaml --format markdown").out
    assert markdown.startswith("**60 breaking.") and "Read a.yaml, b.yaml" in markdown
    assert all(f"`spec.f{n}`" in markdown for n in range(60))
