"""Merges the patch's tree into the base's. All of the base is visited, patched or not.

Upstream: sigs.k8s.io/kustomize/kyaml/yaml/walk
"""

from dataclasses import replace

from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import write_yaml
from schemas.json_types import JsonObject
from schemas.merge.kustomize import codes, directives, lists
from schemas.merge.kustomize.list_audit import ListAudit
from schemas.merge.kustomize.nodes import (
    List,
    Map,
    Scalar,
    YamlNode,
    child,
    is_null,
    text_at,
    value_of,
)
from schemas.merge.kustomize.openapi import OpenApi, is_marked_replace, merge_keys
from schemas.problems import Problem

# A value costs one step. A list with missing or repeated keys costs the square of its length.
STEPS = 2_000_000


class Walk:
    """One merge of a patch into a base, with the problems that it meets."""

    def __init__(self, openapi: OpenApi) -> None:
        self.openapi = openapi
        self.problems: list[Problem] = []
        self._steps = 0

    def merge(
        self, base: YamlNode | None, patch: YamlNode | None, schema: JsonObject | None
    ) -> YamlNode | None:
        """None removes the field. What the base lacks is merged with itself, as one node."""
        if is_null(patch):
            return None
        if base is None or is_null(base):
            if patch is None:
                # A written `null` stays, but a bare `key:` does not.
                return base if base and base.text else None
            base = None
        leader = base or patch
        assert leader is not None
        self._count_steps(1, leader)
        if patch and type(patch) is not type(leader):
            message = f"{patch.path} is {patch.type_name} in the patch"
            message += f" and {leader.type_name} in the base."
            raise patch.refusal(codes.TYPE_MISMATCH, message)
        is_empty_list = isinstance(leader, List) and not leader.items
        if patch and (is_empty_list or (isinstance(leader, Map) and not leader.fields)):
            leader.style = patch.style
        if isinstance(leader, Map):
            return self._map(leader, patch, schema, is_new=base is None)
        if isinstance(leader, List):
            assert patch is None or isinstance(patch, List)
            return self._list(leader, patch, schema, is_new=base is None)
        return patch or base

    def _map(
        self, base: Map, patch: YamlNode | None, schema: JsonObject | None, is_new: bool
    ) -> Map | None:
        if schema is None:
            # Any map without a schema is tried as a resource, at whatever depth.
            schema = self._of_kind(base) or self._of_kind(patch)
        is_tolerated = is_new and text_at(patch, directives.PATCH) not in directives.ACTIONS
        action = "merge" if is_tolerated else directives.take_from_map(patch)
        if action == "delete":
            return None
        if isinstance(patch, Map):
            base = patch if action == "replace" else base
            base.bare_keys |= patch.bare_keys - base.fields.keys()
        for name in list(base.fields | (patch.fields if isinstance(patch, Map) else {})):
            old, new = child(base, name), child(patch, name)
            if not name:
                message = f"A key of {base.path} is empty, which kustomize cannot patch."
                raise (old or new or base).refusal(codes.BAD_KEY, message)
            if is_marked_replace(schema, name):
                self._note_unreplaced(old, new)
            merged = self.merge(old, new, self.openapi.of_field(schema, name))
            if merged is None:
                base.remove(name)
            elif old and new and old is not new:
                base.fields[name] = self._in_style_of(old, merged)
            else:
                base.fields[name] = merged
        return base

    def _list(
        self, base: List, patch: List | None, schema: JsonObject | None, is_new: bool
    ) -> List | None:
        names = merge_keys(schema)
        if schema is None or names is None:
            return patch or base
        if patch and not patch.items and base.items:
            message = f"An empty list does not clear {patch.path}, which merges. Write null."
            self.problems.append(patch.problem(codes.PATCH_IGNORED, message))
        action = "merge" if is_new else directives.take_from_list(patch)
        if action == "delete":
            return None
        patch = patch or List("patch", (), [])
        base = patch if action == "replace" else base
        keys, item_schema = lists.Keys(names), self.openapi.of_items(schema)
        audit = ListAudit(base, patch, keys)

        def merge_item(old: YamlNode | None, new: YamlNode | None) -> YamlNode | None:
            merged = self.merge(old, new, item_schema)
            if new:
                audit.merged_into[new] = merged
            return merged

        if keys.are_unique(base.items) and keys.are_unique(patch.items):
            items = lists.merge_regular(base, patch, keys, merge_item)
        else:
            self._count_steps(len({*base.items, *patch.items}) ** 2, base)
            items = lists.merge_irregular(base, patch, keys, merge_item)
        self.problems += audit.problems(items)
        return replace(base, items=items)

    def _of_kind(self, node: YamlNode | None) -> JsonObject | None:
        return self.openapi.of_kind(text_at(node, "apiVersion"), text_at(node, "kind"))

    def _in_style_of(self, old: YamlNode, new: YamlNode) -> YamlNode:
        """A new value is written in the old one's style, and quotes make a string of anything."""
        new.style = old.style
        if not isinstance(old, Scalar) or not isinstance(new, Scalar) or new.value == new.text:
            return new
        if old.style is None and isinstance(old.value, str):
            if write_yaml(old.value)[0] in "'\"|":
                new.style = '"'
            else:
                message = f'If the base file quotes `{old.text}`, {new.path} becomes "{new.text}".'
                self.problems.append(new.problem(codes.QUOTING_MATTERS, message))
        if new.style:
            if not isinstance(new.value, str):
                why = "it keeps the base's quotes"
                message = f'{new.path} becomes the string "{new.text}": {why}.'
                self.problems.append(new.problem(codes.VALUE_CHANGED, message))
            new.value = new.text
        return new

    def _note_unreplaced(self, old: YamlNode | None, new: YamlNode | None) -> None:
        if not isinstance(old, Map) or not isinstance(new, Map) or directives.PATCH in new.fields:
            return
        if value_of(old) != value_of(new):
            message = f"kustomize ignores the strategy `replace` of {new.path} and merges it."
            message += " Add `$patch: replace`."
            self.problems.append(new.problem(codes.PATCH_IGNORED, message))

    def _count_steps(self, steps: int, node: YamlNode) -> None:
        self._steps += steps
        if self._steps > STEPS:
            message = f"Merging as kustomize does takes more than {STEPS:,} steps, at {node.path}."
            raise node.refusal(LIMIT_EXCEEDED, message)
