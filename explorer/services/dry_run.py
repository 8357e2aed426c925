"""The dry run job, and how it and the merge find each object's kind."""

from dataclasses import dataclass
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.check import STRICT
from explorer.services.options import Files, Option
from explorer.services.schemas import SchemasRequest
from schemas.dry_run.files import DryRun, dry_run_files
from schemas.dry_run.lookup import Schemas


@dataclass(frozen=True, kw_only=True)
class ObjectsRequest(SchemasRequest):
    """A request whose objects are judged by SCHEMAS, or else by Kubernetes' own kinds."""

    all_sources: Annotated[
        bool, Option("Where no source is named, look in every source of the catalog.")
    ] = False

    def schemas(self, catalog: Catalog) -> Schemas:
        """Finds a kind in the `schema` files, and then in the sources."""
        loaded = self.load_schema()
        uses_catalog = self.source or self.all_sources
        return Schemas(loaded, catalog.kinds_for(self.source) if uses_catalog else None)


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
