"""Faults that were reported against other tools, each as a small input with the right result."""

from schemas.findings import has_errors
from schemas.fixes import apply_fix
from tests.generators.advice.cases import go_file
from tests.generators.previews import only, preview, schema

ITEM = 'type Item struct {\n\tName string `json:"name"`\n}\n'


def spec(field, *markers, beside=""):
    comments = "".join(f"\t// {marker}\n" for marker in markers)
    return {
        "types.go": go_file(f'type Spec struct {{\n{comments}\tF {field} `json:"f"`\n}}\n{beside}')
    }


def test_patch_markers_emit_nothing_and_a_map_list_is_the_fix():
    files = spec("[]Item", "+patchStrategy=merge", "+patchMergeKey=name", beside=ITEM)
    result = preview(files)
    assert set(schema(result, "spec.f")) == {"type", "items"}
    finding = only(result, "patch-marker-ignored")
    assert (finding.severity, finding.path) == ("warning", "spec.f")

    mended = schema(preview(apply_fix(files, finding.fixes[0])), "spec.f")
    assert mended["x-kubernetes-list-type"] == "map"
    assert mended["x-kubernetes-list-map-keys"] == ["name"]


def test_raw_message_with_the_preserve_marker_is_a_base64_string():
    result = preview(spec("json.RawMessage", "+kubebuilder:pruning:PreserveUnknownFields"))
    assert schema(result, "spec.f")["format"] == "byte"
    finding = only(result, "raw-message-is-base64")
    assert finding.severity == "warning"
    assert "base64 string" in finding.message


def test_a_struct_that_holds_a_slice_of_itself_is_named_and_is_not_valid():
    node = 'type Node struct {\n\tChildren []Node `json:"children"`\n}\n'
    result = preview(spec("Node", beside=node))
    finding = only(result, "recursive-type")
    assert "Node -> Node" in finding.message
    assert finding.path == "spec.f.children[]"
    assert has_errors(result.findings)


def test_unique_items_is_an_error_and_a_set_is_the_fix():
    files = spec("[]string", "+kubebuilder:validation:UniqueItems=true")
    finding = only(preview(files), "unique-items-refused")
    assert finding.severity == "error"
    assert apply_fix(files, finding.fixes[0]) == spec("[]string", "+listType=set")


def test_an_optional_pydantic_field_is_a_plain_optional_string():
    source = (
        "from typing import Optional\nfrom pydantic import BaseModel\n\n"
        "class NoteSpec(BaseModel):\n    note: Optional[str] = None\n"
    )
    found = schema(preview({"models.py": source}), "spec")
    assert found == {"type": "object", "properties": {"note": {"type": "string"}}}
