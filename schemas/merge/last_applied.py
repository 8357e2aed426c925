"""Which last applied configuration goes with which live object."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress

from schemas.dry_run.manifests import Manifest
from schemas.findings import Finding
from schemas.json_types import text, value_at
from schemas.merge.codes import OTHERS_LAST_APPLIED
from schemas.merge.inputs import Subject
from schemas.problems import Problem, object_path, shown
from schemas.server_limits import LAST_APPLIED

_RECORD = ("metadata", "annotations", LAST_APPLIED)
# Not the version, as an object may have been applied in another.
_NAMES = (("kind",), ("metadata", "name"), ("metadata", "namespace"))


def last_applied_of(
    subjects: Sequence[Subject], given: Sequence[Manifest]
) -> dict[Subject, Manifest]:
    """One of each are a pair, whatever they say."""
    if len(subjects) == len(given) == 1:
        return {subjects[0]: given[0]}
    by_key = {each.key(namespaced): each for each in given for namespaced in (False, True)}
    return {
        each: found
        for each in subjects
        if (found := by_key.get(each.manifest.key(True)) or by_key.get(each.manifest.key(False)))
    }


def last_applied_findings(live: Manifest, given: Manifest | None) -> Iterator[Finding]:
    """Says so if what was given, or else the live object's annotation, is of another object."""
    last = given.value if given else None
    if given is None:
        with suppress(ValueError, RecursionError):
            last = json.loads(text(value_at(live.value, _RECORD)))
    for at in _NAMES:
        ours, theirs = text(value_at(live.value, at)), text(value_at(last, at))
        if ours and theirs and ours != theirs:
            message = (
                f"The last applied configuration is of another object: its {object_path(at)} is "
                f"{shown(theirs)}, and the live object's is {shown(ours)}."
            )
            problem = Problem(OTHERS_LAST_APPLIED, message, at if given else _RECORD)
            yield (given or live).finding(problem)
            return
