"""What changed between two versions of an API, and whom it hurts.

- `compare(old, new, Options(...))` and `compare_versions(old, new, "v1beta1", "v1", ...)` give a
  `Comparison`. A side is a list of kinds, or a `Side`, which also knows lines and unread files.
- `sections(comparison.changes)` folds changes for people, as `writing` prints them.
- `examples.example_for(change)` proves one change on demand.
- `read_accepted(text, file)` reads the changes to accept, and `accepting(changes)` writes them.
- `history(releases, group, version, path)` follows one field through releases.
"""

from schemas.diff.accepted import accepted_in, accepting, read_accepted
from schemas.diff.changes import Change, Comparison, Example, Impact
from schemas.diff.comparing import CATEGORIES, FILTERS, Options, compare, compare_versions
from schemas.diff.folding import sections
from schemas.diff.sides import Side
from schemas.diff.timeline import Event, history

__all__ = [
    "CATEGORIES",
    "FILTERS",
    "Change",
    "Comparison",
    "Event",
    "Example",
    "Impact",
    "Options",
    "Side",
    "accepted_in",
    "accepting",
    "compare",
    "compare_versions",
    "history",
    "read_accepted",
    "sections",
]
