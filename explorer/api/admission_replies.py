"""The shapes of the replies of `check/` and `dry-run/`."""

from explorer.api.replies import (
    CONCLUDED,
    COUNT,
    FINDINGS,
    FLAG,
    OBJECT,
    TEXT,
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
TRIAL = record(CONCLUDED, results=many(_OUTCOME))
