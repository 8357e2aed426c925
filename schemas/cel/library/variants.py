"""The functions that give other results in other releases. Each wraps the usual code."""

from collections.abc import Callable
from functools import partial

from schemas.apiserver.release import Feature, Release
from schemas.cel.errors import EvalError
from schemas.cel.library import addresses, formatting, named_formats
from schemas.cel.library.registry import Body
from schemas.cel.runtime.values import OptionalValue, Value


def _search(is_backward: bool, release: Release, usual: Body, *args: Value) -> Value:
    found, (text, part, *given) = usual(*args), args
    if not (type(text) is str and type(found) is int):
        return found
    start = given[0] if given else len(text) - 1 if is_backward else 0
    assert type(start) is int
    if not part:
        if not given or 0 <= start <= len(text) or not release.has(Feature.CEL_SEARCH_CLAMPED):
            return found
        if start >= 0:
            return len(text)
    elif 0 <= start < len(text) or release.has(
        Feature.CEL_SEARCH_IN_EMPTY if start < 0 else Feature.CEL_SEARCH_PAST_END
    ):
        return found
    raise EvalError(f"index out of range: {start}")


def _contains_range(release: Release, usual: Body, *args: Value) -> Value:
    if usual(*args) is not True:
        return False
    return release.has(Feature.CEL_CIDR_HOST_BITS) or addresses.starts_alike(*args)


def _format(release: Release, usual: Body, *args: Value) -> Value:
    found, (template, arguments) = usual(*args), args
    if "\u00d7" not in str(found) or release.has(Feature.CEL_TIGHT_EXPONENTS):
        return found
    assert isinstance(arguments, list)
    return formatting.formatted(str(template), arguments, "\u202f\u00d7\u202f")


def _validate(release: Release, usual: Body, *args: Value) -> Value:
    found = usual(*args)
    problems = found.held if isinstance(found, OptionalValue) else None
    if not (isinstance(problems, list) and args[0] in named_formats.OF_LABELS):
        return found
    if not release.has(Feature.CEL_LABEL_WORDING):
        return found
    keys = (str(each).replace("a qualified name", "a valid label key") for each in problems)
    return OptionalValue([x[:-10] + "bytes" if x.endswith(" characters") else x for x in keys])


# Each takes the release, the usual code and the arguments.
VARIANTS: dict[str, Callable[..., Value]] = {
    "indexOf": partial(_search, False),
    "lastIndexOf": partial(_search, True),
    "containsCIDR": _contains_range,
    "format": _format,
    "validate": _validate,
}
