"""Regular expressions as Go reads them. RE2 matches in linear time, whatever the pattern."""

import re
from functools import lru_cache

from schemas.caching.patterns import lazy_pattern

CACHED_PATTERNS = 4096
_PROGRAM_BYTES = 64 * 1024 * 1024
# RE2 has \C, for any byte. Go does not.
_ANY_BYTE = lazy_pattern(r"\\Q.*?(?:\\E|\Z)|(\\C)|\\.", re.DOTALL)


@lru_cache(CACHED_PATTERNS)
def _compiled(pattern: str) -> tuple[re.Pattern[str] | None, str | None]:
    import re2

    if any(escape[1] for escape in _ANY_BYTE.finditer(pattern)):
        return None, r"invalid escape sequence: \C"
    options = re2.Options()
    options.log_errors = False
    options.max_mem = _PROGRAM_BYTES
    try:
        return re2.compile(pattern, options), None
    except re2.error as error:
        reason = error.args[0]
        return None, reason.decode(errors="replace") if isinstance(reason, bytes) else str(reason)
    except UnicodeEncodeError:
        return None, "invalid UTF-8"


def compile_pattern(pattern: str) -> re.Pattern[str] | None:
    """An object with the methods of `re.Pattern`, or None if Go would refuse the pattern."""
    return _compiled(pattern)[0]


def is_matched(pattern: re.Pattern[str], text: str) -> bool:
    """Whether a compiled pattern matches any part of a text."""
    # RE2 takes bytes too, and then spares the work of counting characters.
    return pattern.search(text.encode(errors="replace")) is not None  # type: ignore[call-overload]


def pattern_problem(pattern: str) -> str | None:
    """Why Go would refuse the pattern, or None."""
    return _compiled(pattern)[1]
