"""A CronJob's schedule and time zone, read as robfig/cron's standard parser and Go read them."""

import re
from functools import cache
from typing import NamedTuple

from schemas.spelling import nearest

_SHORTHANDS = ("@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly")
# Python also splits at the four separators from U+001C, and Go does not.
_WORD = re.compile(r"[\S\x1c-\x1f]+")
_ZONE_PREFIX = re.compile("(?:CRON_)?TZ=([^ ]*)( ?)")
_INTEGER = re.compile("([-+]?)0*([0-9]{1,19})")


class _Unit(NamedTuple):
    name: str
    first: int
    last: int
    words: str = ""

    def number(self, text: str) -> int | None:
        # Go's lower case of a dotted capital I is a plain i.
        word, words = text.replace("\u0130", "i").lower(), self.words.split()
        return self.first + words.index(word) if word in words else go_integer(text)


_UNITS = (
    _Unit("minute", 0, 59),
    _Unit("hour", 0, 23),
    _Unit("day of the month", 1, 31),
    _Unit("month", 1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    _Unit("day of the week", 0, 6, "sun mon tue wed thu fri sat"),
)


def go_integer(text: str) -> int | None:
    """The 64-bit number that Go's `strconv` reads in the text, if it reads one."""
    found = _INTEGER.fullmatch(text)
    number = int(found[1] + found[2]) if found else None
    return number if number is not None and -(2**63) <= number < 2**63 else None


@cache
def time_zones() -> frozenset[str]:
    """The IANA names. A host's own folder of zones has others, which a cluster may lack."""
    from importlib.resources import files

    return frozenset(files("tzdata").joinpath("zones").read_text("utf-8").split())


def is_zone_of_some_hosts(name: str) -> bool:
    """Whether the name is one that only some hosts' folders of zones have."""
    folder, _, rest = name.partition("/")
    is_copy = folder in ("posix", "right") and rest in time_zones()
    return is_copy or name in ("localtime", "posixrules")


def meant_zone(name: str) -> str | None:
    """Names with no slash, such as IST and MST, look alike and are hours apart."""
    zones = sorted(time_zones())
    same = next((each for each in zones if each.lower() == name.lower()), None)
    if same or "/" not in name:
        return same
    return nearest(name, (each for each in zones if "/" in each), 0.85)


def schedule_problem(schedule: str) -> str | None:
    """Why the server cannot read a schedule, as a phrase that starts with "must"."""
    if prefix := _ZONE_PREFIX.match(schedule):
        if not prefix[2]:
            return "must have a space and a schedule after the time zone"
        zone = prefix[1]
        if not (zone in ("", "Local") or zone in time_zones() or is_zone_of_some_hosts(zone)):
            return "must name a time zone of the IANA database"
        words = list(_WORD.finditer(schedule, prefix.end()))
        schedule = schedule[words[0].start() : words[-1].end()] if words else ""
    if schedule.startswith("@every "):
        # Imported here, as it brings all of CEL with it.
        from schemas.cel.runtime.clock import read_duration

        readable = read_duration(schedule.removeprefix("@every ")) is not None
        return None if readable else "must have a duration such as 1h30m after @every"
    if schedule.startswith("@"):
        known = ", ".join(_SHORTHANDS)
        return None if schedule in _SHORTHANDS else f"must be one of {known} or @every DURATION"
    fields = _WORD.findall(schedule)
    if len(fields) != len(_UNITS):
        names = ", ".join(unit.name for unit in _UNITS)
        return f"must have five fields ({names}), not {len(fields)}"
    for unit, field in zip(_UNITS, fields, strict=True):
        for term in field.split(","):
            if term and (problem := _term_problem(term, unit)):
                return problem
    return None


def _term_problem(term: str, unit: _Unit) -> str | None:
    span, slash, step = term.partition("/")
    if slash and (go_integer(step) or 0) < 1:
        return f"must have a step of 1 or more after the '/' in the {unit.name}"
    start, dash, end = span.partition("-")
    # Whatever follows "*-" is not read.
    if start in ("*", "?"):
        return None
    first = unit.number(start)
    last = unit.number(end) if dash else first
    if first is None or last is None or "-" in end or first < unit.first or last > unit.last:
        words = f" or {unit.words[:3]} to {unit.words[-3:]}" if unit.words else ""
        return f"must give the {unit.name} as {unit.first} to {unit.last}{words}"
    if first > last:
        return f"must have the lower end first in a range of the {unit.name}"
    return None
