"""A review: the findings on a project that are new and not ignored, and what it breaks."""

import posixpath
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import orjson

from schemas.findings import Finding, InputError
from schemas.linting import Place, Placed
from schemas.loaders import InputFile
from schemas.project_file.ignores import Ignore, Ignores
from schemas.review import codes
from schemas.review.examining import Examined, Settings
from schemas.review.project import Project
from schemas.review.results import Reviewed

if TYPE_CHECKING:
    from schemas.diff.accepted_changes import AcceptedChange
    from schemas.diff.sides import Side


@dataclass(frozen=True)
class ReviewOptions:
    """What to examine a project for, and which of the findings count."""

    settings: Settings
    ignore: Collection[str] = ()
    # An earlier state of the project, or a release of its CRDs.
    base: "Project | Side | None" = None
    accepted: "Sequence[AcceptedChange]" = ()
    # Those of the project file.
    ignores: Sequence[Ignore] = ()


def review_project(project: Project, options: ReviewOptions) -> Reviewed:
    """Raises `InputError` where there is nothing to review."""
    examined = Examined(project, options.settings)
    base = _examined_base(options)
    sieve = _Sieve(options, examined, keys_of(base.findings(lambda _: True)) if base else Counter())
    found = list(map(sieve.narrowed, examined.findings(sieve.keeps)))
    if not (examined.names or examined.samples):
        faults = [each.finding for each in found if each.finding.severity == "error"]
        nothing = codes.NOTHING_TO_REVIEW.at("Found no model, CRD or sample to review.")
        left_out = (each for each, _ in found if each.code.gap == "skipped")
        # A project that has lost its last CRD is a breaking change.
        if faults or not (base and base.names):
            raise InputError(*faults or [nothing, *left_out])
    if base:
        found += filter(sieve.is_heeded, _against(base, examined, options))
    return Reviewed(found, examined, base is not None, sieve.known, sieve.ignores)


def _examined_base(options: ReviewOptions) -> Examined | None:
    if (base := options.base) is None:
        return None
    if not isinstance(base, Project):
        crds = {(x.group, x.name): x.document for x in base.kinds if x.format == "crd"}
        files = [InputFile.of(f"{x[1]}.{x[0]}.json", orjson.dumps(crd)) for x, crd in crds.items()]
        base = Project(crds=files)
    return Examined(base, options.settings, with_proofs=False)


def _against(base: Examined, now: Examined, options: ReviewOptions) -> Iterator[Placed]:
    from schemas.diff.sides import Side
    from schemas.review.breaking import breaking_changes, side_of

    side = options.base if isinstance(options.base, Side) else side_of(base)
    if not side.kinds and side.is_whole:
        yield Placed(codes.BASE_EMPTY.at("The base has no CRD, so nothing can break."), [])
        return
    if now.generated and not base.project.models:
        message = "The base has no models, so what only source shows counts as new."
        yield Placed(codes.BASE_WITHOUT_MODELS.at(message), [])
    yield from breaking_changes(side, now, options.accepted)


def keys_of(found: Sequence[Placed]) -> Counter[object]:
    """What tells findings apart when lines have moved: where they are in the API."""
    keys = Counter[object]()
    for finding, places in found:
        file = posixpath.basename((finding.file or "").replace("\\", "/"))
        wheres: list[object] = [(each.crd, each.version, each.path) for each in places]
        said = _gist(finding)
        keys.update((finding.code.name, said, where) for where in wheres or [(file, finding.path)])
    return keys


def _gist(finding: Finding) -> str:
    """Its message, less what any edit changes."""
    if finding.code.name == "crd-size":
        # Which limit it is near or past.
        return re.sub(r"[\d,]|\(.*", "", finding.message)
    return re.sub(r"(?<!\S)\S+\.(?:ya?ml|json|go|py):\d+", "", finding.message)


class _Sieve:
    """Keeps the findings that count, and counts the others."""

    def __init__(self, options: ReviewOptions, examined: Examined, before: Counter[object]) -> None:
        self._options, self._examined, self._before = options, examined, before
        named = (Ignore(x, "The review was told to.", "", 0) for x in sorted(set(options.ignore)))
        self.ignores = Ignores([*options.ignores, *named], examined.project.reader())
        # For a finding that is ignored at only some of its places, the others.
        self._left: dict[object, list[Place]] = {}
        self.known = 0

    def keeps(self, placed: Placed) -> bool:
        if not self.is_heeded(placed):
            return False
        keys = keys_of([placed])
        if placed.finding.code.gap or any(self._before[key] < keys[key] for key in keys):
            return True
        # Each of the base's findings stands for one, so that a second sample like it is new.
        self._before.subtract(keys)
        self.known += placed.finding.severity != "info"
        return False

    def is_heeded(self, placed: Placed) -> bool:
        finding, places = placed
        if not self.ignores.names(finding.code.name, finding.file):
            return True
        wheres = [(each.kind, each.path or "") for each in places]
        wheres = wheres or [(self._kind_of(finding), finding.path or "")]
        left = self.ignores.left_of(finding.to_json(), wheres)
        if 0 < len(left) < len(places):
            self._left[finding.code, finding.line, *places] = [places[index] for index in left]
        return bool(left)

    def _kind_of(self, finding: Finding) -> str:
        """Of one with no places: that of its sample, or of the CRD that its message names."""
        words, kinds = finding.message.split(), self._examined.kinds
        named = (kinds[word] for word in words if word in kinds)
        return self._examined.tried.kind_of.get(finding) or next(named, "")

    def narrowed(self, placed: Placed) -> Placed:
        """Without the places at which it is ignored."""
        finding, places = placed
        if not (left := self._left.get((finding.code, finding.line, *places))):
            return placed
        is_named = any(each.path == finding.path for each in left)
        return Placed(finding if is_named else replace(finding, path=left[0].path), left)
