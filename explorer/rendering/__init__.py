"""Runs kustomize and helm for `--render`. Only commands import this, and never the server."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from explorer.rendering.programs import Programs
from schemas.apiserver.release import Release
from schemas.loaders import InputFile
from schemas.rendering import Rendered
from schemas.rendering.planning import rendered


def render(
    files: Sequence[InputFile], release: Release, is_excluded: Callable[[str], bool] | None = None
) -> Rendered:
    """Builds what starts among the files. An excluded file only tells what is a base."""
    programs = Programs()
    result = rendered(files, release, programs.run, is_excluded or (lambda _: False))
    return replace(result, answers_as=programs.versions())
