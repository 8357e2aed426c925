"""Turns kinds and their fields into a part of the index.

Nearly everything about a field recurs, so a field is four numbers: those of its path, description,
variant and verdicts. Paths form a tree with a node for each dot, which lets a search test each
distinct step once and not each path.
"""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from itertools import chain, count
from typing import Any, NamedTuple

import orjson

from explorer.catalog.index.labels import IMMUTABLE, OWN, Label, is_facet, labels_of, type_label
from explorer.catalog.index.layout import Packer
from schemas import limits, paths
from schemas.index.fields import Field
from schemas.index.verdicts import Verdicts
from schemas.model import Kind

# These bound an import's memory. A release that passes one has several parts.
FIELDS_PER_PART = 750_000
TEXT_PER_PART = 48 * limits.MIB
VARIANTS_PER_PART = 50_000

_COLUMNS = ("node", "description", "variant", "verdicts")
_NOTHING = b"{}"
_STEP_BITS = 32


class IndexedKind(NamedTuple):
    sort_key: str
    group: str
    version: str
    name: str
    aliases: list[str]
    auxiliary: bool
    served: bool
    field_count: int


def _numbering(*first: Any) -> defaultdict[Any, int]:
    """Gives each new key the next number."""
    return defaultdict(count(len(first)).__next__, {key: n for n, key in enumerate(first)})


class PartBuilder:
    def __init__(self) -> None:
        self._kinds: list[tuple[IndexedKind, array[int]]] = []
        self._field_count = self._text_size = 0
        # A step is the text between two dots, and the name that a search knows its field by.
        self._steps = _numbering(None)
        # A node is its parent's number and its step's in one integer. Node 0 is above every path.
        self._nodes = _numbering(0)
        self._parents: dict[str, int] = {}
        self._descriptions: dict[str, int] = {}
        self._variants = _numbering()
        self._verdicts = _numbering(_NOTHING)

    def __bool__(self) -> bool:
        return bool(self._kinds)

    @property
    def is_full(self) -> bool:
        return (
            self._field_count > FIELDS_PER_PART
            or self._text_size > TEXT_PER_PART
            or len(self._variants) + len(self._verdicts) > VARIANTS_PER_PART
        )

    def add(self, kind: Kind, fields: list[Field]) -> None:
        numbers = array("I")
        steps, nodes, parents = self._steps, self._nodes, self._parents
        descriptions, variants = self._descriptions, self._variants
        verdicts_number = cache(self._verdicts_number)
        for field in fields:
            node, implied, merge = field.node, field.implied, field.merge
            head, dot, last = field.path.rpartition(".")
            parent = (parents.get(head) or self._add_parent(head)) if dot else 0
            if (description := node.description) not in descriptions:
                descriptions[description] = len(descriptions)
                self._text_size += len(description)
            variant = (
                field.type_label,
                field.required,
                field.recursive,
                field.immutable,
                field.is_own,
                field.kubernetes_type,
                node.type,
                orjson.dumps(node.markers) if node.markers else _NOTHING,
                orjson.dumps(implied) if implied else _NOTHING,
                merge.terms if merge else (),
            )
            numbers.extend(
                (
                    nodes[parent << _STEP_BITS | steps[last, field.search_name]],
                    descriptions[description],
                    variants[variant],
                    verdicts_number(merge) if merge else 0,
                )
            )
        self._field_count += len(fields)
        names = (kind.sort_key, kind.group, kind.version, kind.name)
        indexed = IndexedKind(
            *names, sorted(kind.aliases), kind.auxiliary, kind.served, len(fields)
        )
        self._kinds.append((indexed, numbers))

    def _add_parent(self, path: str) -> int:
        head, _, last = path.rpartition(".")
        node = self._parents.get(head, 0) if head else 0
        for segment in [last] if node else path.split("."):
            node = self._nodes[node << _STEP_BITS | self._steps[segment, paths.plain(segment)]]
        self._parents[path] = node
        self._text_size += len(path)
        return node

    def _verdicts_number(self, verdicts: Verdicts) -> int:
        return self._verdicts[_json(verdicts.to_json())]

    def packed(self) -> bytes:
        packer = Packer()
        self._pack_fields(packer)
        self._pack_paths(packer)
        self._pack_descriptions(packer)
        self._pack_variants(packer)
        packer.texts("verdicts", self._verdicts)
        return packer.packed()

    def _pack_fields(self, packer: Packer) -> None:
        """In the order in which a search with no words lists them."""
        kinds = sorted(self._kinds, key=lambda each: each[0].sort_key)
        packer.json("kinds", [tuple(kind) for kind, _ in kinds])
        joined = array("I")
        for _, numbers in kinds:
            joined.extend(numbers)
        for offset, column in enumerate(_COLUMNS):
            packer.numbers(f"field.{column}", joined[offset :: len(_COLUMNS)])

    def _pack_paths(self, packer: Packer) -> None:
        parents = array("I", (node >> _STEP_BITS for node in self._nodes))
        levels = array("I", [0])
        for parent in parents[1:]:
            levels.append(levels[parent] + 1)
        packer.numbers("node.parent", parents)
        packer.numbers("node.level", levels)
        packer.numbers("node.step", (node % 2**_STEP_BITS for node in self._nodes))
        steps = [step or ("", "") for step in self._steps]
        words = _numbering()
        packer.texts("step.text", (text.encode() for text, _ in steps))
        packer.numbers("step.plain", (words[paths.plain(text).lower()] for text, _ in steps))
        packer.numbers("step.name", (words[name.lower()] for _, name in steps))
        packer.texts("step.words", map(str.encode, words))

    def _pack_descriptions(self, packer: Packer) -> None:
        """A search's word has no space in it, so it can only be within a description's word."""
        uses: defaultdict[str, list[int]] = defaultdict(list)
        for description, number in self._descriptions.items():
            for word in dict.fromkeys(description.lower().split()):
                uses[word].append(number)
        packer.texts("descriptions", map(str.encode, self._descriptions))
        packer.texts("description.words", map(str.encode, uses))
        packer.lists("description.uses", uses.values())

    def _pack_variants(self, packer: Packer) -> None:
        """Variants that no filter can tell apart share a profile, which is a set of labels."""
        profiles = _numbering()

        @cache
        def shared(
            type_name: str, markers: bytes, implied: bytes, merge: tuple[str, ...]
        ) -> frozenset[Label]:
            return labels_of(type_name, orjson.loads(markers), orjson.loads(implied), merge)

        def profile(immutable: bool, own: bool, named: str | None, *rest: Hashable) -> int:
            more = immutable and IMMUTABLE, own and OWN, named and type_label(named)
            return profiles[shared(*rest).union(each for each in more if each)]

        packer.numbers("variant.profile", (profile(*each[3:]) for each in self._variants))
        packer.texts("variants", (_variant_json(*each[:-1]) for each in self._variants))
        uses: defaultdict[Label, list[int]] = defaultdict(list)
        for labels, number in profiles.items():
            for label in labels:
                uses[label].append(number)
        facets = sorted(filter(is_facet, uses))
        others = sorted(uses.keys() - facets)
        packer.json("labels", [facets, others])
        packer.lists("label.uses", (uses[label] for label in chain(facets, others)))


def _variant_json(
    label: str,
    required: bool,
    recursive: bool,
    immutable: bool,
    own: bool,
    kubernetes_type: str | None,
    type_name: str,
    markers: bytes,
    implied: bytes,
) -> bytes:
    return _json(
        {
            "type": type_name,
            "type_label": label,
            "required": required,
            "markers": orjson.Fragment(markers),
            "implied": orjson.Fragment(implied),
            "recursive": recursive,
            "immutable": immutable,
            "kubernetes_type": kubernetes_type,
            "own": own,
        }
    )


def _json(value: object) -> bytes:
    # orjson leaves spare room in what it returns, which a copy gives back.
    return bytes(memoryview(orjson.dumps(value)))


def packed_parts(kinds: Iterable[tuple[Kind, list[Field]]]) -> Iterator[bytes]:
    builder = PartBuilder()
    for kind, fields in kinds:
        builder.add(kind, fields)
        if builder.is_full:
            yield builder.packed()
            builder = PartBuilder()
    if builder:
        yield builder.packed()
