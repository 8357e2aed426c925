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
    # The most that our time may be, as a multiple of the peer's.
    target: float
    rounds: int

    def medians(self) -> tuple[float, float]:
        """Seconds for ours and the peer's. They take turns, so both meet the same machine."""
        self.ours()
        self.peer()
        pairs = [(_seconds(self.ours), _seconds(self.peer)) for _ in range(self.rounds)]
        ours, peer = zip(*pairs, strict=True)
        return statistics.median(ours), statistics.median(peer)


def _seconds(work: Callable[[], object]) -> float:
    gc.collect()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
