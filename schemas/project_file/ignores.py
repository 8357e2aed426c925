"""Which findings are ignored, by a project file or by a comment at their line."""

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from schemas.json_types import JsonObject, number, text
from schemas.project_file import content_with_ignores

# Every other error says that input is refused, breaks what is stored, or was not judged.
IGNORABLE_ERRORS = ("crd-stale", "crd-file-missing", "crd-file-extra")
CANNOT_BE_IGNORED = "cannot be ignored: it says that input is refused, breaks or was left out."


class Ignore(NamedTuple):
    """A code to ignore where the rest matches. What is empty matches anything."""

    code: str
    reason: str
    # Where the ignore is written.
    source: str
    line: int
    kind: str = ""
    # With all that is below it.
    path: str = ""
    # A file, a folder or a glob, from the folder of `source`.
    file: str = ""
    # For a comment, the lines of `source` that it is for.
    covers: range = range(0)

    def is_for_file(self, file: str) -> bool:
        if not (self.file and file):
            return not self.file
        name = os.path.relpath(file, Path(self.source).parent).replace(os.sep, "/")
        pattern = self.file.removeprefix("./").rstrip("/")
        patterns = {pattern, pattern.replace("**/", "")}
        return any(fnmatchcase(name, x) or fnmatchcase(name, f"{x}/*") for x in patterns)

    def is_for(self, kind: str, path: str) -> bool:
        if self.kind and self.kind != kind:
            return False
        wanted = self.path.removeprefix(".")
        if not wanted:
            return not self.path or path in ("", ".")
        # `items[]` stands for `items[0]` and `items[name=a]` too.
        return any(
            each == wanted or each.startswith((f"{wanted}.", f"{wanted}[", f"{wanted}{{"))
            for each in (path, re.sub(r"\[[^\[\]]*\]", "[]", path))
        )


def can_be_ignored(finding: Mapping[str, object]) -> bool:
    """No ignore makes a pass of what is refused, or hides that something was left out."""
    is_error = finding["severity"] == "error" and finding["code"] not in IGNORABLE_ERRORS
    return not (is_error or finding.get("gap"))


def _covering(comments: list[Ignore], line: int) -> list[Ignore]:
    """The comments are in the order of their lines, and so are the lines that they cover."""
    first = bisect_right(comments, line, key=lambda each: each.covers.stop)
    return comments[first : bisect_right(comments, line, key=lambda each: each.covers.start)]


class Ignores:
    """Applies ignores to the findings of one run, and remembers what each of them matched."""

    def __init__(self, written: Sequence[Ignore], read: Callable[[str], bytes]) -> None:
        """`read` gives a file's content, in which to look for comments."""
        self._written, self._read = written, read
        self._by_code: dict[str, list[Ignore]] = {}
        for each in written:
            self._by_code.setdefault(each.code, []).append(each)
        self._comments: dict[str, dict[str, list[Ignore]]] = {}
        self._used: set[Ignore] = set()
        # Those that match a finding which cannot be ignored.
        self.overruled: set[Ignore] = set()
        # The findings that were ignored, each with the reason.
        self.ignored: list[JsonObject] = []

    def names(self, code: str, file: str | None) -> bool:
        """Whether any ignore may be for such a finding."""
        return code in self._by_code or code in self._comments_in(file or "")

    def left_of(
        self, finding: Mapping[str, object], places: Sequence[tuple[str, str]]
    ) -> list[int]:
        """Of a finding's kinds and paths, the indexes of those at which it is not ignored."""
        code, file, line = text(finding["code"]), text(finding["file"]), finding["line"]
        near = _covering(self._comments_in(file).get(code, []), line if type(line) is int else 0)
        near += (each for each in self._by_code.get(code, ()) if each.is_for_file(file))
        matching = [[each for each in near if each.is_for(*place)] for place in places]
        matched = [each for found in matching for each in found]
        if not can_be_ignored(finding):
            self.overruled.update(matched)
            return list(range(len(places)))
        self._used.update(matched)
        if matched and all(matching):
            told: JsonObject = {x: text(finding[x]) or None for x in ("code", "message", "path")}
            where: JsonObject = {"file": file or None, "line": number(line)}
            self.ignored.append(told | where | {"reason": matched[0].reason})
        return [index for index, found in enumerate(matching) if not found]

    def unused(self, files: Iterable[str]) -> Iterator[Ignore]:
        """The project file's that ignored nothing, and those of the comments in `files`."""
        in_files = (self._comments_in(file).values() for file in dict.fromkeys(files))
        comments = [each for by_code in in_files for found in by_code for each in found]
        return (each for each in (*self._written, *comments) if each not in self._used)

    def _comments_in(self, file: str) -> dict[str, list[Ignore]]:
        if file not in self._comments:
            by_code = self._comments[file] = {}
            if content := content_with_ignores(file, self._read):
                from schemas.project_file.comments import comments_in

                for code, reason, line, covers in comments_in(
                    file, content.decode(errors="replace")
                ):
                    by_code.setdefault(code, []).append(
                        Ignore(code, reason, file, line, covers=covers)
                    )
        return self._comments[file]
