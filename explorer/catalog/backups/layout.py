"""A backup is a zip archive: the imported files, and a manifest that says what they belong to."""

from typing import NotRequired, TypedDict

from schemas.json_types import JsonObject, JsonValue

MANIFEST = "manifest.json"
FORMAT = "crd-explorer-backup"
# Raised only when an older version would restore the file wrongly. Every older one stays readable.
VERSION = 2


class SavedRelease(TypedDict):
    source: str
    name: str
    origin: str
    imported_at: str
    findings: list[JsonObject]
    # Each has the file's `name`, and its `member` of the archive.
    files: list[dict[str, str]]
    draft: NotRequired[bool]
    chosen: NotRequired[bool]


class Manifest(TypedDict):
    """A manifest that SCHEMA has accepted."""

    seeded: bool
    releases: list[SavedRelease]
    users: list[JsonObject]
    revoked_tokens: NotRequired[list[str]]


def _record(optional: JsonObject | None = None, **required: JsonValue) -> JsonObject:
    return {"type": "object", "properties": required | (optional or {}), "required": list(required)}


def _many(items: JsonValue) -> JsonObject:
    return {"type": "array", "items": items}


_TEXT: JsonObject = {"type": "string"}
_FLAG: JsonObject = {"type": "boolean"}
_TIME = _TEXT | {"format": "time-with-zone"}
# Written only where they are true.
RELEASE_FLAGS = ("draft", "chosen")
_FINDING = _record(
    code=_TEXT,
    severity={"enum": ["error", "warning", "info"]},
    message=_TEXT,
    file={"type": ["string", "null"]},
    fixes={"type": "array"},
)
_RELEASE = _record(
    optional=dict.fromkeys(RELEASE_FLAGS, _FLAG),
    source=_TEXT,
    name=_TEXT,
    origin=_TEXT,
    imported_at=_TIME,
    findings=_many(_FINDING),
    files=_many(_record(name=_TEXT, member=_TEXT)),
)
USER_FACTS = {
    "password": _TEXT,
    "email": _TEXT,
    "first_name": _TEXT,
    "last_name": _TEXT,
    "is_active": _FLAG,
    "is_staff": _FLAG,
    "is_superuser": _FLAG,
    "date_joined": _TIME,
    "last_login": _TIME | {"type": ["string", "null"]},
}
# Format 1 has the token itself.
_CLEAR_TOKEN = _record(key=_TEXT, created=_TIME)
_HASHED_TOKEN = _record(digest=_TEXT, ending=_TEXT, created=_TIME)
_TOKEN: JsonObject = {"anyOf": [{"type": "null"}, _CLEAR_TOKEN, _HASHED_TOKEN]}
_USER = _record(None, username=_TEXT, token=_TOKEN, **USER_FACTS)
SCHEMA = _record(
    optional={"revoked_tokens": _many(_TEXT)},
    created_at=_TIME,
    seeded=_FLAG,
    releases=_many(_RELEASE),
    users=_many(_USER),
)
