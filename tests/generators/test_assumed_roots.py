"""Source that declares no kind, and source that generates no CRD."""

import pytest

from schemas.documents import read_documents
from schemas.findings import InputError
from schemas.fixes import apply_fix
from schemas.generators.builder.crd import VERSION_ANNOTATION
from schemas.generators.verdicts import judged
from schemas.not_generated import why_not_generated
from tests.generators.advice.cases import go_file
from tests.generators.previews import code_names, only, preview, schema, struct


def go(*types):
    return {"types.go": "".join(struct(*each) for each in types)}


def python(*types):
    def model(name, *fields):
        lines = (f"    {each.split()[0].lower()}: {each.split()[1]!r}\n" for each in fields)
        return f"class {name}(BaseModel):\n{''.join(lines) or '    ...'}\n"

    return {"models.py": "".join(model(*each) for each in types)}


def kinds(result):
    return [crd["spec"]["names"]["kind"] for crd in result.crds]


languages = pytest.mark.parametrize("source", [go, python])


@languages
def test_a_lone_type_is_the_spec_of_a_kind(source):
    result = preview(source(("Plugin", "Size int")))
    assert kinds(result) == ["Plugin"]
    assert schema(result, "spec.size") == {"type": "integer"}
    assert "with Plugin as its spec" in only(result, "assumed-root").message
    assert result.to_json()["passed"]
    assert (VERSION_ANNOTATION in result.to_yaml()) == (source is go)


def test_a_lone_model_with_methods_and_a_base_from_elsewhere_is_a_draft():
    text = "from lib import Base\nclass Plugin(Base):\n    size: int\n    def run(self): ...\n"
    assert list(preview({"a.py": text}).not_generated) == ["plugins.example.com"]


@pytest.mark.parametrize(("name", "is_wrong"), [("secret", False), ("secrt", True)])
def test_a_rule_is_not_blamed_for_a_placeholder(name, is_wrong):
    rule = f'// +kubebuilder:validation:XValidation:rule="has(self.{name})"\n'
    result = judged(preview({"a.go": rule + struct("Plugin", "Secret lib.Missing")}))
    assert ("rule-type" in code_names(result)) == is_wrong


@languages
@pytest.mark.parametrize(
    ("types", "expected"),
    [
        ([("RetrySpec", "Limit int"), ("Plugin", "Retry RetrySpec")], ["Plugin"]),
        ([("Plugin", "Part Inner"), ("Inner", "Disk StorageSpec"), ("StorageSpec",)], ["Plugin"]),
        ([("Plugin", "Size int", "More PluginSpec"), ("PluginSpec", "A int")], ["Plugin"]),
        ([("Plugin", "Size int"), ("PluginStatus", "Ready bool")], ["Plugin"]),
        ([("Plugin", "A Inner"), ("Inner", "A int"), ("Other", "A int")], ["Other", "Plugin"]),
        ([("Plugin", "A Inner"), ("Inner", "A Plugin")], ["Plugin"]),
        ([("plugin", "Size int")], ["Plugin"]),
    ],
)
def test_the_type_that_nothing_else_holds_is_the_kind(source, types, expected):
    result = preview(source(*types))
    assert kinds(result) == expected
    assert "type-left-out" not in code_names(result)


@languages
def test_the_faults_of_the_outer_type_are_reported(source):
    result = preview(source(("Plugin", "Retry RetrySpec", "Size Missing"), ("RetrySpec",)))
    assert [each.line for each in result.findings if "Missing" in each.message] == [3]
    assert not result.to_json()["passed"]


def test_a_lone_type_gets_advice_and_fixes():
    files = go(("Plugin", "Config map[string]interface{}"))
    fixed = preview(apply_fix(files, only(preview(files), "type-interface").fixes[0]))
    assert fixed.to_json()["passed"]


def test_a_struct_shaped_like_a_kind_keeps_its_own_fields():
    result = preview(go(("Plugin", "Spec Config", "Status int", "Note string"), ("Config",)))
    assert {"apiVersion", "spec", "status", "note"} <= schema(result)["properties"].keys()
    assert "Plugin does not embed" in only(result, "assumed-root").message


@languages
def test_a_type_that_is_left_out_is_named(source):
    result = preview(source(("FooSpec", "Size int"), ("Plugin", "A Inner"), ("Inner", "A int")))
    assert kinds(result) == ["Foo"]
    assert only(result, "type-left-out").message.startswith("Plugin, Inner are left out")
    assert [each["code"] for each in result.to_json()["coverage"]["skipped"]] == ["type-left-out"]


def test_a_type_beside_a_real_kind_is_named_and_its_list_is_not():
    types = struct("Spec") + struct("WidgetList", "Items []Widget") + struct("Plugin", "A int")
    result = preview({"types.go": go_file(types)})
    assert only(result, "type-left-out").message.startswith("Plugin is left out")


@languages
def test_a_whole_program_with_no_kind_makes_none(source):
    ((name, text),) = source(("Settings", "Size int")).items()
    with pytest.raises(InputError, match="given alone"):
        preview({f"a/{name}": text, f"b/{name}": text})


@pytest.mark.parametrize(
    "files",
    [
        go(("Plugin", "Config map[string]interface{}")),
        go(("Plugin", "Config lib.Missing")),
        go(("Plugin", "Ratio float64")),
        {"types.go": "type Plugin struct {\n\tUntagged int\n}\n"},
        {"types.go": "// +kubebuilder:validation:MinProperties=x\n" + struct("Plugin", "A int")},
        python(("Plugin", "Config Missing")),
        python(("Plugin", "Config Callable")),
        {"models.py": "class Plugin(Missing, BaseModel):\n    size: int\n"},
    ],
)
def test_a_draft_says_that_the_source_generates_no_such_crd(files):
    result = preview(files)
    answer, text = result.to_json(), result.to_yaml()
    assert (answer["passed"], list(answer["not_generated"])) == (False, ["plugins.example.com"])
    assert text.startswith("# This source generates no such CRD: plugins.example.com.")
    assert VERSION_ANNOTATION not in text
    (saved,) = read_documents(text, "")
    assert why_not_generated(saved.value).startswith("This source generates no such CRD.")


def test_only_the_crds_that_have_the_fault_are_drafts():
    types = [("ASpec", "Part Inner"), ("BSpec", "Part Inner"), ("CSpec",), ("Inner", "Data any")]
    result = preview(go(*types))
    assert list(result.not_generated) == ["as.example.com", "bs.example.com"]
    assert list(result.crds[2]["metadata"]["annotations"]) == [VERSION_ANNOTATION]


def test_a_crd_that_is_generated_and_that_the_server_refuses_is_no_draft():
    unique = "// +kubebuilder:validation:UniqueItems=true\n\tTags"
    answer = preview({"a.go": struct("Plugin", "Tags []int").replace("Tags", unique)}).to_json()
    assert (answer["passed"], answer["not_generated"]) == (False, {})
