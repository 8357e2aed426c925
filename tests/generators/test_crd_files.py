"""The files of a preview, and how committed ones are compared with it."""

import json

import pytest

from schemas.documents import read_documents
from schemas.findings import InputError
from schemas.generators.crd_files import crd_files, differences
from schemas.generators.crd_files_yaml import go_yaml
from schemas.loaders import InputFile
from tests.generators.go_cases import GO_MOD, package
from tests.generators.previews import preview

TYPES = """type Spec struct {
	// +kubebuilder:validation:Maximum=5
	Size int `json:"size"`
	// +kubebuilder:default=true
	On bool `json:"on"`
	// Secret is described.
	Secret corev1.LocalObjectReference `json:"secret,omitempty"`
}
"""
NAME = "shop.example.com_widgets.yaml"


def made(types=TYPES):
    return preview(GO_MOD | package("shop", types))


def compared(files, types=TYPES, **more):
    return differences(made(types), [InputFile.of(*each) for each in files.items()], **more)


def test_layout_comments_patches_and_the_patch_release_do_not_count():
    (crd,) = made().crds
    crd["metadata"]["annotations"]["controller-gen.kubebuilder.io/version"] = "v0.23.1"
    crd["metadata"]["creationTimestamp"] = None
    patch = {"kind": crd["kind"], "metadata": crd["metadata"], "spec": {"conversion": {}}}
    text = f"# Licence\n---\n{json.dumps(crd | {'status': {}})}\n---\n{json.dumps(patch)}\n"
    assert compared({"all.yml": text.encode()}) == []


@pytest.mark.parametrize(
    ("old", "new", "path", "words"),
    [
        ("Maximum=5", "Maximum=6", "spec.size", "maximum is 5 and should be 6"),
        ("default=true", "default=1", "spec.on", "default is true and should be 1"),
        ('"size"', '"size,omitempty"', "spec.size", "required is true and should be false"),
        ('"on"', '"-"', "spec.on", "it is no longer generated"),
        ("}", 'New int `json:"new"`\n}', "spec.new", "it is not committed"),
        ("is described", "is told of", "spec.secret", "description is"),
    ],
)
def test_a_stale_field_is_named(old, new, path, words):
    (finding,) = compared(crd_files(made()), TYPES.replace(old, new))
    assert (finding.code.name, finding.path, finding.file) == ("crd-stale", path, "shop/types.go")
    assert words in finding.message
    assert f"{NAME}:" in finding.message


@pytest.mark.parametrize(
    ("old", "new", "codes"),
    [
        (b"Namespaced", b"Cluster", ["crd-stale"]),
        (b"served: true", b"served: false", ["crd-stale"]),
        (b"v0.23.0", b"v0.22.0", ["crd-stale"]),
        (b"name: v1", b"name: v2", ["crd-stale"]),
        (b"name: widgets.", b"name: gadgets.", ["crd-file-extra", "crd-file-missing"]),
        (b"Name of the referent", b"Its name", ["crd-not-compared"]),
    ],
)
def test_other_differences(old, new, codes):
    findings = compared({NAME: crd_files(made())[NAME].replace(old, new)})
    assert [each.code.name for each in findings] == codes


def test_what_cannot_be_compared_is_not_called_stale():
    files = crd_files(made())
    (draft,) = compared(files, TYPES.replace("Size int", "Size Absent"))
    (edited,) = compared(files, TYPES.replace("=5", "=6"), edited_by=["./edit.sh"])
    assert draft.code.name == edited.code.name == "crd-not-compared"
    (broken,) = compared(files | {"other.yaml": b"a: ["})
    assert (broken.file, broken.code.gap) == ("other.yaml", "unread")


def test_a_name_cannot_lead_out_of_the_folder():
    result = made()
    result.crds[0]["spec"]["names"]["plural"] = "a/../../b"
    with pytest.raises(InputError, match="cannot name the file"):
        crd_files(result)


def test_the_yaml_reads_back():
    texts = ["y", "1e3", "1:30", "2001-01-01", "", "=", " a", "a\n\n", "a \nb", "\U0001f600", "- "]
    value = {"a10": texts, "a9": [0.5, 1e-7, 1234567.5, 2.0, None, True, {}, []], "z": "a\n\n"}
    assert read_documents(go_yaml(value), "a.yaml")[0].value == value
