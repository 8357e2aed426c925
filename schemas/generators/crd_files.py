"""The files that controller-gen writes, and how committed ones differ from a preview's CRDs.

Upstream: sigs.k8s.io/controller-tools/pkg/crd/gen.go
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from schemas import paths
from schemas.codes import BAD_ARGUMENT
from schemas.documents import Document, ParseBudget, Pointer, decode, read_documents
from schemas.findings import Code, Finding, InputError
from schemas.generators import codes
from schemas.generators.builder.crd import PYTHON_VERSION_ANNOTATION, VERSION_ANNOTATION, crd_name
from schemas.generators.builder.known_types import KNOWN_TYPES, TYPE_META
from schemas.generators.builder.result import Build, Site
from schemas.generators.crd_files_yaml import go_yaml
from schemas.generators.library import names_in
from schemas.generators.preview import Preview
from schemas.generators.releases import minor_name
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, names, text, value_at
from schemas.loaders.files import InputFile
from schemas.words import first_few

_SUFFIXES = (".yaml", ".yml", ".json")
_SCHEMA = ("schema", "openAPIV3Schema")
_LONGEST_VALUE = 60


def crd_files(preview: Preview, header: str = "") -> dict[str, bytes]:
    """Each CRD's file by its name. Raises `InputError` if a name would lead out of the folder."""
    files = {}
    for crd in preview.crds:
        if not re.fullmatch(r"[\w.-]+", name := _file_name(crd)) or name in files:
            raise InputError(BAD_ARGUMENT.at(f"{name} cannot name the file of {crd_name(crd)}."))
        files[name] = f"{header}---\n{go_yaml(crd)}".encode()
    return files


def _file_name(crd: JsonObject) -> str:
    group, plural = (text(value_at(crd, ("spec", *x))) for x in (["group"], ["names", "plural"]))
    return f"{group}_{plural}.yaml"


def differences(
    preview: Preview,
    files: Iterable[InputFile],
    edited_by: Sequence[str] = (),
    deleted: Sequence[str] = (),
    of_other_release: Code = codes.CRD_NOT_COMPARED,
) -> list[Finding]:
    """How the CRDs in `files` differ as data from the preview's, a finding for each field.

    `edited_by` names the programs that the project runs on the files after controller-gen, and
    `deleted` the files that it removes. `of_other_release` is for the differences that another
    release of Kubernetes' own types explains.
    """
    if preview.review is None:
        return []
    findings: list[Finding] = []
    generated, drafts = {crd_name(crd): crd for crd in preview.crds}, preview.not_generated
    committed = list(_crds_in(files, findings))
    for document in committed:
        name = crd_name(document.value)
        if name not in generated:
            message = f"The source does not generate {name}."
            findings.append(_at_name(codes.CRD_FILE_EXTRA, message, document))
        elif name in drafts:
            message = f"{name} was not compared, as the source gives only a draft of it."
            findings.append(_at_name(codes.CRD_NOT_COMPARED, message, document))
        else:
            built = preview.review.built
            findings += _compared(generated[name], document, built, edited_by, of_other_release)
    for name in sorted(generated.keys() - drafts.keys() - {crd_name(x.value) for x in committed}):
        if any(fnmatchcase(_file_name(generated[name]), each) for each in deleted):
            continue
        root = next(iter(preview.origins.get(name, {}).values()), {}).get(paths.ROOT)
        findings.append(codes.at(codes.CRD_FILE_MISSING, f"{name} is not committed.", root))
    return findings


def differing_fields(one: JsonObject, other: JsonObject) -> Iterator[tuple[str, str, bool]]:
    """Each version and path at which two CRDs judge otherwise, and whether only one has it."""
    for each in _in_crd(one, other):
        if each.path and each.key != "description":
            yield each.version, each.path, not each.key


def _at_name(code: Code, message: str, document: Document) -> Finding:
    return code.at(message, file=document.file, line=document.line_of("metadata", "name"))


def _crds_in(files: Iterable[InputFile], unread: list[Finding]) -> Iterator[Document]:
    budget = ParseBudget()
    for file in (each for each in files if each.name.lower().endswith(_SUFFIXES)):
        try:
            documents = read_documents(decode(file.read(), file.name), file.name, budget, unread)
        except InputError as refusal:
            unread += refusal.findings
            continue
        for document in documents:
            is_crd = value_at(document.value, ["kind"]) == "CustomResourceDefinition"
            # A kustomize patch has a CRD's kind and name too.
            if is_crd and value_at(document.value, ("spec", "names")):
                yield document


class _Difference(NamedTuple):
    """One keyword or setting that differs. None stands for a value that is absent."""

    # The version and schema path, which are empty outside a schema.
    version: str
    path: str
    # Empty where the whole field or version is on one side only.
    key: str
    generated: JsonValue
    committed: JsonValue
    # In the committed CRD.
    pointer: Pointer

    def __str__(self) -> str:
        if self.generated is None:
            return f"{self.key or 'it'} is no longer generated"
        if self.committed is None:
            return f"{self.key or 'it'} is not committed"
        ours, theirs = (json.dumps(x, ensure_ascii=False) for x in (self.generated, self.committed))
        if max(len(ours), len(theirs)) > _LONGEST_VALUE:
            return f"{self.key} differs"
        return f"{self.key} is {theirs} and should be {ours}"


def _compared(
    crd: JsonObject, document: Document, built: Build, edited_by: Sequence[str], of_release: Code
) -> Iterator[Finding]:
    name, file = crd_name(crd), document.file
    stale: dict[tuple[str, str], list[_Difference]] = {}
    doubtful = []
    for each in _in_crd(crd, mapping(document.value)):
        if each.path and _rests_on_bundled_types(each, built.sites[name][each.version], built):
            doubtful.append(each)
        else:
            stale.setdefault((each.version, each.path), []).append(each)
    if doubtful:
        places = first_few(dict.fromkeys(each.path for each in doubtful), 1)
        message = (
            f"{name} differs inside Kubernetes' own types, at {places}. "
            "Run `go mod download`, so that the project's release of them is read."
        )
        is_retyped = _has_another_type(doubtful, built.sites[name])
        code = codes.CRD_NOT_COMPARED if is_retyped else of_release
        yield code.at(message, file=file, line=document.line)
    if edited_by and stale:
        places = first_few(
            dict.fromkeys(path or found[0].key for (_, path), found in stale.items())
        )
        message = (
            f"{name} differs at {places}, which may be the work of {first_few(edited_by)}: "
            "the Makefile runs that after controller-gen."
        )
        yield codes.CRD_NOT_COMPARED.at(message, file=file, line=document.line)
        return
    for (version, path), found in stale.items():
        line, what = document.line_of(*found[0].pointer), "; ".join(map(str, found))
        subject = " ".join(filter(None, (name, version)))
        site = _nearest_site(path, built.sites[name][version]) if path else None
        if site and site.span:
            message = f"{path} of {subject} is stale in {file}:{line}: {what}."
            yield codes.at(codes.CRD_STALE, message, site.span, path)
        else:
            message = f"{subject} is stale: {what}."
            yield codes.CRD_STALE.at(message, file=file, line=line, path=path or None)


def _in_crd(generated: JsonObject, committed: JsonObject) -> Iterator[_Difference]:
    ours, theirs = (mappings(value_at(x, ("spec", "versions"))) for x in (generated, committed))
    yield from _in_settings(*_settings(generated, committed), "", (), ())
    remaining = {text(version["name"]): version for version in ours}
    for index, version in enumerate(theirs):
        name, pointer = text(version.get("name")), ("spec", "versions", index)
        if (own := remaining.pop(name, None)) is None:
            yield _Difference("", "", f"the version {name}", None, version, pointer)
            continue
        yield from _in_settings(_less(own, "schema"), _less(version, "schema"), name, (), pointer)
        schemas = value_at(own, _SCHEMA), value_at(version, _SCHEMA)
        yield from _in_schema(*schemas, name, paths.ROOT, (*pointer, *_SCHEMA))
    for name, version in remaining.items():
        yield _Difference("", "", f"the version {name}", version, None, ("spec", "versions"))


def _settings(generated: JsonObject, committed: JsonObject) -> tuple[JsonObject, JsonObject]:
    """Both CRDs without their versions, and without what says nothing of the source."""
    releases = [
        minor_name(text(value_at(crd, ("metadata", "annotations", VERSION_ANNOTATION))))
        for crd in (generated, committed)
    ]
    # A program that was built from a checkout calls itself `(devel)`.
    is_other_release = releases[0] != releases[1] and all(x[:1].isdigit() for x in releases)
    ignored = (PYTHON_VERSION_ANNOTATION, *(() if is_other_release else (VERSION_ANNOTATION,)))

    def reduced(crd: JsonObject) -> JsonObject:
        metadata = mapping(crd.get("metadata"))
        annotations = _less(mapping(metadata.get("annotations")), *ignored)
        spec = _less(mapping(crd.get("spec")), "versions")
        return _less(crd, "status") | {
            "metadata": metadata | {"annotations": annotations},
            "spec": spec,
        }

    return reduced(generated), reduced(committed)


def _less(values: JsonObject, *keys: str) -> JsonObject:
    return {key: value for key, value in values.items() if key not in keys}


def _in_settings(
    ours: JsonValue, theirs: JsonValue, version: str, keys: tuple[str, ...], pointer: Pointer
) -> Iterator[_Difference]:
    if keys == ("subresources",):
        ours, theirs = ours or {}, theirs or {}
    if isinstance(ours, dict) and isinstance(theirs, dict):
        for key in ours | theirs:
            below = (*keys, key), (*pointer, key)
            yield from _in_settings(ours.get(key), theirs.get(key), version, *below)
    elif not _is_same(ours, theirs):
        yield _Difference(version, "", ".".join(keys), ours, theirs, pointer)


def _in_schema(
    ours: JsonValue, theirs: JsonValue, version: str, path: str, pointer: Pointer
) -> Iterator[_Difference]:
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        yield _Difference(version, path, "", ours, theirs, pointer)
        return
    for key in ours | theirs:
        own, other, here = ours.get(key), theirs.get(key), (*pointer, key)
        if key == "properties":
            for name in mapping(own) | mapping(other):
                pair = mapping(own).get(name), mapping(other).get(name)
                yield from _in_schema(*pair, version, paths.child(path, name), (*here, name))
        elif key in dict(paths.ELEMENTS) and isinstance(own, dict) and isinstance(other, dict):
            below = paths.element(path, dict(paths.ELEMENTS)[key])
            yield from _in_schema(own, other, version, below, here)
        elif key == "required":
            for name in sorted(set(names(own)) ^ set(names(other))):
                # A field that is on one side only is reported as that.
                if all(name in mapping(x.get("properties")) for x in (ours, theirs)) or not name:
                    sides = name in names(own), name in names(other)
                    yield _Difference(version, paths.child(path, name), key, *sides, here)
        elif not _is_same(own, other):
            yield _Difference(version, path, key, own, other, here)


def _is_same(one: JsonValue, other: JsonValue) -> bool:
    """As JSON has it, where 1 is 1.0 and is not true."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_is_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_is_same, one, other))
    return one == other and isinstance(one, bool) == isinstance(other, bool)


def _nearest_site(path: str, sites: Mapping[str, Site]) -> Site:
    while path and path not in sites:
        path = path.rpartition(".")[0]
    return sites[path or paths.ROOT]


def _has_another_type(
    found: Sequence[_Difference], sites: Mapping[str, Mapping[str, Site]]
) -> bool:
    """Whether a project's own field differs in half of its fields, which no release explains."""
    lone: dict[tuple[str, str], set[str]] = {}
    for each in found:
        if not each.key:
            lone.setdefault((each.version, each.path.rpartition(".")[0]), set()).add(each.path)
    for (version, holder), differing in lone.items():
        member = _nearest_site(holder, sites[version]).member
        if member and member.package.origin != "bundled":
            below = {x.rstrip("[]{}") for x in sites[version] if x.rpartition(".")[0] == holder}
            if len(differing) >= len(below - differing):
                return True
    return False


def _rests_on_bundled_types(found: _Difference, sites: Mapping[str, Site], built: Build) -> bool:
    """Whether the bundled table gave this part, where the project's own release may differ."""
    member = _nearest_site(found.path, sites).member
    if member and member.package.origin == "bundled":
        return True
    is_own_field = found.path in sites and not found.path.endswith((paths.ITEMS, paths.VALUES))
    if is_own_field and member:
        # Of a field's own keywords, only these can come from its type and change between releases.
        from_type = found.key == "description" and not member.field.doc
        if not (from_type or found.key == "x-kubernetes-map-type"):
            return False
    elif found.path in sites and found.key not in ("description", "x-kubernetes-map-type"):
        return False
    named = names_in(member.field.type) if member else []
    # An inlined type's fields are among those of the type that holds it.
    declarations = filter(None, map(built.library.declaration, list(named)))
    inlined = (field.type for each in declarations for field in each.fields if not field.json_name)
    named += [name for each in inlined for name in names_in(each)] * (found.path not in sites)
    packages = (
        built.library.package(x.package) for x in named if x not in (*KNOWN_TYPES, TYPE_META)
    )
    return any(package and package.origin == "bundled" for package in packages)
