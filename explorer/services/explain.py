"""The explain job: all that is known of one kind or field."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.options import Option
from explorer.services.schemas import SchemasRequest
from schemas.findings import Finding
from schemas.index.target import InMemory, Kinds, Target, find_target
from schemas.json_types import JsonObject, sequence
from schemas.model import Kind


@dataclass(frozen=True, kw_only=True)
class ExplainRequest(SchemasRequest):
    """A kind or field. With no SCHEMAS it is looked for in the whole catalog."""

    target: Annotated[str, Option("KIND[.path]", label="Explain", placeholder="Kind.spec.path")] = (
        ""
    )
    api_version: Annotated[
        str, Option("GROUP/VERSION or a version. Default: kubectl's choice.", "[GROUP/]VERSION")
    ] = ""


@dataclass(frozen=True)
class Explanation:
    """The field that was found, and for one in the catalog its release and its history."""

    target: Target
    # On the files of schemas.
    findings: list[Finding]
    # The `source`, `release` and `history` of a field in the catalog.
    origin: JsonObject

    def to_json(self) -> JsonObject:
        told: JsonObject = {**self.target.to_json(), "source": None, "release": None, "history": []}
        findings = [*sequence(told["findings"]), *(each.to_json() for each in self.findings)]
        return told | self.origin | {"findings": findings}


def explain(request: ExplainRequest, catalog: Catalog) -> Explanation:
    """Looks in the files, then in the sources, and last among Kubernetes' own kinds."""
    loaded = request.load_schema().without_notes()
    given = InMemory(loaded.kinds)
    if request.schema and not request.source:
        target = find_target(request.target, request.api_version, given)
        return Explanation(target, loaded.findings, {})
    stored, origin_of = catalog.named_kinds(request.source)
    target = find_target(request.target, request.api_version, _FilesFirst(given, stored))
    return Explanation(target, loaded.findings, origin_of(target.field))


@dataclass(frozen=True)
class _FilesFirst:
    """A kind that the files define hides the sources' kind of that group and name."""

    given: Kinds
    stored: Kinds

    def named(self, alias: str) -> Iterator[Kind]:
        yield from (given := list(self.given.named(alias)))
        hidden = {(kind.group, kind.name) for kind in given}
        yield from (x for x in self.stored.named(alias) if (x.group, x.name) not in hidden)

    def groups_of(self, alias: str) -> set[str]:
        return self.given.groups_of(alias) | self.stored.groups_of(alias)

    def all_names(self) -> Iterable[str]:
        return chain(self.given.all_names(), self.stored.all_names())
