"""Finds the line that an error of kustomize is about, and words it the same in every overlay."""

import posixpath
import re
from collections.abc import Iterator

from schemas.findings import Finding, InputError
from schemas.loaders.kustomizations.files import path_from
from schemas.rendering import codes
from schemas.rendering.located import Located, Place, leaves, written_in
from schemas.rendering.references import PATCH_FIELDS, Kustomization, Kustomizations, Reference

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


def plugins_needed(reader: Kustomizations, closure: list[Kustomization]) -> Iterator[Finding]:
    for each in closure:
        for field in ("helmCharts", "helmChartInflationGenerator"):
            if (charts := each.written.field(field)).value:
                yield charts.place.finding(codes.PLUGIN_OFF, f"`{field}` is not run.")
        for entry, settings in reader.plugins(each):
            kind, api_version = settings.at("kind").text, settings.at("apiVersion").text
            if kind.startswith("HelmChart") or (kind and api_version != "builtin"):
                yield entry.place.finding(codes.PLUGIN_OFF, f"The plugin {kind} is not run.")


def refusal(reader: Kustomizations, closure: list[Kustomization], error: str) -> list[Finding]:
    error = " ".join(_AFTER_WARNINGS.split(error, 1)[-1].split()) or "It gave no reason."
    references = [x for each in closure for x in each.references]
    remote = [each for each in references if each.leads_to == "remote"]
    if remote and _NOT_FETCHED.search(error):
        named = [each for each in remote if _shown(each).rpartition("://")[2] in error]
        return [
            each.entry.place.finding(codes.REMOTE_UNREACHABLE, f"{_shown(each)} is out of reach.")
            for each in named or remote
        ]
    *outer, cause = _DESCENT.split(error)
    folder = f"/{outer[-1].lstrip('/')}" if outer else ""
    inside = (x for x in closure if f"/{posixpath.dirname(x.path).lstrip('/')}" == folder)
    failing = next(inside, closure[-1])
    for each in failing.references:
        if each.leads_to == "nothing" and posixpath.basename(each.path) in cause:
            message = f"kustomize finds no file or kustomization at {each.entry.text}."
            return [each.entry.place.finding(codes.FAILED, message)]
    own = f"{posixpath.dirname(failing.path)}/"
    cause = cause.replace(own, "")
    short = cause if len(cause) <= _CHARACTERS else f"{cause[:_CHARACTERS]}…"
    return [_place(reader, failing, cause).finding(codes.FAILED, f"kustomize says: {short}")]


def _shown(reference: Reference) -> str:
    """What follows a URL's path, or precedes its host, can be a token."""
    return re.sub(r"(?<=://)[^/]*@", "", reference.path.partition("?")[0])


def _place(reader: Kustomizations, failing: Kustomization, cause: str) -> Place:
    named = [x for x in failing.references if x.leads_to == "file" and x.entry.text in cause]
    for path in (failing.path, *(each.path for each in named)):
        try:
            reader.tree.documents(path)
        except InputError as unreadable:
            return Place(reader.tree.name(path), unreadable.findings[0].line)
    entries = [x for field in PATCH_FIELDS for x in failing.written.field(field).items()]
    patches = [patch for entry in entries for patch in _patches(reader, failing, entry)]
    if target := _NO_TARGET.search(cause):
        for patch in patches:
            if (patch.at("kind").value, patch.at("metadata", "name").value) == target.groups():
                return patch.at("metadata", "name").place
    if named:
        return named[-1].entry.place
    words = {word for found in _NAMED.findall(f"{cause} ") for word in found if word}
    for holder in (*(each for each in patches if each.items()), failing.written):
        for pointer, value in leaves(holder.value):
            if value in words or words.intersection(pointer):
                return holder.place_of(pointer)
    return failing.written.place


def _patches(reader: Kustomizations, failing: Kustomization, entry: Located) -> list[Located]:
    path = path_from(failing.path, entry.at("path").text or entry.text)
    return written_in(reader.tree, path) or entry.at("patch").inline() or entry.inline()
