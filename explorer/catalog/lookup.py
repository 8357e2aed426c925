"""The catalog as the services see it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING

from django.db.models import Q

from explorer.catalog.kinds import (
    NamedKinds,
    as_engine_kinds,
    kinds_in,
    kinds_of,
    releases_in,
    with_digest,
)
from explorer.services.catalog import Catalog, StoredCheck, StoredFields
from schemas.apiserver.origins import StoredKind
from schemas.dry_run.kinds import KindsFor
from schemas.json_types import JsonObject
from schemas.model import Kind

if TYPE_CHECKING:
    from schemas.check.verdict import Checked
    from schemas.diff.sides import Side
    from schemas.exports.sources import Source
    from schemas.index.fields import Field
    from schemas.index.query import FieldQuery
    from schemas.index.target import Kinds


class StoredCatalog(Catalog):
    """The catalog in the database. A method imports what it needs, so that commands start fast."""

    def kinds_for(self, references: Sequence[str]) -> KindsFor:
        return stored_kinds_for(references)

    def check(self, request: StoredCheck, part: slice) -> Checked:
        from explorer.catalog.checks import check_stored, stored_crds

        rows = stored_crds(kinds_in(request.references, request.kind, request.api_version))
        return check_stored(rows[part], request, rows[: part.start or 0])

    def search_fields(
        self, query: FieldQuery, references: Sequence[str], auxiliary: bool
    ) -> StoredFields:
        from explorer.catalog.search import FieldSearch

        return FieldSearch(query, references, auxiliary=auxiliary)

    def named_kinds(self, references: Sequence[str]) -> tuple[Kinds, Callable[[Field], JsonObject]]:
        from explorer.catalog.comparing import field_history

        stored = NamedKinds(references)

        def origin_of(field: Field) -> JsonObject:
            if (release := stored.releases.get(field.kind)) is None:
                return {}
            origin = {"source": str(release.source), "release": release.name}
            if stored.is_only_release(release):
                return {**origin, "history": []}
            return {**origin, "history": field_history({**field.to_json(), **origin})}

        return stored, origin_of

    def side(self, reference: str) -> Side:
        from explorer.catalog.comparing import stored_side

        return stored_side(reference)

    def releases_up_to(self, reference: str) -> list[str]:
        from explorer.catalog.export_sources import releases_up_to

        return releases_up_to(reference)

    def export_sources(self, references: Sequence[str], kind: str = "") -> list[Source]:
        from explorer.catalog.export_sources import export_sources

        return export_sources(references, kind)

    def sources_with(self, kind: str) -> list[Source]:
        from explorer.catalog.export_sources import sources_with

        return sources_with(kind)


CATALOG = StoredCatalog()


def stored_kinds_for(references: Sequence[str]) -> KindsFor:
    """Looks in some releases, or in every source's current one.

    The last imported comes first, and a saved preview after all that were imported.
    """
    releases = [each for each in releases_in(references) if references or each.current]

    def kinds_for(group: str, name: str) -> list[Kind]:
        if not name or "\0" in group + name:
            return []
        # As `Kind.is_named` says.
        groups = group, group.partition(".")[0]
        loosely = Q(format="json-schema", name__iexact=name, group__in=groups)
        found = with_digest(kinds_of(releases, name).filter(Q(name=name, group=group) | loosely))
        rows = list(found.order_by("release__draft", "-release_id", "sort_key"))
        return [
            StoredKind(
                **{each.name: getattr(kind, each.name) for each in fields(kind)},
                release=str(row.release),
                was_asked_for=bool(references),
            )
            for row, kind in zip(rows, as_engine_kinds(rows), strict=True)
        ]

    return kinds_for
