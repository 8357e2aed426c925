"""What the services need of the catalog. `explorer.catalog.lookup.StoredCatalog` provides it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from schemas.json_types import JsonObject

if TYPE_CHECKING:
    from explorer.services.options import Files
    from schemas.apiserver.release import Release
    from schemas.check.verdict import Checked
    from schemas.diff.sides import Side
    from schemas.dry_run.kinds import KindsFor
    from schemas.exports.sources import Source
    from schemas.index.fields import Field
    from schemas.index.query import FieldQuery
    from schemas.index.suggestions import Suggestion
    from schemas.index.target import Kinds

# The JSON of a field, of a declaration or of an event in a field's history.
Row = JsonObject


class Rows(Protocol):
    """Rows that can be counted and sliced without reading them all."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Row]: ...

    def __getitem__(self, part: slice, /) -> list[Row]: ...


class StoredFields(Rows, Protocol):
    """The fields in the catalog that match a query."""

    def declarations(self) -> list[Row]:
        """A row for each declaration that matches, in place of one for each path."""

    def kind_aliases(self) -> Iterable[tuple[str, Collection[str]]]:
        """The name and the aliases of each kind that was searched, if the query names a kind."""

    def suggestions(self) -> list[Suggestion]:
        """Queries that are close to this one and would find something."""

    def facets(self) -> dict[str, list[Row]]:
        """For each option, the values that would narrow the search, and to how many fields."""


class StoredCheck(NamedTuple):
    """Which of the stored CRDs to check, and how."""

    references: Sequence[str]
    kind: str
    api_version: str
    strict: bool
    releases: Sequence[Release]
    # The CRDs that are installed.
    old: Files


class Catalog(Protocol):
    """The imported sources, each named by a reference: `NAME` or `NAME@RELEASE`.

    The command opens the database when a method is first used, so use none that is not needed.
    """

    def kinds_for(self, references: Sequence[str]) -> KindsFor:
        """Finds kinds by group and name in some releases, or in every source's current one."""

    def check(self, request: StoredCheck, part: slice) -> Checked:
        """The API server's verdict on a part of the stored CRDs that match."""

    def search_fields(
        self, query: FieldQuery, references: Sequence[str], auxiliary: bool
    ) -> StoredFields:
        """The fields that match in some releases, or in every one."""

    def named_kinds(self, references: Sequence[str]) -> tuple[Kinds, Callable[[Field], JsonObject]]:
        """The kinds to explain, and what gives a field of one its source, release and history."""

    def side(self, reference: str) -> Side:
        """A release as one side of a comparison."""

    def releases_up_to(self, reference: str) -> list[str]:
        """The references of a release and of its source's earlier ones, the newest first."""

    def export_sources(self, references: Sequence[str], kind: str = "") -> list[Source]:
        """Some releases, or one kind of each, as the sources of an export."""

    def sources_with(self, kind: str) -> list[Source]:
        """Each source whose current release has a kind, as the sources of an export."""
