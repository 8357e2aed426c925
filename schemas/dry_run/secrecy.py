"""Keeps a Secret's data out of findings, which end up in logs and on pull requests."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from schemas.caching.patterns import lazy_pattern
from schemas.documents import Pointer
from schemas.findings import Finding
from schemas.json_types import JsonObject, JsonValue, mapping, value_at
from schemas.server_limits import LAST_APPLIED_AT
from schemas.structural.lazy import lazy
from schemas.structural.values import may_hold

HIDDEN = "(hidden)"
_HOLDERS = (("data",), ("stringData",), LAST_APPLIED_AT)
# A value as `shown` writes it: a string, whole or cut short, or another scalar.
_QUOTED = lazy_pattern(
    r'"(?:[^"\\…]|\\[^…])*+(?:"|\\?…)'
    r"|(?:(?<= )|(?<= \[))(?:-?\d++(?:\.\d+)?(?:e[-+]?\d+)?…?|true|false)(?!\w)"
)
_WHOLE = lazy_pattern(r'"(?:[^"\\]|\\.)*+"')
_STEP = lazy_pattern(r"[.\[]")


class Secrecy:
    """Hides the data of each Secret that is among some objects, or embedded in one."""

    def __init__(self, *objects: JsonValue) -> None:
        self._objects = objects

    @lazy
    def _held(self) -> list[JsonValue]:
        if not may_hold(self._objects, b'"kind":"Secret"'):
            return []
        secrets = (each for each in _walk(self._objects) if _is_secret(each))
        return list(_walk(value_at(secret, at) for secret in secrets for at in _HOLDERS))

    @lazy
    def _invalid_keys(self) -> set[str]:
        """A slip such as `{password:hunter2}` makes a key of the data."""
        if not self._held:
            return set()
        from schemas.apiserver.strategies.builtin.rules import config_key_problems

        keys = (key for each in self._held if isinstance(each, dict) for key in each)
        return {key for key in keys if config_key_problems(key) and any(map(str.isalnum, key))}

    @lazy
    def _key_lengths(self) -> list[int]:
        return sorted(set(map(len, self._invalid_keys)), reverse=True)

    @lazy
    def _values(self) -> set[str]:
        if not self._held:
            return set()
        held = (*self._held, *self._invalid_keys)
        scalars = (each for each in held if isinstance(each, str | int | float) and each != "")
        return {json.dumps(each, ensure_ascii=False) for each in scalars}

    def message(self, text: str) -> str:
        if not self._values:
            return text
        text = self._without_keys(text)
        text = _WHOLE.sub(lambda found: HIDDEN if found[0] in self._values else found[0], text)
        return _QUOTED.sub(self._hidden, text)

    def finding(self, finding: Finding) -> Finding:
        if not self._values:
            return finding
        return replace(
            finding,
            message=self.message(finding.message),
            path=finding.path and self._without_keys(finding.path),
            server_path=finding.server_path and self._without_keys(finding.server_path),
        )

    def path(self, text: str) -> str:
        return self._without_keys(text) if self._values else text

    def without_data(self, stored: JsonObject) -> JsonObject:
        """The object, with the keys of its data and no values if it is a Secret."""
        if not _is_secret(stored):
            return stored
        hidden = dict(stored)
        for name in stored.keys() & {"data", "stringData"}:
            keys = (HIDDEN if x in self._invalid_keys else x for x in mapping(stored[name]))
            hidden[name] = dict.fromkeys(keys, HIDDEN)
        if value_at(stored, LAST_APPLIED_AT):
            metadata = mapping(stored["metadata"])
            annotations = mapping(metadata["annotations"]) | {LAST_APPLIED_AT[-1]: HIDDEN}
            hidden["metadata"] = metadata | {"annotations": annotations}
        return hidden

    def is_told_by(self, pointer: Pointer) -> bool:
        """Whether a pointer has data of a Secret as one of its steps."""
        return not self._invalid_keys.isdisjoint(pointer)

    def _without_keys(self, text: str) -> str:
        """Hides each invalid key that is a step of a path."""
        parts: list[str] = []
        done = 0
        for start in (step.end() for step in _STEP.finditer(text)):
            tried = (text[start : start + size] for size in self._key_lengths if start > done)
            if key := next((each for each in tried if each in self._invalid_keys), None):
                parts += (text[done:start], HIDDEN)
                done = start + len(key)
        return "".join(parts) + text[done:]

    def _hidden(self, found: re.Match[str]) -> str:
        return HIDDEN if found[0] in self._values or found[0].endswith("…") else found[0]


def _is_secret(value: JsonValue) -> bool:
    return isinstance(value, dict) and value.get("kind") == "Secret"


def _walk(values: Iterable[JsonValue]) -> Iterator[JsonValue]:
    pending = list(values)
    while pending:
        yield (value := pending.pop())
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
