"""The base of `review --base`: the same paths, where the branch began."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from explorer.cli.diff_base import base_revision, sides_since
from explorer.services.options import bad_argument
from schemas.findings import InputError
from schemas.generators.declarations import Language
from schemas.generators.options import PreviewOptions
from schemas.loaders import InputFile
from schemas.review.layout import SUFFIXES
from schemas.review.project import Excludes, Project, project_on_disk


@contextmanager
def project_at(
    base: str, paths: Sequence[Path], language: Language | None, excludes: Excludes | None
) -> Iterator[Project]:
    """A copy of the project, which lasts as long as the block."""
    revision = base_revision(base, paths[0])
    with revision.sources(SUFFIXES) as copy:
        start = f"{copy.as_posix()}/"

        def label(file: str | None) -> str | None:
            is_copy = file and file.startswith(start)
            return revision.label(file.removeprefix(start)) if file and is_copy else file

        def beside(name: str) -> InputFile | None:
            """A kustomization at the base may name only what the base has."""
            return project.beside(name) if project.beside and name.startswith(start) else None

        then = [copy / revision.inner_path(path.absolute()) for path in paths]
        for path, earlier in zip(paths, then, strict=True):
            if not earlier.exists() and _was_moved(base, path):
                raise bad_argument(
                    f"The API in {path} was elsewhere at {revision.name}. "
                    "Name a folder that holds both places."
                )

        def is_excluded(name: str) -> object:
            """By the name that the file has now."""
            pairs = zip(paths, then, strict=True)
            now = (x / Path(name).relative_to(y) for x, y in pairs if Path(name).is_relative_to(y))
            return excludes and any(excludes(each.as_posix()) for each in now)

        present = list(filter(os.path.exists, then))
        project = project_on_disk(present, language, is_excluded if excludes else None)
        yield replace(project, label=label, beside=beside)


def _was_moved(base: str, path: Path) -> bool:
    try:
        return bool(sides_since(base, str(path), PreviewOptions())[0].kinds)
    except InputError:
        # It holds no schema, as a folder of samples does not.
        return False
