"""A preview of the models gives the CRD again, and the Python reads and writes its objects."""

from copy import deepcopy

import pytest
from pydantic import ValidationError

from schemas.generators.verdicts import judged
from tests.conformance.models_from_crds import accepted_random_crds
from tests.environment import shared
from tests.models_from_crds import odd_crds
from tests.models_from_crds.round_trip import (
    LANGUAGES,
    crds_at,
    differences,
    exported,
    imported,
    previewed,
    valid_objects,
)
from tests.samples import STRING, codes, crd, obj

CHOICE = obj(a=STRING, b=STRING) | {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}


def real_crds():
    """By controller-gen of several ages, by Strimzi's generator, and by hand."""
    folder = shared("corpus/crds")
    crds = crds_at(*(folder / name for name in ("flux-helm-controller", "zora", "kubeadmiral")))
    return crds + crds_at(*(folder / "strimzi").rglob("*kafkauser*"))


def assert_comes_back(language, crds):
    preview = previewed(exported(language, crds).files)
    assert differences(crds, preview.crds) == []
    assert [each for each in preview.findings if each.severity == "error"] == []


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "crds", [real_crds, odd_crds.CRDS.copy, lambda: accepted_random_crds(80, 330)]
)
def test_crds_come_back(language, crds):
    assert_comes_back(language, crds())


@pytest.mark.parametrize("language", LANGUAGES)
def test_what_no_marker_says_is_a_patch_and_a_finding(language):
    crds = [crd(spec=CHOICE)]
    models = exported(language, crds)
    [finding] = [each for each in models.findings if each.severity == "warning"]
    assert (finding.code.name, finding.path) == ("models-need-patch", "spec")
    assert finding.message == "gadget.patch.yaml restores oneOf in Gadget v1 at spec."
    files = {name: text for name, text in models.files.items() if "gadget.patch" not in name}
    preview = previewed(files)
    assert "crd-patch-missing" in codes(preview.findings)
    assert ["oneOf" in each for each in differences(crds, preview.crds)] == [True]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_crd_of_controller_gen_needs_no_patch(language):
    source = "// +groupName=example.com\npackage v1\n\ntype GadgetSpec struct {\n\t%s\n}\n"
    crds = previewed({"types.go": source % 'Size int32 `json:"size"`'}).crds
    models = exported(language, crds)
    assert (models.patches, models.findings) == ([], [])
    assert judged(previewed(models.files)).findings == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_without_the_cosmetic_patch_no_description_is_a_marker(language):
    [prose] = [each for each in odd_crds.CRDS if each["spec"]["names"]["kind"] == "Prose"]
    files = exported(language, [prose]).files
    preview = previewed({name: text for name, text in files.items() if not name.endswith(".yaml")})
    places = {
        each.partition(": ")[0].rpartition("/")[2] for each in differences([prose], preview.crds)
    }
    assert places == {"description", "apiVersion", "kind", "metadata"}


def test_python_reads_and_writes_objects_without_loss(tmp_path):
    crds = real_crds()
    objects = valid_objects(crds, shared("corpus/manifests/flux-helm-controller"))
    assert objects
    with imported(tmp_path, exported("python", crds + odd_crds.CRDS).files) as classes:
        for each in objects + odd_crds.OBJECTS:
            model = classes[each["apiVersion"], each["kind"]].from_manifest(deepcopy(each))
            assert model.to_manifest() == each


def test_python_has_defaults_and_checks_and_takes_its_own_names(tmp_path):
    port = {"type": "integer", "minimum": 1, "default": 80}
    spec = obj(hostIP=STRING | {"pattern": "^[0-9.]+$"}, targetPort=port)
    with imported(tmp_path, exported("python", [crd(spec=spec)]).files) as classes:
        [gadget] = classes.values()
        made = gadget(spec={"host_ip": "1.2"})
        made.metadata.name = "a"
        assert made.spec.target_port == 80
        assert made.to_manifest() == {
            "apiVersion": "example.com/v1",
            "kind": "Gadget",
            "metadata": {"name": "a"},
            "spec": {"hostIP": "1.2"},
        }
        for wrong in ({"hostIP": "x"}, {"targetPort": 0}):
            with pytest.raises(ValidationError):
                gadget.from_manifest({"spec": wrong})


def test_python_writes_what_changes_inside_a_default(tmp_path):
    inner = obj(mode=STRING) | {"default": {"mode": "Same"}}
    times = odd_crds.array(STRING | {"format": "date-time"}, default=["2020-01-02T03:04:05+00:00"])
    tags = odd_crds.array(STRING, default=["a"])
    spec = obj(allowedRoutes=obj(fromWhere=inner) | {"default": {}}, tags=tags, times=times)
    with imported(tmp_path, exported("python", [crd(spec=spec)]).files) as classes:
        [gadget] = classes.values()
        changed = gadget.from_manifest({"spec": {}})
        changed.spec.allowed_routes.from_where.mode = "All"
        changed.spec.tags.append("b")
        routes = {"fromWhere": {"mode": "All"}}
        assert changed.to_manifest()["spec"] == {"allowedRoutes": routes, "tags": ["a", "b"]}
        assert gadget.from_manifest({"spec": {}}).to_manifest()["spec"] == {}
