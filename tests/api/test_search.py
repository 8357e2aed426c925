import csv
import json

import pytest
from django.core.management import call_command

from tests.samples import codes

pytestmark = pytest.mark.usefixtures("widgets")


def test_fields_are_filtered_and_paged(api):
    first = api("get", "fields/?source=demo&kind=wd&marker=preserve-unknown-fields&page_size=2")
    second = api("get", first["next"].partition("/api/v1/")[2])
    assert (first["count"], second["next"]) == (3, None)
    assert [row["path"] for row in first["results"] + second["results"]] == [
        "spec.manifests[]",
        "spec.ports[].settings",
        "spec.values",
    ]


def test_declarations_facets_and_hints(api):
    declared = api("get", "fields/?declared=true&marker=list-type=map")["results"]
    assert [row["property"] for row in declared] == ["spec.ports"]
    assert {"value": "port", "count": 1} in api("get", "fields/?facets=true")["facets"]["key"]
    assert codes(api("get", "fields/?kind=Wiget")["findings"]) == ["no-match"]


def test_downloads_hold_every_match(client, api):
    def downloaded(extension):
        reply = client.get(f"/api/v1/fields/?page_size=1&download={extension}")
        return b"".join(reply.streaming_content).decode()

    everything = api("get", "fields/")["results"]
    assert json.loads(downloaded("json")) == {"results": everything}
    lines = list(csv.DictReader(downloaded("csv").splitlines()))
    assert [line["path"] for line in lines] == [row["path"] for row in everything]
    assert "port,protocol" in [line["list-map-keys"] for line in lines]


def test_kinds(api):
    stable, beta = api("get", "kinds/?search=wd&group=example.com")["results"]
    assert (stable["storage"], beta["deprecated"]) == (True, True)
    assert stable["markers"]["preserve-unknown-fields"] == 3


def test_explain(api):
    assert api("get", "explain/?target=wd.spec.ports")["elements"][0]["path"] == "spec.ports[]"
    assert api("get", "explain/?target=po.spec")["source"] is None
    api("get", "explain/?target=wd.nothing", status=404)


@pytest.mark.parametrize(
    ("route", "status"),
    [
        ("fields/?source=absent", 404),
        ("fields/?source=demo&release=absent", 404),
        ("fields/?page=9", 404),
        ("fields/?release=1", 400),
        ("fields/?declared=perhaps", 400),
        ("fields/?declared=true&type=array", 400),
        ("explain/", 400),
    ],
)
def test_refusals(api, route, status):
    assert api("get", route, status=status)["findings"]


def test_the_openapi_document_is_valid_and_served(client, tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "api.yaml")
    assert "/api/v1/fields/" in client.get("/api/schema/?format=json").json()["paths"]
    assert client.get("/api/docs/").status_code == client.get("/healthz").status_code == 200
