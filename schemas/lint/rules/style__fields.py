"""What the rules on style share."""

import re
from collections.abc import Iterator

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.lint.changes import LintFix
from schemas.lint.go_zeros import has_own_json
from schemas.lint.reviewed import ReviewedVersion, name_of

# An acronym is one word, with its plural s.
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z\d]+")
_SHORT_FORMATS = ("date", "date-time", "datetime", "duration", "ipv4", "ipv6", "cidr", "uuid")


def own_fields(version: ReviewedVersion, type_name: str) -> Iterator[WrittenSchema]:
    """The author's fields, items and values of a type. Other people's style is not even counted."""
    return filter(version.is_own, version.of_type(type_name))


def own_properties(version: ReviewedVersion) -> Iterator[WrittenSchema]:
    """The author's fields that have a name."""
    return (each for each in version.fields if name_of(each) and version.is_own(each))


def is_free_text(version: ReviewedVersion, field: WrittenSchema) -> bool:
    """Whether a string is neither one of a few values, nor a time or the like."""
    if "enum" in field.keywords or field.keywords.get("format") in _SHORT_FORMATS:
        return False
    declared = version.declared(field)
    return not (declared and has_own_json(declared.type))


def words_of(name: str) -> list[str]:
    return _WORD.findall(name)


def by_hand(title: str) -> list[LintFix]:
    """A fix that only the author can write."""
    return [LintFix(title, (), is_safe=False)]


def renaming(words: list[str]) -> list[LintFix]:
    """It has no edit, since the server would prune what is stored under the old name."""
    name = "".join([words[0].lower(), *(each[0].upper() + each[1:] for each in words[1:])])
    return by_hand(f"Name it {name}, before it is released or in a new version")
