"""Prints each ratio, and fails if one misses its target. Arguments choose groups by name."""

import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks import (
    admission,
    catalog,
    diffs,
    exports,
    growth,
    previews,
    repository,
    review,
    scale,
    start,
)
from benchmarks.comparison import Comparison, Size

GROUPS: dict[str, Callable[[Path], Iterable[Comparison | Size | scale.Measured]]] = {
    "load": catalog.loading,
    "import": catalog.importing,
    "lookup": catalog.looking_up,
    "preview": previews.previewing,
    "review": review.reviewing,
    "admission": admission.admitting,
    "start": start.starting,
    "repository": repository.checking,
    "export": exports.exporting,
    "diff": lambda _: diffs.comparing(),
    "growth": growth.growing,
    "scale": scale.scaling,
}


def main() -> int:
    names = sys.argv[1:] or list(GROUPS)
    if unknown := set(names) - GROUPS.keys():
        sys.exit(f"No benchmark is named {', '.join(unknown)}. Choose from {', '.join(GROUPS)}.")
    print("| Job | Ours | Peer | Peer's figure | Ratio | Target |\n" + "| --- " * 6 + "|")
    missed = 0
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            for each in GROUPS[name](Path(folder)):
                cells, is_missed = each.row()
                missed += is_missed
                print(f"| {' | '.join(cells)}{' MISSED' * is_missed} |", flush=True)
    return int(missed > 0)


sys.exit(main())
