from pathlib import Path

from tests.overlays.folders import GADGET, ONLY_A, base, codes_in, flux, gadget, overlay
from tests.services.faces import written

FILES = base() | overlay(gadget(items=ONLY_A, tags=["two"]))
IGNORE = (
    '[[ignore]]\ncode = "merge-loses-data"\nkind = "Gadget"\npath = "spec.tags"\nreason = "x"\n'
)


def test_an_overlay_finds_its_base_and_prints_both_lines(cli):
    written(FILES)
    outcome = cli("merge --kustomization prod")
    assert outcome.status == 0 and "prod/p0.yaml:6: warning: Gadget/web loses" in outcome.out
    assert "spec.items[1] (name: b), from base/gadget.yaml:11" in outcome.out
    assert "2 items or fields are silently dropped" in outcome.out
    assert cli("merge --kustomization prod --fail-on warning").status == 1


def test_a_loss_that_is_meant_is_ignored_in_the_project_file(cli):
    written(FILES | {"crd-explorer.toml": f'[merge]\nkustomization = ["prod"]\n{IGNORE}'})
    outcome = cli("merge --fail-on warning")
    assert outcome.status == 1 and "spec.items[1]" in outcome.out and "spec.tags" not in outcome.out
    written({"crd-explorer.toml": IGNORE + IGNORE.replace("spec.tags", "spec.items[]")})
    outcome = cli("merge --kustomization . --fail-on warning")
    assert outcome.status == 0 and "Nothing else is silently dropped" in outcome.out


def test_a_cluster_folder_finds_what_flux_builds(cli):
    written(FILES | {"clusters/one/apps.yaml": flux(path="./prod"), ".git/HEAD": ""})
    answer = cli("merge --kustomization clusters/one --json").json
    assert [each["lost"] for each in answer["results"]] == [["spec.items[1]", "spec.tags[0]"]]


def test_no_path_or_link_leads_out_of_the_repository(cli):
    inside = overlay(folder="repo/a", resources=["../../base"])
    inside |= overlay(folder="repo/b", resources=["link.yaml"])
    written(base() | inside | {"repo/.git/HEAD": "", "outside.yaml": GADGET})
    Path("repo/b/link.yaml").symlink_to("../../outside.yaml")
    answer = cli("merge --kustomization repo --objects --json").json
    assert sorted(codes_in(answer)) == ["kustomization-file-outside", "overlay-fails"]
    assert not any(each["objects"] for each in answer["kustomizations"])


def test_other_input_with_a_kustomization_is_refused(cli):
    written(FILES)
    assert cli("merge --kustomization prod --engine apply").status == 2
    assert cli("merge base/gadget.yaml prod/p0.yaml --kustomization prod").status == 2
    assert cli("merge --kustomization base/gadget.yaml").status == 2
