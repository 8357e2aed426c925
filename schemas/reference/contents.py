"""What a reference holds, whichever form it is written in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from schemas.diff.changes import Change
from schemas.diff.comparing import CompareOptions, compare
from schemas.diff.sides import Side
from schemas.exports.json_schema import file_name, json_schema_bytes, kinds_by_file
from schemas.exports.sample import sample_yaml
from schemas.findings import InputError
from schemas.index.prose import reflowed
from schemas.model import Kind

_SUMMARY_CHARACTERS = 200


class File(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class Page:
    """One version of a kind. Names are from the top of the reference."""

    kind: Kind

    @cached_property
    def stem(self) -> str:
        return file_name(self.kind).removesuffix(".json")

    @property
    def schema_name(self) -> str:
        return f"schemas/{self.stem}.json"

    @property
    def sample_name(self) -> str:
        return f"samples/{self.stem}.yaml"

    def name(self, suffix: str) -> str:
        return f"kinds/{self.stem}{suffix}"

    @property
    def top(self) -> str:
        """From the page to the top of the reference."""
        return "../" * self.name("").count("/")

    @property
    def summary(self) -> str:
        first = reflowed(self.kind.node.description).strip().partition("\n")[0]
        sentence = first.partition(". ")[0]
        is_long = len(sentence) > _SUMMARY_CHARACTERS
        return sentence[:_SUMMARY_CHARACTERS].rpartition(" ")[0] + "…" if is_long else sentence

    @cached_property
    def sample(self) -> str:
        """Empty for a schema that is no kind's, and where none can be made."""
        try:
            return sample_yaml(self.kind) if self.kind.version else ""
        except InputError:
            return ""

    def attachments(self) -> Iterator[File]:
        yield File(self.schema_name, json_schema_bytes(self.kind))
        if self.sample:
            yield File(self.sample_name, self.sample.encode())


@dataclass(frozen=True)
class ReleaseChanges:
    """What changed from one release to the next."""

    old: str
    new: str
    changes: Sequence[Change]
    # Whether both were read whole. If not, more may have changed.
    is_whole: bool

    @classmethod
    def between(cls, old: tuple[str, Side], new: tuple[str, Side]) -> ReleaseChanges:
        comparison = compare(old[1], new[1], CompareOptions(lines=False))
        is_whole = not any(each.code.gap for each in comparison.findings if each.severity != "info")
        return cls(old[0], new[0], comparison.changes, is_whole and old[1].is_whole)

    def of(self, kind: Kind) -> list[tuple[str, Change]]:
        """The changes that reach a kind, each with its path there."""
        return [
            (place.path, change)
            for change in self.changes
            for place in change.places
            if place.new.key == kind.key
        ]


@dataclass(frozen=True)
class Contents:
    title: str
    pages: Sequence[Page]
    # The newest first.
    history: Sequence[ReleaseChanges]

    @classmethod
    def of(cls, title: str, kinds: list[Kind], history: Sequence[ReleaseChanges]) -> Contents:
        distinct = sorted(kinds_by_file(kinds).values(), key=lambda x: (x.group, x.sort_key))
        return cls(title, list(map(Page, distinct)), history)

    @cached_property
    def groups(self) -> list[tuple[str, list[list[Page]]]]:
        """Each API group with its kinds, and each kind with its versions, the preferred first."""
        return [
            (group, [list(same) for _, same in groupby(pages, lambda page: page.kind.name)])
            for group, pages in groupby(self.pages, lambda page: page.kind.group)
        ]

    @cached_property
    def _by_key(self) -> dict[tuple[str, str, str], Page]:
        return {page.kind.key: page for page in self.pages}

    def page_of(self, kind: Kind) -> Page | None:
        return self._by_key.get(kind.key)

    def versions_of(self, page: Page) -> list[Page]:
        return [
            each
            for each in self.pages
            if (each.kind.group, each.kind.name) == (page.kind.group, page.kind.name)
        ]

    def history_of(self, page: Page) -> list[tuple[ReleaseChanges, list[tuple[str, Change]]]]:
        return [(each, found) for each in self.history if (found := each.of(page.kind))]
