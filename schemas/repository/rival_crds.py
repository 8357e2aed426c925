"""Where a repository defines a kind in several ways, has each object judged by the nearest CRD."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from schemas.documents import Document
from schemas.dry_run.kinds import KindsFor
from schemas.dry_run.outcome import Outcome
from schemas.json_types import mapping, text
from schemas.model import Kind
from schemas.repository.layout import steps_in_common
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

    def nearness(file: str, crd_file: str) -> tuple[bool, int]:
        is_same_build = not builds.get(file, set()).isdisjoint(builds.get(crd_file, ()))
        return is_same_build, steps_in_common(*map(contents.source_name, (file, crd_file)))

    by_crd_file: dict[str | None, list[Document]] = {}
    for document in documents:
        value = mapping(document.value)
        files = rivals(text(value.get("apiVersion")).rpartition("/")[0], text(value.get("kind")))
        chosen = max(files, key=lambda x: nearness(document.file, x)) if files else None
        by_crd_file.setdefault(chosen if files[:1] != [chosen] else None, []).append(document)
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
