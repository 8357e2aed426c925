"""One rule serves CRDs, Go and Python."""

import sys

import pytest

from schemas.check.crds import check_crd
from schemas.documents import Document
from schemas.fixes import apply_fix
from schemas.generators.verdicts import with_verdicts
from schemas.lint import rules, runner, selection
from schemas.lint.selection import rule_codes, select_rules
from scripts.findings_doc import codes_by_area
from tests.generators.advice.cases import go_file
from tests.generators.previews import only, preview

V = "+kubebuilder:validation:"
NEW_RULE = """\
from schemas.findings import Code
from schemas.lint.runner import Replacement

CODE = Code("limit-odd", "warning", "A reason.")


def check(version):
    for field in version.of_type("string"):
        if field.keywords.get("maxLength") == 7:
            yield version.field_problem(CODE, "Seven.", field, "maxLength", fix=Replacement(8))
"""


def go(marker, go_type="string"):
    return {
        "types.go": go_file(f'type Spec struct {{\n\t// {marker}\n\tF {go_type} `json:"f"`\n}}\n')
    }


def python(marker):
    return {"a.py": f"class GadgetSpec(BaseModel):\n    # {marker}\n    f: str\n"}


def line_of(finding, files):
    return files[finding.file].split("\n")[finding.line - 1]


def checked(result):
    return [each.code.name for each in check_crd(Document(result.crds[0], "")).findings]


@pytest.mark.parametrize("source", [go, python])
@pytest.mark.parametrize(
    ("marker", "code"), [(f"{V}Enum=1;2", "no-valid-value"), (f"{V}Format=url", "format-ignored")]
)
def test_a_preview_says_at_the_marker_what_check_says_of_its_crd(source, marker, code):
    files = source(marker)
    result = with_verdicts(preview(files))
    assert line_of(only(result, code), files).endswith(marker)
    assert checked(result) == [code]


def test_a_type_that_two_fields_share_is_reported_once():
    fields = '\tA Name `json:"a"`\n\tB []Name `json:"b"`\n'
    types = f"type Spec struct {{\n{fields}}}\n\n// {V}Enum=1;2\ntype Name string\n"
    result = with_verdicts(preview({"types.go": go_file(types)}))
    assert only(result, "no-valid-value").path == "spec.a"


@pytest.mark.parametrize(
    ("markers", "is_refused"),
    [
        (f"{V}Format=date\n\t// +kubebuilder:default=soon", True),
        (f'{V}Format=duration\n\t// +kubebuilder:default="1 day"', False),
    ],
)
def test_a_default_marker_is_judged_by_the_validator(markers, is_refused):
    result = preview(go(markers))
    assert ("default-refused" in [each.code.name for each in result.findings]) == is_refused
    assert ("crd-default" in checked(result)) == is_refused


def test_the_server_takes_any_default_below_a_map():
    item = '\t// +kubebuilder:default=a\n\tN int32 `json:"n,omitempty"`\n'
    spec = 'type Spec struct {\n\tF map[string]Item `json:"f"`\n}\n'
    types = f"{spec}\ntype Item struct {{\n{item}}}\n"
    result = with_verdicts(preview({"types.go": go_file(types)}))
    assert checked(result) == []
    assert [each.message for each in result.findings if each.severity == "error"] == []


@pytest.fixture
def new_rule(tmp_path, monkeypatch):
    (tmp_path / "limit_odd.py").write_text(NEW_RULE)
    monkeypatch.setattr(rules, "__path__", [*rules.__path__, str(tmp_path)])
    caches = runner._checks, selection._modules
    for each in caches:
        each.cache_clear()
    yield
    for each in caches:
        each.cache_clear()
    sys.modules.pop(f"{rules.__name__}.limit_odd", None)


@pytest.mark.parametrize("source", [go, python])
def test_a_new_rule_takes_one_file(new_rule, source):
    files = source(f"{V}MaxLength=7")
    result = with_verdicts(preview(files))
    finding = only(result, "limit-odd")
    assert line_of(finding, files).endswith("MaxLength=7")
    assert [fix.title for fix in finding.fixes] == [f"Write {V}MaxLength=8"]
    assert checked(result) == ["limit-odd"]


def test_each_rule_is_named_after_its_code_and_is_documented():
    documented = [code for codes in codes_by_area().values() for code in codes]
    modules = {*select_rules(["style"]), *selection.everyday_rules()}
    assert sorted(each.CODE.name for each in modules) == sorted(rule_codes())
    for module in modules:
        assert module.__name__.endswith(module.CODE.name.replace("-", "_"))
        assert module.CODE in documented


@pytest.mark.parametrize(
    "marker",
    [
        "resource:scope=cluster",
        "resource:shortName=a;WD",
        'printcolumn:name=A,type=bool,JSONPath=".spec"',
        "subresource:scale:specpath=spec.n,statuspath=.status.n",
    ],
)
def test_a_refused_argument_of_a_kind_is_said_once_and_its_fix_mends_it(marker):
    source = go("+optional")["types.go"]
    files = {"types.go": source.replace("type Widget", f"// +kubebuilder:{marker}\ntype Widget")}
    findings = with_verdicts(preview(files)).findings
    (error,) = [each for each in findings if each.severity == "error"]
    assert error.code.name == "kind-refused"
    assert line_of(error, files).endswith(marker)
    assert checked(preview(apply_fix(files, error.fixes[0]))) == []
