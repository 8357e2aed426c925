"""`export kustomize`."""

from collections.abc import Iterator
from dataclasses import dataclass
from shlex import quote
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.export_formats.base import Exported, ExportFile, ExportRequest
from explorer.services.options import Option, Texts
from schemas.exports.kustomize import FILE_NAME, KustomizeExport, kustomize_export
from schemas.exports.kustomize.review import KeylessList
from schemas.exports.sources import crd_errors, winning_kinds, with_coverage

_KEY_HELP = "Kind:path=name merges a list by that field, and Kind:path unites its scalars."
_SUGGESTIONS_SHOWN, _KEYLESS_SHOWN, _KEYS_SHOWN = 30, 8, 3


@dataclass(frozen=True, kw_only=True)
class KustomizeRequest(ExportRequest):
    """The file for a kustomization's `openapi:` field, with which CRDs' lists merge."""

    title = "For kustomize"
    media_types = ()
    # The file is of use with Kubernetes' own kinds alone.
    inputs = ()

    merge_key: Annotated[Texts, Option(_KEY_HELP, "KIND:PATH[=KEY[,KEY]]", most=2000)] = ()

    def run(self, catalog: Catalog) -> Exported:
        sources = self.sources(catalog)
        kinds, rivals = winning_kinds(sources)
        made = kustomize_export(kinds, self.merge_key)
        summary, findings = made.summary(self.output_name or FILE_NAME), crd_errors(kinds) + rivals
        report = with_coverage(summary, sources, made.kinds, findings, ["kustomize 5.8"])
        paste = f"Add to kustomization.yaml, with the file beside it:\n\n{report['paste']}"
        notes = [*([paste] if self.output_name else ()), *_advice(made)]
        file = ExportFile(FILE_NAME, "application/json; charset=utf-8", made.text.encode)
        return Exported(report, file, notes=notes, left_out=made.bad_keys)


def _advice(made: KustomizeExport) -> Iterator[str]:
    yield from _listed(
        "These lists will be replaced, but look like built-in ones that merge:",
        [f"--merge-key {quote(each.text)}  # like {each.resembles}" for each in made.suggestions],
        _SUGGESTIONS_SHOWN,
    )
    yield from _listed(
        "These have no keys, and will be replaced too. Where a field is unique, they can merge:",
        [_offer(each) for each in made.keyless if each.offers and not each.needs],
        _KEYLESS_SHOWN,
    )


def _offer(keyless: KeylessList) -> str:
    """The user picks the key, since with one that repeats kustomize drops items."""
    place = f"{keyless.kind.name}:{keyless.path}"
    if keys := [",".join(each.keys) for each in keyless.offers if each.keys]:
        return f"--merge-key {quote(f'{place}=KEY')}  # such as {', '.join(keys[:_KEYS_SHOWN])}"
    return f"--merge-key {quote(str(keyless.offers[0]))}"


def _listed(title: str, lines: list[str], most: int) -> list[str]:
    more = len(lines[most:])
    shown = lines[:most] + [f"and {more:,} more, which -o with --json lists."] * bool(more)
    return [title, *(f"  {line}" for line in shown)] if lines else []


FORMAT = KustomizeRequest
