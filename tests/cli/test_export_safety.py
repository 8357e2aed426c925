"""An export is whole and right, or writes nothing."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.product import EXECUTABLE, command, environment
from tests.samples import WIDGET, codes

EXPORTS = ("patch-table", "kustomize", "sample", "jsonschema")
UNSERVED = WIDGET.replace("served: true\n    storage: false", "served: false\n    storage: false")


@pytest.fixture(autouse=True)
def files(cli):
    Path("crds").mkdir()
    Path("crds/widget.json").write_text(WIDGET, encoding="utf-8")
    Path("out.json").write_text("good")


@pytest.mark.parametrize("name", EXPORTS)
def test_a_failed_export_writes_nothing(cli, name):
    Path("crds/broken.yaml").write_text("kind: CustomResourceDefinition\nspec: [")
    done = cli(f"export {name} --schema crds -o out.json --json")
    assert (done.status, done.json["files"], done.json["passed"]) == (1, [], False)
    assert Path("out.json").read_text() == "good"
    assert cli(f"export {name} --schema crds").out == ""


def test_nor_does_one_that_fails_on_a_warning(cli):
    Path("crds/widget.json").write_text(WIDGET.replace("minimum: 1", "minimum: 4"), "utf-8")
    assert cli("export sample --schema crds -o out.json --fail-on warning").status == 1
    assert Path("out.json").read_text() == "good"


@pytest.mark.parametrize("name", EXPORTS)
def test_no_input_is_written_over(cli, name):
    Path("link.json").symlink_to("crds/widget.json")
    for output in ("crds/widget.json", "link.json"):
        done = cli(f"export {name} --schema crds -o {output} --json")
        assert (done.status, codes(done.json["findings"])) == (2, ["cannot-write"])
    assert Path("crds/widget.json").read_text(encoding="utf-8") == WIDGET


def test_nor_is_standard_input_or_the_catalog(tmp_path):
    home, crd = tmp_path / "home", Path("crds/widget.json")
    with crd.open("rb") as stream:
        line = [EXECUTABLE, "export", "kustomize", "--schema=-", "-o", crd]
        piped = subprocess.run(
            line, stdin=stream, env=environment(home), capture_output=True, text=True, check=False
        )
    command(home, "import", crd, "--name=demo", check=True)
    stored = command(home, "export", "sample", "--source=demo", "-o", home / "catalog.sqlite3")
    for done in (piped, stored):
        assert (done.returncode, "It is an input" in done.stderr) == (2, True)


def test_a_file_that_does_not_fit_leaves_the_old_one(tmp_path):
    done = command(tmp_path, "export", "kustomize", "-o", "out.json", file_bytes=1024)
    assert (done.returncode, Path("out.json").read_text()) == (2, "good")


@pytest.mark.parametrize("name", EXPORTS)
def test_the_account_names_the_schemas(cli, name):
    result = cli(f"export {name} --schema crds -o out.json --json").json
    use = {"kind": "Widget", "api_version": "example.com/v1", "origin": "crds/widget.json"}
    assert (result["passed"], use in result["coverage"]["schemas"]) == (True, True)
    assert "Read crds." in cli(f"export {name} --schema crds").err


@pytest.mark.parametrize("name", EXPORTS)
def test_no_merge_goes_by_a_crd_that_the_server_refuses(cli, name):
    Path("crds/widget.json").write_text(WIDGET.replace("[port, protocol]", "[nmae]"), "utf-8")
    done = cli(f"export {name} --schema crds -o out.json")
    is_for_merges = name in ("patch-table", "kustomize")
    assert "refuses the CRD of Widget" in done.err
    assert "nmae" in done.err
    assert (done.status, Path("out.json").read_text() == "good") == (is_for_merges, is_for_merges)


def test_only_served_versions_are_exported(cli):
    Path("crds/widget.json").write_text(UNSERVED, encoding="utf-8")
    result = cli("export jsonschema --schema crds -o schemas --json").json
    assert result["files"] == ["schemas/example.com/widget_v1.json"]
    assert codes(result["coverage"]["skipped"]) == ["export-version-not-served"]
    for name in ("jsonschema", "sample"):
        assert cli(f"export {name} --schema crds --api-version v1beta1").status == 2


def test_a_kind_that_two_sources_define_otherwise_is_reported(cli):
    Path("other.yaml").write_text(WIDGET.replace("default: 3", "default: 4"), encoding="utf-8")
    done = cli("export kustomize --schema crds --schema other.yaml")
    assert "Widget in example.com/v1 is taken from other.yaml" in done.err


def test_one_source_given_twice_is_one(cli, db):
    cli("import crds --name shop --release 1")
    for once, twice in (
        ("--schema crds", "--schema crds --schema ./crds/"),
        ("--source shop", "--source shop --source shop@1"),
    ):
        results = [
            cli(f"export patch-table {each} -o t.json --json").json for each in (once, twice)
        ]
        assert results[0]["sizes"] == results[1]["sizes"]
        assert len(results[1]["sources"]) == 1


def test_the_table_has_what_apply_replaces(cli):
    assert '"atomic"' in json.dumps(cli("export patch-table --schema crds").json)
    assert '"atomic"' not in cli("export patch-table --schema crds --no-all-markers").out
