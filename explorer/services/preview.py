"""The preview job: the CRDs that Go types or Python models generate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, get_args

from explorer.services.generator import GeneratorRequest
from explorer.services.options import Files, Option, bad_argument
from schemas.codes import BAD_ARGUMENT
from schemas.findings import Edit, Fix, InputError
from schemas.fixes import apply_fix
from schemas.generators import preview as generator
from schemas.generators.declarations import Language
from schemas.generators.preview import Preview, PreviewOptions
from schemas.generators.project_build import ProjectBuild, find_build
from schemas.generators.proving import refuse_if_harmful
from schemas.generators.sources import split_on_disk
from schemas.generators.verdicts import judged, with_verdicts


@dataclass(frozen=True, kw_only=True)
class PreviewRequest(GeneratorRequest):
    """Source code, and the generator's options."""

    files: Annotated[Files, Option("The source, which may be in archives.")] = ()
    # In place of `files`: on the user's disk, where imports are found as the go command finds them.
    paths: Sequence[Path] = ()
    language: Annotated[
        Language | None, Option("Default: by the files' names.", choices=get_args(Language))
    ] = None

    def __post_init__(self) -> None:
        if not (self.files or self.paths):
            raise bad_argument("Give at least one file.")

    @cached_property
    def texts(self) -> dict[str, str]:
        """The source in `files`, unpacked and decoded, by file name."""
        from schemas.generators.unpacking import source_texts

        return source_texts(self.files)


def preview(request: PreviewRequest, build: ProjectBuild | None = None) -> Preview:
    """Generates the CRDs, and gives the API server's verdict on them. The source is never run.

    The project's `build` gives the options that the request leaves out.
    """
    if build is None:
        return with_verdicts(_generated(request, request.preview_options()))
    options, sources = build.applied_to(request.preview_options(), request.explicit_options())
    result = with_verdicts(_generated(request, options))
    return replace(result, findings=[*result.findings, *sources])


def build_for(request: PreviewRequest) -> ProjectBuild | None:
    """The build of the project that holds the request's paths, if they are to be read as Go."""
    if request.language == "python" or not (build := find_build(request.paths)):
        return None
    named, found = split_on_disk(path for path in request.paths if path.exists())
    return build if any(name.endswith(".go") for name in (*named, *found)) else None


def fixed_files(request: PreviewRequest, edits: tuple[Edit, ...]) -> dict[str, str]:
    """The source with the edits of one of its fixes, which are refused if they bring an error."""
    refuse_if_harmful(edits, judged(_generated(request, request.preview_options())), judged)
    return apply_fix(request.texts, Fix("", edits))


def _generated(request: PreviewRequest, options: PreviewOptions) -> Preview:
    """Source that gives no CRD is an answer, with findings. Only bad options are refused."""
    source = request.paths or request.texts
    try:
        return generator.generate(generator.PreviewRequest(source, request.language, options))
    except InputError as refusal:
        if any(finding.code is BAD_ARGUMENT for finding in refusal.findings):
            raise
        return Preview(
            findings=list(refusal.findings), syntax_error=True, kubernetes=options.kubernetes
        )
