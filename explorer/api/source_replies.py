"""The shapes of replies about sources and jobs, for the OpenAPI document."""

from explorer.api.replies import CONCLUDED, COUNT, FLAG, REFUSAL, TEXT, many, nullable, record

_RELEASE = record(
    name=TEXT,
    origin=TEXT,
    imported_at=TEXT,
    kinds=COUNT,
    fields=COUNT,
    current=FLAG,
    draft=FLAG,
    errors=COUNT,
    warnings=COUNT,
)
SOURCE = record(name=TEXT, release=TEXT, kinds=COUNT, fields=COUNT, releases=many(_RELEASE))
IMPORT = record(CONCLUDED, source=TEXT, release=TEXT, current=FLAG, kinds=COUNT, fields=COUNT)
JOB = record(
    id=TEXT,
    state=TEXT | {"enum": ["queued", "running", "done", "failed", "cancelled"]},
    source=TEXT,
    release=TEXT,
    origin=TEXT,
    progress={"type": "number", "minimum": 0, "maximum": 1},
    file=TEXT,
    result=nullable({"type": "object", "anyOf": [IMPORT, REFUSAL]}),
)
