"""The name that a user most likely meant."""

from collections.abc import Iterable

_LONGEST_NAME = 100


def nearest(written: str, names: Iterable[str], likeness: float = 0.6) -> str | None:
    """The most alike of `names`, whatever its case, `_` and `-`, or None if none is that alike."""
    from difflib import get_close_matches  # Only faulty input needs it.

    spellings = {_folded(name): name for name in names}
    word = _folded(written[:_LONGEST_NAME])
    # A name that has too few of the word's letters cannot be that alike, and most are such.
    has = set(word).__contains__
    near = [x for x in spellings if 2 * sum(map(has, x)) / (len(x + word) or 1) >= likeness]
    # Two swapped letters are too much of a short name for it to count as alike.
    swapped = (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1))
    close = [each for each in (word, *swapped) if each in spellings]
    close = close or get_close_matches(word, near, 1, likeness)
    return spellings[close[0]] if close else None


def did_you_mean(written: str, names: Iterable[str]) -> str:
    """A sentence that offers the nearest name, with a space before it, or else ""."""
    meant = nearest(written, names)
    return f" Did you mean {meant}?" if meant else ""


def _folded(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
