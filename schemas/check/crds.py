"""The verdict on CRDs: what the API server says of each, and what lint adds.

A cold `preview` comes through here, so what only some CRDs need is imported where it is used.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from schemas import limits
from schemas.apiserver.crd import V1, V1BETA1, codes, field_types
from schemas.apiserver.crd.decoding import Decoded, decode_crd
from schemas.apiserver.crd.messages import refusal
from schemas.apiserver.crd.size import Size
from schemas.apiserver.crd.validation import validate_crd
from schemas.apiserver.strictness import as_error, reading_findings
from schemas.check.reporting import findings_of, line_in
from schemas.check.verdict import Checked, Verdict
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, Pointer
from schemas.findings import Finding
from schemas.json_types import JsonObject, JsonValue, mapping, text, value_at
from schemas.lint.runner import Selection, lint_crd
from schemas.not_generated import why_not_generated
from schemas.problems import LimitReached, Problem, refuses

if TYPE_CHECKING:
    from schemas.apiserver.crd.claims import Claims
    from schemas.loaders import InputFile


def check_files(
    files: Iterable["InputFile"], strict: bool = False, findings: Iterable[Finding] = ()
) -> Checked:
    """A verdict on each CRD, as if applied in the order given. Having no CRD is an `InputError`.

    `findings` are what is already known of the files.
    """
    from schemas.apiserver.crd.claims import Claims
    from schemas.check.doubts import Doubts
    from schemas.check.inputs import CrdFiles

    crds, claims = CrdFiles(files, findings), Claims()
    verdicts = [check_crd(document, base, strict, claims) for document, base in crds]
    doubts = Doubts(crds.findings)
    for verdict in verdicts:
        if verdict.accepted:
            verdict.findings.extend(doubts.on(verdict.file, verdict.file, verdict.line))
    return Checked(verdicts, crds.findings, crds.read)


def check_crd(
    document: Document,
    base: Pointer = (),
    strict: bool = False,
    claims: "Claims | None" = None,
    lint: Selection = "harm",
) -> Verdict:
    """The verdict on the CRD at `base`. Findings have no line if the document has no text.

    `strict` refuses an unknown or repeated field, as strict field validation does. With `claims`,
    the CRD is a file to install after those that took names there.
    """
    crd = mapping(value_at(document.value, base))
    api_version = crd.get("apiVersion")
    if "apiVersion" not in crd and "kind" not in crd:
        # The server leaves both out of the items of a list.
        api_version = value_at(document.value, (*base[:-2], "apiVersion")) or V1
    problems, size, converted = examine_crd(crd, api_version, lint)
    if strict:
        problems = list(map(_strictly, problems))
    if claims:
        if not refuses(problems):
            spec = mapping(crd["spec"])
            problems += claims.take(text(spec["group"]), mapping(spec["names"]))
        if reason := why_not_generated(crd):
            problems.append(Problem(codes.NOT_GENERATED, reason, ()))
    findings = findings_of(problems, document, base) + reading_findings(document, base, strict)
    name = text(value_at(crd, ("metadata", "name")))
    return Verdict(name, findings, size, converted, document.file, line_in(document, base))


class Examined(NamedTuple):
    """The problems of a CRD by itself, before they are placed in a file."""

    problems: list[Problem]
    size: Size
    # For a v1beta1 CRD, the same CRD in v1.
    converted: JsonObject | None


def examine_crd(crd: JsonObject, api_version: JsonValue, lint: Selection) -> Examined:
    """Runs the server's checks and the selected lint rules on a CRD."""
    try:
        size = Size(crd)
        problems, converted = _problems(crd, api_version, lint)
        return Examined([*problems, *size.problems()], size, converted)
    except (LimitReached, RecursionError) as error:
        too_deep = f"Its values nest more than {limits.NESTING} deep."
        message = f"The CRD was not checked. {error if type(error) is LimitReached else too_deep}"
        return Examined([Problem(LIMIT_EXCEEDED, message)], Size({}), None)


def _problems(
    crd: JsonObject, api_version: JsonValue, lint: Selection
) -> tuple[list[Problem], JsonObject | None]:
    problems = []
    if api_version == V1BETA1:
        message = f"Kubernetes has not served v1beta1 CRDs since 1.22. Convert this one to {V1}."
        problems.append(refusal(codes.API_VERSION, message, "apiVersion"))
    elif api_version != V1:
        problems.append(refusal(codes.API_VERSION, f"Set `apiVersion` to {V1}.", "apiVersion"))
    decoded = decode_crd(crd, field_types.V1BETA1 if api_version == V1BETA1 else field_types.V1)
    problems += decoded.problems
    if any(problem.code is codes.WRONG_TYPE for problem in problems):
        message = "The server checks nothing else until every value has the right type."
        return [*problems, Problem(codes.SKIPPED, message, ())], None
    if api_version != V1BETA1:
        return [*problems, *_validated(decoded, lint)], None
    from schemas.check.v1beta1 import convert

    conversion = convert(decoded.crd)
    problems += conversion.problems
    for problem in _validated(decode_crd(conversion.crd), lint):
        message = f"After conversion: {problem.message}"
        pointer = conversion.origin(problem.pointer)
        problems.append(replace(problem, message=message, pointer=pointer, server_path=None))
    return problems, conversion.crd


def _validated(decoded: Decoded, lint: Selection) -> list[Problem]:
    problems, schemas = validate_crd(decoded)
    return [*problems, *lint_crd(decoded.crd, schemas, lint)]


def _strictly(problem: Problem) -> Problem:
    """An unknown field has a `server_path` only where the server notices it."""
    is_unknown = problem.code in (codes.UNKNOWN_FIELD, codes.PATCH_MARKER)
    if is_unknown and problem.server_path is not None:
        return replace(problem, code=as_error(problem.code))
    return problem
