"""Finds the line that an error of kustomize is about, and words it the same in every overlay."""

import posixpath
import re
from collections.abc import Iterator

from schemas.findings import Finding, InputError
from schemas.loaders.kustomizations.files import FileTree
from schemas.loaders.kustomizations.steps import Kustomization, Patch, Unsupported, shown_url
from schemas.rendering import codes
from schemas.rendering.located import Located, Place, leaves, written_in
from schemas.rendering.secrets import without_input

_CHARACTERS = 600
_AFTER_WARNINGS = re.compile(r"^[Ee]rror: ", re.MULTILINE)
_DESCENT = re.compile(r"(?:recursed accumulation|couldn't make target) (?:of|for) path '([^']*)': ")
_NOT_FETCHED = re.compile(
    r"failed to run '|git cmd|no 'git' program|hit \S+ timeout|Get \"https?:|status code \d"
)
_NO_TARGET = re.compile(
    r"(?:for Id|patch target|target for patch|merge patch) \"?(\w+)\.\S*/(\S+)\."
)
_NAMED = re.compile(r"""(?:path|key|value): (/\S*?):? |["']([^"']+)["']""")


def plugins_needed(closure: list[Kustomization]) -> Iterator[Finding]:
    for title, place in (x for each in closure for x in each.programs):
        yield place.finding(codes.PLUGIN_OFF, f"{title} is not run.")


def refusal(tree: FileTree, closure: list[Kustomization], error: str) -> list[Finding]:
    error = " ".join(_AFTER_WARNINGS.split(error, 1)[-1].split()) or "It gave no reason."
    remote = [(shown_url(url), place) for each in closure for url, place in each.remote]
    if remote and _NOT_FETCHED.search(error):
        named = [each for each in remote if each[0].rpartition("://")[2] in error]
        return [
            place.finding(codes.REMOTE_UNREACHABLE, f"{url} is out of reach.")
            for url, place in named or remote
        ]
    *outer, cause = _DESCENT.split(error)
    folder = f"/{outer[-1].lstrip('/')}" if outer else ""
    inside = (x for x in closure if f"/{posixpath.dirname(x.path).lstrip('/')}" == folder)
    failing = next(inside, closure[-1])
    own = posixpath.dirname(failing.path)
    for path, place in failing.named.items():
        if not tree.file(path) and posixpath.basename(path) in cause:
            message = f"kustomize finds no file or kustomization at {posixpath.relpath(path, own)}."
            return [place.finding(codes.FAILED, message)]
    cause = cause.replace(f"{own}/", "")
    said = without_input(cause)
    short = said if len(said) <= _CHARACTERS else f"{said[:_CHARACTERS]}…"
    return [_place(tree, failing, cause).finding(codes.FAILED, f"kustomize says: {short}")]


def _place(tree: FileTree, failing: Kustomization, cause: str) -> Place:
    own = posixpath.dirname(failing.path)
    named = [path for path in failing.named if posixpath.relpath(path, own) in cause]
    for path in (failing.path, *named):
        try:
            tree.whole_documents(path)
        except InputError as unreadable:
            return Place(tree.name(path), unreadable.findings[0].line)
    steps = (*failing.missing, *failing.generators, *failing.steps)
    patches = [Located.of_entry(each.entry) for each in steps if isinstance(each, Patch)]
    if target := _NO_TARGET.search(cause):
        for patch in patches:
            if (patch.at("kind").value, patch.at("metadata", "name").value) == target.groups():
                return patch.at("metadata", "name").place
    if named:
        return Place(*failing.named[named[-1]])
    for each in steps:
        if isinstance(each, Unsupported) and each.fails:
            return Place(*each.place)
    words = {word for found in _NAMED.findall(f"{cause} ") for word in found if word}
    for holder in (*(each for each in patches if each.items()), *written_in(tree, failing.path)):
        for pointer, value in leaves(holder.value):
            if value in words or words.intersection(pointer):
                return holder.place_of(pointer)
    return Place(tree.name(failing.path), 1)
