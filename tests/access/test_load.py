"""A real `serve` under requests that do not end, and under connections that say nothing."""

import json
import socket
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import pytest

from explorer.serving import lanes
from explorer.serving.lanes import LANE, Lane, lane_of
from tests.access.routes import code_of
from tests.catalog.servers import web_server
from tests.environment import wait_for
from tests.product import serving
from tests.samples import WIDGET

needs_proc = pytest.mark.skipif(
    not Path("/proc/thread-self/children").exists(), reason="needs Linux's /proc"
)


@pytest.fixture(scope="module")
def remote():
    with web_server() as running:
        yield running


@pytest.fixture(scope="module")
def home(new_home):
    return new_home()


@pytest.fixture(scope="module")
def site(home, remote):
    with serving(home, worker=False, CRD_EXPLORER_IMPORT_HOSTS=remote.host) as running:
        yield running


def connect(site):
    return closing(HTTPConnection(site.url.removeprefix("http://"), timeout=60))


def ask_without_end(connection, remote):
    body = json.dumps({"url": f"{remote.url}/slow", "name": "slow"})
    connection.request("POST", "/api/v1/sources/", body, {"Content-Type": "application/json"})


def children(pid):
    files = Path(f"/proc/{pid}/task").glob("*/children")
    return [int(child) for file in files for child in file.read_text().split()]


def computing(site):
    return {pid for child in children(site.process.pid) for pid in children(child)}


@needs_proc
def test_browsing_goes_on_while_every_process_works_and_abandoned_work_stops(site, remote):
    with ExitStack() as stack:
        for _ in range(14):
            ask_without_end(stack.enter_context(connect(site)), remote)
        wait_for(lambda: len(computing(site)) == 12, "every process to be at work")
        assert site.json("/healthz") == {"status": "ok"}
        assert b"Deployment" in site.fetch("/sources/kubernetes/")
        assert site.json("/api/v1/fields/?kind=Pod&path=spec")["count"] == 1
        assert b"<h1" in site.fetch("/check/")
    wait_for(lambda: not computing(site), "the work to stop", 30)
    assert site.json("/api/v1/check/", {"text": WIDGET})["results"][0]["accepted"]
    assert [each["name"] for each in site.json("/api/v1/sources/")["results"]] == ["kubernetes"]


@needs_proc
def test_one_process_answers_one_small_request_after_another(site):
    def check():
        assert site.json("/api/v1/check", {"text": WIDGET + "#" * 3_000_000})["results"]
        return computing(site)

    assert check() == check() != set()


def test_a_process_gets_the_request_as_it_came_and_its_reply_is_passed_on_whole(site):
    with connect(site) as connection:

        def ask(method, path):
            connection.request(method, path)
            reply = connection.getresponse()
            return reply, reply.read().decode()

        reply, text = ask("POST", "/api/v1/check/%E6%97%A5/")
        assert (reply.status, json.loads(text)["findings"][0]["message"][-3:]) == (404, "日/.")
        reply, text = ask("GET", "/dry-run/?kind=Pod")
        assert "kind: Pod" in text and reply.headers["Set-Cookie"].startswith("csrftoken=")
        assert reply.headers["Content-Type"] == "text/html; charset=utf-8"


def test_idle_connections_keep_nobody_out(site):
    host, port = site.url.removeprefix("http://").split(":")
    with ExitStack() as stack:
        for _ in range(98):
            connection = stack.enter_context(connect(site))
            connection.request("GET", "/healthz")
            connection.getresponse().read()
        for _ in range(600):
            stack.enter_context(socket.create_connection((host, port)))
        assert site.json("/healthz") == {"status": "ok"}


def test_a_request_past_the_time_limit_is_told_so(home, remote):
    variables = {"CRD_EXPLORER_IMPORT_HOSTS": remote.host, "CRD_EXPLORER_TIME_LIMIT": 1}
    with serving(home, worker=False, **variables) as site, connect(site) as connection:
        ask_without_end(connection, remote)
        reply = connection.getresponse()
        (finding,) = json.loads(reply.read())["findings"]
    assert (reply.status, finding["code"]) == (422, "limit-exceeded")
    assert "limit of 1 s (CRD_EXPLORER_TIME_LIMIT)" in finding["message"]


def test_browsing_has_the_time_limit_too(client, widgets, settings):
    as_served = {LANE: Lane.BROWSING, "waitress.client_disconnected": lambda: False}
    assert client.get("/api/v1/kinds/", **as_served).status_code == 200
    settings.REQUEST_SECONDS = 1e-9
    assert code_of(client.get("/api/v1/kinds/", **as_served)) == (422, "limit-exceeded")
    assert "stopped at the limit" in client.get("/sources/demo/", **as_served).text


def test_a_request_that_would_wait_behind_too_many_is_told_to_come_back(client, monkeypatch):
    monkeypatch.setattr(lanes.ThreadedTaskDispatcher, "set_thread_count", lambda *_: None)
    queues = lanes.Lanes(lanes.ThreadedTaskDispatcher())
    request = SimpleNamespace(error=None, command="POST", path="/api/v1/check/", query="")
    channels = [SimpleNamespace(requests=[request]) for _ in range(lanes.MOST_WAITING + 1)]
    for channel in channels:
        queues.add_task(channel)
    assert [channel.lane for channel in channels[-2:]] == [Lane.COMPUTING, Lane.OVERFLOW]
    reply = client.post("/api/v1/check/", **{LANE: Lane.OVERFLOW})
    assert (code_of(reply), reply["Retry-After"]) == ((503, "server-busy"), "5")


@pytest.mark.parametrize(
    ("line", "lane"),
    [
        ("POST /preview/result/", Lane.COMPUTING),
        ("GET //api/v1/diff?old=a&new=b", Lane.COMPUTING),
        ("GET /api/v1/fields/?source=a&declared=true", Lane.COMPUTING),
        ("POST /api/v1/explain/", Lane.COMPUTING),
        ("POST /fields/files/result/", Lane.COMPUTING),
        ("GET /api/v1/explain/?target=Pod", Lane.BROWSING),
        ("GET /compare/?old=a", Lane.BROWSING),
        ("GET /api/v1/exports/jsonschema/a/b/c_v1.json", Lane.BROWSING),
        ("DELETE /api/v1/jobs/1/", Lane.BROWSING),
    ],
)
def test_which_requests_compute(line, lane):
    method, address = line.split()
    path, _, query = address.partition("?")
    assert lane_of(method, path, query) is lane
