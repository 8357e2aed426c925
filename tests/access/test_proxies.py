"""A server behind a proxy, and one that must not be."""

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.test import RequestFactory

from explorer.access import environment
from explorer.access.exposure import refuse_exposure
from explorer.access.proxies import apply_forwarded_headers
from explorer.access.rate_limit import client_of
from explorer.models import Source
from tests.product import command
from tests.samples import WIDGET


@pytest.fixture
def through(settings, monkeypatch):
    """What the product makes of a request that a peer forwards."""
    settings.BEHIND_TLS = settings.SECURE_SSL_REDIRECT = True

    def forward(peer="127.0.0.1", proxy="", proto="https", client="192.0.2.1"):
        monkeypatch.setenv("CRD_EXPLORER_PROXY", proxy)
        settings.PROXIES = environment.networks("CRD_EXPLORER_PROXY")
        environ = {
            "REMOTE_ADDR": peer,
            "HTTP_X_FORWARDED_PROTO": proto,
            "HTTP_X_FORWARDED_FOR": client,
        }
        apply_forwarded_headers(environ)
        return environ

    return forward


@pytest.mark.parametrize(
    ("proxy", "peer", "status"),
    [
        ("127.0.0.0/8", "127.0.0.1", 200),
        ("localhost", "127.0.0.1", 200),
        ("localhost", "::1", 200),
        ("10.0.0.1, 10.1.0.0/16", "::ffff:10.1.2.3", 200),
        ("", "172.18.0.1", 200),
        ("*", "11.0.0.1", 200),
        ("", "11.0.0.1", 400),
        ("10.0.0.1", "10.0.0.2", 400),
    ],
)
def test_a_proxy_is_believed_or_named_and_never_sent_in_a_loop(
    through, client, proxy, peer, status
):
    reply = client.get("/static/base/base.css", **through(peer, proxy))
    assert reply.status_code == status
    assert status == 200 or f"{peer} is not known as a proxy" in reply.text


def test_two_proxies_may_each_add_a_scheme_and_an_address(through, settings):
    settings.PROXY_COUNT = 2
    environ = through(proto="https, http", client="198.51.100.9, 192.0.2.1, 10.0.0.1")
    assert (environ["wsgi.url_scheme"], environ["REMOTE_ADDR"]) == ("https", "192.0.2.1")


@pytest.mark.parametrize(
    ("written", "counted_as"),
    [
        ("::ffff:192.0.2.1", "192.0.2.1"),
        ("[::ffff:192.0.2.2]:4711", "192.0.2.2"),
        ("192.0.2.3:4711", "192.0.2.3"),
        ("2001:db8::1", "2001:db8::/64"),
        ("unknown", "127.0.0.1"),
    ],
)
def test_a_forwarded_client_has_a_limit_of_its_own(through, written, counted_as):
    assert client_of(RequestFactory().get("/", **through(client=written))) == counted_as


def test_a_write_over_plain_http_fails_where_a_redirect_would_pass_for_success(through, client):
    assert client.get("/", **through(proto="http")).status_code == 301
    assert client.post("/api/v1/sources/", **through(proto="http")).status_code == 400


def test_a_proxy_that_the_server_was_not_told_of_opens_no_writes(client, widgets, settings):
    forwarded = {"headers": {"X-Forwarded-For": "192.0.2.1"}}
    assert client.post("/api/v1/check/", {"text": WIDGET}, **forwarded).status_code == 200
    assert client.delete("/api/v1/sources/demo/", **forwarded).status_code == 403
    settings.OPEN = True
    assert client.delete("/api/v1/sources/demo/", **forwarded).status_code == 200
    assert not Source.objects.exists()


@pytest.mark.parametrize(
    ("given", "host", "starts"),
    [
        ({"TLS": "1"}, "127.0.0.1", False),
        ({"PROXY": "10.0.0.1"}, "127.0.0.1", False),
        ({"HOSTS": "crds.test"}, "127.0.0.1", False),
        ({"HOSTS": "*"}, "127.0.0.1", False),
        ({"HOSTS": "localhost:9000,crds.localhost,[::1]:80"}, "127.0.0.1", True),
        ({"HOSTS": "crds.test", "TLS": "1", "LOGIN": "1"}, "0.0.0.0", True),
        ({"HOSTS": "crds.test", "TLS": "1", "OPEN": "true"}, "0.0.0.0", True),
        ({"OPEN": "local"}, "0.0.0.0", True),
        ({"OPEN": "local", "HOSTS": "crds.test"}, "0.0.0.0", False),
    ],
)
def test_a_server_that_others_reach_needs_login_or_to_be_open(monkeypatch, given, host, starts):
    for name, value in given.items():
        monkeypatch.setenv(f"CRD_EXPLORER_{name}", value)
    if starts:
        assert refuse_exposure(host) is None
    else:
        with pytest.raises(ImproperlyConfigured, match="There is no login"):
            refuse_exposure(host)


def test_serve_behind_a_proxy_with_no_login_does_not_start(tmp_path):
    variables = {"CRD_EXPLORER_TLS": 1, "CRD_EXPLORER_HOSTS": "crds.test"}
    done = command(tmp_path, "serve", "--port", "0", **variables)
    assert (done.returncode, "anyone who reaches crds.test" in done.stderr) == (2, True)
