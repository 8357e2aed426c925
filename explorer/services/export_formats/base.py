"""The requests that export formats extend, and the result that they all give."""

import io
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, ClassVar

from explorer.services.catalog import Catalog
from explorer.services.kubernetes import RELEASE, packaged_releases
from explorer.services.options import Files, Option, Texts
from explorer.services.schemas import SchemasRequest
from schemas.builtin.releases import DEFAULT_RELEASE
from schemas.exports.sources import Source, releases, served_kinds, with_coverage
from schemas.findings import Finding, FindingJson
from schemas.json_types import JsonObject, JsonValue
from schemas.loaders import Loaded, load
from schemas.model import Kind
from schemas.reports import findings_in
from schemas.words import first_few

_KUBERNETES = Option(
    "A built-in release, several as 1.30,1.34, a range as 1.31-1.36, or all.",
    RELEASE,
    label="Kubernetes",
)


@dataclass(frozen=True)
class ExportFile:
    """A file of an export. Its content is made only if it is wanted."""

    name: str
    media_type: str
    content: Callable[[], bytes]
    # For a file that is not JSON: what `--json` prints in its place.
    as_json: Callable[[], JsonValue] | None = None
    # Whether the export works as well with a file of the user's own in its place.
    is_optional: bool = False

    @property
    def base_name(self) -> str:
        """Its name without its folders, for a download."""
        return self.name.rpartition("/")[2]


@dataclass(frozen=True)
class Exported:
    """An export's files, and its report. No face gives out the files if the report fails."""

    # From `with_coverage`: `findings`, `coverage` and `passed`, with the format's own keys.
    report: JsonObject
    # The export as one file, if it can be one.
    file: ExportFile | None = None
    # The export as a folder, if it can be one, and that folder's name.
    folder: Sequence[ExportFile] = ()
    folder_name: str = "export"
    # Lines that the command prints for people.
    notes: Sequence[str] = ()
    # Whether a check was asked for, so that the API answers with the report.
    is_check: bool = False
    # The errors, among the report's findings, about option values that were left out.
    left_out: Sequence[Finding] = ()
    # For an export that is always a folder of text files: the one that a page shows.
    main_file: ExportFile | None = None
    # For files that users edit: where the command keeps their checksums, above them all.
    record_name: str = ""

    @property
    def findings(self) -> list[FindingJson]:
        """The report's findings."""
        return findings_in(self.report)

    @property
    def download(self) -> ExportFile | None:
        """The one file, or else the folder as a zip."""
        if self.file or not self.folder:
            return self.file
        return ExportFile(f"{self.folder_name}.zip", "application/zip", self._zipped)

    def _zipped(self) -> bytes:
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in self.folder:
                archive.writestr(file.name, file.content())
        return content.getvalue()


@dataclass(frozen=True, kw_only=True)
class ExportRequest(SchemasRequest, ABC):
    """A format is a subclass: its docstring is the help, and its fields are the options."""

    # On the pages' tab.
    title: ClassVar[str]
    # Of its files, for the API's OpenAPI document.
    media_types: ClassVar[Sequence[str]]
    # The options of which a request needs at least one.
    inputs: ClassVar[Sequence[str]] = ("schema", "source", "kubernetes")
    # The query with which its page opens, and that the API's docs offer.
    example: ClassVar[Mapping[str, str | list[str]]] = {"kubernetes": [DEFAULT_RELEASE]}

    kubernetes: Annotated[Texts, _KUBERNETES] = ()
    # Only the command sets these: the name that -o ends in, and the files of each --schema path.
    output_name: str | None = None
    schema_paths: Mapping[str, Files] = field(default_factory=dict)

    @abstractmethod
    def run(self, catalog: Catalog) -> Exported:
        """Makes the export. Raises `InputError` for input that cannot be worked on."""

    def check_command_options(self) -> None:
        """Raises `InputError` for options that the command would have to ignore."""

    @property
    def lacks_input(self) -> bool:
        """Whether there is nothing to export from."""
        given = self.schema_paths or any(getattr(self, name) for name in self.inputs)
        return bool(self.inputs) and not given

    def sources(self, catalog: Catalog, follow: str = "") -> list[Source]:
        """A source for each release, each source of the catalog, and each path of `schema`."""
        paths = [self._file_source([path], files) for path, files in self.schema_paths.items()]
        return [*self._named_sources(catalog, follow=follow), *(paths or self._files())]

    def _named_sources(self, catalog: Catalog, kind: str = "", follow: str = "") -> list[Source]:
        builtin = releases(packaged_releases(self.kubernetes), follow)
        return builtin + (catalog.export_sources(self.source, kind) if self.source else [])

    def _files(self) -> list[Source]:
        names = list(self.schema_paths) or [file.name for file in self.schema]
        return [self._file_source(names, self.schema)] if names else []

    def _file_source(self, names: Sequence[str], files: Files) -> Source:
        patched, findings = self.patched(files)
        loaded = load(patched)
        every = Loaded(loaded.kinds, findings + loaded.findings).without_notes()
        return Source(first_few(names), every.kinds, files=names, findings=every.findings)


@dataclass(frozen=True, kw_only=True)
class KindsRequest(ExportRequest):
    """The request of a format that writes something for each chosen kind."""

    inputs = (*ExportRequest.inputs, "kind")
    example = {"kind": "Deployment"}

    kind: Annotated[str, Option("A kind, plural or short name. Default: all.", label="Kind")] = ""
    api_version: Annotated[str, Option("Only this one.", "[GROUP/]VERSION", label="Version")] = ""
    all_sources: Annotated[bool, Option("Given only a kind, look in the whole catalog.")] = False

    def chosen_sources(self, catalog: Catalog) -> list[Source]:
        """The sources in which the kinds are looked for."""
        sources = self._named_sources(catalog, self.kind) + self._files()
        if self.all_sources and not sources:
            sources = catalog.sources_with(self.kind)
        return sources

    def kinds(self, catalog: Catalog) -> tuple[list[Kind], JsonObject]:
        """The chosen kinds' served versions, and the report on them."""
        sources = self.chosen_sources(catalog)
        kinds, findings = served_kinds(sources, self.kind, self.api_version)
        return kinds, with_coverage({}, sources, kinds, findings)
