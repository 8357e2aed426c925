"""A dry run of files: what the command, the API and the page all call."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from schemas.apiserver import codes
from schemas.apiserver.origins import StoredKind, schema_use
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import resource_of
from schemas.apiserver.strictness import with_repeated_keys
from schemas.check.doubts import Doubts
from schemas.coverage import Basis, concluded
from schemas.documents import Document, ParseBudget, decode, read_documents
from schemas.documents.codes import SYNTAX
from schemas.dry_run.kinds import KindsFor
from schemas.dry_run.lookup import Schemas, schema_findings, with_kinds_defined_in
from schemas.dry_run.manifests import OldObjects
from schemas.dry_run.objects import dry_run
from schemas.dry_run.outcome import Outcome
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject, mapping, sequence, text
from schemas.loaders import InputFile
from schemas.loaders.archives import Unpacker
from schemas.loaders.chart_files import chart_file_note
from schemas.loaders.codes import SKIPPED
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.helm import is_caused_by_action
from schemas.model import Kind

_KUSTOMIZE_FILE = re.compile(r"(^|[/\\])(kustomiz(ation|econfig)\.ya?ml|Kustomization)$")
_KUSTOMIZE_GROUP = "kustomize.config.k8s.io/"


@dataclass(frozen=True)
class DryRun:
    results: list[Outcome]
    # On the files and the schemas, and not on one object.
    findings: list[Finding]
    basis: Basis = field(default_factory=Basis)

    def to_json(self) -> JsonObject:
        result = {
            "results": [outcome.to_json() for outcome in self.results],
            "findings": [finding.to_json() for finding in self.findings],
        }
        return concluded(result, self.basis)


def try_files(
    files: Iterable[InputFile], kinds_for: KindsFor, release: Release = MODELLED_RELEASE
) -> DryRun:
    """Each object as a lenient create, with no word on the schemas. See `dry_run_files`."""
    findings: list[Finding] = []
    documents = _manifest_documents(files, findings)
    known = with_kinds_defined_in(documents, kinds_for)
    return DryRun(dry_run(documents, known, release=release), findings)


def dry_run_files(
    files: Iterable[InputFile],
    schemas: Schemas,
    old: Sequence[InputFile] = (),
    strict: bool = True,
    findings: Iterable[Finding] = (),
) -> DryRun:
    """The whole job, with its account. `findings` are what is already known of the files."""
    found = list(findings)
    documents = list(map(with_repeated_keys, _manifest_documents(files, found)))
    olds = old_objects(old)
    old_documents = [each.document for each in olds.all]
    kinds_for = with_kinds_defined_in(documents, schemas)
    results = dry_run(
        documents, kinds_for, olds, strict, as_installed=True, release=schemas.release
    )
    used = list(dict.fromkeys(each.schema for each in results if each.schema))
    read = dict.fromkeys(each.file for each in (*documents, *old_documents))
    # A file among both the manifests and the schemas was not skipped.
    found += (
        each for each in schemas.given.findings if each.code is not SKIPPED or each.file not in read
    )
    doubts = Doubts(found)
    results = [_doubted(each, doubts) for each in results]
    found += olds.unmatched()
    found += schemas.unused(used)
    found += schema_findings(used, kinds_for, schemas.release)
    found += _idle_transition_rules(results)
    basis = Basis(
        [*read, *(kind.file for kind in schemas.given.kinds)],
        list(map(schema_use, used)),
        [
            schemas.release.server
            for each in results
            if each.checked == "full" or each.kind == CRD_KIND
        ],
    )
    return DryRun(results, list(dict.fromkeys(found)), basis)


def _doubted(outcome: Outcome, doubts: Doubts) -> Outcome:
    kind = outcome.schema
    if kind is None or isinstance(kind, StoredKind) or kind.format != "crd":
        return outcome
    found = doubts.on(kind.file, outcome.file, outcome.line)
    return replace(outcome, findings=(*outcome.findings, *found)) if found else outcome


def _manifest_documents(files: Iterable[InputFile], findings: list[Finding]) -> list[Document]:
    """Less the files of charts and kustomizations, which are never sent to a server."""
    documents, allowance = [], ParseBudget()
    flat = list(Unpacker().flattened(files, findings))
    patches = _patch_files(flat)
    for name, data in flat:
        if posixpath.normpath(name) in patches:
            message = "A kustomization names this file as a patch. To try the patched objects, "
            findings.append(
                SKIPPED.at(f"{message}give the output of `kustomize build`.", file=name)
            )
            continue
        count = len(findings)
        try:
            found = _read_manifests(decode(data, name), name, allowance, findings)
        except InputError as unreadable:
            findings += unreadable.findings
            continue
        if not found and len(findings) == count:
            findings.append(SKIPPED.at("The file holds no object.", file=name))
        for document in found:
            if note := chart_file_note(document) or _kustomization_note(document):
                findings.append(note)
            else:
                documents.append(document)
    if not documents and findings:
        faults = [each for each in findings if each.severity != "info"]
        message = "The input holds no object with an apiVersion and a kind."
        raise InputError(*faults or [codes.NO_OBJECT.at(message, file=findings[0].file)])
    return documents


def _patch_files(files: list[tuple[str, bytes]]) -> set[str]:
    """The paths that a kustomization among the files takes as patches, and none as resources."""
    if not any(_KUSTOMIZE_FILE.search(name) for name, _ in files):
        return set()
    # Imported here: most dry runs hold no kustomization.
    from schemas.loaders.kustomizations.files import FileTree
    from schemas.loaders.kustomizations.steps import read_kustomization

    tree = FileTree([InputFile.of(name, data) for name, data in files], None)
    patches: set[str] = set()
    resources: set[str] = set()
    for path in tree.kustomizations:
        with suppress(InputError):
            kustomization = read_kustomization(path, tree)
            patches |= kustomization.patch_files
            resources.update(kustomization.files)
    return patches - resources


def _read_manifests(
    content: str, name: str, allowance: ParseBudget, findings: list[Finding]
) -> list[Document]:
    """A template is named as such, and none of it is tried: Helm may leave out any part."""
    unread: list[Finding] = []
    try:
        documents = read_documents(content, name, allowance, unread)
    except InputError as unreadable:
        documents, unread = [], list(unreadable.findings)
    for each in unread:
        if each.code is SYNTAX and is_caused_by_action(each, content):
            message = "This is a template, with `{{`. Give the output of `helm template`."
            raise InputError(replace(each, message=message))
    findings += unread
    return documents


def _kustomization_note(document: Document) -> Finding | None:
    steps = sequence(document.value)
    if steps and all({"op", "path"} <= mapping(step).keys() for step in steps):
        return SKIPPED.at("A JSON patch is no object, and is not applied.", file=document.file)
    api_version = text(mapping(document.value).get("apiVersion"))
    if api_version == "builtin":
        return SKIPPED.at("A kustomize plugin's settings are no object.", file=document.file)
    # Flux's Kustomization is an object, and often lives in a file of that name.
    is_by_name = not api_version and _KUSTOMIZE_FILE.search(document.file)
    if is_by_name or api_version.startswith(_KUSTOMIZE_GROUP):
        message = "A kustomization is applied only to CRDs. Other objects are tried as written."
        return SKIPPED.at(message, file=document.file)
    return None


def old_objects(old: Sequence[InputFile]) -> OldObjects:
    """The stored objects. Raises `InputError` unless all of the files can be read."""
    unread: list[Finding] = []
    documents = list(documents_in(old, unread))
    if faults := [each for each in unread if each.severity != "info"]:
        # Going on would call an update a create.
        raise InputError(*faults)
    return OldObjects(documents or [Document([], each.name) for each in old[:1]])


def _idle_transition_rules(results: list[Outcome]) -> Iterator[Finding]:
    created: dict[Kind, None] = {
        each.schema: None for each in results if each.schema and not each.is_update
    }
    if names := [kind.name for kind in created if resource_of(kind).has_transition_rules]:
        yield codes.TRANSITION_RULES_IDLE.at(
            f"The rules of {', '.join(dict.fromkeys(names))} that compare with oldSelf do not run "
            "on a create. Give the stored object as the old one to try an update."
        )


def documents_in(files: Iterable[InputFile], findings: list[Finding]) -> Iterator[Document]:
    allowance = ParseBudget()
    for name, data in Unpacker().flattened(files, findings):
        try:
            yield from read_documents(decode(data, name), name, allowance)
        except InputError as unreadable:
            findings += unreadable.findings
