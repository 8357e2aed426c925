"""The review job: one verdict on a project's models, CRDs and samples."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

from explorer.services.catalog import Catalog
from explorer.services.generator import GeneratorRequest
from explorer.services.ignoring import Seen, idle_ignores
from explorer.services.options import Files, Option, Texts, bad_argument
from explorer.services.rule_names import codes_in, selected_rules
from schemas.documents import decode
from schemas.findings import Edit, Finding, Fix
from schemas.fixes import apply_fix
from schemas.generators.declarations import Language
from schemas.lint.selection import GROUPS, select_rules
from schemas.loaders import InputFile
from schemas.project_file import FILE_NAME
from schemas.review.codes import FIX_WITHHELD
from schemas.review.examining import Settings
from schemas.review.project import Excludes, Project, project_in_memory, project_on_disk, unpacked
from schemas.review.results import Reviewed
from schemas.review.reviewing import ReviewOptions, review_project

if TYPE_CHECKING:
    from schemas.diff.accepted_changes import AcceptedChange
    from schemas.diff.sides import Side
    from schemas.project_file.reading import ProjectFile
    from schemas.review.fixing import SafeFixes

# `NAME[@RELEASE]` in the catalog, the files of an earlier state, or what the command read from git.
GivenBase = str | Files | Project

_MOST_ROUNDS = 8


@dataclass(frozen=True, kw_only=True)
class ReviewRequest(GeneratorRequest):
    """A project, and what to hold it to. An option that is given wins over the project's build."""

    files: Annotated[
        Files, Option("Models, CRDs and samples, or a whole project. They may be in archives.")
    ] = ()
    # On the user's disk, or where there are `files`, among those.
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
    exclude: Annotated[
        Texts,
        Option(
            "Leave out the files and folders that match.",
            "GLOB",
            label="Exclude",
            placeholder="nothing",
        ),
    ] = ()
    # For its ignores. The options that it gives are already in the other fields.
    project_file: "ProjectFile | None" = None

    @property
    def excludes(self) -> Excludes | None:
        if not self.exclude:
            return None
        from schemas.repository.excluding import excluding_glob

        return lambda name: excluding_glob(name, self.exclude)

    def project(self) -> Project:
        if self.paths and not self.files:
            return project_on_disk(self.paths, self.language, self.excludes)
        paths = [path.as_posix() for path in self.paths]
        return project_in_memory(self.files, self.language, self.excludes, paths)

    def settings(self) -> Settings:
        rules = select_rules(selected_rules(self.select), codes_in(self.ignore))
        return Settings(self.preview_options(), self.explicit_options(), rules)


def review(request: ReviewRequest, catalog: Catalog) -> Reviewed:
    """Previews, checks, lints, tries the samples and compares. The source is never run."""
    request, fail_on = _with_own_project_file(request)
    settings = request.settings()
    accepted: Sequence[AcceptedChange] = ()
    if request.accept:
        from schemas.diff.accepted_changes import read_accepted

        if not request.base:
            raise bad_argument("Accepted changes go with a base.")
        accepted = read_accepted(request.accept)
    base = _base(request, catalog)
    ignores = request.project_file.ignores if request.project_file else ()
    options = ReviewOptions(settings, codes_in(request.ignore), base, accepted, ignores)
    reviewed = review_project(request.project(), options)
    return replace(reviewed, fail_on=fail_on).noting(_idle_ignores(reviewed, settings))


def texts_of(request: ReviewRequest) -> dict[str, str]:
    """Of a request's files, all that its review reads."""
    request, _ = _with_own_project_file(request)
    texts = request.project().texts()
    if file := request.project_file:
        from explorer.services.review_upload import files_named_by

        texts |= {x.name: decode(x.read(), x.name) for x in files_named_by(file, request.files)}
    return texts


def _with_own_project_file(request: ReviewRequest) -> tuple[ReviewRequest, str]:
    """Follows a project file among the request's files, and gives its `fail-on` too."""
    request = replace(request, files=list(unpacked(request.files)))
    if not any(file.name.endswith(FILE_NAME) for file in request.files):
        return request, "error"
    from explorer.services.review_upload import following_project_file

    return following_project_file(request, request.files, has_base=bool(request.base))


def _idle_ignores(reviewed: Reviewed, settings: Settings) -> Iterator[Finding]:
    examined, rules = reviewed.examined, {rule.CODE.name for rule in settings.rules}

    def is_of(job: str, code: str) -> bool:
        from explorer.services.known_codes import can_give

        return can_give(job, code)

    def can_give(code: str) -> bool:
        is_of_samples = bool(examined.samples) and is_of("samples", code)
        return code in rules or is_of_samples or is_of("review", code)

    seen = Seen(
        list(examined.basis.inputs),
        {*examined.kinds.values(), *examined.tried.kinds},
        can_give,
        # A project has manifests that are no samples, and only a dry run reads those.
        lambda code: examined.project.is_whole and not is_of("samples", code),
    )
    is_complete = not any(each.code.gap == "unread" for each, _ in reviewed.findings)
    return idle_ignores(reviewed.ignores, seen, is_complete)


def safe_fixes(request: ReviewRequest, reviewed: Reviewed) -> "SafeFixes":
    """The edits that mend findings of a review, and leave every stored object as it is."""
    from schemas.review import fixing

    return fixing.safe_fixes(reviewed, _with_own_project_file(request)[0].settings())


def with_safe_fixes(
    request: ReviewRequest, catalog: Catalog, apply: Callable[[Fix], ReviewRequest]
) -> tuple[Reviewed, int]:
    """The review once no safe fix is left, and how many there were.

    `apply` makes edits, and gives the request for the files as they then are. Fixes that edit the
    same line take a round each.
    """
    mended = 0
    for _ in range(_MOST_ROUNDS):
        reviewed = review(request, catalog)
        fixes = safe_fixes(request, reviewed)
        if not fixes.edits:
            return reviewed.noting(fixes.findings), mended
        request = apply(Fix("", fixes.edits))
        mended += fixes.mended
    return review(request, catalog), mended


def fixed_files(
    request: ReviewRequest, catalog: Catalog, edits: tuple[Edit, ...] = ()
) -> tuple[dict[str, str], list[Finding]]:
    """Those of `files` that the edits change, or else the safe fixes, and what was withheld."""
    texts = texts_of(request)
    fixed, withheld = dict(texts), list[Finding]()

    def apply(fix: Fix) -> ReviewRequest:
        if absent := {edit.file for edit in fix.edits} - texts.keys():
            raise bad_argument(f"The fix is for {min(absent)}, which is no part of the project.")
        fixed.update(apply_fix(fixed, fix))
        files = [InputFile.of(name, text.encode(errors="replace")) for name, text in fixed.items()]
        return replace(request, files=files)

    if edits:
        apply(Fix("", edits))
    else:
        reviewed, _ = with_safe_fixes(request, catalog, apply)
        withheld += (each for each, _ in reviewed.findings if each.code is FIX_WITHHELD)
    return {name: fixed[name] for name in fixed if fixed[name] != texts[name]}, withheld


def _base(request: ReviewRequest, catalog: Catalog) -> "Project | Side | None":
    base = request.base
    if not base:
        return None
    if isinstance(base, Project):
        return base
    if isinstance(base, str):
        return catalog.side(base)
    # Its own project file says where its parts were.
    earlier = ReviewRequest(files=base, language=request.language, exclude=request.exclude)
    return _with_own_project_file(earlier)[0].project()
