"""Pairs each CRD that was written by hand with its model, and each version with its shape."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.release import Release
from schemas.check.inputs import CrdFiles
from schemas.documents import Document, Pointer
from schemas.findings import InputError
from schemas.generators.builder.crd import PYTHON_VERSION_ANNOTATION
from schemas.generators.codes import at
from schemas.generators.options import WrittenKind
from schemas.generators.python.shapes import KindModel
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, names, text, value_at
from schemas.lint.reviewed import ReviewedVersion
from schemas.linting import Place, Placed
from schemas.linting.running import versions_in
from schemas.loaders import InputFile
from schemas.review.agreement import codes
from schemas.review.agreement.comparing import Comparison


def written_kinds(files: Iterable[InputFile]) -> tuple[WrittenKind, ...]:
    """The CRDs among the files that no preview wrote."""
    found: dict[tuple[str, str], WrittenKind] = {}
    with suppress(InputError):  # The review says so when it reads them.
        for document, base in CrdFiles(files):
            crd = value_at(document.value, base)
            if not value_at(crd, ("metadata", "annotations", PYTHON_VERSION_ANNOTATION)):
                found.setdefault(_identity(crd), _written_kind(crd))
    return tuple(found.values())


def _identity(crd: JsonValue) -> tuple[str, str]:
    return text(value_at(crd, ("spec", "group"))), text(value_at(crd, ("spec", "names", "kind")))


def _written_kind(crd: JsonValue) -> WrittenKind:
    given = mapping(value_at(crd, ("spec", "names")))
    own = (text(given.get("plural")), text(given.get("singular")), *names(given.get("shortNames")))
    in_spec = ("schema", SCHEMA_KEY, "properties", "spec", "properties")
    versions = mappings(value_at(crd, ("spec", "versions")))
    fields = frozenset(name for each in versions for name in mapping(value_at(each, in_spec)))
    return WrittenKind(*_identity(crd), tuple(filter(None, own)), fields)


def disagreements(
    models: Sequence[KindModel],
    written: Sequence[tuple[Document, Pointer]],
    release: Release,
    samples: Sequence[JsonObject],
) -> Iterator[Placed]:
    """The findings on each model and its CRD, with the proofs that a dry run confirmed."""
    for document, base in written:
        crd = value_at(document.value, base)
        group, kind = _identity(crd)
        own = [each for each in models if (each.group, each.kind) == (group, kind)]
        place = Place(text(value_at(crd, ("metadata", "name"))), kind, "", None)
        file, line = document.file, document.line_of(*base, "metadata", "name")
        versions = [x for x in versions_in(document, base, release) if x.entry.get("served")]
        if not own:
            message = f"No class was found to model {kind}."
            yield Placed(codes.CRD_WITHOUT_MODEL.at(message, file=file, line=line), [place])
        elif not versions:
            message = f"{kind} was not compared with its model, as no schema of it is served."
            yield Placed(codes.NOT_COMPARED.at(message, file=file, line=line), [place])
        for model in own if versions else ():
            scope = text(value_at(crd, ("spec", "scope")))
            if model.scope and model.scope != scope:
                message = f"The program takes {kind} to be {model.scope}, and {file} says {scope}."
                yield Placed(at(codes.SERVED_OTHERWISE, message, model.shape.span), [place])
            if version := _version_of(model, versions):
                head = {"apiVersion": f"{group}/{version.name}", "kind": kind}
                of_version = [each for each in samples if head.items() <= each.items()]
                yield from Comparison(model.shape, version, document, base, of_version).findings()
            else:
                served = ", ".join(each.name for each in versions)
                message = f"This models {kind} {model.version}, and {file} serves only {served}."
                yield Placed(at(codes.SERVED_OTHERWISE, message, model.shape.span), [place])


def _version_of(model: KindModel, served: list[ReviewedVersion]) -> ReviewedVersion | None:
    if model.version:
        return next((each for each in served if each.name == model.version), None)
    return next((each for each in served if each.entry.get("storage")), served[0])
