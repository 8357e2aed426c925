"""Declares `vars`, and at the end of a build puts their values in for each `$(NAME)`.

Upstream: sigs.k8s.io/kustomize/api/filters/refvar
"""

import re
from dataclasses import replace

from schemas.kustomization.replacements import LONGEST_STRING, field_steps, looked_up
from schemas.kustomization.resources import ResourceId
from schemas.kustomization.state import UNREAD, Build
from schemas.kustomization.trees import NotFollowed, children, string, with_node
from schemas.loaders.kustomizations.entries import Entry, InvalidEntry
from schemas.merge.kustomize.nodes import Scalar, YamlNode
from schemas.merge.kustomize.openapi import OpenApi

_REFERENCE = re.compile(r"\$(?:\$|\(([^)]{0,253})\))")


def declare_variable(build: Build, entry: Entry, schema: OpenApi) -> None:
    name, source = entry["name"].text(), entry["objref"]
    wanted = ResourceId(*(source[part].text() for part in ResourceId._fields))
    if source["apiVersion"].value:
        group, _, version = source["apiVersion"].text().rpartition("/")
        wanted = wanted._replace(group=group or wanted.group, version=version)
    size = None if wanted.namespace else -1
    found = [
        index
        for index, each in enumerate(build.resources)
        if wanted.scoped(schema)[:size] in [known[:size] for known in each.ids(schema)]
    ]
    if len(found) > 1:
        raise InvalidEntry(f"The var {name} may mean any of {len(found)} objects.")
    add_variables(build, {name: entry})
    for index in found:
        resource = build.resources[index]
        build.resources[index] = replace(resource, variables=(*resource.variables, name))


def add_variables(build: Build, added: dict[str, Entry]) -> None:
    for name in added.keys() & build.variables.keys():
        raise InvalidEntry(f"The var {name} is declared twice.")
    build.variables = build.variables | added


def expand_variables(build: Build) -> None:
    values = {name: _value_of(build, name, entry) for name, entry in build.variables.items()}

    def text_for(found: re.Match[str]) -> str:
        value = values.get(found[1])
        return "$" if found[1] is None else value.text if isinstance(value, Scalar) else found[0]

    def expanded(node: YamlNode) -> YamlNode:
        if not (isinstance(node, Scalar) and isinstance(node.value, str) and "$" in node.text):
            return node
        whole = _REFERENCE.fullmatch(node.text)
        if whole and isinstance(value := values.get(whole[1]), Scalar):
            return replace(value, style=None)
        if sum(len(text_for(each)) for each in _REFERENCE.finditer(node.text)) > LONGEST_STRING:
            raise NotFollowed(f"`vars` make a string of over {LONGEST_STRING:,} bytes.")
        return string(_REFERENCE.sub(text_for, node.text), node.written)

    def in_field(node: YamlNode) -> YamlNode:
        for step, old in children(node).items():
            node = node if (new := expanded(old)) is old else with_node(node, (step,), new)
        return expanded(node)

    if values:
        build.resources = [
            x.changed(build.specs["varReference"], in_field) for x in build.resources
        ]


def _value_of(build: Build, name: str, entry: Entry) -> YamlNode:
    path = entry["fieldref"]["fieldPath"].text() or "metadata.name"
    source = next((each for each in build.resources if name in each.variables), None)
    found = looked_up(
        source.tree if source else None, field_steps(re.sub(r"\[(\d+)\]", r".\1", path))
    )
    if found is None and source and build.may_lack_data(source):
        return string(UNREAD, entry.written)
    if found is None:
        raise InvalidEntry(f"The var {name} names an object or a field that is not there.")
    return found
