"""Names the damage from downloading, joining or pasting a file, which a YAML error would hide."""

import re
import unicodedata
from bisect import bisect_left

from schemas.caching.patterns import lazy_pattern
from schemas.documents import codes
from schemas.findings import InputError

BOM = "\ufeff"
_SPACE = "[\xa0\u2000-\u200b\u202f\u205f\u3000]"
# In place of the space that indents a line, or that follows a dash or a key.
_FALSE_SPACE = lazy_pattern(
    rf"^ *+(?:- )*+(?P<start>)(?:-|[a-z][\w./-]*+:)?({_SPACE})", re.MULTILINE
)
_BOM_AT_START = lazy_pattern(rf"\A(?:---[^\n{BOM}]*+\n)?(?:\s*+#[^\n{BOM}]*+\n)*+\s*+{BOM}")
_BOM_AT_END = lazy_pattern(rf"^{BOM}(?=(?:\s*+#[^\n{BOM}]*+)*+\s*+\Z)", re.MULTILINE)
_JOINT = lazy_pattern(rf"^{BOM}|{BOM}(?=---|#|apiVersion:|kind:)", re.MULTILINE)
_STAND_INS = (
    (
        r"(?:[45]\d\d:? [A-Za-z ]{2,60}|(?i:not found|forbidden|unauthorized|bad request))\.?\s*\Z",
        "a web server's error",
    ),
    (
        r'\{\s*"(?:message|error)": ?"(?:[45]\d\d |Not Found|Bad credentials|API rate limit)',
        "a web server's error",
    ),
    (r"(?:<\?xml[^>]*>\s*)?<Error>", "a storage service's error"),
    (r"(?i:<!doctype html|<html)", "a web page. Download the raw file"),
    (r"version https://git-lfs\.", "a Git LFS pointer. Run `git lfs pull`"),
    (
        r"\.\./[\w./-]+\.(?:ya?ml|json)\Z",
        "the path of another file, as git writes a link where it cannot make one",
    ),
)
_HEAD = 2000
_USUAL_STARTS = ("apiVersion:", "kind:", "#", "---")


def refuse_stand_in(text: str, file: str) -> None:
    """Refuses what a failed download or checkout leaves in a file's place."""
    head = text[:_HEAD].lstrip()
    for sign, what in () if head.startswith(_USUAL_STARTS) else _STAND_INS:
        if re.match(sign, head):
            said = f" (`{head.strip()}`)" if head[0].isdigit() else ""
            message = f"In place of its content, the file holds {what}{said}."
            raise InputError(codes.NOT_THE_FILE.at(message, file=file, line=1))


def without_joints(chunk: str, file: str, first_line: int) -> str:
    """A document's text without the byte order marks of the files that were joined to make it."""
    if BOM not in chunk:
        return chunk
    chunk = _BOM_AT_END.sub("", _BOM_AT_START.sub(lambda found: found[0][:-1], chunk))
    if joint := _JOINT.search(chunk):
        message = (
            "Another file starts here, with its byte order mark. "
            "Put `---` on a line of its own between the two."
        )
        line = first_line + chunk.count("\n", 0, joint.start())
        raise InputError(codes.SYNTAX.at(message, file=file, line=line))
    return chunk


def refuse_false_spaces(chunk: str, file: str, first_line: int) -> None:
    """Refuses the spaces that web pages indent with, which YAML takes for text."""
    if chunk.isascii() or not re.search(_SPACE, chunk):
        return
    suspects = list(_FALSE_SPACE.finditer(chunk))
    if suspects and (found := _first_outside_text(chunk, suspects)):
        name = f"{unicodedata.name(found[2]).lower()} (U+{ord(found[2]):04X})"
        more = sum(each.start() > found.start() for each in suspects)
        others = f", and so {'does 1' if more == 1 else f'do {more:,}'} more" if more else ""
        message = (
            f"This line has a {name} where YAML needs a plain space{others}. "
            "Replace them all; they come with text copied from a web page."
        )
        line = first_line + chunk.count("\n", 0, found.start())
        column = found.start(2) - found.start() + 1
        raise InputError(codes.SYNTAX.at(message, file=file, line=line, column=column))


def _first_outside_text(chunk: str, suspects: list[re.Match[str]]) -> re.Match[str] | None:
    """Inside a string that began earlier, such a space is meant."""
    import yaml

    starts = [each.start("start") for each in suspects]
    passed = 0
    try:
        for token in yaml.scan(chunk, yaml.CBaseLoader):
            if isinstance(token, yaml.ScalarToken) and token.end_mark.index > starts[passed]:
                if token.start_mark.index >= starts[passed]:
                    return suspects[passed]
                if (passed := bisect_left(starts, token.end_mark.index)) == len(starts):
                    return None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        if mark is None or mark.index < suspects[passed].start():
            return None
    return suspects[passed]
