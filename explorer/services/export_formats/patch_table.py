"""`export patch-table`."""

from dataclasses import dataclass
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.export_formats.base import Exported, ExportFile, ExportRequest
from explorer.services.kubernetes import RELEASE
from explorer.services.options import Files, Option, bad_argument
from schemas.exports import patch_table as tables
from schemas.exports.patch_table.source_code import DEFAULT_PACKAGE
from schemas.exports.patch_table.table import FORMATS
from schemas.exports.sources import crd_errors, require_kinds, with_coverage

_FOLLOW = Option(
    "One more release, which decides where they differ. Default: the newest.",
    RELEASE,
    label="Where they differ, follow",
    placeholder="the newest",
)
_FORMAT = Option("Default: json, or by the suffix of -o.", choices=tuple(FORMATS), label="Format")
_ALL_MARKERS = Option(
    "Without atomic lists and map types the table is smaller, but wrong for apply.",
    label="Leave out atomic lists and map types, which server-side apply needs",
)
_TABLE = Option("Verify this JSON table instead of making one.", "FILE", label="A table to verify")


@dataclass(frozen=True, kw_only=True)
class PatchTableRequest(ExportRequest):
    """How lists merge, as a small JSON, Go or Python file.

    Several releases, sources and paths are united, and their conflicts reported.
    """

    title = "Patch table"
    media_types = ("text/plain",)
    inputs = (*ExportRequest.inputs, "follow")

    follow: Annotated[str, _FOLLOW] = ""
    format: Annotated[str, _FORMAT] = ""
    package: Annotated[str, Option("The Go file's package.", label="Go package")] = DEFAULT_PACKAGE
    list_kinds: Annotated[bool, Option("Also the List kinds and the API's envelopes.")] = False
    all_markers: Annotated[bool, _ALL_MARKERS] = True
    kustomize_refs: Annotated[bool, Option("Drop markers beside a $ref, like kustomize.")] = False
    verify: Annotated[bool, Option("Verify every path against the full schemas.")] = False
    table: Annotated[Files, _TABLE] = ()

    def __post_init__(self) -> None:
        if self.table[1:]:
            raise bad_argument("table takes one file.")

    def check_command_options(self) -> None:
        # The API and the page take a format beside a table, and answer with the report.
        if self.table and (self.format or self.output_name is not None):
            raise bad_argument("--table verifies a file, so it takes no -o or --format.")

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
        output = self.output_name or ""
        by_suffix = (name for name, suffix in FORMATS.items() if output.endswith(suffix))
        form = self.format or next(by_suffix, "json")
        text, is_json = made.text(form, self.package), form == "json"
        file = ExportFile(
            f"patch_table{FORMATS[form]}",
            f"{'application/json' if is_json else 'text/plain'}; charset=utf-8",
            text.encode,
            None if is_json else lambda: {"format": form, "text": text} | report,
        )
        notes.append("As JSON, {before:,} bytes of schemas became {after:,}.".format(**made.sizes))
        return Exported(report, file, notes=notes, is_check=is_check)


FORMAT = PatchTableRequest
