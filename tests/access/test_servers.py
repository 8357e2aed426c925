"""Real `serve` processes: two behind TLS that share only PostgreSQL, and one as it comes."""

import json
import re
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest

from schemas.limits import UPLOAD_BYTES
from tests import postgres
from tests.product import command, serving
from tests.samples import WIDGET

HOST = "crds.example.test"


def send(site, method, path, form=None, headers=None):
    with closing(HTTPConnection(site.url.removeprefix("http://"), timeout=60)) as connection:
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        connection.request(method, path, form and urlencode(form), kind | (headers or {}))
        reply = connection.getresponse()
        reply.text = reply.read().decode()
        return reply


class Visitor:
    """A browser, as the servers see it through a proxy that ends TLS."""

    def __init__(self, address):
        self.cookies = SimpleCookie()
        self.headers = {"Host": HOST, "X-Forwarded-Proto": "https", "X-Forwarded-For": address}

    def send(self, site, path, form=None):
        cookies = "; ".join(f"{name}={each.value}" for name, each in self.cookies.items())
        headers = self.headers | {"Cookie": cookies, "Origin": f"https://{HOST}"}
        if form is not None:
            form = form | {"csrfmiddlewaretoken": self.cookies["csrftoken"].value}
        reply = send(site, "POST" if form else "GET", path, form, headers)
        for cookie in reply.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return reply

    def sign_in(self, form_from, sent_to, password):
        self.send(form_from, "/account/sign-in/")
        return self.send(sent_to, "/account/sign-in/", {"username": "ada", "password": password})


@pytest.fixture(scope="module")
def pair(postgresql, tmp_path_factory):
    url = postgres.new_database(postgresql)
    homes = [tmp_path_factory.mktemp("home") for _ in range(3)]
    add = ("user", "add", "ada", "--password-stdin")
    command(homes.pop(), *add, stdin="correct horse\r\n", check=True, DATABASE_URL=url)
    variables = {
        "DATABASE_URL": url,
        "CRD_EXPLORER_LOGIN": 1,
        "CRD_EXPLORER_TLS": 1,
        "CRD_EXPLORER_HOSTS": HOST,
        "CRD_EXPLORER_SIGN_IN_LIMIT": 2,
        "worker": False,
    }
    with serving(homes[0], **variables) as one, serving(homes[1], **variables) as two:
        yield one, two


def test_a_session_a_form_and_a_token_from_one_process_work_on_the_other(pair):
    one, two = pair
    ada = Visitor("192.0.2.1")
    assert ada.sign_in(one, two, "correct horse").status == 302
    session = ada.cookies["crd_explorer_session"]
    assert session["secure"] and session["httponly"]
    assert ada.send(one, "/account/token/", {"make": ""}).status == 302
    token = re.search("[0-9a-f]{40}", ada.send(two, "/account/").text)[0]
    script = ada.headers | {"Authorization": f"Token {token}"}
    assert send(one, "POST", "/api/v1/sources/", {"text": WIDGET}, script).status == 200
    listed = send(two, "GET", "/api/v1/kinds/?page_size=1", None, script)
    assert json.loads(listed.text)["next"].startswith(f"https://{HOST}/")
    ada.send(two, "/account/sign-out/", {"out": ""})
    ada.cookies["crd_explorer_session"] = session.value
    assert ada.send(one, "/api/v1/sources/").status == 401


def test_failed_sign_ins_add_up_across_processes_for_the_address_that_the_proxy_saw(pair):
    one, two = pair
    statuses = [
        Visitor(f"198.51.100.{claimed}, 192.0.2.2").sign_in(site, site, "wrong").status
        for claimed, site in enumerate((one, two, one))
    ]
    assert statuses == [200, 200, 429]
    assert Visitor("192.0.2.3").sign_in(one, one, "correct horse").status == 302


def test_plain_http_is_sent_to_https_but_for_the_health_check(pair):
    site = pair[0]
    assert send(site, "GET", "/", None, {"Host": HOST}).headers["Location"] == f"https://{HOST}/"
    assert send(site, "GET", "/healthz").status == 200
    visitor = Visitor("::ffff:192.0.2.4")
    visitor.headers["X-Forwarded-Proto"] = "https, http"
    reply = visitor.send(site, "/")
    assert reply.status == 302
    assert reply.headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"


def test_without_tls_a_proxys_headers_are_ignored_and_a_huge_upload_is_not_read(new_home):
    with serving(new_home(), worker=False, CRD_EXPLORER_RATE_LIMIT=2) as site:
        for more in ({}, {"Expect": "100-continue"}):
            headers = {"Content-Length": UPLOAD_BYTES + 1} | more
            refused = send(site, "POST", "/api/v1/sources/", None, headers)
            assert refused.status == 413
            assert "512 MiB" in json.loads(refused.text)["findings"][0]["message"]
        replies = [
            send(site, "GET", "/api/v1/kinds/?page_size=1", None, headers)
            for headers in (
                {"X-Forwarded-For": f"192.0.2.{last}", "X-Forwarded-Proto": "https"}
                for last in "123"
            )
        ]
    assert [reply.status for reply in replies] == [200, 200, 429]
    assert json.loads(replies[0].text)["next"].startswith("http://")
