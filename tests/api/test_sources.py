from unittest.mock import Mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from explorer.parameters import spooling
from tests.catalog.servers import web_server
from tests.samples import STRING, WIDGET, as_bytes, codes, crd, obj, zipped


def test_import_list_read_and_remove(api):
    body = {"name": "demo", "release": "1.0", "files": {"a.yaml": WIDGET, "b.yaml": "a: ["}}
    result = api("post", "sources/", body)
    assert (result["source"], result["kinds"], codes(result["findings"])) == ("demo", 2, ["syntax"])
    api("post", "sources/", {"name": "demo", "release": "2.0", "text": WIDGET})
    (source,) = api("get", "sources/")["results"]
    assert [release["name"] for release in source["releases"]] == ["2.0", "1.0"]
    assert api("get", "sources/demo/?release=1.0")["findings"] == result["findings"]
    api("delete", "sources/demo/?release=2.0")
    assert api("get", "sources/demo/")["release"] == "1.0"
    api("delete", "sources/demo/")
    assert codes(api("get", "sources/demo/", status=404)["findings"]) == ["not-found"]


def test_uploads_keep_their_folders(api):
    files = [
        SimpleUploadedFile("a.zip", zipped({"w.yaml": WIDGET.encode("utf-16")})),
        SimpleUploadedFile("thing_v1.json", as_bytes(obj(a=STRING))),
        SimpleUploadedFile("empty.yaml", b""),
    ]
    paths = ["top/a.zip", "top/a.io/thing_v1.json", "top/empty.yaml"]
    assert (
        api("post", "sources/", {"files": files, "paths": paths}, multipart=True)["source"] == "top"
    )
    assert [kind["api_version"] for kind in api("get", "kinds/?kind=thing")["results"]] == [
        "a.io/v1"
    ]


def test_a_background_import_gives_a_job(api):
    job = api("post", "sources/", {"text": WIDGET, "background": True}, status=202)
    assert api("get", f"jobs/{job['id']}/")["result"]["kinds"] == 2
    api("get", "jobs/00000000-0000-0000-0000-000000000000/", status=404)


@pytest.mark.parametrize(
    "body",
    [
        {},
        [],
        "{",
        "[" * 5000,
        '{"text": "\\ud800"}',
        {"files": ["a"]},
        {"files": {"a": None}},
        {"text": "kind: Pod"},
        {"text": WIDGET, "name": "a/b"},
        {"text": WIDGET, "kubernetes": "1.30"},
        {"text": WIDGET, "paths": ["a"]},
    ],
    ids=range(11),
)
def test_a_request_that_is_not_understood_gets_findings(api, body):
    assert api("post", "sources/", body, status=400)["findings"]
    assert api("get", "sources/")["count"] == 0


def test_another_site_cannot_write(client, widgets):
    foreign = client.delete("/api/v1/sources/demo/", headers={"Origin": "https://elsewhere.test"})
    own = client.delete("/api/v1/sources/demo/", headers={"Origin": "http://testserver"})
    assert (foreign.status_code, own.status_code) == (403, 200)


@pytest.mark.parametrize(
    ("method", "url", "headers", "status"),
    [
        ("get", "/api/v1/absent/", {}, 404),
        ("put", "/api/v1/sources/", {}, 405),
        ("get", "/api/v1/sources/", {"Host": "elsewhere.test"}, 400),
        ("get", "/api/v1/sources/a%00/", {}, 400),
    ],
)
def test_every_refusal_is_findings(client, db, method, url, headers, status):
    reply = getattr(client, method)(url, headers=headers)
    assert (reply.status_code, len(reply.json()["findings"])) == (status, 1)


def test_cancelling_a_job(api, settings):
    done = api("post", "sources/", {"text": WIDGET, "background": True}, status=202)
    assert codes(api("delete", f"jobs/{done['id']}/", status=409)["findings"]) == ["job-ended"]
    settings.HAS_WORKER = True
    queued = api("post", "sources/", {"text": WIDGET, "background": True}, status=202)
    states = [api(method, f"jobs/{queued['id']}/")["state"] for method in ("get", "delete") * 2]
    assert states == ["queued", "cancelled", "cancelled", "cancelled"]


def test_importing_a_url(api, settings):
    with web_server() as server:
        body = {"url": f"{server.url}/widget.yaml"}
        assert codes(api("post", "sources/", body, status=400)["findings"]) == ["url-refused"]
        assert server.asked == []
        settings.IMPORT_HOSTS = [server.host]
        api("post", "sources/", body | {"text": WIDGET}, status=400)
        assert api("post", "sources/", body)["source"] == "widget"
    assert api("get", "sources/widget/")["releases"][0]["origin"] == body["url"]


def test_uploads_that_spill_to_disk_share_one_file_and_stay_apart(api, monkeypatch):
    monkeypatch.setattr(spooling, "_IN_MEMORY_BYTES", 1)
    monkeypatch.setattr(spooling, "SpooledTemporaryFile", Mock(wraps=spooling.SpooledTemporaryFile))
    files = [SimpleUploadedFile(f"{n}.json", as_bytes(crd(f"K{n}"))) for n in range(30)]
    result = api("post", "sources/", {"files": files}, multipart=True)
    assert (result["kinds"], result["findings"]) == (30, [])
    assert spooling.SpooledTemporaryFile.call_count == 1
