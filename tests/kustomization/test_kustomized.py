import subprocess

import pytest

from schemas.documents import read_documents, write_yaml
from schemas.findings import passes
from schemas.kustomization import kustomized, on_disk
from schemas.loaders import InputFile, files_at, load
from tests.environment import tool
from tests.kustomization.folders import (
    BUILDS,
    CRD,
    FAILURES,
    REMOVE_MODE,
    SHORT_NAME,
    WIDGETS,
    folder,
    fragment,
    overlay,
    targeted,
)
from tests.samples import WIDGET, codes, crd_yaml, inputs, zipped


def write(files, root):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode())
    return root / ("top" if (root / "top").exists() else "crd")


def specs(files):
    return {kind.name: kind.document["spec"] for kind in load(files).kinds}


def real_build(path):
    return subprocess.run([tool("kustomize"), "build", path], capture_output=True, timeout=60)


def has_mode(files):
    versions = specs(files)["Widget"]["versions"]
    return "mode" in versions[1]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]


@pytest.mark.parametrize("name", BUILDS)
def test_crds_are_what_kustomize_builds(name, tmp_path):
    built = real_build(write(BUILDS[name], tmp_path))
    assert built.returncode == 0, built.stderr
    files, findings = kustomized(inputs(BUILDS[name]))
    assert passes(findings) and not [x for x in load(files).findings if x.severity != "info"]
    assert specs(files) == specs([InputFile.of("out.yaml", built.stdout)])


@pytest.mark.parametrize("name", FAILURES)
def test_a_build_that_fails_is_no_pass(name, tmp_path):
    findings = kustomized(inputs(FAILURES[name]))[1]
    assert [(x.code.name, x.code.gap) for x in findings if x.severity == "error"] == [
        ("kustomization-not-applied", "unread")
    ]
    assert real_build(write(FAILURES[name], tmp_path)).returncode == 1


def test_without_a_kustomization_nothing_is_read():
    files = [InputFile("crd.yaml", 1, pytest.fail)]
    assert kustomized(files) == (files, [])


def test_keys_of_a_patched_crd_stay_on_their_lines():
    given = BUILDS["one file of three"]
    (file,) = (x for x in kustomized(inputs(given))[0] if x.name == "crd/bases/widget.yaml")
    at = ("spec", "versions", 1, "schema", "openAPIV3Schema", "properties", "spec", "required", 0)
    before, after = (
        [(each.line, each.line_of(*at)) for each in read_documents(text, file.name)]
        for text in (given[file.name], file.read().decode())
    )
    assert before == after and len(after) == 3


def test_an_overlay_finds_its_base_on_disk_only_when_asked_to(tmp_path):
    top = write(folder() | overlay(**targeted(REMOVE_MODE, **WIDGETS)), tmp_path)
    assert not has_mode(kustomized(files_at([top]), on_disk)[0])
    files, findings = kustomized(files_at([top]))
    assert len(files) == 1 and not passes(findings)


def test_an_archive_is_patched():
    archive = inputs({"crd.zip": zipped(BUILDS["inline JSON patch"])})
    assert not has_mode(kustomized(archive)[0])


def test_overlays_must_agree_on_what_a_crd_defines():
    plain = folder() | overlay("a") | overlay("b", **targeted(REMOVE_MODE, **WIDGETS))
    assert "kustomizations-differ" in codes(kustomized(inputs(plain))[1])
    without_crds = overlay("a", patches=[{"patch": fragment(**{"$patch": "delete"})}])
    files, findings = kustomized(inputs(plain | without_crds))
    assert passes(findings) and not has_mode(files)


def test_what_no_kustomization_lists_is_said():
    strays = {"crd/patches/off.yaml": fragment(spec={}), "crd/bases/nut.yaml": crd_yaml("Nut")}
    files, findings = kustomized(inputs(folder(strays)))
    assert codes(findings) == ["kustomization-patch-idle", "kustomization-omits-crd"]
    assert sorted(specs(files)) == ["Gadget", "Nut", "Widget"]
    assert "crd/patches/off.yaml" not in [file.name for file in files]


def test_a_kustomization_is_kept_unless_it_lists_only_crds():
    other = "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n"
    flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
    given = BUILDS["strategic"] | overlay() | {"flux/kustomization.yaml": flux}
    given |= {
        "app/all.yaml": f"{other}---\n{crd_yaml('Nut')}",
        "app/kustomization.yaml": "resources: [all.yaml]",
    }
    kept = {file.name for file in kustomized(inputs(given))[0]}
    assert set(given) - kept == {"crd/kustomization.yaml", "crd/patches/webhook.yaml"}


def replacing(path):
    target = {"select": {"kind": CRD}, "fieldPaths": [path]}
    return [{"source": {"kind": "Certificate"}, "targets": [target]}]


_PLUGIN = {"crd/t.yaml": write_yaml({"apiVersion": "example.com/v1", "kind": "Mine"})}
_REMOTE = ["bases/widget.yaml", "https://example.com/crds.yaml"]


@pytest.mark.parametrize(
    ("files", "is_pass"),
    [
        (folder(replacements=replacing(".metadata.annotations.[a/b]")), True),
        (folder(replacements=replacing("spec.versions.0.served")), False),
        (folder(_PLUGIN, transformers=["t.yaml"]), False),
        (folder(patches=[{"path": "gone.yaml", "target": {"kind": "Deployment"}}]), True),
        (folder(resources=_REMOTE), True),
        (folder(resources=_REMOTE, **targeted(SHORT_NAME, kind=CRD, name="bolts.*")), False),
        ({"w.yaml": WIDGET, "app/kustomization.yaml": "patches: [{path: gone.yaml}]"}, True),
    ],
)
def test_what_is_not_followed_blocks_only_if_it_may_change_a_crd(files, is_pass):
    assert passes(kustomized(inputs(files))[1]) == is_pass
