"""The sides of `diff --base`: a path now, and what it was where the branch began."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from explorer.catalog.fetching.revisions import Revision
from explorer.cli.diff_sides import declaration_pattern, side_at_revision, side_on_disk
from schemas.diff import codes
from schemas.diff.side_files import MODEL_SUFFIXES
from schemas.diff.sides import Side, says_no_schema
from schemas.documents.text import as_utf8
from schemas.findings import InputError
from schemas.generators.options import PreviewOptions
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.files import SCHEMA_SUFFIXES
from schemas.model import Kind


def base_revision(base: str, path: Path) -> Revision:
    """Where the branch left `base`, in the repository that holds the path."""
    if base == "HEAD":
        # In CI and before a push the change is in HEAD already, and pre-commit knows what it left.
        base = os.environ.get("PRE_COMMIT_FROM_REF") or base
    whole = path.absolute()
    folder = next(each for each in (whole, *whole.parents) if each.is_dir())
    return Revision.named(base, folder).branch_point()


def sides_since(base: str, path: str, options: PreviewOptions) -> tuple[Side, Side]:
    """Reads a path at the base and now, following moved schemas. Either side may be empty."""
    revision = base_revision(base, Path(path))
    inner = revision.inner_path(Path(path).absolute())
    before = after = Side([])
    if revision.has(inner):
        before = _unless_empty(lambda: side_at_revision(revision, inner, options))
    if not before.kinds and revision.commit:
        after = side_on_disk(path, options)
    elif os.path.lexists(path):
        after = _unless_empty(lambda: side_on_disk(path, options))
    before = _with_moved(before, after, revision, inner, options)
    if not before.kinds:
        then = (
            f"{revision.name} has no schema at {inner}"
            if revision.commit
            else "There is no commit yet"
        )
        before = before.noting(codes.NOTHING_BEFORE.at(f"{then}, so nothing can break."))
    return before, after


def _unless_empty(read: Callable[[], Side]) -> Side:
    try:
        return read()
    except InputError as refusal:
        if says_no_schema(refusal):
            return Side([])
        raise


def _with_moved(
    before: Side, after: Side, revision: Revision, inner: str, options: PreviewOptions
) -> Side:
    """Adds the kinds that seem new, and that the base has in files that are gone."""
    fresh = {kind.name for kind in after.kinds} - {kind.name for kind in before.kinds}
    is_whole_move = not before.kinds
    for folder in _former_paths(revision, inner, after, fresh) if fresh else ():
        former = _unless_empty(partial(side_at_revision, revision, folder, options))
        known = {kind.name for kind in before.kinds}
        kinds = [kind for kind in former.kinds if kind.name not in known]
        # What a folder that is gone held besides was removed as it moved.
        if not is_whole_move or os.path.lexists(revision.top / folder):
            kinds = [kind for kind in kinds if kind.name in fresh]
        if kinds:
            moved = f"At {revision.name}, schemas of {inner} were in {folder}."
            former = replace(former, kinds=kinds).noting(codes.MOVE_FOLLOWED.at(moved))
            before = _joined(before, former)
    return before


def _former_paths(revision: Revision, inner: str, after: Side, fresh: set[str]) -> list[str]:
    """The folders, or else the files, that are gone since the revision and name such a kind."""
    declaration = declaration_pattern(after)
    are_models = not any(kind.file for kind in after.kinds)
    found = set()
    for path, saved in revision.deleted_since(MODEL_SUFFIXES if are_models else SCHEMA_SUFFIXES):
        content = as_utf8(saved)
        if are_models:
            is_about = bool(declaration.search(content))
        else:
            may_define = CRD_KIND.encode() in content or b"properties" in content
            is_about = may_define and any(name.encode() in content for name in fresh)
        if is_about and not PurePosixPath(path).is_relative_to(inner):
            found.add(_former_path(PurePosixPath(path), revision.top, inner))
    return sorted(found)


def _former_path(path: PurePosixPath, top: Path, inner: str) -> str:
    """The folder that `inner` has taken the place of, going by where the file is now."""
    for folder in reversed(path.parents):
        if (top / inner / path.relative_to(folder)).is_file() and not (top / folder).exists():
            return str(folder)
    is_package = path.name.endswith(MODEL_SUFFIXES) and not (top / inner).is_file()
    is_gone = not (top / path.parent).exists() and (top / inner).is_dir()
    return str(path.parent if is_package or is_gone else path)


def _joined(first: Side, second: Side) -> Side:
    own = set(first.kinds)

    def of(kind: Kind) -> Side:
        return first if kind in own else second

    return Side(
        [*first.kinds, *second.kinds],
        [*first.findings, *second.findings],
        lambda kind, *place: of(kind).locate(kind, *place),
        [*first.inputs, *second.inputs],
        lambda kind: find(kind) if (find := of(kind).document_of) else None,
    )
