import json
import random

import pytest

from schemas.builtin.kustomize import TABLE, stock_schema
from schemas.exports.patch_table import Options, Source, graph, patch_table, verify
from schemas.exports.sources import releases
from schemas.extensions import LIST_KEYS, LIST_TYPE, MAP_TYPE
from schemas.findings import InputError
from schemas.index.fields import index_kind
from scripts.kustomize_table import table_text
from tests.environment import shared
from tests.exports.tables import (
    MERGE_KEY,
    SET,
    STRATEGY,
    corpus,
    keyed,
    list_of,
    merged_by,
    python_module,
    source,
)
from tests.samples import STRING, WIDGET, codes, crd, loaded, obj, of_kind, ref

V1_34 = "openapi/kubernetes-v1.34.json"
BY_NAME = {"patch-strategy": "merge", "patch-merge-key": "name"}
CONTAINERS = "spec.template.spec.containers"


def answers(sources, options=None):
    """The look-up of a table that has been verified."""
    table = patch_table(sources, options)
    assert verify(table.document, sources, options).findings == []
    return python_module(table)["lookup"]


def test_only_marked_fields_and_the_way_to_them_are_kept():
    mine = source(
        Thing=of_kind("Thing", obj(spec=ref("Spec"), status=ref("Status")) | {"description": "A"}),
        Spec=obj(parts=merged_by("name"), size=STRING),
        Status=obj(ready=STRING),
    )
    assert patch_table([mine]).document["definitions"] == {
        "Spec": {"properties": {"parts": {"type": "array", STRATEGY: "merge", MERGE_KEY: "name"}}},
        "Thing": of_kind("Thing", {"properties": {"spec": ref("Spec")}}),
    }


def test_our_loader_reads_a_table_with_each_scope_and_it_reduces_to_itself():
    everywhere = crd("Zone")
    everywhere["spec"]["scope"] = "Cluster"
    sources = [Source(str(n), loaded(each).kinds) for n, each in enumerate((WIDGET, everywhere))]
    text = patch_table(sources).text()
    again = loaded(text, "table.json")
    assert again.findings == []
    assert [(kind.name, kind.version, kind.scope) for kind in again.kinds] == [
        ("Widget", "v1", "Namespaced"),
        ("Widget", "v1beta1", "Namespaced"),
        ("Zone", "v1", "Cluster"),
    ]
    assert patch_table([Source("again", again.kinds)]).text() == text


def test_the_order_of_the_input_changes_nothing():
    definitions = {
        "A": of_kind("A", obj(x=SET, y=ref("C"))),
        "B": of_kind("B", obj(z=ref("C"))),
        "C": obj(p=keyed("name"), q=SET),
    }
    shuffled = json.loads(
        json.dumps(definitions), object_pairs_hook=lambda pairs: dict(pairs[::-1])
    )
    for form in ("json", "go", "python"):
        one, other = (patch_table([source(**each)]).text(form) for each in (definitions, shuffled))
        assert one == other


def test_json_protobuf_and_v3_give_one_table():
    others = ("openapi/kubernetes-v1.34.pb", "openapi/kubernetes-v1.34-v3")
    wanted = patch_table([corpus(V1_34)]).document["definitions"]
    for path in others:
        assert patch_table([corpus(path)]).document["definitions"] == wanted


def test_the_default_table_of_v1_34_is_small_and_has_no_list_kinds():
    table = patch_table([corpus(V1_34)])
    assert table.sizes["after"] <= len(table.text()) < 100_000 < table.sizes["before"] / 9
    assert patch_table([corpus(V1_34)], Options(all_markers=False)).sizes["after"] < 55_000
    assert '"PodList"' not in table.text()
    lookup = answers([corpus(V1_34)], Options(list_kinds=True))
    assert lookup("v1", "PodList", "items[].spec.containers")["patch-merge-key"] == "name"


def test_atomic_lists_and_map_types_are_kept_by_default_and_always_beside_a_strategy():
    atomic = {LIST_TYPE: "atomic"}
    spec = obj(
        a=list_of(STRING) | atomic, b=obj() | {MAP_TYPE: "atomic"}, c=merged_by("x") | atomic
    )
    mine = [source(Thing=of_kind("Thing", spec))]
    few, every = answers(mine, Options(all_markers=False)), answers(mine)
    assert [len(few("example.com/v1", "Thing", name)) for name in "abc"] == [0, 0, 3]
    assert [len(every("example.com/v1", "Thing", name)) for name in "abc"] == [1, 1, 3]


def test_the_kustomize_option_drops_strategies_beside_a_ref():
    places = (
        ("apps/v1", "Deployment", "spec.strategy"),
        ("policy/v1", "PodDisruptionBudget", "spec.selector"),
    )
    full, dropped = answers([corpus(V1_34)]), answers([corpus(V1_34)], Options(kustomize_refs=True))
    assert [full(*place)["patch-strategy"] for place in places] == ["retainKeys", "replace"]
    assert [dropped(*place) for place in places] == [{}, {"map-type": "atomic"}]
    assert dropped("apps/v1", "Deployment", CONTAINERS)["patch-merge-key"] == "name"


def test_recursive_types_maps_and_dotted_names_are_answered():
    node = obj(children=merged_by("name", ref("Node")), **{"a.b": SET})
    spec = obj(tree=ref("Node"), plain=obj()) | {"additionalProperties": obj(tags=SET)}
    lookup = answers([source(Thing=of_kind("Thing", spec), Node=node)])

    def at(path):
        return lookup("example.com/v1", "Thing", path)

    assert at("tree" + ".children[]" * 50 + ".children") == BY_NAME
    assert at("{}.tags") == at("any.tags") == at(["tree", "a.b"]) == {"list-type": "set"}
    assert at("plain.tags") == at("[].tags") == at("tree.nothing.children") == at(".") == {}
    with pytest.raises(KeyError):
        lookup("v1", "Thing", ".")


def test_every_path_of_the_index_has_its_markers_in_the_python_table():
    options = Options(all_markers=True)
    lookup = python_module(patch_table([corpus(V1_34)], options))["lookup"]
    for kind in filter(options.covers, corpus(V1_34).kinds):
        for field in index_kind(kind)[0]:
            found = lookup(kind.api_version, kind.name, field.path)
            assert found == options.recorded(field.node.markers)


def test_united_sources_keep_each_field_and_report_conflicts_once():
    def release(name, **fields):
        kinds = {each: of_kind(each, obj(spec=ref("Spec"))) for each in ("A", "B")}
        return source(name, Spec=obj(**fields), **kinds)

    old = release("old", gone=SET, keys=merged_by("id"), unmarked=SET, typed=merged_by("name"))
    typed = merged_by("name") | {LIST_TYPE: "map", LIST_KEYS: ["name"]}
    new = release("new", come=SET, keys=merged_by("name"), unmarked=list_of(STRING), typed=typed)
    lookup, table = answers([old, new]), patch_table([old, new])
    assert all(lookup("example.com/v1", "B", f"spec.{x}") for x in ("gone", "come", "unmarked"))
    assert lookup("example.com/v1", "B", "spec.keys") == BY_NAME
    assert [(each.path, each.chosen, each.contradicts) for each in table.conflicts] == [
        ("spec.keys", "new", True),
        ("spec.typed", "new", False),
        ("spec.unmarked", "old", False),
    ]
    assert codes(table.findings)[:2] == ["table-conflict", "table-markers-added"]
    assert "patch-merge-key=id in old" in table.findings[0].message


def test_a_conflict_of_scope_is_reported():
    everywhere = crd()
    everywhere["spec"]["scope"] = "Cluster"
    table = patch_table([Source("a", loaded(crd()).kinds), Source("b", loaded(everywhere).kinds)])
    assert codes(table.findings) == ["table-conflict"]
    assert python_module(table)["scope"]("example.com/v1", "Gadget") == "Cluster"


def test_the_newest_release_wins_in_any_order():
    both = releases(["1.36", "v1.25.3"])
    lookup = answers(both)
    assert lookup("v1", "Pod", "metadata.finalizers")["list-type"] == "set"
    assert lookup("autoscaling/v2beta2", "HorizontalPodAutoscaler", "metadata.finalizers")
    assert patch_table(both).text() == patch_table(both[::-1]).text()


@pytest.mark.parametrize("follow", ["", "1.27"])
def test_one_release_decides_even_where_it_has_dropped_a_marker(follow):
    place = "apps/v1", "Deployment", "spec.selector.matchExpressions[].key"
    both = releases(["v1.28", "1.27", "1.28"], follow)
    table = patch_table(both)
    assert answers(both)(*place) == answers(releases([follow or "1.28"]))(*place)
    assert ("patch-strategy" in answers(both)(*place)) == bool(follow)
    assert {each.chosen for each in table.conflicts} == {f"Kubernetes {follow or '1.28'}"}
    assert verify(table.document, both).passed


def test_a_document_that_two_sources_hold_is_weighed_once():
    once, again = (Source(name, loaded(WIDGET).kinds) for name in "ab")
    assert patch_table([once, again]).sizes == patch_table([once]).sizes


def test_unrelated_definitions_of_one_name_stay_apart():
    one = source("one", A=of_kind("A", obj(spec=ref("Spec"))), Spec=obj(x=SET))
    other = source("other", B=of_kind("B", obj(spec=ref("Spec"))), Spec=obj(y=SET))
    lookup = answers([one, other])
    found = [bool(lookup("example.com/v1", kind, f"spec.{x}")) for kind in "AB" for x in "xy"]
    assert found == [True, False, False, True]


def test_a_supplied_definition_overrides_the_built_in_one_wherever_it_is_used():
    containers = merged_by("image", ref("io.k8s.api.core.v1.Container"))
    sources = [source(**{"io.k8s.api.core.v1.PodSpec": obj(containers=containers)})]
    sources.append(Source.kubernetes("1.36"))
    lookup = answers(sources)
    assert lookup("apps/v1", "Deployment", CONTAINERS)["patch-merge-key"] == "image"
    assert lookup("v1", "Pod", "spec.volumes") == {}
    assert lookup("v1", "Pod", "spec.containers[].env")["patch-merge-key"] == "name"
    assert codes(patch_table(sources).findings) == ["table-override"]


def test_a_supplied_kind_overrides_the_built_in_one():
    sources = [Source.kubernetes("1.36"), source(Mine=of_kind("Job", obj(tags=SET), "batch"))]
    lookup = answers(sources)
    assert lookup("batch/v1", "Job", "tags")
    assert not lookup("batch/v1", "Job", CONTAINERS)
    assert "Job (batch/v1)" in patch_table(sources).findings[0].message


def test_types_that_double_at_each_level_stay_small():
    levels = {f"L{n}": obj(a=ref(f"L{n + 1}"), b=ref(f"L{n + 1}")) for n in range(300)}
    mine = [source(Thing=of_kind("Thing", obj(a=ref("L0"))), L300=SET, **levels)]
    assert answers(mine)("example.com/v1", "Thing", ["a", *"ab" * 150]) == {"list-type": "set"}


def test_too_many_types_meet_a_limit(monkeypatch):
    monkeypatch.setattr(graph, "MOST_NODES", 3)
    with pytest.raises(InputError, match="more than 3 distinct types"):
        patch_table([Source("widget", loaded(WIDGET).kinds)])


@pytest.mark.parametrize("package", ["", "func", "a-b", "x\nimport", "1a"])
def test_a_bad_package_name_is_refused(package):
    with pytest.raises(InputError, match="Go package"):
        patch_table([source(A=of_kind("A", obj()))]).text("go", package)


def random_schema(rng, depth):
    markers = rng.choice(
        [{}] * 5
        + [{LIST_TYPE: "set"}, {LIST_TYPE: "atomic"}, {STRATEGY: "merge"}, {MAP_TYPE: "atomic"}]
        + [{LIST_KEYS: "malformed", STRATEGY: 1}, {STRATEGY: "merge", MERGE_KEY: rng.choice("ab")}]
    )
    other = ref(rng.choice("ABCDE"))
    if depth == 0:
        return rng.choice([STRING, other, {"allOf": [other]}, {}]) | markers
    fields = obj(**{x: random_schema(rng, depth - 1) for x in rng.sample("abc", rng.randint(1, 3))})
    below = random_schema(rng, depth - 1)
    forms = [fields, fields, list_of(below), {"additionalProperties": below}, other]
    forms += [fields | {"additionalProperties": below}, {"allOf": [other, fields]}, other | fields]
    return rng.choice(forms) | markers


def random_source(rng, name):
    definitions = {each: random_schema(rng, 2) for each in "ABCD"}
    for each in rng.sample("ABC", 2):
        definitions[each] = of_kind(each, definitions[each])
    return source(name, **definitions)


@pytest.mark.parametrize("seed", range(6))
def test_random_sources_give_tables_that_verify(seed):
    rng = random.Random(seed)
    for _ in range(25):
        sources = [random_source(rng, str(n)) for n in range(rng.randint(1, 2))]
        if rng.random() < 0.3:
            override = {rng.choice("BCDE"): random_schema(rng, 2) | {"type": "object"}}
            sources[:1] = Source("0", sources[0].kinds, builtin=True), source(**override)
        options = Options(all_markers=rng.random() < 0.5, kustomize_refs=rng.random() < 0.3)
        document = json.loads(patch_table(sources, options).text())
        assert verify(document, sources, options).findings == []


def test_the_stock_table_is_what_the_script_gives():
    document = shared("corpus/openapi/kubernetes-v1.21.2.pb")
    assert TABLE.read_text(encoding="utf-8") == table_text(document)


def test_the_stock_table_has_both_key_sets_of_a_service():
    ports = stock_schema()["definitions"]["io.k8s.api.core.v1.ServiceSpec"]["properties"]["ports"]
    assert (ports[MERGE_KEY], ports[LIST_KEYS]) == ("port", ["port", "protocol"])
