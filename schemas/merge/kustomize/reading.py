"""Reads a document as kustomize does, for what a plain value cannot tell.

kustomize keeps each scalar's quotes and text. To it `yes` is a string, a bare date is a timestamp,
and `key:` is less than `key: null`.
"""

import json
import re
from dataclasses import replace
from datetime import datetime

import yaml

from schemas.documents import Pointer, read_documents
from schemas.documents.scalars import resolve_1_2
from schemas.findings import InputError
from schemas.json_types import JsonValue, value_at
from schemas.merge.kustomize.nodes import FLOW, List, Map, Scalar, YamlNode, tree_of
from schemas.problems import Side

_UNTAGGED = "untagged"
_TIMESTAMP = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)"
    r"(?:(?P<gap>[Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?P<part>\.\d+)?(?P<zone>Z|[-+]\d\d:\d\d)?)?",
    re.ASCII,
)


class _Composer(yaml.CBaseLoader):
    def resolve(self, *_: object) -> str:
        return _UNTAGGED


def written_tree(value: JsonValue, text: str | None, side: Side) -> YamlNode:
    """The tree of `text` if that is the source of `value`, and else that of `value`."""
    try:
        if text and [each.value for each in read_documents(text, side)] == [value]:
            return _tree(yaml.compose(text, _Composer), side, ())
    except (InputError, yaml.YAMLError):
        pass  # Some JSON is not YAML.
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
        parent = _map(each, side, pointer)
        own.fields |= {
            name: value for name, value in parent.fields.items() if name not in own.fields
        }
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
