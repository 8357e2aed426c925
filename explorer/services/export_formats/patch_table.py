"""`export patch-table`."""

from dataclasses import dataclass
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.export_formats.base import RELEASE, Exported, ExportFile, ExportRequest
from explorer.services.options import Files, Option, bad_argument
from schemas.exports import patch_table as tables
from schemas.exports.sources import crd_errors, require_kinds, with_coverage


@dataclass(frozen=True, kw_only=True)
class PatchTableRequest(ExportRequest):
    """How lists merge, as a small JSON, Go or Python file.

    Several releases, sources and paths are united, and their conflicts reported.
    """

    title = "Patch table"
    media_types = ("text/plain",)
    inputs = (*ExportRequest.inputs, "follow")

    follow: Annotated[
        str,
        Option(
            "One more release, which decides where they differ. Default: the newest.",
            RELEASE,
            label="Where they differ, follow",
            placeholder="the newest",
        ),
    ] = ""
    format: Annotated[
        str,
        Option(
            "Default: json, or in the command by the suffix of -o.",
            choices=tuple(tables.FORMATS),
            label="Format",
        ),
    ] = ""
    package: Annotated[str, Option("The Go file's package.", label="Go package")] = (
        tables.DEFAULT_PACKAGE
    )
    list_kinds: Annotated[bool, Option("Also the List kinds and the API's envelopes.")] = False
    all_markers: Annotated[
        bool,
        Option(
            "Without atomic lists and map types the table is smaller, but wrong for apply.",
            label="Leave out atomic lists and map types, which server-side apply needs",
        ),
    ] = True
    kustomize_refs: Annotated[bool, Option("Drop markers beside a $ref, as kustomize does.")] = (
        False
    )
    verify: Annotated[bool, Option("Verify every path against the full schemas.")] = False
    table: Annotated[
        Files,
        Option("Verify this JSON table instead of making one.", "FILE", label="A table to verify"),
    ] = ()

    def __post_init__(self) -> None:
        if self.table[1:]:
            raise bad_argument("table takes one file.")
        if self.table and self.output_name is not None:
            raise bad_argument("--table verifies a file, so it takes no -o.")

    def run(self, catalog: Catalog) -> Exported:
        sources = self.sources(catalog, self.follow)
        require_kinds(sources)
        options = tables.Options(self.list_kinds, self.all_markers, self.kustomize_refs)
        made = tables.patch_table(sources, options)
        kinds = [kind for source in made.sources for kind in source.kinds if options.covers(kind)]
        summary, findings, notes = made.summary(), crd_errors(kinds), []
        if is_check := self.verify or bool(self.table):
            given = self.table[0] if self.table else None
            table = tables.read_table(given.read(), given.name) if given else made.document
            checked = tables.verify(table, sources, options, given.name if given else None)
            summary, findings = checked.to_json() | summary, findings + checked.findings
            if checked.passed:
                notes.append(f"Verified {checked.fields:,} fields of {checked.kinds:,} kinds.")
        report = with_coverage(summary, sources, kinds, findings)
        if self.table:
            return Exported(report, notes=notes, is_check=True)
        form = self.format or tables.format_for(self.output_name or "")
        text, is_json = made.text(form, self.package), form == "json"
        file = ExportFile(
            f"patch_table{tables.FORMATS[form]}",
            f"{'application/json' if is_json else 'text/plain'}; charset=utf-8",
            text.encode,
            None if is_json else lambda: {"format": form, "text": text} | report,
        )
        notes.append("As JSON, {before:,} bytes of schemas became {after:,}.".format(**made.sizes))
        return Exported(report, file, notes=notes, is_check=is_check)


FORMAT = PatchTableRequest
