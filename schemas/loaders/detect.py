"""Tells from its content what one file is, and hands it to that format's loader."""

import re
from collections import Counter

from schemas.documents import Document, ParseBudget, decode, read_documents
from schemas.findings import Finding
from schemas.json_types import mapping
from schemas.loaders import codes
from schemas.loaders.crd import CRD_KIND, load_crd
from schemas.loaders.files import Loaded
from schemas.loaders.items import Item, items_in
from schemas.loaders.lookalikes import is_lookalike, lookalikes_in
from schemas.loaders.protobuf import is_protobuf, read_protobuf
from schemas.model import Kind

_JSON_OBJECT = re.compile(r'\s*\{\s*"')


def load_file(name: str, data: bytes, budget: ParseBudget | None = None) -> Loaded:
    """The kinds in one file that is not an archive. Raises `InputError` if it cannot be read."""
    budget = budget or ParseBudget()
    documents, findings = file_documents(name, data, budget)
    kinds: list[Kind] = []
    skipped: Counter[str] = Counter()
    for document in documents:
        items = [_load_item(document, item, skipped, budget) for item in items_in(document.value)]
        kinds += (kind for each in items for kind in each.kinds)
        findings += (finding for each in items for finding in each.findings)
        if any(each.kinds for each in items):
            findings += document.findings
    unusable = dict.fromkeys(kind for kind in kinds if not "".join(kind.key).isprintable())
    for kind in unusable:
        message = f"{'/'.join(kind.key)!r} has a line break or another control character in it."
        findings.append(codes.NAME_UNUSABLE.at(message, file=name, line=kind.line))
    if skipped or not (kinds or findings):
        counts = [f"{count} {what}" for what, count in skipped.items()]
        message = f"Not a schema: {', '.join(counts)}." if counts else "The file holds no schema."
        findings.append(codes.SKIPPED.at(message, file=name))
    return Loaded([kind for kind in kinds if kind not in unusable], findings)


def file_documents(
    name: str, data: bytes, budget: ParseBudget | None = None
) -> tuple[list[Document], list[Finding]]:
    """The documents of one file that is not an archive, and findings on those left out."""
    budget = budget or ParseBudget()
    if is_protobuf(data):
        return [read_protobuf(data, name, budget)], []
    if name.lower().endswith(".pb"):
        return [], [codes.SKIPPED.at("Protobuf, but not an OpenAPI document.", file=name)]
    content = decode(data, name)
    if not _JSON_OBJECT.match(content) and "{{" in content:
        from schemas.loaders.helm import read_maybe_templated

        documents, findings = read_maybe_templated(content, name, budget)
    else:
        findings = []
        documents = read_documents(content, name, budget, findings)
    return documents, findings + [found for each in documents for found in lookalikes_in(each)]


def _load_item(
    document: Document, item: Item, skipped: Counter[str], budget: ParseBudget
) -> Loaded:
    if item.kind == CRD_KIND:
        return load_crd(document, item.pointer, item.api_version, budget)
    # Imported here: most commands are given only CRDs.
    from schemas.loaders.json_schema import is_json_schema, load_json_schema
    from schemas.loaders.openapi import is_openapi, load_openapi

    if not item.pointer and is_json_schema(mapping(document.value), document.file):
        return load_json_schema(document, budget)
    if not item.pointer and not item.kind and is_openapi(mapping(document.value)):
        return load_openapi(document, budget)
    if not is_lookalike(document, item):
        skipped[item.kind or "document with no kind"] += 1
    return Loaded()
