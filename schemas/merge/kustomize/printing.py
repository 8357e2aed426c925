"""kustomize writes the merged tree as YAML and reads it back, which does not keep every value."""

import re

from schemas.json_types import JsonValue
from schemas.merge.kustomize import codes
from schemas.merge.kustomize.nodes import FLOW, FOLDED, List, Map, Scalar, YamlNode
from schemas.merge.outcome import Refused
from schemas.problems import Problem

# In a folded block, a line before an indented one or before the blank lines at the end.
_GAINS_A_BREAK = re.compile(r"^[^ \t\n].*\n(?=\n*[ \t]|\n+\Z)", re.MULTILINE)
# Text with one of these is written in double quotes instead.
_NOT_FOR_A_BLOCK = re.compile(" \n| \\Z|[^\t\n -~\xa0-\ud7ff\ue000-\ufffd]")


def printed(node: YamlNode, problems: list[Problem], is_in_flow: bool = False) -> JsonValue:
    is_in_flow = is_in_flow or node.style == FLOW
    if isinstance(node, Map):
        _require_printable_keys(node)
        return {key: printed(each, problems, is_in_flow) for key, each in node.fields.items()}
    if isinstance(node, List):
        return [printed(each, problems, is_in_flow) for each in node.items]
    assert isinstance(node, Scalar)
    value, text = node.value, node.text
    if is_in_flow and ":" in text:
        return text  # A timestamp has to be quoted here.
    if is_in_flow and value is None and not text:
        value, why = "", "inside {} or [], kustomize prints an omitted value as an empty string"
    elif not is_in_flow and node.style == FOLDED and (refolded := _refolded(text)) != text:
        value, why = refolded, "kustomize adds blank lines to this `>` block. Use `|`"
    elif isinstance(value, str) and value != text:
        why = f"kustomize reads an unquoted date as a timestamp, and prints {value}"
    else:
        return value
    problems.append(node.problem(codes.VALUE_CHANGED, f"{node.path} changes: {why}."))
    return value


def _refolded(text: str) -> str:
    if _NOT_FOR_A_BLOCK.search(text) or text.lstrip("\n")[:1] in " \t":
        return text
    return _GAINS_A_BREAK.sub(r"\g<0>\n", text)


def _require_printable_keys(node: Map) -> None:
    for name, value in node.repeats.items():
        message = f"The key `{name}` of {node.path} is written twice. Remove one."
        raise Refused(value.problem(codes.BAD_KEY, message))
    for name in sorted(node.bare_keys & node.fields.keys()):
        message = f"kustomize does not read the key `{name}` of {node.path} as a string."
        is_annotation = node.pointer == ("metadata", "annotations")
        message += " Quotes do not help in annotations." if is_annotation else " Quote it."
        raise Refused(node.fields[name].problem(codes.BAD_KEY, message))
