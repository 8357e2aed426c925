"""The explain job: all that is known of one kind or field."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

from explorer.services.catalog import Catalog, Row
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
    source: str | None = None
    release: str | None = None
    history: Iterable[Row] = ()

    def to_json(self) -> JsonObject:
        told = self.target.to_json()
        return told | {
            "source": self.source,
            "release": self.release,
            "history": list(self.history),
            "findings": [*sequence(told["findings"]), *(each.to_json() for each in self.findings)],
        }


def explain(request: ExplainRequest, catalog: Catalog) -> Explanation:
    """Looks in the files, then in the sources, and last among Kubernetes' own kinds."""
    loaded = request.load_schema().without_notes()
    given = InMemory(loaded.kinds)
    if request.schema and not request.source:
        return Explanation(find_target(request.target, request.api_version, given), loaded.findings)
    stored = catalog.named_kinds(request.source)
    target = find_target(request.target, request.api_version, _FilesFirst(given, stored))
    kind = target.field.kind
    if (home := stored.release_of(kind)) is None:
        return Explanation(target, loaded.findings)
    identity = {"group": kind.group, "version": kind.version, "kind": kind.name}
    history = catalog.history(identity | {"source": home[0], "path": target.field.path})
    return Explanation(target, loaded.findings, *home, history)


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
