"""The exports: the patch table, the schema file for kustomize, samples and JSON Schemas."""

from functools import cached_property
from typing import Any

from rest_framework import serializers

from explorer.catalog.tables import export_sources, sources_with
from explorer.parameters.admission import WithSchemas
from explorer.parameters.base import flag, repeated, words
from explorer.parameters.files import Files
from explorer.parameters.merging import merge_keys
from schemas.exports import jobs
from schemas.exports import patch_table as tables
from schemas.exports.kustomize import KustomizeExport
from schemas.exports.sources import Source, releases


class _FromSources(WithSchemas):
    source = repeated("NAME or NAME@RELEASE.")  # type: ignore[assignment]
    kubernetes = repeated("X.Y: a built-in release of Kubernetes.")
    summary = flag("Answer with the findings, the account and any advice, in place of the file.")

    @cached_property
    def sources(self) -> list[Source]:
        given = self.validated_data
        names = [each.name for each in given["schema"]]
        return [
            *releases(given["kubernetes"], given.get("follow", "")),
            *export_sources(self.references, given.get("kind", "")),
            *([Source.of_files("schema", names, loaded)] if (loaded := self.given_schemas) else ()),
        ]


def _has_sources(attrs: dict[str, Any]) -> bool:
    return bool(attrs["schema"] or any(attrs["source"]) or any(attrs["kubernetes"]))


class KindsParameters(_FromSources):
    kind = words("A kind, or its plural or short name. Default: all.")
    all = flag("For a sample: every field, with comments.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (_has_sources(attrs) or attrs["kind"]):
            raise serializers.ValidationError("Give a source, a schema or a kind.")
        return super().validate(attrs)

    def chosen(self) -> jobs.Chosen:
        name, api_version = self.validated_data["kind"], self.validated_data["api_version"]
        return jobs.chosen_kinds(self.sources or sources_with(name), name, api_version)


class PatchTableParameters(_FromSources):
    api_version = None  # type: ignore[assignment]
    follow = words("X.Y: one more release, which decides where they differ. Default: the newest.")
    format = serializers.ChoiceField(list(tables.FORMATS), default="json")
    package = serializers.CharField(
        default=tables.DEFAULT_PACKAGE, max_length=100, help_text="The Go file's package."
    )
    list_kinds = flag("Also the List kinds and the API's envelopes.")
    all_markers = flag("False leaves out atomic lists and map types, which apply needs.", True)
    kustomize_refs = flag("Drop markers beside a $ref, as kustomize does.")
    verify = flag("Check every path against the full schemas, and answer with the summary.")
    table = Files(default=list, help_text="The text of a JSON table to verify, or an upload.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not (_has_sources(attrs) or attrs["follow"]):
            raise serializers.ValidationError("Give a source, a schema or a Kubernetes release.")
        if attrs["table"][1:]:
            raise serializers.ValidationError("table takes one file.")
        return super().validate(attrs)

    def export(self) -> tuple[tables.PatchTable, dict[str, Any]]:
        given = self.validated_data
        names = ("list_kinds", "all_markers", "kustomize_refs")
        options = tables.Options(**{name: given[name] for name in names})
        return jobs.table_export(self.sources, options, given["verify"], *given["table"])

    def text_of(self, table: tables.PatchTable) -> str:
        return table.text(self.validated_data["format"], self.validated_data["package"])


class KustomizeParameters(_FromSources):
    api_version = None  # type: ignore[assignment]
    merge_key = merge_keys()

    def export(self) -> tuple[KustomizeExport, dict[str, Any]]:
        return jobs.kustomize_file(self.sources, filter(None, self.validated_data["merge_key"]))
