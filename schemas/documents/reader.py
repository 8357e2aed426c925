"""Reads a file's text as YAML or JSON documents.

Upstream: k8s.io/apimachinery/pkg/util/yaml
"""

import json
import re
from contextlib import suppress
from dataclasses import replace

import orjson

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import codes, mishaps
from schemas.documents.document import Document
from schemas.documents.parse_budget import ParseBudget
from schemas.documents.yaml_reader import read_yaml, split_documents
from schemas.findings import Finding, InputError
from schemas.json_types import JsonValue

_ORJSON_NESTING = 1024
_SHORT_JSON = 50_000
_BROKEN_SHOWN = 20
_JSON_START = re.compile(r"[\s\ufeff]*(?=[{\[])")


def read_documents(
    text: str, file: str, budget: ParseBudget | None = None, unread: list[Finding] | None = None
) -> list[Document]:
    """Every document that is not empty, from YAML or JSON. Raises `InputError` on bad syntax.

    The files of one input share a `budget`. With `unread`, a broken document among sound ones
    is reported there, and the others are read.
    """
    budget = budget or ParseBudget()
    budget.admit(text, file)
    return read_admitted(text, file, budget, unread)


def read_admitted(
    text: str, file: str, budget: ParseBudget, unread: list[Finding] | None
) -> list[Document]:
    """As `read_documents`, for a text that the budget has counted already."""
    mishaps.refuse_stand_in(text, file)
    if "\n" not in text:
        text = text.replace("\r", "\n")
    if not _JSON_START.match(text):
        return _yaml_documents(text, file, budget, unread)
    try:
        return _json_documents(text, file)
    except json.JSONDecodeError as error:
        # As kubectl does: YAML can start with a brace too.
        try:
            return _yaml_documents(text, file, budget, unread)
        except InputError as refusal:
            is_limit = refusal.findings[0].code is LIMIT_EXCEEDED
            if is_limit or "\xa0" in text or file.lower().endswith((".yaml", ".yml")):
                raise
            message = f"Not valid JSON: {error.msg}."
            raise InputError(
                codes.SYNTAX.at(message, file=file, line=error.lineno, column=error.colno)
            ) from None
    except RecursionError:
        message = f"Values nest more than {limits.NESTING} deep."
        raise InputError(LIMIT_EXCEEDED.at(message, file=file, line=1)) from None


def _yaml_documents(
    text: str, file: str, budget: ParseBudget, unread: list[Finding] | None
) -> list[Document]:
    documents, broken = [], []
    for line, chunk in split_documents(text):
        try:
            if document := _yaml_document(chunk, file, budget, line):
                documents.append(document)
        except InputError as refusal:
            if unread is None or refusal.findings[0].code is LIMIT_EXCEEDED:
                raise
            broken.append((refusal.findings[0], line, line + chunk.rstrip().count("\n")))
    if broken and not documents:
        raise InputError(broken[0][0])
    if unread is not None:
        unread += _left_out(broken)
    return documents


def _yaml_document(chunk: str, file: str, budget: ParseBudget, line: int) -> Document | None:
    chunk = mishaps.without_joints(chunk, file, line)
    mishaps.refuse_false_spaces(chunk, file, line)
    if chunk.endswith("\n"):
        return read_yaml(chunk, file, budget, line)
    # kubectl ends every line, which shows in a block scalar. The text stays as it was written.
    document = read_yaml(f"{chunk}\n", file, budget, line)
    return document and replace(document, text=chunk, block_text=document.block_text and chunk)


def _left_out(broken: list[tuple[Finding, int, int]]) -> list[Finding]:
    """Each cause with the lines that it cost. Past a few, the last counts the rest."""
    findings = []
    for index, (cause, first, last) in enumerate(broken[:_BROKEN_SHOWN], 1):
        more = len(broken) - index if index == _BROKEN_SHOWN else 0
        lines = f"lines {first} to {last}" if last > first else f"line {first}"
        others = f", and so are {more:,} more broken ones" if more else ""
        message = f"{cause.message} The document at {lines} is left out{others}."
        findings.append(replace(cause, message=message))
    return findings


def _json_value(text: str) -> JsonValue:
    # Wrapped in lists until orjson's limit on depth is ours, which spares a pass over the value.
    is_shallow = len(text) < _SHORT_JSON and text.count("[") + text.count("{") <= limits.NESTING
    padding = 0 if is_shallow else _ORJSON_NESTING - limits.NESTING
    try:
        value = orjson.loads("".join(("[" * padding, text, "]" * padding)))
    except orjson.JSONDecodeError as error:
        if "depth limit" in error.msg:
            raise RecursionError from None
        raise json.JSONDecodeError(error.msg, text, max(error.pos - padding, 0)) from None
    for _ in range(padding):
        if len(value) != 1:
            raise json.JSONDecodeError("more than one value", text, 0)
        (value,) = value
    unwrapped: JsonValue = value
    return unwrapped


def _json_documents(text: str, file: str) -> list[Document]:
    with suppress(json.JSONDecodeError):
        return [Document(_json_value(text), file, text=text)]
    # Several values in a row, as `jq '.items[]'` writes them.
    documents, decoder = [], json.JSONDecoder(parse_int=str)
    position, line = 0, 1
    while gap := _JSON_START.match(text, position):
        line += text.count("\n", position, gap.end())
        position = decoder.raw_decode(text, gap.end())[1]
        chunk = text[gap.end() : position]
        end_line = line + chunk.count("\n")
        documents.append(Document(_json_value(chunk), file, line, end_line, (), chunk, line))
        line = end_line
    if rest := text[position:].lstrip():
        raise json.JSONDecodeError("unexpected text after the value", text, len(text) - len(rest))
    return documents
