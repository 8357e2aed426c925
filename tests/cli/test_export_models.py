"""`export go` and `export python`: what they write, what they keep, and what they refuse."""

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
    paths = (each for each in Path(folder).rglob("*") if each.is_file())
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
