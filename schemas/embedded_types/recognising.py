"""Which of Kubernetes' types an object's schema is a copy of, if any.

Anyone may declare `name` and `value`. So a small type must also have Kubernetes' descriptions, or
else no descriptions and a shape that no other type has.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from schemas import limits, paths
from schemas.embedded_types.copies import Copy, laid_over
from schemas.embedded_types.table import KubernetesType, fingerprint, type_named, types_by_field
from schemas.structural.node import Node

# The share of the type's first fields that a copy has. Copies from before our table have fewer.
_LEAST_SHARE = 0.6
# A type this wide may have fields added to it, up to one in five, as by Go's `inline`.
_WIDE, _MOST_OWN = 10, 0.2
# With this many fields at all depths, a shape tells the type whatever its descriptions say.
_TELLING, _TELLING_UNDESCRIBED = 12, 4
# Shapes that are people's own too rarely to need descriptions, though small.
_DISTINCT = frozenset(
    (
        *("Condition", "LabelSelector", "ResourceRequirements", "Toleration"),
        *("SecretKeySelector", "ConfigMapKeySelector"),
    )
)
_HEAD = {"apiVersion", "kind", "metadata"}
# Many CRDs repeat these shapes in types of their own.
_IMITATED = re.compile(r"\w+(Condition|Reference|Ref|Status)|Subject")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def recognise(node: Node, name: str = "") -> Copy | None:
    """The type that a schema copies. `name` is its field's, which tells like types apart."""
    if not (properties := node.properties) or node.type != "object":
        return None
    if not (candidates := _candidates(frozenset(properties))):
        return None
    fitting = [copy for each in candidates if _fits(copy := laid_over(node, each))]
    described = {key: each.description for key, each in properties.items() if each.description}
    ranked = []
    for copy in fitting:
        same = _same_descriptions(copy, described)
        if _is_told(copy, name, same, len(described)):
            rank = same, not copy.own, bool(copy.exact), _shared_words(name, copy), _is_usual(copy)
            ranked.append((rank, copy))
    ranked.sort(key=lambda each: each[0], reverse=True)
    if not ranked or (ranked[1:] and _is_tie(*ranked[:2])):
        return None
    return ranked[0][1]


def _is_tie(first: tuple[object, Copy], second: tuple[object, Copy]) -> bool:
    return first[0] == second[0] and first[1].type.name != second[1].type.name


@lru_cache(maxsize=8192)
def _candidates(names: frozenset[str]) -> tuple[KubernetesType, ...]:
    by_field = types_by_field()
    shared = Counter(full_name for name in names for full_name in by_field.get(name, ()))
    least = len(names) * (1 - _MOST_OWN) if len(names) >= _WIDE else len(names)
    found = (type_named(full_name) for full_name, count in shared.items() if count >= least)
    return tuple(
        each
        for each in sorted(filter(None, found), key=lambda each: each.full_name)
        if len(names & each.first_fields) >= _LEAST_SHARE * len(each.first_fields)
    )


def _fits(copy: Copy) -> bool:
    width = len(copy.node.properties)
    if copy.own and (width < _WIDE or len(copy.own) > _MOST_OWN * width):
        return False
    # A `spec` of one's own beside `metadata` makes no PodTemplateSpec.
    return bool(copy.possible) and all(
        _is_mostly_there(inner) and len(inner.own) <= _MOST_OWN * len(inner.node.properties)
        for _, inner in copy.below.values()
        if width < _WIDE
    )


def _is_mostly_there(copy: Copy) -> bool:
    first = copy.type.first_fields
    return len(first & copy.node.properties.keys()) >= _LEAST_SHARE * len(first)


def _same_descriptions(copy: Copy, described: dict[str, str]) -> int:
    fields = copy.type.fields
    return sum(
        name in fields and fingerprint(description) in fields[name].docs
        for name, description in described.items()
    )


def _is_told(copy: Copy, name: str, same: int, described: int) -> bool:
    """Whether more than chance makes the schema look like the type."""
    is_whole = copy.type.first_fields <= copy.node.properties.keys()
    if copy.agreeing >= _TELLING and (is_whole or len(copy.node.properties) >= _WIDE):
        return True
    # Every kind has the same head, and anyone's one field may be "the name of the" something.
    if copy.node.properties.keys() >= _HEAD:
        return False
    if copy.agreeing == 1 and not (
        _IMITATED.fullmatch(copy.type.name) or _shared_words(name, copy)
    ):
        return False
    if described and _IMITATED.fullmatch(copy.type.name):
        return same == described and is_whole
    if described:
        # Those who write a type of their own often borrow some descriptions, and leave fields out.
        return same * 2 > described and (is_whole or same == described > _TELLING_UNDESCRIBED)
    if not copy.exact:
        return False
    if copy.type.name in _DISTINCT:
        return True
    is_large = copy.agreeing >= _TELLING_UNDESCRIBED
    return is_large and not _IMITATED.fullmatch(copy.type.name) and _shared_words(name, copy) > 0


def _shared_words(name: str, copy: Copy) -> float:
    """How alike the type's name and the field's are."""
    words = _words(copy.type.name) - {"key", "selector"}
    return len(_words(name) & words) / len(_words(name) | words)


@lru_cache(maxsize=4096)
def _words(name: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s") for word in _WORD.findall(name))


def _is_usual(copy: Copy) -> bool:
    return copy.type.name in _DISTINCT or copy.type.name == "Container"


def copies_in(root: Node, path: str = paths.ROOT) -> Iterator[tuple[str, Copy]]:
    """The outermost copies below the schema at a path, each with its own path."""
    seen: set[object] = set()
    pending = [(root, path, "", 0)]
    while pending:
        node, path, name, level = pending.pop()
        # Each definition is entered once, which bounds a schema that refers to itself.
        if node.is_leaf or level > limits.NESTING or (node.composed and node.identity in seen):
            continue
        if level and (copy := recognise(node, name)):
            yield path, copy
            for inner_path, inner in copy.walk(path):
                own = inner.node.properties
                pending += [(own[x], paths.child(inner_path, x), x, level + 1) for x in inner.own]
            continue
        if node.composed:
            seen.add(node.identity)
        for step in (paths.ITEMS, paths.VALUES):
            if held := node.below(step):
                pending.append((held, paths.element(path, step), name, level + 1))
        fields = node.properties
        pending += [
            (fields[key], paths.child(path, paths.step(key, fields)), key, level + 1)
            for key in reversed(fields)
        ]
