"""The review job: one verdict on a project's models, CRDs and samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

from explorer.services.catalog import Catalog
from explorer.services.generator import GeneratorRequest
from explorer.services.options import Files, Option, Texts, bad_argument
from schemas.findings import Edit, Finding, Fix
from schemas.fixes import apply_fix
from schemas.generators.declarations import Language
from schemas.lint.selection import GROUPS, rule_codes, select_rules
from schemas.review.examining import Settings
from schemas.review.project import Project, project_in_memory, project_on_disk
from schemas.review.results import Reviewed
from schemas.review.reviewing import ReviewOptions, review_project
from schemas.spelling import did_you_mean

if TYPE_CHECKING:
    from schemas.diff.accepted_changes import AcceptedChange
    from schemas.diff.sides import Side
    from schemas.review.fixing import SafeFixes

# `NAME[@RELEASE]` in the catalog, the files of an earlier state, or what the command read from git.
GivenBase = str | Files | Project


@dataclass(frozen=True, kw_only=True)
class ReviewRequest(GeneratorRequest):
    """A project, and what to hold it to. An option that is given wins over the project's build."""

    files: Annotated[
        Files, Option("Models, CRDs and samples, or a whole project. They may be in archives.")
    ] = ()
    # In place of `files`: on the user's disk.
    paths: Sequence[Path] = ()
    language: Annotated[
        Language | None,
        Option(
            "The models' language. Default: Go if there is any.",
            choices=get_args(Language),
            label="Language",
            placeholder="by the files' names",
        ),
    ] = None
    base: GivenBase = ()
    select: Annotated[
        Texts,
        Option(
            "Run this rule too, or with `style` all those on style.",
            "CODE",
            label="Select",
            placeholder="rules about harm",
            offers=("style",),
        ),
    ] = ()
    ignore: Annotated[
        Texts,
        Option(
            f"Leave out the findings of this code, or the rules of: {', '.join(GROUPS)}.",
            "CODE",
            label="Ignore",
            placeholder="nothing",
            offers=GROUPS,
        ),
    ] = ()
    accept: Annotated[
        Files,
        Option("With a base: the breaking changes that are meant, as `diff` takes them.", "FILE"),
    ] = ()

    def project(self) -> Project:
        if self.paths:
            return project_on_disk(self.paths, self.language)
        return project_in_memory(self.files, self.language)

    def settings(self) -> Settings:
        select, known = _codes(self.select), [*rule_codes(), *GROUPS]
        if unknown := next((name for name in select if name not in known), None):
            raise bad_argument(f"No rule is named {unknown}.{did_you_mean(unknown, known)}")
        rules = select_rules(select, _codes(self.ignore))
        return Settings(self.preview_options(), self.explicit_options(), rules)


def review(request: ReviewRequest, catalog: Catalog) -> Reviewed:
    """Previews, checks, lints, tries the samples and compares. The source is never run."""
    settings = request.settings()
    accepted: Sequence[AcceptedChange] = ()
    if request.accept:
        from schemas.diff.accepted_changes import read_accepted

        if not request.base:
            raise bad_argument("Accepted changes go with a base.")
        accepted = read_accepted(request.accept)
    base = _base(request, catalog)
    options = ReviewOptions(settings, _codes(request.ignore), base, accepted)
    return review_project(request.project(), options)


def safe_fixes(request: ReviewRequest, reviewed: Reviewed) -> "SafeFixes":
    """The edits that mend findings of a review, and leave every stored object as it is."""
    from schemas.review import fixing

    return fixing.safe_fixes(reviewed, request.settings())


def fixed_files(
    request: ReviewRequest, catalog: Catalog, edits: tuple[Edit, ...] = ()
) -> tuple[dict[str, str], list[Finding]]:
    """Those of `files` that the edits change, or else the safe fixes, and what was withheld."""
    withheld: list[Finding] = []
    if not edits:
        edits, _, withheld = safe_fixes(request, review(request, catalog))
    texts = request.project().texts()
    if absent := {edit.file for edit in edits} - texts.keys():
        raise bad_argument(f"The fix is for {min(absent)}, which is no part of the project.")
    fixed = apply_fix(texts, Fix("", edits))
    return {name: fixed[name] for name in fixed if fixed[name] != texts[name]}, withheld


def _base(request: ReviewRequest, catalog: Catalog) -> "Project | Side | None":
    base = request.base
    if not base:
        return None
    if isinstance(base, Project):
        return base
    return (
        catalog.side(base) if isinstance(base, str) else project_in_memory(base, request.language)
    )


def _codes(given: Texts) -> list[str]:
    return ",".join(given).replace(",", " ").split()
