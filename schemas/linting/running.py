"""From the problems of every path to one finding for each declaration."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

from schemas.apiserver.crd import SCHEMA_KEY, V1, V1BETA1, codes, field_types
from schemas.apiserver.crd.decoding import decode_crd
from schemas.apiserver.crd.written_schema import walk
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.documents import Document, Pointer
from schemas.findings import Finding, Fix, Proof
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text, value_at
from schemas.lint.program import Program
from schemas.lint.proofs import NoExample
from schemas.lint.reviewed import Origin, ReviewedVersion
from schemas.lint.runner import LintProblem
from schemas.linting.webhooks import Webhooks
from schemas.loaders import InputFile
from schemas.problems import LimitReached

if TYPE_CHECKING:
    from schemas.generators.preview import Preview
    from schemas.linting.prover import DryRunProver

# How many of the paths that reach a declaration are tried for a proof, the shortest first.
PATHS_TRIED = 3
_UNPROVED = "This is not proved, as no valid object could be built to try it on."


class Place(NamedTuple):
    """One of the paths that reach a finding."""

    crd: str
    kind: str
    version: str
    path: str | None


class Placed(NamedTuple):
    finding: Finding
    places: list[Place]


class Linted(NamedTuple):
    findings: list[Placed]
    # By code, the problems inside other people's types, which are neither proved nor shown.
    in_other_types: Counter[str]


class _Found(NamedTuple):
    problem: LintProblem
    version: ReviewedVersion

    @property
    def place(self) -> Place:
        crd = self.version.crd
        name, kind = value_at(crd, ("metadata", "name")), value_at(crd, ("spec", "names", "kind"))
        return Place(text(name), text(kind), self.version.name, self.problem.path)


def lint_preview(
    preview: "Preview",
    rules: Sequence[ModuleType],
    wanted: Callable[[Placed], bool] | None = None,
    with_proofs: bool = True,
    manifests: Iterable[InputFile] = (),
    other_go: Sequence[InputFile] = (),
) -> Linted:
    """The findings on Go or Python. Only those that are `wanted` cost a proof and fixes.

    `manifests` are the project's other files, among which its webhooks are looked for, and
    `other_go` has its controllers.
    """
    from schemas.generators.advice.lint_origin import SourceOrigin
    from schemas.lint.selection import everyday_rules

    if (review := preview.review) is None:
        return Linted([], Counter())
    by_release: dict[Release, list[ModuleType]] = {}
    for rule in rules:
        choose = min if getattr(rule, "IS_FOR_OLDEST", False) else max
        by_release.setdefault(choose(preview.kubernetes), []).append(rule)
    # A patch can write anything into a CRD, and a generator only values of the right types.
    crds = map(_decoded, preview.crds) if review.built.options.patches else preview.crds
    program = Program(other_go)
    problems = (
        each
        for crd in crds
        for release, own in by_release.items()
        for each in _problems(
            _versions(crd, release, partial(SourceOrigin, review, crd), program), own
        )
    )
    # Advice says much the same as these rules in the source's own terms, and goes first.
    everyday = {rule.CODE for rule in everyday_rules()}
    advised = {
        (each.path or "").rstrip("[]{}")
        for each in review.findings
        if each.severity != "info" and each.code not in everyday
    }
    found = (
        each
        for each in problems
        if each.problem.code not in everyday
        or each.problem.path is None
        or each.problem.path.rstrip("[]{}") not in advised
    )
    return _linted(found, wanted, with_proofs, Webhooks(manifests))


def lint_documents(
    crds: Iterable[tuple[Document, Pointer]],
    rules: Sequence[ModuleType],
    wanted: Callable[[Placed], bool] | None = None,
    with_proofs: bool = True,
    release: Release = MODELLED_RELEASE,
) -> Linted:
    """The findings on the CRDs at those pointers. One that cannot be decoded has none."""
    versions = (each for crd in crds for each in versions_in(*crd, release))
    return _linted(_problems(versions, rules), wanted, with_proofs, Webhooks())


def versions_in(document: Document, base: Pointer, release: Release) -> Iterator[ReviewedVersion]:
    """The versions that are in use of the CRD at that pointer."""
    from schemas.linting.yaml_origin import YamlOrigin

    crd, origin = value_at(document.value, base), YamlOrigin(document, base)
    if mapping(crd).get("apiVersion") == V1BETA1 and (old := _decoded(crd, V1BETA1)):
        from schemas.check.v1beta1 import convert
        from schemas.linting.converted_origin import ConvertedOrigin

        conversion = convert(old)
        crd, origin = conversion.crd, ConvertedOrigin(document, base, conversion)
    return _versions(_decoded(crd), release, origin.of_version, Program())


def as_v1(crd: JsonObject) -> JsonObject:
    """The CRD that `lint_documents` tries its proofs on."""
    if not (old := _decoded(crd, V1BETA1)):
        return crd
    from schemas.check.v1beta1 import convert

    return convert(old).crd


def _decoded(crd: JsonValue, api_version: str = V1) -> JsonObject:
    if mapping(crd).get("apiVersion", V1) != api_version:
        return {}
    try:
        decoded = decode_crd(crd, field_types.V1 if api_version == V1 else field_types.V1BETA1)
    except (LimitReached, RecursionError):
        return {}
    return {} if any(each.code is codes.WRONG_TYPE for each in decoded.problems) else decoded.crd


def _versions(
    crd: JsonObject, release: Release, origin_of: Callable[[str], Origin], program: Program
) -> Iterator[ReviewedVersion]:
    for index, entry in enumerate(mappings(value_at(crd, ("spec", "versions")))):
        # No request meets the schema of a version that is neither served nor stored.
        is_used = entry.get("served") or entry.get("storage")
        if is_used and (schema := mapping(value_at(entry, ("schema", SCHEMA_KEY)))):
            origin = origin_of(text(entry.get("name")))
            yield ReviewedVersion(crd, index, walk(schema), release, origin, program)


def _problems(versions: Iterable[ReviewedVersion], rules: Sequence[ModuleType]) -> Iterator[_Found]:
    for version in versions:
        for rule in rules:
            yield from (_Found(problem, version) for problem in rule.check(version))


def _linted(
    found: Iterable[_Found],
    wanted: Callable[[Placed], bool] | None,
    with_proofs: bool,
    webhooks: Webhooks,
) -> Linted:
    groups: dict[object, list[_Found]] = {}
    linted = Linted([], Counter())
    for each in found:
        problem = each.problem
        if (identity := each.version.origin.identity(problem)) is None:
            linted.in_other_types[problem.code.name] += 1
        else:
            groups.setdefault((problem.code, problem.message, identity), []).append(each)
    provers: dict[ReviewedVersion, DryRunProver] = {}
    for group in groups.values():
        group.sort(key=lambda x: (not x.version.entry.get("served"), len(x.problem.pointer)))
        problem, version = group[0]
        finding = Finding(
            problem.code, problem.message, problem.path, *version.origin.locate(problem)
        )
        places = list(dict.fromkeys(each.place for each in group))
        finding = webhooks.softened(finding, {each.crd for each in places})
        placed = Placed(finding, places)
        if wanted and not wanted(placed):
            continue
        if not with_proofs:
            linted.findings.append(placed)
        elif proved := _proved(finding, group, provers):
            linted.findings.append(placed._replace(finding=replace(proved, fixes=_fixes(group))))
    linted.findings.sort(key=lambda each: (each.finding.file or "", each.finding.line or 0))
    return linted


def _proved(
    finding: Finding, group: list[_Found], provers: "dict[ReviewedVersion, DryRunProver]"
) -> Finding | None:
    """The finding with its proof, or saying that it has none. None if the dry run refutes it."""
    if not group[0].problem.prove:
        return finding
    is_refuted = False
    for each in group[:PATHS_TRIED]:
        try:
            if proof := _proof(each, provers):
                return replace(finding, path=each.problem.path, proof=proof)
            is_refuted = True
        except (NoExample, LimitReached, RecursionError):
            continue
    return None if is_refuted else replace(finding, message=f"{finding.message} {_UNPROVED}")


def _proof(found: _Found, provers: "dict[ReviewedVersion, DryRunProver]") -> Proof | None:
    from schemas.linting.prover import DryRunProver

    problem, version = found
    if version not in provers:
        provers[version] = DryRunProver(version)
    return problem.prove(provers[version]) if problem.prove else None


def _fixes(group: list[_Found]) -> tuple[Fix, ...]:
    """The first problem's fixes, each with the edits that it needs on the other paths too."""
    first, *others = (version.origin.fixes(problem) for problem, version in group)
    fixes = []
    for fix in first:
        alike = [each for other in others for each in other if each.title == fix.title]
        edits = dict.fromkeys(edit for each in (fix, *alike) for edit in each.edits)
        replaced = [
            each for each in edits if (each.line, each.column) != (each.end_line, each.end_column)
        ]
        # Two paths may ask for different texts of one line, and the first has its way.
        is_clashing = len({(each.file, each.line) for each in replaced}) < len(replaced)
        is_safe = all(each.is_safe for each in (fix, *alike))
        fixes.append(
            fix._replace(edits=fix.edits if is_clashing else tuple(edits), is_safe=is_safe)
        )
    return tuple(fixes)
