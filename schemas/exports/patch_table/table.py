"""Makes a patch table: reads each source, applies overrides, unites and reduces."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import orjson

from schemas.codes import NOT_FOUND
from schemas.exports.patch_table.codes import TABLE_OVERRIDE
from schemas.exports.patch_table.document import json_text, openapi_document
from schemas.exports.patch_table.graph import Roots
from schemas.exports.patch_table.reading import (
    GraphReader,
    Options,
    definition_name,
    definitions_by_name,
)
from schemas.exports.patch_table.reducing import reduced
from schemas.exports.patch_table.source_code import DEFAULT_PACKAGE, go_source, python_source
from schemas.exports.patch_table.uniting import Conflict, kind_text, united
from schemas.exports.sources import Source, in_order
from schemas.findings import Finding, NotFound
from schemas.json_types import JsonObject, mapping
from schemas.structural.node import Node
from schemas.words import first_few

# Each format, and the suffix of its file.
FORMATS = {"json": ".json", "go": ".go", "python": ".py"}

_NAMES_SHOWN = 5


@dataclass(frozen=True)
class PatchTable:
    """A finished table, with the conflicts among its sources."""

    sources: list[Source]
    roots: Roots
    conflicts: list[Conflict]
    findings: list[Finding]

    @cached_property
    def document(self) -> JsonObject:
        return openapi_document(self.roots, "Patch table")

    def text(self, form: str = "json", package: str = DEFAULT_PACKAGE) -> str:
        """The file. Only Go has a package."""
        if form == "json":
            return json_text(self.document)
        return go_source(self.roots, package) if form == "go" else python_source(self.roots)

    @cached_property
    def sizes(self) -> dict[str, int]:
        """Bytes of compact JSON: the documents that hold the schemas, and the table."""
        kinds = [kind for source in self.sources for kind in source.kinds]
        documents = {id(kind.document): kind.document for kind in kinds}
        # A document that two sources hold counts once.
        before = sum(map(len, set(map(orjson.dumps, documents.values()))))
        return {"before": before, "after": len(orjson.dumps(self.document))}

    def summary(self) -> JsonObject:
        return {
            "sources": [source.name for source in self.sources],
            "kinds": len(self.roots),
            "definitions": len(mapping(self.document["definitions"])),
            "sizes": self.sizes,
            "percent_saved": round(100 - 100 * self.sizes["after"] / self.sizes["before"], 1),
            "conflicts": [conflict.to_json() for conflict in self.conflicts],
            "findings": [finding.to_json() for finding in self.findings],
        }


def patch_table(sources: Iterable[Source], options: Options | None = None) -> PatchTable:
    """Makes one table of all the sources. Raises `NotFound` if they have no kind."""
    sources = in_order(sources)
    releases = [source for source in sources if source.builtin]
    builtin = definitions_by_name(releases)
    graphs = list(_read(sources, builtin, options or Options()))
    roots, conflicts = united(graphs, {source.name for source in releases})
    if not roots:
        raise NotFound(NOT_FOUND.at("There is no kind to make a table of."))
    findings = [*_overrides(sources, builtin), *(conflict.finding for conflict in conflicts)]
    return PatchTable(sources, reduced(roots), conflicts, findings)


def _read(
    sources: list[Source], builtin: dict[str, Node], options: Options
) -> Iterator[tuple[str, Roots]]:
    supplied_keys = {kind.key for source in sources if not source.builtin for kind in source.kinds}
    supplied = definitions_by_name(source for source in sources if not source.builtin)
    overrides = {name: supplied[name] for name in supplied.keys() & builtin.keys()}
    for source in sources:
        reader = GraphReader(
            lambda schema: options.recorded(schema.markers),
            overrides if source.builtin else {},
            builtin | supplied,
            options.kustomize_refs,
        )
        kinds = [
            kind
            for kind in filter(options.covers, source.kinds)
            if not (source.builtin and kind.key in supplied_keys)
            and not (kind.format == "named-schema" and kind.name in overrides)
        ]
        yield source.name, reader.roots(kinds)


def _overrides(sources: list[Source], builtin: dict[str, Node]) -> Iterator[Finding]:
    kinds = {
        kind.key: definition_name(kind) for one in sources if one.builtin for kind in one.kinds
    }
    for source in (each for each in sources if kinds and not each.builtin):
        names = definitions_by_name([source]).keys() & builtin.keys()
        keys = {kind.key for kind in source.kinds if kind.key in kinds}
        found = sorted(names) + sorted(kind_text(key) for key in keys if kinds[key] not in names)
        if found:
            listed = first_few(found, _NAMES_SHOWN)
            yield TABLE_OVERRIDE.at(f"{source.name} overrides the built-in {listed}.")
