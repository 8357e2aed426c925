"""Times and durations, read and written as Go does."""

import re
from datetime import date, datetime, timedelta

from schemas.caching.patterns import lazy_pattern
from schemas.cel.runtime.text import positional
from schemas.cel.runtime.values import Duration, Timestamp

SECOND = 10**9
DAY_SECONDS = 86_400
FIRST_SECOND, LAST_SECOND = -62_135_596_800, 253_402_300_799
# The calendar repeats after 400 years, which brings any year within the reach of `datetime`.
_CYCLE_SECONDS = 146_097 * DAY_SECONDS
_EPOCH = datetime(1970, 1, 1)

_UNITS = {"ns": 1, "us": 10**3, "µs": 10**3, "μs": 10**3, "ms": 10**6, "s": SECOND}
_UNITS |= {"m": 60 * SECOND, "h": 3600 * SECOND}
_TERM = lazy_pattern(r"(?=\.?[0-9])0*+([0-9]{0,19}+)(?:\.([0-9]*+))?([^0-9.]+)")
# For each unit: its size, its short names, and how its long names begin.
_LOOSE_UNITS = (
    (1, ("ns",), "nano"),
    (10**3, ("us", "µs"), "micro"),
    (10**6, ("ms",), "milli"),
    (SECOND, ("s",), "sec"),
    (60 * SECOND, ("m",), "min"),
    (3600 * SECOND, ("h", "hr"), "hour"),
    (DAY_SECONDS * SECOND, ("d",), "day"),
    (7 * DAY_SECONDS * SECOND, ("w", "wk"), "week"),
)
_TIME = lazy_pattern(
    r"(\d{4})-(\d\d)-(\d\d)T([01]?\d|2[0-3]):([0-5]\d):([0-5]\d)(?:[.,](\d+))?"
    r"(Z|([-+])([01]\d|2[0-4]):([0-5]\d|60))?",
    re.ASCII,
)


def read_duration(text: str) -> Duration | None:
    negative, position, total = text.startswith("-"), int(text.startswith(("-", "+"))), 0
    if text[position:] in ("", "0"):
        return Duration(0) if text[position:] else None
    while position < len(text):
        term = _TERM.match(text, position)
        if term is None or term[3] not in _UNITS:
            return None
        unit, fraction = _UNITS[term[3]], (term[2] or "")[:18]
        total += int(term[1] or 0) * unit + int(int(fraction or 0) * (unit / 10 ** len(fraction)))
        position = term.end()
    return Duration(-total if negative else total) if total < 2**63 + negative else None


def read_loose_duration(text: str) -> Duration | None:
    """A string of `format: duration`, which may also read `3 days`."""
    if (exact := read_duration(text)) is not None:
        return exact
    terms = [
        int(digits[-19:]) * size
        for digits, unit in re.findall(r"(?<![0-9])([0-9]++)[ \t\n\f\r]*([A-Za-zµ]+)", text)
        for size, short, long in _LOOSE_UNITS
        if unit.lower() in short or unit.lower().startswith(long)
    ]
    return Duration((sum(terms) + 2**63) % 2**64 - 2**63) if terms else None


def read_time(text: str, needs_zone: bool = True) -> Timestamp | None:
    found = _TIME.fullmatch(text)
    if found is None or (needs_zone and not found[8]):
        return None
    year, month, day, hour, minute, second = map(int, found.groups()[:6])
    try:
        days = date(year or 400, month, day).toordinal() - _EPOCH.toordinal()
    except ValueError:
        return None
    offset = int(f"{found[9]}1") * (int(found[10]) * 60 + int(found[11])) * 60 if found[9] else 0
    seconds = days * DAY_SECONDS + hour * 3600 + minute * 60 + second - offset
    seconds -= 0 if year else _CYCLE_SECONDS
    return Timestamp(seconds * SECOND + int((found[7] or "")[:9].ljust(9, "0")), offset)


def calendar(seconds: int) -> tuple[datetime, int]:
    """A moment with the right day and time, and the right year apart."""
    cycles, within = divmod(seconds, _CYCLE_SECONDS)
    moment = _EPOCH + timedelta(seconds=within)
    return moment, moment.year + 400 * cycles


def time_text(time: Timestamp) -> str:
    seconds, nanoseconds = divmod(time.nanoseconds, SECOND)
    moment, year = calendar(seconds + time.offset)
    fraction = f".{nanoseconds:09d}".rstrip("0").rstrip(".")
    hours, minutes = divmod(abs(time.offset) // 60, 60)
    zone = f"{'-' if time.offset < 0 else '+'}{hours:02d}:{minutes:02d}" if time.offset else "Z"
    return f"{year:04d}-{moment:%m-%dT%H:%M:%S}{fraction}{zone}"


def duration_text(duration: int) -> str:
    seconds, nanoseconds = divmod(abs(duration), SECOND)
    return f"{'-' if duration < 0 else ''}{positional(seconds + nanoseconds / 1e9)}s"
