"""Applies one patch to the objects of a build that it is for.

Upstream: sigs.k8s.io/kustomize/api/internal/builtins (PatchTransformer and its older forms)
"""

from dataclasses import replace

from jsonpointer import unescape

from schemas.documents import Pointer
from schemas.json_types import JsonObject, mappings, text
from schemas.kustomization.resources import Resource, ResourceId, known_as, require_distinct
from schemas.kustomization.state import Applied, Build, Overwritten, Unmatched
from schemas.kustomization.trees import (
    Copier,
    Folded,
    children,
    empty_map,
    new_tree,
    node_at,
    read_tree,
    string,
    unfolded,
    with_node,
    written_at,
)
from schemas.loaders.kustomizations.entries import InvalidEntry, Written
from schemas.loaders.kustomizations.steps import FileLine, Patch, Unsupported
from schemas.merge.json_patches import json_patch
from schemas.merge.kustomize import directives, metadata
from schemas.merge.kustomize.build import merge_in_place
from schemas.merge.kustomize.nodes import List, Map, YamlNode, child, value_of
from schemas.merge.kustomize.openapi import OpenApi
from schemas.merge.kustomize.yaml_text import printed
from schemas.merge.outcome import Refused
from schemas.merge.strategic.codes import OPERATION_LENIENT
from schemas.problems import Problem

_ANNOTATIONS, _VERSIONS = ("metadata", "annotations"), ("spec", "versions")
# Stands for all the annotations in which kustomize keeps an object's earlier names.
_BOOKKEEPING = "internal.config.kubernetes.io/previousNames"


class Patcher:
    def __init__(self, patch: Patch, schema: OpenApi, copier: Copier, annotates: bool) -> None:
        """With `annotates`, every object has annotations, as under `buildMetadata`."""
        self._patch, self._schema, self._copier, self._annotates = patch, schema, copier, annotates
        self._tree = read_tree(patch.document, patch.pointer, patch.text, "patch")

    def apply(self, build: Build) -> bool:
        """Returns whether the patch found any object."""
        chosen = self._chosen(build.resources)
        if not chosen:
            build.events.append(Unmatched(self._patch, build.is_partial))
        results: dict[int, Resource | None] = {}
        for index in chosen:
            resource = build.resources[index]
            try:
                applied = (self._json if self._patch.is_json else self._strategic)(resource)
            except Refused as refusal:
                place = place_of(refusal.problems[0], self._patch, resource)
                message = f"The patch fails on {resource.id.title}. {refusal}"
                build.leave_out(Unsupported(place, message, fails=not build.is_partial))
            else:
                build.events.append(replace(applied, is_partial=build.is_partial))
                results[index] = applied.after
        if results:
            patched = (results.get(index, each) for index, each in enumerate(build.resources))
            build.resources = list(filter(None, patched))
        if self._is_aimed and self._patch.options:
            require_distinct(build.resources, self._schema)
        return bool(chosen)

    @property
    def _is_aimed(self) -> bool:
        """Whether kustomize fits a copy of the patch to each object, as for a `target`."""
        patch = self._patch
        has_target = patch.target is not None or patch.listed_in == "patchesStrategicMerge"
        return has_target and not patch.is_json

    def _chosen(self, resources: list[Resource]) -> list[int]:
        target, named = self._patch.target, ResourceId.of(self._tree)
        if not (self._patch.is_json or (named.kind and named.name)):
            message = "A strategic merge patch needs a `kind` and a `metadata.name`"
            raise InvalidEntry(f"{message}, even with a `target`." if target else f"{message}.")
        if target is not None:
            return [i for i, x in enumerate(resources) if x.is_selected(target, self._schema)]
        found = known_as(named, resources, self._schema)
        if len(found) > 1:
            raise InvalidEntry(f"{len(found)} objects are or once were {named.title}.")
        return found

    def _strategic(self, before: Resource) -> Applied:
        patch, schema, tree = self._patch, self._schema, before.tree
        if child(self._tree, *_VERSIONS) and (versions := child(tree, *_VERSIONS)):
            tree = with_node(tree, _VERSIONS, unfolded(versions, is_deep=True))
        may_change = {
            part: found
            for option, part in (
                ("allowNameChange", metadata.NAME),
                ("allowKindChange", metadata.KIND),
            )
            if patch.options.get(option) is True and (found := child(self._tree, *part))
        }
        after = before.remembered(schema) if may_change else before
        if after.has_bookkeeping:
            tree = with_node(tree, (*_ANNOTATIONS, _BOOKKEEPING), string("", None))
        base, changes = self._copier.copy(tree), self._copier.copy(self._tree, "patch")
        assert isinstance(base, Map) and isinstance(changes, Map)
        problems: list[Problem] = []
        if self._is_aimed:
            problems += metadata.aim_at_target(changes)
        identity = metadata.identity_of(base) | may_change
        if not merge_in_place(base, changes, schema, problems):
            return Applied(patch, before, None, schema)
        metadata.restore_identity(base, identity)
        annotations = child(base, *_ANNOTATIONS)
        if isinstance(annotations, Map) and _BOOKKEEPING in annotations.fields:
            annotations.remove(_BOOKKEEPING)
        else:
            after = Resource(tree, before.origin, variables=after.variables, aliases=after.aliases)
        problems += directives.leftover_problems(base)
        return Applied(patch, before, after.with_tree(base), schema, tuple(problems))

    def _json(self, before: Resource) -> Applied:
        patch, tree = self._patch, before.tree
        after = before.remembered(self._schema) if patch.listed_in == "patches" else before
        after = replace(after, aliases=())
        if (after.has_bookkeeping or self._annotates) and not children(child(tree, *_ANNOTATIONS)):
            tree = with_node(tree, _ANNOTATIONS, empty_map(tree.written))
        merged = json_patch(printed(tree, []), patch.document.value)
        overwritten: list[Overwritten] = []
        for number, operation in enumerate(mappings(patch.document.value)):
            tree = self._traced(tree, number, operation, overwritten)
        tree = self._as_json(tree, merged.object)
        if (now := ResourceId.of(tree))[:2] != before.id[:2]:
            earlier = (x._replace(group=now.group, version=now.version) for x in after.earlier)
            after = replace(after, earlier=tuple(earlier))
        if not (now.kind and now.name):
            message = "It leaves the object without a kind or a name."
            raise Refused(Problem(OPERATION_LENIENT, message))
        problems = tuple(each for each in merged.problems if each.code is OPERATION_LENIENT)
        return Applied(
            patch, before, after.with_tree(tree), self._schema, problems, (*overwritten,)
        )

    def _traced(
        self, tree: YamlNode, number: int, operation: JsonObject, overwritten: list[Overwritten]
    ) -> YamlNode:
        """Moves the nodes as an operation that succeeded moved the values."""
        op, written = operation["op"], Written(self._patch.document, (number, "value"))
        new = new_tree(operation.get("value"), written, "patch")
        if op in ("move", "copy"):
            source = _resolved(tree, text(operation["from"]))
            new = node_at(tree, source) or new
            if op == "move":
                tree = with_node(tree, source, None)
            else:
                new = self._copier.duplicate(unfolded(new, is_deep=True))
        at = _resolved(tree, text(operation["path"]), room=op not in ("remove", "replace", "test"))
        if op in ("test", "remove"):
            return tree if op == "test" else with_node(tree, at, None)
        parent = node_at(tree, at[:-1])
        if at and op != "replace" and isinstance(holder := parent and unfolded(parent), List):
            items = list(holder.items)
            items.insert(int(at[-1]), new)
            return with_node(tree, at[:-1], replace(holder, items=items))
        if old := node_at(tree, at):
            overwritten.append(Overwritten(number, at, unfolded(old), new))
        return with_node(tree, at, new) if at else new if isinstance(new, Map) else tree

    def _as_json(self, traced: YamlNode | None, value: object) -> YamlNode:
        """The tree of the patched value, which has lost its quotes but not its places."""
        self._copier.spend(1)
        written, known = traced.written if traced else None, children(traced)
        if isinstance(traced, Folded):
            return traced
        if isinstance(value, dict):
            fields = {key: self._as_json(known.get(key), value[key]) for key in value}
            return Map("base", traced.pointer if traced else (), fields, written=written)
        if isinstance(value, list):
            items = [self._as_json(known.get(index), each) for index, each in enumerate(value)]
            return List("base", traced.pointer if traced else (), items, written=written)
        assert value is None or isinstance(value, str | int | float)
        scalar = new_tree(value, None)
        scalar.written = written
        return scalar


def _resolved(tree: YamlNode, path: str, room: bool = False) -> Pointer:
    """With `room`, the last step may be one past the end of its list."""
    steps = [unescape(step) for step in path.split("/")[1:]]
    pointer: Pointer = ()
    node: YamlNode | None = tree
    for count, name in enumerate(steps, 1):
        step: str | int = name
        if isinstance(node := node and unfolded(node), List):
            size = len(node.items) + (room and count == len(steps))
            step = size - 1 if name == "-" else int(name) % size
        pointer, node = (*pointer, step), node_at(node, (step,))
    return pointer


def place_of(problem: Problem, patch: Patch, resource: Resource) -> FileLine:
    """The line that a problem of a merge is about, in the patch or where the object was written."""
    written = Written(patch.document, (*patch.pointer, *problem.pointer))
    if problem.side == "base":
        written = written_at(resource.tree, problem.pointer) or Written(patch.document)
    return FileLine(written.document.file, written.line)


def is_changed(applied: Applied) -> bool:
    return applied.after is None or _content(applied.after) != _content(applied.before)


def _content(resource: Resource) -> object:
    tree = resource.tree
    return value_of(
        tree if children(child(tree, *_ANNOTATIONS)) else with_node(tree, _ANNOTATIONS, None)
    )
