"""Takes the ignored findings out of a job's JSON, and reports the ignores that did nothing."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, cast

from explorer.services.options import Request
from schemas.findings import Finding
from schemas.json_types import JsonObject, mapping, mappings, names, text, value_at
from schemas.project_file.codes import IGNORE_IDLE
from schemas.project_file.ignores import CANNOT_BE_IGNORED, Ignore, Ignores
from schemas.reports import finding_key, findings_in
from schemas.spelling import did_you_mean


class Seen(NamedTuple):
    """What a run looked at, and so which ignores it can call idle."""

    files: Collection[str]
    kinds: Collection[str]
    can_give: Callable[[str], bool]
    # Whether it was given all that the project has for this code, and not some files of it.
    is_whole_for: Callable[[str], bool]


def heeding_comments(answer: JsonObject, job: str, request: Request) -> JsonObject:
    """For the API and the pages, which have no project file and never read the disk."""
    ignores = Ignores((), request.reader(lambda _: b""))
    return cast(JsonObject, ignoring(answer, job, ignores))


def ignoring(
    answer: Mapping[str, object], job: str, ignores: Ignores, is_whole: bool = False
) -> Mapping[str, object]:
    """The answer without the ignored findings, which `ignored` then lists. No verdict changes."""
    results, others = mappings(answer.get("results")), mappings(answer.get("others"))
    kept = _with_others(answer, others, ignores) if others else _without_ignored(answer, ignores)
    if results:
        kept["results"] = [_without_ignored(each, ignores) for each in results]
    coverage = mapping(answer["coverage"])
    kinds = {_kind_of(each) for each in (answer, *results, *others)}
    kinds |= {text(value_at(x, ("spec", "names", "kind"))) for x in mappings(answer.get("crds"))}
    seen = Seen(names(coverage["read"]), kinds, partial(_can_give, job), lambda _: is_whole)
    idle = [each.to_json() for each in idle_ignores(ignores, seen, bool(coverage["complete"]))]
    if not (idle or ignores.ignored):
        return answer
    if _has_error(answer) and not _has_error(kept):
        kept["passed"] = coverage["complete"]
    return kept | {"findings": [*mappings(kept["findings"]), *idle], "ignored": ignores.ignored}


def idle_ignores(ignores: Ignores, seen: Seen, is_complete: bool) -> Iterator[Finding]:
    """Of a run that did not judge everything, nobody can say what it would have found."""
    for each in ignores.unused(seen.files):
        if not each.source:
            yield from map(IGNORE_IDLE.at, _why_option_is_idle(each, ignores))
        elif message := _why_idle(each, ignores, seen, is_complete):
            yield IGNORE_IDLE.at(message, file=each.source, line=each.line)


def _why_option_is_idle(ignore: Ignore, ignores: Ignores) -> Iterator[str]:
    """A rule that a review's `ignore` names does not run, so what it would match is not known."""
    from explorer.services.known_codes import every_code
    from schemas.lint.selection import GROUPS, rule_codes

    code = ignore.code
    if ignore in ignores.overruled:
        yield f"{code} {CANNOT_BE_IGNORED}"
    elif code not in (*GROUPS, *rule_codes()):
        hint = "" if code in every_code() else did_you_mean(code, (*GROUPS, *every_code()))
        yield f"No finding was ignored as {code}.{hint}"


def _why_idle(ignore: Ignore, ignores: Ignores, seen: Seen, is_complete: bool) -> str:
    from explorer.services.known_codes import every_code

    code = ignore.code
    if not code:
        return "The comment names no code. Write `crd-explorer:ignore CODE`, then the reason."
    if ignore in ignores.overruled:
        return f"{code} {CANNOT_BE_IGNORED}"
    if not seen.can_give(code):
        is_known = code in every_code()
        return "" if is_known else f"There is no code {code}.{did_you_mean(code, every_code())}"
    has_kind = not ignore.kind or ignore.kind in seen.kinds
    has_file = not ignore.file or any(map(ignore.is_for_file, seen.files))
    if not (is_complete and (seen.is_whole_for(code) or (has_kind and has_file))):
        return ""
    hint = "" if has_kind else did_you_mean(ignore.kind, seen.kinds)
    return f"This ignore of {code} matches no finding in what was read.{hint}"


def _can_give(job: str, code: str) -> bool:
    from explorer.services.known_codes import can_give

    return can_give(job, code)


def _without_ignored(holder: Mapping[str, object], ignores: Ignores) -> dict[str, object]:
    findings = [
        each
        for each in mappings(holder.get("findings"))
        if not ignores.names(text(each["code"]), text(each["file"]))
        or ignores.left_of(each, _places_of(each, holder))
    ]
    return {**holder, "findings": findings}


def _with_others(
    answer: Mapping[str, object], others: Sequence[JsonObject], ignores: Ignores
) -> dict[str, object]:
    """A merge by one engine repeats the findings of its other objects, each of its own kind."""
    findings = findings_in(answer)
    repeated = {finding_key(x) for each in others for x in findings_in(each)}
    own = [x for x in findings if finding_key(x) not in repeated]
    first: Mapping[str, object] = {**answer, "findings": own}
    kept = [_without_ignored(each, ignores) for each in (first, *others)]
    left = {finding_key(x) for each in kept for x in findings_in(each)}
    return {
        **answer,
        "findings": [x for x in findings if finding_key(x) in left],
        "others": kept[1:],
    }


def _places_of(finding: JsonObject, holder: Mapping[str, object]) -> Sequence[tuple[str, str]]:
    places = [(text(x["kind"]), text(x["path"])) for x in mappings(finding.get("places"))]
    return places or [(_kind_of(holder), text(finding["path"]))]


def _kind_of(result: Mapping[str, object]) -> str:
    """A merge names its object as `Kind/name`."""
    return text(result.get("kind")) or text(result.get("target")).partition("/")[0]


def _has_error(answer: Mapping[str, object]) -> bool:
    return any(each["severity"] == "error" for each in findings_in(answer))
