"""Which rules a review runs, and how their problems become findings."""

import subprocess
import sys

import pytest

from schemas.documents import write_yaml
from schemas.lint.selection import is_lint_code, select_rules
from schemas.linting.prover import DryRunProver
from tests.generators.advice.cases import go_file
from tests.generators.previews import preview
from tests.lint.cases import fixed, lint_files, linted
from tests.lint.harm_cases import IMMUTABLE, RULES, STRING, Case, obj, patterned, version

SHARED = go_file(
    'type Spec struct {\n\tA Part `json:"a"`\n\tB []Part `json:"b"`\n}\n\n'
    "type Part struct {\n\t// A code.\n\t// +kubebuilder:validation:Pattern=[a-z]+\n"
    '\tCode string `json:"code"`\n}\n'
)
LOOSE = Case("loose", None, [patterned("[a-z]+")]).files


def codes(*select, ignore=()):
    return {each.CODE.name for each in select_rules(select, ignore)}


def as_yaml(files):
    return {"crd.yaml": write_yaml(preview(files).crds[0])}


def test_style_runs_only_when_it_is_selected():
    assert {"pattern-unanchored", "object-emptied"} <= codes()
    assert "list-type-missing" not in codes()
    assert codes("list-type-missing") == codes() | {"list-type-missing"}
    assert codes("style") >= codes("list-type-missing")


def test_a_code_counts_for_more_than_its_group():
    assert codes("pattern-unanchored", ignore=["harm"]) == {"pattern-unanchored"}
    assert "list-type-missing" not in codes("style", ignore=["list-type-missing"])


def test_a_rule_that_varies_by_release_is_left_to_check():
    assert not is_lint_code("format-ignored")
    assert "format-ignored" not in codes("format-ignored")


def test_check_loads_no_rule_of_a_review():
    program = (
        "import sys; from schemas.lint import runner; runner._checks(True); "
        "print([x for x in sys.modules if 'rules.harm_' in x or x.endswith('lint.proofs')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


@pytest.mark.parametrize("written", [dict, as_yaml])
def test_a_shared_type_is_one_finding_whose_fix_mends_each_use(written):
    files = written({"types.go": SHARED})
    ((finding, places),) = linted(files).findings
    assert [each.path for each in places] == ["spec.a.code", "spec.b[].code"]
    assert lint_files(fixed(files, finding)) == []


@pytest.mark.parametrize("written", [dict, as_yaml])
def test_what_is_inside_kubernetes_types_is_only_counted(written):
    source = go_file('type Spec struct {\n\tPod corev1.PodSpec `json:"pod"`\n}\n')
    result = linted(written({"types.go": source}))
    assert result.findings == []
    assert result.in_other_types["metadata-loses-labels"] == 1


def test_no_proof_is_built_for_what_is_not_shown(monkeypatch):
    monkeypatch.delattr(DryRunProver, "sample")
    assert linted(LOOSE, wanted=lambda placed: False).findings == []
    assert len(linted(LOOSE, with_proofs=False).findings) == 1


def test_a_finding_with_no_valid_object_says_that_it_is_not_proved():
    spec = obj(a=STRING | {"pattern": "[a-z]+"}) | {RULES: [{"rule": "false"}]}
    (finding,) = lint_files(Case("never", None, [version(spec)]).files)
    assert finding.proof is None
    assert "not proved" in finding.message


def test_a_schema_with_an_anchor_is_not_edited():
    text = LOOSE["crd.yaml"].replace(" a:\n", " a: &name\n")
    (finding,) = lint_files({"crd.yaml": text})
    assert [fix.edits for fix in finding.fixes] == [()]


@pytest.mark.parametrize(
    "schema",
    [
        STRING | {"pattern": "[a-z]+("},
        STRING | {"pattern": 3},
        IMMUTABLE | {"type": "text"},
        obj(a=IMMUTABLE) | {RULES: [{"rule": "self.("}]},
        {"type": "array", "items": [IMMUTABLE]},
        obj(a=STRING) | {"definitions": {"x": IMMUTABLE}, "dependencies": {"a": IMMUTABLE}},
        {"$ref": "#/nowhere", "pattern": "[a-z]+"},
    ],
)
def test_a_crd_that_the_server_refuses_gets_no_error_from_lint(schema):
    findings = lint_files(Case("refused", None, [version(obj("b", b=schema))]).files)
    assert {each.severity for each in findings} <= {"warning"}


def test_a_field_that_is_added_to_one_of_kubernetes_types_is_the_authors():
    source = go_file(
        'type Spec struct {\n\tPod Pod `json:"pod"`\n}\n\n'
        'type Pod struct {\n\tcorev1.PodSpec `json:",inline"`\n'
        '\t// +kubebuilder:validation:Pattern=[a-z]+\n\tCode string `json:"code"`\n}\n'
    )
    assert [each.path for each in lint_files(as_yaml({"types.go": source}))] == ["spec.pod.code"]
