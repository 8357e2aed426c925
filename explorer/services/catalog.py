"""What the services need of the catalog. `explorer.catalog.lookup.StoredCatalog` provides it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from schemas.check.verdict import Checked
    from schemas.diff import Side
    from schemas.dry_run.kinds import KindsFor
    from schemas.exports.sources import Source


class Catalog(Protocol):
    """The imported sources, each named by a reference: `NAME` or `NAME@RELEASE`.

    The command opens the database when a method is first used, so use none that is not needed.
    """

    def kinds_for(self, references: Sequence[str]) -> KindsFor:
        """Finds kinds by group and name in some releases, or in every source's current one."""

    def check(
        self, references: Sequence[str], kind: str, api_version: str, strict: bool, part: slice
    ) -> Checked:
        """The API server's verdict on a part of the stored CRDs that match."""

    def side(self, reference: str) -> Side:
        """A release as one side of a comparison."""

    def export_sources(self, references: Sequence[str], kind: str = "") -> list[Source]:
        """Some releases, or one kind of each, as the sources of an export."""

    def sources_with(self, kind: str) -> list[Source]:
        """Each source whose current release has a kind, as the sources of an export."""
