"""A part of the index in memory. It never changes, so threads share it."""

from collections import defaultdict

import numpy as np
import orjson

from explorer.catalog.index.building import IndexedKind
from explorer.catalog.index.columns import Flags, Lists, Numbers, Texts, flags_at, numbers, uint32s
from explorer.catalog.index.labels import Label
from explorer.catalog.index.layout import sections_of
from explorer.catalog.index.tree import PathTree
from schemas.index.query import api_names
from schemas.json_types import JsonObject

REMOTENESS_BITS = 16
_AUXILIARY = 2 ** (REMOTENESS_BITS - 1)
# Text this short is within most words, so reading one description in this many is quicker.
_SHORT_TEXT, _FEW_DESCRIPTIONS = 2, 20


class Part:
    """Some kinds of one release. A field is known by its row: its place in the `field_` columns."""

    def __init__(self, packed: bytes) -> None:
        sections = sections_of(packed)
        self.kinds = [IndexedKind(*each) for each in orjson.loads(sections["kinds"])]
        self._index_kinds()
        self.tree = PathTree(sections)
        self.field_nodes = self.tree.renumbered[numbers(sections, "field.node")]
        self.field_descriptions = numbers(sections, "field.description")
        self._field_variants = uint32s(sections, "field.variant")
        self._field_verdicts = uint32s(sections, "field.verdicts")
        profiles = numbers(sections, "variant.profile")
        self.field_profiles = profiles[self._field_variants]
        self._profile_count = int(profiles.max(initial=-1)) + 1
        auxiliary = np.array([kind.auxiliary for kind in self.kinds], bool)
        self.field_is_ordinary = np.repeat(~auxiliary, np.diff(self.kind_starts))
        # What orders fields that match equally well: ordinary kinds first, then shallow paths.
        self.field_remoteness = self.tree.depths().clip(max=_AUXILIARY - 1)[self.field_nodes]
        self.field_remoteness[~self.field_is_ordinary] += _AUXILIARY
        self._descriptions, self._variants, self._verdicts, self._words = (
            Texts(sections, name)
            for name in ("descriptions", "variants", "verdicts", "description.words")
        )
        self._word_uses = Lists(sections, "description.uses")
        self._label_uses = Lists(sections, "label.uses")
        facets, others = orjson.loads(sections["labels"])
        self._facets: list[Label] = [tuple(label) for label in facets]
        self._labels = {tuple(label): place for place, label in enumerate(facets + others)}

    def _index_kinds(self) -> None:
        self.kind_starts = np.cumsum([0, *(kind.field_count for kind in self.kinds)], dtype=np.intp)
        by_alias, by_api = defaultdict(list), defaultdict(list)
        for place, kind in enumerate(self.kinds):
            for alias in kind.aliases:
                by_alias[alias].append(place)
            for name in api_names(kind.group, kind.version):
                by_api[name].append(place)
        self.kinds_by_alias, self.kinds_by_api = dict(by_alias), dict(by_api)
        self._names, self._kind_names = np.unique(
            np.array([kind.name for kind in self.kinds], object), return_inverse=True
        )

    def __len__(self) -> int:
        return len(self.field_nodes)

    def kinds_of(self, rows: Numbers) -> Numbers:
        return self.kind_starts.searchsorted(rows, "right") - 1

    def profiles_with(self, labels: list[Label]) -> Flags:
        flags = np.ones(self._profile_count, bool)
        for label in labels:
            place = self._labels.get(label)
            flags &= place is not None and flags_at(self._label_uses[place], len(flags))
        return flags

    def descriptions_with(self, text: str, rows: Numbers | None) -> Flags | None:
        """Which descriptions hold some text in lower case. It need only be right for `rows`."""
        if len(text) <= _SHORT_TEXT and rows is not None:
            flags = flags_at(self.field_descriptions.take(rows), len(self._descriptions))
            if len(used := flags.nonzero()[0]) * _FEW_DESCRIPTIONS < len(flags):
                flags[used] = [
                    text in each.decode().lower() for each in self._descriptions.at(used)
                ]
                return flags
        if not (words := self._words.find(text)):
            return None
        return self._word_uses.union(words.within.nonzero()[0], len(self._descriptions))

    def facet_counts(self, rows: Numbers) -> dict[Label, int]:
        """`rows` is not empty."""
        profiles = self.field_profiles if len(rows) == len(self) else self.field_profiles.take(rows)
        of_profile = np.bincount(profiles, minlength=self._profile_count)
        starts = self._label_uses.starts[: len(self._facets) + 1]
        counts = np.add.reduceat(of_profile[self._label_uses.values[: starts[-1]]], starts[:-1])
        return {label: n for label, n in zip(self._facets, counts.tolist(), strict=True) if n}

    def kind_counts(self, rows: Numbers) -> dict[str, int]:
        """By name, whatever the group and version. `rows` is in order."""
        of_kind = np.diff(rows.searchsorted(self.kind_starts))
        counts = np.bincount(self._kind_names, of_kind).astype(np.intp)
        found = counts.nonzero()[0]
        return dict(zip(self._names[found].tolist(), counts[found].tolist(), strict=True))

    def fields_json(self, rows: Numbers, descriptions: bool) -> list[JsonObject]:
        """What `Field.to_json` gave for each row."""
        kinds = [self.kinds[place] for place in self.kinds_of(rows).tolist()]
        fields = [
            {"group": kind.group, "version": kind.version, "kind": kind.name}
            | {"served": kind.served, "path": path}
            | orjson.loads(variant)
            | orjson.loads(verdicts)
            for kind, path, variant, verdicts in zip(
                kinds,
                self.tree.paths_of(self.field_nodes[rows]),
                self._variants.at(self._field_variants[rows]),
                self._verdicts.at(self._field_verdicts[rows]),
                strict=True,
            )
        ]
        if descriptions:
            texts = self._descriptions.at(self.field_descriptions[rows])
            for field, text in zip(fields, texts, strict=True):
                field["description"] = text.decode()
        return fields
