"""One file: its syntax tree and its positions."""

import ast
import re
import warnings
from functools import cached_property
from pathlib import PurePosixPath

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import InputError
from schemas.generators.declarations import Span
from schemas.generators.python.codes import SYNTAX_ERROR
from schemas.generators.python.newer_syntax import without_newer_syntax, without_type_parameters

Located = ast.expr | ast.stmt | ast.keyword

_FIRST_CODE_LINE = re.compile(r"^([ \t]*)[^#\s]", re.M)


def as_text(string: str) -> str:
    """A string literal's value without the lone surrogates that escapes can put in it."""
    return string.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class PythonFile:
    """Raises `InputError` where the text is not Python."""

    def __init__(self, file: str, text: str, is_given: bool = True) -> None:
        limits.check_size(file, len(text), limits.PYTHON_FILE_BYTES)
        self.file = file
        # False for a module that was only imported. It makes no kind, and no finding is put in it.
        self.is_given = is_given
        text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        self.text, self.type_parameters = without_type_parameters(text + "\n")
        self.lines = self.text.split("\n")
        self.body = self._parse()
        path = PurePosixPath(file.replace("\\", "/").lstrip("/"))
        self.folder = path.parts[:-1]
        self.is_package = path.stem == "__init__"
        self.module = self.folder if self.is_package else (*self.folder, path.stem)

    @cached_property
    def classes(self) -> set[ast.ClassDef]:
        """Those that are written as class statements, and not made by a call."""
        nodes = ast.walk(ast.Module(self.body, []))
        return {node for node in nodes if isinstance(node, ast.ClassDef)}

    def span(self, node: Located) -> Span:
        end_line = node.end_lineno or node.lineno
        column = self._column(node.lineno, node.col_offset)
        end_column = self._column(end_line, node.end_col_offset or 0)
        return Span(self.file, node.lineno, column, end_line, end_column)

    def indentation(self, line: int) -> str:
        text = self.lines[line - 1]
        return text[: len(text) - len(text.lstrip())]

    def _column(self, line: int, offset: int) -> int:
        # `ast` counts bytes of UTF-8.
        return len(self.lines[line - 1].encode()[:offset].decode(errors="ignore")) + 1

    def _parse(self, attempts: int = 50) -> list[ast.stmt]:
        # A snippet that was pasted indented parses as a block, which leaves its columns alone.
        first = _FIRST_CODE_LINE.search(self.text)
        opening = "if True:\n" if first and first[1] else ""
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(opening + self.text)
        except (SyntaxError, ValueError) as error:
            # Only a null character is refused without a line.
            null_line = (opening + self.text).partition("\0")[0].count("\n") + 1
            line = (getattr(error, "lineno", None) or null_line) - bool(opening)
            line = max(1, min(line, len(self.lines) - 1))
            reason = getattr(error, "msg", str(error))
            if attempts and (text := without_newer_syntax(self.text, line, reason)) != self.text:
                self.text, self.lines = text, text.split("\n")
                return self._parse(attempts - 1)
            message, column = f"Python cannot parse this: {reason}.", getattr(error, "offset", None)
            finding = SYNTAX_ERROR.at(message, file=self.file, line=line, column=column or None)
            raise InputError(finding) from None
        except (RecursionError, MemoryError):
            message = "The file nests deeper than Python's own parser allows."
            raise InputError(LIMIT_EXCEEDED.at(message, file=self.file, line=1)) from None
        if opening and isinstance(block := tree.body[0], ast.If):
            ast.increment_lineno(tree, -1)
            return block.body + tree.body[1:]
        return tree.body
