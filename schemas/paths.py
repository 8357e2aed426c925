"""Schema paths: `spec.containers[].ports`, with `{}` for a map's values and `.` for the root."""

import re
from collections.abc import Container

ROOT = "."
ITEMS = "[]"
VALUES = "{}"
# Each keyword that holds the schema of elements, and how a path steps into it.
ELEMENTS = (("items", ITEMS), ("additionalProperties", VALUES))
ELEMENT_KEYWORDS = {brackets: keyword for keyword, brackets in ELEMENTS}
_MARK = re.compile(r"[.\[{]")
_INDEX = re.compile(r"\[(?:\d+|\*|\w+=[^\[\]]*)\]")


def child(path: str, name: str) -> str:
    """The path of a property."""
    return name if path == ROOT else f"{path}.{name}"


def element(path: str, brackets: str) -> str:
    """The path of a list's items or a map's values."""
    return brackets if path == ROOT else path + brackets


def plain(path: str) -> str:
    """The path as `kubectl explain` takes it, without brackets."""
    return path.replace(ITEMS, "").replace(VALUES, "")


def step(name: str, siblings: Container[str]) -> str:
    """A property's name in a path. `a.b` is written `a\\.b` where `a` is beside it."""
    if "." not in name and "[" not in name and "{" not in name:
        return name
    is_ambiguous = any(name[: mark.start()] in siblings for mark in _MARK.finditer(name))
    return _MARK.sub(r"\\\g<0>", name) if is_ambiguous else name


def without_indexes(path: str) -> str:
    """The schema path for a path in an object, such as `rules[0]` or `ports[name=web]`."""
    return _INDEX.sub(ITEMS, path)
