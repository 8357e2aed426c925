"""Knows the patches that no kustomization lists, as Kubebuilder leaves them, from manifests."""

import posixpath
import re
from collections import Counter

from schemas.apiserver import codes
from schemas.dry_run.outcome import Outcome
from schemas.repository.reading import Contents

STRAY_PATCH = "A patch or a fragment that no kustomization lists."

_NAMED_AS_PATCH = re.compile(r"(?<![a-z])patch(es)?(?![a-z])[^/]*(/[^/]*)?$", re.IGNORECASE)
_DIRECTIVE = re.compile(r"""^[ -]*["']?\$(patch|retainKeys|setElementOrder)""", re.MULTILINE)


def stray_patches(outcomes: list[Outcome], contents: Contents) -> set[str]:
    """The files, of those with a refused object, that are only meant to be laid over another."""
    layout = contents.layout
    found: set[str] = set()
    suspects = [
        each
        for each in outcomes
        if each.findings
        and each.refused
        and each.document.file == each.file
        and each.file not in contents.named
        and posixpath.normpath(each.file) not in layout.listed
    ]
    if not suspects:
        return found
    folders = set(map(posixpath.dirname, layout.kustomizations))
    names = Counter((each.kind, each.name) for each in outcomes)
    for each in suspects:
        folder = posixpath.dirname(posixpath.normpath(each.file))
        is_beside = folder in folders or posixpath.dirname(folder) in folders
        is_named = bool(_NAMED_AS_PATCH.search(each.file))
        is_second = is_beside and names[each.kind, each.name] > 1
        if (
            _DIRECTIVE.search(each.document.text)
            or (is_named and is_beside)
            or ((is_named or is_second) and is_only_incomplete(each))
        ):
            found.add(each.file)
    return found


def is_only_incomplete(outcome: Outcome) -> bool:
    """Whether it is refused only for what it leaves out."""
    return all(
        each.code is codes.REQUIRED or each.message.endswith("and there is none.")
        for each in outcome.findings
        if each.severity == "error"
    )
