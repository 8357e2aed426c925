"""Every registered format gives one answer through the command, the API and its page."""

import base64
import html
import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from explorer.services.export import FORMAT_NAMES, export_format
from schemas.generators.builder.known_types import META
from schemas.generators.declarations import Named
from schemas.models_from_crds.kubernetes_types import go_schema
from tests.samples import STRING, WIDGET, crd_yaml, obj
from tests.services.faces import Job

SCHEMA = {"schema": {"widget.yaml": WIDGET}}
ENV = {"type": "array", "items": obj(name=STRING, value=STRING)}
SELECTOR = go_schema(Named(META, "LabelSelector"))
OLDER = WIDGET.replace("mode:", "gone:")
# A format is tried with each case that has only options of its own.
CASES = [
    SCHEMA | {"source": "demo"},
    # Before the cases that, without their kind, would export all of Kubernetes.
    SCHEMA | {"source": "demo", "kind": "Gadget"},
    SCHEMA | {"kind": "Widget", "api_version": "v1beta1"},
    SCHEMA | {"kubernetes": "1.28", "kind": "Binding"},
    SCHEMA | {"kind": "Widget", "all": True},
    {"kind": "Gadget", "all_sources": True},
    SCHEMA | {"format": "go", "package": "merging", "all_markers": False},
    {"kubernetes": "1.28", "list_kinds": True, "kustomize_refs": True},
    {"follow": "1.28"},
    SCHEMA | {"module": "example.org/toys"},
    SCHEMA | {"package": "toys"},
    {"schema": {"gadget.yaml": crd_yaml(selector=SELECTOR)}, "cloudcoil": True},
    SCHEMA | {"format": "markdown", "heading": "Ours", "old": {"old.yaml": OLDER}},
    {"kubernetes": "1.27-1.28", "kind": "ConfigMap"},
    SCHEMA | {"verify": True},
    SCHEMA | {"table": {"table.json": '{"definitions": {}}'}},
    {"source": "demo", "kubernetes": "1.28", "merge_key": ["Gadget:env=name"]},
]

pytestmark = pytest.mark.usefixtures("demo")


@pytest.fixture
def demo(store):
    store({"gadget.yaml": crd_yaml(env=ENV)})


class ExportJob(Job):
    """An answer is the report, and the content of each file."""

    def __init__(self, name):
        page = f"/exports/{name}/"
        own_machine = {"beside", "output_name", "schema_paths"}
        own_machine |= {"kubernetes"} - _options(name)
        self.name = name
        super().__init__(
            export_format(name), f"export {name}", page[1:], (page,), page, None, own_machine
        )

    def by_api(self, case):
        # The API's default differs from that of the other faces.
        case = (
            {"all_sources": False} | case if "all_sources" in self.request.field_names() else case
        )
        report = super().by_api(case | {"summary": True})
        # The command gives the paths that it wrote instead.
        report.pop("files", None)
        if not report.get("passed"):
            return report, []
        reply = Client().post(f"/api/v1/{self.route}", case | _unverified(case), "application/json")
        return report, _contents(reply.content)

    def by_command_to(self, case, folder, is_one_file):
        output = folder / ("out.json" if is_one_file else "out")
        output = folder / "openapi.json" if self.name == "kustomize" else output
        self.words = {"output": lambda path: ["-o", str(path)] if "table" not in case else []}
        report = self.by_command(case | {"output": output})
        return report, sorted(Path(name).read_bytes() for name in report.pop("files", ()))

    def by_page(self, case):
        """The page's text, and the content of what it offers to download."""
        if self.name == "kustomize":
            page = Client().post(f"{self.result}result/", {"state": json.dumps(case)}).text
            outcome = json.loads(re.search(r'id="outcome"[^>]*>(.*?)</script>', page)[1])
            return _text(page), [outcome["file"].encode()]
        form = {name: _as_form_value(value) for name, value in case.items()}
        page = Client().post(self.result, form, headers={"HX-Request": "true"}).text
        if not (link := re.search(r'href="([^"]*)" download=', page)):
            return _text(page), []
        address = html.unescape(link[1])
        if address.startswith("data:"):
            return _text(page), _contents(base64.b64decode(address.partition(",")[2]))
        return _text(page), _contents(Client().get(address).content)


def _unverified(case):
    return {"verify": False} if "verify" in case else {}


def _as_form_value(value):
    if isinstance(value, dict):
        return [SimpleUploadedFile(name, text.encode()) for name, text in value.items()]
    return value


def _text(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", "", page)).split())


def _contents(download):
    if not download.startswith(b"PK"):
        return [download]
    archive = zipfile.ZipFile(io.BytesIO(download))
    return sorted(map(archive.read, archive.namelist()))


def _options(name):
    return {each.name for each in export_format(name).options()}


def cases_of(name):
    return [case for case in CASES if case.keys() <= _options(name)]


@pytest.mark.parametrize(
    ("name", "case"), [(name, case) for name in FORMAT_NAMES for case in cases_of(name)]
)
def test_one_answer(name, case, tmp_path):
    job = ExportJob(name)
    report, files = job.by_api(case)
    assert bool(files) == report["passed"] == ("table" not in case)
    assert job.by_command_to(case, tmp_path, len(files) == 1) == (report, files)
    text, offered = job.by_page(case)
    assert offered == files
    told = [each["message"].replace("`", "") for each in report["findings"]]
    assert [each for each in [*told, *report["coverage"]["read"]] if each not in text] == []


@pytest.mark.parametrize("name", FORMAT_NAMES)
def test_every_field_is_reachable(name):
    ExportJob(name).assert_every_field_is_reachable(cases_of(name))


@pytest.mark.parametrize("name", FORMAT_NAMES)
def test_each_format_is_offered(name, client):
    tabs = client.get("/exports/kustomize/").text
    assert f'href="/exports/{name}/"' in tabs
    route = client.get("/api/schema/?format=json").json()["paths"][f"/api/v1/exports/{name}/"]
    documented = {each["name"] for each in route["get"]["parameters"]}
    assert documented >= {each.name for each in export_format(name).options()}


def test_a_pasted_table_is_verified_on_the_page(client):
    table = client.get("/api/v1/exports/patch-table/?source=demo").text
    reply = client.post("/exports/patch-table/", {"source": "demo", "table": table})
    assert "Your table agrees with demo" in reply.text
    assert "download" not in reply.text


def test_a_warning_can_withhold_the_file(client):
    case = {"schema": WIDGET.replace("minimum: 1", "minimum: 4")}
    replies = [
        client.post("/api/v1/exports/sample/", case | {"fail_on": severity})
        for severity in ("error", "warning")
    ]
    assert [each.status_code for each in replies] == [200, 400]


def test_a_range_is_its_releases():
    job = ExportJob("patch-table")
    report, files = job.by_api({"kubernetes": "1.27-1.29"})
    assert report["kubernetes"] == ["1.27", "1.28", "1.29"]
    assert (report, files) == job.by_api({"kubernetes": ["1.27,1.28", "v1.29.4"]})
