import pytest

from schemas.documents import read_documents
from schemas.fixes import apply_fix
from schemas.generators.advice.free_form import FREE_FORM_OPTIONS
from schemas.generators.options import PreviewOptions
from tests.environment import ROOT, shared
from tests.generators.advice.cases import advice, go_file, settled, way_file
from tests.generators.previews import preview, schema

LOOSE = {"types.go": go_file('type Spec struct {\n\tValues map[string]any `json:"values"`\n}\n')}
# Both generators succeed on these, and data is still refused or lost.
LOSSY = {"rawmessage", "rawmessage-preserve", "unstructured-slice", "named-unstructured-deepcopy"}
ways = pytest.mark.parametrize("way", FREE_FORM_OPTIONS, ids=lambda way: way.name)


@ways
def test_a_way_has_the_schema_that_the_preview_makes(way):
    assert schema(preview({"types.go": way_file(way)}), "spec.values") == way.schema


@ways
def test_the_fix_for_a_way_gives_its_schema(way):
    (finding,) = advice(LOOSE)
    (fix,) = [each for each in finding.fixes if each.way == way.name]
    made = schema(preview(apply_fix(LOOSE, fix)), "spec.values")
    assert made == way.schema


@ways
def test_the_manual_describes_each_way(way):
    assert way.title in (ROOT / "docs/free-form.md").read_text(encoding="utf-8")


def test_advice_agrees_with_what_the_generators_did_on_the_known_shapes():
    folder = shared("cases/go")
    (outcomes,) = read_documents((folder / "expected.yaml").read_text(), "expected.yaml")
    options = PreviewOptions("0.21")
    for name, outcome in outcomes.value.items():
        files = {"types.go": (folder / f"{name}.go").read_text()}
        faults = [each for each in advice(files, options=options) if each.severity != "info"]
        told = " ".join(each.message.lower() for each in faults)
        assert ("deep-copy generation" in told) is (outcome["deepcopy"] == "fails"), name
        assert any(f.severity == "error" for f in faults) is (outcome["crd"] == "fails"), name
        assert bool(faults) is ("fails" in outcome.values() or name in LOSSY), name
        assert all(each.fixes for each in faults), name
        assert preview(settled(files)).crds, name


@pytest.mark.parametrize("methods", ["", "func (Values) Get() {}\n"])
def test_a_list_of_go_maps_stays_unchecked_only_where_no_other_way_is_left(methods):
    types = 'type Spec struct {\n\tF []Values `json:"f"`\n}\ntype Values map[string]any\n'
    findings = advice({"types.go": go_file(types + methods)})
    titles = [fix.title for each in findings for fix in each.fixes if fix.way == "schemaless-map"]
    assert ["no longer checks" in title for title in titles] == ([True] if methods else [])
