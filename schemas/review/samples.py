"""The dry run of a project's samples against its own CRDs."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from schemas.apiserver.codes import NO_SCHEMA
from schemas.apiserver.release import Release, in_words
from schemas.documents import read_documents
from schemas.documents.text import as_utf8, decode
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject
from schemas.loaders import InputFile, Loaded
from schemas.model import Kind
from schemas.review import codes
from schemas.review.layout import has_crd
from schemas.review.project import Project

if TYPE_CHECKING:
    from schemas.dry_run.outcome import Outcome

_GROUP = re.compile(rb"""apiVersion["']? *: *["']?([\w.-]+)/""")
_KIND = re.compile(rb"\nkind: *(\w+)")


class Tried(NamedTuple):
    findings: list[Finding]
    files: list[str]
    # How many objects were judged by a schema.
    objects: int
    # The kinds of the samples, and of the one that each finding is on.
    kinds: Collection[str] = ()
    kind_of: Mapping[Finding, str] = {}
    # The objects of which nothing was found wrong.
    faultless: Sequence[JsonObject] = ()


def tried_samples(project: Project, kinds: list[Kind], releases: Sequence[Release]) -> Tried:
    """Tries the samples that were named, and of the others those of the project's own kinds."""
    found, notes = _sifted(project.possible_samples, kinds)
    if not (files := [*project.samples, *found]):
        return Tried(notes, [], 0)
    from schemas.dry_run.lookup import Schemas
    from schemas.repository.job import Choices, dry_run_contents
    from schemas.repository.reading import read_contents

    names, found_names = {file.name for file in files}, {file.name for file in found}
    having: dict[Finding, dict[Release, None]] = {}
    kind_of: dict[Finding, str] = {}
    for release in releases:
        schemas = Schemas(Loaded(kinds), None, release)
        try:
            run = dry_run_contents(read_contents(files), schemas, Choices(checks_crds=False))
        except InputError as refusal:
            return Tried([*notes, *refusal.findings], [], 0)
        # The rest is on the CRDs, which have a check of their own.
        findings = [each for each in run.findings if each.file in names]
        for outcome in run.results:
            own = list(_findings_on(outcome, kinds, outcome.file in found_names))
            findings += own
            kind_of |= dict.fromkeys(own, outcome.kind)
        for each in findings:
            having.setdefault(each, {})[release] = None
    for each, on in having.items():
        start = f"On {in_words(list(on))}: " * (len(on) < len(releases))
        notes.append(replace(each, message=start + each.message))
        kind_of[notes[-1]] = kind_of.get(each, "")
    judged = [each.file for each in run.results if each.schema]
    faultless = [
        each.object
        for each in run.results
        if each.schema and each.object and all(x.severity == "info" for x in each.findings)
    ]
    of_samples = {each.kind for each in run.results}
    return Tried(notes, judged, len(judged), of_samples, kind_of, faultless)


def _sifted(files: list[InputFile], kinds: list[Kind]) -> tuple[list[InputFile], list[Finding]]:
    """Goes by the group or the kind, as either may be misspelt."""
    names = {x.encode(errors="replace") for kind in kinds for x in (kind.group, kind.name)}
    own, notes = [], list[Finding]()
    for file in files:
        try:
            content = as_utf8(file.read())
        except InputError as refusal:
            notes += refusal.findings
            continue
        if not has_crd(content) and any(
            names.intersection(each.findall(content)) for each in (_GROUP, _KIND)
        ):
            own.append(file)
        elif "samples" in file.name.split("/"):
            message = "The file names none of the project's kinds."
            notes += _syntax_errors(file) or [codes.SAMPLE_NOT_TRIED.at(message, file=file.name)]
    return own, notes


def _syntax_errors(file: InputFile) -> list[Finding]:
    """Of a file that cannot be read, nobody can say whose kinds it has."""
    try:
        read_documents(decode(file.read(), file.name), file.name)
    except InputError as refusal:
        return list(refusal.findings)
    return []


def _findings_on(outcome: "Outcome", kinds: list[Kind], was_found: bool) -> Iterator[Finding]:
    group = outcome.api_version.rpartition("/")[0]
    is_own = any(
        kind.name == outcome.kind or (outcome.name and kind.group == group) for kind in kinds
    )
    for each in outcome.findings:
        if each.code is NO_SCHEMA and was_found:
            code = codes.SAMPLE_KIND_UNKNOWN if is_own else codes.SAMPLE_NOT_TRIED
            message = f"{outcome.kind} in {outcome.api_version} is none of the project's kinds."
            yield code.at(message, file=each.file, line=each.line)
        elif each.severity != "info" or each.code.gap:
            yield each
