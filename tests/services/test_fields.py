"""`fields` and `explain`, which share a page."""

import json

import pytest

from explorer.catalog.importing import Request, import_files
from explorer.services.explain import ExplainRequest
from explorer.services.fields import FieldsRequest
from tests.embedded_types.copying import copy_of
from tests.samples import STRING, WIDGET, codes, crd_yaml, obj, of_kind
from tests.services.faces import Job


class PagedJob(Job):
    def by_api(self, case):
        reply = super().by_api(case)
        assert reply["count"] == len(reply["results"])
        unpaged = {key: reply[key] for key in ("results", "kubernetes") if key in reply}
        return unpaged | {"findings": reply.get("findings", [])}


def rows_shown(answer):
    rows = answer["results"]
    return [f"{len(rows)} ", *(row.get("path") or row["property"] for row in rows)]


PAGE = ("/fields/files/",), "/fields/files/result/"
FIELDS = PagedJob(FieldsRequest, "fields", "fields/", *PAGE, rows_shown)
EXPLAIN = Job(
    ExplainRequest, "explain", "explain/", *PAGE, lambda field: [field["kind"], field["type_label"]]
)
WIDGETS = {"schema": {"widget.yaml": WIDGET}}
BOTH = WIDGETS | {"source": "demo"}
LIST = {"swagger": "2.0", "definitions": {"L": of_kind("GizmoList", obj(items={"type": "array"}))}}
FROZEN = {"x-kubernetes-validations": [{"rule": " self==oldSelf"}]}
GROWS = {"x-kubernetes-validations": [{"rule": "self == oldSelf || self > oldSelf"}]}
VAULT = {"vault.yaml": crd_yaml("Vault", spec=obj(a=obj(b=STRING) | FROZEN, c=STRING | GROWS))}
RUNNER = {"runner.yaml": crd_yaml("Runner", spec=obj(size=STRING, pod=copy_of("PodSpec", "1.30")))}
PICKER = {"picker.yaml": crd_yaml("Picker", spec=obj(pods=copy_of("LabelSelector")))}
FIELDS_CASES = [
    {"schema": PICKER, "own": True},
    {"schema": PICKER, "type": "LabelSelector"},
    {"schema": VAULT, "immutable": True},
    {"kubernetes": ["1.33", "1.36"], "kind": "ConfigMap", "path": "data"},
    BOTH,
    {"source": "demo"},
    BOTH | {"kind": "Gadget"},
    BOTH | {"kind": "Gadget", "search": "nowhere"},
    BOTH | {"api_version": "v1", "type": "string"},
    WIDGETS | {"marker": ["list-type=map"], "declared": True},
    WIDGETS | {"implied": ["list-type"]},
    WIDGETS | {"merge": ["apply=merge"]},
    WIDGETS | {"key": "port"},
    WIDGETS | {"path": "spec.size"},
    {"schema": {"list.json": json.dumps(LIST)}, "auxiliary": False},
]
EXPLAIN_CASES = [
    {"target": "Pod.spec.hostnameOverride", "kubernetes": ["1.33", "1.36"]},
    WIDGETS | {"target": "wd.spec.size", "api_version": "v1beta1"},
    BOTH | {"target": "Gadget.spec.colour"},
    BOTH | {"target": "Widget.spec"},
    BOTH | {"target": "Pod.spec.containers"},
]

pytestmark = pytest.mark.usefixtures("demo")


@pytest.fixture
def demo(store):
    store({f"{x}.yaml": crd_yaml(x, spec=obj(colour=STRING)) for x in ("Gadget", "Widget")})


@pytest.mark.parametrize(
    ("job", "case"), [(FIELDS, x) for x in FIELDS_CASES] + [(EXPLAIN, x) for x in EXPLAIN_CASES]
)
def test_one_answer(job, case):
    job.assert_one_answer(case)


def test_every_field_is_reachable():
    FIELDS.assert_every_field_is_reachable(FIELDS_CASES)
    EXPLAIN.assert_every_field_is_reachable(EXPLAIN_CASES)


def test_pages_run_from_the_files_into_the_sources(client):
    whole = FIELDS.by_api(BOTH)["results"]
    replies = (
        client.post(f"/api/v1/fields/?page_size=4&page={page}", BOTH, "application/json").json()
        for page in range(1, (len(whole) + 3) // 4 + 1)
    )
    assert [row for reply in replies for row in reply["results"]] == whole
    assert (whole[0].get("source"), whole[-1]["source"]) == (None, "demo")


def test_a_kind_that_only_a_source_has_is_not_called_unknown():
    assert FIELDS.by_api(BOTH | {"kind": "Gadget", "path": "nowhere"})["findings"] == []


def test_a_kind_in_the_files_hides_the_sources():
    assert codes(EXPLAIN.by_api(BOTH | {"target": "Widget.spec.colour"})["findings"]) == [
        "not-found"
    ]


def test_a_get_reads_no_schemas(client):
    reply = client.get("/api/v1/fields/", {"schema": WIDGET, "kind": "Gadget"}).json()
    assert (codes(reply["findings"]), reply["count"] > 0) == (["parameter-ignored"], True)


def test_the_command_counts_facets_as_the_api_does(client):
    reply = client.get("/api/v1/fields/", {"source": "demo", "facets": True}).json()
    assert {each["value"] for each in reply["facets"]["kind"]} == {"Gadget", "Widget"}
    assert FIELDS.by_command({"source": "demo", "facets": True})["facets"] == reply["facets"]
    assert codes(FIELDS.by_command(BOTH | {"facets": True})["findings"]) == ["bad-argument"]


@pytest.mark.parametrize("query", [{"kind": "Gadget"}, {"type": "string"}, {"search": "colour"}])
def test_the_catalogs_page_lists_what_the_service_finds(client, query):
    rows = FIELDS.by_api(query)["results"]
    assert rows
    listed = client.get("/fields/", query).context["page"]
    assert [
        {key: shown[key] for key in row} for shown, row in zip(listed, rows, strict=True)
    ] == rows


def test_the_kind_page_explains_as_the_service_does(client):
    answer = EXPLAIN.by_api({"target": "Gadget.spec"})
    page = client.get("/kinds/demo/default/example.com/v1/Gadget/", {"path": "spec"})
    origin = {key: answer[key] for key in ("source", "release", "history", "kubernetes")}
    assert json.loads(json.dumps(page.context["field"])) | origin == answer


def paths_found(**case):
    return [row["path"] for row in FIELDS.by_api({"immutable": True, **case})["results"]]


def test_a_crds_immutable_fields_are_the_same_in_files_and_in_the_catalog(store):
    store(VAULT, "vaults")
    assert paths_found(schema=VAULT) == paths_found(source="vaults") == ["spec.a", "spec.a.b"]


def test_built_in_immutable_fields_are_the_same_in_a_release_and_in_the_catalog():
    import_files(Request.for_kubernetes("1.33"))
    found = paths_found(source="kubernetes", kind="Deployment")
    assert found == paths_found(kubernetes="1.33", kind="Deployment")
    assert {"metadata.name", "spec.selector", "spec.selector.matchLabels"} <= set(found)
    assert "spec.replicas" not in found
    assert EXPLAIN.by_api({"target": "Deployment.spec.selector"})["rules_of"] == "1.33"
    newer = EXPLAIN.by_api({"target": "Deployment.spec.selector", "kubernetes": "1.36"})
    assert (newer["rules_of"], newer["source"], newer["immutable"]) == ("1.36", None, True)


def test_a_field_is_listed_once_for_the_releases_that_agree():
    rows = FIELDS.by_api({"kubernetes": "1.33-1.34", "kind": "Pod", "search": "spec.hostname"})
    having = {row["path"]: row["kubernetes"] for row in rows["results"]}
    assert (having["spec.hostname"], having["spec.hostnameOverride"]) == (
        ["1.33", "1.34"],
        ["1.34"],
    )


def test_a_built_in_field_is_explained_with_its_default_and_rules():
    case = {"target": "Deployment.spec.template.spec.containers.ports.protocol"}
    answer = EXPLAIN.by_api(case)
    assert (answer["default"], answer["immutable"], answer["kubernetes"]) == (
        "TCP",
        False,
        ["1.36"],
    )
    (rule,) = (each for each in answer["rules"] if "SCTP" in each and "UDP" in each)
    assert rule.partition("`")[0].partition('"')[0] in EXPLAIN.by_page(case)


def test_explain_says_which_releases_lack_a_field():
    (finding,) = (
        x for x in EXPLAIN.by_api(EXPLAIN_CASES[0])["findings"] if x["severity"] == "error"
    )
    assert finding["message"].startswith("On 1.33: Pod.spec has no field hostnameOverride.")


def test_a_field_names_the_immutable_one_that_holds_it():
    for target, within in (("Vault.spec.a", None), ("Vault.spec.a.b", "spec.a")):
        assert EXPLAIN.by_api({"schema": VAULT, "target": target})["immutable_within"] == within


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ({"own": True}, ["spec", "spec.pod", "spec.size"]),
        ({"type": "podspec"}, ["spec.pod"]),
        ({"type": "Container"}, ["spec.pod.containers", "spec.pod.initContainers"]),
        ({"search": "PodDNSConfigOption"}, ["spec.pod.dnsConfig.options"]),
        ({"search": "PodSpec", "own": True}, ["spec.pod"]),
    ],
)
def test_copies_of_kubernetes_types_are_found_in_files_and_in_the_catalog(store, query, wanted):
    store(RUNNER, "runners")
    for where in ({"schema": RUNNER}, {"source": "runners"}):
        assert [row["path"] for row in FIELDS.by_api(where | query)["results"]] == wanted
