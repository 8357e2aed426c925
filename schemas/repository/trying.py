"""Tries a repository's documents, each as it would be sent: decrypted, and with its variables."""

from collections.abc import Sequence

from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.documents import Document
from schemas.dry_run.kinds import KindsFor
from schemas.dry_run.manifests import OldObjects
from schemas.dry_run.objects import dry_run
from schemas.dry_run.outcome import Outcome
from schemas.json_types import text, value_at
from schemas.repository.reading import Contents


def try_contents(
    contents: Contents,
    kinds_for: KindsFor,
    release: Release = MODELLED_RELEASE,
    strict: bool = False,
    olds: OldObjects | None = None,
    as_installed: bool = False,
    keeps_objects: bool = True,
    instead: Sequence[Document] | None = None,
    checks_crds: bool = False,
) -> list[Outcome]:
    """One outcome for each object, in order. The options are those of `objects.dry_run`.

    Documents that are tried `instead` get the variables of the files that they are named for.
    """
    tried = contents.documents if instead is None else instead

    def run_with(documents: Sequence[Document], kinds: KindsFor) -> list[Outcome]:
        return dry_run(
            documents, kinds, olds or (), strict, as_installed, release, keeps_objects, checks_crds
        )

    def run(documents: Sequence[Document]) -> list[Outcome]:
        if not (documents and has_rivals):
            return run_with(documents, kinds_for)
        from schemas.repository.rival_crds import run_by_nearest

        return run_by_nearest(documents, contents, kinds_for, run_with)

    # The files that a user names are applied in their order, so the last CRD wins.
    found = [each for each in contents.crds if each.file not in contents.named]
    names = [text(value_at(each.value, ("metadata", "name"))) for each in found]
    has_rivals = len(set(names)) < len(names)
    if any(map(_may_be_changed, tried)):
        from schemas.repository.sending import Sender

        outcomes = Sender(tried, contents, run).outcomes()
    else:
        outcomes = run(tried)
    return contents.rendered.placed(outcomes) if contents.rendered else outcomes


def _may_be_changed(document: Document) -> bool:
    """By Flux or SOPS. A search for one character is ten times as quick as one for several."""
    written = document.text
    return ("$" in written and "${" in written) or ("[" in written and "ENC[" in written)
