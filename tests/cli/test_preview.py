import json
import re
import subprocess

import pytest

from schemas.documents import read_documents
from tests.environment import wait_for
from tests.product import EXECUTABLE, command
from tests.samples import tarred

GO = 'package v1\n\n// A toy, café size.\ntype ToySpec struct {\n\tSize int32 `json:"size"`\n}\n'


def test_yaml_goes_to_standard_output_and_findings_beside_it(cli, tmp_path):
    (tmp_path / "a.go").write_text(GO, encoding="utf-8")
    outcome = cli("preview .")
    assert [each.value for each in read_documents(outcome.out, "")] == cli(
        "preview a.go --json"
    ).json["crds"]
    assert (outcome.status, "example.com/v1" in outcome.err) == (0, True)


def test_an_archive_with_a_patch(cli, tmp_path):
    (tmp_path / "a.tgz").write_bytes(tarred({"m/api/v1/a.go": GO}))
    (tmp_path / "p.yaml").write_text("- {op: replace, path: /spec/scope, value: Cluster}")
    assert cli("preview a.tgz --patch p.yaml --json").json["crds"][0]["spec"]["scope"] == "Cluster"


def test_standard_input(tmp_path):
    source = "from typing import TypedDict\nclass ToySpec(TypedDict):\n    size: int\n"
    done = command(tmp_path, "preview", "-", "--json", stdin=source)
    assert json.loads(done.stdout)["crds"][0]["spec"]["names"]["kind"] == "Toy"


@pytest.mark.parametrize(
    ("source", "status"), [(GO.replace("int32", "float64"), 1), (GO[:-3], 2), ("package v1\n", 2)]
)
def test_exit_status(cli, tmp_path, source, status):
    (tmp_path / "a.go").write_text(source, encoding="utf-8")
    outcome = cli("preview a.go --json")
    assert (outcome.status, "error" in [each["severity"] for each in outcome.json["findings"]]) == (
        status,
        True,
    )


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_a_fix_edits_the_file_and_keeps_how_it_was_saved(cli, tmp_path, encoding, newline):
    file = tmp_path / "a.go"
    before = GO.replace("int32", "map[string]any").replace("\n", newline).encode(encoding)
    file.write_bytes(before)
    number = re.search(r"--fix (\d+):", cli("preview a.go").err)[1]
    assert "x-kubernetes-preserve-unknown-fields" in cli(f"preview a.go --fix {number}").out
    after = file.read_bytes().decode(encoding)
    assert file.read_bytes()[:3] == before[:3] and "café" in after
    assert after.count("\n") == after.count(newline) > GO.count("\n")
    assert cli("preview a.go --fix 99").status == 2


def test_watch_previews_again_after_each_change(tmp_path):
    source, log = tmp_path / "a.go", tmp_path / "log"
    source.write_text(GO, encoding="utf-8")
    watch = [EXECUTABLE, "preview", tmp_path, "--watch"]
    with log.open("w") as output, subprocess.Popen(watch, stdout=output, stderr=output) as process:
        try:
            for text, shown in ((GO[:-3], "size:"), (GO.replace('"size"', '"length"'), "error")):
                wait_for(lambda shown=shown: shown in log.read_text("utf-8"), shown, 30)
                source.write_text(text, encoding="utf-8")
            assert wait_for(lambda: "length:" in log.read_text("utf-8"), "the new field", 30)
        finally:
            process.terminate()
