"""Recovers CRDs from Helm templates, and says what could not be known without running them."""

import re
from bisect import bisect
from collections.abc import Callable, Iterator
from dataclasses import replace

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, ParseBudget, Pointer, read_documents
from schemas.documents.codes import NOT_THE_FILE
from schemas.documents.yaml_reader import read_yaml, split_documents
from schemas.findings import Finding, InputError
from schemas.json_types import JsonValue, mapping, sequence, value_at
from schemas.loaders import codes
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.go_template import HOLE, Action, Stripped, strip_actions

_CRD_LINE = re.compile(rf"""^[ -]*["']?kind["']?: *["']?{CRD_KIND}\b""", re.MULTILINE)
# By either line, so that a mistake in the other is reported.
_MEANT_AS_CRD = re.compile(
    rf"""{_CRD_LINE.pattern}|^apiVersion: *["']?apiextensions\.k8s\.io/""", re.MULTILINE
)
_IDENTITY: tuple[Pointer, ...] = (("spec", "group"), ("spec", "names", "kind"), ("spec", "version"))
# What a CRD says outside these parts does not reach the index.
_INDEXED = frozenset(
    ("group", "names", "scope", "version", "versions", "validation", "preserveUnknownFields")
)
_INDEXED_KEY = re.compile(rf"  (?:{'|'.join(sorted(_INDEXED))}):")


def read_maybe_templated(
    text: str, file: str, budget: ParseBudget
) -> tuple[list[Document], list[Finding]]:
    """The documents of a file that has `{{` in it, which a plain CRD's descriptions may too."""
    in_chart = "/templates/" in f"/{file}"
    unread: list[Finding] = []
    try:
        documents = read_documents(text, file, budget, unread)
    except InputError as refusal:
        cause = refusal.findings[0]
        is_final = cause.code in (LIMIT_EXCEEDED, NOT_THE_FILE)
        if is_final or not (in_chart or is_caused_by_action(cause, text)):
            raise
        documents, unread = [], [cause]
    if unread and (in_chart or any(is_caused_by_action(each, text) for each in unread)):
        if not _MEANT_AS_CRD.search(text):
            return [], [codes.SKIPPED.at("A template with no CRD written out in it.", file=file)]
        return _recover(text, file, budget)
    if _MEANT_AS_CRD.search(text) and (in_chart or any(map(_has_templated_header, documents))):
        return _recover(text, file, budget)
    return documents, unread


def is_caused_by_action(error: Finding, text: str) -> bool:
    """Whether a YAML error is on the line of a template's action, or on the line after one."""
    line = error.line or 1
    *above, here = [each for each in text.split("\n")[:line] if each.strip()] or [""]
    above = [each for each in above if not each.lstrip().startswith(("#", "---"))]
    return "{{" in here or (bool(above) and above[-1].lstrip().startswith("{{"))


def _has_templated_header(document: Document) -> bool:
    crd = mapping(document.value)
    if crd.get("kind") != CRD_KIND:
        return False
    metadata, spec = mapping(crd.get("metadata")), mapping(crd.get("spec"))
    # kubectl's own annotation repeats the whole CRD, descriptions included.
    annotations = [
        value
        for key, value in mapping(metadata.get("annotations")).items()
        if not key.endswith("last-applied-configuration")
    ]
    header = [metadata.get("name"), metadata.get("labels"), annotations, spec.get("conversion")]
    return "{{" in str(header + [value_at(crd, pointer) for pointer in _identity(crd)])


def _identity(crd: JsonValue) -> list[Pointer]:
    count = len(sequence(value_at(crd, ("spec", "versions"))))
    return [*_IDENTITY, *(("spec", "versions", index, "name") for index in range(count))]


def _recover(text: str, file: str, budget: ParseBudget) -> tuple[list[Document], list[Finding]]:
    if text.count("{{") > limits.TEMPLATE_ACTIONS:
        message = f"The template has more than {limits.TEMPLATE_ACTIONS:,} actions."
        raise InputError(LIMIT_EXCEEDED.at(message, file=file))
    stripped = strip_actions(text)
    documents: list[Document] = []
    findings: list[Finding] = []
    for first_line, chunk in split_documents(stripped.text):
        if not _MEANT_AS_CRD.search(chunk):
            continue
        lines = range(first_line, first_line + chunk.count("\n") + 1)
        try:
            documents.append(_read_chunk(chunk, file, lines, stripped, budget))
        except InputError as refusal:
            findings += refusal.findings
    code = codes.TEMPLATE_INCOMPLETE if documents else codes.TEMPLATE_REFUSED
    kept_lines = stripped.text.split("\n")
    message = "This CRD is left out: it is in a `define` or an `else`, which Helm may not use."
    for line, written in enumerate(text.split("\n"), 1):
        if _CRD_LINE.match(written) and CRD_KIND not in kept_lines[line - 1]:
            findings.append(code.at(message, file=file, line=line))
    return documents, findings


def _read_chunk(
    chunk: str, file: str, lines: range, stripped: Stripped, budget: ParseBudget
) -> Document:
    content = [n for n, line in enumerate(chunk.split("\n"), lines.start) if line.strip()]
    blocks = [block for block in stripped.blocks if block.line in lines]
    is_templated = bool(blocks) or not stripped.lines.isdisjoint(content[chunk.startswith("---") :])
    try:
        document = read_yaml(chunk, file, budget, lines.start)
    except InputError as refusal:
        if not is_templated or refusal.findings[0].code is LIMIT_EXCEEDED:
            raise
        cause = refusal.findings[0]
        message = f"Without its template actions the CRD cannot be read. {cause.message}"
        raise InputError(codes.TEMPLATE_REFUSED.at(message, file=file, line=cause.line)) from None
    assert document is not None
    _require_identity(document, stripped.actions, blocks)
    is_indexed = _indexed_lines(document) if is_templated else lambda line: False
    unknown = [block for block in blocks if is_indexed(block.line)]
    value = _fill_holes(document.value, (), stripped.actions, unknown)
    if not is_templated:
        return replace(document, value=value)
    name = value_at(value, ("spec", "names", "kind")) or "The CRD"
    message = f"{name} was recovered from a Helm template."
    warnings = [codes.TEMPLATE_RECOVERED.at(message, file=file, line=document.line)]
    for action in unknown:
        message = f"{name} is incomplete: what `{action.source}` writes here is left out."
        warnings.append(codes.TEMPLATE_INCOMPLETE.at(message, file=file, line=action.line))
    for action in dict.fromkeys(_deciding_conditions(document, lines, stripped, is_indexed)):
        message = f"{name} depends on `{action.source}`, whose first branch is taken."
        warnings.append(codes.TEMPLATE_INCOMPLETE.at(message, file=file, line=action.line))
    return replace(document, value=value, findings=(*document.findings, *warnings))


def _require_identity(document: Document, actions: list[Action], blocks: list[Action]) -> None:
    def refuse(action: Action, what: str) -> InputError:
        message = f"`{action.source}` computes the CRD's {what}."
        return InputError(codes.TEMPLATE_REFUSED.at(message, file=document.file, line=action.line))

    for pointer in _identity(document.value):
        for action in _actions_in(str(value_at(document.value, pointer)), actions):
            raise refuse(action, ".".join(step for step in pointer if isinstance(step, str)))
    spec = mapping(value_at(document.value, ("spec",)))
    has_versions = spec.get("versions") or "version" in spec
    is_whole = spec.get("group") and spec.get("names") and has_versions
    if blocks and not is_whole and mapping(document.value).get("kind") == CRD_KIND:
        raise refuse(blocks[-1], "spec")


def _indexed_lines(document: Document) -> Callable[[int], bool]:
    """Tells whether the nearest key at or above a line is in a part of the CRD that we index."""
    crd = mapping(document.value)
    sections: list[Pointer] = [(key,) for key in crd]
    sections += [("spec", key) for key in mapping(crd.get("spec"))]
    keys = {document.line_of(*section): section[-1] for section in reversed(sections)}
    lines = sorted(keys)
    return lambda line: (above := bisect(lines, line)) > 0 and keys[lines[above - 1]] in _INDEXED


def _deciding_conditions(
    document: Document, lines: range, stripped: Stripped, is_indexed: Callable[[int], bool]
) -> Iterator[Action]:
    """The conditions inside the CRD that have, in either branch, a part that we index."""
    for line in filter(stripped.conditional.__contains__, lines):
        condition, written = stripped.conditional[line]
        if condition.line <= document.line or written.lstrip().startswith(("#", "---")):
            continue
        if is_indexed(line) or _INDEXED_KEY.match(written):
            yield condition


def _actions_in(text: str, actions: list[Action]) -> Iterator[Action]:
    return (actions[int(number)] for number in HOLE.findall(text) if int(number) < len(actions))


def _fill_holes(
    value: JsonValue, pointer: Pointer, actions: list[Action], unknown: list[Action]
) -> JsonValue:
    """Puts each action's text back in prose, and drops other computed values into `unknown`."""
    is_indexed = len(pointer) > 1 and pointer[0] == "spec" and pointer[1] in _INDEXED

    def is_known(key: str | int, item: JsonValue) -> bool:
        exposed = f"{key} {item}" if isinstance(item, str) and key != "description" else str(key)
        computed = list(_actions_in(exposed, actions))
        if is_indexed or (pointer == ("spec",) and key in _INDEXED):
            unknown.extend(computed)
        return not computed

    if isinstance(value, str):
        return HOLE.sub(
            lambda hole: "".join(a.source for a in _actions_in(hole[0], actions)), value
        )
    if not isinstance(value, dict | list):
        return value
    pairs = value.items() if isinstance(value, dict) else enumerate(value)
    kept = {
        str(key): _fill_holes(item, (*pointer, key), actions, unknown)
        for key, item in pairs
        if is_known(key, item)
    }
    # Left out, a computed `served` would read as false and hide the version, so it counts as true.
    if pointer[:-1] == ("spec", "versions") and HOLE.search(str(mapping(value).get("served"))):
        kept["served"] = True
    return kept if isinstance(value, dict) else list(kept.values())
