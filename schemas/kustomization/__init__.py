"""Applies kustomizations' patches to the CRDs among some files, as `kustomize build` does.

Upstream: sigs.k8s.io/kustomize/api/internal/target
"""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from schemas.findings import Finding, InputError
from schemas.loaders import InputFile, files_at
from schemas.loaders.archives import Unpacker
from schemas.loaders.kustomizations.files import NAMES, Beside, FileTree

__all__ = ["NAMES", "Beside", "kustomized", "on_disk", "with_archives_opened"]

_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz")


def kustomized(
    files: Iterable[InputFile], beside: Beside | None = None
) -> tuple[list[InputFile], list[Finding]]:
    """Returns the files with their CRDs patched, and without the patch files.

    A patched CRD keeps its file's name, and each of its keys stays on its line. `beside` finds
    what a kustomization names outside the files. Where there is no kustomization, only archives
    are read.
    """
    opened = with_archives_opened(files)
    if not any(map(_is_kustomization, opened)):
        return opened, []
    from schemas.kustomization.patched_files import patched_files

    return patched_files(FileTree(opened, beside))


def with_archives_opened(files: Iterable[InputFile]) -> list[InputFile]:
    """The files, with the members of each archive that holds a kustomization in its place."""
    unpacker = Unpacker()
    return [member for file in files for member in _opened(file, unpacker)]


def on_disk(name: str) -> InputFile | None:
    """Finds a file that a kustomization names. For a command's paths, never uploads or clones."""
    with suppress(OSError, ValueError):
        if Path(name).is_file():
            return files_at([Path(name)])[0]
    return None


def _is_kustomization(file: InputFile) -> bool:
    return posixpath.basename(file.name) in NAMES


def _opened(file: InputFile, unpacker: Unpacker) -> list[InputFile]:
    """Unpacks an archive that holds a kustomization. The loader reports a broken one."""
    if file.name.lower().endswith(_ARCHIVES):
        with suppress(InputError):
            members = unpacker.unpack(file.name, file.read())
            if any(map(_is_kustomization, members)):
                return members
    return [file]
