"""The dry run job: what the API server would store of each manifest."""

from dataclasses import dataclass
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.check import STRICT
from explorer.services.objects import ObjectsRequest
from explorer.services.options import Files, Option
from schemas.dry_run.files import DryRun, dry_run_files


@dataclass(frozen=True, kw_only=True)
class DryRunRequest(ObjectsRequest):
    """Manifests to create, or to update stored objects with."""

    files: Annotated[Files, Option("The manifests.")] = ()
    old: Annotated[Files, Option("The stored objects, to try an update.", "FILE")] = ()
    strict: Annotated[bool, STRICT] = True


def dry_run(request: DryRunRequest, catalog: Catalog) -> DryRun:
    """Prunes, defaults and validates each object."""
    files, findings = request.patched(request.files)
    return dry_run_files(files, request.schemas(catalog), request.old, request.strict, findings)
