import pytest

from schemas.findings import InputError
from schemas.reports import findings_in
from tests.overlays.folders import (
    COMPONENT,
    GADGET,
    ONLY_A,
    answer_for,
    base,
    codes_in,
    flux,
    gadget,
    kustomization,
    line_in,
    losses_in,
    operations,
    overlay,
)
from tests.samples import zipped

DROPS = gadget(items=ONLY_A)
URL = "https://user:token@example.com/base?ref=v1"
PLUGIN = "apiVersion: example.com/v1\nkind: Mine\nmetadata: {name: a}\n"


@pytest.mark.parametrize(
    ("target", "is_patched"),
    [
        ({"name": "web"}, True),
        ({"name": "b-a-.*"}, True),
        ({"name": "a-web"}, False),
        ({"name": "we"}, False),
        ({"labelSelector": "tier in (back), app"}, True),
        ({"annotationSelector": "!note"}, False),
        ({"namespace": "default"}, True),
        ({"namespace": "shop"}, True),
    ],
)
def test_a_target_sees_what_the_bases_did(target, is_patched):
    files = base(namePrefix="a-", namespace="shop", commonLabels={"tier": "back"})
    files |= overlay(folder="mid", namePrefix="b-", commonAnnotations={"note": "x"})
    files |= overlay({"patch": DROPS, "target": target | {"kind": "Gadget"}}, resources=["../mid"])
    answer = answer_for(files)
    assert [each["target"] for each in answer["results"]] == ["Gadget/b-a-web"] * is_patched
    assert codes_in(answer) == ["merge-loses-data" if is_patched else "overlay-patch-unmatched"]


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"resources": ["../base", URL]}, "overlay-not-followed"),
        ({"components": [URL]}, "overlay-not-followed"),
        ({"helmCharts": [{"name": "a"}]}, "overlay-not-followed"),
        ({"generators": [PLUGIN]}, "overlay-not-followed"),
        ({"transformers": [PLUGIN]}, "overlay-not-followed"),
        ({"patchesStrategicMerge": [URL]}, "overlay-not-followed"),
        ({"resources": ["../base", "gone.yaml"]}, "overlay-fails"),
        ({"resources": ["../base", "/etc/hostname"]}, "overlay-fails"),
        ({"patchs": []}, "overlay-fails"),
        ({"patchesStrategicMerge": [gadget("other")]}, "overlay-fails"),
        ({"replicas": [{"name": "other", "count": 1}]}, "overlay-fails"),
        ({"commonLabels": {"a": 1}}, "overlay-fails"),
        ({"components": ["../empty"]}, "overlay-fails"),
    ],
)
def test_what_is_not_followed_is_no_pass_and_hides_no_loss(fields, code):
    files = base() | overlay(DROPS, **fields) | kustomization("empty", resources=[])
    answer = answer_for(files)
    (gap,) = (each for each in findings_in(answer) if each.get("gap"))
    assert (gap["code"], gap["file"]) == (code, "prod/kustomization.yaml")
    assert not answer["passed"] and len(losses_in(answer)) == 1 and "token" not in str(answer)


def test_one_broken_document_among_sound_ones_is_no_pass():
    answer = answer_for(base() | {"base/gadget.yaml": f"{GADGET}---\na: [\n"})
    assert codes_in(answer) == ["overlay-fails"]


def test_what_no_patch_depends_on_is_said_and_passes():
    files = base(secretGenerator=[{"name": "s", "envs": [".env"]}], patches=[{"patch": DROPS}])
    files |= overlay(resources=["../base", "https://example.com/v1/install.yaml"])
    files |= kustomization("part", **COMPONENT, patches=[{"patch": DROPS}])
    answer = answer_for(files)
    assert answer["passed"] and {x["code"]: x["gap"] for x in answer["findings"]} == {
        "overlay-input-missing": "unchecked",
        "overlay-objects-not-read": "unchecked",
        "overlay-component-unused": "skipped",
    }


def test_a_remote_base_may_have_patches_of_its_own_and_is_no_pass():
    answer = answer_for(base() | overlay(resources=["../base", URL]))
    assert codes_in(answer) == ["overlay-not-followed", "incomplete"]


def doubling(field, levels=40, **head):
    files = {}
    for level in range(levels):
        files |= kustomization(f"k{level}", **head, **{field: [f"../k{level + 1}"] * 2})
    return (
        files | kustomization(f"k{levels}", **head, namePrefix="a") | overlay(**{field: ["../k0"]})
    )


def growing():
    source = {"kind": "Gadget", "fieldPath": "spec"}
    target = {"select": {"kind": "Gadget"}, "options": {"create": True}}
    copies = [
        {"source": source, "targets": [target | {"fieldPaths": [f"spec.f{n}"]}]} for n in range(60)
    ]
    return overlay(replacements=copies)


@pytest.mark.parametrize(
    ("files", "code"),
    [
        (overlay() | base(bases=["../prod"]), "overlay-fails"),
        (overlay(resources=["."]), "overlay-fails"),
        (overlay(resources=["../base/gadget.yaml"]), "kustomization-file-outside"),
        (overlay({"path": "../base/gadget.yaml"}), "kustomization-file-outside"),
        (doubling("resources"), "limit-exceeded"),
        (doubling("components", **COMPONENT), "limit-exceeded"),
        (growing(), "limit-exceeded"),
    ],
)
def test_cycles_escapes_and_growth_are_refused(files, code, monkeypatch):
    monkeypatch.setattr("schemas.kustomization.trees.MAX_WORK", 50_000)
    answer = answer_for(base() | files)
    assert codes_in(answer) == [code] and not answer["passed"]


def test_a_file_outside_the_folder_can_be_allowed():
    files = base() | overlay(DROPS, resources=["../base/gadget.yaml"])
    assert codes_in(answer_for(files, is_restricted=False)) == ["merge-loses-data"]


def test_files_with_nothing_to_build_are_refused():
    with pytest.raises(InputError, match="no kustomization"):
        answer_for({"a.yaml": GADGET})


def test_flux_patches_run_after_the_folders_own_and_before_its_prefix():
    files = base() | overlay(operations(("add", "/spec/tags/-", "two")), namePrefix="a-")
    files |= kustomization("part", **COMPONENT, patches=[{"patch": DROPS}])
    patches = [{"patch": gadget(tags=["one"])}]
    files["cluster/apps.yaml"] = flux(path="./prod", patches=patches, components=["../part"])
    answer = answer_for(files)
    assert [each["name"] for each in answer["kustomizations"]] == ["Flux Kustomization apps"]
    assert [(x["target"], x["lost"]) for x in answer["results"]] == [
        ("Gadget/web", ["spec.items[1]"]),
        ("Gadget/web", []),
        ("Gadget/web", ["spec.tags[1]"]),
    ]
    loss = losses_in(answer)[1]
    assert loss["file"] == "prod/kustomization.yaml"
    assert line_in(files, "cluster/apps.yaml", loss["patch_line"]) == "tags:"


def test_a_flux_kustomization_is_followed_as_its_own_overlay_builds_it():
    files = {"plain/a/gadget.yaml": GADGET, "template/apps.yaml": flux(path="./nowhere")}
    files |= kustomization("template", resources=["apps.yaml"])
    files |= overlay(flux(path="./plain", patches=[{"patch": DROPS}]), resources=["../template"])
    answer = answer_for(files)
    (loss,) = losses_in(answer)
    assert (loss["file"], answer["passed"]) == ("plain/a/gadget.yaml", True)
    assert line_in(files, "prod/p0.yaml", loss["patch_line"]) == "items:"


def test_flux_patches_for_another_repository_are_no_pass():
    files = base() | {"apps.yaml": flux(source="other", path="./there", patches=[{"patch": DROPS}])}
    assert codes_in(answer_for(files)) == ["overlay-not-followed", "incomplete"]


def test_a_flux_kustomization_may_be_in_a_file_of_that_name():
    answer = answer_for(base() | overlay(DROPS) | {"c/kustomization.yaml": flux(path="./prod")})
    assert codes_in(answer) == ["merge-loses-data"]


def test_what_is_excluded_starts_no_build_but_may_be_included():
    files = base() | overlay(DROPS) | overlay(folder="old", resources=["gone.yaml"])
    answer = answer_for(files | {"c/old.yaml": flux(path="./old")}, exclude=["old", "base"])
    assert set(codes_in(answer)) == {"merge-loses-data", "skipped"} and answer["passed"]


def test_an_archive_is_followed():
    assert len(losses_in(answer_for({"all.zip": zipped(base() | overlay(DROPS))}))) == 1


def test_patches_that_a_controller_applies_otherwise_are_no_silent_pass():
    release = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: a}\n"
    files = {"apps/a.yaml": f"{release}spec: {{postRenderers: [{{kustomize: {{}}}}]}}\n"}
    files["c/apps.yaml"] = flux(path="./apps", patchesStrategicMerge=[{"kind": "HelmRelease"}])
    assert codes_in(answer_for(files)) == [
        "overlay-patches-not-tried",
        "overlay-not-followed",
        "incomplete",
    ]
