"""Stored kinds: searched as rows, and handed to the engine as the kinds that were imported."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields as dataclass_fields
from functools import cache
from typing import Any

from django.db.models import F, Q, QuerySet

from explorer import models
from explorer.catalog.document_cache import read_documents
from explorer.catalog.release_cache import ReleaseCache
from explorer.catalog.sources import find_release, published
from schemas.json_types import JsonObject
from schemas.model import Kind, api_version

_SAME_IN_BOTH = [each.name for each in dataclass_fields(Kind) if each.name != "document"]
KIND_ORDER = ("sort_key", "release__source__name", "-release__current", "-release_id")


def has_alias(alias: str) -> Q:
    return Q(aliases__contains=f" {alias.lower()} ")


def _read_aliases(releases: list[models.Release]) -> dict[int, dict[str, list[int]]]:
    ids: dict[int, dict[str, list[int]]] = {release.pk: {} for release in releases}
    kinds = models.Kind.objects.filter(release__in=releases)
    for release_id, kind_id, aliases in kinds.values_list("release", "id", "aliases"):
        for word in aliases[1:-1].split(" "):
            ids[release_id].setdefault(word, []).append(kind_id)
    return ids


# The database would read every kind's row to find an alias.
_IDS_BY_ALIAS = ReleaseCache(_read_aliases)


def releases_in(references: Sequence[str] = ()) -> list[models.Release]:
    """Some releases, or every published one: by source, the current one first."""
    releases = {find_release(each) for each in references} if references else published()
    return sorted(releases, key=lambda each: (str(each.source), not each.current, -each.pk))


def kinds_in(
    references: Sequence[str] = (), name: str = "", api_version: str = ""
) -> QuerySet[models.Kind]:
    """The kinds of some releases, or of the whole catalog, by alias and by apiVersion."""
    return kinds_of(releases_in(references), name, api_version)


def kinds_of(
    releases: Sequence[models.Release], name: str = "", api_version: str = ""
) -> QuerySet[models.Kind]:
    """Each row's `release` is one of these objects, even if the release is replaced meanwhile."""
    by_id = {release.pk: release for release in releases}
    kinds = models.Kind.objects.filter(release__in=by_id)
    # This is how `release.kinds` gives its rows their release, and it has no public form.
    kinds._known_related_objects = {models.Kind.release.field: by_id}  # type: ignore[attr-defined]
    if name:
        word = name.lower().partition(" ")[0]
        ids = [pk for each in _IDS_BY_ALIAS.of(releases).values() for pk in each.get(word, ())]
        kinds = kinds.filter(has_alias(name), pk__in=ids)
    if api_version:
        group, slash, version = api_version.rpartition("/")
        kinds = kinds.filter(version=version, **({"group": group} if slash else {}))
    return kinds


def current_kinds(references: Sequence[str] = (), name: str = "") -> QuerySet[models.Kind]:
    """The kinds of some releases, or else of every source's current one."""
    return kinds_of([x for x in releases_in(references) if references or x.current], name)


def with_release(kinds: QuerySet[models.Kind]) -> QuerySet[models.Kind]:
    if kinds._known_related_objects:  # type: ignore[attr-defined]
        return kinds
    return kinds.select_related("release__source").defer("release__findings")


def kind_json(row: models.Kind) -> JsonObject:
    return {
        "source": str(row.release.source),
        "release": row.release.name,
        "group": row.group,
        "version": row.version,
        "kind": row.name,
        "api_version": api_version(row.group, row.version),
        "scope": row.scope or None,
        "plural": row.plural,
        "short_names": row.short_names,
        "served": row.served,
        "storage": row.storage,
        "deprecated": row.deprecated,
        "auxiliary": row.auxiliary,
        "description": row.description,
        "file": row.file,
        "fields": row.field_count,
        "markers": row.marker_counts,
    }


def with_digest(kinds: QuerySet[models.Kind]) -> QuerySet[models.Kind]:
    return with_release(kinds).annotate(digest=F("document__digest"))


def engine_kind(row: models.Kind) -> Kind:
    """The engine's view of a row from `with_digest`."""
    return as_engine_kinds([row])[0]


def engine_kinds(kinds: QuerySet[models.Kind]) -> list[Kind]:
    rows = with_digest(kinds).order_by("id")
    return sorted(as_engine_kinds(list(rows)), key=lambda kind: kind.sort_key)


def as_engine_kinds(rows: Sequence[models.Kind]) -> list[Kind]:
    """`engine_kind` for each row, without a query for each."""
    documents = read_documents({row.document_id: vars(row)["digest"] for row in rows})
    return [Kind(document=documents[row.document_id], **_kind_values(row)) for row in rows]


def _kind_values(row: models.Kind) -> dict[str, Any]:
    return {name: getattr(row, name) for name in _SAME_IN_BOTH} | {
        "pointer": tuple(row.pointer),
        "short_names": tuple(row.short_names),
        "scope": row.scope or None,
    }


class NamedKinds:
    """Kinds for `explain` to choose among. A source's current release comes before its others."""

    def __init__(self, references: Sequence[str]) -> None:
        self._searched, self._is_whole = releases_in(references), not references
        self._rows = cache(
            lambda alias: list(with_digest(kinds_of(self._searched, alias))) if alias else []
        )
        self.releases: dict[Kind, models.Release] = {}

    def named(self, alias: str) -> Iterator[Kind]:
        rows = self._rows(alias)
        for row in sorted(rows, key=lambda row: (not row.release.current, row.sort_key, -row.id)):
            self.releases[kind := engine_kind(row)] = row.release
            yield kind

    def is_only_release(self, release: models.Release) -> bool:
        """Whether its source surely has no other. False where only a query could tell."""
        return self._is_whole and sum(x.source_id == release.source_id for x in self._searched) == 1

    def groups_of(self, alias: str) -> set[str]:
        return {row.group for row in self._rows(alias)}

    def all_names(self) -> Iterable[str]:
        return kinds_of(self._searched).values_list("name", flat=True).distinct()
