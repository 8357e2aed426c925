import pytest

from explorer.catalog.importing import Request, import_files
from explorer.catalog.kind_search import search_kinds
from explorer.catalog.kinds import kinds_in
from explorer.catalog.lookup import CATALOG
from explorer.catalog.search import FieldSearch
from explorer.services.fields import FieldsRequest, fields
from schemas.index.query import FieldQuery, MarkerFilter, find_fields
from schemas.loaders import load
from tests.samples import STRING, WIDGET, crd, crd_yaml, inputs, obj, of_kind

MERGED = {
    "type": "array",
    "x-kubernetes-patch-strategy": "merge,retainKeys",
    "x-kubernetes-patch-merge-key": "port",
}
FILES = {
    "widget.yaml": WIDGET,
    "gadget.json": crd(a={"description": "Sized 100% by a widget."}, sizes=STRING, widget=STRING),
    "rack.json": crd("AWidgetRack", deep=obj(size=STRING)),
    "api.json": {"definitions": {"Pod": of_kind("Pod", obj(volumes=MERGED), "")}},
}


def marker(*written):
    return FieldQuery(markers=tuple(map(MarkerFilter.parse, written)))


@pytest.fixture
def found(store):
    """What a query finds, having checked that the engine and the database agree on it."""
    store(FILES)

    def search(query):
        in_memory = [field.to_json() for field in find_fields(load(inputs(FILES)).kinds, query)[0]]
        assert list(FieldSearch(query)) == [
            row | {"source": "demo", "release": "default"} for row in in_memory
        ]
        return [f"{row['kind']}.{row['path']}" for row in in_memory]

    return search


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (marker("list-type"), ["Widget.spec.args", "Widget.spec.ports"]),
        (marker("x-kubernetes-list-type=atomic"), ["Widget.spec.args"]),
        (marker("list-map-keys=protocol"), ["Widget.spec.ports"]),
        (marker("list-map-keys=port,protocol"), ["Widget.spec.ports"]),
        (marker("patch-strategy=retainKeys"), ["Pod.volumes"]),
        (marker("preserve-unknown-fields=true", "embedded-resource"), ["Widget.spec.manifests[]"]),
        (marker("validations=self.size <= 9"), ["Widget.spec"]),
        (marker("list-type=set"), []),
        (FieldQuery(implied=(MarkerFilter("list-type", "map"),)), ["Pod.volumes"]),
        (FieldQuery(key="port"), ["Pod.volumes", "Widget.spec.ports"]),
        (FieldQuery(type="int-or-string"), ["Widget.spec.ports[].port"]),
        (FieldQuery(kind="WD", api_version="v1beta1"), ["Widget.spec", "Widget.spec.size"]),
        (FieldQuery(api_version="example.com/v1", path="spec.size"), ["Widget.spec.size"]),
        (FieldQuery(kind="dget"), []),
        (FieldQuery(search="100%"), ["Gadget.a"]),
        (FieldQuery(search="s_ze"), []),
        (FieldQuery(search="wd.spec.ports.port"), ["Widget.spec.ports[].port"]),
        (FieldQuery(search="ports[].proto"), ["Widget.spec.ports[].protocol"]),
        (FieldQuery(search="widgets CHART"), ["Widget.spec.values"]),
    ],
)
def test_filters(found, query, expected):
    assert found(query) == expected


def test_an_exact_field_name_ranks_above_part_of_one_and_above_a_description(found):
    assert found(FieldQuery(search="size")) == [
        *("AWidgetRack.deep.size", "Widget.spec.size", "Widget.spec.size"),
        *("Gadget.sizes", "Gadget.a"),
    ]


@pytest.mark.parametrize(
    ("search", "first"),
    [("Widget", "Widget.spec"), ("wd", "Widget.spec"), ("widget", "Gadget.widget")],
)
def test_an_exact_name_comes_first(found, search, first):
    assert found(FieldQuery(search=search))[0] == first


@pytest.mark.parametrize("search", ["widget", "widgets", "wd", "widgets.example.com"])
def test_kinds_are_found_by_plural_and_short_name_first(store, search):
    store(FILES)
    assert str(search_kinds(kinds_in(), search)[0]) == "example.com/v1/Widget"


def test_each_facet_count_is_what_choosing_it_finds(store):
    frozen = {"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]}
    store(FILES | {"vault.yaml": crd_yaml("Vault", spec=frozen)})
    facets = FieldSearch(FieldQuery()).facets()
    narrowed = {
        "immutable": lambda value: FieldSearch(FieldQuery(immutable=value == "true")),
        "marker": lambda value: FieldSearch(marker(value)),
        "implied": lambda value: FieldSearch(FieldQuery(implied=(MarkerFilter.parse(value),))),
        "merge": lambda value: FieldSearch(FieldQuery(merge=(value,))),
        "source": lambda value: FieldSearch(FieldQuery(), [value]),
    }
    for name, choices in facets.items():
        assert choices
        for choice in choices:
            search = narrowed.get(
                name, lambda value, name=name: FieldSearch(FieldQuery(**{name: value}))
            )
            assert search(choice["value"]).count() == choice["count"], (name, choice)


def test_an_empty_search_suggests_the_nearest_names(widgets):
    found = fields(FieldsRequest(kind="Wiget", marker=["list-typ"]), CATALOG)
    said = " ".join(finding.message for finding in found.findings)
    assert "Did you mean list-type?" in said and "Did you mean Widget?" in said


@pytest.mark.parametrize("search", ["überGröße", "ÜBERGRÖ", "ÉCLAIR", "apiVersion: a.io/v1"])
def test_kinds_are_found_in_any_case_and_by_api_version(db, search):
    odd = crd("Übergröße", "a.io")
    odd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] = "An éclair."
    import_files(Request(inputs({"a.json": odd, "b.json": crd()}), "odd", "1"))
    assert [row.name for row in search_kinds(kinds_in(["odd"]), search)] == ["Übergröße"]


def test_kinds_are_in_the_engines_order_on_every_database(db):
    files = inputs({f"{n}.json": crd(name) for n, name in enumerate(("Ab", "Éa", "A", "Z", "A-c"))})
    import_files(Request(files, "odd", "1"))
    expected = [kind.name for kind in load(files).kinds]
    assert [row.name for row in search_kinds(kinds_in(["odd"]), "")] == expected
