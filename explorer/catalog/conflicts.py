"""Decides whether an import may replace a release, or become its source's current one."""

from collections.abc import Iterator

from explorer.catalog.checks import is_refused, stored_crds
from explorer.catalog.release_order import current_among
from explorer.catalog.staging import StagedRelease
from explorer.codes import NOT_CURRENT, RELEASE_EXISTS, RELEASE_KEPT
from explorer.models import Release, Source
from schemas.findings import InputError, passes

_NOT_READ = "not all of the import could be read"


class Conflict(InputError):
    """The catalog has a release that the request would lose: 409 in the API."""


class NameTaken(Conflict):
    """The user must say whether to add to the release, replace it or keep both."""

    def __init__(self, reference: str, kinds: int | None) -> None:
        # `kinds` is None while another import is still writing the release.
        self.reference, self.kinds = reference, kinds
        message = (
            f"{reference} {'is being imported' if kinds is None else 'exists'}. Give another name, "
            "or choose add, replace or keep-both with --if-exists (in the API, if_exists)."
        )
        super().__init__(RELEASE_EXISTS.at(message))


def refuse_lossy_replacement(new: StagedRelease, old: Release, given: set[str]) -> None:
    """Raises `Conflict` if replacing `old` would lose kinds by mistake.

    `given` has the names of all the files that the import was given.
    """
    if reason := next(_reasons_for_loss(new, old, given), None):
        message = (
            f"{old} was left as it is, because {reason}. Mend that, or else add to the release, "
            "keep both, or remove it first."
        )
        raise Conflict(*new.findings, RELEASE_KEPT.at(message))


def make_draft_if_incomplete(new: StagedRelease, source: Source, given: set[str]) -> None:
    """Makes a draft of a release that would become current and hide kinds that it did not read."""
    release = new.release
    release.findings = [each for each in release.findings if each["code"] != NOT_CURRENT.name]
    others = list(source.releases.defer("findings").exclude(name=release.name))
    current = next((each for each in others if each.current), None)
    if not current or current_among([*others, release]) != release:
        return
    # An addition to a release leaves its earlier errors standing.
    has_errors = any(each["severity"] == "error" for each in release.findings)
    reason = _NOT_READ if has_errors else next(_reasons_for_loss(new, current, given), None)
    if reason and (missing := _kinds_of(current) - _kinds_of(release)):
        message = (
            f"{source}@{release.name} was made a draft, because {reason}, and it lacks kinds of "
            f"{current}, such as {min(missing)[1]}. Mend that and import it again."
        )
        new.findings.append(NOT_CURRENT.at(message))
        release.draft, release.findings = True, [*release.findings, new.findings[-1].to_json()]


def is_incomplete_draft(release: Release) -> bool:
    return release.draft and any(each["code"] == NOT_CURRENT.name for each in release.findings)


def _kinds_of(release: Release) -> set[tuple[str, str]]:
    return set(release.kinds.values_list("group", "name"))


def _reasons_for_loss(new: StagedRelease, old: Release, given: set[str]) -> Iterator[str]:
    if not passes(new.findings):
        yield _NOT_READ
    files = {*given, *(each.file for each in new.findings if each.file)} - set(new.read)
    emptied = set(map(new.redactor.shown, files))
    defined = _kinds_of(new.release)
    for file, group, name in old.kinds.order_by("-id").values_list("file", "group", "name"):
        if file in emptied and (group, name) not in defined:
            yield f"{file} no longer defines {name}, or any other kind"
    for group, name in new.refused:
        # A kind can have several CRDs, each with other versions.
        rows = stored_crds(old.kinds.filter(group=group, name=name))
        if rows and not any(map(is_refused, rows)):
            yield f"the API server would refuse the new CRD of {name}, and takes the old one"
