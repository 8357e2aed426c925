"""The check job: whether the API server accepts each CRD."""

from dataclasses import dataclass
from typing import Annotated

from explorer.services.catalog import Catalog, StoredCheck
from explorer.services.kubernetes import ReleasesRequest
from explorer.services.options import Files, Option, Texts, bad_argument
from explorer.services.schemas import FilesRequest
from explorer.services.strictness import STRICT
from schemas.check.crds import check_files
from schemas.check.verdict import Checked
from schemas.findings import InputError
from schemas.loaders.codes import NOTHING_FOUND

_ALL = slice(None)


@dataclass(frozen=True, kw_only=True)
class CheckRequest(ReleasesRequest, FilesRequest):
    """CRDs to check, in files or in the catalog."""

    files: Annotated[Files, Option("The CRDs.")] = ()
    source: Annotated[Texts, Option("Check the CRDs of an imported source.", "NAME[@RELEASE]")] = ()
    kind: Annotated[str, Option("With a source: only the CRD of this kind.")] = ""
    api_version: Annotated[
        str, Option("With a source: only the CRDs that have this version.", "[GROUP/]VERSION")
    ] = ""
    old: Annotated[
        Files, Option("The CRDs that are installed, to judge these as their updates.", "FILE")
    ] = ()
    strict: Annotated[bool, STRICT] = True

    def __post_init__(self) -> None:
        if bool(self.files) == bool(self.source):
            raise bad_argument("Give files, or else a source.")


def check(request: CheckRequest, catalog: Catalog, part: slice = _ALL) -> Checked:
    """Gives the verdict on each CRD. `part` chooses one page of a source's CRDs."""
    if request.files:
        files, findings = request.patched(request.files)
        return check_files(files, request.strict, findings, request.releases, request.old or None)
    chosen = request.source, request.kind, request.api_version
    checked = catalog.check(
        StoredCheck(*chosen, request.strict, request.releases, request.old), part
    )
    if not checked.results:
        raise InputError(NOTHING_FOUND.at(f"There is no CRD in {', '.join(request.source)}."))
    return checked
