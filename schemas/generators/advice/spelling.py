"""What an unknown marker was meant to be. Other generators' markers are left alone."""

import re
from functools import lru_cache

from schemas.generators.markers import DEFINITIONS, Target, lookup
from schemas.generators.markers.arguments import read_arguments
from schemas.generators.markers.table import ITEMS, VALIDATION
from schemas.generators.markers.tokens import BadSyntax
from schemas.generators.releases import GeneratorRelease
from schemas.spelling import nearest

_OBJECT_GENERATOR = ("kubebuilder:object:root", "kubebuilder:object:generate")
_OTHER_GENERATORS = re.compile(
    r"k8s:|groupGoName|kubebuilder:(object:(root|generate):?=|(rbac|webhook\w*|scaffold|ac|docs-gen|informers"
    r"|controller|deepcopy\w*|prerelease\S*)(:|=|$))"
)
_NAMES = {
    each.name.lower(): each.name for each in DEFINITIONS if not each.name.startswith("k8s:")
} | {name: name for name in _OBJECT_GENERATOR}
# By last word: `maxlength`, `default`. The plain form of a name wins over its `items:` form.
_BY_LAST_WORD = {
    key.rpartition(":")[2]: name
    for key, name in sorted(_NAMES.items(), key=lambda entry: entry[0].startswith("kubebuilder"))
    if not name.startswith(ITEMS)
} | {
    "min": f"{VALIDATION}Minimum",
    "max": f"{VALIDATION}Maximum",
    "oneof": f"{VALIDATION}ExactlyOneOf",
    "regex": f"{VALIDATION}Pattern",
    "unique": f"{VALIDATION}UniqueItems",
    "rule": f"{VALIDATION}XValidation:rule",
}
_MIDDLE_WORDS = sorted({word for key in _NAMES for word in key.split(":")[1:-1]})
_NAME = re.compile(r"\+\s*([\w-]+(?:\s?:+\s?[A-Za-z][\w-]*)*)\s*(.*)", re.S)
_ENOUGH_ALIKE = 0.85
_MEANT_TYPES = {"int": "integer", "bool": "boolean", "float": "number", "str": "string"}
_MEANT_TYPES |= {"list": "array", "map": "object", "dict": "object"}
# A printer column has the type date, and a schema does not.
_MEANT_TYPES |= {"time": "date", "date": "string"}


def meant_type(written: str, types: tuple[str, ...]) -> str | None:
    """The one of `types` that a name such as `int32` or `Bool` stands for."""
    stem = written.lower().rstrip("0123456789")
    return next((each for each in (stem, _MEANT_TYPES.get(stem)) if each in types), None)


def is_ours(text: str) -> bool:
    """Whether a marker that is not known can only be a mistake."""
    name = text[1:].lstrip()
    return name.lower().startswith("kubebuilder:") and not _OTHER_GENERATORS.match(name)


def is_readable(text: str, target: Target, release: GeneratorRelease) -> bool:
    definition = lookup(text, target, release)
    if definition is None:
        return text.startswith(tuple(f"+{name}=" for name in _OBJECT_GENERATOR))
    try:
        read_arguments(text, definition, release)
    except BadSyntax:
        return False
    return True


@lru_cache(maxsize=4096)
def respelt(text: str) -> str | None:
    """The known marker nearest to an unknown one, with the same arguments."""
    found = _NAME.fullmatch(text)
    if found is None or _OTHER_GENERATORS.match(text[1:]):
        return None
    words = re.split(r"\s?:+\s?", found[1])
    # The last words may be an argument's name, or a value written after a colon.
    for end in range(len(words), max(len(words) - 3, 0), -1):
        if name := _marker_named(words[:end], is_bare=not found[2] or found[2][0] in "=:.,;"):
            meant = _joined(name, words[end:], found[2])
            return meant if meant != text else None
    return None


def _joined(name: str, words: list[str], rest: str) -> str:
    value = rest.lstrip(":= ").rstrip()
    if words and rest.startswith("="):
        return f"+{name}:{':'.join(words)}={value}"
    value = ":".join(words) + rest if words else value
    return f"+{name}={value}" if value.strip(".,;") else f"+{name}"


def _marker_named(words: list[str], *, is_bare: bool) -> str | None:
    written, last = ":".join(words).lower(), words[-1].lower()
    if len(words) == 1:
        # A line of prose can start with a plus sign too.
        plain = [key for key in _NAMES if ":" not in key]
        return _NAMES.get(nearest(written, plain, _ENOUGH_ALIKE) or "") if is_bare else None
    if written in _NAMES:
        return _NAMES[written]
    if last in _MIDDLE_WORDS or not nearest(words[0].lower(), ["kubebuilder", "validation"], 0.75):
        return None
    name = _BY_LAST_WORD.get(nearest(last, list(_BY_LAST_WORD), 0.8) or "")
    is_for_items = any(word.lower().startswith("item") for word in words[:-1])
    if name and name.startswith(VALIDATION) and is_for_items:
        return _NAMES.get(name.replace(VALIDATION, ITEMS).lower())
    # In `printcolumn:name=`, the last word is an argument and the one before it is the name.
    is_argument = len(words) > 2 and not nearest(words[-2].lower(), _MIDDLE_WORDS, 0.75)
    return None if is_argument else name
