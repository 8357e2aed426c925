"""A label that kustomize adds in several places of an object is one value in its memory.

A later patch or label that writes one of them, such as `metadata.labels.app`, then changes the
selector too. A JSON patch ends that, as it reads the object anew.
"""

from collections.abc import Iterator

from schemas.documents import Pointer
from schemas.kustomization.trees import children, node_at, with_node
from schemas.merge.kustomize.nodes import Scalar, YamlNode

# For each such value, its places.
Aliases = tuple[tuple[Pointer, ...], ...]


def added_aliases(old: YamlNode, new: YamlNode) -> Aliases:
    """Those of a step that has added labels or annotations."""
    by_key: dict[str | int, list[Pointer]] = {}
    for pointer in _added(old, new, ()):
        by_key.setdefault(pointer[-1], []).append(pointer)
    return tuple(tuple(places) for places in by_key.values() if places[1:])


def _added(old: YamlNode | None, new: YamlNode, at: Pointer) -> Iterator[Pointer]:
    if old is None and isinstance(new, Scalar):
        yield at
    elif old is not new:
        before = children(old)
        for step, each in children(new).items():
            yield from _added(before.get(step), each, (*at, step))


def kept_alike(old: YamlNode, new: YamlNode, aliases: Aliases) -> tuple[YamlNode, Aliases]:
    """The tree after a step, with each value that it wrote in all the places of that value."""
    groups = [tuple(at for at in places if _is_kept(old, new, at)) for places in aliases]
    for places in groups:
        # kustomize merges fields in the order of their names, so the last one stays.
        if last := max((at for at in places if not _is_same(old, new, at)), key=str, default=None):
            value = node_at(new, last)
            for at in places:
                new = with_node(new, at, value)
    return new, tuple(places for places in groups if places[1:])


def _is_kept(old: YamlNode, new: YamlNode, at: Pointer) -> bool:
    holders = (at[:size] for size in range(1, len(at)))
    return isinstance(node_at(new, at), Scalar) and all(_is_same(old, new, x) for x in holders)


def _is_same(old: YamlNode, new: YamlNode, at: Pointer) -> bool:
    one, other = node_at(old, at), node_at(new, at)
    return bool(one and other and one.written is other.written and one.text == other.text)
