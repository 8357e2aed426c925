"""A backup is a zip archive: the imported files, and a manifest that says what they belong to."""

from typing import Any

MANIFEST = "manifest.json"
FORMAT = "crd-explorer-backup"
# Raised only when an older version would restore the file wrongly. Every older one stays readable.
VERSION = 2


def _record(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _many(items: dict[str, Any]) -> dict[str, Any]:
    return {"type": "array", "items": items}


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    return schema | {"type": [schema["type"], "null"]}


_TEXT = {"type": "string"}
_FLAG = {"type": "boolean"}
_TIME = _TEXT | {"format": "time-with-zone"}
_FINDING = _record(
    code=_TEXT,
    severity={"enum": ["error", "warning", "info"]},
    message=_TEXT,
    file=_or_null(_TEXT),
    fixes={"type": "array"},
)
_RELEASE = _record(
    source=_TEXT,
    name=_TEXT,
    origin=_TEXT,
    imported_at=_TIME,
    findings=_many(_FINDING),
    files=_many(_record(name=_TEXT, member=_TEXT)),
)
# Written only where they are true.
RELEASE_FLAGS = ("draft", "chosen")
_RELEASE["properties"] |= dict.fromkeys(RELEASE_FLAGS, _FLAG)
USER_FACTS = {
    "password": _TEXT,
    "email": _TEXT,
    "first_name": _TEXT,
    "last_name": _TEXT,
    "is_active": _FLAG,
    "is_staff": _FLAG,
    "is_superuser": _FLAG,
    "date_joined": _TIME,
    "last_login": _or_null(_TIME),
}
# Format 1 has the token itself.
_TOKEN = {
    "anyOf": [
        {"type": "null"},
        _record(key=_TEXT, created=_TIME),
        _record(digest=_TEXT, ending=_TEXT, created=_TIME),
    ]
}
_USER = _record(username=_TEXT, token=_TOKEN, **USER_FACTS)
SCHEMA = _record(created_at=_TIME, seeded=_FLAG, releases=_many(_RELEASE), users=_many(_USER))
SCHEMA["properties"]["revoked_tokens"] = _many(_TEXT)
