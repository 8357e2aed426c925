"""Copies a value from one object of a build into others.

Upstream: sigs.k8s.io/kustomize/api/filters/replacement, and PathMatcher in kyaml/yaml
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from schemas.formats import compile_pattern
from schemas.json_types import JsonObject, JsonValue
from schemas.kustomization.resources import Resource, ResourceId
from schemas.kustomization.state import UNREAD, Build
from schemas.kustomization.trees import (
    Change,
    Copier,
    NotFollowed,
    children,
    empty_map,
    node_at,
    string,
    unfolded,
    with_node,
)
from schemas.limits import MIB
from schemas.loaders.kustomizations.entries import Entry, InvalidEntry
from schemas.loaders.kustomizations.targets import matches
from schemas.merge.kustomize.field_specs import split_path
from schemas.merge.kustomize.nodes import List, Map, Scalar, YamlNode, child, is_blank, is_null
from schemas.merge.kustomize.yaml_text import unquoted_value

# No request to an API server is longer, and a replacement can double a string.
LONGEST_STRING = 3 * MIB
_INDEX = re.compile(r"[0-9]{1,9}")
_ITEM = re.compile(r"\[([^=]*)=(.*)\]", re.DOTALL)
_IDENTITY = ("group", "version", "kind", "name", "namespace")


def apply_replacement(build: Build, entry: Entry, copier: Copier) -> None:
    if entry["targets"].value is None or not (entry["source"].value or entry["sourceValue"].value):
        raise InvalidEntry("A replacement needs a `source` and `targets`.")
    value = _source_value(build, entry)
    for target in entry["targets"].items():
        if target["select"].value is None:
            raise InvalidEntry("A replacement's target needs a `select`.")
        paths = [each.text() for each in target["fieldPaths"].items()] or ["metadata.name"]
        select, rejects = target["select"].fields(), [x.fields() for x in target["reject"].items()]
        for index, resource in enumerate(build.resources):
            if _is_target(resource, select, rejects):
                tree = resource.tree
                for path in paths:
                    tree = _Writer(value, target["options"], copier).written(tree, path, resource)
                build.resources[index] = resource.with_tree(tree)


def field_steps(path: str) -> list[str]:
    """Dots inside brackets do not split, as in `metadata.annotations.[example.com/a]`."""
    steps: list[str] = []
    for part in split_path(path, "."):
        if steps and steps[-1].startswith("[") and not steps[-1].endswith("]"):
            joined = f"{steps[-1]}.{part}"
            steps[-1] = joined.strip("[]") if joined.endswith("]") and "=" not in joined else joined
        else:
            steps.append(part)
    return steps


def looked_up(node: YamlNode | None, steps: Sequence[str]) -> YamlNode | None:
    for step in filter(None, map(str.strip, steps)):
        if isinstance(node := node and unfolded(node), List) and (item := _ITEM.fullmatch(step)):
            keys = ((each, child(each, item[1]) if item[1] else each) for each in node.items)
            node = next((each for each, key in keys if key and key.text == item[2]), None)
        elif isinstance(node, List) and step == "-":
            node = node.items[-1] if node.items else None
        else:
            node = node_at(node, (int(step),)) if _INDEX.fullmatch(step) else child(node, step)
    return node and unfolded(node)


def _source_value(build: Build, entry: Entry) -> YamlNode:
    source = entry["source"]
    if source.value is None:
        return string(entry["sourceValue"].text(), entry.written)
    wanted = {part: source[part].text() for part in _IDENTITY if source[part].value}

    def is_source(known: ResourceId) -> bool:
        parts = known._replace(namespace=known.namespace or "default")._asdict()
        return wanted.items() <= parts.items()

    found = [each for each in build.resources if any(map(is_source, (each.id, *each.earlier)))]
    if len(found) != 1:
        raise InvalidEntry(f"The replacement's source selects {len(found)} objects, and not one.")
    path = source["fieldPath"].text() or "metadata.name"
    node = looked_up(found[0].tree, field_steps(path))
    if node is None and build.may_lack_data(found[0]):
        return string(UNREAD, source.written)
    if node is None or is_blank(node) or (isinstance(node, List) and not node.items):
        raise InvalidEntry(f"The replacement's source, {found[0].id.title}, has no `{path}`.")
    if (delimiter := source["options"]["delimiter"].text()) and node.text != UNREAD:
        parts, index = _split(node, delimiter), _index(source["options"])
        if not 0 <= index < len(parts):
            raise InvalidEntry(f"The replacement's source has no part {index}.")
        return string(parts[index], node.written)
    return node


def _split(node: YamlNode, delimiter: str) -> list[str]:
    if not isinstance(node, Scalar):
        raise InvalidEntry(f"A `delimiter` is for scalars, and {node.path} is {node.type_name}.")
    return node.text.split(delimiter)


def _index(options: Entry) -> int:
    index = options["index"].value or 0
    if not isinstance(index, int):
        raise InvalidEntry("`index` must be a whole number.")
    return index


def _is_target(resource: Resource, select: JsonObject, rejects: list[JsonObject]) -> bool:
    def is_named_by(selector: JsonObject) -> bool:
        return any(
            each.has_kind_of(selector)
            and matches(selector.get("name"), each.name)
            and matches(selector.get("namespace"), each.namespace)
            for each in (resource.id, *resource.earlier)
        )

    def is_rejected_by(reject: JsonObject) -> bool:
        has_selector = reject.get("labelSelector") or reject.get("annotationSelector")
        return bool(
            (has_selector and resource.has_metadata_of(reject))
            or (any(map(reject.get, _IDENTITY)) and is_named_by(reject))
        )

    is_selected = is_named_by(select) and resource.has_metadata_of(select)
    return is_selected and not any(map(is_rejected_by, rejects))


class _Writer:
    """Writes a value at each place that one field path leads to."""

    def __init__(self, value: YamlNode, options: Entry, copier: Copier) -> None:
        self._value, self._options, self._copier = value, options, copier
        self._creates = options["create"].value is True
        self._count = 0

    def written(self, tree: YamlNode, path: str, resource: Resource) -> YamlNode:
        try:
            tree = self._below(tree, field_steps(path))
        except InvalidEntry as error:
            raise InvalidEntry(f"At `{path}` of {resource.id.title}: {error}") from None
        if not self._count:
            raise InvalidEntry(f"The replacement's target, {resource.id.title}, has no `{path}`.")
        return tree

    def _below(self, node: YamlNode | None, steps: Sequence[str]) -> YamlNode:
        """None stands for a field that is being created."""
        node = node and unfolded(node)
        if not steps:
            return self._set(node)
        step, rest = steps[0], steps[1:]
        if is_null(node) and node:
            return node
        if isinstance(node, Scalar):
            raise NotFollowed(
                "A replacement into the JSON or YAML inside a string is not followed."
            )
        if _INDEX.fullmatch(step) or _ITEM.fullmatch(step) or step == "*":
            node = node or List("base", (), [], written=self._value.written)
            if not isinstance(node, List):
                raise InvalidEntry(f"`{step}` is for a list.")
            return self._in_list(node, step, lambda each: self._below(each, rest), rest)
        node = node or empty_map(self._value.written)
        if not isinstance(node, Map):
            raise InvalidEntry(f"`{step}` is for a map.")
        if step not in node.fields and not self._creates:
            return node
        return with_node(node, (step,), self._below(node.fields.get(step), rest))

    def _in_list(self, node: List, step: str, change: Change, rest: Sequence[str]) -> YamlNode:
        items, before = list(node.items), self._count
        if step == "*":
            return replace(node, items=list(map(change, items)))
        if (item := _ITEM.fullmatch(step)) is None:
            if int(step) >= len(items) + self._creates:
                raise InvalidEntry(f"The list has no item {step}.")
            return with_node(node, (int(step),), self._below(children(node).get(int(step)), rest))
        name, pattern = item[1], compile_pattern(item[2])
        if pattern is None:
            raise InvalidEntry(f"`{item[2]}` is no regular expression.")
        for index, each in enumerate(items):
            if (key := child(each, name) if name else each) and pattern.search(_as_yaml(key)):
                items[index] = change(each) if name else self._set(each)
        if self._creates and self._count == before:
            key = self._scalar(item[2], unquoted_value(item[2]), None)
            items.append(change(with_node(empty_map(key.written), (name,), key) if name else key))
        return replace(node, items=items)

    def _set(self, old: YamlNode | None) -> YamlNode:
        self._count += 1
        value, text = self._value, self._value.text
        if delimiter := self._options["delimiter"].text():
            parts, index = _split(old, delimiter) if old else [""], _index(self._options)
            parts[max(index, 0) : max(index + 1, 0)] = [text.strip()]
            text = delimiter.join(parts)
        if len(text) > LONGEST_STRING:
            raise NotFollowed(f"A replacement makes a string of over {LONGEST_STRING:,} bytes.")
        if not isinstance(old or value, Scalar):
            return self._copier.duplicate(value)
        # Only the text is copied, so the field keeps its type.
        if isinstance(old, Scalar) and isinstance(old.value, str):
            return self._scalar(text, text, old)
        new = unquoted_value(text)
        if isinstance(old, Scalar) and type(new) is not type(old.value):
            if is_null(old):
                raise NotFollowed("A replacement into a field that is null is not followed.")
            if not (isinstance(old.value, float) and type(new) is int):
                raise InvalidEntry("The value is not of the type that the field has.")
        return self._scalar(text, new, old)

    def _scalar(self, text: str, value: JsonValue, old: YamlNode | None) -> Scalar:
        style = old.style if old else ""
        return Scalar("base", (), value, text=text, style=style, written=self._value.written)


def _as_yaml(key: YamlNode) -> str:
    """An item's key is matched as it is written, with its quotes."""
    quote = key.style if key.style in ("'", '"') else ""
    return f"{quote}{key.text}{quote}"
