"""A field for people: its type's name, and a description that was wrapped in a Go comment."""

import re
from collections.abc import Mapping

from schemas.json_types import JsonValue, text

_OWN_LINE = re.compile(r"\s*(?:[-*+•#>|]|\d+[.)]\s|```|---|[\w\"`]+:\s|[{}\[\]<])")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s")
# A shorter line was ended on purpose.
_NARROWEST_WRAP = 45


def reflowed(description: str) -> str:
    """Without the breaks that only wrapped it. Paragraphs, lists and examples keep theirs."""
    lines: list[list[str]] = []
    in_code = False
    for line in description.splitlines():
        if lines and not in_code and _goes_on(lines[-1][0], lines[-1][-1], line):
            lines[-1].append(line.strip())
        else:
            lines.append([line.rstrip()])
        in_code ^= line.lstrip().startswith("```")
    return "\n".join(map(" ".join, lines))


def _goes_on(first: str, last: str, line: str) -> bool:
    """Whether `line` continues the text that starts with `first` and so far ends with `last`."""
    if not last or not line.strip() or last.endswith(":") or _ITEM.match(line):
        return False
    if (first[0].isspace() or line[0].isspace()) and not _ITEM.match(first):
        return False
    is_full = len(last) + len(line.split()[0]) >= _NARROWEST_WRAP
    if last.endswith((".", "!", "?")):
        return is_full and not _OWN_LINE.match(line)
    is_mid_sentence = " " in last and line.lstrip()[0].islower() and not _OWN_LINE.match(line)
    return is_mid_sentence or (is_full and line.lstrip()[0] not in "-*#>|{}")


def named_type(label: str, kubernetes_type: str | None) -> str:
    """`[]Container` for the `[]object` that copies it."""
    is_unnamed = kubernetes_type and label.endswith("object")
    return f"{label.removesuffix('object')}{kubernetes_type}" if is_unnamed else label


def shown_type(field: Mapping[str, JsonValue]) -> str:
    """The same, for a field's JSON."""
    return named_type(text(field["type_label"]), text(field.get("kubernetes_type")))
