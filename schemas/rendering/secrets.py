"""Keeps secrets out of what kustomize and helm say, and of findings on what helm is given."""

import re
from collections.abc import Collection, Iterator

from schemas.dry_run.secrecy import HIDDEN
from schemas.json_types import JsonValue
from schemas.rendering.located import leaves

# Where the programs repeat their input, which may be a Secret that they could not even parse.
_REPEATED = re.compile(
    r"""
      (?<=with\ config:\ )`.*`
    | (?<=\[patch:\ ).*(?=\])
    | (?<=literal\ sources\ )\[.*?(?=,\ expected\ key=value|$)
    | (?<=evalsymlink\ failure\ on\ )'[^']*:\ .*
    | (?<=in\ object\ )\{.*\}
    | (?<=for\ value\ ).*
    | (?<=node\ contents:\ ).*
    | (?<=invalid\ utf8\ bytes).*
    | (?<=invalid\ map\ key:\ ).*
    | (?<=unknown\ anchor\ )'.*?'
    | (?<=\ !!\w\w\w\ )`.*?`
    | (?<=cannot\ parse\ template\ ).*
    | (?<=':\ )'(?:(?!\ -\ at\ ').)*?'(?=\ does\ not\ match|\ is\ not\ valid)
    """,
    re.VERBOSE,
)
_SECRET_KEY = re.compile(r"pass|secret|token|credential|(api|access|private).?key", re.IGNORECASE)
# A shorter value, such as 1 or "no", is in many a message by chance.
_SHORTEST = 4


def secrets_in(values: JsonValue, is_secret: bool = False) -> Iterator[str]:
    """Of a chart's values, those under a key such as `password`, or all that a Secret gave."""
    for pointer, value in leaves(values):
        is_named = any(_SECRET_KEY.search(str(step)) for step in pointer)
        if (is_secret or is_named) and type(value) in (str, int) and len(str(value)) >= _SHORTEST:
            yield str(value)


def without_secrets(message: str, secrets: Collection[str]) -> str:
    for each in sorted(secrets, key=len, reverse=True):
        if each in message:
            message = re.sub(rf"(?<!\w){re.escape(each)}(?!\w)", HIDDEN, message)
    return message


def without_input(error: str) -> str:
    """A program's error, on one line."""
    return _REPEATED.sub(HIDDEN, " ".join(error.split()))
