"""A merge's verdict and `stored`, against kubectl and a real API server."""

import json
import subprocess

import pytest

from schemas.documents import read_documents
from schemas.dry_run.lookup import Schemas
from tests.conformance.dry_runs import all_installed
from tests.environment import tool
from tests.merge.test_engines import documents, manifest, merged
from tests.samples import STRING, crd, loaded, obj

HOURS = {"type": "integer", "nullable": True, "default": 8, "maximum": 24}
ZONE = STRING | {"x-kubernetes-validations": [{"rule": "self == oldSelf"}], "maxLength": 9}
TASKS = {"type": "array", "items": obj(name=STRING, tries={"type": "integer", "default": 2})}
SHIFTS = crd("Shift", spec=obj(hours=HOURS, zone=ZONE, tasks=TASKS))
SHIFT = manifest("Shift", "example.com/v1", spec={"hours": 3, "zone": "a"})
MAP = manifest("ConfigMap", "v1", data={"a": "b"})
COMMANDS = {
    "client-apply": ["apply", "-f", "new.yaml"],
    "merge-patch": ["patch", "-f", "base.yaml", "--patch-file=new.yaml", "--type=merge"],
    "strategic": ["patch", "-f", "base.yaml", "--patch-file=new.yaml"],
}
CHANGES = [
    {"spec": {"hours": None}},
    {"spec": {"hours": 25}},
    {"spec": {"zone": "b"}},
    {"spec": {"huors": 1}},
    {"spec": {"tasks": [{"name": "a"}]}},
    {"data": {"a": 1}},
    {"data": {"a": None, "c": "d"}},
    {"data": {}, "dta": {"a": "b"}},
]
RENAMINGS = [{"metadata": {"name": "b"}}, {"kind": "Secret"}, {"apiVersion": "v2"}, {"kind": None}]


@pytest.fixture(scope="module")
def kubectl(apiserver, tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")

    def run(*arguments, **files):
        for name, text in files.items():
            (folder / f"{name}.yaml").write_text(text)
        line = [tool("kubectl"), f"--kubeconfig={apiserver.kubeconfig}", f"--cache-dir={folder}"]
        done = subprocess.run([*line, *arguments], cwd=folder, capture_output=True, check=False)
        return None if done.returncode else done.stdout

    with all_installed(apiserver, [SHIFTS]):
        both = documents(*map(json.dumps, (SHIFT, MAP))).replace("{", "# YAML\n{", 1)
        assert run("create", "-f", "both.yaml", both=both)
        yield run
        run("delete", "-f", "both.yaml")


def compare(kubectl, base, text, engine):
    arguments = [*COMMANDS[engine], "--dry-run=server", "-o", "json"]
    printed = kubectl(*arguments, base=json.dumps(base), new=text)
    ours = merged(base, text, engine, kinds_for=Schemas(loaded(SHIFTS)))
    theirs = printed and json.loads(printed) | {"metadata": None}
    assert ours["passed"] == bool(theirs)
    assert (ours["stored"] and ours["stored"] | {"metadata": None}) == theirs
    return ours


@pytest.mark.parametrize("engine", ["client-apply", "merge-patch"])
@pytest.mark.parametrize("change", CHANGES, ids=json.dumps)
def test_a_change(kubectl, change, engine):
    base = SHIFT if "spec" in change else MAP
    compare(kubectl, base, json.dumps(base | change), engine)


@pytest.mark.parametrize(
    ("base", "engine"), [(MAP, "strategic"), (MAP, "merge-patch"), (SHIFT, "merge-patch")]
)
@pytest.mark.parametrize("change", RENAMINGS, ids=json.dumps)
def test_a_patch_to_the_objects_identity(kubectl, change, base, engine):
    compare(kubectl, base, json.dumps(change), engine)


def test_a_null_goes_back_to_the_default(kubectl):
    ours = compare(kubectl, SHIFT, json.dumps(SHIFT | CHANGES[0]), "client-apply")
    assert (ours["object"]["spec"], ours["stored"]["spec"]["hours"]) == ({"zone": "a"}, 8)
    assert (ours["defaulted"], ours["lost"]) == (["spec.hours"], [])


def test_apply_marks_its_defaults_too():
    ours = merged(SHIFT, SHIFT | CHANGES[4], "apply", kinds_for=Schemas(loaded(SHIFTS)))
    assert ours["defaulted"] == ["spec.tasks[0].tries"]
    assert "tries" in ours["stored"]["spec"]["tasks"][0]
    assert "tries" not in ours["object"]["spec"]["tasks"][0]


UNENDED = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  %s: |\n    one\n    two"


@pytest.mark.parametrize("engine", COMMANDS)
def test_a_block_scalar_at_the_end_of_a_file_with_no_newline(kubectl, engine):
    ours = compare(kubectl, MAP, UNENDED % "text", engine)
    assert ours["stored"]["data"]["text"] == "one\ntwo" + "\n" * (engine == "client-apply")


@pytest.mark.parametrize("patch", [UNENDED % "b", documents(UNENDED % "b", UNENDED % "c")])
def test_kustomize_reads_such_files_and_takes_patches_in_turn(tmp_path, patch):
    files = {"base": UNENDED % "a", "patch": patch}
    files["kustomization"] = "resources: [base.yaml]\npatches: [path: patch.yaml]\n"
    for name, text in files.items():
        (tmp_path / f"{name}.yaml").write_text(text)
    printed = subprocess.check_output([tool("kustomize"), "build", tmp_path], text=True)
    ours = merged(files["base"], patch, "kustomize")["object"]
    assert (ours, ours["data"]["a"]) == (read_documents(printed, "out")[0].value, "one\ntwo")
