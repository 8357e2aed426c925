import io
import zipfile

import pytest

from explorer.services.review import ReviewRequest, fixed_files, review, texts_of
from schemas.documents import read_documents, write_yaml
from schemas.findings import InputError
from schemas.loaders import InputFile
from tests.review.projects import (
    COMMITTED,
    SAMPLE,
    SIZE,
    TYPES,
    UNSETTABLE,
    as_files,
    committed,
    faults,
    kubebuilder,
    reviewed,
    sample,
    types,
    unsettable,
)

PATCHING = {
    "config/crd/kustomization.yaml": "resources: [bases/example.com_widgets.yaml]\n"
    "patches: [{path: patch.yaml, target: {kind: CustomResourceDefinition}}]\n",
}
MODELS = "from pydantic import BaseModel\n\nclass WidgetSpec(BaseModel):\n    size: int\n"


def test_a_well_made_project_passes_and_only_its_api_is_read():
    answer = reviewed(kubebuilder())
    assert (answer["passed"], faults(answer)) == (True, [])
    assert answer["coverage"]["read"] == [TYPES, COMMITTED, SAMPLE]
    assert (answer["summary"]["crds"], answer["summary"]["samples"]) == (1, 1)


def test_an_archive_of_a_folder_is_the_same_project():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in (kubebuilder() | {SAMPLE: sample(size=10)}).items():
            archive.writestr(f"operator/{name}", text)
    answer = review(ReviewRequest(files=[InputFile.of("a.zip", packed.getvalue())]), None).to_json()
    assert [file for _, file in faults(answer)] == [f"a.zip/operator/{SAMPLE}"]


def test_a_fault_of_a_shared_type_is_reported_once_and_not_again_in_the_committed_crds():
    answer = reviewed(kubebuilder(SIZE + UNSETTABLE, ("Widget", "Gadget")))
    assert faults(answer) == [("no-valid-value", TYPES)]
    assert {each["kind"] for each in answer["findings"][0]["places"]} == {"Widget", "Gadget"}


def test_a_type_outside_the_api_folder_is_followed():
    source = types('\tPort shared.Port `json:"port,omitempty"`\n' + SIZE)
    source = source.replace("import ", 'import "example.com/operator/internal/shared"\nimport ')
    files = {"go.mod": "module example.com/operator\n", TYPES: source}
    assert not reviewed(files)["passed"]
    assert reviewed(files | {"internal/shared/a.go": "package shared\ntype Port string\n"})[
        "passed"
    ]


def test_a_stale_crd_fails_and_samples_meet_the_models():
    files = kubebuilder() | {TYPES: types(SIZE.replace("9", "20")), SAMPLE: sample(size=15)}
    answer = reviewed(files)
    assert (faults(answer), answer["summary"]["stale"]) == ([("crd-stale", TYPES)], 1)


def test_the_projects_own_settings_are_followed_in_an_upload_too():
    source = types("\t// How many.\n" + SIZE)
    files = kubebuilder() | {TYPES: source} | committed(source, max_description_length=0)
    recipe = "controller-gen crd:maxDescLen=0 paths=./... output:crd:dir=config/crd/bases"
    assert not reviewed(files)["passed"]
    assert reviewed(files | {"Makefile": f"manifests:\n\t{recipe}\n"})["passed"]


def test_a_kustomize_patch_that_the_server_refuses_fails():
    patch = "- {op: replace, path: /spec/scope, value: Galaxy}\n"
    answer = reviewed(kubebuilder() | PATCHING | {"config/crd/patch.yaml": patch})
    assert not answer["passed"]
    assert COMMITTED in [file for _, file in faults(answer)]


@pytest.mark.parametrize(
    "broken",
    [
        {TYPES: types('\tAt other.Time `json:"at"`\n')},
        {"api/v1/more.go": "package v1\ntype {"},
        {SAMPLE: sample() + "a: [\n"},
        {"config/crd/bases/b.yaml": "kind: CustomResourceDefinition\nspec: [\n"},
    ],
)
def test_what_was_not_judged_passes_by_no_ignore_and_no_base(broken):
    files = kubebuilder() | broken
    answer = reviewed(files)
    codes = [code for code, _ in faults(answer)]
    assert not (answer["passed"] or answer["coverage"]["complete"])
    assert not reviewed(files, base=files, ignore=codes)["passed"]


@pytest.mark.parametrize("misspelt", [sample(api_version="exampel.com/v1"), sample("Wigdet")])
def test_a_sample_whose_group_or_kind_is_misspelt_fails(misspelt):
    assert faults(reviewed(kubebuilder() | {SAMPLE: misspelt})) == [("sample-kind-unknown", SAMPLE)]


def test_another_projects_object_among_the_samples_is_only_noted():
    answer = reviewed(kubebuilder() | {SAMPLE: f"{sample()}---\n{sample('Issuer', 'other.io/v1')}"})
    assert answer["passed"]
    assert [each["code"] for each in answer["coverage"]["skipped"]] == ["sample-not-tried"]


def test_kopf_keeps_its_crd_and_objects_beside_handlers_that_are_no_models():
    files = {
        "requirements.txt": "kopf\n",
        "handlers.py": "import kopf\n\nclass Cache:\n    size: int\n",
        "crd.yaml": committed(types())[COMMITTED],
        "obj.yaml": sample(size=10),
    }
    assert [file for _, file in faults(reviewed(files))] == ["obj.yaml"]


def test_go_that_only_embeds_the_crds_is_noted():
    answer = reviewed({"crd.yaml": committed(types())[COMMITTED], "embed.go": "package crds\n"})
    assert answer["passed"]
    assert [each["code"] for each in answer["coverage"]["skipped"]] == ["models-absent"]


def test_python_models_are_found():
    files = {"pyproject.toml": "", "op/models.py": MODELS, "tests/test_a.py": "class ("}
    answer = reviewed(files | {"obj.yaml": sample(size="a")}, group="example.com/v1")
    assert [file for _, file in faults(answer) if file != "op/models.py"] == ["obj.yaml"]


def test_with_a_base_only_what_is_new_counts_though_lines_move():
    base = kubebuilder(SIZE + UNSETTABLE)
    answer = reviewed(
        kubebuilder("\n\n" + SIZE + UNSETTABLE + unsettable("else")),
        base,
    )
    assert [x["path"] for x in answer["findings"] if x["severity"] != "info"] == ["spec.else"]
    assert (answer["summary"]["in_base"], answer["summary"]["breaking"]) == (1, 0)


def test_a_breaking_change_is_an_error_with_an_object_that_shows_it():
    answer = reviewed(kubebuilder(SIZE.replace("9", "5")), kubebuilder())
    first = answer["findings"][0]
    assert (answer["passed"], answer["summary"]["breaking"], first["file"]) == (False, 1, TYPES)
    assert 5 < first["proof"]["object"]["spec"]["size"] <= 9


def test_a_base_that_cannot_be_read_is_no_pass():
    answer = reviewed(kubebuilder(), {"types.go": "package v1\ntype {"})
    assert not answer["passed"]
    assert answer["findings"][0]["message"].startswith("At the base: ")


def test_ignores_are_counted_and_one_that_matches_nothing_is_reported():
    files = kubebuilder() | {TYPES: types(SIZE + UNSETTABLE)}
    answer = reviewed(files, ignore=["crd-stale,no-valid-value", "crd-stail"])
    assert (faults(answer), answer["summary"]["ignored"]) == ([], 1)
    assert (
        "crd-stail" in next(x for x in answer["findings"] if x["code"] == "ignore-idle")["message"]
    )


@pytest.mark.parametrize(
    ("code", "hint"),
    [
        ("crd-stale", ""),
        ("crd-stail", " Did you mean crd-stale?"),
        ("styl", " Did you mean style?"),
    ],
)
def test_only_a_misspelt_ignore_is_offered_another_code(code, hint):
    (note,) = notes(reviewed(kubebuilder(), ignore=[code]), "ignore-idle")
    assert note["message"] == f"No finding was ignored as {code}.{hint}"


@pytest.mark.parametrize(("listed", "crds"), [("# - tests/b.yaml", 1), ("- tests/b.yaml", 2)])
def test_crds_that_only_tests_install_are_not_the_projects(listed, crds):
    (other,) = committed(types(kinds=["Gadget"])).values()
    files = kubebuilder() | {
        "config/crd/kustomization.yaml": f"resources:\n- bases/example.com_widgets.yaml\n{listed}",
        "config/crd/tests/b.yaml": other.replace("controller-gen.kubebuilder.io", "a.io"),
    }
    answer = reviewed(files)
    assert (faults(answer), answer["summary"]["crds"]) == ([], crds)


@pytest.mark.parametrize(
    ("files", "options", "words"),
    [
        ({"go.mod": "module a\n", "main.go": "package main\n"}, {}, "Found no model"),
        (kubebuilder(), {"select": ["no-valid-valeu"]}, "Did you mean no-valid-value"),
    ],
)
def test_unusable_input(files, options, words):
    with pytest.raises(InputError, match=words):
        reviewed(files, **options)


WRITTEN = committed(types(kinds=["Gadget"]))["config/crd/bases/example.com_gadgets.yaml"]
WRITTEN = WRITTEN.replace("controller-gen.kubebuilder.io", "example.com").removeprefix("---\n")
KIND_LINE = "kind: CustomResourceDefinition\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_crds_and_samples_are_found_in_any_encoding(encoding):
    refused = KIND_LINE + WRITTEN.replace(KIND_LINE, "").replace("Namespaced", "Galaxy")
    texts = kubebuilder() | {"config/crd/bases/b.yaml": refused, SAMPLE: sample(size=10)}
    files = [
        InputFile.of(x, y.encode(encoding if "config" in x else "utf-8")) for x, y in texts.items()
    ]
    answer = review(ReviewRequest(files=files), None).to_json()
    assert {file for _, file in faults(answer)} == {"config/crd/bases/b.yaml", SAMPLE}


@pytest.mark.parametrize(
    "damaged",
    [
        {COMMITTED: ""},
        {"config/crd/bases/b.yaml": WRITTEN.replace("Definition", "Definiton")},
        {SAMPLE: "apiVersion example.com/v1\nspec: [\n"},
    ],
)
def test_a_file_too_damaged_to_be_recognised_is_no_pass(damaged):
    assert not reviewed(kubebuilder() | damaged)["passed"]


def test_what_is_outside_the_usual_folders_is_named_unless_it_is_a_copy():
    files = kubebuilder()
    files |= {"deploy/a.yaml": WRITTEN, "deploy/copy.yaml": files[COMMITTED]}
    answer = reviewed(files | {"internal/v1/types.go": types(kinds=["Other"])})
    left_out = [x["file"] for x in answer["findings"] if x["code"] == "part-not-reviewed"]
    assert left_out == ["deploy/a.yaml", "internal/v1"]


def test_a_fault_of_the_base_does_not_hide_another_like_it():
    base = kubebuilder() | {SAMPLE: sample(size=10)}
    answer = reviewed(base | {"config/samples/x/widget.yaml": sample(size=10)}, base)
    assert (answer["summary"]["errors"], answer["summary"]["in_base"]) == (1, 1)


def test_an_int32_is_judged_by_the_oldest_of_several_releases():
    assert faults(reviewed(kubebuilder(), kubernetes=["1.30-1.36"])) == [
        ("integer-undecodable", TYPES)
    ]


@pytest.mark.parametrize(("go", "is_safe"), [("1.23.4", False), ("1.24", True)])
def test_omitzero_is_safe_only_where_go_heeds_it(go, is_safe):
    field = '\tLast metav1.Condition `json:"last,omitempty"`\n'
    answer = reviewed({"go.mod": f"module a\ngo {go}\n", TYPES: types(field)})
    omit, point = answer["findings"][0]["fixes"]
    assert (bool(omit.get("safe")), point["title"]) == (is_safe, "Use *metav1.Condition")


def notes(answer, code):
    return [each for each in answer["findings"] if each["code"] == code]


MODEL = "from pydantic import BaseModel\n\n"
MODEL += "# +kubebuilder:object:root=true\nclass Gadget(BaseModel):\n    spec: str\n"


@pytest.mark.parametrize(("language", "word"), [("python", "Go"), (None, "Python")])
def test_models_in_the_other_language_are_named(language, word):
    answer = reviewed(kubebuilder() | {"app/models.py": MODEL}, language=language)
    (note,) = notes(answer, "part-not-reviewed")
    assert note["message"].startswith(f"The {word} here was not reviewed")


def test_with_no_committed_crd_staleness_is_not_judged():
    files = kubebuilder()
    assert not notes(reviewed(files), "staleness-not-judged")
    del files[COMMITTED]
    answer = reviewed(files)
    assert answer["passed"]
    assert "staleness-not-judged" in [each["code"] for each in answer["coverage"]["unchecked"]]


def test_a_v1beta1_crd_is_linted_at_its_own_lines():
    crd = """apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  version: v1
  names: {kind: Widget, plural: widgets}
  validation:
    openAPIV3Schema:
      properties:
        spec:
          properties:
            name:
              type: string
              pattern: "[a-z]+"
"""
    answer = reviewed({"crd.yaml": crd})
    (finding,) = notes(answer, "pattern-unanchored")
    assert (finding["line"], finding["proof"]["outcome"], answer["passed"]) == (
        15,
        "accepted",
        False,
    )
    assert not any(fix["edits"] for fix in finding["fixes"])


def test_a_duration_that_go_cannot_decode_is_stored_and_warned_of():
    files = kubebuilder('\tEvery *metav1.Duration `json:"every,omitempty"`\n')
    answer = reviewed(files | {SAMPLE: sample(every="2d")})
    assert (faults(answer), answer["summary"]["samples"]) == ([("duration-undecodable", TYPES)], 1)
    assert notes(answer, "duration-undecodable")[0]["proof"]["stored"]["spec"] == {"every": "2d"}


def test_the_project_file_of_an_upload_counts_and_an_option_wins():
    text = """paths = ["api", "mine", "one.yaml"]\npatch = "p.json"\nkubernetes = "1.37"\n"""
    files = {x.replace("config/crd/bases", "mine"): y for x, y in kubebuilder().items()}
    files |= {"crd-explorer.toml": text, "one.yaml": sample(size=10), SAMPLE: sample(size=11)}
    files["p.json"] = '{"metadata": {"labels": {"a": "b"}}}'
    files = {f"top/{name}": text for name, text in files.items()}
    answer = reviewed(files)
    assert answer["kubernetes"] == ["1.37"]
    assert {file for _, file in faults(answer)} == {
        "top/one.yaml",
        "top/mine/example.com_widgets.yaml",
    }
    assert reviewed(files, kubernetes=["1.33"])["kubernetes"] == ["1.33"]
    kept = texts_of(ReviewRequest(files=as_files(files)))
    assert reviewed(kept)["findings"] == answer["findings"]


@pytest.mark.parametrize("key", ["paths", "patch"])
def test_the_project_file_of_an_upload_reaches_no_file_on_the_disk(key, tmp_path, monkeypatch):
    (tmp_path / "a.yaml").write_text("metadata: {}")
    monkeypatch.chdir(tmp_path)
    for path in ("a.yaml", tmp_path / "a.yaml", f"../{tmp_path.name}"):
        with pytest.raises(InputError, match="is not among the files"):
            reviewed(kubebuilder() | {"crd-explorer.toml": f"{key} = '{path}'"})


def test_what_the_build_does_after_controller_gen_is_allowed_for():
    recipe = """manifests:
\tcontroller-gen crd paths=./api/... output:crd:dir=config/crd/bases
\t@# Nobody installs a Gadget.
\trm config/crd/bases/example.com_gadgets.yaml
\t$(CURDIR)/bin/strip-descriptions config/crd/bases
"""
    source = types(f"\t// {'Long. ' * 50_000}\n{SIZE}", ("Widget", "Gadget"))
    answer = reviewed(kubebuilder() | {TYPES: source, "Makefile": recipe})
    assert {code for code, _ in faults(answer)} <= {"crd-not-compared", "incomplete"}
    assert "work of rm, strip-descriptions:" in notes(answer, "crd-not-compared")[0]["message"]


def with_kubernetes_type(name):
    source = types(f'{SIZE}\t// Some text.\n\tIt *corev1.{name} `json:"it,omitempty"`\n')
    return source.replace("import ", 'import corev1 "k8s.io/api/core/v1"\nimport ')


def test_another_release_of_kubernetes_types_fails_no_review():
    source = with_kubernetes_type("SecurityContext")
    crd = read_documents(committed(source)[COMMITTED], "")[0].value
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    del spec["properties"]["it"]["properties"]["appArmorProfile"]
    answer = reviewed(kubebuilder() | {TYPES: source, COMMITTED: write_yaml(crd)})
    assert (answer["passed"], faults(answer)) == (True, [])
    assert "spec.it.appArmorProfile" in notes(answer, "staleness-not-judged")[0]["message"]


@pytest.mark.parametrize("name", ["SecretKeySelector", "SecretReference", "Toleration"])
def test_a_field_that_got_another_of_kubernetes_types_does_not_pass(name):
    before = committed(with_kubernetes_type("LocalObjectReference"))
    answer = reviewed(kubebuilder() | before | {TYPES: with_kubernetes_type(name)})
    assert not answer["passed"]
    assert notes(answer, "crd-not-compared")


SCHEMA_AT = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties"
NAMED = '\t// +kubebuilder:validation:Pattern=`[0-9]+`\n\tName string `json:"name,omitempty"`\n'
UNIQUE = '\t// +kubebuilder:validation:UniqueItems=true\n\tIDs []bool `json:"ids,omitempty"`\n'
RAW = '\tConfig json.RawMessage `json:"config,omitempty"`\n'


@pytest.mark.parametrize(
    ("field", "code", "mending"),
    [
        (RAW, "raw-message-is-base64", "op: remove, path: {}/config"),
        (NAMED, "pattern-unanchored", "op: replace, path: {}/name/pattern, value: ^a$"),
        (UNIQUE, "unique-items-refused", "op: remove, path: {}/ids/uniqueItems"),
    ],
)
def test_what_a_kustomize_patch_mends_is_a_note(field, code, mending):
    source = types(SIZE + field)
    if field is RAW:
        source = source.replace("import ", 'import "encoding/json"\nimport ')
    files = kubebuilder() | PATCHING | {TYPES: source} | committed(source, controller_gen="0.21")

    def after(step):
        return reviewed(files | {"config/crd/patch.yaml": f"- {{{step.format(SCHEMA_AT)}}}\n"})

    answer = after(mending)
    assert (answer["passed"], faults(answer)) == (True, [])
    assert "patch" in notes(answer, code)[0]["message"]
    assert (code, TYPES) in faults(after("op: remove, path: {}/size/maximum"))


def test_a_default_that_the_controller_allows_for_is_a_note():
    source = types(f'{SIZE}\tRetry Retry `json:"retry,omitempty"`\n')
    source += (
        'type Retry struct {\n\t// +kubebuilder:default=3\n\tN *int32 `json:"n,omitempty"`\n}\n'
    )
    files = kubebuilder() | {TYPES: source} | committed(source)
    test = "package a\n\nfunc f() bool { return w.Spec.Retry.N == nil }\n"
    others = {"a/a_test.go": test, "a/b.go": test.replace("Retry", "Other")}
    assert faults(reviewed(files | others)) == [("default-never-applied", TYPES)]
    files["internal/controller.go"] = test
    answer = reviewed(files)
    assert faults(answer) == []
    assert "tests Retry.N for" in notes(answer, "default-never-applied")[0]["message"]
    kept = texts_of(ReviewRequest(files=as_files(files)))
    assert reviewed(kept)["findings"] == answer["findings"]


def test_kustomizes_settings_are_no_other_crds():
    settings = "namespace:\n- kind: CustomResourceDefinition\n  path: spec/conversion\n"
    answer = reviewed(kubebuilder() | {"config/webhook/kustomizeconfig.yaml": settings})
    assert not notes(answer, "part-not-reviewed")


def test_a_review_of_nothing_says_what_it_left_out():
    with pytest.raises(InputError) as refusal:
        reviewed({TYPES: types()}, language="python")
    assert [x.code.name for x in refusal.value.findings] == [
        "nothing-to-review",
        "part-not-reviewed",
    ]


def test_a_crd_that_was_too_large_at_the_base_is_no_new_finding():
    def of_size(words):
        return {TYPES: types(f"\t// {'Long. ' * words}\n{SIZE}")}

    assert faults(reviewed(of_size(50_100), of_size(50_000))) == []
    assert faults(reviewed(of_size(50_100), of_size(42_000))) == [("crd-size", TYPES)]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_safe_fixes_of_one_field_and_of_its_neighbours_are_all_applied(newline):
    names = ["A" * length for length in range(1, 13)]
    fields = "".join(f'\t{name:12} []string `json:"{name.lower()}"`\n' for name in names)
    source = types(fields).replace("\n", newline)
    fixed, _ = fixed_files(ReviewRequest(files=as_files({TYPES: source}), select=["style"]), None)
    assert reviewed(fixed, select=["style"])["summary"]["fixable"] == 0
    for name in names:
        field = (
            f'\t// +listType=atomic\n\t// +required\n\t{name} []string `json:"{name.lower()}"`\n'
        )
        assert field.replace("\n", newline) in fixed[TYPES]
