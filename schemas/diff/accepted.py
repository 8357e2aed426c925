"""The file that lists the breaking changes which a project has decided to make."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from schemas.diff import codes
from schemas.diff.changes import Change, Place
from schemas.documents import Document, decode, read_documents, write_yaml
from schemas.findings import Finding, InputError
from schemas.loaders import InputFile
from schemas.spelling import did_you_mean
from schemas.structural.values import identity, received

_NEEDED = ("code", "path")
_VALUES = ("before", "after")
_KEYS = (*_NEEDED, "kind", "group", "version", "keyword", *_VALUES, "reason")


@dataclass(frozen=True, eq=False)
class Entry:
    code: str
    # A `*` stands for any text, unless the entry has values.
    path: str
    kind: str | None = None
    group: str | None = None
    version: str | None = None
    keyword: str | None = None
    # Those of `before` and `after` that it gives, which the change must have.
    values: dict[str, Any] = field(default_factory=dict)
    reason: str = ""
    file: str | None = None
    line: int | None = None

    @cached_property
    def _parts(self) -> list[str]:
        return [self.path] if self.values else re.split(r"\*+", self.path)

    @property
    def is_pattern(self) -> bool:
        return len(self._parts) > 1

    def matches(self, change: Change) -> bool:
        return (
            self.keyword in (None, _keyword(change))
            and all(_same(getattr(change.delta, key), value) for key, value in self.values.items())
            and self.is_near(change)
        )

    def is_near(self, change: Change) -> bool:
        """Whether only the keyword or the values can differ."""
        return change.code.name == self.code and any(map(self._is_at, change.places))

    def _is_at(self, place: Place) -> bool:
        kind = place.new
        return (
            (not self.kind or self.kind.lower() in kind.aliases)
            and self.group in (None, kind.group)
            and self.version in (None, kind.version, kind.api_version)
            and _fits(self._parts, place.path)
        )


def _keyword(change: Change) -> str | None:
    """For the codes that several keywords of one field share."""
    is_shared = change.code in (codes.BOUND_TIGHTENED, codes.ALTERNATIVES_CHANGED)
    return str(change.delta.pointer[-1]) if is_shared else None


def _same(one: Any, other: Any) -> bool:
    return bool(identity(received(one)) == identity(received(other)))


def _fits(parts: list[str], path: str) -> bool:
    if len(parts) == 1:
        return path == parts[0]
    start = len(parts[0])
    for part in parts[1:-1]:
        if (found := path.find(part, start)) < 0:
            return False
        start = found + len(part)
    return path.startswith(parts[0]) and path[start:].endswith(parts[-1])


def accepted_in(files: Iterable[InputFile]) -> list[Entry]:
    texts = ((decode(file.read(), file.name), file.name) for file in files)
    return [entry for text, name in texts for entry in read_accepted(text, name)]


def read_accepted(text: str, file: str) -> list[Entry]:
    """Raises `InputError`, with a line for each entry that is wrong."""
    entries, findings = [], []
    for document in read_documents(text, file):
        findings += [each for each in document.findings if each.code.name == "duplicate-key"]
        if not isinstance(document.value, list):
            message = "The file must be a list, with entries like `- {code: …, path: …}`."
            raise InputError(codes.ACCEPTED_INVALID.at(message, file=file, line=document.line))
        for index, raw in enumerate(document.value):
            if faults := list(_faults(raw, document, index)):
                findings += faults
            else:
                values = {key: raw[key] for key in _VALUES if key in raw}
                named = {key: value for key, value in raw.items() if key not in values}
                line = document.line_of(index)
                entries.append(Entry(**named, values=values, file=file, line=line))
    if findings:
        raise InputError(*findings)
    return entries


def _faults(raw: Any, document: Document, index: int) -> Iterator[Finding]:
    def fault(message: str, *keys: str) -> Finding:
        line = document.line_of(index, *keys)
        return codes.ACCEPTED_INVALID.at(message, file=document.file, line=line)

    if not isinstance(raw, dict):
        yield fault("An entry must be a mapping with a code and a path.")
        return
    for key, value in raw.items():
        if key not in _KEYS:
            yield fault(f"An entry has no key {key}.{did_you_mean(key, _KEYS)}", key)
        elif key in _VALUES:
            continue
        elif value is None:
            yield fault(f"The {key} has no value.", key)
        elif not isinstance(value, str):
            yield fault(f"The {key} must be text. Put it in quotes.", key)
        elif key == "code" and value not in codes.CHANGE_CODES:
            nearest = did_you_mean(value, codes.CHANGE_CODES)
            yield fault(f"No change has the code {value}.{nearest}", key)
    for key in _NEEDED:
        if raw.get(key, "") == "":
            yield fault(f"The entry has no {key}." + " The whole kind is at `.`." * (key == "path"))


def with_accepted(
    changes: Iterable[Change], entries: Sequence[Entry]
) -> tuple[list[Change], list[Finding]]:
    """The changes with those that are accepted marked, and a warning for each idle entry."""
    by_place: dict[tuple[str, str | None], list[Entry]] = {}
    for entry in entries:
        by_place.setdefault((entry.code, None if entry.is_pattern else entry.path), []).append(
            entry
        )
    marked, used, missed = [], set(), {}
    for change in changes:
        paths = (None, *{place.path for place in change.places}) if entries else ()
        near = [entry for path in paths for entry in by_place.get((change.code.name, path), ())]
        matching = [entry for entry in near if entry.matches(change)]
        used.update(matching)
        missed.update({entry: change for entry in near if not matching and entry.is_near(change)})
        marked.append(replace(change, accepted=True) if matching else change)
    return marked, [_idle(entry, missed.get(entry)) for entry in entries if entry not in used]


def _idle(entry: Entry, near: Change | None) -> Finding:
    message = f"No change is {entry.code} at {entry.path}."
    if near:
        message = (
            f"The entry is for another change than the one at {entry.path}: {near.delta.what}."
        )
    return codes.ACCEPTED_UNUSED.at(message, file=entry.file, line=entry.line)


def accepting(changes: Iterable[Change]) -> str:
    """Entries that would accept each breaking change that is not accepted yet, and no other."""
    entries = (_entry(each) for each in changes if each.breaking and not each.accepted)
    return "".join(dict.fromkeys(write_yaml([entry]) for entry in entries))


def _entry(change: Change) -> dict[str, Any]:
    kind = change.place.new
    entry = {"code": change.code.name, "kind": kind.name, "group": kind.group}
    entry |= {"version": kind.version, "path": change.place.path, "keyword": _keyword(change) or ""}
    values = {key: getattr(change.delta, key) for key in _VALUES}
    return {key: value for key, value in entry.items() if value} | values


def extended(text: str, entries: str) -> str:
    """A file of accepted changes as it was written, and then more entries."""
    if not (text.strip() and entries):
        return entries or text
    lines = [line for line in text.splitlines() if line.strip() and not line.startswith("#")]
    # Entries can follow only a list that is written as they are.
    is_alike = not lines or (lines[0].startswith("- ") and not lines[-1].startswith("..."))
    ending = "" if text.endswith("\n") else "\n"
    return text + ending + ("" if is_alike else "---\n") + entries
