"""The preview job: the CRDs that Go types or Python models generate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, get_args

from explorer.services.options import Files, Option, Request, bad_argument
from schemas.codes import BAD_ARGUMENT
from schemas.documents import decode
from schemas.findings import Edit, Fix, InputError
from schemas.fixes import apply_fix
from schemas.generators import preview as generator
from schemas.generators.declarations import Language
from schemas.generators.options import PreviewOptions
from schemas.generators.preview import Preview
from schemas.generators.proving import refuse_if_harmful
from schemas.generators.releases import DEFAULT_RELEASE, VERSIONS
from schemas.generators.unpacking import source_texts
from schemas.generators.verdicts import judged, with_verdicts


@dataclass(frozen=True, kw_only=True)
class PreviewRequest(Request):
    """Source code, and the generator's options."""

    files: Annotated[Files, Option("The source, which may be in archives.")] = ()
    # In place of `files`: on the user's disk, where imports are found as the go command finds them.
    paths: Sequence[Path] = ()
    language: Annotated[
        Language | None, Option("Default: by the files' names.", choices=get_args(Language))
    ] = None
    controller_gen: Annotated[
        str,
        Option(f"The release to follow: {', '.join(VERSIONS)}. Default: {DEFAULT_RELEASE}.", "X.Y"),
    ] = ""
    group: Annotated[
        str,
        Option(
            "GROUP or GROUP/VERSION, in place of what the source says.",
            "GROUP[/VERSION]",
            label="API group",
            placeholder="as the source says",
        ),
    ] = ""
    max_description_length: Annotated[
        int | None,
        Option(
            "Cuts descriptions; 0 removes them.",
            label="Longest description",
            placeholder="no limit",
        ),
    ] = None
    embedded_metadata: Annotated[
        bool,
        Option(
            "Give nested ObjectMeta its labels, annotations and name.",
            label="Generate embedded metadata",
        ),
    ] = False
    allow_floats: Annotated[
        bool, Option("Allow Go's float types, as allowDangerousTypes does.", label="Allow floats")
    ] = False
    ignore_unexported_fields: Annotated[
        bool, Option("Skip Go fields that are not exported.", label="Ignore unexported fields")
    ] = False
    patch: Annotated[Files, Option("JSON patches or merge patches for the CRDs.", "FILE")] = ()

    def __post_init__(self) -> None:
        if not (self.files or self.paths):
            raise bad_argument("Give at least one file.")

    @cached_property
    def texts(self) -> dict[str, str]:
        """The source in `files`, unpacked and decoded, by file name."""
        return source_texts(self.files)


def preview(request: PreviewRequest) -> Preview:
    """Generates the CRDs, and gives the API server's verdict on them. The source is never run."""
    return with_verdicts(_generated(request))


def fixed_files(request: PreviewRequest, edits: tuple[Edit, ...]) -> dict[str, str]:
    """The source with the edits of one of its fixes, which are refused if they bring an error."""
    refuse_if_harmful(edits, judged(_generated(request)), judged)
    return apply_fix(request.texts, Fix("", edits))


def _generated(request: PreviewRequest) -> Preview:
    """Source that gives no CRD is an answer, with findings. Only bad options are refused."""
    options = PreviewOptions(
        controller_gen=request.controller_gen or DEFAULT_RELEASE,
        group=request.group or None,
        embedded_metadata=request.embedded_metadata,
        max_description_length=request.max_description_length,
        allow_floats=request.allow_floats,
        ignore_unexported_fields=request.ignore_unexported_fields,
        patches=tuple((file.name, decode(file.read(), file.name)) for file in request.patch),
    )
    source = request.paths or request.texts
    try:
        return generator.generate(generator.PreviewRequest(source, request.language, options))
    except InputError as refusal:
        if any(finding.code is BAD_ARGUMENT for finding in refusal.findings):
            raise
        return Preview(findings=list(refusal.findings), syntax_error=True)
