"""The verdict on CRDs: what the API server says of each, and what lint adds.

A cold `preview` comes through here, so what only some CRDs need is imported where it is used.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from schemas import limits
from schemas.apiserver.crd import V1, V1BETA1, codes, field_types
from schemas.apiserver.crd.decoding import decode_crd
from schemas.apiserver.crd.messages import refusal
from schemas.apiserver.crd.size import Size
from schemas.apiserver.crd.validation import CrdCheck
from schemas.apiserver.release import MODELLED_RELEASE, RELEASES, ByRelease, Release
from schemas.apiserver.strictness import as_error, reading_findings
from schemas.check.codes import NOT_INSTALLED
from schemas.check.releases import elsewhere, in_doubt, merged, support_of
from schemas.check.reporting import findings_of, line_in, unless_templated
from schemas.check.verdict import Checked, Verdict
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, Pointer
from schemas.findings import Finding, has_errors, passes
from schemas.json_types import JsonObject, JsonValue, mapping, text, value_at
from schemas.not_generated import why_not_generated
from schemas.problems import LimitReached, Problem, refuses

if TYPE_CHECKING:
    from schemas.apiserver.crd.claims import Claims
    from schemas.apiserver.crd.installed import Installed
    from schemas.check.v1beta1 import Conversion
    from schemas.lint.runner import Selection
    from schemas.loaders import InputFile


def check_files(
    files: Iterable["InputFile"],
    strict: bool = False,
    findings: Iterable[Finding] = (),
    releases: Sequence[Release] = (MODELLED_RELEASE,),
    old: Iterable["InputFile"] | None = None,
) -> Checked:
    """A verdict on each CRD, as if applied in the order given. Having no CRD is an `InputError`.

    `findings` are what is already known of the files. `old` holds the CRDs that are installed.
    """
    from schemas.apiserver.crd.claims import Claims
    from schemas.check.doubts import Doubts
    from schemas.check.inputs import CrdFiles

    crds, claims, installed = CrdFiles(files, findings), Claims(), None
    if old is not None:
        from schemas.check.installed import installed_crds

        installed, unread = installed_crds(old)
        crds.findings += unread
        for each in installed.values():
            claims.hold(text(each.spec.get("group")), each.accepted_names)
    verdicts = []
    for document, base in crds:
        name = text(value_at(document.value, (*base, "metadata", "name")))
        before = installed.get(name) if installed else None
        verdict = check_crd(document, base, strict, claims, "harm", releases, before, True)
        if installed and not before:
            message = f"No old CRD is named {name}, so this one was judged as a new CRD."
            verdict.findings.append(NOT_INSTALLED.at(message, file=verdict.file, line=verdict.line))
        verdicts.append(verdict)
    doubts = Doubts(crds.findings)
    for verdict in verdicts:
        if doubt := doubts.on(verdict.file, verdict.file, verdict.line):
            verdict.findings.extend(doubt if verdict.accepted else ())
            verdict.releases.update(in_doubt(verdict.releases))
    return Checked(verdicts, crds.findings, crds.read, releases)


def check_crd(
    document: Document,
    base: Pointer = (),
    strict: bool = False,
    claims: "Claims | None" = None,
    lint: "Selection" = "harm",
    releases: Sequence[Release] = (MODELLED_RELEASE,),
    old: "Installed | None" = None,
    with_oldest: bool = False,
    warns_of_size: bool = True,
) -> Verdict:
    """The verdict on the CRD at `base`. Findings have no line if the document has no text.

    `strict` refuses an unknown or repeated field, as strict field validation does. With `claims`,
    the CRD is a file to install after those that took names there. It must pass on each of
    `releases`, as an update if there is an `old` one. `with_oldest` tries the other releases too.
    """
    crd = mapping(value_at(document.value, base))
    api_version = crd.get("apiVersion")
    if "apiVersion" not in crd and "kind" not in crd:
        # The server leaves both out of the items of a list.
        api_version = value_at(document.value, (*base[:-2], "apiVersion")) or V1
    found, size, converted = examine_crd(
        crd, api_version, lint, releases, old, with_oldest, warns_of_size
    )
    found = {at: list(map(_strictly, each)) for at, each in found.items()} if strict else found
    more: list[Problem] = []
    if claims:
        if not all(map(refuses, found.values())):
            spec = mapping(crd["spec"])
            more += claims.take(text(spec["group"]), mapping(spec["names"]), old is not None)
        if reason := why_not_generated(crd):
            more.append(Problem(codes.NOT_GENERATED, reason, ()))
    found = {at: unless_templated(each + more, document, base) for at, each in found.items()}
    problems = [*merged(found, releases), *(elsewhere(found, releases) if with_oldest else ())]
    reading = reading_findings(document, base, strict)
    support = support_of(found)
    support |= dict.fromkeys(found if has_errors(reading) else (), False)
    return Verdict(
        text(value_at(crd, ("metadata", "name"))),
        findings_of(problems, document, base) + reading,
        size,
        converted,
        document.file,
        line_in(document, base),
        support if passes(reading) else in_doubt(support),
        is_update=old is not None,
        kind=text(value_at(crd, ("spec", "names", "kind"))),
    )


class Examined(NamedTuple):
    """The problems of a CRD by itself, before they are placed in a file."""

    problems: dict[Release, list[Problem]]
    size: Size
    # For a v1beta1 CRD, the same CRD in v1.
    converted: JsonObject | None


def examine_crd(
    crd: JsonObject,
    api_version: JsonValue,
    lint: "Selection",
    releases: Sequence[Release],
    old: "Installed | None" = None,
    with_oldest: bool = False,
    warns_of_size: bool = True,
) -> Examined:
    """Runs the server's checks on a CRD, and for each of `releases` the selected lint rules."""
    tried = RELEASES if with_oldest else releases
    try:
        size = Size(crd)
        checks = _Checks(crd, api_version, lint, old)
        large = list(size.problems()) if warns_of_size or size.may_be_refused else []
        found = {each: checks.problems(each, lints=True) + large for each in releases}
        found = {x: found[x] if x in found else checks.problems(x, False) + large for x in tried}
        return Examined(found, size, checks.conversion.crd if checks.conversion else None)
    except (LimitReached, RecursionError) as error:
        too_deep = f"Its values nest more than {limits.NESTING} deep."
        message = f"The CRD was not checked. {error if type(error) is LimitReached else too_deep}"
        return Examined({x: [Problem(LIMIT_EXCEEDED, message)] for x in tried}, Size({}), None)


class _Checks:
    """Decodes and converts a CRD once, and checks it again only where a release could differ."""

    def __init__(
        self, crd: JsonObject, api_version: JsonValue, lint: "Selection", old: "Installed | None"
    ) -> None:
        self.conversion: Conversion | None = None
        wanted = field_types.V1BETA1 if api_version == V1BETA1 else field_types.V1
        # Releases decode alike, but for how they name the place of a wrong type.
        self._decoded = ByRelease(lambda at: decode_crd(crd, wanted, at))
        decoded = self._decoded.at(MODELLED_RELEASE)
        self._of_version = list(_api_version_problems(api_version))
        self._is_typed = not any(each.code is codes.WRONG_TYPE for each in decoded.problems)
        if not self._is_typed:
            return
        if api_version == V1BETA1:
            from schemas.check.v1beta1 import convert

            self.conversion = convert(decoded.crd)
            decoded = decode_crd(self.conversion.crd)
        check = CrdCheck(decoded, old)
        self._server = ByRelease(check.problems)

        def linted(release: Release) -> list[Problem]:
            if lint == "none":
                return []
            from schemas.lint.runner import lint_crd

            return list(lint_crd(decoded.crd, check.schemas, lint, release))

        self._lint = ByRelease(linted)

    def problems(self, release: Release, lints: bool) -> list[Problem]:
        read = self._of_version + self._decoded.at(release).problems
        if not self._is_typed:
            message = "The server checks nothing else until every value has the right type."
            return [*read, Problem(codes.SKIPPED, message, ())]
        found = [*self._server.at(release), *(self._lint.at(release) if lints else ())]
        if self.conversion is None:
            return read + found
        origin = self.conversion.origin
        read += self.conversion.problems
        return read + [
            replace(
                each,
                message=f"After conversion: {each.message}",
                pointer=origin(each.pointer),
                server_path=None,
            )
            for each in found
        ]


def _api_version_problems(api_version: JsonValue) -> Iterator[Problem]:
    if api_version == V1BETA1:
        message = f"Kubernetes has not served v1beta1 CRDs since 1.22. Convert this one to {V1}."
        yield refusal(codes.API_VERSION, message, "apiVersion")
    elif api_version != V1:
        yield refusal(codes.API_VERSION, f"Set `apiVersion` to {V1}.", "apiVersion")


def _strictly(problem: Problem) -> Problem:
    """An unknown field has a `server_path` only where the server notices it."""
    is_unknown = problem.code in (codes.UNKNOWN_FIELD, codes.PATCH_MARKER)
    if is_unknown and problem.server_path is not None:
        return replace(problem, code=as_error(problem.code))
    return problem
