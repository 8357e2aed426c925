"""The merge job for kustomizations: what their patches drop without naming it."""

import os
from pathlib import Path

from explorer.services.options import Files, Texts
from schemas.dry_run.lookup import Schemas
from schemas.kustomization import with_archives_opened
from schemas.loaders import InputFile
from schemas.loaders.kustomizations.files import Beside, FileTree
from schemas.overlays.following import Following
from schemas.overlays.report import Report
from schemas.rendering.disk import Disk
from schemas.repository.excluding import excluding_glob


def follow(
    files: Files,
    beside: Beside | None,
    schemas: Schemas,
    *,
    is_restricted: bool,
    exclude: Texts = (),
    with_objects: bool = False,
) -> Report:
    """Only the command gives `beside`. Without it, nothing but the files is read."""
    opened = with_archives_opened(files)
    if beside is None or opened != list(files):
        tree, folders = FileTree(opened, None), None
    else:
        tree = FileTree(opened, _within_repository(files, beside), os.path.realpath)
        folders = Disk(files)
    following = Following(tree, folders, is_restricted, lambda x: bool(excluding_glob(x, exclude)))
    return Report(tree, following, schemas, with_objects)


def _within_repository(files: Files, beside: Beside) -> Beside:
    """Where the files are in a git repository, no path or link leads out of it."""
    folders = {Path(os.path.realpath(Path(file.name).parent)) for file in files}
    above = {each for folder in folders for each in (folder, *folder.parents)}
    tops = [each for each in above if (each / ".git").exists()]

    def found(path: str) -> InputFile | None:
        file = beside(path)
        return (
            file
            if file and (not tops or any(map(Path(path).resolve().is_relative_to, tops)))
            else None
        )

    return found
