"""Stored releases as the sides of a comparison, and as a field's history."""

from collections.abc import Mapping

from explorer.catalog.kinds import as_engine_kinds, engine_kinds, kinds_of, with_digest
from explorer.catalog.names import KUBERNETES
from explorer.catalog.sources import find_release, published, releases_of
from schemas.builtin.releases import RELEASES
from schemas.diff.field_history import ReleaseKinds, history
from schemas.diff.sides import Side, import_gap
from schemas.findings import NotFound
from schemas.json_types import JsonObject, text


def stored_side(reference: str) -> Side:
    """Loads `NAME[@RELEASE]`. The built-in releases of Kubernetes need no import."""
    try:
        found = find_release(reference)
    except NotFound:
        name, _, release = reference.partition("@")
        if name == KUBERNETES and release.removeprefix("v") in RELEASES:
            return Side.of_kubernetes(release)
        raise
    return Side.of_import(str(found), engine_kinds(kinds_of([found])), found.findings)


def field_history(field: Mapping[str, object]) -> list[JsonObject]:
    """The events of a stored field, oldest first. Empty where its source has one release."""
    source, group, version, name, path = (
        text(field.get(key)) for key in ("source", "group", "version", "kind", "path")
    )
    releases = releases_of(source)[::-1] if source else []
    if len(releases) < 2:
        return []
    rows = list(with_digest(kinds_of(releases, name).filter(name=name)))
    kinds = list(zip(rows, as_engine_kinds(rows), strict=True))
    findings = dict(published().filter(source__name=source).values_list("pk", "findings"))
    timeline = (
        ReleaseKinds(
            each.name,
            [kind for row, kind in kinds if row.release_id == each.pk],
            not any(code and code.gap == "unread" for code in map(import_gap, findings[each.pk])),
        )
        for each in releases
    )
    return [event.to_json() for event in history(timeline, group, version, path)]
