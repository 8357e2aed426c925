"""Reads and prints YAML as kustomize does, which does not keep every value.

kustomize keeps each scalar's quotes and text. To it `yes` is a string, a bare date is a timestamp,
and `key:` is less than `key: null`.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import yaml

from schemas.documents import Pointer, read_documents
from schemas.documents.scalars import resolve_1_2
from schemas.findings import InputError
from schemas.json_types import JsonValue, value_at
from schemas.merge.kustomize import codes
from schemas.merge.kustomize.nodes import FLOW, FOLDED, List, Map, Scalar, YamlNode, tree_of
from schemas.problems import Problem, Side

_UNTAGGED = "untagged"
_TIMESTAMP = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)"
    r"(?:(?P<gap>[Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?P<part>\.\d+)?(?P<zone>Z|[-+]\d\d:\d\d)?)?",
    re.ASCII,
)
# In a folded block, a line before an indented one or before the blank lines at the end.
_GAINS_A_BREAK = re.compile(r"^[^ \t\n].*\n(?=\n*[ \t]|\n+\Z)", re.MULTILINE)
# Text with one of these is written in double quotes instead.
_NOT_FOR_A_BLOCK = re.compile(" \n| \\Z|[^\t\n -~\xa0-\ud7ff\ue000-\ufffd]")


class _Composer(yaml.CBaseLoader):
    def resolve(self, *_: object) -> str:
        return _UNTAGGED


def written_tree(value: JsonValue, text: str | None, side: Side) -> YamlNode:
    """The tree of `text` if that is the source of `value`, and else that of `value`."""
    with suppress(InputError):
        if text and [each.value for each in read_documents(text, side)] == [value]:
            return source_tree(value, text, side)
    return tree_of(value, side)


def source_tree(value: JsonValue, text: str, side: Side) -> YamlNode:
    """The tree of the text that `value` was read from."""
    # Some JSON is not YAML.
    with suppress(InputError, yaml.YAMLError):
        if composed := yaml.compose(text, _Composer):
            return _tree(composed, side, ())
    return tree_of(value, side)


def _tree(node: yaml.Node | None, side: Side, pointer: Pointer) -> YamlNode:
    if isinstance(node, yaml.SequenceNode):
        items = [_tree(each, side, (*pointer, index)) for index, each in enumerate(node.value)]
        return List(side, pointer, items, style=FLOW if node.flow_style else "")
    if isinstance(node, yaml.MappingNode):
        return _map(node, side, pointer)
    assert isinstance(node, yaml.ScalarNode)
    value = _scalar_value(node)
    if node.tag != _UNTAGGED:
        return replace(tree_of(value, side, pointer), style="")
    return Scalar(side, pointer, value, text=node.value, style=node.style or "")


def _map(node: yaml.MappingNode, side: Side, pointer: Pointer) -> Map:
    own = Map(side, pointer, {}, style=FLOW if node.flow_style else "")
    inherited: list[yaml.MappingNode] = []
    for key, value in node.value:
        name = key.value
        if name == "<<" and not key.style:
            inherited += value.value if isinstance(value, yaml.SequenceNode) else [value]
            continue
        if _scalar_value(key) != name:
            own.bare_keys.add(name)
        place = own.repeats if name in own.fields else own.fields
        place[name] = _tree(value, side, (*pointer, name))
    for each in inherited:
        for name, value in _map(each, side, pointer).fields.items():
            own.fields.setdefault(name, value)
    return own


def _scalar_value(node: yaml.ScalarNode) -> JsonValue:
    if node.tag != _UNTAGGED:
        (document,) = read_documents(f"- !<{node.tag}> {json.dumps(node.value)}", "")
        return value_at(document.value, (0,))
    return node.value if node.style else unquoted_value(node.value)


def unquoted_value(text: str) -> JsonValue:
    return _timestamp(text) or resolve_1_2(text)


def _timestamp(text: str) -> str | None:
    """As JSON writes it, if YAML takes the text for a timestamp."""
    found = _TIMESTAMP.fullmatch(text)
    if not found or (found["gap"] in ("T", "t")) != bool(found["zone"]):
        return None
    year, month, day, hour, minute, second = (int(found[n] or 0) for n in (1, 2, 3, 5, 6, 7))
    try:
        moment = datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None
    part = (found["part"] or "")[:10].rstrip("0").rstrip(".")
    zone = found["zone"] or "Z"
    return moment.isoformat() + part + ("Z" if zone[1:] == "00:00" else zone)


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
        raise value.refusal(codes.BAD_KEY, message)
    for name in sorted(node.bare_keys & node.fields.keys()):
        message = f"kustomize does not read the key `{name}` of {node.path} as a string."
        is_annotation = node.pointer == ("metadata", "annotations")
        message += " Quotes do not help in annotations." if is_annotation else " Quote it."
        raise node.fields[name].refusal(codes.BAD_KEY, message)
