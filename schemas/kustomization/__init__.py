"""Applies the patches of the kustomizations among some files to the CRDs among them."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from schemas.findings import Finding, InputError
from schemas.kustomization.folders import NAMES, Beside, Folders
from schemas.loaders import InputFile, files_at
from schemas.loaders.archives import Unpacker

__all__ = ["NAMES", "Beside", "kustomized", "on_disk"]

_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz")


def kustomized(
    files: Iterable[InputFile], beside: Beside | None = None
) -> tuple[list[InputFile], list[Finding]]:
    """The files with their CRDs as `kustomize build` patches them, and without those patches.

    A patched CRD keeps its file's name, and each of its keys stays on its line. `beside` finds
    what a kustomization names outside the files. Where there is no kustomization, only archives
    are read.
    """
    unpacker = Unpacker()
    opened = [member for file in files for member in _opened(file, unpacker)]
    if not any(map(_is_kustomization, opened)):
        return opened, []
    from schemas.kustomization.results import built_files

    return built_files(Folders(opened, beside))


def on_disk(name: str) -> InputFile | None:
    """A `Beside` for paths that the user of a command named. Never for uploads or clones."""
    with suppress(OSError, ValueError):
        if Path(name).is_file():
            return files_at([Path(name)])[0]
    return None


def _is_kustomization(file: InputFile) -> bool:
    return posixpath.basename(file.name) in NAMES


def _opened(file: InputFile, unpacker: Unpacker) -> list[InputFile]:
    """An archive's members if a kustomization is among them. Its faults are left to the loader."""
    if file.name.lower().endswith(_ARCHIVES):
        with suppress(InputError):
            members = unpacker.unpack(file.name, file.read())
            if any(map(_is_kustomization, members)):
                return members
    return [file]
