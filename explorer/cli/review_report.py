"""A review for people: the verdict, then the findings of each code, within a number of lines."""

from collections.abc import Iterator, Mapping, Sequence

import click
import orjson

from explorer.cli.output import safe_line
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text
from schemas.lint.selection import is_lint_code
from schemas.reports import full_message
from schemas.review.wording import by_code, not_listed, reach_of, verdict_of
from schemas.words import first_few

# With the line on what was read, which follows.
MOST_LINES = 149
_MOST_OF_A_CODE = 10
_LONGEST_OBJECT = 200
_LISTED_NOTES = (
    "ignore-idle",
    "fix-withheld",
    "base-empty",
    "part-not-reviewed",
    "staleness-not-judged",
)
_COLOURS = {"error": "red", "warning": "yellow", "info": "blue", "good": "green"}


def report_lines(answer: Mapping[str, object], most: int | None) -> list[str]:
    """Lists as many findings of each code as fit, and at least one. None lists all."""
    verdict, groups = verdict_of(answer), by_code(answer)
    word = click.style(f"{verdict.word}.", fg=_COLOURS[verdict.tone], bold=True)
    listed = [x for x in groups if most is None or x[0]["severity"] != "info" or _is_asked_for(x)]
    notes = [f"{len(x):,} {x[0]['code']}" for x in groups if x not in listed]
    fixable = mapping(answer["summary"])["fixable"]
    ends = (
        notes and f"Notes, which --all lists: {', '.join(notes)}.",
        not_listed(answer),
        fixable and f"--fix mends {fixable:,} of these, and breaks no stored object.",
    )
    end = [f"{each}" for each in ends if each]
    for shown in range(_MOST_OF_A_CODE, 0, -1) if most else [None]:
        body = [line for group in listed for line in _group_lines(group, shown)]
        lines = [f"{word} {verdict.sentence}", *body, *[""] * bool(body and end), *end]
        if most and len(lines) <= most:
            break
    return lines


def _is_asked_for(group: Sequence[JsonObject]) -> bool:
    """A rule on style runs only if it is selected, and the rest qualify the verdict."""
    code = text(group[0]["code"])
    return is_lint_code(code) or code in _LISTED_NOTES


def _group_lines(group: Sequence[JsonObject], shown: int | None) -> Iterator[str]:
    severity = text(group[0]["severity"])
    count = f" ({len(group):,})" * (len(group) > 1)
    yield ""
    yield click.style(f"{severity} {group[0]['code']}{count}", fg=_COLOURS[severity], bold=True)
    group = _varied(group) if shown else group
    for finding in group[:shown]:
        yield from (f"  {safe_line(line)}" for line in _finding_lines(finding))
    if rest := group[shown:] if shown else ():
        places = first_few(filter(None, map(_place, rest)))
        yield safe_line(f"  and {len(rest):,} more, which --all lists{places and f': {places}'}")


def _varied(group: Sequence[JsonObject]) -> list[JsonObject]:
    """Puts the findings that repeat another's words last."""
    first = {text(each["message"]): each for each in reversed(group)}
    return sorted(group, key=lambda each: first[text(each["message"])] is not each)


def _finding_lines(finding: JsonObject) -> Iterator[str]:
    reach = reach_of(finding)
    said = ": ".join(filter(None, (_place(finding), full_message(finding))))
    yield f"{said} ({reach})" if reach else said
    if proof := mapping(finding.get("proof")):
        objects = " then ".join(_brief(proof[key]) for key in ("old", "object") if proof[key])
        yield f"  proof: {proof['summary']} {objects}"
    fixes = [f"{x['title']}{' (safe)' * bool(x.get('safe'))}" for x in mappings(finding["fixes"])]
    if fixes:
        yield f"  fix: {'; or: '.join(fixes)}"


def _place(finding: JsonObject) -> str:
    return ":".join(str(finding[key]) for key in ("file", "line") if finding[key])


def _brief(value: JsonValue) -> str:
    """An object without what every object has. The JSON gives it whole."""
    own = {x: y for x, y in mapping(value).items() if x not in ("apiVersion", "kind", "metadata")}
    written = orjson.dumps(own).decode()
    return written[:_LONGEST_OBJECT] + "…" * (len(written) > _LONGEST_OBJECT)
