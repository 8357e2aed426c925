"""waitress, set up for this product."""

import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from waitress.channel import HTTPChannel
from waitress.server import create_server
from waitress.task import ErrorTask, Task, WSGITask
from waitress.utilities import RequestEntityTooLarge

from explorer.serving.lanes import LANE, PROCESSES, Lanes
from explorer.serving.processes import Processes

# `select` takes at most 512 sockets on Windows.
_MOST_CONNECTIONS = 500
# With more than these open, a connection that has been silent for a moment is closed.
_CROWD = 150


def listen(application: WSGIApplication, address: str) -> Any:
    """A waitress server that is bound to the address. Its `run` serves until stopped."""

    def with_processes(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ[PROCESSES] = processes
        return application(environ, start_response)

    listeners: dict[int, Any] = {}
    server: Any = create_server(
        with_processes,
        map=listeners,
        listen=address,
        connection_limit=_MOST_CONNECTIONS,
        # Reading on during a request is the only way to learn that its client has gone.
        channel_request_lookahead=1,
        # The first size that waitress refuses.
        max_request_body_size=settings.UPLOAD_BYTES + 1,
        # access/proxies.py judges them.
        clear_untrusted_proxy_headers=False,
    )
    processes, lanes = Processes(), Lanes(server.task_dispatcher)
    for each in (server, *listeners.values()):
        each.channel_class, each.task_dispatcher = _Channel, lanes
    return server


def _refuse(channel: HTTPChannel, request: Any) -> Task:
    """Has the application word the refusal of an upload that waitress stopped reading."""
    if not isinstance(request.error, RequestEntityTooLarge):
        return ErrorTask(channel, request)
    request.headers |= {"CONTENT_LENGTH": str(settings.UPLOAD_BYTES + 1), "CONNECTION": "close"}
    return WSGITask(channel, request)


class _Task(WSGITask):
    def get_environment(self) -> WSGIEnvironment:
        channel: Any = self.channel
        environ = super().get_environment()
        environ[LANE] = channel.lane
        return environ


class _Channel(HTTPChannel):
    task_class = _Task
    error_task_class: Any = staticmethod(_refuse)

    def send_continue(self) -> None:
        # waitress would invite a body that it has already decided to refuse.
        if self.request and not self.request.error:
            super().send_continue()

    def readable(self) -> bool:
        """Asked at each turn of the loop, so also the place to make room for new clients."""
        server: Any = self.server
        if len(server.active_channels) > _CROWD and not self.requests:
            is_under_way = self.request is not None or self.total_outbufs_len
            if time.time() - self.last_activity > (10 if is_under_way else 1):
                self.will_close = True
        return super().readable()
