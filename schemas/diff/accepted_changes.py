"""Reads, applies and writes the file of breaking changes that a project has accepted."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase

from schemas.diff import codes
from schemas.diff.changes import Change, KindPath
from schemas.diff.schema_pair import same_value
from schemas.documents import Document, decode, read_documents, write_yaml
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject, JsonValue
from schemas.loaders import InputFile
from schemas.spelling import did_you_mean

_NEEDED = ("code", "path")
_VALUES = ("before", "after")
_KEYS = (*_NEEDED, "kind", "group", "version", "keyword", *_VALUES, "reason")


@dataclass(frozen=True, eq=False)
class AcceptedChange:
    """One entry in the file of accepted changes."""

    code: str
    # A `*` stands for any text, unless the entry has values.
    path: str
    kind: str | None = None
    group: str | None = None
    version: str | None = None
    keyword: str | None = None
    # Those of `before` and `after` that it gives, which the change must have.
    values: JsonObject = field(default_factory=dict)
    reason: str = ""
    file: str | None = None
    line: int | None = None

    @property
    def is_pattern(self) -> bool:
        return "*" in self.path and not self.values

    def matches(self, change: Change) -> bool:
        return (
            self.keyword in (None, _keyword(change))
            and all(same_value(getattr(change.delta, key), self.values[key]) for key in self.values)
            and self.matches_code_and_path(change)
        )

    def matches_code_and_path(self, change: Change) -> bool:
        return change.code.name == self.code and any(map(self._is_at, change.places))

    def _is_at(self, place: KindPath) -> bool:
        kind = place.new
        return (
            (not self.kind or self.kind.lower() in kind.aliases)
            and self.group in (None, kind.group)
            and self.version in (None, kind.version, kind.api_version)
            and self._matches_path(place.path)
        )

    def _matches_path(self, path: str) -> bool:
        # Only `*` is special, and paths are full of brackets.
        pattern = re.sub(r"[?[]", r"[\g<0>]", self.path) if self.is_pattern else None
        return fnmatchcase(path, pattern) if pattern else path == self.path


def _keyword(change: Change) -> str | None:
    """The keyword that changed, for the codes that several keywords of one field share."""
    is_shared = change.code in (codes.BOUND_TIGHTENED, codes.ALTERNATIVES_CHANGED)
    return str(change.delta.pointer[-1]) if is_shared else None


def read_accepted(files: Iterable[InputFile]) -> list[AcceptedChange]:
    """Reads files of accepted changes. Raises `InputError`, with the line of each wrong entry."""
    entries, findings = [], []
    texts = ((decode(file.read(), file.name), file.name) for file in files)
    for document in (each for text, name in texts for each in read_documents(text, name)):
        file = document.file
        findings += [each for each in document.findings if each.code.name == "duplicate-key"]
        if not isinstance(document.value, list):
            message = "The file must be a list, with entries like `- {code: …, path: …}`."
            raise InputError(codes.ACCEPTED_INVALID.at(message, file=file, line=document.line))
        for index, raw in enumerate(document.value):
            if errors := list(_entry_errors(raw, document, index)):
                findings += errors
            else:
                values = {key: raw[key] for key in _VALUES if key in raw}
                named = {key: value for key, value in raw.items() if key not in values}
                line = document.line_of(index)
                entries.append(AcceptedChange(**named, values=values, file=file, line=line))
    if findings:
        raise InputError(*findings)
    return entries


def _entry_errors(raw: JsonValue, document: Document, index: int) -> Iterator[Finding]:
    def error(message: str, *keys: str) -> Finding:
        line = document.line_of(index, *keys)
        return codes.ACCEPTED_INVALID.at(message, file=document.file, line=line)

    if not isinstance(raw, dict):
        yield error("An entry must be a mapping with a code and a path.")
        return
    for key, value in raw.items():
        if key not in _KEYS:
            yield error(f"An entry has no key {key}.{did_you_mean(key, _KEYS)}", key)
        elif key in _VALUES:
            continue
        elif value is None:
            yield error(f"The {key} has no value.", key)
        elif not isinstance(value, str):
            yield error(f"The {key} must be text. Put it in quotes.", key)
        elif key == "code" and value not in codes.CHANGE_CODES:
            nearest = did_you_mean(value, codes.CHANGE_CODES)
            yield error(f"No change has the code {value}.{nearest}", key)
    for key in _NEEDED:
        if raw.get(key, "") == "":
            yield error(f"The entry has no {key}." + " The whole kind is at `.`." * (key == "path"))


def with_accepted(
    changes: Iterable[Change], entries: Sequence[AcceptedChange]
) -> tuple[list[Change], list[Finding]]:
    """Marks the changes that the entries accept, and warns of each entry that accepts none."""
    by_place: dict[tuple[str, str | None], list[AcceptedChange]] = {}
    for entry in entries:
        path = None if entry.is_pattern else entry.path
        by_place.setdefault((entry.code, path), []).append(entry)
    marked, used, missed = [], set(), {}
    for change in changes:
        paths = (None, *{place.path for place in change.places}) if entries else ()
        near = [entry for path in paths for entry in by_place.get((change.code.name, path), ())]
        matching = [entry for entry in near if entry.matches(change)]
        used.update(matching)
        if not matching:
            missed.update({entry: change for entry in near if entry.matches_code_and_path(change)})
        marked.append(replace(change, accepted=True) if matching else change)
    return marked, [_unused(entry, missed.get(entry)) for entry in entries if entry not in used]


def _unused(entry: AcceptedChange, near: Change | None) -> Finding:
    other = f"The entry is for another change than the one at {entry.path}"
    absent = f"No change is {entry.code} at {entry.path}."
    message = f"{other}: {near.delta.what}." if near else absent
    return codes.ACCEPTED_UNUSED.at(message, file=entry.file, line=entry.line)


def write_accepted(changes: Iterable[Change]) -> str:
    """Writes entries that accept each breaking change that is not accepted yet, and no other."""
    entries = (_entry(each) for each in changes if each.status == "breaking")
    return "".join(dict.fromkeys(write_yaml([entry]) for entry in entries))


def _entry(change: Change) -> JsonObject:
    kind = change.place.new
    entry = {"code": change.code.name, "kind": kind.name, "group": kind.group}
    entry |= {"version": kind.version, "path": change.place.path, "keyword": _keyword(change) or ""}
    values = {key: getattr(change.delta, key) for key in _VALUES}
    return {key: value for key, value in entry.items() if value} | values


def with_entries_added(text: str, entries: str) -> str:
    """Appends entries to a file of accepted changes, which otherwise stays as it was written."""
    if not (text.strip() and entries):
        return entries or text
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    # Entries can follow only a list that is written as they are.
    is_alike = not lines or (lines[0].startswith("- ") and not lines[-1].startswith("..."))
    ending = "" if text.endswith("\n") else "\n"
    return text + ending + ("" if is_alike else "---\n") + entries
