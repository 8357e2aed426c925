"""Reads a project file, and words its faults. Which options exist is for the jobs to say."""

import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path

from schemas.documents import Pointer
from schemas.documents.text import decode
from schemas.findings import Finding, InputError
from schemas.project_file.codes import PROJECT_FILE_INVALID
from schemas.project_file.ignores import Ignore
from schemas.project_file.toml_lines import lines_in
from schemas.spelling import did_you_mean

MOST_BYTES = 256 * 1024
# tomllib takes the square of a dotted key's length, in time and in memory.
_LONG_DOTTED_KEY = re.compile(r"^(?:[^.\n]*\.){200}", re.MULTILINE)
_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_IGNORE_KEYS = ("code", "kind", "path", "file", "reason")


class ProjectFile:
    """A `crd-explorer.toml`. Raises `InputError` if it is not TOML."""

    def __init__(self, name: str, content: bytes) -> None:
        self.name = name
        self.folder = Path(name).parent.as_posix()
        if len(content) > MOST_BYTES:
            raise InputError(self._fault_at(None, f"The file is over {MOST_BYTES // 1024} KiB."))
        self._text = decode(content, name)
        self.values = self._parsed()

    def _parsed(self) -> Mapping[str, object]:
        text = self._text
        if long := _LONG_DOTTED_KEY.search(text):
            line = text.count("\n", 0, long.start()) + 1
            raise InputError(self._fault_at(line, "The line has too many dots. Split it."))
        try:
            values = tomllib.loads(text)
            self._lines = lines_in(text)
        except RecursionError:
            raise InputError(self._fault_at(None, "Its values nest too deep.")) from None
        except ValueError as error:
            at = _POSITION.search(str(error))
            line = int(at[1]) if at and at[1] else text.rstrip().count("\n") + 1
            message = f"This is not TOML: {_POSITION.sub('', str(error))}."
            raise InputError(self._fault_at(line, message)) from None
        return values

    def _fault_at(self, line: int | None, message: str) -> Finding:
        return PROJECT_FILE_INVALID.at(message, file=self.name, line=line)

    def fault(self, at: Pointer, message: str) -> Finding:
        """An error at the line of a key or an item."""
        return self._fault_at(self._lines.get(at), message)

    def unknown(self, at: Pointer, known: Iterable[str], where: str) -> Finding:
        """The error for a key that is none of those `known`."""
        known = sorted(known)
        hint = did_you_mean(str(at[-1]), known) or f" Those are: {', '.join(known)}."
        return self.fault(at, f"`{at[-1]}` is not among the keys {where}.{hint}")

    def path(self, written: str) -> str:
        """A path that the file gives, from where the file's own name starts."""
        path = posixpath.normpath(posixpath.join(self.folder, written))
        # It would stand for standard input.
        return "./-" if path == "-" else path

    @cached_property
    def ignores(self) -> list[Ignore]:
        """Those of a file that has no `ignore_faults`."""
        tables = self.values.get("ignore", [])
        return [
            Ignore(source=self.name, line=self._lines["ignore", index], **table)
            for index, table in enumerate(tables if isinstance(tables, list) else ())
        ]

    def ignore_faults(self) -> Iterator[Finding]:
        tables = self.values.get("ignore", [])
        if not (isinstance(tables, list) and all(isinstance(each, dict) for each in tables)):
            message = "Write each ignore as an `[[ignore]]` table, with its code and its reason."
            yield self.fault(("ignore",), message)
            return
        for index, table in enumerate(tables):
            at = ("ignore", index)
            for key, value in table.items():
                if key not in _IGNORE_KEYS:
                    yield self.unknown((*at, key), _IGNORE_KEYS, "of an ignore")
                elif not (isinstance(value, str) and value.strip()):
                    yield self.fault((*at, key), f"`{key}` must be a string that is not empty.")
            absent = [key for key in ("code", "reason") if key not in table]
            if absent and table.keys() <= set(_IGNORE_KEYS):
                yield self.fault(at, f"This ignore needs a {' and a '.join(absent)}.")
