"""What keeps an import from taking the place of a release."""

from collections.abc import Iterator

from explorer.catalog.checks import stored_crds, stored_verdict
from explorer.catalog.staging import Written
from explorer.codes import RELEASE_EXISTS, RELEASE_KEPT
from explorer.models import Release
from schemas.findings import Finding, Unusable, passes


class Conflict(Unusable):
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


def refuse_unless_whole(new: Written, old: Release, given: set[str]) -> None:
    """`given` has the names of all the files that the import was given."""
    if reason := next(_reasons(new, old, given), None):
        message = (
            f"{old} was left as it is, because {reason}. Mend that, or else add to the release, "
            "keep both, or remove it first."
        )
        findings: list[Finding] = [*new.findings, RELEASE_KEPT.at(message)]
        raise Conflict(*findings)


def _reasons(new: Written, old: Release, given: set[str]) -> Iterator[str]:
    if not passes(new.findings):
        yield "not all of the import could be read"
    files = {*given, *(each.file for each in new.findings if each.file)} - set(new.read)
    emptied = set(map(new.places.shown, files))
    defined = set(new.release.kinds.values_list("group", "name"))
    for file, group, name in old.kinds.order_by("-id").values_list("file", "group", "name"):
        if file in emptied and (group, name) not in defined:
            yield f"{file} no longer defines {name}, or any other kind"
    for row in stored_crds(old.kinds.all()) if new.refused else ():
        if (row.group, row.name) in new.refused and not stored_verdict(row).refused:
            yield f"the API server would refuse the new CRD of {row.name}, and takes the old one"
