"""SCHEMAS, the files and sources in which a job looks for kinds. Files come before sources."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated

from explorer.services.options import Files, Option, Request, Texts
from schemas.findings import Finding
from schemas.kustomization import Beside, kustomized
from schemas.loaders import InputFile, Loaded, load


@dataclass(frozen=True, kw_only=True)
class FilesRequest(Request):
    """A request with files, among which a kustomization may patch the CRDs."""

    # Reads what a kustomization names outside the files. Only the command sets it.
    beside: Beside | None = None

    def patched(self, files: Files) -> tuple[list[InputFile], list[Finding]]:
        """The files, with their CRDs as the kustomizations among them patch them."""
        return kustomized(files, self.beside)


@dataclass(frozen=True, kw_only=True)
class SchemasRequest(FilesRequest):
    """A request that takes SCHEMAS."""

    schema: Annotated[Files, Option("Files of schemas, or folders. They come first.", "PATH")] = ()
    source: Annotated[
        Texts, Option("A source in the catalog: NAME or NAME@RELEASE.", "NAME[@RELEASE]")
    ] = ()

    def load_schema(self, wanted: Collection[str] | None = None, *, expands: bool = True) -> Loaded:
        """The kinds that the `schema` files define. The arguments are as for `loaders.load`."""
        if not self.schema:
            return Loaded()
        files, findings = self.patched(self.schema)
        loaded = load(files, expands, wanted)
        return Loaded(loaded.kinds, findings + loaded.findings)
