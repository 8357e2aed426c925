"""Reads the files of a merge, and finds the object that each patch is for, and its kind."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from schemas.apiserver.release import Release
from schemas.documents import Document
from schemas.dry_run.files import documents_in
from schemas.dry_run.kinds import KindsFor, resource_for
from schemas.dry_run.manifests import Manifest, manifests_in
from schemas.dry_run.secrecy import Secrecy
from schemas.findings import Code, Finding, InputError, has_errors
from schemas.loaders import InputFile
from schemas.loaders.crd import CRD_KIND
from schemas.merge.apply.codes import CLEARS_NOTHING, CONFLICT, FORCED
from schemas.merge.codes import (
    INPUT_AMBIGUOUS,
    NOT_CHOSEN,
    PATCHES_LEFT,
    RESULT_NOT_STORED,
    RESULT_REFUSED,
)
from schemas.model import Kind
from schemas.problems import Problem, object_path
from schemas.server_limits import LAST_APPLIED

# These name only paths and managers, or pass on a dry run's words, which quote no Secret.
_QUOTE_NOTHING = (CONFLICT, FORCED, CLEARS_NOTHING, RESULT_NOT_STORED, RESULT_REFUSED)


@dataclass(frozen=True, eq=False)
class Subject:
    """An object that is merged into."""

    manifest: Manifest
    kind: Kind | None
    # Why there is no kind.
    unknown: Finding | None
    release: Release
    # In the order of their file.
    patches: list[Manifest] = field(default_factory=list)

    def placed(self, problem: Problem, manifest: Manifest) -> Finding:
        """The problem as a finding, at its line in one of the inputs."""
        message = _discreet(problem) if self.manifest.kind == "Secret" else problem.message
        return manifest.finding(replace(problem, message=self._secrecy.message(message)))

    @cached_property
    def _secrecy(self) -> Secrecy:
        return Secrecy(self.manifest.value)


def title_of(manifest: Manifest) -> str:
    """As `--object` takes it."""
    return "/".join(filter(None, (manifest.kind, manifest.name)))


def about(manifest: Manifest, code: Code, message: str) -> Finding:
    return manifest.finding(Problem(code, message, ()))


def read_all(files: Iterable[InputFile], title: str) -> list[Document]:
    files, unread = list(files), list[Finding]()
    documents = [each for each in documents_in(files, unread) if each.value is not None]
    if has_errors(unread) or (unread and not documents):
        raise InputError(*unread)
    if not documents:
        file = files[0].name if files else None
        raise InputError(INPUT_AMBIGUOUS.at(f"The {title} is empty.", file=file))
    return documents


def read_objects(files: Iterable[InputFile], title: str) -> list[Manifest]:
    """The mappings in the files, which may be a List's items."""
    return [_mapping(each, title) for each in manifests_in(read_all(files, title))]


def read_object(files: Sequence[InputFile], title: str) -> Manifest:
    manifests = read_objects(files, title)
    if len(manifests) != 1:
        message = f"The {title} has {len(manifests)} objects. Give one."
        line = manifests[1].line_of() if manifests else None
        raise InputError(INPUT_AMBIGUOUS.at(message, file=files[-1].name, line=line))
    return manifests[0]


def _mapping(manifest: Manifest, title: str) -> Manifest:
    if not isinstance(manifest.value, dict):
        raise InputError(about(manifest, INPUT_AMBIGUOUS, f"The {title} is not a mapping."))
    return manifest


def read_subjects(
    base: Sequence[Document],
    patch: Iterable[InputFile],
    wanted: str,
    kinds_for: KindsFor,
    release: Release,
) -> tuple[list[Subject], list[Finding]]:
    """Each object of the base that has a patch, or only the `wanted` KIND[/NAME]."""
    bases = [each for each in manifests_in(base) if _is_wanted(each, wanted)]
    patches = list(manifests_in(read_all(patch, "patch")))
    if not patches:
        raise InputError(INPUT_AMBIGUOUS.at("The patch is an empty List."))
    fitting = _Bases(bases)
    subjects: dict[int, Subject] = {}
    findings, misfits = [], []
    for each in patches:
        # One of each are a pair, whatever they say.
        found = bases if len(bases) == len(patches) == 1 else fitting.of(each)
        if len(found) == 1:
            if id(found[0]) not in subjects:
                subjects[id(found[0])] = subject_of(_mapping(found[0], "base"), kinds_for, release)
            subjects[id(found[0])].patches.append(each)
        elif not (found or _is_wanted(each, wanted)):
            message = f"The patch for {title_of(each)} was left out, as {wanted} was asked for."
            findings.append(about(each, NOT_CHOSEN, message))
        else:
            misfits.append((each, _misfit(each, bool(found), len(bases), wanted)))
    if not subjects:
        each, why = misfits[0] if misfits else (patches[0], f"No patch is for {wanted}.")
        raise InputError(about(each, INPUT_AMBIGUOUS, why))
    findings += [about(each, PATCHES_LEFT, f"{why} It was not merged.") for each, why in misfits]
    return list(subjects.values()), findings


def _misfit(patch: Manifest, is_ambiguous: bool, count: int, wanted: str) -> str:
    named = f" ({title_of(patch)})" if title_of(patch) else ""
    among = f"objects that are {wanted}" if wanted else "objects"
    how_many = "several" if is_ambiguous else "none"
    return f"The patch's kind and name{named} fit {how_many} of the base's {count} {among}."


class _Bases:
    """Finds the objects that a patch may be for. It may leave out its kind, its name, or both."""

    def __init__(self, bases: Iterable[Manifest]) -> None:
        self._found: dict[tuple[str, ...], list[Manifest]] = defaultdict(list)
        for each in bases:
            kinds = {each.kind} if each.kind == CRD_KIND else {each.kind, ""}
            for identity in (each.key(True), *product(kinds, {each.name, ""})):
                self._found[identity].append(each)

    def of(self, patch: Manifest) -> list[Manifest]:
        exact = self._found.get(patch.key(True)) if patch.kind and patch.name else None
        return exact or self._found.get((patch.kind, patch.name), [])


def subject_of(manifest: Manifest, kinds_for: KindsFor, release: Release) -> Subject:
    resource = resource_for(manifest, kinds_for, release)
    if isinstance(resource, Problem):
        return Subject(manifest, None, manifest.finding(resource), release)
    return Subject(manifest, resource.kind, None, release)


def _is_wanted(manifest: Manifest, wanted: str) -> bool:
    kind, _, name = wanted.partition("/")
    return kind.lower() in ("", manifest.kind.lower()) and name in ("", manifest.name)


def _discreet(problem: Problem) -> str:
    """The message of a problem on a Secret. One on its data gives way to the code's explanation."""
    at = problem.pointer
    holds_data = at[:1] in (("data",), ("stringData",)) or LAST_APPLIED in at
    if not holds_data or problem.code in _QUOTE_NOTHING:
        return problem.message
    return f"{object_path(at[:3])}: {problem.code.explanation} A Secret's data is not shown."
