import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.samples import codes, zipped

GO = 'type ToySpec struct {\n\tSize int32 `json:"size"`\n}\n'
PYTHON = "from dataclasses import dataclass\n@dataclass\nclass ToySpec:\n    size: int\n"
FREE_FORM = GO.replace("int32", "map[string]interface{}")


def spec_of(result):
    (crd,) = result["crds"]
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]


@pytest.mark.parametrize(
    ("language", "name", "text"), [("go", "a.go", GO), ("python", "a.py", PYTHON)]
)
def test_a_bare_spec_makes_a_kind_and_says_what_was_assumed(api, language, name, text):
    result = api("post", "preview/", {"language": language, "files": {name: text}})
    assert result["crds"][0]["metadata"]["name"] == "toys.example.com"
    assert spec_of(result)["required"] == ["size"]
    assert any("example.com/v1" in finding["message"] for finding in result["findings"])


def test_options_and_a_patch(api):
    options = {"group": "a.io/v2", "controller_gen": "0.19", "patch": "spec: {scope: Cluster}"}
    (crd,) = api("post", "preview/", {"files": {"a.go": GO}, **options})["crds"]
    assert (crd["spec"]["group"], crd["spec"]["scope"]) == ("a.io", "Cluster")
    assert "v0.19.0" in crd["metadata"]["annotations"].values()


def test_an_uploaded_archive(api):
    archive = SimpleUploadedFile("a.zip", zipped({"api/v1/types.go": "package v1\n" + GO}))
    assert (
        "size"
        in spec_of(api("post", "preview/", {"files": [archive]}, multipart=True))["properties"]
    )


@pytest.mark.parametrize("text", ["type ToySpec struct {", "package v1\n", ""])
def test_source_that_gives_no_crd_is_still_understood(api, text):
    result = api("post", "preview/", {"language": "go", "files": {"a.go": text}})
    assert (result["crds"], result["findings"][0]["severity"]) == ([], "error")


@pytest.mark.parametrize(
    "body",
    [
        {},
        {"files": {}},
        {"files": {"a": GO}, "language": "c"},
        {"files": {"a.go": GO}, "controller_gen": "9"},
    ],
)
def test_bad_parameters(api, body):
    assert codes(api("post", "preview/", body, status=400)["findings"]) == ["bad-argument"]


def test_a_fix_is_applied(api):
    files = {"a.go": FREE_FORM}
    findings = api("post", "preview/", {"files": files})["findings"]
    (error,) = (each for each in findings if each["severity"] == "error")
    edits = error["fixes"][0]["edits"]
    fixed = api("post", "preview/", api("post", "preview/fix/", {"files": files, "edits": edits}))
    assert "x-kubernetes-preserve-unknown-fields" in str(spec_of(fixed)["properties"]["size"])
    assert "error" not in [finding["severity"] for finding in fixed["findings"]]
    api("post", "preview/fix/", {"files": files, "edits": [edits[0] | {"line": 99}]}, status=400)


def test_a_fix_that_was_not_tried_and_brings_an_error_is_refused(api, monkeypatch):
    monkeypatch.setattr("schemas.generators.proving.TRIAL_STEPS", 0)
    source = GO.replace("\tSize", "\t// kubebuilder:validation:MaxLength=3\n\tSize")
    given = {"files": {"a.go": source}, "group": "toys.test"}
    (fix,) = (fix for each in api("post", "preview/", given)["findings"] for fix in each["fixes"])
    refusal = api("post", "preview/fix/", given | {"edits": fix["edits"]}, status=400)
    assert "was not applied" in refusal["findings"][0]["message"]


def test_python_is_never_run(api, tmp_path):
    source = f"open({str(tmp_path / 'ran')!r}, 'w')\n{PYTHON}"
    assert api("post", "preview/", {"files": {"a.py": source}})["crds"]
    assert not (tmp_path / "ran").exists()


def test_the_account_of_a_preview(api):
    whole = api("post", "preview/", {"files": {"a.go": GO, "notes.md": "Toys."}})
    assert (whole["passed"], whole["not_generated"]) == (True, {})
    assert whole["coverage"]["read"] == ["a.go"]
    assert whole["coverage"]["answers_as"] == ["controller-gen v0.23.0"]
    assert [each["file"] for each in whole["coverage"]["skipped"]] == ["notes.md"]
    draft = api("post", "preview/", {"files": {"a.py": PYTHON.replace("int", "Missing")}})
    assert (draft["passed"], list(draft["not_generated"])) == (False, ["toys.example.com"])
    assert codes(draft["coverage"]["unjudged"]) == ["python-unknown-type"]
