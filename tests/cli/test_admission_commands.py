import json

import pytest

from schemas.documents import read_documents
from tests.samples import WIDGET, codes, crd, obj

MANIFEST = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  sise: 2\n"


@pytest.fixture(autouse=True)
def files(tmp_path):
    beta = crd(spec=obj()) | {"apiVersion": "apiextensions.k8s.io/v1beta1"}
    for name, text in {
        "widget.yaml": WIDGET,
        "beta.json": json.dumps(beta),
        "w.yaml": MANIFEST,
        "a, b.yaml": "a: }",
    }.items():
        (tmp_path / name).write_text(text, encoding="utf-8")


def test_check_gives_a_verdict_for_each_crd_in_the_order_given(cli):
    outcome = cli("check widget.yaml beta.json --size")
    assert (outcome.status, cli("check widget.yaml").status) == (1, 0)
    assert outcome.out.index("widgets.example.com: accepted") < outcome.out.index(
        "gadgets.example.com: refused"
    )
    assert "of the annotations limit" in outcome.out


def test_a_converted_crd_is_accepted(cli, tmp_path):
    (tmp_path / "v1.yaml").write_text(cli("check beta.json --convert").out)
    assert cli("check v1.yaml --json").json["results"][0]["accepted"]


def test_check_and_dry_run_take_a_source(cli, db):
    cli("import widget.yaml --name demo")
    stored, given = (cli(f"check {each} --json").json for each in ("--source demo", "widget.yaml"))
    assert stored["results"] == given["results"]
    assert stored["coverage"]["read"] == ["demo@default"]
    stored, given = (
        cli(f"dry-run w.yaml --no-strict {each}").out
        for each in ("--source demo", "--schema widget.yaml")
    )
    assert stored == given != ""


def test_dry_run_prints_what_a_lenient_client_stores(cli):
    outcome = cli("dry-run w.yaml --schema widget.yaml --no-strict")
    assert (outcome.status, read_documents(outcome.out, "")[0].value["spec"]) == (0, {"size": 3})
    assert "w.yaml:5" in outcome.err and "kubectl apply" in outcome.err
    assert cli("dry-run w.yaml --schema widget.yaml --strict").status == 1
    quiet = cli("dry-run w.yaml --schema widget.yaml --no-strict --quiet")
    assert (quiet.out, quiet.err) == ("", outcome.err)


def test_an_object_with_no_known_schema_is_no_pass(cli):
    assert cli("dry-run w.yaml").status == 1


def test_an_unreadable_file_in_a_folder_is_an_error_and_the_rest_are_tried(cli):
    outcome = cli("dry-run . --json")
    assert (outcome.status, codes(outcome.json["findings"])) == (1, ["syntax"])
    assert [each["file"] for each in outcome.json["results"]] == [
        "beta.json",
        "w.yaml",
        "widget.yaml",
    ]


def test_github_annotations_escape_names_and_cover_unusable_input(cli, tmp_path):
    assert (
        "::error file=a%2C b.yaml,line=1,col=4,title=syntax::" in cli("check . --format github").out
    )
    outcome = cli("check w.yaml --format=github")
    assert (outcome.status, outcome.out.startswith("::error title=nothing-found::")) == (2, True)


@pytest.mark.parametrize("line", ["check beta.json", "dry-run w.yaml", "preview a.go"])
def test_sarif(cli, tmp_path, line):
    (tmp_path / "a.go").write_text('type ASpec struct { B float32 `json:"b"` }')
    outcome = cli(f"{line} --format sarif")
    (run,) = outcome.json["runs"]
    error = next(each for each in run["results"] if each["level"] == "error")
    assert error["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == line.split()[1]
    assert error["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert outcome.status == 1


def test_a_preview_shows_the_servers_verdict_at_the_source_line(cli, tmp_path):
    marker = '// +kubebuilder:validation:XValidation:rule="self > 1"'
    source = f'type ASpec struct {{\n{marker}\nB string `json:"b"`\n}}'
    (tmp_path / "a.go").write_text(source)
    (error,) = (
        each for each in cli("preview a.go --json").json["findings"] if each["severity"] == "error"
    )
    assert (error["file"], error["line"], error["path"]) == ("a.go", 3, "spec.b")


def test_what_advice_has_said_is_not_said_again_by_the_verdict(cli, tmp_path):
    source = (
        'type ASpec struct {\n// +kubebuilder:validation:UniqueItems=true\nB []string `json:"b"`\n}'
    )
    (tmp_path / "a.go").write_text(source)
    errors = [
        each for each in cli("preview a.go --json").json["findings"] if each["severity"] == "error"
    ]
    assert codes(errors) == ["unique-items-refused"]


def test_exports(cli, tmp_path):
    assert cli("export sample --schema widget.yaml --json").json["kind"] == "Widget"
    assert "# How many tables." in cli("export sample --schema widget.yaml --all").out
    assert "mode" in cli("export jsonschema --schema widget.yaml").out
    assert "mode" not in cli("export jsonschema --schema widget.yaml --api-version v1beta1").out
    assert cli("export jsonschema --schema widget.yaml --schema beta.json").status == 2
    assert cli("export jsonschema --schema widget.yaml -o w.yaml/below").status == 2
    cli("export jsonschema --schema widget.yaml -o out")
    assert sorted(file.name for file in tmp_path.glob("out/example.com/*")) == [
        "widget_v1.json",
        "widget_v1beta1.json",
    ]


def test_a_crds_names_cannot_lead_an_export_out_of_its_folder(cli, tmp_path):
    (tmp_path / "odd.json").write_text(json.dumps(crd("../Up", "..")))
    (written,) = cli("export jsonschema --schema odd.json -o in/out --json").json["files"]
    assert (tmp_path / written).resolve().is_relative_to(tmp_path / "in/out")


def test_a_folders_kustomization_is_passed_over(cli, tmp_path):
    (tmp_path / "samples").mkdir()
    (tmp_path / "samples/kustomization.yaml").write_text("resources: [a.yaml]\n")
    (tmp_path / "samples/a.yaml").write_text(
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"
    )
    outcome = cli("dry-run samples --json")
    assert (outcome.status, len(outcome.json["results"])) == (0, 1)
    assert [each["code"] for each in outcome.json["findings"]] == ["skipped", "left-to-cluster"]
