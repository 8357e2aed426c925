import json
import subprocess
import sys

import pytest

from tests.product import command, environment
from tests.samples import WIDGET, codes, crd


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "crds").mkdir()
    (tmp_path / "crds/widget.yaml").write_text(WIDGET, encoding="utf-8")
    (tmp_path / "bad.yaml").write_text("a: 1\nb: }\n")


def test_import_query_and_remove(cli, db):
    assert (
        cli("import crds --name demo --release 1").out == "Imported demo@1: 2 kinds, 15 fields.\n"
    )
    assert cli("sources --json").json["results"][0]["name"] == "demo"
    assert "spec.values" in cli("fields --source demo --marker preserve-unknown-fields").out
    assert "self.size <= 9  (too large)" in cli("explain wd.spec").out
    assert cli("reindex --json").json["results"][0]["fields"] == 15
    assert cli("remove demo").status == 0
    assert cli("fields --json").json["results"] == cli("sources --json").json["results"] == []


@pytest.mark.parametrize(
    "line", ["fields", "fields --declared --marker list-type", "explain wd.spec"]
)
def test_files_and_the_catalog_give_the_same_answer(cli, db, line):
    def without_origin(row):
        return {key: value for key, value in row.items() if key not in ("source", "release")}

    cli("import crds")
    stored, direct = (
        cli(f"{line} {each} --json").json for each in ("--source crds", "--schema crds")
    )
    stored_rows = [without_origin(row) for row in stored.get("results", [stored])]
    assert stored_rows
    assert stored_rows == [without_origin(row) for row in direct.get("results", [direct])]
    assert direct.get("source") is None


def test_a_bad_file_beside_good_ones_exits_1_and_names_its_line(cli, db):
    outcome = cli("import crds bad.yaml")
    assert (outcome.status, "2 kinds" in outcome.out) == (1, True)
    assert outcome.err.startswith("bad.yaml:2:4: error: Not valid YAML")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("import bad.yaml --name a", "syntax"),
        ("import absent --name a", "file-unreadable"),
        ("import", "bad-argument"),
        ("import crds --ref v1", "bad-argument"),
        ("import --kubernetes 2.0", "not-found"),
        ("remove absent", "not-found"),
        ("fields --source absent", "not-found"),
        ("fields --schema crds --source absent", "not-found"),
        ("fields --no-such-option", "bad-argument"),
        ("explain Absent --schema crds", "not-found"),
    ],
)
def test_unusable_input_exits_2_with_findings_as_json(cli, db, line, code):
    outcome = cli(f"{line} --json")
    assert (outcome.status, codes(outcome.json["findings"])[0]) == (2, code)


def test_users_text_cannot_drive_the_terminal(cli, tmp_path):
    hostile = "\x1b]0;title\x07"
    (tmp_path / "a.json").write_text(json.dumps(crd(**{hostile: {"description": hostile}})))
    for line in ("fields --schema a.json", "explain gadget --schema a.json"):
        assert "\\x1b]0;title\\x07" in cli(line).out


def test_a_new_home_is_created_and_standard_input_is_read(tmp_path):
    done = command(tmp_path / "new/home", "import", "-", "--name", "w", "--json", stdin=WIDGET)
    assert (done.returncode, done.stderr, json.loads(done.stdout)["kinds"]) == (0, "", 2)


def test_a_home_that_cannot_be_used_is_a_finding(tmp_path):
    done = command(tmp_path / "bad.yaml", "sources")
    assert (done.returncode, "catalog-unavailable" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "line",
    [
        "fields --schema crds",
        "explain wd --schema crds",
        "preview a.go",
        "check crds",
        "dry-run crds",
        "export sample --schema crds",
    ],
)
def test_commands_that_are_given_files_load_neither_django_nor_a_database(tmp_path, line):
    (tmp_path / "a.go").write_text('type ASpec struct { B string `json:"b"` }')
    script = f"""
import sys
from explorer.cli.main import run
sys.exit(run({line.split()}) or "django" in sys.modules)"""
    home = tmp_path / "home"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment(home))
    assert (done.returncode, home.exists()) == (0, False)
