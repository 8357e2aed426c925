"""Stored releases as the sides of a comparison, and as a field's history."""

from typing import Any

from explorer.catalog.kinds import as_engine_kinds, engine_kinds, kinds_of, with_digest
from explorer.catalog.names import KUBERNETES
from explorer.catalog.sources import find_release, published, releases_of
from schemas.builtin.releases import RELEASES, is_release_name
from schemas.diff import Side, history
from schemas.diff.sides import stored_gap
from schemas.diff.timeline import Release
from schemas.findings import NotFound


def stored_side(reference: str) -> Side:
    """`NAME[@RELEASE]`. Kubernetes' built-in releases need no import, and also go by `1.34`."""
    if is_release_name(reference):
        return Side.of_kubernetes(reference)
    try:
        found = find_release(reference)
    except NotFound:
        name, _, release = reference.partition("@")
        if name == KUBERNETES and release.removeprefix("v") in RELEASES:
            return Side.of_kubernetes(release)
        raise
    return Side.of_import(str(found), engine_kinds(kinds_of([found])), found.findings)


def field_history(field: dict[str, Any]) -> list[dict[str, Any]]:
    """For a stored field's JSON, oldest first. Empty where its source has one release."""
    releases = releases_of(field["source"])[::-1] if field.get("source") else []
    if len(releases) < 2:
        return []
    rows = list(with_digest(kinds_of(releases, field["kind"]).filter(name=field["kind"])))
    kinds = list(zip(rows, as_engine_kinds(rows), strict=True))
    stored = published().filter(source__name=field["source"])
    findings = dict(stored.values_list("pk", "findings"))
    timeline = (
        Release(
            each.name,
            [kind for row, kind in kinds if row.release_id == each.pk],
            not any(code and code.gap == "unread" for code in map(stored_gap, findings[each.pk])),
        )
        for each in releases
    )
    events = history(timeline, field["group"], field["version"], field["path"])
    return [event.to_json() for event in events]
