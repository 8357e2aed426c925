"""Explains syntax errors that come from the wrong language, odd spaces or line ends."""

import re

from schemas.findings import Code, Edit, Finding, Fix
from schemas.generators import codes
from schemas.generators.declarations import Language

NAMES: dict[Language, str] = {"go": "Go", "python": "Python"}
_SIGNS: dict[Language, str] = {
    "go": r"(?:package +\w+\s*(?://|$)|type\s+\w+\s+(?:struct|interface)\s*\{)",
    "python": r"(?:class +\w+[^\r\n{]*[:(]\s*(?:#|$|\.\.\.|pass\b)|from +[\w.]+ +import\b)",
}
_QUOTED = r""""(?:\\.|[^"\\\n])*+"|'(?:\\.|[^'\\\n])*+'"""
# Comments and strings, in which any character may stand.
_FREE_TEXT: dict[Language, str] = {
    "go": rf"//[^\n]*|/\*.*?(?:\*/|\Z)|`[^`]*`|{_QUOTED}",
    "python": rf"""\#[^\n]*|\"{{3}}.*?(?:\"{{3}}|\Z)|'{{3}}.*?(?:'{{3}}|\Z)|{_QUOTED}""",
}
_INVISIBLE = "\u200b\u2060\ufeff"
_ODD_SPACE = f"[\u00a0\u2000-\u200a\u202f\u205f\u3000{_INVISIBLE}]"


def language_of(text: str) -> Language | None:
    """Returns the language whose declarations the text has, or None for both or neither."""
    text = re.sub(_ODD_SPACE, " ", text).replace("\r", "\n")
    found = [name for name, sign in _SIGNS.items() if re.search(rf"(?m)^[ \t]*+{sign}", text)]
    return found[0] if len(found) == 1 else None


def with_cause(error: Finding, text: str, language: Language) -> Finding:
    """Returns the syntax error, or a finding that names its likely cause."""
    file, other = error.file or "", language_of(text)
    if other not in (None, language):
        message = (
            f"This is {NAMES[other]}, and it was read as {NAMES[language]}. Choose {NAMES[other]} "
            f"as the language, or end the file's name in {'.go' if other == 'go' else '.py'}."
        )
        return codes.WRONG_LANGUAGE.at(message, file=file, line=error.line)
    text = text.removeprefix("\ufeff")
    text = re.sub(r"\r\n?", "\n", text) if language == "python" else text
    return odd_spaces(error.code, file, text, language) or error


def odd_spaces(code: Code, file: str, text: str, language: Language) -> Finding | None:
    """Spaces that only look like plain ones, as a web page or a chat gives them."""
    if text.isascii() or not re.search(_ODD_SPACE, text):
        return None
    edits, line, position, line_start = [], 1, 0, 0
    for found in re.finditer(f"{_FREE_TEXT[language]}|({_ODD_SPACE}+)", text, re.S):
        if found[1]:
            if breaks := text.count("\n", position, found.start()):
                line, line_start = line + breaks, text.rfind("\n", 0, found.start()) + 1
            position, column = found.start(), found.start() - line_start + 1
            plain = "".join(" " for each in found[1] if each not in _INVISIBLE)
            edits.append(Edit(file, line, column, line, column + len(found[1]), plain))
            if len(edits) == 1:
                first = found[1][0]
    if not edits:
        return None
    name = {"\u00a0": "a non-breaking space"}.get(first, "an unusual space")
    lines = len({edit.line for edit in edits})
    message = (
        f"{NAMES[language]} does not take {name} (U+{ord(first):04X}) for a space, and "
        f"{'this line has one' if lines == 1 else f'{lines} lines have one'}. Text copied from a "
        "web page or a chat often does."
    )
    fix = Fix("Replace them with plain spaces", tuple(edits))
    return code.at(message, file=file, line=edits[0].line, column=edits[0].column, fixes=[fix])


def carriage_returns(file: str, text: str) -> Finding | None:
    """Go's lines end at a line feed only, so a file with none is one line, and often a comment."""
    lines = enumerate(text.split("\n"), 1)
    broken = [(number, line) for number, line in lines if "\r" in line.rstrip()]
    if not broken:
        return None
    edits = (Edit(file, n, 1, n, len(line) + 1, re.sub("\r", "\n", line)) for n, line in broken)
    message = (
        "Lines end in a carriage return (CR) alone, which Go does not take for the end of a line. "
        "Save the file with LF or CRLF line ends."
    )
    fix = Fix("End the lines with LF", tuple(edits))
    return codes.GO_SYNTAX.at(message, file=file, line=broken[0][0], fixes=[fix])
