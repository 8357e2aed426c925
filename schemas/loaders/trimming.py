"""Cuts from a file what must not be stored, such as a Secret. What stays keeps its lines."""

import re
from collections.abc import Callable, Iterable, Sequence

import orjson

from schemas.documents import Document, Pointer, decode, read_documents, write_yaml
from schemas.documents.yaml_reader import split_documents
from schemas.findings import InputError
from schemas.json_types import JsonObject, JsonValue, mapping, text, value_at
from schemas.loaders.detect import file_documents
from schemas.loaders.items import CRD_KIND, Item, items_in
from schemas.loaders.json_schema import is_json_schema
from schemas.loaders.lookalikes import is_lookalike
from schemas.loaders.openapi import is_openapi
from schemas.loaders.protobuf import is_protobuf
from schemas.model import Kind

_JSON = re.compile(r'\s*(\{\s*"|\[)')
# These start with a line break, not with ^, which makes the search many times quicker.
_TOP_KIND = re.compile(r"""\n["']?kind["']?: *["']?(\w*)""")
_SECRET = re.compile(r"""\n[ -]*["']?kind["']?: *["']?Secret\b""")
_CONTROL_ACTION = re.compile(r"\{\{-?\s*(if|range|with|define|block|else|end)\b[^{}]*\}\}")
_COMMENTS = re.compile(r"(?:\s*#.*)*")
_EMPTY_LIST: JsonObject = {"kind": "List", "items": []}
# Objects that can define or patch a CRD. A schema has no kind.
_KEPT_WHOLE = ("", CRD_KIND, "Kustomization", "Component")
_SECRET_KEYS = ("data", "stringData")
_SECRET_BLOCK = re.compile(r"^(?:data|stringData):.*(?:\n(?:[ \t].*|\r)?$)*", re.MULTILINE)


def only_definitions(name: str, data: bytes, kinds: Sequence[Kind]) -> bytes:
    """The file with only the documents, and the items of Lists, that define `kinds`."""
    if is_protobuf(data):
        return data
    content = _text(name, data)
    crds = {(kind.group, kind.name) for kind in kinds if kind.format == "crd"}
    crd_lines = {kind.line for kind in kinds if kind.format == "crd"}
    has_others = any(kind.format != "crd" for kind in kinds)

    def stand_in(document: Document, item: Item) -> JsonValue:
        value = mapping(value_at(document.value, item.pointer))
        if item.kind == CRD_KIND:
            defined = (value_at(value, ("spec", *at)) for at in (("group",), ("names", "kind")))
            is_kept = tuple(map(text, defined)) in crds
        else:
            is_schema = is_json_schema(value, name) or (not item.kind and is_openapi(value))
            is_kept = has_others and not item.pointer and is_schema
        return None if is_kept else _EMPTY_LIST

    def of_document(document: Document) -> str:
        items = list(items_in(document.value))
        is_wanted = any(stand_in(document, item) is None for item in items)
        return _replaced(document, stand_in) if is_wanted else ""

    def of_chunk(line: int, chunk: str) -> str:
        last_line = line + chunk.removesuffix("\n").count("\n")
        has_crd = not crd_lines.isdisjoint(range(line, last_line + 1))
        if has_crd and _is_one_crd(chunk):
            return chunk
        documents = _documents(name, chunk) if has_crd or has_others else []
        kept = [(each, new) for each in documents if (new := of_document(each))]
        if not kept:
            # A template's conditions can reach from one document into the next.
            return chunk if has_crd and not documents else _unmatched_actions(chunk)
        document, new = kept[0]
        if documents[1:]:
            return "".join(new for _, new in kept)
        if len(_TOP_KIND.findall(f"\n{chunk}")) > 1:
            # Two objects with no `---` between them, or the two branches of a condition.
            return _written(chunk, without_secret_keys(document.value)) + _unmatched_actions(chunk)
        return chunk if new == document.text else new

    if _JSON.match(content):
        pieces = [(each.text_line, of_document(each)) for each in _documents(name, content)]
    elif len(chunks := list(split_documents(content))) == 1 and not crds:
        return data
    else:
        pieces = [(line, of_chunk(line, chunk)) for line, chunk in chunks]
    # A file that an earlier version read, and this one does not, must not be lost.
    return _joined(pieces, content, data) if any(piece for _, piece in pieces) else data


def without_objects(name: str, data: bytes) -> bytes:
    """A file that is still to be loaded, with only the kind and name of its other objects.

    Loading it gives the same kinds and findings.
    """

    def stand_in(document: Document, item: Item) -> JsonValue:
        value = value_at(document.value, item.pointer)
        if item.kind in _KEPT_WHOLE or is_lookalike(document, item):
            return None
        metadata = {"name": text(value_at(value, ("metadata", "name")))}
        return {"apiVersion": item.api_version, "kind": item.kind, "metadata": metadata}

    def of_chunk(chunk: str) -> str:
        if _is_one_crd(chunk):
            return chunk
        if CRD_KIND in _TOP_KIND.findall(f"\n{chunk}"):
            # The import must see that a `---` is missing.
            return _SECRET_BLOCK.sub(lambda found: "\n" * found[0].count("\n"), chunk)
        if documents := _documents(name, chunk):
            new = [_replaced(document, stand_in) for document in documents]
            return chunk if new == [document.text for document in documents] else "".join(new)
        if _SECRET.search(f"\n{chunk}") and CRD_KIND not in chunk:
            secret = {"apiVersion": "v1", "kind": "Secret"}
            return _written(chunk, secret) + _unmatched_actions(chunk)
        return chunk

    try:
        content = "" if is_protobuf(data) else _text(name, data)
        if not _JSON.match(content) or "\n---" in content:
            pieces = [(line, of_chunk(chunk)) for line, chunk in split_documents(content)]
            return _joined(pieces, content, data)
        documents = read_documents(content, name)
    except InputError:
        return data
    pieces = [(each.text_line, _replaced(each, stand_in)) for each in documents]
    return _joined(pieces, content, data)


def without_secret_keys(crd: JsonValue) -> JsonObject:
    """A CRD without what a Secret leaves in it when two files are joined with no `---`."""
    return {key: value for key, value in mapping(crd).items() if key not in _SECRET_KEYS}


def _text(name: str, data: bytes) -> str:
    content = decode(data, name)
    return content if "\n" in content else content.replace("\r", "\n")


def _is_one_crd(chunk: str) -> bool:
    """Told without parsing, since this is nearly all that an import holds."""
    return _TOP_KIND.findall(f"\n{chunk}") == [CRD_KIND] and "\nitems:" not in f"\n{chunk}"


def _documents(name: str, content: str) -> list[Document]:
    try:
        return file_documents(name, content.encode())[0]
    except InputError:
        return []


def _replaced(document: Document, stand_in: Callable[[Document, Item], JsonValue]) -> str:
    """The document's text, with a stand-in for each of its objects that has one."""
    changes: dict[Pointer, JsonValue] = {
        item.pointer: new
        for item in items_in(document.value)
        if (new := stand_in(document, item)) is not None
    }
    if not changes:
        return document.text
    wanted = _with(document.value, (), changes)
    spliced = "" if () in changes else _spliced(document, changes)
    # An item that is gone may have held an anchor that another uses.
    is_right = spliced and [each.value for each in _documents(document.file, spliced)] == [wanted]
    return spliced if is_right else _written(document.text, wanted)


def _with(value: JsonValue, at: Pointer, changes: dict[Pointer, JsonValue]) -> JsonValue:
    if at in changes:
        return changes[at]
    if isinstance(value, list):
        return [_with(item, (*at, index), changes) for index, item in enumerate(value)]
    if isinstance(value, dict) and isinstance(value.get("items"), list):
        return {**value, "items": _with(value["items"], (*at, "items"), changes)}
    return value


def _spliced(document: Document, changes: dict[Pointer, JsonValue]) -> str:
    old = document.text
    starts = [0, *(found.end() for found in re.finditer("\n", old)), len(old)]
    parts, position = [], 0
    for pointer, new in changes.items():
        span = document.span_of(*pointer)
        if not span or span[2] - document.text_line >= len(starts):
            return ""
        start, end = (
            starts[line - document.text_line] + column - 1 for line, column in (span[:2], span[2:])
        )
        end += len(found[0]) if (found := _COMMENTS.match(old, end)) else 0
        breaks = "\n" * old.count("\n", start, end)
        # What follows the item on its last line must stay as far in as it was.
        indent = " " * (end - old.rfind("\n", 0, end) - 1) if breaks else ""
        parts += [old[position:start], orjson.dumps(new).decode(), breaks, indent]
        position = end
    return "".join([*parts, old[position:]])


def _written(old: str, value: JsonValue) -> str:
    """A value in the place of a document, and in its language."""
    if _JSON.match(old):
        return f"{orjson.dumps(value).decode()}\n"
    return "---\n" * old.startswith("---") + write_yaml(value)


def _unmatched_actions(chunk: str) -> str:
    """The template's blocks that this document opens and does not end, or the other way round."""
    kept: list[str] = []
    opened: list[list[str]] = []
    for action in _CONTROL_ACTION.finditer(chunk):
        if action[1] not in ("else", "end"):
            opened.append([action[0]])
        elif not opened:
            kept.append(action[0])
        elif action[1] == "else":
            opened[-1].append(action[0])
        else:
            opened.pop()
    # Without their dashes, which would join the lines around them.
    actions = "".join([*kept, *(each for block in opened for each in block)])
    return actions and actions.replace("{{-", "{{").replace("-}}", "}}") + "\n"


def _joined(pieces: Iterable[tuple[int, str]], content: str, data: bytes) -> bytes:
    """Puts each piece at its line. If nothing was cut, returns `data`, in whatever encoding."""
    parts, reached = [], 1
    for line, piece in pieces:
        if not piece:
            continue
        if line > reached:
            # Blank lines alone could become part of a `|+` text that ends the last document.
            parts += ["---" * (reached > 1 and piece.startswith("---")), "\n" * (line - reached)]
        parts.append(piece)
        reached = max(line, reached) + piece.count("\n")
    new = "".join(parts)
    return data if new.strip() == content.strip() else new.encode()
