"""The trees of a build. They are shared between overlays, so a change copies what leads to it.

Upstream: sigs.k8s.io/kustomize/api/filters/fieldspec
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from schemas.documents import Document, Pointer
from schemas.json_types import JsonValue, mapping, sequence, value_at
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.kustomizations.entries import InvalidEntry, Written
from schemas.merge.kustomize.nodes import List, Map, Scalar, YamlNode, child, is_null, tree_of
from schemas.merge.kustomize.yaml_text import source_tree
from schemas.problems import LimitReached, Side

# For one build. A value costs one each time that it is copied, and ten objects one in each step.
MAX_WORK = 2_000_000
_COST_OF_GROWTH = 20

Change = Callable[[YamlNode], YamlNode]


class NotFollowed(Exception):
    """Raised with a sentence that says what kustomize does and this model does not."""


@dataclass(eq=False, slots=True)
class Folded(Scalar):
    """A CRD's versions, which are most of its size. They become a tree only on demand."""


def unfolded(node: YamlNode, is_deep: bool = False) -> YamlNode:
    """Opens one level of a folded value, or all the levels of everything in a tree."""
    if isinstance(node, Folded):
        value = node.value
        if isinstance(value, dict):
            fields = {key: _folded(node, key, each) for key, each in value.items()}
            node = Map(node.side, node.pointer, fields, written=node.written)
        else:
            items = [_folded(node, index, each) for index, each in enumerate(sequence(value))]
            node = List(node.side, node.pointer, items, written=node.written)
    if is_deep and isinstance(node, Map):
        return replace(node, fields={key: unfolded(x, True) for key, x in node.fields.items()})
    if is_deep and isinstance(node, List):
        return replace(node, items=[unfolded(each, True) for each in node.items])
    return node


def _folded(parent: YamlNode, step: str | int, value: JsonValue) -> YamlNode:
    side, at = parent.side, (*parent.pointer, step)
    node = Folded(side, at, value) if isinstance(value, dict | list) else tree_of(value, side, at)
    if parent.written:
        node.written = Written(parent.written.document, (*parent.written.pointer, step))
    return node


def new_tree(value: JsonValue, written: Written | None, side: Side = "base") -> YamlNode:
    return _stamped(tree_of(value, side), written)


def read_tree(document: Document, pointer: Pointer, text: str, side: Side) -> YamlNode:
    """The tree of an object in a document. `text` is the document's."""
    value, written = value_at(document.value, pointer), Written(document, pointer)
    versions = value_at(value, ("spec", "versions"))
    if side == "base" and mapping(value).get("kind") == CRD_KIND and isinstance(versions, list):
        rest = mapping(value) | {"spec": mapping(mapping(value)["spec"]) | {"versions": None}}
        tree, at = new_tree(rest, written), ("spec", "versions")
        folded = Folded(side, at, versions, written=Written(document, (*pointer, *at)))
        return with_node(tree, at, folded)
    # The items of a List reach kustomize by way of JSON.
    return _stamped(tree_of(value, side) if pointer else source_tree(value, text, side), written)


def _stamped(root: YamlNode, written: Written | None) -> YamlNode:
    pending = [root] if written else []
    while written and pending:
        node = pending.pop()
        node.written = Written(written.document, (*written.pointer, *node.pointer))
        pending += children(node).values()
    return root


def children(node: YamlNode | None) -> Mapping[str | int, YamlNode]:
    if isinstance(node, List):
        return dict(enumerate(node.items))
    return dict(node.fields.items()) if isinstance(node, Map) else {}


def node_at(node: YamlNode | None, pointer: Pointer) -> YamlNode | None:
    for step in pointer:
        node = node and unfolded(node)
        if isinstance(node, List) and isinstance(step, int):
            node = node.items[step] if step < len(node.items) else None
        else:
            node = child(node, str(step))
    return node


def written_at(root: YamlNode, pointer: Pointer) -> Written | None:
    """Where a value was written, or else its nearest ancestor."""
    nodes = (node_at(root, pointer[:size]) for size in range(len(pointer), -1, -1))
    return next((node.written for node in nodes if node and node.written), None)


def with_node(root: YamlNode, pointer: Pointer, new: YamlNode | None) -> YamlNode:
    """A copy with a node set, or with None removed. Missing maps on the way are made."""
    root, step = unfolded(root), pointer[0]
    if pointer[1:]:
        old = node_at(root, (step,))
        new = with_node(
            old if old and not is_null(old) else empty_map(root.written), pointer[1:], new
        )
    if isinstance(root, List) and isinstance(step, int):
        return replace(
            root, items=[*root.items[:step], *filter(None, [new]), *root.items[step + 1 :]]
        )
    if not isinstance(root, Map):
        raise InvalidEntry(f"`{step}` cannot be set, as {root.path} is {root.type_name}.")
    fields = root.fields | {str(step): new} if new else dict(root.fields)
    if new is None:
        fields.pop(str(step), None)
    return replace(root, fields=fields)


def empty_map(written: Written | None) -> Map:
    return Map("base", (), {}, written=written)


def string(text: str, written: Written | None, like: YamlNode | None = None) -> Scalar:
    """A value that takes another's place keeps its quotes."""
    return Scalar("base", (), text, text=text, written=written, style=like.style if like else None)


def strings_at(node: YamlNode | None, *names: str) -> dict[str, str]:
    found = child(node, *names)
    return {key: each.text for key, each in found.fields.items()} if isinstance(found, Map) else {}


class Copier:
    """Copies whole trees, for the steps that change them in place, and bounds a build's work."""

    def __init__(self) -> None:
        self._work = 0

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise LimitReached(f"Following the kustomization takes more than {MAX_WORK:,} steps.")

    def duplicate(self, node: YamlNode) -> YamlNode:
        """A copy that makes an object larger. It costs far more, as each can double the object."""
        before, copy = self._work, self.copy(node)
        self.spend((self._work - before) * _COST_OF_GROWTH)
        return copy

    def copy(self, node: YamlNode, side: Side = "base", at: Pointer = ()) -> YamlNode:
        """Each node of the copy has its present place as its pointer."""
        self.spend(1)
        copy: YamlNode
        if isinstance(node, Map):
            fields = {key: self.copy(each, side, (*at, key)) for key, each in node.fields.items()}
            repeats = {key: self.copy(each, side, (*at, key)) for key, each in node.repeats.items()}
            copy = Map(side, at, fields, set(node.bare_keys), repeats)
        elif isinstance(node, List):
            copy = List(side, at, [self.copy(x, side, (*at, i)) for i, x in enumerate(node.items)])
        else:
            assert isinstance(node, Scalar)
            copy = type(node)(side, at, node.value)
        copy.text, copy.style, copy.written = node.text, node.style, node.written
        return copy


def changed_at(
    node: YamlNode, steps: Sequence[str], change: Change, absent: YamlNode | None = None
) -> YamlNode:
    """Changes what a field spec's steps lead to. With `absent`, that stands for a missing field."""
    if not steps:
        return change(unfolded(node))
    if isinstance(node := unfolded(node), List):
        items = [changed_at(each, steps, change, absent) for each in node.items]
        return node if items == node.items else replace(node, items=items)
    if is_null(node):
        return node
    if not isinstance(node, Map):
        raise InvalidEntry(f"{node.path} is a scalar, in which kustomize looks for `{steps[0]}`.")
    name = steps[0].removesuffix("[]")
    start = old = node.fields.get(name)
    if name != steps[0]:
        start = List("base", (), [], written=node.written) if is_null(old) else old
    elif absent and (old is None or is_null(old)):
        start = empty_map(absent.written) if steps[1:] else absent
    new = start and changed_at(start, steps[1:], change, absent)
    return node if new is old else with_node(node, (name,), new)
