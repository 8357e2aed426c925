import json

import pytest

from tests.repository.objects import CONFIG_MAP, deployment, flux
from tests.samples import crd_yaml

BASE = {
    "base/kustomization.yaml": "resources: [web.yaml]\n",
    "base/web.yaml": deployment().replace("image: web", "tty: true"),
}
IMAGE = "spec.template.spec.containers[0].image"
PATCH = (
    "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
    "spec: {template: {spec: {containers: [{name: web, image: web}]}}}\n"
)
PROD = {
    "prod/kustomization.yaml": "resources: [../base]\npatches: [{path: web.yaml}]\n",
    "prod/web.yaml": PATCH,
}


@pytest.mark.parametrize(
    "overlay",
    [
        PROD,
        {
            "prod/kustomization.yaml": "resources: [../base]\ncomponents: [../image]\n",
            "image/kustomization.yaml": "kind: Component\n"
            "apiVersion: kustomize.config.k8s.io/v1alpha1\n"
            "patches: [{path: web.yaml, target: {kind: Deployment}}]\n",
            "image/web.yaml": PATCH,
        },
        {"cluster/web.yaml": flux("./base", patches=[{"patch": PATCH}])},
    ],
)
def test_a_base_may_be_whole_only_under_its_overlay(repository, overlay):
    assert repository(BASE).errors == [("field-required", "base/web.yaml", IMAGE)]
    answer = repository(overlay, "--skip Kustomization")
    result = answer.result("base/web.yaml")
    assert (answer.status, result["checked"]) == (0, "schema")
    assert "completed-by-overlays" in [each["code"] for each in result["findings"]]


def test_an_error_stays_while_one_overlay_leaves_it(repository):
    answer = repository(BASE | PROD | {"dev/kustomization.yaml": "resources: [../base]\n"})
    assert answer.errors == [("field-required", "base/web.yaml", IMAGE)]


def test_an_overlay_excuses_only_what_it_mends(repository):
    faulty = {"base/web.yaml": BASE["base/web.yaml"].replace("replicas: 1", "replicas: -1")}
    assert [path for *_, path in repository(BASE | PROD | faulty).errors] == ["spec.replicas"]


def test_an_error_that_takes_a_mended_ones_place_is_told(repository):
    patch = {"prod/web.yaml": PATCH.replace("image: web", "image: web, imagePullPolicy: Often")}
    (error,) = repository(BASE | PROD | patch).found("error")
    assert error["message"].startswith("As prod/kustomization.yaml builds it: ")


def test_a_generators_input_is_no_manifest(repository):
    files = {
        "kustomization.yaml": "resources: [a.yaml]\n"
        "configMapGenerator: [{name: b, files: [b.yaml]}]\n",
        "a.yaml": CONFIG_MAP,
        "b.yaml": "apiVersion: example.com/v1\nkind: Settings\n",
    }
    answer = repository(files)
    assert (answer.status, answer.files["b.yaml"]) == (0, "skipped")


def test_an_excluded_overlay_still_completes_its_base(repository):
    answer = repository(BASE | PROD, "--exclude prod")
    assert (answer.status, answer.files["prod/web.yaml"]) == (0, "skipped")


def test_overlays_that_differ_on_a_crd_fail_only_where_it_judges(repository):
    files = {"base/kustomization.yaml": "resources: [crd.yaml]\n", "base/crd.yaml": crd_yaml()}
    for name in "ab":
        step = [{"op": "add", "path": "/spec/names/shortNames", "value": [name]}]
        patch = {"patch": json.dumps(step), "target": {"kind": "CustomResourceDefinition"}}
        overlay = {"resources": ["../base"], "patches": [patch]}
        files[f"{name}/kustomization.yaml"] = json.dumps(overlay)
    answer = repository(files)
    assert (answer.status, answer.found("warning")[0]["code"]) == (0, "crd-patches-not-followed")
    gadget = "apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: a}\n"
    assert [code for code, *_ in repository({"g.yaml": gadget}).errors] == ["kustomizations-differ"]


NAME = "{kind: ConfigMap, name: settings, fieldPath: data.NAME}"
CONTAINER = "spec/template/spec/containers/name"


@pytest.mark.parametrize(
    "step",
    [
        f"replacements: [{{source: {NAME}, targets: [{{select: {{kind: Deployment}},"
        " fieldPaths: [spec.template.spec.containers.0.name]}]}]",
        "vars: [{name: NAME, objref: {apiVersion: v1, kind: ConfigMap, name: settings},"
        " fieldref: {fieldPath: data.NAME}}]\nconfigurations: [names.yaml]",
    ],
)
def test_a_value_from_a_generators_missing_file_is_not_wrong(repository, cli, step):
    files = {
        "kustomization.yaml": f"resources: [web.yaml]\n{step}\n"
        "configMapGenerator: [{name: settings, envs: [params.env]}]\n",
        "names.yaml": f"varReference: [{{kind: Deployment, path: {CONTAINER}}}]",
        "web.yaml": deployment(-1).replace("- name: web", "- name: $(NAME)"),
    }
    assert [path for *_, path in repository(files).errors] == ["spec.replicas"]
    followed = cli("merge --kustomization . --json").json
    assert [each["code"] for each in followed["findings"]] == ["overlay-input-missing"]
    assert len(repository(files | {"params.env": "NAME=A_B\n"}).errors) == 2


def test_a_component_that_nothing_includes_still_mends_its_own_objects(repository):
    head = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nresources: [web.yaml]\n"
    assert repository(BASE | {"base/kustomization.yaml": head}).status == 1
    patch = f"patches: [{{patch: {json.dumps(PATCH)}}}]\n"
    assert repository({"base/kustomization.yaml": head + patch}).status == 0
