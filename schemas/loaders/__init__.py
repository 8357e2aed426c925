"""Reads kinds from files, in any of the formats that people keep schemas in."""

from functools import cache

from schemas.builtin.releases import DEFAULT_RELEASE, release_document, release_name
from schemas.loaders.batch import Batch, Progress, load
from schemas.loaders.disk import files_at
from schemas.loaders.files import InputFile, Loaded
from schemas.model import Kind

__all__ = [
    "Batch",
    "InputFile",
    "Loaded",
    "Progress",
    "default_kinds",
    "files_at",
    "kubernetes_file",
    "load",
    "release_kinds",
]


def kubernetes_file(release: str) -> InputFile:
    """A built-in Kubernetes release, as a file to load or import."""
    return InputFile.of(f"kubernetes-{release_name(release)}.json", release_document(release))


@cache
def release_kinds(release: str) -> tuple[Kind, ...]:
    """Kubernetes' own kinds, as a release such as "1.34" has them."""
    return tuple(load([kubernetes_file(release)], expands=False).kinds)


def default_kinds() -> tuple[Kind, ...]:
    """Kubernetes' own kinds, as the default release has them."""
    return release_kinds(DEFAULT_RELEASE)
