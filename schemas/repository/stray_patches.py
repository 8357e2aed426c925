"""Knows the patches that no kustomization lists, as Kubebuilder leaves them, from manifests."""

import posixpath
import re
from collections import Counter

from schemas.apiserver import codes
from schemas.documents import Document
from schemas.dry_run.outcome import Outcome
from schemas.findings import Finding
from schemas.repository.reading import Contents

STRAY_PATCH = "A patch or a fragment that no kustomization lists."

_NAMED_AS_PATCH = re.compile(r"(?<![a-z])patch(es)?(/|(?![a-z]))[^/]*$", re.IGNORECASE)


def stray_patches(outcomes: list[Outcome], contents: Contents) -> set[str]:
    """The files, of those with a refused object, that are only meant to be laid over another."""
    layout = contents.layout
    found: set[str] = set()
    suspects = [
        each
        for each in outcomes
        if each.findings
        and each.refused
        and (
            layout.kustomizations or _is_named_as_patch(each.file) or _has_directive(each.document)
        )
        and each.file not in contents.named
        and posixpath.normpath(each.file) not in layout.listed
    ]
    if not suspects:
        return found
    folders = set(map(posixpath.dirname, layout.kustomizations))
    names = Counter((each.kind, each.name) for each in (outcomes if folders else ()))
    for each in suspects:
        folder = posixpath.dirname(posixpath.normpath(each.file))
        is_beside = folder in folders or posixpath.dirname(folder) in folders
        is_named = _is_named_as_patch(each.file)
        is_second = is_beside and names[each.kind, each.name] > 1
        # An object that lacks nothing is no patch, whatever its file is called.
        gaps = [_is_omission(x) for x in each.findings if x.severity == "error"]
        if (
            _has_directive(each.document)
            or (is_named and is_beside and (any(gaps) or not each.schema))
            or ((is_named or is_second) and all(gaps))
        ):
            found.add(each.file)
    return found


def _is_named_as_patch(file: str) -> bool:
    return "patch" in file.lower() and bool(_NAMED_AS_PATCH.search(file))


def _has_directive(document: Document) -> bool:
    """As a key. The text of a patch that an object holds, as Flux's do, does not count."""
    # Far quicker than a walk of the value. An escape may stand for the sign.
    if "$" not in document.text and "\\" not in document.text:
        return False
    from schemas.merge.strategic.directives import directives_in

    return any(directives_in(document.value))


def _is_omission(error: Finding) -> bool:
    return error.code is codes.REQUIRED or error.message.endswith("and there is none.")
