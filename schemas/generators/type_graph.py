"""Finds the types that no other type holds, around which both languages assume a kind."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators.declarations import Span

T = TypeVar("T", bound=Hashable)


def reachable(starts: Iterable[T], references: Callable[[T], Iterable[T]]) -> set[T]:
    """The starts, and all that they lead to."""
    found = set(pending := list(starts))
    while pending:
        new = set(references(pending.pop())) - found
        found |= new
        pending += new
    return found


def nested(starts: Sequence[T], references: Callable[[T], Iterable[T]]) -> set[T]:
    """Those of the starts that another of them leads to."""
    sources: dict[T, set[T]] = {}
    pending = [(each, each) for each in starts]
    while pending:
        start, holder = pending.pop()
        for each in references(holder):
            found = sources.setdefault(each, set())
            # Two sources are enough to know that one of them is not the type itself.
            if start not in found and len(found) < 2:
                found.add(start)
                pending.append((start, each))
    return {each for each in starts if sources.get(each, set()) - {each}}


def outermost(
    types: Sequence[T], likely: Sequence[T], references: Callable[[T], Iterable[T]]
) -> list[T]:
    """The types that no other holds. If some are `likely`, only those and their holders count."""
    if likely:
        above: dict[T, list[T]] = {}
        for holder in reachable(types, references):
            for each in references(holder):
                above.setdefault(each, []).append(holder)
        holders = reachable(likely, lambda each: above.get(each, ()))
        types = [each for each in types if each in holders]
    inner = nested(types, references)
    # Types that only hold each other still make a kind.
    return [each for each in types if each not in inner] or [*likely, *types][:1]


def left_out_findings(types: Iterable[tuple[str, Span]]) -> list[Finding]:
    """Names the types that are in no CRD, in one finding for each file."""
    by_file: dict[str, list[tuple[str, Span]]] = {}
    for name, span in types:
        by_file.setdefault(span.file, []).append((name, span))
    findings = []
    for found in by_file.values():
        names = ", ".join(name for name, _ in found)
        verb, pronoun = ("is", "it") if len(found) == 1 else ("are", "them")
        message = f"{names} {verb} left out and not checked, as no kind holds {pronoun}."
        findings.append(codes.at(codes.TYPE_LEFT_OUT, message, found[0][1]))
    return findings
