"""Finds a manifest's kind in the catalog."""

from collections.abc import Sequence
from dataclasses import fields

from django.db.models import Q

from explorer.catalog.kinds import as_engine_kinds, kinds_of, releases_in, with_digest
from schemas.apiserver.origins import StoredKind
from schemas.dry_run.kinds import KindsFor
from schemas.model import Kind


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
