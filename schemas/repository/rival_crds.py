"""Where a repository defines a kind in several ways, has each object judged by the nearest CRD."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from schemas.documents import Document
from schemas.dry_run.kinds import KindsFor
from schemas.dry_run.outcome import Outcome
from schemas.json_types import mapping, text
from schemas.model import Kind
from schemas.repository.nearness import Nearness
from schemas.repository.reading import Contents

# Tries documents by some kinds.
RunWith = Callable[[Sequence[Document], KindsFor], list[Outcome]]


def run_by_nearest(
    documents: Sequence[Document], contents: Contents, kinds_for: KindsFor, run: RunWith
) -> list[Outcome]:
    """Nearest is in the same build, or else with the most folders in common."""
    crd_files = {each.file for each in contents.crds}
    builds = contents.builds_of

    @cache
    def rivals(group: str, name: str) -> list[str]:
        kinds = list(kinds_for(group, name))
        # A schema that the user named comes first whatever is nearer.
        is_own = all(each.format == "crd" and each.file in crd_files for each in kinds)
        specs = (each.document.get("spec") for each in kinds)
        differ = is_own and any(each != kinds[0].document.get("spec") for each in specs)
        return list(dict.fromkeys(each.file for each in kinds)) if differ else []

    @cache
    def nearness(group: str, name: str, own_builds: frozenset[int]) -> Nearness:
        files = list(enumerate(rivals(group, name)))
        beside = [(at, x) for at, x in files if not own_builds.isdisjoint(builds.get(x, ()))]
        return Nearness((at, contents.source_name(x)) for at, x in beside or files)

    by_crd_file: dict[str | None, list[Document]] = {}
    for document in documents:
        value = mapping(document.value)
        kind = text(value.get("apiVersion")).rpartition("/")[0], text(value.get("kind"))
        at = 0
        if files := rivals(*kind):
            near = nearness(*kind, frozenset(builds.get(document.file, ())))
            at = near.nearest(contents.source_name(document.file))[1][0]
        by_crd_file.setdefault(files[at] if at else None, []).append(document)
    outcomes = [
        outcome
        for file, group in by_crd_file.items()
        for outcome in run(group, _only_from(file, kinds_for) if file else kinds_for)
    ]
    order = {id(document): index for index, document in enumerate(documents)}
    return sorted(outcomes, key=lambda each: order[id(each.document)])


def _only_from(file: str, kinds_for: KindsFor) -> KindsFor:
    return lambda group, name: [each for each in kinds_for(group, name) if each.file == file]


def at_sources(contents: Contents) -> Callable[[Kind], Kind]:
    """Gives a rendered CRD's kind the name of the file that it came from."""

    @cache
    def placed(kind: Kind) -> Kind:
        source = contents.source_name(kind.file)
        return kind if source == kind.file else replace(kind, file=source, line=None)

    return placed
