"""Generates ConfigMaps and Secrets, and the hashes that end their names.

Upstream: sigs.k8s.io/kustomize/api/internal/generators, api/kv and api/hasher
"""

import posixpath
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import sha256

from schemas.json_types import JsonObject
from schemas.kustomization.resources import Resource, known_as
from schemas.kustomization.state import Build
from schemas.kustomization.trees import children, new_tree, string, with_node
from schemas.loaders.kustomizations.entries import Entry, InvalidEntry
from schemas.loaders.kustomizations.files import Location
from schemas.loaders.kustomizations.steps import Transform
from schemas.merge.go_json import go_json
from schemas.merge.kustomize.nodes import Map, YamlNode, child, value_of
from schemas.merge.kustomize.openapi import OpenApi

GENERATED_KINDS = {"configMapGenerator": "ConfigMap", "secretGenerator": "Secret"}
_BASE64_LINE = 70
# So that no hash spells a word.
_NO_VOWELS = str.maketrans("013ae", "ghkmt")


def generate(build: Build, step: Transform, schema: OpenApi, read: Callable[[str], bytes]) -> None:
    """`read` gives the content of a file that the generator names."""
    new, behavior = _generated(step, read), step.entry["behavior"].text()
    found = known_as(new.id, build.resources, schema)
    if behavior not in ("merge", "replace"):
        if found:
            raise InvalidEntry(f"{new.id.title} exists. Give `behavior: merge` or `replace`.")
        build.resources.append(new)
        return
    if len(found) != 1:
        raise InvalidEntry(f"`behavior: {behavior}` needs one {new.id.title}, not {len(found)}.")
    old, tree = build.resources[found[0]], new.tree
    inherited = [("metadata", "labels"), ("metadata", "annotations")]
    for at in (*inherited, *([("data",), ("binaryData",)] if behavior == "merge" else ())):
        pairs = {**children(child(old.tree, *at)), **children(child(tree, *at))}
        fields: dict[str, YamlNode] = {str(x): string(y.text, y.written) for x, y in pairs.items()}
        tree = with_node(
            tree, at, Map("base", at, fields, written=tree.written) if fields else None
        )
    for at in (("metadata", "name"), ("metadata", "namespace")):
        tree = with_node(tree, at, child(old.tree, *at))
    build.resources[found[0]] = replace(
        old, tree=tree, aliases=(), needs_hash=old.needs_hash and new.needs_hash
    )


def _generated(step: Transform, read: Callable[[str], bytes]) -> Resource:
    entry, kind = step.entry, GENERATED_KINDS[step.name]
    options = [*filter(None, [step.settings]), entry["options"]]
    names = entry if entry["name"].value else entry["metadata"]
    if not names["name"].text():
        raise InvalidEntry("A generator needs a `name`.")
    metadata: JsonObject = {
        "name": names["name"].text(),
        "namespace": entry["namespace"].text() or names["namespace"].text(),
        **{
            part: {key: value for each in options for key, value in each[part].pairs().items()}
            for part in ("labels", "annotations")
        },
    }
    value: JsonObject = {"apiVersion": "v1", "kind": kind}
    value["metadata"] = {key: each for key, each in metadata.items() if each}
    if kind == "Secret":
        value |= {"type": entry["type"].text() or "Opaque", "data": {}}
    if any(each["immutable"].value for each in options):
        value["immutable"] = True
    tree, written = new_tree(value, entry.written), entry.written
    for part, fields in _data(entry, kind, read).items():
        tree = with_node(tree, (part,), Map("base", (part,), fields, written=written))
    origin = Location(written.document.file, written.document.line, written.pointer)
    needs_hash = not any(each["disableNameSuffixHash"].value for each in options)
    return Resource(tree, origin, is_generated=True, needs_hash=needs_hash)


def _data(entry: Entry, kind: str, read: Callable[[str], bytes]) -> dict[str, dict[str, YamlNode]]:
    parts: dict[str, dict[str, YamlNode]] = {}
    for source, key, content in _pairs(entry, read):
        if any(key in each for each in parts.values()):
            raise InvalidEntry("The generator has one key twice.")
        part = "data"
        try:
            text = _base64(content) if kind == "Secret" else content.decode()
        except UnicodeDecodeError:
            part, text = "binaryData", _base64(content)
        parts.setdefault(part, {})[key] = string(text, source.written)
    return parts


def _pairs(entry: Entry, read: Callable[[str], bytes]) -> Iterator[tuple[Entry, str, bytes]]:
    for each in (*entry["envs"].items(), entry["env"]):
        content = read(each.text()) if each.value else b""
        for line in content.decode("utf-8-sig", "replace").split("\n"):
            key, _, value = line.removesuffix("\r").lstrip().partition("=")
            if key and not key.startswith("#"):
                yield each, key, value.encode()
    for each in entry["literals"].items():
        key, sign, value = each.text().partition("=")
        if not (key and sign):
            raise InvalidEntry("Each of `literals` must be KEY=VALUE.")
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "'\""
        yield each, key, (value[1:-1] if is_quoted else value).encode(errors="replace")
    for each in entry["files"].items():
        key, sign, path = each.text().partition("=")
        yield each, key if sign else posixpath.basename(key), read(path if sign else key)


def _base64(content: bytes) -> str:
    text = b64encode(content).decode()
    if len(text) < _BASE64_LINE:
        return text
    return "".join(f"{text[at : at + _BASE64_LINE]}\n" for at in range(0, len(text), _BASE64_LINE))


def with_hash(resource: Resource, schema: OpenApi) -> Resource:
    if not resource.needs_hash:
        return resource
    tree, is_secret = resource.tree, resource.id.kind == "Secret"
    # kustomize means to hash the name too, but looks for it in the wrong place.
    hashed: JsonObject = {"kind": resource.id.kind, "name": ""}
    for name in ("data", "type") if is_secret else ("data",):
        node = child(tree, name)
        hashed[name] = value_of(node) if isinstance(node, Map) else node.text if node else ""
    optional = "stringData" if is_secret else "binaryData"
    if isinstance(node := child(tree, optional), Map):
        hashed[optional] = value_of(node)
    digest = sha256(go_json(hashed).encode(errors="replace")).hexdigest()[:10].translate(_NO_VOWELS)
    name_node = string(f"{resource.id.name}-{digest}", tree.written)
    return resource.remembered(schema).with_tree(with_node(tree, ("metadata", "name"), name_node))
