"""The fields job: the fields that match a query, in files or in the catalog."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

from explorer.services.catalog import Catalog, Row, Rows, StoredFields
from explorer.services.options import Option, Texts
from explorer.services.schemas import SchemasRequest
from schemas.findings import Finding
from schemas.index.query import FieldQuery, MarkerFilter, find_declarations, find_fields
from schemas.index.spreadsheet import DECLARATION_COLUMNS, FIELD_COLUMNS, csv_lines
from schemas.index.suggestions import suggestions_in
from schemas.index.verdicts import TERMS
from schemas.model import Kind

KIND = Option("A kind, or its plural or short name.", label="Kind")
API_VERSION = Option("GROUP/VERSION, or a version alone.", "[GROUP/]VERSION", label="API version")
AUXILIARY = Option(
    "Include List kinds and envelopes such as DeleteOptions.", label="List kinds and envelopes"
)
FACETS = "Add counts by marker, verdict, key, type, source and kind."


@dataclass(frozen=True, kw_only=True)
class FieldsRequest(SchemasRequest):
    """A query, every part of which must hold. With no SCHEMAS it is of the whole catalog."""

    search: Annotated[
        str,
        Option(
            "Words in a kind, apiVersion, path or description. The best match comes first.",
            label="Search",
        ),
    ] = ""
    kind: Annotated[str, KIND] = ""
    api_version: Annotated[str, API_VERSION] = ""
    marker: Annotated[
        Texts, Option("A marker that the field carries, as M or M=V.", "M[=V]", label="Marker")
    ] = ()
    implied: Annotated[
        Texts,
        Option("A marker that it inherits or has by default.", "M[=V]", label="Implied marker"),
    ] = ()
    merge: Annotated[
        Texts,
        Option(
            "A tool's verdict on a list or map, such as kustomize=replace, or that the tools "
            "(strategic, kustomize and apply) disagree.",
            "TOOL=VERDICT|disagree",
            TERMS,
            label="Merging",
            placeholder="any",
        ),
    ] = ()
    key: Annotated[str, Option("A merge key or list-map key.", label="Key")] = ""
    type: Annotated[str, Option("Such as array, object or int-or-string.", label="Type")] = ""
    path: Annotated[
        str, Option("An exact path, such as spec.containers[].ports.", label="Path")
    ] = ""
    auxiliary: Annotated[bool, AUXILIARY] = True
    declared: Annotated[
        bool, Option("A row for each declaration, not for each path.", label="Declarations")
    ] = False

    @property
    def query(self) -> FieldQuery:
        """The query as the engine and the catalog's index take it."""
        return FieldQuery(
            kind=self.kind,
            api_version=self.api_version,
            markers=tuple(map(MarkerFilter.parse, self.marker)),
            implied=tuple(map(MarkerFilter.parse, self.implied)),
            key=self.key,
            type=self.type,
            path=self.path,
            search=self.search,
            merge=tuple(self.merge),
        )


@dataclass(frozen=True)
class FoundFields:
    """The rows of the files and then those of the sources, which are read only when asked for."""

    in_files: list[Row]
    stored: Rows
    findings: list[Finding]
    are_declarations: bool
    # The search of the catalog, if there was one.
    search: StoredFields | None

    def __len__(self) -> int:
        return len(self.in_files) + len(self.stored)

    def __iter__(self) -> Iterator[Row]:
        return chain(self.in_files, self.stored)

    def __getitem__(self, part: slice) -> list[Row]:
        start, stop = (max(each - len(self.in_files), 0) for each in part.indices(len(self))[:2])
        return self.in_files[part] + self.stored[start:stop]

    def facets(self) -> dict[str, list[Row]]:
        """The facets of the catalog's fields. Files and declarations have none."""
        return {} if self.search is None or self.are_declarations else self.search.facets()

    def csv_lines(self) -> Iterator[str]:
        """Every row as CSV, below a header."""
        return csv_lines(self, DECLARATION_COLUMNS if self.are_declarations else FIELD_COLUMNS)


def fields(request: FieldsRequest, catalog: Catalog) -> FoundFields:
    """Finds the fields or declarations. Where there are none, its findings say what may be why."""
    query, search = request.query, None
    loaded = request.load_schema(expands=not request.declared).without_notes()
    kinds = [x for x in loaded.kinds if request.auxiliary or request.declared or not x.auxiliary]
    if request.declared:
        rows = find_declarations(kinds, query)
    else:
        matches, warnings = find_fields(kinds, query)
        rows = [field.to_json() for field in matches]
        loaded.findings += warnings
    stored: Rows = list[Row]()
    if request.source or not request.schema:
        search = catalog.search_fields(query, request.source, request.auxiliary)
        stored = search.declarations() if request.declared else search
    if not (rows or stored):
        loaded.findings += _why_empty(request, kinds, search)
    return FoundFields(rows, stored, loaded.findings, request.declared, search)


def _why_empty(
    request: FieldsRequest, kinds: list[Kind], search: StoredFields | None
) -> list[Finding]:
    aliases: list[tuple[str, Collection[str]]] = [(kind.name, kind.aliases) for kind in kinds]
    close = [] if request.declared else suggestions_in(kinds, request.query)
    if search is not None:
        aliases += search.kind_aliases()
        close += [] if request.declared else search.suggestions()
    return request.query.why_empty(aliases) + list(dict.fromkeys(x.finding() for x in close))
