from functools import cached_property
from typing import Any

from rest_framework import serializers

from explorer.catalog.checks import check_stored, stored_crds
from explorer.catalog.kinds import current_kinds, engine_kinds, kinds_in
from explorer.catalog.lookup import stored_kinds_for
from explorer.parameters.base import flag, report_format, words
from explorer.parameters.files import Files
from explorer.parameters.search import InCatalog
from schemas.apiserver.crd.check import check_files
from schemas.apiserver.crd.verdict import Checked
from schemas.dry_run.files import DryRun, dry_run_files
from schemas.dry_run.lookup import Schemas
from schemas.exports.selection import chosen_kinds
from schemas.findings import Finding, InputError
from schemas.kustomization import kustomized
from schemas.loaders import InputFile, Loaded, load
from schemas.loaders.codes import NOTHING_FOUND
from schemas.model import Kind

AS_FILES = "Uploads, a map of file names to their text, text, or an object."


class _WithInput(InCatalog):
    files = Files(default=list, help_text=AS_FILES)
    text = Files(default=list, help_text="YAML or JSON, in place of files.")
    format = report_format()
    strict = flag("Refuse unknown and repeated fields, as strict field validation does.", True)

    @property
    def input_files(self) -> list[InputFile]:
        return [*self.validated_data["files"], *self.validated_data["text"]]


class CheckParameters(_WithInput):
    kind = words("With source: only the CRD of this kind.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if bool(attrs["files"] or attrs["text"]) == any(attrs["source"]):
            raise self.refusal("Give files or text, or else a source.", "Choose a source.")
        return super().validate(attrs)

    @property
    def stored(self) -> list[Any]:
        given = self.validated_data
        return stored_crds(kinds_in(self.references, given["kind"], given["api_version"]))

    def check(self) -> Checked:
        strict = self.validated_data["strict"]
        if not self.references:
            files, findings = kustomized(self.input_files)
            return check_files(files, strict, findings)
        if not (rows := self.stored):
            raise InputError(NOTHING_FOUND.at(f"There is no CRD in {', '.join(self.references)}."))
        return check_stored(rows, strict)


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


class DryRunParameters(_WithInput, WithSchemas):
    api_version = None  # type: ignore[assignment]
    old = Files(default=list, help_text=f"The stored objects, to try an update. {AS_FILES}")

    def dry_run(self, always_catalog: bool = False) -> DryRun:
        given, schemas = self.validated_data, self.kinds_for(always_catalog)
        files, findings = kustomized(self.input_files)
        return dry_run_files(files, schemas, given["old"], given["strict"], findings)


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
