"""What the preview adds to controller-gen: fragments, placeholders, origins, limits."""

import orjson
import pytest

from schemas.findings import InputError
from schemas.generators.preview import PreviewOptions
from tests.environment import ROOT
from tests.generators.previews import code_names, only, preview, schema, struct

SMALL = (ROOT / "benchmarks/fixtures/small/types.go").read_text()
POD = (ROOT / "benchmarks/fixtures/pod/types.go").read_text()
FOO = struct("FooSpec", "Size int")


def of(text, **options):
    return preview({"types.go": text}, options=PreviewOptions(**options))


def test_a_bare_spec_makes_a_kind_and_says_what_was_assumed():
    result = of(struct("FooSpec", "At metav1.Time", "Env corev1.EnvVar") + struct("FooStatus"))
    (crd,) = result.crds
    assert crd["metadata"]["name"] == "foos.example.com"
    assert crd["spec"]["versions"][0]["name"] == "v1"
    assert crd["spec"]["versions"][0]["subresources"] == {"status": {}}
    assert list(schema(result)["properties"]) == [
        "apiVersion",
        "kind",
        "metadata",
        "spec",
        "status",
    ]
    assert schema(result, "spec.at") == {"type": "string", "format": "date-time"}
    assert schema(result, "spec.env")["required"] == ["name"]
    assert code_names(result) >= {
        "assumed-root",
        "assumed-group",
        "assumed-import",
        "bundled-types",
    }


def test_only_the_outermost_specs_are_kinds():
    text = struct("FooSpec", "Bar []BarSpec") + struct("BarSpec") + struct("BazSpec", "B *BazSpec")
    assert [crd["spec"]["names"]["kind"] for crd in of(text).crds] == ["Baz", "Foo"]


def test_a_fragment_lends_its_markers_to_the_assumed_root():
    result = of(f"// +groupName=toys.io\n// +kubebuilder:resource:scope=Cluster\n{FOO}")
    assert (result.crds[0]["spec"]["group"], result.crds[0]["spec"]["scope"]) == (
        "toys.io",
        "Cluster",
    )
    assert "assumed-group" not in code_names(result)


def test_a_root_that_embeds_too_little_is_pointed_out():
    assert "Foo does not embed" in only(of(FOO + struct("Foo")), "assumed-root").message


@pytest.mark.parametrize(
    ("head", "group", "expected"),
    [
        ("package api\n", None, "example.com/v1"),
        ("package v2beta1\n", None, "example.com/v2beta1"),
        ("package v2\n", "toys.io", "toys.io/v2"),
        ("package v2\n", "toys.io/v3", "toys.io/v3"),
        ("// +groupName=a.io\npackage api\n", None, "a.io/api"),
        ("// +groupName=a.io\npackage v2\n", "toys.io", "toys.io/v2"),
    ],
)
def test_group_and_version(head, group, expected):
    spec = of(head + FOO, group=group).crds[0]["spec"]
    assert f"{spec['group']}/{spec['versions'][0]['name']}" == expected


def test_v1_is_whichever_usual_package_has_the_type():
    result = of(struct("FooSpec", "At v1.Time", "Ref v1.LocalObjectReference"))
    assert schema(result, "spec.at")["format"] == "date-time"
    assert "name" in schema(result, "spec.ref")["properties"]


def test_an_unresolved_type_is_a_visible_placeholder_and_one_finding():
    text = """package v1
import "github.com/other/lib"
type FooSpec struct {
\t// Refs are described.
\t// +kubebuilder:validation:MaxLength=3
\tRefs lib.Ref `json:"refs"`
}
"""
    result = of(text)
    (error,) = [each for each in result.findings if each.severity == "error"]
    assert (error.code.name, error.path, error.line, error.column) == (
        "type-unresolved",
        "spec.refs",
        6,
        7,
    )
    assert schema(result, "spec.refs") == {
        "description": "PLACEHOLDER: no schema could be made for github.com/other/lib.Ref.\n"
        "Refs are described.",
        "maxLength": 3,
        "x-kubernetes-preserve-unknown-fields": True,
    }


def test_a_failure_in_a_dependency_is_shown_at_the_users_field():
    error = only(of(struct("FooSpec", "Size int", "At time.Time")), "json-tag-missing")
    assert (error.file, error.line, error.path) == ("types.go", 3, "spec.at")


def test_a_bad_marker_has_its_line_and_path_and_the_rest_is_built():
    result = of(SMALL.replace("MinLength=9", "MinLength=nine"))
    error = only(result, "marker-syntax")
    assert "MinLength=9" in SMALL.splitlines()[error.line - 1]
    assert error.path == "spec.schedule"
    assert schema(result, "spec.keep")["default"] == 7


def test_markers_in_random_order_are_warned_of():
    markers = '// +k8s:immutable\n// +kubebuilder:validation:XValidation:rule="true"\n'
    assert only(of(FOO.replace("\tSize", f"{markers}\tSize")), "output-varies").line == 3


def test_origins_lead_to_the_users_own_fields():
    origins = of(POD).to_json()["origins"]["workers.example.com"]["v1"]

    def written(path):
        return POD.splitlines()[origins[path]["line"] - 1].split()[0:2]

    assert written(".") == ["type", "Worker"]
    assert written("spec.replicas")[0] == "Replicas"
    assert written("spec.template.spec.containers[].ports")[0] == "Template"
    assert written("spec.template.spec.nodeSelector{}")[0] == "Template"


def test_columns_count_characters():
    span = of('type FooSpec struct { /* é */ A int `json:"a"` }').origins["foos.example.com"]["v1"][
        "spec.a"
    ]
    assert (span.column, span.end_column) == (31, 47)


@pytest.mark.parametrize(
    "saved",
    ["\ufeff" + SMALL, SMALL.replace("\n", "\r\n"), SMALL.rstrip(), SMALL.replace("\t", "    ")],
)
def test_a_file_as_people_save_it(saved):
    assert of(saved).crds == of(SMALL).crds


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("package v1\n\ntype FooSpec struct {\n\tA int\n", 3, "`{` is not closed"),
        (FOO.replace("}", "\t...\n}"), 3, "`...` is not expected"),
        (FOO.replace("int", "[]"), 2, "a name is missing"),
        (FOO + "size := 1\n", 4, "a declaration was expected"),
    ],
)
def test_a_syntax_error_is_a_finding(text, line, words):
    result = of(text)
    assert (result.syntax_error, result.crds) == (True, [])
    assert only(result, "go-syntax").line == line
    assert words in only(result, "go-syntax").message


def test_no_prefix_of_a_file_raises():
    for end in range(0, len(SMALL), 7):
        try:
            orjson.dumps(of(SMALL[:end]).to_json())
        except InputError as error:
            assert error.findings[0].code.name == "no-kinds"


@pytest.mark.parametrize(
    ("files", "language", "options", "code"),
    [
        ({}, None, {}, "no-kinds"),
        ({"a.go": "package main\nfunc main() {}\n"}, None, {}, "no-kinds"),
        ({"notes.txt": "A FooSpec has a size."}, None, {}, "no-kinds"),
        ({"a.go": FOO}, "rust", {}, "bad-argument"),
        ({"a.go": FOO}, None, {"controller_gen": "0.13"}, "bad-argument"),
        ({"a.go": FOO}, None, {"group": "Not A Group"}, "bad-argument"),
    ],
)
def test_unusable_input(files, language, options, code):
    with pytest.raises(InputError) as raised:
        preview(files, language, PreviewOptions(**options))
    assert raised.value.findings[0].code.name == code


def test_a_lone_file_of_any_name_is_read_in_the_language_given():
    assert preview({"pasted": FOO}, "go").crds == of(FOO).crds


def test_a_type_declared_twice():
    assert only(preview({"a.go": FOO, "b.go": FOO}), "declared-twice").file == "b.go"


def chain(length, fields):
    types = (f"type T{n} struct {{\n{fields.format(f'T{n + 1}')}\n}}\n" for n in range(length))
    return struct("FooSpec", "Top T0") + "".join(types) + struct(f"T{length}", "End int")


@pytest.mark.parametrize(
    "text",
    [
        chain(40, 'A {0} `json:"a"`\nB {0} `json:"b"`'),
        chain(40, 'A {0} `json:",inline"`\nB {0} `json:",inline"`'),
        chain(100, 'A {0} `json:"a"`'),
        chain(2000, 'A {0} `json:"a"`'),
    ],
    ids=["doubling", "doubling inline", "deep", "very deep"],
)
def test_types_that_blow_up_meet_a_limit(text):
    result = of(text)
    assert result.crds == []
    assert only(result, "limit-exceeded").line == 1


@pytest.mark.parametrize(
    "marker", ["+default=" + "[" * 900 + "]" * 900, "+kubebuilder:default=" + "{" * 900]
)
def test_values_that_nest_too_deep(marker):
    result = of(FOO.replace("\tSize", f"// {marker}\n\tSize"))
    assert "deep" in only(result, "marker-syntax").message


def test_previews_share_nothing_that_a_caller_can_change():
    first = of(POD)
    expected = orjson.dumps(first.crds)
    schema(first, "status.conditions")["items"]["required"].clear()
    schema(first, "status.conditions")["items"]["properties"]["status"]["enum"].clear()
    assert orjson.dumps(of(POD).crds) == expected


def test_a_missing_description_is_reported_and_no_other_stands_in():
    fields = struct("FooSpec", "Grants []corev1.Capability", "Port corev1.ContainerPort")
    result = of(fields + struct("FooStatus", "Metric autoscalingv1.ObjectMetricSource"))
    assert schema(result, "spec.grants")["items"] == {"type": "string"}
    # The field's own text is unknown, and its type's would be wrong here.
    assert "description" not in schema(result, "status.metric.target")
    missing = [(f.line, f.path) for f in result.findings if f.code.name == "description-missing"]
    assert missing == [(2, "spec.grants[]"), (6, "status.metric.metricName")]
    assert "description-missing" not in code_names(of(fields, max_description_length=0))


@pytest.mark.parametrize(
    "spelling", ["metaV1.Time", "k8smetav1.Time", "core_v1.EnvVar", "apiextensionsv1beta1.JSON"]
)
def test_other_spellings_of_the_usual_imports(spelling):
    names = code_names(of(struct("FooSpec", f"F {spelling}")))
    assert "assumed-import" in names
    assert "type-unresolved" not in names


def test_downloading_is_advised_only_for_what_a_module_can_hold():
    text = 'import (\n"net/mail"\n"a.io/lib"\n)\n' + struct("FooSpec", "A mail.Address", "B lib.T")
    unresolved = [each for each in of(text).findings if each.code.name == "type-unresolved"]
    assert ["go mod download" in each.message for each in unresolved] == [False, True]


def test_a_marked_root_that_makes_no_crd_beside_one_that_does():
    def marked(*arguments):
        return "// +kubebuilder:object:root=true\n" + struct(*arguments)

    others = marked("Bar", "Metadata metav1.ObjectMeta") + marked("BackupList", "Items []Backup")
    result = of(SMALL + others)
    assert len(result.crds) == 1
    assert only(result, "not-a-kind").message.startswith("Bar makes no CRD")


def test_an_import_below_a_type_is_not_valid_go():
    assert only(of(f'{FOO}import "time"\n'), "go-syntax").line == 4


def test_an_extension_in_capitals():
    files = {"MODELS.PY": "class FooSpec(BaseModel):\n    size: int\n"}
    assert len(preview(files).crds) == len(preview(files | {"b.py": ""}).crds) == 1
