"""`export go` and `export python`: what they write, what they keep, and what they refuse."""

import hashlib
import json
from pathlib import Path

import pytest

from schemas.documents import read_documents
from tests.models_from_crds.round_trip import LANGUAGES, differences
from tests.samples import STRING, WIDGET, codes, crd, obj, zipped

CHOICE = crd(spec=obj(a=STRING) | {"not": {"required": ["a"]}})


@pytest.fixture(autouse=True)
def files(cli):
    Path("widget.yaml").write_text(WIDGET)
    Path("choice.json").write_text(json.dumps(CHOICE))


def written(folder):
    paths = (each for each in Path(folder).rglob("*") if each.is_file() and each.name[0] != ".")
    return {each.as_posix(): each.read_text() for each in paths}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_preview_reads_the_folder_or_its_zip_with_no_option(cli, language):
    done = cli(f"export {language} --schema widget.yaml --schema choice.json -o out.yaml --json")
    assert sorted(done.json["files"]) == sorted(written("out.yaml"))
    Path("out.zip").write_bytes(zipped(written("out.yaml")))
    crds = [CHOICE, read_documents(WIDGET, "widget")[0].value]
    for path in ("out.yaml", "out.zip"):
        preview = cli(f"preview {path} --json")
        assert (preview.status, differences(crds, preview.json["crds"])) == (0, [])


def test_without_a_folder_the_files_are_printed(cli):
    name = "crd_models/example/v1/gadget.py"
    texts = cli("export python --schema choice.json --json").json["texts"]
    assert f"-- {name} --\n{texts[name]}" in cli("export python --schema choice.json").out


def test_a_projects_own_files_are_kept_and_an_earlier_exports_are_not(cli):
    cli("export go --schema widget.yaml --schema choice.json -o out")
    for name in ("go.mod", "Makefile"):
        Path("out", name).write_text("ours")
    done = cli("export go --schema choice.json -o out")
    assert "Kept the folder's own Makefile, go.mod." in done.err
    assert Path("out/go.mod").read_text() == "ours"
    assert "widget" not in Path("out/kustomization.yaml").read_text()
    Path("out/kustomization.yaml").write_text("ours")
    cli("export go --schema choice.json -o out")
    assert Path("out/kustomization.yaml").read_text() == "ours"


@pytest.mark.parametrize("language", LANGUAGES)
def test_an_earlier_export_leaves_nothing_behind(cli, language):
    other = json.dumps(CHOICE).replace("example.com", "other.com")
    Path("other.json").write_text(other)
    cli(f"export {language} --schema widget.yaml --schema choice.json --schema other.json -o a")
    Path("a/notes.txt").write_text("ours")
    for name, text in written("a").items():
        Path(name).write_text(text, newline="\r\n")
    assert "Removed the earlier" in cli(f"export {language} --schema widget.yaml -o a").err
    cli(f"export {language} --schema widget.yaml -o b")
    fresh = {"a" + name[1:]: text for name, text in written("b").items()}
    assert written("a") == fresh | {"a/notes.txt": "ours"}
    assert not list(Path("a").rglob("other"))


@pytest.mark.parametrize(("language", "name"), [("go", "gadget_types.go"), ("python", "gadget.py")])
@pytest.mark.parametrize("schema", ["choice.json", "widget.yaml"])
def test_an_edited_file_is_neither_replaced_nor_orphaned(cli, language, name, schema):
    cli(f"export {language} --schema choice.json -o out")
    [edited] = Path("out").rglob(name)
    edited.write_text(edited.read_text() + "\n\n")
    before = written("out")
    done = cli(f"export {language} --schema {schema} -o out")
    assert (done.status, name in done.err, written("out")) == (2, True, before)


def test_a_projects_own_types_are_not_replaced(cli):
    own = Path("out/api/example/v1/gadget_types.go")
    own.parent.mkdir(parents=True)
    own.write_text("package v1")
    assert cli("export go --schema choice.json -o out").status == 2
    assert written("out") == {own.as_posix(): "package v1"}


def test_a_deleted_go_mod_stays_away_until_the_rest_is_gone(cli):
    cli("export go --schema choice.json -o out")
    Path("out/go.mod").unlink()
    for _ in range(2):
        assert "earlier export: go.mod." in cli("export go --schema choice.json -o out").err
    assert not Path("out/go.mod").exists()
    for name in written("out"):
        Path(name).unlink()
    cli("export go --schema choice.json -o out")
    assert Path("out/go.mod").exists()


def test_the_checksums_name_nothing_outside_the_folder(cli):
    cli("export go --schema choice.json -o out")
    Path("out/up").symlink_to(Path.cwd())
    checksum = hashlib.sha256(WIDGET.encode()).hexdigest()
    with Path("out/.crd-explorer.sum").open("a") as record:
        record.write(f"{checksum}  ../widget.yaml\n{checksum}  up/widget.yaml\n")
    assert cli("export go --schema choice.json -o out").status == 0
    assert Path("widget.yaml").exists()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("word", ["example.com", "Gadget", "gadgets", "v1"])
def test_no_name_leads_out_of_the_folder(cli, language, word):
    Path("bad.json").write_text(json.dumps(CHOICE).replace(f'"{word}"', '"../../a"'))
    done = cli(f"export {language} --schema bad.json -o deep/er/out --json")
    assert (done.status, codes(done.json["findings"])) == (2, ["models-unusable-crd"])
    assert not Path("deep").exists()


@pytest.mark.parametrize("option", ["go --module a;b", "python --package ../a", "go --kind Pod"])
def test_bad_options_are_refused(cli, option):
    assert cli(f"export {option} --schema widget.yaml -o out").status == 2
    assert not Path("out").exists()


def test_what_is_left_out_is_said(cli):
    done = cli("export go --schema widget.yaml --api-version v1beta1 -o one --json")
    assert "Widget is exported without v1." in [each["message"] for each in done.json["findings"]]
    marked = crd(spec={"type": "array", "items": STRING, "x-kubernetes-patch-strategy": "merge"})
    Path("marked.json").write_text(json.dumps(marked))
    assert "models-leave-out" in cli("export go --schema marked.json -o two").err


def test_what_comes_back_written_otherwise_is_said(cli):
    stored = crd() | {"status": {"storedVersions": ["v1"]}}
    stored["metadata"]["uid"] = "1"
    stored["spec"]["conversion"] = {"strategy": "None"}
    stored["spec"]["versions"].insert(0, stored["spec"]["versions"][0] | {"name": "v2"})
    stored["spec"]["versions"][0]["storage"] = False
    Path("stored.json").write_text(json.dumps(stored))
    findings = cli("export go --schema stored.json --json").json["findings"]
    [said] = [x["message"] for x in findings if x["code"] == "models-write-crd-otherwise"]
    for part in ("names.listKind", "conversion", "order v1, v2", "status, metadata.uid"):
        assert part in said


@pytest.mark.parametrize("language", LANGUAGES)
def test_v1beta1_comes_back_as_v1(cli, language):
    old = crd() | {"apiVersion": "apiextensions.k8s.io/v1beta1"}
    del old["spec"]["versions"]
    old["spec"] |= {"version": "v2", "validation": {"openAPIV3Schema": obj(size=STRING)}}
    old["spec"]["additionalPrinterColumns"] = [{"name": "A", "type": "string", "JSONPath": ".size"}]
    Path("old.json").write_text(json.dumps(old))
    assert "models-become-v1" in cli(f"export {language} --schema old.json -o out").err
    [version] = cli("preview out --json").json["crds"][0]["spec"]["versions"]
    schema = obj(size=STRING) | {"x-kubernetes-preserve-unknown-fields": True}
    assert (version["name"], version["schema"]["openAPIV3Schema"]) == ("v2", schema)
    assert version["additionalPrinterColumns"][0]["jsonPath"] == ".size"


def test_a_kind_reads_only_a_patch_beside_it(cli):
    cli("export python --schema choice.json -o out")
    module = Path("out/crd_models/example/v1/gadget.py")
    module.with_name("gadget.patch.yaml").rename("out/crd_models/example/gadget.patch.yaml")
    module.write_text(module.read_text().replace("=gadget.patch", "=../gadget.patch"))
    preview = cli("preview out --json")
    assert "crd-patch-missing" in codes(preview.json["findings"])
    assert '"not"' not in json.dumps(preview.json["crds"])


def test_a_crd_is_taken_whole_though_another_file_has_one_of_its_versions(cli):
    older = crd("Widget", size=STRING) | {"apiVersion": "apiextensions.k8s.io/v1beta1"}
    Path("x.json").write_text(json.dumps(older))
    assert "schema-rival" in cli("export go --schema widget.yaml --schema x.json -o out").err
    returned = cli("preview out --json").json["crds"]
    assert differences([read_documents(WIDGET, "widget")[0].value], returned) == []
