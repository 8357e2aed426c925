"""The variables and recipes of a Makefile, as far as they can be told without running it."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from schemas.generators.project_build_files import BuildFiles

# Stands in expanded text for what only running make would tell.
UNKNOWN = "\ufffd"
_MOST_FILES = 20
_MOST_CHARACTERS = 10_000
_MOST_DEPTH = 30
_ASSIGNMENT = re.compile(r"(?:(?:export|override)\s+)*([\w.-]+)\s*(\?|\+|!|:{0,3})=(.*)")
_THIS_FOLDER = ("CURDIR", "PWD", "shell pwd")
_FOLDER_OF_MAKEFILE = re.compile(r"(shell dirname|dir) .*MAKEFILE_LIST\)+")
_REFERENCE_TOKEN = re.compile(r"\$\$|\$[({]|[(){}]")


class Line(NamedTuple):
    """A line, joined to those that continue it."""

    text: str
    file: Path
    number: int


class Makefile:
    """A Makefile with the files that it includes."""

    def __init__(self, folder: Path, files: BuildFiles) -> None:
        self.folder = folder
        self.files = files
        self.variables: dict[str, Line] = {}
        self.recipes: list[list[Line]] = []
        self._read_files: set[Path] = set()
        self._values: dict[str, str] = {}
        self._read(folder / "Makefile")

    def expanded(self, text: str, depth: int = 0) -> str:
        """The text with each variable's value, or UNKNOWN, in place of its name."""
        pieces, start, opened = [], 0, 0
        for token in _REFERENCE_TOKEN.finditer(text := text[:_MOST_CHARACTERS]):
            if opened:
                opened += (token[0][-1] in "({") - (token[0] in ")}")
                if not opened:
                    pieces.append(self._value(text[start : token.start()], depth))
                    start = token.end()
            elif token[0] in ("$(", "${"):
                pieces.append(text[start : token.start()])
                start, opened = token.end(), 1
        whole = "".join(pieces) + (UNKNOWN if opened else text[start:])
        return whole if len(whole) < _MOST_CHARACTERS else UNKNOWN

    def commands(self, line: Line) -> Iterator[list[str]]:
        """The words of each shell command on a line of a recipe."""
        lexer = shlex.shlex(self.expanded(line.text).lstrip("@-+ \t"), None, True, ";&|")
        lexer.whitespace_split, lexer.commenters = True, ""
        words: list[str] = []
        try:
            for word in [*lexer, ";"]:
                if word.strip(";&|"):
                    words.append(word)
                elif word and words:
                    yield words
                    words = []
        except ValueError:
            yield [UNKNOWN]

    def _value(self, name: str, depth: int) -> str:
        if name in _THIS_FOLDER or _FOLDER_OF_MAKEFILE.fullmatch(name):
            return self.folder.as_posix() + "/" * name.startswith("dir ")
        if name not in self.variables or depth > _MOST_DEPTH:
            return UNKNOWN
        if name not in self._values:
            # What a variable that holds itself finds.
            self._values[name] = UNKNOWN
            self._values[name] = self.expanded(self.variables[name].text, depth + 1)
        return self._values[name]

    def _read(self, path: Path) -> None:
        if path in self._read_files or len(self._read_files) >= _MOST_FILES:
            return
        self._read_files.add(path)
        conditions, in_definition = 0, False
        recipe: list[Line] = []
        for line in _lines(self.files.text(path), self.files.label(path)):
            text = line.text.partition("#")[0].strip()
            first, *rest = text.split() or [""]
            if in_definition or first == "define":
                in_definition = first != "endef"
            elif line.text.startswith("\t") and not (conditions and _ASSIGNMENT.match(text)):
                recipe += [line] if text else []
            elif first in ("ifeq", "ifneq", "ifdef", "ifndef", "endif"):
                conditions += -1 if first == "endif" else 1
            elif assignment := _ASSIGNMENT.fullmatch(text):
                name, operator, value = assignment.groups()
                self._assign(name, operator, line._replace(text=value.strip()), conditions > 0)
            elif first in ("include", "-include", "sinclude"):
                for name in self.expanded(" ".join(rest)).split():
                    self._read(Path(os.path.normpath(self.folder / name)))
            elif ":" in text:
                self.recipes.append(recipe := [])

    def _assign(self, name: str, operator: str, line: Line, is_conditional: bool) -> None:
        earlier, value = self.variables.get(name), line.text
        if operator == "?" and earlier:
            return
        if operator == "+" and earlier:
            value = f"{earlier.text} {UNKNOWN if is_conditional else value}"[:_MOST_CHARACTERS]
        elif operator == "!" or (is_conditional and earlier and earlier.text != value):
            value = UNKNOWN
        elif operator.startswith(":") and f"$({name})" in value:
            value = self.expanded(value)
        self.variables[name] = line._replace(text=value)
        self._values = {}


def _lines(whole: str, path: Path) -> Iterator[Line]:
    pieces: list[str] = []
    for number, text in enumerate([*whole.split("\n"), ""], 1):
        pieces.append(text.removesuffix("\\"))
        if not text.endswith("\\"):
            yield Line(" ".join(pieces), path, number - len(pieces) + 1)
            pieces = []
