"""`export docs`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.export_formats.base import Exported, ExportFile, KindsRequest
from explorer.services.options import Files, Option
from schemas.diff.sides import Side
from schemas.exports.sources import Source, in_order, served_kinds, winning_kinds, with_coverage
from schemas.findings import Finding
from schemas.model import Kind
from schemas.reference.contents import Contents, File, ReleaseChanges
from schemas.reference.markdown import markdown_files
from schemas.words import first_few

_MOST_RELEASES = 20
_FORMAT = Option("Default: site.", choices=("site", "markdown"), label="Format")
_OLD = Option("The release before, to list the changes since.", "PATH", label="The release before")

# Releases by name, the newest first.
Timeline = list[tuple[str, Side]]


@dataclass(frozen=True, kw_only=True)
class DocsRequest(KindsRequest):
    """A reference to publish, as a static site or as Markdown.

    It has each kind's fields, a sample and a JSON Schema. It lists the changes between a source's
    releases, between several releases of Kubernetes, or since the files given as old.
    """

    title = "Reference"
    media_types = ("application/zip",)

    format: Annotated[str, _FORMAT] = ""
    heading: Annotated[str, Option("Default: the source, or the API groups.", label="Heading")] = ""
    old: Annotated[Files, _OLD] = ()

    def run(self, catalog: Catalog) -> Exported:
        sources = self.chosen_sources(catalog)
        of_old: list[Finding] = []
        timelines = list(self._timelines(catalog, sources, of_old))
        # An earlier release gives changes, and no page for a kind that has gone since.
        earlier = {name for timeline in timelines for name, _ in timeline[1:]}
        current = [each for each in sources if each.name not in earlier]
        kinds, findings = served_kinds(current, self.kind, self.api_version)
        history = []
        for timeline in timelines:
            sides = [(name, self._narrowed(side, kinds)) for name, side in timeline]
            history += [ReleaseChanges.between(old, new) for new, old in pairwise(sides)]
        report = with_coverage({}, sources, kinds, findings + of_old)
        contents = Contents.of(self.heading or _heading(current, kinds), kinds, history)
        return Exported(report, None, list(map(_export_file, self._files_of(contents))), "docs")

    def _files_of(self, contents: Contents) -> list[File]:
        if self.format == "markdown":
            return markdown_files(contents)
        from explorer.reference.site import site_files

        return site_files(contents)

    def _timelines(
        self, catalog: Catalog, sources: Sequence[Source], findings: list[Finding]
    ) -> Iterator[Timeline]:
        if self.old:
            old = Side.of_files(self.old, self.beside)
            findings += [each for each in old.findings if each.severity != "info"]
            yield [("this release", Side(winning_kinds(sources)[0])), ("The release before", old)]
            return
        builtin = [each for each in in_order(sources) if each.builtin]
        yield [(each.name, Side(each.kinds)) for each in reversed(builtin)]
        # Of several releases of one source, the newest has the others before it.
        stored = sorted((catalog.releases_up_to(each) for each in self.source), key=len)
        for references in {each[0].partition("@")[0]: each for each in stored}.values():
            if references[1:] and not (builtin[1:] and references[0].startswith("kubernetes@")):
                yield [(each, catalog.side(each)) for each in references[:_MOST_RELEASES]]

    def _narrowed(self, side: Side, kinds: Sequence[Kind]) -> Side:
        if not (self.kind or self.api_version):
            return side
        wanted = {(each.group, each.name) for each in kinds}
        return replace(side, kinds=[x for x in side.kinds if (x.group, x.name) in wanted])


def _heading(sources: Sequence[Source], kinds: Sequence[Kind]) -> str:
    """Never a path, which would tell the public of the author's machine."""
    if sources and (all(x.builtin for x in sources) or not (sources[1:] or sources[0].files)):
        return in_order(sources)[-1].name
    return first_few(sorted({each.group or "core" for each in kinds}))


def _export_file(file: File) -> ExportFile:
    return ExportFile(file.name, "application/octet-stream", lambda: file.content)


FORMAT = DocsRequest
