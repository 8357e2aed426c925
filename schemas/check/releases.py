"""Puts together what several releases say of one CRD."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from schemas.apiserver.release import Release, in_words
from schemas.check import codes
from schemas.findings import BLOCKING_GAPS
from schemas.problems import Problem, refuses

ByEach = Mapping[Release, list[Problem]]
# Whether each release accepts a CRD. None where that was not judged in full.
Support = dict[Release, bool | None]


def support_of(problems: ByEach) -> Support:
    def verdict(found: list[Problem]) -> bool | None:
        if refuses(found):
            return False
        return None if any(each.code.gap in BLOCKING_GAPS for each in found) else True

    return {release: verdict(found) for release, found in problems.items()}


def in_doubt(support: Support) -> Support:
    """With no release said to accept."""
    return {release: False if each is False else None for release, each in support.items()}


def oldest_of(support: Support) -> Release | None:
    return min((release for release, accepts in support.items() if accepts), default=None)


def support_json(support: Support) -> dict[str, bool | None]:
    return {str(release): accepts for release, accepts in support.items()}


def merged(problems: ByEach, asked: Sequence[Release]) -> list[Problem]:
    """Each problem of the releases once. One that only some of them have says which."""
    if len(asked) == 1:
        return problems[asked[0]]
    found: dict[object, tuple[Problem, set[Release]]] = {}
    for release in asked:
        for each in problems[release]:
            key = each.code, each.message, each.pointer, each.server_path
            found.setdefault(key, (each, set()))[1].add(release)
    return [x if len(having) == len(asked) else _on(having, x) for x, having in found.values()]


def elsewhere(problems: ByEach, asked: Sequence[Release]) -> Iterator[Problem]:
    """Why the releases that were not asked for refuse a CRD that another accepts."""
    accepting = [release for release, accepts in support_of(problems).items() if accepts]
    if not accepting:
        return
    said = {(x.code, x.pointer) for release in asked for x in problems[release]}
    oldest, reasons = min(accepting), dict[object, tuple[Problem, set[Release]]]()
    for release in sorted(problems, reverse=True):
        for each in problems[release]:
            if each.code.severity == "error" and (each.code, each.pointer) not in said:
                reasons.setdefault((each.code, each.pointer), (each, set()))[1].add(release)
    for problem, having in reasons.values():
        # The reasons of the last release to refuse are those that decide which is the oldest.
        is_older = Release(oldest.minor - 1) in having
        if is_older or max(having) > oldest:
            start = f"The CRD needs Kubernetes {oldest}. " if is_older else ""
            rule = f" The rule is `{' '.join(problem.rule.split())}`." if problem.rule else ""
            is_newer = max(having) > max(asked) and not is_older
            code = codes.REFUSED_BY_NEWER if is_newer else codes.NEEDS_RELEASE
            message = f"{start}{_on(having, problem).message}{rule}"
            yield Problem(code, message, problem.pointer, path=problem.path)


def _on(releases: set[Release], problem: Problem) -> Problem:
    return replace(problem, message=f"On {in_words(releases)}: {problem.message}")
