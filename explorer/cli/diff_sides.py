"""What OLD and NEW can name: files, a git revision, a release, or Go and Python models."""

import os
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.cli.inputs import STDIN, input_files
from explorer.startup import open_catalog
from schemas import limits
from schemas.builtin.releases import is_release_name
from schemas.codes import FILE_UNREADABLE
from schemas.diff import Side, codes
from schemas.diff.sides import is_only_empty
from schemas.diff.uploads import MODELS, side_of
from schemas.findings import Finding, InputError, NotFound
from schemas.kustomization import on_disk
from schemas.loaders.files import SCHEMA_SUFFIXES, is_wanted, printable

if TYPE_CHECKING:
    from explorer.catalog.revisions import Revision

_ARCHIVES = (".zip", ".tar", ".tgz", ".gz")

# The options of a preview, by their names in PreviewOptions.
Previewing = dict[str, Any]


def side_named(written: str, previewing: Previewing) -> Side:
    if written == STDIN:
        return side_of(input_files([STDIN]), **previewing)
    if os.path.lexists(written):
        return side_on_disk(written, previewing)
    if is_release_name(written):
        return Side.of_kubernetes(written)
    name, colon, path = written.partition(":")
    if colon and name and not path.startswith(("//", "\\")):
        from explorer.catalog.revisions import Revision

        revision = Revision.named(name, Path())
        # As in git, a path starts at the repository's top unless it starts with a dot.
        start = Path() if path.split("/")[0] in (".", "..") else revision.top
        inner = revision.inner_path(start / path)
        if not revision.has(inner):
            raise InputError(FILE_UNREADABLE.at(f"{name} has no {inner}.", file=written))
        return side_at_revision(revision, inner, previewing)
    if "/" in written or written.lower().endswith((*SCHEMA_SUFFIXES, *MODELS)):
        return side_on_disk(written, previewing)
    return _in_catalog(written)


def sides_named(old: str, new: str, previewing: Previewing) -> tuple[Side, Side]:
    sides = [side_named(old, previewing), side_named(new, previewing)]
    paths = [Path(each).resolve() for each in (old, new)]
    files = [{os.path.realpath(kind.file) for kind in side.kinds} for side in sides]
    for outer, inner in ((0, 1), (1, 0)):
        is_same = files[outer] == files[inner] and _crds(sides[outer]) == _crds(sides[inner])
        if paths[outer] in paths[inner].parents and is_same:
            sides[outer] = _other_than_its_crds((old, new)[outer], sides[outer], previewing)
    return sides[0], sides[1]


def _crds(side: Side) -> dict[object, Any]:
    """Those of one file differ where only one side has its kustomization."""
    return {kind.key: kind.document for kind in side.kinds if kind.format == "crd"}


def _other_than_its_crds(folder: str, side: Side, previewing: Previewing) -> Side:
    """For a folder whose schemas are the other side, and so cannot be what was meant."""
    if not any(each.code is codes.MODELS_NOT_READ for each in side.findings):
        message = f"The schemas in {folder} are the other side's, so they were held to themselves."
        return side.noting(codes.SAME_FILES.at(message))
    message = f"The models in {folder} were read, as its CRDs are the other side."
    return _previewed(Path(folder), previewing).noting(codes.MODELS_READ.at(message))


def _in_catalog(reference: str) -> Side:
    with open_catalog():
        from explorer.catalog.comparing import stored_side

        try:
            return stored_side(reference)
        except NotFound as error:
            missing = FILE_UNREADABLE.at("No such file or folder.", file=reference)
            raise NotFound(*error.findings, *[missing] * ("@" not in reference)) from None


def _schemas_or_models(path: str, schemas: Callable[[], Side], models: Callable[[], Side]) -> Side:
    if path.lower().endswith(MODELS):
        return models()
    try:
        return schemas()
    except InputError as refusal:
        # Where a schema could not be read, its models are not what was meant.
        if not is_only_empty(refusal, ("error",)):
            raise
        try:
            return models()
        except InputError as second:
            is_absent = {each.code.name for each in second.findings} <= {
                "no-kinds",
                "file-unreadable",
            }
            raise refusal if is_absent else second from None


def side_on_disk(path: str, previewing: Previewing) -> Side:
    def schemas() -> Side:
        side = Side.of_files(input_files([path]), on_disk)
        if model := _model_in(path, side):
            message = f"The CRDs in {path} were read, and not its models, such as this one."
            return side.noting(codes.MODELS_NOT_READ.at(message, file=model))
        return side

    return _schemas_or_models(path, schemas, lambda: _previewed(Path(path), previewing))


def _model_in(folder: str, side: Side) -> str | None:
    """A file of Go or Python that declares one of the side's CRDs."""
    declaration = declaring(side)
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(x for x in folders if x != "vendor" and is_wanted(x, ("",)))
        for path in (Path(parent, name) for name in sorted(names) if is_wanted(name, MODELS)):
            with suppress(OSError):
                is_small = path.is_file() and path.stat().st_size <= limits.GO_FILE_BYTES
                if is_small and declaration.search(path.read_bytes()):
                    return printable(path.as_posix())
    return None


def declaring(side: Side) -> re.Pattern[bytes]:
    """Finds where Go or Python declares one of a side's CRDs, or its spec."""
    names = {re.escape(kind.name) for kind in side.kinds if kind.format == "crd"}
    return re.compile(rf"^(?:type|class) (?:{'|'.join(names) or '$.'})(?:Spec)?\b".encode(), re.M)


def _previewed(path: Path, previewing: Previewing) -> Side:
    from schemas.generators.preview import PreviewOptions, preview, preview_paths
    from schemas.generators.unpacking import source_texts

    options = PreviewOptions(**previewing)
    if path.name.lower().endswith(_ARCHIVES):
        return Side.of_preview(preview(source_texts(input_files([str(path)])), None, options))
    return Side.of_preview(preview_paths([path], options))


def side_at_revision(revision: "Revision", path: str, previewing: Previewing) -> Side:
    folder = ""

    def label(file: str | None) -> str | None:
        is_copy = folder and file and file.startswith(folder)
        return revision.label(file.removeprefix(folder)) if file and is_copy else file

    def told(findings: Iterable[Finding]) -> list[Finding]:
        return [
            replace(each, message=f"At {revision.name}: {each.message}", file=label(each.file))
            for each in findings
        ]

    def models() -> Side:
        nonlocal folder
        with revision.sources() as copy:
            folder = f"{copy.as_posix()}/"
            return _previewed(copy / path, previewing)

    try:
        side = _schemas_or_models(
            path, lambda: Side.of_files(revision.files(path), revision.beside), models
        )
    except InputError as refusal:
        raise InputError(*told(refusal.findings)) from None
    side = replace(side, findings=told(side.findings), inputs=[f"{revision.name}:{path}"])
    return side.relabelled(label)
