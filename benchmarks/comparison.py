import gc
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    job: str
    ours: Callable[[], object]
    peer_name: str
    peer: Callable[[], object]
    # The most that our time may be, as a multiple of the peer's. None only reports it.
    target: float | None
    rounds: int

    def medians(self) -> tuple[float, float]:
        """Seconds for ours and the peer's. They take turns, so both meet the same machine."""
        self.ours()
        self.peer()
        pairs = [(_seconds(self.ours), _seconds(self.peer)) for _ in range(self.rounds)]
        ours, peer = zip(*pairs, strict=True)
        return statistics.median(ours), statistics.median(peer)

    def row(self) -> tuple[list[str], bool]:
        """The cells of the report, and whether the target is missed."""
        ours, peer = self.medians()
        times = [f"{seconds * 1000:,.1f} ms" for seconds in (ours, peer)]
        cells = [self.job, times[0], self.peer_name, times[1], f"{ours / peer:.3f}"]
        if self.target is None:
            return [*cells, "none"], False
        return [*cells, f"{self.target:g}"], ours / peer > self.target


@dataclass(frozen=True)
class Size:
    """A file of ours that must stay under a size, beside what it stands in for. All in bytes."""

    job: str
    ours: int
    peer_name: str
    peer: int
    target: int

    def row(self) -> tuple[list[str], bool]:
        ours, peer, target = (
            f"{size / 1000:,.1f} KB" for size in (self.ours, self.peer, self.target)
        )
        cells = [self.job, ours, self.peer_name, peer, f"{self.ours / self.peer:.3f}", target]
        return cells, self.ours >= self.target


def _seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
