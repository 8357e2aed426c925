"""Semantic versions."""

import re
from dataclasses import dataclass
from functools import partial

from schemas.cel.errors import EvalError
from schemas.cel.library.registry import declare, declare_comparisons, declare_test, function
from schemas.cel.runtime.text import quoted
from schemas.cel.runtime.values import Opaque

_SEMVER = "kubernetes.Semver"
_NUMBERS = ("major", "minor", "patch")
_LABEL = "[-0-9A-Za-z]+"


@dataclass(frozen=True, slots=True)
class Version(Opaque):
    type_name = _SEMVER
    numbers: tuple[int, ...]
    # Numeric labels, marked 0, sort before the others, marked 1.
    prerelease: tuple[tuple[int, int | str], ...]


def _number(text: str, name: str) -> int:
    if not re.fullmatch("[0-9]*", text):
        raise EvalError(f"Invalid character(s) found in {name.lower()} {quoted(text)}")
    if len(text) > 1 and text[0] == "0":
        raise EvalError(f"{name} must not contain leading zeroes {quoted(text)}")
    if not text or len(text) > 20 or int(text) >= 2**64:
        problem = "value out of range" if text else "invalid syntax"
        raise EvalError(f"strconv.ParseUint: parsing {quoted(text)}: {problem}")
    return int(text)


def _label(text: str, empty: str, place: str) -> str:
    if not re.fullmatch(_LABEL, text):
        raise EvalError(f"Invalid character(s) found in {place} {quoted(text)}" if text else empty)
    return text


def _prerelease(text: str) -> tuple[int, int | str]:
    if _label(text, "Prerelease is empty", "prerelease").isdigit():
        return 0, _number(text, "Numeric PreRelease version")
    return 1, text


def _normalized(text: str) -> str:
    """Without a leading v or leading zeros, and with all three numbers."""
    parts = [re.sub("^0+(?=[0-9])", "", each) for each in text.removeprefix("v").split(".", 2)]
    parts = [f"0{each}" if re.match("(?s)[^0-9].", each) else each for each in parts]
    if len(parts) < 3 and re.search("[-+]", parts[-1]):
        raise EvalError("short version cannot contain PreRelease/Build meta data")
    return ".".join([*parts, "0", "0"][:3])


@function("semver", f"string -> {_SEMVER}; string, bool -> {_SEMVER}")
def _version(text: str, normalize: bool = False) -> Version:
    parts = (_normalized(text) if normalize else text).split(".", 2)
    if len(parts) < 3:
        raise EvalError("No Major.Minor.Patch elements found" if text else "Version string empty")
    rest, has_build, build = parts[2].partition("+")
    parts[2], has_prerelease, prerelease = rest.partition("-")
    numbers = tuple(map(_number, parts, (f"{name.title()} number" for name in _NUMBERS)))
    labels = tuple(map(_prerelease, prerelease.split("."))) if has_prerelease else ()
    for each in build.split(".") if has_build else ():
        _label(each, "Build meta data is empty", "build meta data")
    return Version(numbers, labels)


def _compare(left: Version, right: Version) -> int:
    first, second = ((each.numbers, not each.prerelease, each.prerelease) for each in (left, right))
    return (first > second) - (first < second)


def _part(place: int, version: Version) -> int:
    return (version.numbers[place] + 2**63) % 2**64 - 2**63


declare_test("isSemver", "string -> bool; string, bool -> bool", _version)
declare_comparisons(_SEMVER, _compare)
for _place, _name in enumerate(_NUMBERS):
    declare(_name, f"{_SEMVER} -> int", partial(_part, _place), member=True)
