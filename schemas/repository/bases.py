"""Withdraws the errors in a base that every kustomization which builds it mends."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import orjson

from schemas.apiserver.codes import UNKNOWN_FIELD
from schemas.documents import Document
from schemas.dry_run.outcome import Outcome
from schemas.findings import Finding
from schemas.json_types import text
from schemas.kustomization.state import UNREAD
from schemas.loaders.kustomizations.flux import KUSTOMIZATION
from schemas.merge.outcome import Refused
from schemas.overlays.following import Following
from schemas.problems import object_path
from schemas.rendering.located import leaves
from schemas.repository.alone import Run
from schemas.repository.codes import COMPLETED_BY_OVERLAYS
from schemas.repository.layout import Layout
from schemas.repository.reading import Contents
from schemas.words import first_few

_INDEX = re.compile(r"\[\d+\]")

_Place = tuple[str, int]


class _Built(NamedTuple):
    """An object of a base, as one kustomization builds it."""

    place: _Place
    title: str
    is_partial: bool
    document: Document


def with_bases_completed(outcomes: list[Outcome], contents: Contents, try_: Run) -> list[Outcome]:
    """Only the objects that are refused as written are followed, so a clean run pays nothing."""
    has_flux = any(each.api_version.startswith(KUSTOMIZATION[0]) for each in outcomes)
    suspects = {
        _place(each): each
        for each in outcomes
        if each.findings and each.schema and _errors(each) and each.file not in contents.named
        if has_flux or _place(each)[0] in contents.layout.listed
    }
    built = list(_built(suspects, contents.layout)) if suspects else []
    if not built:
        return outcomes
    documents = {(each.place, each.document.text): each.document for each in built}
    tried = dict(zip(documents, map(_less_unread, try_(list(documents.values()))), strict=True))
    results: dict[_Place, list[tuple[_Built, Outcome]]] = {}
    for each in built:
        results.setdefault(each.place, []).append((each, tried[each.place, each.document.text]))
    completed = {id(suspects[x]): _completed(suspects[x], found) for x, found in results.items()}
    return [completed.get(id(each), each) for each in outcomes]


def _place(outcome: Outcome) -> _Place:
    return posixpath.normpath(outcome.file), outcome.line


def _errors(outcome: Outcome) -> list[Finding]:
    """kustomize never mends a repeated key, which is about the text and has no path."""
    return [each for each in outcome.findings if each.severity == "error" and each.path]


def _key(finding: Finding) -> tuple[str, str]:
    """A patch may put items before the one that is at fault."""
    return finding.code.name, _INDEX.sub("[]", finding.path or "")


def _built(suspects: dict[_Place, Outcome], layout: Layout) -> Iterator[_Built]:
    paths = {path for path, _ in suspects}
    tree = layout.tree
    following = Following(tree, None, is_restricted=False)
    following.follow_unused_components()
    for followed in following.followed:
        for resource in followed.build.resources if followed.build else ():
            if (origin := resource.origin).path not in paths or resource.is_generated:
                continue
            written = tree.documents(origin.path)[origin.document]
            place = (
                origin.path,
                written.line_of(*origin.pointer) if origin.pointer else written.line,
            )
            with suppress(Refused, orjson.JSONEncodeError):
                if followed.build and place in suspects:
                    value = resource.value()
                    document = Document(value, origin.path, text=orjson.dumps(value).decode())
                    yield _Built(place, followed.title, followed.build.is_partial, document)


def _less_unread(outcome: Outcome) -> Outcome:
    """A value that comes from a generator's missing file is unknown, and not wrong."""
    paths = {object_path(at) for at, x in leaves(outcome.document.value) if UNREAD in text(x)}
    kept = (x for x in outcome.findings if x.path not in paths or x.code is UNKNOWN_FIELD)
    return replace(outcome, findings=tuple(kept))


def _completed(outcome: Outcome, results: list[tuple[_Built, Outcome]]) -> Outcome:
    # An overlay that makes it a kind with no schema says nothing of the errors.
    if not all(tried.schema for _, tried in results):
        return outcome
    remaining = {_key(each) for _, tried in results for each in _errors(tried)}
    mended = [each for each in _errors(outcome) if _key(each) not in remaining]
    if not mended:
        return outcome
    known = set(map(_key, _errors(outcome)))
    # An error that may only come of a step that was not followed can hide the first one.
    if any(x.is_partial and set(map(_key, _errors(tried))) - known for x, tried in results):
        return outcome
    # What takes an error's place, or was hidden behind it.
    others = {
        _key(each): each.code.at(
            f"As {built.title} builds it: {each.message}",
            file=outcome.file,
            line=outcome.line,
            path=each.path,
            server_path=each.server_path,
        )
        for built, tried in results
        for each in _errors(tried)
        if _key(each) not in known
    }
    paths, titles = (x.path or "" for x in mended), (built.title for built, _ in results)
    message = f"{first_few(dict.fromkeys(paths))}: mended by {first_few(dict.fromkeys(titles))}."
    note = COMPLETED_BY_OVERLAYS.at(message, file=outcome.file, line=outcome.line)
    kept = (each for each in outcome.findings if each not in mended)
    return replace(outcome, findings=(*kept, *others.values(), note), is_base=True)
