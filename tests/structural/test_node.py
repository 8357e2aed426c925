import pytest

from schemas.findings import InputError
from schemas.structural.lazy import lazy
from schemas.structural.node import FlatNode, Node
from tests.samples import STRING, obj


def ref(name):
    return {"$ref": f"#/definitions/{name}"}


TREE = obj(name=STRING, children={"type": "array", "items": ref("Tree")}) | {"description": "far"}
DOCUMENT = {"definitions": {"Tree": TREE, "Alias": ref("Tree"), "Loop": ref("Loop")}}
BOTH = pytest.mark.parametrize("view", [Node, FlatNode])


@BOTH
@pytest.mark.parametrize("written", [ref("Tree"), ref("Alias"), {"allOf": [ref("Tree")]}])
def test_a_reference_is_followed_and_the_keywords_beside_it_win(view, written):
    node = view(written | {"description": "near"}, DOCUMENT)
    assert (node.type, node.definition, node.description) == ("object", "Tree", "near")
    assert list(node.properties) == ["name", "children"]
    assert node.resolved.description == "far"


@BOTH
def test_a_schema_that_refers_to_itself_has_finitely_many_nodes(view):
    root = view(ref("Tree"), DOCUMENT)
    child = root.below("children").below("[]")
    assert child.identity == root.identity
    assert child.properties["children"].items is child


@BOTH
def test_references_that_lead_nowhere(view):
    assert view(ref("Absent"), DOCUMENT).dangling
    assert view({"$ref": "other.json#/definitions/Tree"}, DOCUMENT).dangling
    assert view(ref("Loop"), DOCUMENT).properties == {}


def test_a_long_chain_of_references_is_refused():
    document = {"definitions": {f"d{n}": ref(f"d{n + 1}") for n in range(300)}}
    with pytest.raises(InputError, match="references in a row"):
        _ = FlatNode(ref("d0"), document).keywords


def test_only_a_flat_node_merges_junctors_in():
    written = {"allOf": [obj(a=STRING) | {"required": ["a"]}], "oneOf": [obj(b=STRING), obj()]}
    node, flat = Node(written, DOCUMENT), FlatNode(written, DOCUMENT)
    assert (node.properties, node.required, list(node.junctors)) == ({}, [], ["oneOf", "allOf"])
    assert (sorted(flat.properties), flat.required) == (["a", "b"], ["a"])


def test_later_drafts_count_only_outside_a_crd():
    written = {"type": ["integer", "null"], "const": 3, "exclusiveMinimum": 2}
    node, crd = Node(written, DOCUMENT), Node(written)
    assert (node.types, node.takes_null, node.enum) == (("integer",), True, [3])
    assert (node.minimum, node.above_minimum) == (2, True)
    assert (crd.takes_null, crd.enum, crd.minimum) == (False, [], None)


def test_what_an_override_reads_through_super_is_not_kept():
    class Strict(Node):
        @lazy
        def required(self):
            return [*super().required, "added"]

        @lazy
        def closed(self):
            return not super().required

    node = Strict(obj(inner=obj()) | {"required": ["own"]})
    assert not node.closed
    assert node.required == ["own", "added"]
    assert node.properties["inner"].required == ["added"]
