"""How every route reads a request."""

import json

import pytest
import yaml
from django.http import QueryDict
from rest_framework import serializers

from explorer.api import urls
from explorer.api.base import APIView
from explorer.models import Release
from explorer.parameters.base import Parameters, flag, repeated
from schemas.findings import InputError
from tests.access.routes import every_path
from tests.samples import WIDGET, codes

V1 = "/api/v1/"
JSON = "application/json"
MANIFEST = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nbogus: 1\n"


def said(reply):
    return " ".join(each["message"] for each in reply.json()["findings"])


@pytest.fixture
def releases(store):
    for release in "12":
        store({"widget.yaml": WIDGET}, "x", release)


@pytest.mark.parametrize(
    ("query", "body", "message"),
    [
        ("relase=2", "", "'relase' is not a parameter here. Did you mean 'release'?"),
        ("release=1&release=2", "", "takes one value"),
        ("", '{"release": "2"}', "must be in the URL"),
        ("", '["2"]', "must be in the URL"),
    ],
)
def test_a_removal_that_is_not_understood_removes_nothing(client, releases, query, body, message):
    reply = client.delete(f"{V1}sources/x/?{query}", body, JSON)
    assert (reply.status_code, Release.objects.count()) == (400, 2)
    assert message in said(reply)


@pytest.mark.parametrize(
    ("query", "more"), [("", {"relase": "2"}), ("relase=2", {}), ("name=a", {"name": "b"})]
)
def test_an_import_that_is_not_understood_stores_nothing(client, db, query, more):
    for form in ({}, {"content_type": JSON}):
        reply = client.post(f"{V1}sources/?{query}", {"text": WIDGET} | more, **form)
        assert (reply.status_code, Release.objects.count()) == (400, 0)


def test_every_route_reports_a_parameter_that_it_does_not_have(client, widgets):
    routes = [each for each in urls.urlpatterns if str(each.pattern).startswith("v1/")]
    for route, path in zip(routes, every_path(routes, "/api/"), strict=True):
        assert issubclass(route.callback.cls, APIView), path
        for method in set(route.callback.cls().allowed_methods) - {"OPTIONS", "HEAD"}:
            reply = client.generic(method, f"{path}?bogus=1")
            told = said(reply) if reply["Content-Type"] == JSON else reply["CRD-Explorer-Warning"]
            assert "'bogus' is not a parameter" in told, (method, path)


def test_a_misspelt_parameter_of_a_read_is_a_warning_in_every_form(client, widgets):
    def dry_run(**more):
        body = {"text": MANIFEST.replace("bogus: 1", ""), "stirct": True}
        return client.post(f"{V1}dry-run/", body | more, JSON)

    reply = dry_run()
    first = reply.json()["findings"][0]
    assert (reply.status_code, first["severity"]) == (200, "warning")
    assert first["message"].endswith("Did you mean 'strict'?")
    assert "::warning title=parameter-ignored::'stirct'" in dry_run(format="github").text
    assert dry_run(format="sarif").json()["runs"][0]["results"][0]["ruleId"] == first["code"]
    listed = client.get(f"{V1}fields/?kind=Widget&kind=Gadget&page_size=1&Marker=a")
    assert codes(listed.json()["findings"])[:2] == ["parameter-ignored"] * 2
    assert "'sources' is not" in client.get(f"{V1}exports/sample/?kind=Widget&sources=a").get(
        "CRD-Explorer-Warning"
    )
    steps = [{"manager": "a", "object": MANIFEST, "froce": True}]
    assert "'steps[0].froce'" in said(client.post(f"{V1}merge/", {"steps": steps}, JSON))


@pytest.mark.parametrize("form", [{}, {"content_type": JSON}])
def test_a_post_follows_the_parameters_in_its_url(client, db, form):
    for strict, valid in (("true", False), ("false", True)):
        reply = client.post(f"{V1}dry-run/?strict={strict}", {"text": MANIFEST}, **form).json()
        assert reply["results"][0]["valid"] is valid
        assert "parameter-ignored" not in codes(reply["findings"])
    assert "runs" in client.post(f"{V1}check/?format=sarif", {"text": WIDGET}, **form).json()


def test_accept_chooses_among_a_routes_forms_and_is_never_refused(client, widgets):
    def accepting(media_type):
        return {"headers": {"Accept": media_type}}

    table = client.get(f"{V1}fields/", **accepting("text/csv"))
    assert b"".join(table) == b"".join(client.get(f"{V1}fields/?download=csv"))
    assert client.get(f"{V1}sources/", **accepting("text/csv")).json()["count"] == 1
    checked = client.post(f"{V1}check/", {"text": WIDGET}, **accepting("application/sarif+json"))
    assert checked.json()["version"] == "2.1.0"
    assert "runs" in client.get(f"{V1}diff/?old=demo&new=demo&format=sarif").json()


@pytest.mark.parametrize("media_type", ["application/yaml", "text/x-yaml; charset=utf-8", JSON])
def test_a_body_may_be_the_file_itself_or_the_parameters(client, db, media_type):
    def post(route, value):
        write = json.dumps if media_type == JSON else yaml.safe_dump
        return client.post(V1 + route, write(value), media_type)

    crd = yaml.safe_load(WIDGET)
    assert post("check/", crd).json()["results"][0]["name"] == crd["metadata"]["name"]
    assert post("sources/?name=a&release=2", crd).json()["source"] == "a"
    lenient = post("dry-run/", {"text": MANIFEST, "strict": False}).json()
    assert lenient["results"][0]["pruned"] == ["bogus"]
    assert "kind: Widget" in post("exports/sample/", crd).text
    assert "must be this route's parameters" in said(post("diff/", crd))


def test_a_yaml_body_that_cannot_be_read_is_told_its_line(client, db):
    for route in ("check/", "diff/"):
        reply = client.post(V1 + route, "a: 1\nb: [\n", "application/yaml")
        assert reply.json()["findings"][0]["line"] >= 2


class _Step(serializers.Serializer):
    manager = serializers.CharField(max_length=3, label="The manager's name")


class _Form(Parameters):
    steps = serializers.ListField(child=_Step(label="Step"), default=list)
    only = repeated("", ["a", "b"])
    verify = flag("")

    def validate(self, attrs):
        raise self.refusal("Give steps.", "Add a step.")


@pytest.mark.parametrize(
    ("data", "for_programs", "for_people"),
    [
        ({}, "Give steps.", "Add a step."),
        (
            {"steps": [{"manager": "a"}, {"manager": ""}]},
            "steps[1].manager: This field may not be blank.",
            "Step 2: The manager's name is empty.",
        ),
        (
            {"only": ["c"]},
            'only[0]: "c" is not a valid choice.',
            'Only: "c" is not a valid choice.',
        ),
    ],
)
def test_a_refusal_is_worded_for_who_asked(data, for_programs, for_people):
    for read, message in ((_Form.of, for_programs), (_Form.of_page, for_people)):
        with pytest.raises(InputError) as refusal:
            read(data)
        assert str(refusal.value) == message


def test_a_link_is_read_as_the_api_reads_it():
    def read(query):
        return _Form.in_link(QueryDict(query), "only", "verify")

    assert read("only=a&only=b&verify=false") == {"only": ["a", "b"], "verify": False}
    assert read("verify=1") == {"only": [], "verify": True}
    with pytest.raises(InputError, match="Verify: Must be a valid boolean"):
        read("verify=perhaps")


def test_a_route_needs_no_final_slash(client, db):
    assert client.post(f"{V1}sources", {"text": WIDGET, "name": "x"}).json()["kinds"] == 2
    assert client.get(f"{V1}sources/x").json()["name"] == "x"
    assert client.delete(f"{V1}sources/x").status_code == 200
    assert not Release.objects.filter(source__name="x").exists()
