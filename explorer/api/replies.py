"""The shapes of replies, for the OpenAPI document. Tests hold real replies to them."""

from drf_spectacular.utils import OpenApiParameter

from schemas.coverage import GAP_WORDS
from schemas.index.verdicts import TOOLS
from schemas.json_types import JsonObject, mapping, names
from schemas.repository.account import FILE_STATUSES, OBJECT_COUNTS

Shape = JsonObject

TEXT: Shape = {"type": "string"}
COUNT: Shape = {"type": "integer"}
FLAG: Shape = {"type": "boolean"}
ANYTHING: Shape = {"nullable": True}
OBJECT: Shape = {"type": "object", "additionalProperties": {}}


def nullable(shape: Shape) -> Shape:
    return shape | {"nullable": True}


def many(shape: Shape) -> Shape:
    return {"type": "array", "items": shape}


def record(base: Shape | None = None, /, **properties: Shape) -> Shape:
    base = base or {"properties": {}, "required": []}
    required = list(dict.fromkeys([*names(base["required"]), *properties]))
    return perhaps(base, **properties) | {"type": "object", "required": required}


def perhaps(shape: Shape, **optional: Shape) -> Shape:
    return shape | {"properties": {**mapping(shape["properties"]), **optional}}


def joined(first: Shape, second: Shape) -> Shape:
    properties = mapping(second["properties"])
    return record(first, **{name: mapping(each) for name, each in properties.items()})


def page_of(shape: Shape, **optional: Shape) -> Shape:
    page = record(count=COUNT, next=nullable(TEXT), previous=nullable(TEXT), results=many(shape))
    return perhaps(page, **optional)


PAGING = [
    OpenApiParameter("page", int, description="Counts from 1."),
    OpenApiParameter("page_size", int, description="100 by default, and at most 1000."),
]

_EDIT = record(file=TEXT, line=COUNT, column=COUNT, end_line=COUNT, end_column=COUNT, text=TEXT)
FINDINGS = many(
    record(
        code=TEXT,
        severity=TEXT | {"enum": ["error", "warning", "info"]},
        message=TEXT,
        path=nullable(TEXT),
        file=nullable(TEXT),
        line=nullable(COUNT),
        column=nullable(COUNT),
        fixes=many(record(title=TEXT, edits=many(_EDIT), way=nullable(TEXT))),
        explanation=TEXT,
    )
)
_GAP = many(record(code=TEXT, file=nullable(TEXT), line=nullable(COUNT), message=TEXT))
# What schemas.coverage.concluded adds to a job's result.
CONCLUDED = record(
    findings=FINDINGS,
    passed=FLAG,
    coverage=record(
        complete=FLAG,
        read=many(TEXT),
        schemas=many(record(kind=TEXT, api_version=TEXT, origin=TEXT)),
        answers_as=many(TEXT),
        **dict.fromkeys(GAP_WORDS, _GAP),
    ),
)
# A job that ran on some releases of Kubernetes.
JUDGED = record(CONCLUDED, kubernetes=many(TEXT))
_SUPPORT: Shape = {
    "type": "object",
    "additionalProperties": nullable(FLAG),
    "description": "Whether each release takes it. Null where that was not judged in full.",
}
REFUSAL = record(findings=FINDINGS)
REFUSALS = {400: REFUSAL, 404: REFUSAL}

_IDENTITY = record(group=TEXT, version=TEXT, kind=TEXT)
_STATUS = {"scope": nullable(TEXT), "served": FLAG, "storage": nullable(FLAG), "deprecated": FLAG}
KIND = record(
    _IDENTITY,
    source=TEXT,
    release=TEXT,
    api_version=TEXT,
    plural=TEXT,
    short_names=many(TEXT),
    auxiliary=FLAG,
    description=TEXT,
    file=TEXT,
    fields=COUNT,
    markers={"type": "object", "additionalProperties": COUNT},
    **_STATUS,
)
FIELD = record(
    _IDENTITY,
    path=TEXT,
    type=TEXT,
    type_label=TEXT,
    required=FLAG,
    markers=OBJECT,
    implied=OBJECT,
    recursive=FLAG,
    immutable=FLAG,
    kubernetes_type=nullable(TEXT),
    own=FLAG,
    served=FLAG,
)
_VERDICT_DETAILS = record(keys=many(TEXT), within=nullable(TEXT), why=TEXT)
FIELD = perhaps(
    FIELD,
    merge=record(**dict.fromkeys(TOOLS, TEXT | {"enum": ["merge", "replace", "unsupported"]})),
    merge_details=record(disagree=FLAG, **dict.fromkeys(TOOLS, _VERDICT_DETAILS)),
)
_DECLARATION = record(definition=TEXT, property=TEXT, markers=OBJECT)
_STORED = [record(each, source=TEXT, release=TEXT) for each in (FIELD, _DECLARATION)]
_STORED += [record(each, kubernetes=many(TEXT)) for each in (FIELD, _DECLARATION)]
FACETS: Shape = {"type": "object", "additionalProperties": many(record(value=TEXT, count=COUNT))}
FIELDS = page_of({"anyOf": [FIELD, _DECLARATION]}, findings=FINDINGS, kubernetes=many(TEXT))
STORED_FIELDS = page_of({"anyOf": _STORED}, facets=FACETS, findings=FINDINGS, kubernetes=many(TEXT))
_DESCRIBED = record(FIELD, name=TEXT, description=TEXT, default=ANYTHING, rules=many(TEXT))
EXPLANATION = record(
    _DESCRIBED,
    source=nullable(TEXT),
    release=nullable(TEXT),
    kubernetes=many(TEXT),
    immutable_within=nullable(TEXT),
    rules_of=nullable(TEXT),
    copy=nullable(OBJECT),
    copied_with=nullable(OBJECT),
    copies=many(OBJECT),
    definition=nullable(TEXT),
    constraints=OBJECT,
    pruning=nullable(TEXT),
    elements=many(record(_DESCRIBED, constraints=OBJECT)),
    children=many(_DESCRIBED),
    history=many(
        record(
            release=TEXT,
            code=nullable(TEXT),
            breaking=FLAG,
            group=nullable(TEXT),
            version=nullable(TEXT),
            event=TEXT,
            message=TEXT,
            before=ANYTHING,
            after=ANYTHING,
        )
    ),
    findings=FINDINGS,
    **_STATUS,
)
PREVIEW = record(
    JUDGED,
    crds=many(OBJECT),
    oldest={"type": "object", "additionalProperties": nullable(TEXT)},
    releases={"type": "object", "additionalProperties": _SUPPORT},
    origins=OBJECT,
    not_generated={"type": "object", "additionalProperties": TEXT},
)
FILES = record(files={"type": "object", "additionalProperties": TEXT})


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


_LIMIT = record(
    name=TEXT, label=TEXT, bytes=COUNT, used=COUNT, advice=TEXT, share={"type": "number"}
)
_VERDICT = record(
    name=TEXT,
    accepted=FLAG,
    update=FLAG,
    oldest=nullable(TEXT),
    releases=_SUPPORT,
    file=TEXT,
    line=nullable(COUNT),
    findings=FINDINGS,
    size=record(bytes=COUNT, limits=many(_LIMIT), heaviest=many(record(path=TEXT, bytes=COUNT))),
    converted=nullable(OBJECT),
)
CHECKED = record(JUDGED, results=many(_VERDICT))
_OUTCOME = record(
    file=TEXT,
    line=COUNT,
    api_version=TEXT,
    kind=TEXT,
    name=TEXT,
    valid=FLAG,
    checked=TEXT | {"enum": ["full", "schema", "none"]},
    releases=_SUPPORT,
    shown_release=TEXT,
    operation=TEXT | {"enum": ["create", "update"]},
    schema=nullable(TEXT),
    object=nullable(OBJECT),
    pruned=many(TEXT),
    defaulted=many(TEXT),
    unknown=many(TEXT),
    findings=FINDINGS,
)
_FILE_STATUS = TEXT | {"enum": list(FILE_STATUSES)}
_FILES_SUMMARY = record(
    objects=record(**dict.fromkeys(("total", *OBJECT_COUNTS, "with_unknown_values"), COUNT)),
    file_counts=record(**dict.fromkeys(("total", *FILE_STATUSES), COUNT)),
    files=many(record(file=TEXT, status=_FILE_STATUS, reason=nullable(TEXT), objects=COUNT)),
    missing_schemas=many(record(api_version=TEXT, kind=TEXT, objects=COUNT)),
    not_rendered=record(overlays=COUNT, charts=COUNT),
    builds=many(record(tool=TEXT, file=TEXT, objects=COUNT, failed=FLAG)),
)
DRY_RUN = record(JUDGED, releases=_SUPPORT, results=many(_OUTCOME), summary=_FILES_SUMMARY)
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
    releases=_SUPPORT,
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
    defaulted=many(TEXT),
    releases=_SUPPORT,
    object=nullable(OBJECT),
    conflicts=_CONFLICTS,
    taken=_CONFLICTS,
    removed=many(TEXT),
    removed_because={"type": "object", "additionalProperties": TEXT},
    owners={"type": "object", "additionalProperties": many(TEXT)},
    managed_fields=many(OBJECT),
    findings=FINDINGS,
)
_DROPPED = record(
    _LOSS,
    summary=TEXT,
    file=TEXT,
    line=COUNT,
    patch_file=TEXT,
    patch_line=COUNT,
    fixes=many(OBJECT),
)
_PATCHED = record(
    patch=TEXT,
    line=COUNT,
    target=TEXT,
    namespace=nullable(TEXT),
    deleted=FLAG,
    kustomizations=many(TEXT),
    lost=many(TEXT),
    losses=many(_DROPPED),
    findings=FINDINGS,
)
_BUILD = perhaps(
    record(name=TEXT, file=TEXT, line=COUNT, complete=FLAG), objects=nullable(many(OBJECT))
)
_MERGED = record(JUDGED, releases=_SUPPORT, shown_release=TEXT)
MERGED = {
    "anyOf": [
        record(joined(_MERGED, _MERGE), others=many(_MERGE)),
        record(_MERGED, results=many(_MERGE)),
        record(_MERGED, object=nullable(OBJECT), results=many(_STEP)),
        record(CONCLUDED, results=many(_PATCHED), kustomizations=many(_BUILD), summary=OBJECT),
    ]
}
