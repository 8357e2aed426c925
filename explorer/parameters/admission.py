from functools import cached_property
from typing import Any

from rest_framework import serializers

from explorer.catalog.kinds import current_kinds, engine_kinds
from explorer.catalog.lookup import stored_kinds_for
from explorer.parameters.base import flag, words
from explorer.parameters.files import Files
from explorer.parameters.search import InCatalog
from schemas.dry_run.lookup import Schemas
from schemas.exports.selection import chosen_kinds
from schemas.findings import Finding
from schemas.kustomization import kustomized
from schemas.loaders import Loaded, load
from schemas.model import Kind

AS_FILES = "Uploads, a map of file names to their text, text, or an object."


class WithSchemas(InCatalog):
    schema = Files(default=list, help_text=f"Schemas, which come before any source. {AS_FILES}")

    @cached_property
    def _loaded(self) -> Loaded | None:
        if not self.validated_data["schema"]:
            return None
        files, findings = kustomized(self.validated_data["schema"])
        loaded = load(files)
        return Loaded(loaded.kinds, findings + loaded.findings)

    @cached_property
    def given_schemas(self) -> Loaded | None:
        return self._loaded and self._loaded.without_notes()

    @property
    def schema_findings(self) -> list[Finding]:
        return self.given_schemas.findings if self.given_schemas else []

    def defines(self, kind: Kind | None) -> bool:
        return bool(self.given_schemas and kind in self.given_schemas.kinds)

    def kinds_for(self, always_catalog: bool = False) -> Schemas:
        """Given schemas stand alone, unless a source is named too."""
        loaded = self._loaded
        uses_catalog = always_catalog or self.references or not loaded
        stored = stored_kinds_for(self.references) if uses_catalog else None
        return Schemas(loaded or Loaded(), stored)


class ExportParameters(WithSchemas):
    kind = words("A kind, or its plural or short name. Default: all.")
    all = flag("For a sample: every field, with comments.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (attrs["schema"] or any(attrs["source"]) or attrs["kind"]):
            raise serializers.ValidationError("Give a source, a schema or a kind.")
        return super().validate(attrs)

    def kinds(self) -> list[Kind]:
        name, loaded = self.validated_data["kind"], self.given_schemas
        kinds = loaded.kinds if loaded else engine_kinds(current_kinds(self.references, name))
        return chosen_kinds(kinds, name, self.validated_data["api_version"])
