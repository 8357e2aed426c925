"""One Go file as a syntax tree, with positions in characters."""

import re
from bisect import bisect_right
from functools import cache, cached_property
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from itertools import accumulate

from tree_sitter import Language, Node, Parser

from schemas import limits
from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators.declarations import Span

_DECLARATION = re.compile(r"package_clause|(import|type|const|var|function|method)_declaration")
_CLOSERS = {"{": "}", "(": ")", "[": "]"}


@cache
def _language() -> Language:
    # The package's own start loads importlib.resources, which takes longer than a small preview.
    package = find_spec("tree_sitter_go")
    assert package
    binding = PathFinder.find_spec("tree_sitter_go._binding", package.submodule_search_locations)
    assert binding
    return Language(module_from_spec(binding).language())


class GoFile:
    def __init__(self, label: str, text: str) -> None:
        limits.check_size(label, len(text), limits.GO_FILE_BYTES)
        self.label = label
        text = text.removeprefix("\ufeff").replace("\r\n", "\n")
        self._text = text
        self.source = text.encode(errors="replace") + b"\n"
        self._is_ascii = text.isascii()
        self.root = Parser(_language()).parse(self.source).root_node
        if self.root.has_error and b"new(" in self.source:
            # The grammar predates new(value). A name of the same length keeps every position.
            self.root = Parser(_language()).parse(self.source.replace(b"new(", b"neW(")).root_node

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.source.split(b"\n"))]

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    def span(self, node: Node) -> Span:
        return self.span_between(node.start_byte, node.end_byte)

    def span_between(self, start: int, end: int) -> Span:
        return Span(self.label, *self._position(start), *self._position(end))

    def syntax_error(self) -> Finding | None:
        if cause := self._paste_error():
            return cause
        if self.root.has_error:
            return self._first_error()
        is_in_head = True
        for index, node in enumerate(parts(self.root)):
            if not _DECLARATION.fullmatch(node.type) or (index and node.type == "package_clause"):
                return self._error(f"a declaration was expected, not {self._quoted(node)}", node)
            if node.type == "import_declaration" and not is_in_head:
                return self._error("imports must come before other declarations", node)
            is_in_head = node.type in ("package_clause", "import_declaration")
        return None

    def _paste_error(self) -> Finding | None:
        """Odd spaces or line ends, which the grammar may let pass, or take for one comment."""
        text = self._text
        if self._is_ascii and "\r" not in text:
            return None
        from schemas.generators.paste_errors import carriage_returns, odd_spaces

        is_suspect = self.root.has_error or "\n" not in text.rstrip()
        ends = carriage_returns(self.label, text) if is_suspect else None
        return ends or odd_spaces(codes.GO_SYNTAX, self.label, text, "go")

    def _first_error(self) -> Finding:
        node = self.root
        while inner := next((child for child in node.children if child.has_error), None):
            if node.is_error and inner.start_byte > node.start_byte and not self._unclosed(node):
                break
            node = inner
        if node.is_missing:
            missing = "a name" if node.is_named else f"`{node.type}`"
            return self._error(f"{missing} is missing", node)
        if opener := self._unclosed(node):
            return self._error(f"this `{opener.type}` is not closed", opener)
        return self._error(f"{self._quoted(node)} is not expected here", node)

    def _unclosed(self, node: Node) -> Node | None:
        opened: list[Node] = []
        for child in node.children:
            if child.type in _CLOSERS:
                opened.append(child)
            elif opened and child.type == _CLOSERS[opened[-1].type]:
                opened.pop()
        return opened[-1] if opened else None

    def _quoted(self, node: Node) -> str:
        start = self.source[node.start_byte : node.end_byte].decode(errors="replace").strip()
        return f"`{start.splitlines()[0][:40]}`" if start else "the end of the line"

    def _error(self, fault: str, node: Node) -> Finding:
        return codes.at(codes.GO_SYNTAX, f"Not valid Go: {fault}.", self.span(node))

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        start = self._line_starts[line - 1]
        if self._is_ascii:
            return line, offset - start + 1
        return line, len(self.source[start:offset].decode(errors="replace")) + 1


def parts(node: Node) -> list[Node]:
    """A node's children, less punctuation and comments."""
    return [child for child in node.named_children if child.type != "comment"]


def child(node: Node, name: str) -> Node:
    """A part that the grammar promises, in a file without syntax errors."""
    found = node.child_by_field_name(name)
    assert found, f"{node.type} has no {name}"
    return found
