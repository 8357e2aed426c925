"""How the server judges an update of a CRD otherwise than a create.

Upstream: k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation
"""

from collections.abc import Iterator

from schemas.apiserver.crd import SCHEMA_KEY, codes
from schemas.apiserver.crd.claims import own_name_problems
from schemas.apiserver.crd.identity import APPROVAL, lacks_approval
from schemas.apiserver.crd.messages import refusal
from schemas.apiserver.crd.old_crd import OldCrd
from schemas.apiserver.release import Release
from schemas.documents import Pointer
from schemas.findings import Code
from schemas.json_types import JsonObject, mapping, mappings, value_at
from schemas.problems import Problem, refuses

# What v1beta1 let in. The server asks for none of one sort while the stored CRD has that sort.
_OF_OLD_CRDS = (codes.NOT_STRUCTURAL, codes.LIST_TYPE, codes.LIST_KEY)


def as_update(
    as_create: list[Problem], crd: JsonObject, old: OldCrd, release: Release
) -> Iterator[Problem]:
    """The problems of a decoded CRD as an update, given those that it has as a create."""
    problems = [kept for each in as_create if (kept := _unless_excused(each, crd, old, release))]
    problems += _restrictions(crd, old)
    yield from problems
    if not refuses(problems):
        yield from own_name_problems(mapping(value_at(crd, ("spec", "names"))), old.accepted_names)


def _restrictions(crd: JsonObject, old: OldCrd) -> Iterator[Problem]:
    """The immutable fields that the CRD changes, and the stored versions that it drops."""
    spec = mapping(crd.get("spec"))
    immutable: list[Pointer] = [("group",), ("names", "plural")]
    for at in immutable + [("scope",), ("names", "kind")] * old.is_established:
        if (was := value_at(old.spec, at)) and value_at(spec, at) != was:
            message = (
                f"`{at[-1]}` is {was} in the installed CRD, and cannot change. Keep it, or delete "
                "that CRD first, which deletes all its objects."
            )
            yield refusal(codes.IMMUTABLE, message, "spec", *at)
    for index, name in enumerate(old.stored_versions):
        if name in old.dropped_by(crd):
            message = (
                f"Objects may be stored as {name}, so it must stay in `versions`, if only with "
                f"`served: false`. To drop it, first write every object again in a newer storage "
                f"version, and take {name} out of status.storedVersions."
            )
            server = f"status.storedVersions[{index}]"
            yield refusal(codes.STORED_VERSION, message, "spec", "versions", server=server)
    storing = [each.get("name") for each in mappings(spec.get("versions")) if "storage" in each]
    if any(name not in old.stored_versions for name in storing[1:]):
        message = "Without one storage version, the server cannot record how objects are stored."
        yield refusal(codes.VERSIONS, message, "spec", "versions", server="status.storedVersions")


def _unless_excused(
    problem: Problem, crd: JsonObject, old: OldCrd, release: Release
) -> Problem | None:
    if (
        problem.pointer in (("metadata", "name"), ("metadata", "generateName"))
        and old.can_be_stored
    ):
        # The name is not held to the plural and the group again, as those cannot change.
        return None
    if not old.is_live:
        return problem
    if problem.pointer == ("spec", "preserveUnknownFields"):
        return None if old.spec.get("preserveUnknownFields") is True else problem
    if problem.code is codes.APPROVAL:
        is_same = lacks_approval(old.crd) and _has_approval(old.crd) == _has_approval(crd)
        return None if is_same else problem
    if (sort := _sort_of(problem)) and any(_sort_of(each) is sort for each in old.faults(release)):
        message = (
            f"The installed CRD has such a fault, and so the update may too. {problem.message}"
        )
        return Problem(codes.FAULT_KEPT, message, problem.pointer, path=problem.path)
    return problem


def _has_approval(crd: JsonObject) -> bool:
    return bool(value_at(crd, ("metadata", "annotations", APPROVAL)))


def _sort_of(problem: Problem) -> Code | None:
    lacks_schema = problem.code is codes.VERSIONS and problem.pointer[-1:] == (SCHEMA_KEY,)
    return problem.code if lacks_schema or problem.code in _OF_OLD_CRDS else None
