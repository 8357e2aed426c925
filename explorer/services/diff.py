"""The diff job: what changed between two versions of an API, and what it breaks."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

from explorer.services.catalog import Catalog
from explorer.services.generator import GeneratorRequest
from explorer.services.options import Files, Option, Texts, bad_argument
from schemas.builtin.releases import is_release_name
from schemas.codes import BAD_ARGUMENT
from schemas.diff.accepted_changes import read_accepted
from schemas.diff.changes import GATES, Comparison
from schemas.diff.comparing import FILTERS, CompareOptions, compare
from schemas.diff.side_files import side_of_files
from schemas.diff.sides import Side
from schemas.findings import Finding, InputError
from schemas.kustomization import Beside

if TYPE_CHECKING:
    from schemas.diff.upgrade import Manifests
    from schemas.rendering import Renderer

# `NAME[@RELEASE]` in the catalog or a Kubernetes release such as `1.34`; files of schemas or of Go
# or Python models; or a side that the command has read from a folder or a git revision.
GivenSide = str | Files | Side

_GATE = Option(
    "What fails: any breaking change, or only manifests that would be refused, pruned or stored "
    "otherwise.",
    choices=GATES,
)


@dataclass(frozen=True, kw_only=True)
class DiffRequest(GeneratorRequest):
    """Two sides to compare, or two versions of each kind on one side.

    The generator's options apply to each side that is Go or Python.
    """

    old: GivenSide = ()
    new: GivenSide = ()
    versions: Annotated[
        Texts, Option("The old version and the new, to compare those of each kind.", most=2)
    ] = ()
    kind: Annotated[str, Option("Compare this kind alone.")] = ""
    only: Annotated[
        Texts, Option("Keep the breaking changes, or those of a category.", choices=FILTERS)
    ] = ()
    accept: Annotated[
        Files,
        Option("The breaking changes that are meant, as the format `accept` has them.", "FILE"),
    ] = ()
    manifests: Annotated[Files, Option("Say which of these are refused or changed.", "PATH")] = ()
    exclude: Annotated[Texts, Option("Leave out the manifests that match.", "GLOB")] = ()
    gate: Annotated[str, _GATE] = GATES[0]
    examples: Annotated[bool, Option("Prove breaking changes with example objects.")] = False
    descriptions: Annotated[bool, Option("List changed descriptions too.")] = False

    def __post_init__(self) -> None:
        if len(self.versions) == 1:
            raise bad_argument("Give two versions, the old and the new.")
        if self.gate == "manifests" and not self.manifests:
            raise bad_argument("The gate on manifests needs manifests.")
        if self.gate == "manifests" and self.versions:
            raise bad_argument("The gate on manifests is for two sides, and not for two versions.")


class SideError(InputError):
    """Files that cannot be compared, with the name of their side: `old` or `new`."""

    def __init__(self, side: str, *findings: Finding) -> None:
        # The two sides' files may have the same names, or none.
        told = (replace(each, message=f"On the {side} side: {each.message}") for each in findings)
        super().__init__(*told)
        self.side = side


def diff(
    request: DiffRequest,
    catalog: Catalog,
    with_lines: bool = True,
    beside: Beside | None = None,
    render: "Renderer | None" = None,
) -> Comparison:
    """Compares the two sides. Finding each change's line takes a second pass over its file.

    Only the command gives `beside` and `render`, which read the disk and run programs.
    """
    if not (request.old and (request.new or request.versions)):
        raise bad_argument("Give old and new, or old and two versions.")
    options = CompareOptions(
        kind=request.kind,
        versions=request.versions,
        only=request.only,
        accepted=read_accepted(request.accept),
        descriptions=request.descriptions,
        examples=request.examples,
        manifests=_manifests(request, beside, render),
        gate=request.gate,
        lines=with_lines,
        releases=request.releases,
    )
    old = read_side("old", request, catalog)
    return compare(old, read_side("new", request, catalog) if request.new else old, options)


def _manifests(
    request: DiffRequest, beside: Beside | None, render: "Renderer | None"
) -> "Manifests | None":
    if not request.manifests:
        return None
    from schemas.diff.upgrade import Manifests

    return Manifests(request.manifests, request.exclude, beside, render)


def read_side(name: str, request: DiffRequest, catalog: Catalog) -> Side:
    """Loads the request's `old` or `new` side."""
    given = request.old if name == "old" else request.new
    if isinstance(given, Side):
        return given
    if isinstance(given, str):
        return released_side(given, catalog)
    options = request.preview_options()
    try:
        return side_of_files(given, options)
    except InputError as refusal:
        if refusal.findings[0].code is BAD_ARGUMENT:
            raise
        raise SideError(name, *refusal.findings) from None


def released_side(reference: str, catalog: Catalog) -> Side:
    """Loads a release of Kubernetes, which needs no catalog, or else one in the catalog."""
    return Side.of_kubernetes(reference) if is_release_name(reference) else catalog.side(reference)
