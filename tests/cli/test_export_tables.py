import json
from pathlib import Path

import pytest

from tests.exports.tables import keyed, list_of
from tests.samples import STRING, WIDGET, codes, crd_yaml, obj

TABLE = "export patch-table --schema widget.yaml"


@pytest.fixture(autouse=True)
def files(cli):
    Path("widget.yaml").write_text(WIDGET, encoding="utf-8")
    Path("gadget.yaml").write_text(crd_yaml(env=list_of(obj(name=STRING, value=STRING))))


def test_the_table_goes_to_standard_output_with_or_without_json(cli):
    plain = cli(f"{TABLE} --verify")
    assert (plain.status, plain.out) == (0, cli(f"{TABLE} --json").out)
    assert "com.example.v1.Widget" in plain.json["definitions"]
    assert "of 2 kinds" in plain.err


def test_the_format_follows_the_file_name_unless_given(cli):
    assert "bytes of schemas became" in cli(f"{TABLE} -o out/table.go --package merge").err
    assert "\npackage merge\n" in Path("out/table.go").read_text()
    cli(f"{TABLE} -o table.txt --format python")
    assert Path("table.txt").read_text() == cli(f"{TABLE} --format python --json").json["text"]


def test_a_written_table_is_verified_and_fails_once_it_is_cut(cli):
    written = cli(f"{TABLE} -o t.json --verify --json").json
    assert (written["files"], written["verified"]) == (["t.json"], True)
    assert written["sizes"]["after"] < written["sizes"]["before"]
    assert cli(f"{TABLE} --table t.json").status == 0
    table = json.loads(Path("t.json").read_text())
    del table["definitions"]["com.example.v1.Widget"]["properties"]
    Path("t.json").write_text(json.dumps(table))
    failed = cli(f"{TABLE} --verify --table t.json --json")
    assert (failed.status, failed.json["verified"]) == (1, False)
    assert [(x["code"], x["path"]) for x in failed.json["findings"]] == [
        ("table-mismatch", "spec.args"),
        ("table-mismatch", "spec.ports"),
    ]


def test_each_schema_is_a_source_and_conflicts_are_reported(cli):
    for key in ("id", "name"):
        Path(f"{key}.yaml").write_text(crd_yaml(parts=keyed(key)))
    done = cli("export patch-table --schema id.yaml --schema name.yaml -o t.json --json")
    (conflict,) = done.json["conflicts"]
    assert (done.status, conflict["path"], conflict["chosen"]) == (0, "parts", "name.yaml")
    assert "[table-conflict]" in done.err


def test_releases_are_united_with_files(cli):
    done = cli(f"{TABLE} --kubernetes 1.36 --kubernetes 1.35 --verify -o t.json --json")
    assert done.json["sources"] == ["Kubernetes 1.35", "Kubernetes 1.36", "widget.yaml"]


def test_a_stored_source_gives_what_its_file_gives(cli, db):
    cli("import widget.yaml --name shop")
    for name in ("patch-table", "kustomize"):
        assert (
            cli(f"export {name} --source shop").json
            == cli(f"export {name} --schema widget.yaml").json
        )


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("export patch-table", "bad-argument"),
        ("export patch-table --kubernetes 1.2", "not-found"),
        (f"{TABLE} --format go --package a-b", "bad-argument"),
        (f"{TABLE} --table widget.yaml", "table-unreadable"),
        (f"{TABLE} --table missing.json", "file-unreadable"),
        (f"{TABLE} --table .", "bad-argument"),
        (f"{TABLE} --table widget.yaml -o u.json", "bad-argument"),
        (f"{TABLE} --table widget.yaml --format go", "bad-argument"),
        (f"{TABLE} --table widget.yaml --format json", "bad-argument"),
        (f"{TABLE} -o .", "cannot-write"),
        ("export kustomize --schema gadget.yaml --merge-key Gadget:env=id", "bad-merge-key"),
    ],
)
def test_unusable_arguments(cli, line, code):
    done = cli(f"{line} --json")
    assert (done.status, codes(done.json["findings"])) == (2, [code])


def test_kustomize_gives_the_lines_to_paste_and_suggests_keys(cli):
    done = cli("export kustomize --schema gadget.yaml -o base/schema.json")
    assert "openapi:\n  path: schema.json\n" in done.err
    assert "--merge-key Gadget:env=name  # like Container.env" in done.err
    assert Path("base/schema.json").read_text() == cli("export kustomize --schema gadget.yaml").out


def test_kustomize_takes_a_merge_key(cli):
    done = cli("export kustomize --schema gadget.yaml --merge-key Gadget:env=name -o s.json --json")
    assert [(each["path"], each["keys"]) for each in done.json["lists"]] == [("env", ["name"])]
    assert (done.status, done.json["suggestions"]) == (0, [])


def test_kustomize_needs_no_schemas_and_takes_another_release(cli):
    assert "io.k8s.api.apps.v1.Deployment" in cli("export kustomize").json["definitions"]
    assert "flowcontrol.v1beta3" not in cli("export kustomize").out
    assert "flowcontrol.v1beta3" in cli("export kustomize --kubernetes 1.28").out


def test_a_folder_with_no_table_in_it_is_refused(cli):
    Path("empty").mkdir()
    done = cli(f"{TABLE} --table empty --json")
    assert (done.status, codes(done.json["findings"])) == (2, ["bad-argument"])
