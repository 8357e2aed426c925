"""Each kind of request has threads of its own, so that a crowd of one kind holds up no other."""

import re
from enum import Enum
from typing import Any

from waitress.task import ThreadedTaskDispatcher

from explorer.access import policy


class Lane(Enum):
    HEALTH = "health"
    BROWSING = "browsing"
    COMPUTING = "computing"
    # To be refused, since too many wait to compute.
    OVERFLOW = "overflow"


# Keys of the WSGI environment.
LANE = "crd_explorer.lane"
PROCESSES = "crd_explorer.processes"
_THREADS = {Lane.HEALTH: 1, Lane.BROWSING: 8, Lane.COMPUTING: 12}
MOST_WAITING = 64
# Pages that only copy their query into a form.
_FORMS = ("/preview/", "/compare/", "/exports/kustomize/")
_READS_EVERY_MATCH = re.compile(r"(^|&)(declared|download|kubernetes)=")
# It reads the releases' own kinds, in place of the catalog's.
_NAMES_A_RELEASE = re.compile(r"(^|&)kubernetes=")


def lane_of(method: str, path: str, query: str) -> Lane:
    """The lane of a request: COMPUTING if its cost grows with its input."""
    if path == policy.HEALTH:
        return Lane.HEALTH
    path = f"/{path.strip('/')}/"
    if method == "POST":
        computes = path == "/api/v1/sources/" or path.startswith(policy.READ_ONLY_POSTS)
    elif path == "/api/v1/fields/":
        computes = bool(_READS_EVERY_MATCH.search(query))
    elif path == "/api/v1/explain/":
        computes = bool(_NAMES_A_RELEASE.search(query))
    else:
        computes = bool(query) and path not in _FORMS and path.startswith(policy.COMPUTING)
    return Lane.COMPUTING if computes else Lane.BROWSING


class Lanes:
    """Replaces waitress's single task queue with one for each lane."""

    def __init__(self, browsing: ThreadedTaskDispatcher) -> None:
        self._queues = {
            lane: browsing if lane is Lane.BROWSING else ThreadedTaskDispatcher()
            for lane in _THREADS
        }
        for lane, queue in self._queues.items():
            queue.set_thread_count(_THREADS[lane])

    def add_task(self, channel: Any) -> None:
        request, lane = channel.requests[0], Lane.BROWSING
        if not request.error:
            lane = lane_of(request.command.upper(), request.path, request.query)
        if lane is Lane.COMPUTING and len(self._queues[lane].queue) >= MOST_WAITING:
            lane = Lane.OVERFLOW
        channel.lane = lane
        self._queues.get(lane, self._queues[Lane.BROWSING]).add_task(channel)

    def shutdown(self) -> None:
        for queue in self._queues.values():
            queue.shutdown(timeout=2)
