import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.review.projects import (
    COMMITTED,
    SAMPLE,
    SIZE,
    TYPES,
    UNSETTABLE,
    faults,
    kubebuilder,
    sample,
    types,
)
from tests.services.faces import written

NAME = "crd-explorer.toml"
FLOAT = '\tRatio float64 `json:"ratio"`\n'


def ignore(code, **more):
    keys = {"code": code, "reason": "It is meant.", **more}
    return "[[ignore]]\n" + "".join(f'{key} = "{value}"\n' for key, value in keys.items())


def idle(answer):
    return [(x["line"], x["message"]) for x in answer["findings"] if x["code"] == "ignore-idle"]


def test_commands_need_no_arguments_from_any_folder(cli, monkeypatch):
    text = """kubernetes = ["1.33", "1.34"]
schema = "config/crd"
[preview]
crds = "config/crd/bases"
[dry-run]
paths = ["config/samples"]
"""
    written(kubebuilder() | {NAME: text})
    monkeypatch.chdir("api/v1")
    for command in ("review", "preview --check", "dry-run", "check"):
        done = cli(f"{command} --json")
        assert (done.status, done.json["kubernetes"]) == (0, ["1.33", "1.34"]), command
        assert f"Options from ../../{NAME}." in done.err
    assert cli("dry-run --json").json["results"][0]["file"] == f"../../{SAMPLE}"
    assert {x["kind"] for x in cli("fields --json").json["results"]} == {"Widget"}
    assert cli("explain Widget.spec.size").status == 0
    assert "kind: Widget" in cli("export sample").out
    assert cli(f"diff ../../{COMMITTED} . --json").json["kubernetes"] == ["1.33", "1.34"]
    Path("types.go").write_text(types(SIZE.replace("9", "5")))
    assert cli("preview --check").status == 1


def test_the_command_line_wins_and_a_table_wins_over_the_top(cli):
    text = 'allow-floats = true\nkubernetes = "1.31"\n[preview]\nkubernetes = "1.32"\n'
    written({"a/types.go": types(FLOAT), NAME: text, "b/c.toml": 'paths = "../a"\n'})
    assert (cli("preview").status, cli("preview --no-allow-floats").status) == (0, 1)
    lines = "review", "preview", "preview --kubernetes 1.33", "preview --config b/c.toml"
    assert [cli(f"{x} --json").json["kubernetes"] for x in lines] == [
        ["1.31"],
        ["1.32"],
        ["1.33"],
        ["1.36"],
    ]
    assert (cli("preview a --no-config").status, cli("preview --no-config").status) == (1, 2)
    assert "No such file" in cli("preview a --config absent.toml").err


def test_a_key_of_another_meaning_is_not_shared(cli):
    patch = "metadata: {labels: {a: b}}"
    written(kubebuilder() | {NAME: 'patch = "p.yaml"\nschema = "config/crd"\n', "p.yaml": patch})
    assert cli("preview --json").json["crds"][0]["metadata"]["labels"] == {"a": "b"}
    assert cli(f"merge {SAMPLE}").status == 2
    found = cli("fields --kubernetes 1.34 --kind Widget --json").json
    assert not found.get("results")


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('\nkubernets = "1.34"', 2, "Did you mean kubernetes?"),
        ('fail_on = "warning"', 1, "Did you mean fail-on?"),
        ("[dry-run]\n\nstrikt = false", 3, "Did you mean strict?"),
        ("[dryrun]", 1, "Did you mean dry-run?"),
        ("[export.sampel]", 1, "Did you mean sample?"),
        ("kubernetes = 1.30", 1, "in quotes"),
        ('kubernetes = "1.2"', 1, "1.2"),
        ('controller-gen = "9"', 1, "9"),
        ('select = ["no-valid-valeu"]', 1, "Did you mean no-valid-value?"),
        ('fail-on = "warn"', 1, "Did you mean warning?"),
        ('strict = "no"', 1, "true or false"),
        ("max-description-length = true", 1, "whole number"),
        ('review = "yes"', 1, "must be a table"),
        ('\npaths = ["absent"]', 2, "There is no absent."),
        ("[dry-run]\nrender = true", 2, "cannot switch on --render"),
        ("fix = true", 1, "cannot switch on --fix"),
        ('ignore = ["crd-size"]', 1, "[[ignore]]"),
        ('[review]\nignore = ["crd-size"]', 2, "[[ignore]]"),
        ('base = "main"', 1, "on the command line"),
        (ignore("a") + '[[ignore]]\ncode = "b"', 4, "needs a reason"),
        (ignore("a", knd="Widget"), 4, "Did you mean kind?"),
        ("a = 1\nb = \n", 2, "not TOML"),
        ("a" + ".a" * 5000 + " = 1", 1, "too many dots"),
        ("a = " + "[" * 5000, None, "nest too deep"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_fault_is_an_error_at_its_line(cli, text, line, words):
    written({NAME: text})
    done = cli("review --json")
    (finding,) = done.json["findings"]
    assert (done.status, finding["file"], finding["line"]) == (2, NAME, line)
    assert words in finding["message"]


@pytest.mark.parametrize("command", ["review", "preview", "check"])
def test_an_ignore_is_counted_and_ends_a_failure_on_warnings(cli, command):
    written(kubebuilder(SIZE + UNSETTABLE) | {NAME: 'fail-on = "warning"\n'})
    assert cli(command).status == 1
    Path(NAME).write_text('fail-on = "warning"\n' + ignore("no-valid-value", kind="Gadget"))
    done = cli(f"{command} --json")
    assert (done.status, [line for line, _ in idle(done.json)]) == (1, [2])
    meant = ignore("no-valid-value", kind="Widget", path="spec.extra")
    Path(NAME).write_text('fail-on = "warning"\n' + meant)
    done = cli(command)
    assert (done.status, "no-valid-value" in done.out + done.err) == (0, False)
    assert "1 ignored" in done.out or "Ignored 1 finding." in done.err
    assert [x["reason"] for x in cli(f"{command} --json").json["ignored"]] == ["It is meant."]


def test_a_shared_type_stays_reported_for_the_kinds_that_are_not_ignored(cli):
    files = kubebuilder(SIZE + UNSETTABLE, ("Widget", "Gadget"))
    written(files | {NAME: ignore("no-valid-value", kind="Widget")})
    (finding,) = (x for x in cli("review --json").json["findings"] if x["severity"] == "warning")
    assert [each["kind"] for each in finding["places"]] == ["Gadget"]


def test_a_stale_crd_fails_its_own_test_case_and_is_ignored_by_its_kind(cli):
    kinds = "Widget", "Gadget"
    written(kubebuilder(kinds=kinds) | {TYPES: types(SIZE.replace("9", "8"), kinds)})
    Path(NAME).write_text(ignore("crd-stale", kind="Gadget"))
    assert cases(cli("review --format junit"))[:2] == [
        ("gadgets.example.com", []),
        ("widgets.example.com", ["failure"]),
    ]
    Path(NAME).write_text(ignore("crd-stale"))
    assert (cli("review").status, cli("preview --check config/crd/bases").status) == (0, 0)


def test_a_loss_in_a_merge_is_ignored_by_kind_and_path(cli):
    fields = SIZE + '\tNames []string `json:"names"`\n'
    objects = {"a.yaml": sample(size=1, names=["a"]), "b.yaml": sample(names=["b"])}
    text = 'fail-on = "warning"\nschema = "config/crd"\n'
    written(kubebuilder(fields) | objects | {NAME: text})
    assert cli("merge a.yaml b.yaml --engine kustomize").status == 1
    Path(NAME).write_text(text + ignore("merge-loses-data", kind="Widget", path="spec.names"))
    done = cli("merge a.yaml b.yaml --engine kustomize --json")
    assert (done.status, len(done.json["ignored"]), bool(done.json["lost"])) == (0, 1, True)


@pytest.mark.parametrize(("kind", "left"), [("Widget", 1), ("Gadget", 0)])
def test_each_object_of_a_merge_is_ignored_by_its_own_kind(cli, kind, left):
    kinds, fields = ("Widget", "Gadget"), SIZE + '\tNames []string `json:"names"`\n'
    objects = {f"{x}.yaml": "---\n".join(sample(y, size=1, names=[x]) for y in kinds) for x in "ab"}
    text = 'schema = "config/crd"\n' + ignore("merge-loses-data", kind=kind)
    written(kubebuilder(fields, kinds) | objects | {NAME: text})
    answer = cli("merge a.yaml b.yaml --engine kustomize --json").json
    (gadget,) = answer["others"]
    assert [len(faults(each)) for each in (answer, gadget)] == [1, left]
    assert (len(answer["ignored"]), idle(answer)) == (1, [])


@pytest.mark.parametrize("manifest", [sample(size=10), sample("Gizmo"), "a: [\n"])
@pytest.mark.parametrize("command", ["dry-run a.yaml --schema config/crd", "review . a.yaml"])
def test_no_ignore_passes_what_is_refused_or_not_judged(cli, command, manifest):
    written(kubebuilder() | {"a.yaml": manifest})
    before = cli(f"{command} --json")
    codes = {code for code, _ in faults(before.json)}
    Path(NAME).write_text("".join(map(ignore, codes)))
    after = cli(f"{command} --json")
    assert (after.status, faults(after.json)) == (before.status, faults(before.json))
    assert after.status
    assert after.status == 2 or "cannot be ignored" in idle(after.json)[0][1]


def test_only_a_command_that_could_give_a_code_calls_its_ignore_idle(cli):
    codes = "immutability-escaped", "crd-size", "merge-loses-data", "list-type-missing", "crd-sise"
    text = 'schema = "config/crd"\n' + "".join(map(ignore, codes))
    written(kubebuilder() | {NAME: text + ignore("crd-size", kind="Gadget")})
    commands = "review", "check", f"check {COMMITTED}", f"dry-run {SAMPLE}"
    told = [sorted(dict(idle(cli(f"{each} --json").json))) for each in commands]
    assert told == [[2, 5, 14, 17], [5, 14, 17], [5, 14], [14]]
    assert "There is no code crd-sise. Did you mean crd-size?" in cli("check").err


def test_comments_ignore_in_go_and_yaml_and_change_no_crd(cli):
    comment = "\t// +crd-explorer:ignore=no-valid-value Nobody sets it.\n"
    written(kubebuilder(SIZE + UNSETTABLE) | {TYPES: types(SIZE + comment + UNSETTABLE)})
    for command in ("review", "preview api"):
        answer = cli(f"{command} --json").json
        assert (faults(answer), answer["ignored"][0]["reason"]) == ([], "Nobody sets it.")
    Path(TYPES).write_text(types(comment + SIZE + UNSETTABLE))
    answer = cli("review --json").json
    assert (faults(answer), len(idle(answer))) == ([("no-valid-value", TYPES)], 1)
    Path(SAMPLE).write_text(sample() + "  more: 1  # crd-explorer:ignore field-pruned\n")
    line = f"dry-run {SAMPLE} --schema config/crd --fail-on warning"
    assert (cli(f"{line} --no-strict").status, cli(line).status) == (0, 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_comment_ignores_in_a_manifest_of_any_encoding(cli, encoding):
    written(kubebuilder())
    Path(SAMPLE).write_text(sample() + "  more: 1  # crd-explorer:ignore field-pruned\n", encoding)
    answer = cli(f"dry-run {SAMPLE} --schema config/crd --no-strict --json").json
    assert [each["code"] for each in answer["ignored"]] == ["field-pruned"]


def test_a_comment_ignores_in_python(cli):
    model = "from pydantic import BaseModel, Field\n\nclass WidgetSpec(BaseModel):\n"
    field = "    size: int | None = Field(None, ge=5, le=1)"
    written({"a.py": f"{model}{field}\n"})
    assert ("no-valid-value", "a.py") in faults(cli("review a.py --json").json)
    written({"a.py": f"{model}{field}  # crd-explorer:ignore no-valid-value\n"})
    assert ("no-valid-value", "a.py") not in faults(cli("review a.py --json").json)


def test_exclusions_hold_from_a_folder_below(cli, monkeypatch):
    files = {SAMPLE: sample(size=10), "api/v2/types.go": "package v2\ntype {"}
    written(kubebuilder() | files | {NAME: 'exclude = ["config/samples/*.yaml", "./api/v2"]'})
    assert cli("review").status == 0
    monkeypatch.chdir("config")
    answer = cli("review --json").json
    assert answer["passed"]
    assert "part-excluded" in [each["code"] for each in answer["coverage"]["skipped"]]
    assert cli("review --exclude other").status


def test_with_no_project_file_nothing_is_loaded_for_one(tmp_path):
    (tmp_path / "a.yaml").write_text("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n")
    code = (
        "import sys; from explorer.cli.main import run; assert not run(['dry-run', 'a.yaml']); "
        "sys.exit(bool({'tomllib', 'schemas.project_file.ignores'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=tmp_path).returncode == 0


def cases(done):
    suite = ElementTree.fromstring(done.out)[0]
    outcomes = [
        (x.get("name"), [y.tag for y in x if y.tag != "system-out"]) for x in suite.iter("testcase")
    ]
    assert int(suite.get("tests")) == len(outcomes)
    assert bool(int(suite.get("failures")) + int(suite.get("errors"))) == bool(done.status)
    return outcomes


def test_junit_has_a_case_for_what_passes_too(cli):
    objects = sample(), sample(size=10), sample("Gizmo").replace("one", '"<\\e\\0>"')
    written(kubebuilder(SIZE + UNSETTABLE) | {"a.yaml": "---\n".join(objects)})
    assert cases(cli("dry-run a.yaml --schema config/crd --format junit"))[:3] == [
        ("Widget one", []),
        ("Widget one (2)", ["failure"]),
        ("Gizmo <\\x1b\\x00>", ["error"]),
    ]
    for command in ("review", "preview api", "check config/crd"):
        assert cases(cli(f"{command} --format junit"))[0] == ("widgets.example.com", [])
        failing = cases(cli(f"{command} --format junit --fail-on warning"))
        assert failing[0] == ("widgets.example.com", ["failure"])
    assert (SAMPLE, []) in cases(cli("review --format junit"))
    assert cases(cli("check absent.yaml --format junit"))[0][1] == ["error"]
    written({"new.yaml": kubebuilder(SIZE.replace("9", "5"))[COMMITTED]})
    assert cases(cli(f"diff {COMMITTED} new.yaml --format junit"))[0][1] == ["failure"]


def test_markdown_keeps_users_text_as_code_and_fits_a_comment(cli):
    spec = {f"<b>@name{number}`": 1 for number in range(2000)}
    written(kubebuilder(SIZE + UNSETTABLE) | {SAMPLE: sample(size=1, **spec)})

    text = cli("review --format markdown").out
    assert text.startswith("**Not passed:** ")
    assert len(text) < 65_536
    assert "### warning: no-valid-value (1)" in text
    assert "Proof: " in text
    assert "<b>" not in MarkdownIt().render(text)


def test_a_repositorys_dry_run_takes_its_options_from_any_folder(cli, monkeypatch):
    files = {"deploy/bad/a.yaml": sample(size=10), "deploy/other.yaml": sample("Gizmo", "b.io/v1")}
    text = 'exclude = "deploy/bad"\n[dry-run]\nignore-missing-schemas = true\n'
    written(kubebuilder() | files | {NAME: f'{text}paths = ["deploy", "config/crd"]\n'})
    assert (cli("dry-run").status, cli("dry-run --no-ignore-missing-schemas").status) == (0, 1)
    monkeypatch.chdir("deploy")
    for line in ("dry-run", "dry-run . ../config/crd"):
        answer = cli(f"{line} --json").json
        assert answer["passed"]
        assert {each["kind"] for each in answer["results"]} >= {"Gizmo"}
    assert cli("dry-run --exclude other.yaml").status == 1


def test_a_table_gives_python_classes_their_kinds(cli):
    model = "from pydantic import BaseModel\n\nclass Settings(BaseModel):\n    size: int\n"
    text = '[kinds]\nmodels.Settings = ["example.com/v1/Widget", "example.com/v1/Gadget"]\n'
    written({"models.py": model, NAME: text})
    crds = cli("preview --json").json["crds"]
    assert {each["spec"]["names"]["kind"] for each in crds} == {"Widget", "Gadget"}


def test_an_ignore_of_a_loss_that_no_overlay_has_is_idle(cli):
    files = {"a.yaml": sample(), "kustomization.yaml": "resources: [a.yaml]\n"}
    written(files | {NAME: ignore("merge-loses-data", kind="Gadget")})
    assert len(idle(cli("merge --kustomization . --json").json)) == 1
    assert not idle(cli("merge a.yaml a.yaml --engine merge-patch --json").json)
