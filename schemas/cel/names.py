"""How the names of properties are spelt in CEL."""

import re
from functools import lru_cache

_WORDS = (
    "as break const continue else false for function if import in let loop namespace null "
    "package return true var void while"
)
RESERVED = frozenset(_WORDS.split())
_SPELLINGS = {"__": "underscores", ".": "dot", "-": "dash", "/": "slash"}
_MEANINGS = {word: text for text, word in _SPELLINGS.items()}


@lru_cache(maxsize=8192)
def escape(name: str) -> str | None:
    """None for a property that no expression can name."""
    if name in RESERVED:
        return f"__{name}__"
    if not re.fullmatch(r"[A-Za-z_./-][A-Za-z0-9_./-]*", name):
        return None
    return re.sub(r"__|[./-]", lambda found: f"__{_SPELLINGS[found[0]]}__", name)


def unescape(name: str) -> str | None:
    if "__" not in name:
        return name
    if name[:2] == name[-2:] == "__" and name[2:-2] in RESERVED:
        return name[2:-2]
    try:
        return re.sub(r"__([^_]+)__", lambda found: _MEANINGS[found[1]], name)
    except KeyError:
        return None
