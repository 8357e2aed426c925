"""The shapes of the replies of `check/`, `dry-run/` and `merge/`."""

from explorer.api.replies import (
    ANYTHING,
    CONCLUDED,
    COUNT,
    FINDINGS,
    FLAG,
    OBJECT,
    TEXT,
    joined,
    many,
    nullable,
    record,
)

_LIMIT = record(
    name=TEXT, label=TEXT, bytes=COUNT, used=COUNT, advice=TEXT, share={"type": "number"}
)
_VERDICT = record(
    name=TEXT,
    accepted=FLAG,
    file=TEXT,
    line=nullable(COUNT),
    findings=FINDINGS,
    size=record(bytes=COUNT, limits=many(_LIMIT), heaviest=many(record(path=TEXT, bytes=COUNT))),
    converted=nullable(OBJECT),
)
CHECKED = record(CONCLUDED, results=many(_VERDICT))
_OUTCOME = record(
    file=TEXT,
    line=COUNT,
    api_version=TEXT,
    kind=TEXT,
    name=TEXT,
    valid=FLAG,
    operation=TEXT | {"enum": ["create", "update"]},
    schema=nullable(TEXT),
    object=nullable(OBJECT),
    pruned=many(TEXT),
    defaulted=many(TEXT),
    findings=FINDINGS,
)
DRY_RUN = record(CONCLUDED, results=many(_OUTCOME))
_LOSS = record(
    path=TEXT,
    value=ANYTHING,
    why=TEXT,
    replaced=nullable(TEXT),
    field=nullable(TEXT),
    markers=OBJECT,
)
_MERGE = record(
    engine=TEXT,
    target=TEXT,
    object=ANYTHING,
    stored=ANYTHING,
    defaulted=many(TEXT),
    lost=many(TEXT),
    losses=many(_LOSS),
    sent=nullable(record(type=TEXT, patch=OBJECT)),
    findings=FINDINGS,
)
_CONFLICTS = many(record(path=TEXT, server_path=TEXT, manager=TEXT))
_STEP = record(
    manager=TEXT,
    force=FLAG,
    operation=TEXT,
    live=FLAG,
    object=nullable(OBJECT),
    conflicts=_CONFLICTS,
    taken=_CONFLICTS,
    removed=many(TEXT),
    removed_because={"type": "object", "additionalProperties": TEXT},
    owners={"type": "object", "additionalProperties": many(TEXT)},
    managed_fields=many(OBJECT),
    findings=FINDINGS,
)
MERGED = {
    "anyOf": [
        record(joined(CONCLUDED, _MERGE), others=many(_MERGE)),
        record(CONCLUDED, results=many(_MERGE)),
        record(CONCLUDED, object=nullable(OBJECT), results=many(_STEP)),
    ]
}
