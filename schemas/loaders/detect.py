"""Tells from its content what one file is, and hands it to that format's loader."""

from collections import Counter
from typing import Any

from schemas.documents import Document, Pointer, decode, read_documents
from schemas.findings import Finding
from schemas.loaders import codes
from schemas.loaders.crd import CRD_KIND, load_crd
from schemas.loaders.helm import read_maybe_templated
from schemas.loaders.json_schema import is_json_schema, load_json_schema
from schemas.loaders.loaded import Loaded
from schemas.loaders.openapi import is_openapi, load_openapi
from schemas.loaders.protobuf import is_protobuf, read_protobuf
from schemas.model import mapping, text, value_at


def load_file(name: str, data: bytes) -> Loaded:
    """The kinds in one file that is not an archive. Raises `Unusable` if it cannot be read."""
    documents, findings = _documents(name, data)
    loaded = Loaded([], findings)
    skipped: Counter[str] = Counter()
    for document in documents:
        found = _load_object(document, (), skipped)
        loaded.add(found)
        if found.kinds:
            loaded.findings += document.findings
    if skipped or not (loaded.kinds or loaded.findings):
        counts = [f"{count} {what}" for what, count in skipped.items()]
        message = f"Not a schema: {', '.join(counts)}." if counts else "The file holds no schema."
        loaded.findings.append(codes.SKIPPED.at(message, file=name))
    return loaded


def _documents(name: str, data: bytes) -> tuple[list[Document], list[Finding]]:
    if is_protobuf(data):
        return [read_protobuf(data, name)], []
    if name.lower().endswith(".pb"):
        return [], [codes.SKIPPED.at("Protobuf, but not an OpenAPI document.", file=name)]
    content = decode(data, name)
    if "{{" in content:
        return read_maybe_templated(content, name)
    return read_documents(content, name), []


def _load_object(
    document: Document, at: Pointer, skipped: Counter[str], holder: Any = None
) -> Loaded:
    raw = value_at(document.value, at)
    value, holder = mapping(raw), mapping(holder)
    # The API server leaves `kind` and `apiVersion` out of a typed list's items.
    kind = text(value.get("kind")) or text(holder.get("kind")).removesuffix("List")
    if kind == CRD_KIND:
        return load_crd(document, at, text(holder.get("apiVersion")))
    if kind.endswith("List") and isinstance(value.get("items"), list):
        items: list[Pointer] = [(*at, "items", index) for index in range(len(value["items"]))]
    elif not at and isinstance(raw, list) and all(mapping(item).get("kind") for item in raw):
        items = [(index,) for index in range(len(raw))]
    elif not at and is_json_schema(value, document.file):
        return load_json_schema(document)
    elif not at and not kind and is_openapi(value):
        return load_openapi(document)
    else:
        skipped[kind or "document with no kind"] += 1
        items = []
    loaded = Loaded()
    for item in items:
        loaded.add(_load_object(document, item, skipped, value))
    return loaded
