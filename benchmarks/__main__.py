"""Prints each ratio, and fails if one misses its target. Arguments choose groups by name."""

import sys
import tempfile
from pathlib import Path

from benchmarks import admission, catalog, previews

GROUPS = {
    "load": catalog.loading,
    "import": catalog.importing,
    "lookup": catalog.looking_up,
    "preview": previews.previewing,
    "admission": admission.admitting,
}


def main() -> int:
    names = sys.argv[1:] or list(GROUPS)
    if unknown := set(names) - GROUPS.keys():
        sys.exit(f"No benchmark is named {', '.join(unknown)}. Choose from {', '.join(GROUPS)}.")
    print("| Job | Ours | Peer | Peer's time | Ratio | Target |\n" + "| --- " * 6 + "|")
    missed = 0
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            for each in GROUPS[name](Path(folder)):
                ours, peer = each.medians()
                is_missed = ours / peer > each.target
                missed += is_missed
                times = [f"{seconds * 1000:,.1f} ms" for seconds in (ours, peer)]
                cells = [each.job, times[0], each.peer_name, times[1], f"{ours / peer:.3f}"]
                cells.append(f"{each.target:g}{' MISSED' * is_missed}")
                print(f"| {' | '.join(cells)} |", flush=True)
    return int(missed > 0)


sys.exit(main())
