"""Dates, times and durations, with the API server's own leniencies."""

import datetime
import re

from schemas.caching.patterns import lazy_pattern

_DATE = lazy_pattern("([0-9]{4})-(0[1-9]|1[0-2])-([0-9]{2})")
# Any one sign may stand for the decimal point, and the offset is not checked for range.
_TIME = lazy_pattern(r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:.\d+)?(?:z|[-+]\d\d:\d\d)", re.ASCII)
_GO_DURATION = lazy_pattern(r"[-+]?(?:0|(?:(?:\d++\.?\d*+|\.\d++)(?:[nuµμm]?s|m|h))++)", re.ASCII)
_AMOUNT = lazy_pattern(r"(?<![0-9])([0-9]++)[ \t\n\f\r]*([A-Za-zµ]+)")
_UNIT = lazy_pattern(r"(?:[nuµm]?s|[mhdw]|hr|wk)$|nano|micro|milli|sec|min|hour|day|week")


def is_date(text: str) -> bool:
    if not (found := _DATE.fullmatch(text)):
        return False
    year, month, day = map(int, found.groups())
    try:
        datetime.date(year or 2000, month, day)
    except ValueError:
        return False
    return True


def is_date_time(text: str) -> bool:
    date, time, *_ = *text.lower().split("t"), ""
    return is_date(date) and _TIME.fullmatch(time) is not None


def is_duration(text: str) -> bool:
    """Go's form, or any text in which a whole number is followed by a unit, as in `3 days`."""
    amounts = [(digits.lstrip("0"), unit) for digits, unit in _AMOUNT.findall(text)]
    if any(len(digits) > 19 or int(digits or 0) >= 2**63 for digits, _ in amounts):
        return False
    has_unit = any(_UNIT.match(unit.lower()) for _, unit in amounts)
    return has_unit or bool(_GO_DURATION.fullmatch(text))
