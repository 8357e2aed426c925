"""Reads what OLD and NEW name: files, models, a git revision, or a release."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.cli.inputs import STDIN, input_files
from explorer.services.catalog import Catalog
from explorer.services.diff import released_side
from schemas import limits
from schemas.builtin.releases import is_release_name
from schemas.codes import FILE_UNREADABLE
from schemas.diff import codes
from schemas.diff.side_files import MODEL_SUFFIXES, models_instead, side_of_files
from schemas.diff.sides import Side
from schemas.findings import Finding, InputError, NotFound
from schemas.generators.options import PreviewOptions
from schemas.kustomization import on_disk
from schemas.loaders.files import SCHEMA_SUFFIXES, is_wanted, printable

if TYPE_CHECKING:
    from explorer.catalog.fetching.revisions import Revision

_ARCHIVES = (".zip", ".tar", ".tgz", ".gz")


def _side_named(written: str, options: PreviewOptions, catalog: Catalog) -> Side:
    if written == STDIN:
        return side_of_files(input_files([STDIN]), options)
    if os.path.lexists(written):
        return side_on_disk(written, options)
    name, colon, path = written.partition(":")
    if colon and name and not path.startswith(("//", "\\")):
        from explorer.catalog.fetching.revisions import Revision

        revision = Revision.named(name, Path())
        # As in git, a path starts at the repository's top unless it starts with a dot.
        start = Path() if path.split("/")[0] in (".", "..") else revision.top
        inner = revision.inner_path(start / path)
        if not revision.has(inner):
            raise InputError(FILE_UNREADABLE.at(f"{name} has no {inner}.", file=written))
        return side_at_revision(revision, inner, options)
    if "/" in written or written.lower().endswith((*SCHEMA_SUFFIXES, *MODEL_SUFFIXES)):
        return side_on_disk(written, options)
    try:
        return released_side(written, catalog)
    except NotFound as error:
        is_no_path = "@" in written or is_release_name(written)
        missing = FILE_UNREADABLE.at("No such file or folder.", file=written)
        raise NotFound(*error.findings, *[missing] * (not is_no_path)) from None


def sides_named(
    old: str, new: str | None, options: PreviewOptions, catalog: Catalog
) -> tuple[Side, Side]:
    """Reads the command's two arguments. Without `new`, the old side is both."""
    sides = [_side_named(each, options, catalog) for each in (old, new) if each is not None]
    if new is None:
        return sides[0], sides[0]
    paths = [Path(each).resolve() for each in (old, new)]
    files = [{os.path.realpath(kind.file) for kind in side.kinds} for side in sides]
    for outer, inner in ((0, 1), (1, 0)):
        is_same = files[outer] == files[inner] and _crds(sides[outer]) == _crds(sides[inner])
        if paths[outer] in paths[inner].parents and is_same:
            sides[outer] = _other_than_its_crds((old, new)[outer], sides[outer], options)
    return sides[0], sides[1]


def _crds(side: Side) -> dict[object, object]:
    """The CRDs as they were read, which differ where only one side has the kustomization."""
    return {kind.key: kind.document for kind in side.kinds if kind.format == "crd"}


def _other_than_its_crds(folder: str, side: Side, options: PreviewOptions) -> Side:
    """For a folder whose schemas are the other side, and so cannot be what was meant."""
    if not any(each.code is codes.MODELS_NOT_READ for each in side.findings):
        message = f"The schemas in {folder} are the other side's, so both sides are the same."
        return side.noting(codes.SAME_FILES.at(message))
    message = f"The models in {folder} were read, as its CRDs are the other side."
    return _previewed(Path(folder), options).noting(codes.MODELS_READ.at(message))


def _schemas_or_models(path: str, schemas: Callable[[], Side], models: Callable[[], Side]) -> Side:
    if path.lower().endswith(MODEL_SUFFIXES):
        return models()
    try:
        return schemas()
    except InputError as refusal:
        return models_instead(refusal, models)


def side_on_disk(path: str, options: PreviewOptions) -> Side:
    """Reads a file, an archive or a folder: its schemas, or else its models."""
    if path.lower().endswith(_ARCHIVES) and not Path(path).is_dir():
        return side_of_files(input_files([path]), options)

    def schemas() -> Side:
        side = Side.of_files(input_files([path]), on_disk)
        if model := _model_in(path, side):
            message = f"The CRDs in {path} were read, and not its models, such as this one."
            return side.noting(codes.MODELS_NOT_READ.at(message, file=model))
        return side

    return _schemas_or_models(path, schemas, lambda: _previewed(Path(path), options))


def _model_in(folder: str, side: Side) -> str | None:
    """A file of Go or Python that declares one of the side's CRDs."""
    declaration = declaration_pattern(side)
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(x for x in folders if x != "vendor" and is_wanted(x, ("",)))
        for path in [Path(parent, x) for x in sorted(names) if is_wanted(x, MODEL_SUFFIXES)]:
            with suppress(OSError):
                is_small = path.is_file() and path.stat().st_size <= limits.GO_FILE_BYTES
                if is_small and declaration.search(path.read_bytes()):
                    return printable(path.as_posix())
    return None


def declaration_pattern(side: Side) -> re.Pattern[bytes]:
    """Finds where Go or Python declares one of a side's CRDs, or its spec."""
    names = {re.escape(kind.name) for kind in side.kinds if kind.format == "crd"}
    return re.compile(rf"^(?:type|class) (?:{'|'.join(names) or '$.'})(?:Spec)?\b".encode(), re.M)


def _previewed(path: Path, options: PreviewOptions) -> Side:
    from schemas.generators.preview import PreviewRequest, generate

    return Side.of_preview(generate(PreviewRequest([path], None, options)))


def side_at_revision(revision: "Revision", path: str, options: PreviewOptions) -> Side:
    """Reads a path as a git revision has it: its schemas, or else its models."""
    folder = ""

    def label(file: str | None) -> str | None:
        is_copy = folder and file and file.startswith(folder)
        return revision.label(file.removeprefix(folder)) if file and is_copy else file

    def at_revision(findings: Iterable[Finding]) -> list[Finding]:
        return [
            replace(each, message=f"At {revision.name}: {each.message}", file=label(each.file))
            for each in findings
        ]

    def models() -> Side:
        nonlocal folder
        if path.lower().endswith(_ARCHIVES):
            return side_of_files(revision.files(path), options)
        with revision.sources() as copy:
            folder = f"{copy.as_posix()}/"
            return _previewed(copy / path, options)

    try:
        side = _schemas_or_models(
            path, lambda: Side.of_files(revision.files(path), revision.beside), models
        )
    except InputError as refusal:
        raise InputError(*at_revision(refusal.findings)) from None
    side = replace(side, findings=at_revision(side.findings), inputs=[f"{revision.name}:{path}"])
    return side.relabelled(label)
