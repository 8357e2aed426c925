"""The fields job: the fields that match a query, in files or in the catalog."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

import orjson

from explorer.services.catalog import Catalog, Row, Rows, StoredFields
from explorer.services.kubernetes import ReleasesRequest, kubernetes_option
from explorer.services.options import Option, Texts
from explorer.services.schemas import SchemasRequest
from schemas.apiserver.release import MODELLED_RELEASE, Release, in_words, parse_releases
from schemas.findings import Finding
from schemas.index.codes import NO_MATCH
from schemas.index.query import FieldQuery, MarkerFilter, find_declarations, find_fields
from schemas.index.spreadsheet import DECLARATION_COLUMNS, FIELD_COLUMNS, csv_lines
from schemas.index.suggestions import suggestions_in
from schemas.index.verdicts import TERMS
from schemas.json_types import names
from schemas.loaders import default_kinds, release_kinds
from schemas.model import Kind

KIND = Option("A kind, or its plural or short name.", label="Kind")
API_VERSION = Option("GROUP/VERSION, or a version alone.", "[GROUP/]VERSION", label="API version")
AUXILIARY = Option(
    "Include List kinds and envelopes such as DeleteOptions.", label="List kinds and envelopes"
)
FACETS = "Add counts by marker, verdict, key, type, source and kind."


@dataclass(frozen=True, kw_only=True)
class FieldsRequest(ReleasesRequest, SchemasRequest):
    """A query, every part of which must hold. With nothing to search, it is of the catalog."""

    kubernetes: Annotated[
        Texts, kubernetes_option("Search these releases' own kinds, with any schemas given.", "")
    ] = ()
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
    type: Annotated[
        str,
        Option(
            "Such as array or int-or-string, or one of Kubernetes' types, such as PodSpec.",
            label="Type",
        ),
    ] = ""
    path: Annotated[
        str, Option("An exact path, such as spec.containers[].ports.", label="Path")
    ] = ""
    immutable: Annotated[
        bool,
        Option(
            "Only fields that no update may change: by the API server's own rules, or by a CRD's "
            "`self == oldSelf`.",
            label="Immutable",
        ),
    ] = False
    own: Annotated[
        bool,
        Option("Leave out what came with a copy of one of Kubernetes' types.", label="Own fields"),
    ] = False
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
            immutable=self.immutable,
            own=self.own,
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
    # Those whose own kinds were searched.
    releases: list[Release]

    @property
    def named_releases(self) -> dict[str, list[str]]:
        """The JSON's `kubernetes`, if any release was named."""
        return {"kubernetes": list(map(str, self.releases))} if self.releases else {}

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
        rows = (row | origin_of(row) for row in self) if self.releases else self
        return csv_lines(rows, DECLARATION_COLUMNS if self.are_declarations else FIELD_COLUMNS)


def origin_of(row: Row) -> Row:
    """The `source` and `release` of a row, also of one from the built-in releases. Or empty."""
    if "kubernetes" in row:
        releases = parse_releases(names(row["kubernetes"]))
        return {"source": "Kubernetes", "release": in_words(releases)}
    return {key: row[key] for key in ("source", "release") if key in row}


def fields(request: FieldsRequest, catalog: Catalog) -> FoundFields:
    """Finds the fields or declarations. Where there are none, its findings say what may be why."""
    query, search = request.query, None
    loaded = request.load_schema(expands=not request.declared).without_notes()
    rows = _rows(request, loaded.kinds, loaded.findings)
    builtin = {x: release_kinds(str(x)) for x in request.releases if request.kubernetes}
    rows += _once((x, _rows(request, builtin[x], loaded.findings)) for x in reversed(builtin))
    stored: Rows = list[Row]()
    if request.source or not (request.schema or builtin):
        search = catalog.search_fields(query, request.source, request.auxiliary)
        stored = search.declarations() if request.declared else search
    if not (rows or stored):
        kinds = _searched(request, chain(loaded.kinds, *list(builtin.values())[-1:]))
        loaded.findings += _why_empty(request, kinds, search)
    return FoundFields(rows, stored, loaded.findings, request.declared, search, list(builtin))


def _searched(request: FieldsRequest, kinds: Iterable[Kind]) -> list[Kind]:
    return [each for each in kinds if request.auxiliary or request.declared or not each.auxiliary]


def _rows(request: FieldsRequest, kinds: Iterable[Kind], findings: list[Finding]) -> list[Row]:
    if request.declared:
        return find_declarations(_searched(request, kinds), request.query)
    matches, warnings = find_fields(_searched(request, kinds), request.query)
    findings += warnings
    return [field.to_json() for field in matches]


def _once(rows_by_release: Iterable[tuple[Release, list[Row]]]) -> list[Row]:
    """A row that is the same in several releases is listed once, with their names."""
    rows: dict[bytes, tuple[Row, list[str]]] = {}
    for release, found in rows_by_release:
        for row in found:
            rows.setdefault(orjson.dumps(row), (row, []))[1].insert(0, str(release))
    return [row | {"kubernetes": [*having]} for row, having in rows.values()]


def _why_empty(
    request: FieldsRequest, kinds: list[Kind], search: StoredFields | None
) -> list[Finding]:
    aliases: list[tuple[str, Collection[str]]] = [(kind.name, kind.aliases) for kind in kinds]
    close = [] if request.declared else suggestions_in(kinds, request.query)
    if search is not None:
        aliases += search.kind_aliases()
        close += [] if request.declared else search.suggestions()
    found = request.query.why_empty(aliases) + list(dict.fromkeys(x.finding() for x in close))
    name = request.kind.lower()
    is_unknown = name and not request.kubernetes and not any(name in each for _, each in aliases)
    if is_unknown and (own := next((x for x in default_kinds() if name in x.aliases), None)):
        message = f"{own.name} is one of Kubernetes' own kinds. To search those, add "
        found.append(NO_MATCH.at(f"{message}--kubernetes {MODELLED_RELEASE}."))
    return found
