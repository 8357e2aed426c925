"""The edits that keep a Go file's imports in step with its types."""

import re
from collections.abc import Callable

from schemas.findings import Edit
from schemas.generators.declarations import Import, SourceFile, Span

_NOT_CODE = re.compile(r'//.*|/\*[\s\S]*?\*/|`[^`]*`|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)+\'')
_USUAL_NAMES = {
    "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1": "apiextensionsv1",
    "k8s.io/apimachinery/pkg/apis/meta/v1": "metav1",
}


def without_lines(file: str, lines: list[str], first: int, last: int) -> Edit:
    """Removes whole lines, and a blank one beside them that would be left over."""
    before = lines[first - 2].strip() if first > 1 else ""
    after = lines[last].strip() if last < len(lines) - 1 else None
    if after == "" and (not before or before.endswith(("(", "{"))):
        last += 1
    elif first > 1 and not before and after in (")", "}"):
        first -= 1
    if last == len(lines):
        return Edit(file, first, 1, last, len(lines[-1]) + 1, "")
    return Edit(file, first, 1, last + 1, 1, "")


class Imports:
    """The imports of one file, and those that a fix adds to it."""

    def __init__(self, file: str, lines: list[str], head: SourceFile) -> None:
        self._file = file
        self._lines = lines
        self._head = head
        self._added: dict[str, str] = {}

    def prefix(self, path: str) -> str:
        """What to write before a name from the package, which is imported if it is not yet."""
        for each in self._head.imports:
            if each.path == path and each.alias != "_":
                return "" if each.alias == "." else f"{_name(each)}."
        name = _USUAL_NAMES.get(path, path.rpartition("/")[2])
        while any(_name(each) == name for each in self._head.imports):
            name = f"k8s{name}"
        self._added[path] = name
        return f"{name}."

    def edits(self, removed_text: str, new_text: Callable[[], str]) -> list[Edit]:
        """`new_text` gives the file after the other edits, which took out `removed_text`."""
        mentioned = [each for each in self._head.imports if _mentions(removed_text, each)]
        code = _NOT_CODE.sub("", new_text()) if mentioned else ""
        unused = [each for each in mentioned if not _mentions(code, each)]
        kept = [each for each in self._head.imports if each not in unused]
        edits = []
        for path, name in sorted(self._added.items()):
            spec = f'"{path}"' if path.endswith(f"/{name}") else f'{name} "{path}"'
            if unused and not any(self._is_listed(each) for each in kept):
                edits.append(Edit(*unused.pop().span, spec))
            else:
                edits += self._adding(path, spec, kept)
        return edits + [self._removing(each) for each in unused]

    def _adding(self, path: str, spec: str, kept: list[Import]) -> list[Edit]:
        listed = [each for each in kept if self._is_listed(each)]
        if outside := [each for each in listed if "." in each.path.partition("/")[0]]:
            # Beside the import that is most like it, which keeps a sorted group sorted.
            closest = max(_shared_steps(path, each.path) for each in outside)
            near = [e for e in outside if _shared_steps(path, e.path) == closest]
            earlier = [each for each in near if each.path < path]
            line = earlier[-1].span.line + 1 if earlier else near[0].span.line
            return [Edit(self._file, line, 1, line, 1, f"\t{spec}\n")]
        if listed:
            return [self._after(listed[-1].span, f"\n\n\t{spec}")]
        if self._head.import_spans:
            return [self._after(self._head.import_spans[-1], f"\nimport {spec}")]
        if self._head.package_span:
            return [self._after(self._head.package_span, f"\n\nimport {spec}")]
        # A fragment has no imports at all, and the usual names are understood in it.
        return []

    def _removing(self, unused: Import) -> Edit:
        span = unused.span
        line = self._lines[span.line - 1]
        spec = line[span.column - 1 : span.end_column - 1]
        if self._is_listed(unused) or line == f"import {spec}":
            return without_lines(self._file, self._lines, span.line, span.line)
        return Edit(*span, f'_ "{unused.path}"')

    def _after(self, span: Span, text: str) -> Edit:
        column = len(self._lines[span.end_line - 1]) + 1
        return Edit(self._file, span.end_line, column, span.end_line, column, text)

    def _is_listed(self, each: Import) -> bool:
        """Whether it has a line to itself between parentheses."""
        line = self._lines[each.span.line - 1]
        rest = line[each.span.end_column - 1 :].strip()
        return not line[: each.span.column - 1].strip() and (not rest or rest.startswith("//"))


def _shared_steps(path: str, other: str) -> int:
    pairs = list(zip(path.split("/"), other.split("/"), strict=False))
    return next((count for count, (a, b) in enumerate(pairs) if a != b), len(pairs))


def _name(each: Import) -> str:
    return each.alias or each.path.rpartition("/")[2]


def _mentions(code: str, each: Import) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(_name(each))}\.\w", code) is not None
