"""Strict field validation, which refuses a repeated key as it does an unknown field."""

import json
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cache

import orjson

from schemas.documents import Document, ParseBudget, Pointer
from schemas.documents.codes import DUPLICATE_KEY
from schemas.documents.yaml_reader import read_yaml
from schemas.findings import Code, Finding, InputError
from schemas.json_types import JsonValue


@cache
def as_error(code: Code) -> Code:
    """The same code, so that programs know the finding whether or not it refuses."""
    return replace(code, severity="error")


def with_repeated_keys(document: Document) -> Document:
    """A document with a finding for each repeated key, which JSON's reader passes over."""
    if document.findings or document.text is document.block_text:
        return document
    repeated = tuple(_repeated_in_json(document))
    return replace(document, findings=repeated) if repeated else document


def reading_findings(document: Document, base: Pointer, strict: bool) -> list[Finding]:
    """What was noticed in reading the object at `base`. `strict` refuses a repeated key."""
    return [
        replace(each, code=as_error(each.code)) if strict and each.code is DUPLICATE_KEY else each
        for each in _findings_at(document, base)
    ]


def _findings_at(document: Document, base: Pointer) -> Iterable[Finding]:
    """Those on the lines of the object at `base`, as a list may hold many objects."""
    findings = document.findings
    if not (base and findings and isinstance(index := base[-1], int)):
        return findings
    first = document.line_of(*base)
    following = document.span_of(*base[:-1], index + 1)
    start = first if index else 0
    end = max(following[0], first + 1) if following else None
    return [
        each
        for each in findings
        if start <= (line := each.line or first) and (end is None or line < end)
    ]


def _repeated_in_json(document: Document) -> Iterable[Finding]:
    if not document.text.lstrip().startswith(("{", "[")):
        return ()
    # A key that was lost takes a colon with it, and only an escape could put one back.
    with suppress(orjson.JSONEncodeError):
        colons = orjson.dumps(document.value).count(b":")
        if document.text.count(":") == colons and "\\u003" not in document.text:
            return ()
    repeated: list[str] = []

    def note(pairs: list[tuple[str, JsonValue]]) -> None:
        if len(dict(pairs)) < len(pairs):
            repeated.append(Counter(key for key, _ in pairs).most_common(1)[0][0])

    with suppress(ValueError, RecursionError):
        json.loads(document.text, object_pairs_hook=note, parse_int=str)
    if not repeated:
        return ()
    # Nearly all JSON is also YAML, whose reader knows the lines.
    with suppress(InputError):
        again = read_yaml(document.text, document.file, ParseBudget(), document.text_line)
        if again and again.findings:
            return again.findings
    message = f"The key `{repeated[0]}` is given again; the last one wins."
    return [DUPLICATE_KEY.at(message, file=document.file, line=document.line)]
