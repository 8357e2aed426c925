"""Facts about Kubernetes' own Go types, which `scripts/go_types.py` writes to go_types.json.

The table maps a package's path and a type's name to a record. A record has `fields`, or else a
`type` spelt as in Go, with a declared type as `path.Name`, or `.Name` in its own package.
It holds no descriptions. `in` names the type's OpenAPI definition, and `doc` says which of
the definitions' descriptions is the doc comment and where that comment breaks its lines.
It is `true` for a comment that no definition repeats, and absent where there is no comment.
"""

from functools import cache
from pathlib import Path
from typing import Any

import orjson

from schemas.builtin.releases import packaged_definitions
from schemas.json_types import text, value_at

RELEASE = "1.36"
TABLE = Path(__file__).with_suffix(".json")


@cache
def table() -> dict[str, dict[str, dict[str, Any]]]:
    packages: dict[str, dict[str, dict[str, Any]]] = orjson.loads(TABLE.read_bytes())
    return packages


def description(doc: list[Any], definition: str | None, name: str | None) -> str:
    """The doc comment of the property `name` of `definition`, or with no name of the type itself.

    In `doc`, a number takes that many words, and a string is the white space that follows them,
    where that is not one line break. A list at its start is another definition and property.
    """
    if isinstance(doc[0], list):
        (definition, name), doc = doc[0], doc[1:]
    pointer = (definition or "", *(("properties", name) if name else ()), "description")
    words = text(value_at(packaged_definitions(RELEASE), pointer)).split()
    pieces, taken, needs_break = [], 0, False
    for step in doc:
        if isinstance(step, int):
            pieces.append("\n" * needs_break + " ".join(words[taken : taken + step]))
            taken += step
        else:
            pieces.append(step)
        needs_break = isinstance(step, int)
    return "".join(pieces)
