import json
import os
import re
import subprocess

import pytest

from schemas.documents import read_documents
from tests.environment import wait_for
from tests.product import EXECUTABLE, command
from tests.samples import tarred

GO = 'package v1\n\n// A toy, café size.\ntype ToySpec struct {\n\tSize int32 `json:"size"`\n}\n'
PYTHON = "class ToySpec(BaseModel):\n    sizes: list[int]\n"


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


def test_a_fix_on_a_full_disk_leaves_the_source_whole(tmp_path):
    resource = pytest.importorskip("resource")
    file = tmp_path / "a.go"
    file.write_text(before := GO.replace("int32", "any") + "// Filling.\n" * 200, encoding="utf-8")
    file.chmod(0o640)
    fix = [EXECUTABLE, "preview", file, "--fix", "1"]

    def with_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    # Python's own caches would meet the limit too.
    quiet = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(fix, capture_output=True, env=quiet, preexec_fn=with_little_room)
    assert (done.returncode, b"File too large" in done.stderr) == (2, True)
    assert (file.read_text("utf-8"), list(tmp_path.glob(".*partial"))) == (before, [])
    assert subprocess.run(fix, capture_output=True).returncode == 0
    assert ("JSON" in file.read_text("utf-8"), file.stat().st_mode & 0o777) == (True, 0o640)


def test_a_fix_goes_through_a_link(cli, tmp_path):
    (tmp_path / "real.txt").write_text(GO.replace("int32", "any"), encoding="utf-8")
    (tmp_path / "a.go").symlink_to("real.txt")
    assert cli("preview a.go --fix 1").status == 0
    assert (tmp_path / "a.go").is_symlink() and "JSON" in (tmp_path / "real.txt").read_text("utf-8")


def test_a_fix_that_was_not_tried_and_brings_an_error_is_not_applied(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("schemas.generators.proving.TRIAL_STEPS", 0)
    before = GO.replace("\tSize", "\t// kubebuilder:validation:MaxLength=3\n\tSize")
    (tmp_path / "a.go").write_text(before, encoding="utf-8")
    outcome = cli("preview a.go --fix 1")
    assert (outcome.status, "was not applied" in outcome.err) == (2, True)
    assert (tmp_path / "a.go").read_text("utf-8") == before


@pytest.mark.parametrize("source", [GO.replace("int32", "[]int"), PYTHON])
def test_a_pipe_is_read_once_and_in_its_own_language(cli, source):
    reading, writing = os.pipe()
    os.write(writing, source.encode())
    os.close(writing)
    try:
        answer = cli(f"preview /dev/fd/{reading} --json").json
        assert cli(f"preview /dev/fd/{reading} --fix 1").status == 2
    finally:
        os.close(reading)
    assert (answer["passed"], answer["crds"][0]["spec"]["names"]["kind"]) == (True, "Toy")


def test_a_folder_may_be_spelt_as_for_go(cli, tmp_path):
    (tmp_path / "a.go").write_text(GO, encoding="utf-8")
    assert cli("preview ./... --json").json["coverage"]["read"] == ["a.go"]


def test_the_files_that_macos_keeps_beside_others_are_passed_over(cli, tmp_path):
    files = {"m/models.py": PYTHON.encode(), "m/._models.py": b"\0\5\x16\7\0\2\xff\xb0"}
    (tmp_path / "m").mkdir()
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "m.tgz").write_bytes(tarred(files))
    assert (cli("preview m").status, cli("preview m.tgz").status) == (0, 0)


def test_a_draft_is_called_one_and_the_account_is_printed(cli, tmp_path):
    (tmp_path / "a.py").write_text(PYTHON.replace("list[int]", "Missing"), encoding="utf-8")
    outcome = cli("preview a.py")
    assert outcome.status == 1
    assert outcome.out.startswith("# This source generates no such CRD: toys.example.com")
    assert "generates no such CRD" in outcome.err
    assert "Read a.py. 1 part was not judged." in outcome.err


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


@pytest.fixture
def project(tmp_path):
    (tmp_path / "api").mkdir()
    (tmp_path / "api/a.go").write_text(GO, encoding="utf-8")
    (tmp_path / "go.mod").write_text("module example.com/toys\n")
    (tmp_path / "Makefile").write_text(
        "CONTROLLER_TOOLS_VERSION ?= v0.17.2\n"
        "manifests:\n\tcontroller-gen crd:maxDescLen=0 paths=./api/... output:crd:dir=crds\n"
    )
    return tmp_path


@pytest.mark.parametrize(
    ("options", "version", "is_described"),
    [
        ("", "v0.17.2", False),
        ("--controller-gen 0.21 --max-description-length 99", "v0.21.0", True),
        ("--no-project-settings", "v0.23.0", True),
    ],
)
def test_the_projects_settings(cli, project, options, version, is_described):
    out = cli(f"preview api {options}").out
    assert (f"version: {version}" in out, "A toy" in out) == (True, is_described)


def test_python_beside_a_go_project_takes_no_settings(cli, project):
    (project / "api/models.py").write_text(PYTHON)
    assert "v0.23.0" in cli("preview api/models.py").out


def test_written_files_pass_the_check_until_the_source_changes(cli, project):
    assert cli("preview api -o crds --json").json["written"] == ["crds/example.com_toys.yaml"]
    outcome = cli("preview api --check")
    assert (outcome.status, outcome.out, "crds is up to date" in outcome.err) == (0, "", True)
    (project / "api/a.go").write_text(GO.replace("int32", "int64"), encoding="utf-8")
    outcome = cli("preview api --check crds --json")
    stale = [each["path"] for each in outcome.json["findings"] if each["code"] == "crd-stale"]
    assert (outcome.status, stale) == (1, ["spec.size"])


def test_an_empty_folder_is_stale_and_an_absent_one_unusable(cli, project):
    assert cli("preview api --check crds").status == 2
    (project / "crds").mkdir()
    assert cli("preview api --check crds").status == 1


@pytest.mark.parametrize(
    ("file", "old", "new", "status"),
    [("api/a.go", "int32", "Absent", 1), ("api/a.go", "}", "", 2), ("Makefile", "17", "9", 2)],
)
def test_no_file_is_written_for_a_draft_or_another_release(cli, project, file, old, new, status):
    path = project / file
    path.write_text(path.read_text("utf-8").replace(old, new), encoding="utf-8")
    assert cli("preview api -o crds").status == status
    assert not (project / "crds").exists()
