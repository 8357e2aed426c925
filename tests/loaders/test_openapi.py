import pytest

from schemas import limits
from schemas.builtin.releases import RELEASES
from schemas.findings import InputError, NotFound
from schemas.index.explain import find_field
from schemas.index.fields import index_kind
from schemas.loaders import kubernetes_file, load
from tests.samples import STRING, codes, inputs, loaded, obj, of_kind, ref, rows

ATOMIC = {"x-kubernetes-map-type": "atomic"}
RETAIN = {"x-kubernetes-patch-strategy": "retainKeys"}


def thing(definitions=(), **properties):
    all_definitions = {"Thing": of_kind("Thing", obj(**properties)), **dict(definitions)}
    return loaded({"definitions": all_definitions}, "api.json")


WRAPPED = [
    ref("Part"),
    {"allOf": [ref("Part")]},
    {"allOf": [ref("Part"), {"title": "A part"}]},
    {"anyOf": [ref("Part"), {"type": "null"}]},
]


@pytest.mark.parametrize("reference", WRAPPED)
def test_a_wrapped_reference_shows_its_cycle_or_that_it_dangles(reference):
    assert rows(thing({"Part": obj(again=reference)}, part=ref("Part")).kinds[0])["part.again"][
        "recursive"
    ]
    assert rows(thing(part=reference).kinds[0])["part"]["type"] == "unknown"


def test_a_property_that_several_parts_declare_has_what_each_says():
    base = obj(spec=obj(a=STRING) | {"required": ["a"]}, sort=STRING)
    child = {"allOf": [ref("Base"), obj(spec=obj(b=STRING), sort={"enum": ["x"]})]}
    either = {"oneOf": [obj(v=STRING), obj(v={"type": "boolean"})]}
    found = rows(thing({"Base": base}, child=child, either=either).kinds[0])
    assert (found["child.spec.a"]["required"], found["child.spec.b"]["required"]) == (True, False)
    assert (found["child.sort"]["type"], found["either.v"]["type"]) == ("string", "boolean|string")


def test_a_chain_of_references_is_followed_only_so_deep():
    chain = {f"L{n}": obj(a=ref(f"L{n + 1}")) for n in range(limits.NESTING + 9)}
    assert codes(index_kind(thing(chain, top=ref("L0")).kinds[0])[1]) == ["index-shallow"]


@pytest.mark.parametrize("reference", WRAPPED)
def test_markers_beside_a_reference_join_those_of_its_target(reference):
    part = obj(name=STRING) | ATOMIC | {"description": "far"}
    (kind,) = thing({"Part": part}, part=reference | RETAIN | {"description": "near"}).kinds
    assert rows(kind)["part"]["markers"] == {"patch-strategy": "retainKeys", "map-type": "atomic"}
    assert (rows(kind)["part"]["type_label"], list(rows(kind))) == ("Part", ["part", "part.name"])
    assert find_field(kind, "part").node.description == "near"


def test_a_cycle_is_marked_where_it_closes_and_can_still_be_followed():
    node = obj(name=STRING, below={"type": "array", "items": ref("Node")}, top=ref("Thing"))
    (kind,) = thing({"Node": node}, node=ref("Node"), other=ref("Node")).kinds
    recursive = [path for path, row in rows(kind).items() if row["recursive"]]
    assert recursive == ["node.below", "node.top", "other.below", "other.top"]
    assert len(rows(kind)) == 8
    assert find_field(kind, "node.below.below.name").path == "node.below[].below[].name"


@pytest.mark.parametrize(
    "loop",
    [
        ref("Loop"),
        {"allOf": [ref("Loop")]},
        {"type": "array", "items": ref("Loop")},
        {"items": ref("Loop"), "additionalProperties": ref("Loop")},
        obj(again={"allOf": [ref("Loop"), obj()]}),
        {"oneOf": [STRING, {"type": "array", "items": ref("Loop")}]},
        {"allOf": [obj(again=ref("Loop")), obj(again=ref("Loop"))]},
    ],
)
def test_every_sort_of_cycle_ends(loop):
    assert 1 <= len(rows(thing({"Loop": loop}, loop=ref("Loop")).kinds[0])) <= 3


@pytest.mark.parametrize(
    "target",
    [
        "#/definitions/Gone",
        "other.json#/a",
        "#/definitions/Thing/x-kubernetes-group-version-kind/" + "9" * 5000,
    ],
    ids=range(3),
)
def test_a_dangling_reference_is_reported_with_its_line(target):
    result = thing(part={"$ref": target})
    assert [(each.code.name, each.line) for each in result.findings] == [("dangling-reference", 7)]
    assert rows(result.kinds[0])["part"]["type"] == "unknown"


def test_references_that_double_are_indexed_shallowly_with_a_warning(monkeypatch):
    monkeypatch.setattr(limits, "FIELDS_PER_KIND", 1000)
    levels = {f"L{n}": obj(a=ref(f"L{n + 1}"), b=ref(f"L{n + 1}")) for n in range(40)}
    (kind,) = thing(levels | {"L40": STRING}, top=ref("L0")).kinds
    fields, findings = index_kind(kind)
    assert ([field.path for field in fields], codes(findings)) == (["top"], ["index-shallow"])
    assert find_field(kind, "top" + ".a" * 40).node.type == "string"


def test_scope_and_plural_come_from_the_paths():
    def served(kind):
        key = {"group": "example.com", "version": "v1", "kind": kind}
        return {"get": {"x-kubernetes-group-version-kind": key}, "parameters": []}

    document = {
        "swagger": "2.0",
        "paths": {
            "/apis/example.com/v1/namespaces/{namespace}/mice/{name}": served("Mouse"),
            "/apis/example.com/v1/mice": served("Mouse"),
            "/apis/example.com/v1/worlds/{name}": served("World"),
        },
        "definitions": {name: of_kind(name, obj()) for name in ("Mouse", "World", "Zebra")},
    }
    assert [(kind.scope, kind.plural) for kind in loaded(document).kinds] == [
        ("Namespaced", "mice"),
        ("Cluster", "worlds"),
        (None, ""),
    ]


def test_a_document_without_kinds_is_browsed_by_its_named_schemas():
    cat, pet = loaded("""
        openapi: 3.0.3
        components:
          schemas:
            Pet: {required: [name], properties: {name: {type: string}}}
            Cat:
              allOf:
              - $ref: '#/components/schemas/Pet'
              - properties: {friend: {$ref: '#/components/schemas/Pet'}}
    """).kinds
    assert (cat.name, pet.name, cat.api_version) == ("Cat", "Pet", "")
    assert list(rows(cat)) == ["friend", "friend.name", "name"]
    assert rows(cat)["name"]["required"]


def test_v3_group_documents_repeat_shared_kinds_without_a_warning():
    def document(kind, **status):
        schemas = {kind: of_kind(kind, obj()), "Scale": of_kind("Scale", obj(**status))}
        return {"openapi": "3.0.0", "components": {"schemas": schemas}}

    same = load(inputs({"a.json": document("A"), "b.json": document("B")}))
    assert ([kind.name for kind in same.kinds], same.findings) == (["A", "B", "Scale"], [])
    differing = load(inputs({"a.json": document("A"), "b.json": document("B", x=STRING)}))
    assert codes(differing.findings) == ["duplicate-kind"]


@pytest.mark.parametrize("data", [b"\n\x032.0\x4a\xff\xff", b"\n\x053.0.0\x2a\x05a"])
def test_damaged_protobuf_is_refused(data):
    with pytest.raises(InputError) as caught:
        loaded(data, "api.pb")
    assert codes(caught.value.findings)[0] == "protobuf-unreadable"


@pytest.mark.parametrize(
    ("path", "description", "expected", "warnings"),
    [
        ("a/example.com/httproute_v1beta1.json", "HTTPRoute routes.", "HTTPRoute", []),
        ("example.com/httproute_v1beta1.json", "Routes an httproute.", "httproute", []),
        ("a/httproute_example.com_v1beta1.json", "An HTTPRoute.", "HTTPRoute", []),
        ("v4.11-strict/httproute_v1beta1.json", "HTTPRoute", "HTTPRoute", ["group-unknown"]),
        ("httproute_v1beta1.json", "HTTPRouteSpec is it.", "HTTPRoute", ["group-unknown"]),
    ],
)
def test_json_schemas_in_kubeconforms_layout(path, description, expected, warnings):
    port = {"oneOf": [STRING, {"type": "integer"}]}
    result = loaded(obj(port=port) | {"description": description}, path)
    (kind,) = result.kinds
    assert kind.key == ("" if warnings else "example.com", "v1beta1", expected)
    assert (rows(kind)["port"]["type"], codes(result.findings)) == ("int-or-string", warnings)


@pytest.mark.parametrize("release", RELEASES)
def test_every_kubernetes_release_loads_with_scopes_and_short_names(release):
    result = load([kubernetes_file(release)])
    assert result.findings == []
    assert [kind.name for kind in result.kinds if not kind.scope and not kind.auxiliary] == []
    (deployment,) = (kind for kind in result.kinds if "deploy" in kind.aliases)
    assert find_field(deployment, "spec.replicas").node.keywords["type"] == "integer"


def test_an_unknown_release_names_those_there_are():
    with pytest.raises(NotFound, match=r"1\.25 to 1\.37"):
        kubernetes_file("1.24")
