"""The strip of releases, on which each passes or fails."""

from collections.abc import Mapping
from typing import NamedTuple

from schemas.json_types import JsonValue

# The class, the sign and the word for each verdict.
_LOOKS = {
    True: ("passes", "✓", "passes"),
    False: ("fails", "✕", "fails"),
    None: ("unsure", "?", "not judged"),
}


class Cell(NamedTuple):
    """One release in parts/releases.html."""

    release: str
    look: str
    sign: str
    word: str
    was_asked_for: bool


def cells(releases: Mapping[str, JsonValue], asked: list[str]) -> list[Cell]:
    """From a result's `releases`, and its job's `kubernetes`."""
    return [
        Cell(name, *_LOOKS[None if passes is None else bool(passes)], name in asked)
        for name, passes in releases.items()
    ]
