"""Takes the actions out of a Go template without running it. Every line keeps its number."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

# A comment may hold only a few `{{/*`. Otherwise each unclosed one would be read to the file's end.
_COMMENT = r"(?:/\*(?:(?!\*/|\{\{-?\s?/\*).)*+(?:\{\{-?\s?(?=/\*))?){1,8}+\*/"
_ACTION = re.compile(
    r"\{\{-?\s*+("
    + _COMMENT
    + r"""|(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|[^"`{}]|\}(?!\}))*+)\s*-?\}\}""",
    re.DOTALL,
)
_LITERAL = re.compile(r'(?:print\s+)?(?:("(?:[^"\\]|\\.)*")|`([^`]*)`)')
_SILENT = re.compile(r"/\*|\$\w*\s*:?=|fail\b")
_OPENERS = ("if", "with", "range", "block", "define")
_LINE_SEEN = 2000
# Private-use characters: plain text to YAML, and not found in schemas.
HOLE = re.compile("\ue000([0-9]{1,9})\ue001")


@dataclass(frozen=True, slots=True)
class Action:
    """An action that would have written something."""

    source: str
    line: int


@dataclass
class Stripped:
    """A template's own text. A value within a line leaves a `HOLE` that numbers its action."""

    text: str = ""
    actions: list[Action] = field(default_factory=list)
    # Actions with a line to themselves, which write whole blocks of YAML, and leave nothing.
    blocks: list[Action] = field(default_factory=list)
    # Lines that have an action, or are under a condition.
    lines: set[int] = field(default_factory=set)
    # Each line with text under a condition or a loop: the innermost of those, and that text.
    conditional: dict[int, tuple[Action, str]] = field(default_factory=dict)


def strip_actions(template: str) -> Stripped:
    """Keeps the first branch of each condition and the literal text of `{{ "…" }}`."""
    result, output = Stripped(), []
    branches_kept: list[bool] = []
    conditions: list[Action | None] = []
    position, line = 0, 1

    def advance(end: int, written: str | None = None) -> None:
        nonlocal position, line
        source = template[position:end]
        newlines = source.count("\n")
        if written is not None or (branches_kept and source.strip()):
            result.lines.update(range(line, line + newlines + 1))
        shown = source if written is None else written
        if conditions and conditions[-1]:
            for number, part in enumerate(shown.split("\n"), line):
                if part.strip():
                    result.conditional[number] = (conditions[-1], part)
        shown = shown if all(branches_kept) else ""
        output.append(shown + "\n" * (newlines - shown.count("\n")))
        position, line = end, line + newlines

    for found in _ACTION.finditer(template):
        advance(found.start())
        body = found[1].removesuffix("-").strip()
        word = re.split(r"\W", body, maxsplit=1)[0]
        written = _literal_text(body)
        if word in _OPENERS:
            is_used = word != "define" and all(conditions)
            conditions.append(Action(found[0], line) if is_used else None)
            branches_kept.append(word != "define")
        elif word == "else" and branches_kept:
            branches_kept[-1] = False
        elif word == "end" and branches_kept:
            branches_kept.pop()
            conditions.pop()
        elif written is None and all(branches_kept) and not _SILENT.match(body):
            action = Action(found[0], line)
            if _writes_block(template, found):
                result.blocks.append(action)
            else:
                written = f"\ue000{len(result.actions)}\ue001"
                result.actions.append(action)
        advance(found.end(), written or "")
    advance(len(template))
    result.text = "".join(output)
    return result


def _literal_text(body: str) -> str | None:
    if literal := _LITERAL.fullmatch(body):
        with suppress(ValueError):
            # Half a surrogate pair is no more a literal to Go than it is text to YAML.
            return str(json.loads(literal[1])).encode().decode() if literal[1] else literal[2]
    return None


def _writes_block(template: str, action: re.Match[str]) -> bool:
    start, end = action.span()
    before = template[max(0, start - _LINE_SEEN) : start].rpartition("\n")[2]
    after = template[end : end + _LINE_SEEN].partition("\n")[0]
    is_alone = not _ACTION.sub("", before + after).strip()
    return is_alone or (before.rstrip().endswith(":") and "nindent" in action[1])
