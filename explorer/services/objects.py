"""What the jobs on objects share: how each object's kind is found."""

from dataclasses import dataclass
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.options import Option
from explorer.services.schemas import SchemasRequest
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
