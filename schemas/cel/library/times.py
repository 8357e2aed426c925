"""The parts of timestamps, in any time zone, and of durations."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from schemas.cel.errors import EvalError, Unsupported
from schemas.cel.library.operators import toward_zero
from schemas.cel.library.registry import declare
from schemas.cel.runtime.clock import DAY_SECONDS, FIRST_SECOND, LAST_SECOND, SECOND, calendar
from schemas.cel.runtime.text import quoted
from schemas.cel.runtime.values import Timestamp

_PARTS: dict[str, Callable[[datetime, int], int]] = {
    "getFullYear": lambda _, year: year,
    "getMonth": lambda moment, _: moment.month - 1,
    "getDayOfYear": lambda moment, _: moment.timetuple().tm_yday - 1,
    "getDayOfMonth": lambda moment, _: moment.day - 1,
    "getDate": lambda moment, _: moment.day,
    "getDayOfWeek": lambda moment, _: moment.isoweekday() % 7,
    "getHours": lambda moment, _: moment.hour,
    "getMinutes": lambda moment, _: moment.minute,
    "getSeconds": lambda moment, _: moment.second,
    "getMilliseconds": lambda moment, _: moment.microsecond // 1000,
}
_UNITS = {
    "getHours": 3600 * SECOND,
    "getMinutes": 60 * SECOND,
    "getSeconds": SECOND,
    "getMilliseconds": SECOND // 1000,
}


def _whole_number(text: str) -> int:
    if not re.fullmatch("[-+]?[0-9]{1,18}", text):
        raise EvalError(f"strconv.Atoi: parsing {quoted(text)}: invalid syntax")
    return int(text)


def _offset(zone: str, seconds: int) -> int:
    if zone in ("", "UTC"):
        return 0
    if ":" in zone:
        hours, minutes = map(_whole_number, zone.split(":", 1))
        return (hours * 60 + (-minutes if zone[0] == "-" else minutes)) * 60
    if zone == "Local":
        raise Unsupported("it depends on the server's own time zone")
    if ".." in zone or zone[0] in "/\\":
        raise EvalError("time: invalid location name")
    if zone == ".":
        raise EvalError("is a directory")
    from zoneinfo import ZoneInfo

    try:
        rules = ZoneInfo(zone)
    except (LookupError, ValueError, OSError):
        raise EvalError(f"unknown time zone {zone}") from None
    within = min(max(seconds, FIRST_SECOND + 2 * DAY_SECONDS), LAST_SECOND - 2 * DAY_SECONDS)
    local = (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=within)).astimezone(rules)
    return int((local.utcoffset() or timedelta()).total_seconds())


def _declare_part(name: str) -> None:
    def of_time(time: Timestamp, zone: str = "UTC") -> int:
        seconds, nanoseconds = divmod(time.nanoseconds, SECOND)
        moment, year = calendar(seconds + _offset(zone, seconds))
        return _PARTS[name](moment.replace(microsecond=nanoseconds // 1000), year)

    declare(name, "timestamp -> int; timestamp, string -> int", of_time, member=True)
    if name in _UNITS:
        declare(name, "duration -> int", lambda span: toward_zero(span, _UNITS[name]), member=True)


for _name in _PARTS:
    _declare_part(_name)
