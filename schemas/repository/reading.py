"""Sorts files into the documents that are sent to a server, and the rest, each with its reason."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

from schemas.apiserver.codes import NO_OBJECT
from schemas.apiserver.strictness import with_repeated_keys
from schemas.documents import Document, ParseBudget, decode, read_many
from schemas.documents.codes import SYNTAX
from schemas.documents.many import Read
from schemas.documents.text import as_utf8
from schemas.dry_run.manifests import Manifest, manifests_in
from schemas.findings import Finding, InputError
from schemas.json_types import mapping
from schemas.loaders import InputFile
from schemas.loaders.archives import Unpacker
from schemas.loaders.codes import SKIPPED
from schemas.loaders.items import CRD_KIND
from schemas.loaders.kustomizations.files import Beside
from schemas.repository import other_files
from schemas.repository.codes import TEMPLATE_NOT_TRIED
from schemas.repository.layout import PATCH, Layout

if TYPE_CHECKING:
    from schemas.rendering import Rendered

TEMPLATE = "A chart's template."
HIDDEN = "A hidden file or folder, which is read only if you name it."


@dataclass
class Contents:
    """What some files hold for a dry run."""

    layout: Layout
    # Every file that was given, with an archive's members in its place.
    names: list[str]
    # Those that the user named, and that are therefore meant as manifests.
    named: set[str]
    rendered: Rendered | None = None
    documents: list[Document] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # By name, files that are not tried and may define kinds, as a chart's templates do.
    spare_crds: dict[str, bytes] = field(default_factory=dict)
    # Whether the user says that something which is not among the files fills in their variables.
    allows_variables: bool = False

    @cached_property
    def of_each_kind(self) -> list[Manifest]:
        """One object of each apiVersion and kind."""
        by_head: dict[object, Document] = {}
        for document in self.documents:
            by_head.setdefault(head[:2] if (head := document.head) else id(document), document)
        return list(
            {(x.api_version, x.kind): x for x in manifests_in([*by_head.values()])}.values()
        )

    @property
    def is_of_a_folder(self) -> bool:
        return not self.named.issuperset(self.names)

    @cached_property
    def crds(self) -> list[Document]:
        return [
            each
            for each in self.documents
            if (each.head.kind if each.head else mapping(each.value).get("kind")) == CRD_KIND
        ]

    @cached_property
    def builds_of(self) -> dict[str, set[int]]:
        """By a rendered document's name, the numbers of the builds that gave it."""
        numbers: dict[str, set[int]] = {}
        for number, build in enumerate(self.rendered.builds if self.rendered else ()):
            for document in build.documents:
                numbers.setdefault(document.file, set()).add(number)
        return numbers

    def source_name(self, file: str) -> str:
        """For a rendered document's name, the file that it came from."""
        return self.rendered.source_name(file) if self.rendered else file

    @property
    def read(self) -> Iterable[str]:
        """The names of the files whose objects are tried, as they are written or rendered."""
        if not (rendered := self.rendered):
            return dict.fromkeys([each.file for each in self.documents])
        tried = {each.file for each in self.documents}
        return [x for x in self.names if x in tried or posixpath.normpath(x) in rendered.consumed]


def read_contents(
    files: Iterable[InputFile],
    exclude: Sequence[str] = (),
    beside: Beside | None = None,
    rendered: Rendered | None = None,
    hidden: Sequence[str] = (),
) -> Contents:
    """What `rendered` was built from is not tried as written. Raises `InputError` for no object."""
    files = list(files)
    findings: list[Finding] = []
    # An excluded kustomization still tells which files are patches.
    unread = {x.name: note for x in files if (note := _exclusion(x.name, exclude))}
    opened = (x for x in files if x.name not in unread or other_files.is_kustomizes(x.name))
    data, copies = _apart(Unpacker().flattened(opened, findings))
    unread |= {name: note for name in data if (note := _exclusion(name, exclude))}
    named = {file.name for file in files if not file.is_in_folder}
    named.update(copy for copy, name in copies.items() if name in named)
    beside = _also_among([x for x in files if x.name in unread], beside)
    layout = Layout(data, beside)
    if layout.kustomizations and not rendered:
        in_folders = (x for x in layout.kustomizations if layout.tree.name(x) not in named)
        if more := [x for x in layout.passed_over(in_folders) if not _exclusion(x.name, exclude)]:
            data |= Unpacker().flattened(more, findings)
            layout = Layout(data, beside)
    names = dict.fromkeys((*data, *(each.file for each in findings if each.file), *unread))
    contents = Contents(layout, list(names), named, rendered, [], [*findings, *unread.values()])
    read = _read(contents, {x: each for x, each in data.items() if x not in unread})
    # A name that is not a normalized path is only parsed again.
    layout.parsed.update((x, each.documents) for x, (_, each) in read.items() if not each.unread)
    if layout.kustomizations and not rendered:
        _patch_crds(contents, read, unread)
        told = {(x.file, x.line) for x in contents.findings if x.severity == "error"}
        faults = layout.faults({posixpath.normpath(x) for x in data if x not in unread})
        contents.findings += (x for x in faults if (x.file, x.line) not in told)
    for name, (content, each) in read.items():
        _take(contents, name, content, *each)
    if rendered:
        contents.documents += rendered.documents
        contents.findings += rendered.findings
    if not contents.documents and contents.findings:
        raise InputError(*_why_no_object(contents))
    _add_hidden(contents, hidden)
    return contents


def _add_hidden(contents: Contents, hidden: Sequence[str]) -> None:
    """Accounts for each, unless it was named as well."""
    steps = (posixpath.normpath(name).split("/") for name in (contents.names if hidden else ()))
    given = {path for each in steps for path in accumulate(each, "{}/{}".format)}
    for name in dict.fromkeys(hidden):
        if posixpath.normpath(name) not in given:
            contents.names.append(name)
            contents.findings.append(SKIPPED.at(HIDDEN, file=name))


def _apart(files: Iterable[tuple[str, bytes]]) -> tuple[dict[str, bytes], dict[str, str]]:
    """By name, where a second `a.yaml` is `a (2).yaml`; and each such name with the first."""
    data: dict[str, bytes] = {}
    copies: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for first, content in files:
        name = first
        while name in data:
            counts[first] += 1
            stem, extension = posixpath.splitext(first)
            name = f"{stem} ({counts[first] + 1}){extension}"
        data[name] = content
        if name is not first:
            copies[name] = first
    return data, copies


def _exclusion(name: str, exclude: Sequence[str]) -> Finding | None:
    if not exclude:
        return None
    from schemas.repository.excluding import excluding_glob

    glob = excluding_glob(name, exclude)
    return SKIPPED.at(f"It is excluded by `{glob}`.", file=name) if glob else None


def _also_among(excluded: list[InputFile], beside: Beside | None) -> Beside | None:
    """An excluded file is not tried, but a kustomization may still need it."""
    by_path = {posixpath.normpath(file.name): file for file in excluded}
    return (lambda x: by_path.get(x) or (beside(x) if beside else None)) if excluded else beside


def _read(contents: Contents, data: dict[str, bytes]) -> dict[str, tuple[str, Read]]:
    texts = list(_texts(contents, data))
    pairs = zip(texts, read_many(texts, ParseBudget()), strict=True)
    return {name: (content, each) for (name, content), each in pairs}


def _patch_crds(
    contents: Contents, read: dict[str, tuple[str, Read]], excluded: Collection[str]
) -> None:
    """Puts patched CRDs in the place of the written ones, and adds those of bases elsewhere."""
    from schemas.kustomization.patched_files import patched_files

    tree = contents.layout.tree_without(excluded)
    files, findings = patched_files(tree)
    contents.findings += findings
    for name in sorted(read.keys() - {file.name for file in files}):
        del read[name]
        reason = other_files.KUSTOMIZATION if other_files.is_kustomizes(name) else PATCH
        contents.findings.append(SKIPPED.at(reason, file=name))
    given = set(map(id, tree.given))
    changed = (x for x in files if id(x) not in given and x.name not in excluded)
    read |= _read(contents, dict(Unpacker().flattened(changed, contents.findings)))


def _texts(contents: Contents, data: dict[str, bytes]) -> Iterator[tuple[str, str]]:
    """The name and text of each file that may hold manifests."""
    layout, consumed = contents.layout, contents.rendered.consumed if contents.rendered else ()
    has_roles = bool(layout.roles or layout.charts or consumed)
    for name, content in data.items():
        path = posixpath.normpath(name) if has_roles else name
        is_template = has_roles and layout.is_template(path) and b"{{" in as_utf8(content)
        if path in consumed or (is_template and name not in contents.named):
            if CRD_KIND.encode() in as_utf8(content):
                contents.spare_crds[name] = content
            if path not in consumed:
                contents.findings.append(SKIPPED.at(TEMPLATE, file=name))
        elif role := layout.roles.get(path):
            contents.findings.append(SKIPPED.at(role, file=name))
        elif name.endswith(".pb") and name not in contents.named:
            contents.findings.append(SKIPPED.at("Protobuf, which is no manifest.", file=name))
        else:
            try:
                yield name, decode(content, name)
            except InputError as unreadable:
                contents.findings += unreadable.findings


def _take(
    contents: Contents, name: str, content: str, documents: list[Document], unread: list[Finding]
) -> None:
    if documents and not unread and all(map(other_files.is_plain_object, documents)):
        contents.documents += map(with_repeated_keys, documents)
        return
    is_meant = name in contents.named or posixpath.normpath(name) in contents.layout.listed
    if instead := unread and _unreadable(name, content, unread, is_meant):
        contents.findings.append(instead)
        return
    contents.findings += unread
    if not (documents or unread):
        contents.findings.append(SKIPPED.at("The file holds no object.", file=name))
    has_manifests = is_meant or any(other_files.is_meant_as_manifest(x.value) for x in documents)
    reasons = [
        other_files.never_an_object(each)
        or (name not in contents.named and other_files.tool_settings(each.value))
        or (not has_manifests and other_files.NO_MANIFEST)
        for each in documents
    ]
    is_whole = all(reasons)
    for document, reason in zip(documents, reasons, strict=True):
        if reason:
            line = None if is_whole else document.line
            contents.findings.append(SKIPPED.at(reason, file=name, line=line))
        else:
            contents.documents.append(with_repeated_keys(document))


def _unreadable(name: str, content: str, unread: list[Finding], is_meant: bool) -> Finding | None:
    """What to say of the whole file, if it is no broken manifest. Helm may leave out any part."""
    from schemas.loaders.helm import is_caused_by_action

    faults = [each for each in unread if each.code is SYNTAX]
    cause = next((each for each in faults if is_caused_by_action(each, content)), None)
    message = "This is a template, with `{{`. Give the output of `helm template`."
    refusal = cause and replace(cause, message=message)
    if is_meant or not faults:
        return refusal
    if known := other_files.known_by_name(name, content):
        return SKIPPED.at(known, file=name)
    if not other_files.is_template(content, faults[0].line, bool(cause)):
        return refusal
    if not other_files.shows_an_object(content):
        return SKIPPED.at("A template, with no apiVersion and kind.", file=name)
    if other_files.is_named_as_template(name):
        return TEMPLATE_NOT_TRIED.at("A template of no chart was not tried.", file=name)
    # Among manifests, `kubectl apply` would fail on it.
    return refusal


def _why_no_object(contents: Contents) -> list[Finding]:
    faults = [each for each in contents.findings if each.severity != "info"]
    if any(each.severity == "error" for each in faults):
        return faults
    message = "The input holds no object with an apiVersion and a kind."
    if not contents.rendered and (contents.layout.kustomizations or contents.layout.charts):
        message += " The command's --render tries what its kustomizations and charts make."
    return [*faults, NO_OBJECT.at(message, file=contents.findings[0].file)]
