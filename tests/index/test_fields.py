import pytest

from schemas.findings import NotFound
from schemas.index.declared import declarations
from schemas.index.explain import explain, find_field
from schemas.index.spreadsheet import csv_lines
from schemas.index.target import InMemory, find_target
from tests.samples import PRESERVE, STRING, WIDGET, codes, crd, loaded, obj, of_kind, ref, rows

WIDGETS = loaded(WIDGET).kinds
ROWS = rows(WIDGETS[0])


def kind_with(**properties):
    return loaded(crd(**properties)).kinds[0]


def explained(target, api_version=""):
    return find_target(target, api_version, InMemory(WIDGETS)).to_json()


def test_a_row_for_each_property_and_each_marked_element():
    assert [path.removeprefix("spec") for path in ROWS] == [
        *("", ".args", ".extra", ".manifests", ".manifests[]", ".mode", ".ports"),
        *(".ports[].port", ".ports[].protocol", ".ports[].settings", ".size", ".tags", ".values"),
    ]
    assert ROWS["spec.ports"]["markers"] == {
        "list-type": "map",
        "list-map-keys": ["port", "protocol"],
    }
    assert (ROWS["spec.size"]["required"], ROWS["spec.mode"]["required"]) == (True, False)
    assert ROWS["spec.ports[].port"]["type"] == "int-or-string"


def test_nested_lists_maps_and_the_root():
    document = crd(a={"items": {"additionalProperties": obj(b=STRING) | PRESERVE}})
    document["spec"]["versions"][0]["schema"]["openAPIV3Schema"].update(PRESERVE)
    found = rows(loaded(document).kinds[0])
    assert list(found) == [".", "a", "a[]{}", "a[]{}.b"]
    assert found["a"]["type_label"] == "[]map[string]object"


def test_unknown_markers_are_kept_and_false_flags_are_not():
    field = {"x-kubernetes-novel": False, "x-kubernetes-int-or-string": False, "x-other": 1}
    assert rows(kind_with(a=field))["a"]["markers"] == {"novel": False}


def test_a_property_named_like_a_keyword_is_a_property():
    kind = kind_with(spec=obj(**{"properties": STRING, "$ref": STRING, "x-kubernetes-a": STRING}))
    assert [row["markers"] for row in rows(kind).values()] == [{}] * 4


def test_an_explicit_atomic_is_told_from_the_default():
    assert (ROWS["spec.args"]["markers"], ROWS["spec.args"]["implied"]) == (
        {"list-type": "atomic"},
        {},
    )
    assert ROWS["spec.tags"]["markers"] == {}
    assert ROWS["spec.tags"]["implied"] == {"list-type": {"value": "atomic", "from": "default"}}


def test_a_built_in_list_without_a_type_follows_its_patch_markers():
    merged = {"type": "array", "x-kubernetes-patch-strategy": "merge"}
    schema = obj(set=merged, map=merged | {"x-kubernetes-patch-merge-key": "name"})
    definitions = {"A": of_kind("Deployment", schema, "apps"), "B": of_kind("Rollout", schema)}
    found, custom = map(rows, loaded({"definitions": definitions}).kinds)
    assert [row["implied"] for row in custom.values()] == [{}, {}]
    assert all(row["implied"]["list-type"]["value"] == path for path, row in found.items())
    assert rows(kind_with(a=merged))["a"]["implied"]["list-type"]["value"] == "atomic"


def test_only_a_lists_items_inherit_preservation():
    kind = kind_with(
        list={"type": "array", "items": obj(inner=obj())} | PRESERVE,
        object=obj(inner=obj()) | PRESERVE,
    )
    items = find_field(kind, "list[]")
    assert items.node.markers == {}
    assert items.implied == {"preserve-unknown-fields": {"value": True, "from": "list"}}
    assert rows(kind)["list[].inner"]["implied"] == rows(kind)["object.inner"]["implied"] == {}
    assert "does not reach" in explain(find_field(kind, "object.inner"))["pruning"]


def test_a_crd_that_does_not_prune_passes_that_to_every_object():
    document = crd(spec=obj(size=STRING))
    document["spec"]["preserveUnknownFields"] = True
    found = rows(loaded(document).kinds[0])
    assert found["spec"]["implied"]["preserve-unknown-fields"]["from"] == "preserveUnknownFields"
    assert found["spec.size"]["implied"] == {}


@pytest.mark.parametrize(
    "target",
    [
        "Widget.spec.ports[].port",
        "wd.spec.ports.port",
        "WIDGETS.spec.ports.port",
        "widgets.example.com.spec.ports.port",
    ],
)
def test_explain_takes_kubectls_names_and_paths(target):
    assert explained(target)["path"] == "spec.ports[].port"


def test_explain_gives_constraints_children_and_the_chosen_version():
    assert explained("wd.spec.size")["constraints"] == {"default": 3, "minimum": 1}
    assert explained("wd.spec.size", "v1beta1")["type"] == "string"
    assert [child["name"] for child in explained("wd.spec.ports")["children"]] == [
        "port",
        "protocol",
        "settings",
    ]


def test_explain_falls_back_on_kubernetes_own_kinds():
    assert explained("svc.spec.ports")["markers"]["patch-merge-key"] == "port"
    assert explained("hpa")["version"] == "v2"
    assert explained("event")["group"] == ""
    assert (codes(explained("po")["findings"]), explained("wd")["findings"]) == (
        ["from-default-release"],
        [],
    )


def test_explain_says_when_other_groups_have_the_name():
    kinds = InMemory(loaded([crd("Cluster", "a.io"), crd("Cluster", "b.io")]).kinds)
    assert "also in b.io" in find_target("cluster", "", kinds).findings[0].message
    assert find_target("clusters.b.io", "", kinds).findings == []


def test_a_name_with_dots_in_it():
    kind = kind_with(a=obj(**{"b": obj(), "b.c/d": obj(e=STRING)}))
    assert find_field(kind, "a.b.c/d.e").node.type == "string"


@pytest.mark.parametrize(
    ("target", "api_version", "said"),
    [
        ("Wiget", "", "Did you mean Widget"),
        ("wd.spec.sise", "", "Did you mean size"),
        ("wd.spec.values.any", "", "would be kept"),
        ("wd", "v9", "but in example.com/v1, example.com/v1beta1"),
    ],
)
def test_a_wrong_name_gets_help(target, api_version, said):
    with pytest.raises(NotFound, match=said):
        explained(target, api_version)


def test_a_declaration_is_one_row_however_many_paths_reach_it():
    definitions = {
        "A": of_kind("A", obj(one=ref("Part"), two=ref("Part"))),
        "Part": obj(free=PRESERVE),
        "Unused": PRESERVE,
    }
    kinds = loaded({"definitions": definitions}).kinds

    def marked(found):
        return [(row["definition"], row["property"]) for row in found if row["markers"]]

    assert marked(declarations(kinds)) == [("Part", "free"), ("Unused", ".")]
    assert marked(declarations(kinds, reachable_only=True)) == [("Part", "free")]
    assert ("com.example.v1.Widget", "spec.manifests[]") in marked(declarations(WIDGETS))


def test_csv_cells_cannot_be_formulas():
    _, line = csv_lines([{"path": "=1+1", "markers": {"patch-merge-key": "@a,b"}}], ("path",))
    assert line.startswith("'=1+1,,\"'@a,b\",")
