"""`check` and `dry-run` pass only what kubectl would apply, and say what they went by."""

import json

import pytest

from schemas.documents import write_yaml, write_yaml_documents
from schemas.not_generated import ANNOTATION
from schemas.reports import findings_in
from tests.samples import STRING, codes, crd, obj

RULES = "x-kubernetes-validations"
INTEGER = {"type": "integer"}
GADGETS = crd(spec=obj(retries=INTEGER, text=STRING))
CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}


def gadget(name="a", namespace=None, **spec):
    metadata = {"name": name} | ({"namespace": namespace} if namespace else {})
    return {"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": metadata, "spec": spec}


def named(kind, group="example.com", **names):
    definition = crd(kind, group)
    definition["spec"]["names"] |= names
    return definition


@pytest.fixture
def save(tmp_path):
    def write(name, *documents):
        is_text = isinstance(documents[0], str)
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        text = documents[0] if is_text else write_yaml_documents(documents)
        (tmp_path / name).write_text(text, encoding="utf-8")

    write("crd.yaml", GADGETS)
    return write


def said(result, code):
    return [each for each in findings_in(result) if each["code"] == code]


def test_an_unknown_field_is_refused_and_the_lenient_object_is_still_shown(cli, save):
    save("m.yaml", gadget(retires=3))
    strict, lenient = (
        cli(f"dry-run m.yaml --schema crd.yaml --json {option}") for option in ("", "--no-strict")
    )
    assert (strict.status, lenient.status) == (1, 0)
    for outcome, is_valid in ((strict, False), (lenient, True)):
        (result,) = outcome.json["results"]
        assert (result["valid"], outcome.json["passed"]) == (is_valid, is_valid)
        assert (result["object"]["spec"], result["pruned"]) == ({}, ["spec.retires"])


@pytest.mark.parametrize("keyword", ["minimun", "x-kubernetes-patch-strategy"])
def test_an_unknown_field_of_a_crd_is_refused_where_the_server_notices_it(cli, save, keyword):
    save("a.yaml", crd(a=INTEGER | {keyword: 0}))
    save("b.yaml", crd(a={"type": "array", "items": INTEGER | {keyword: 0}}))
    statuses = [cli(f"check {each}").status for each in ("a.yaml", "a.yaml --no-strict", "b.yaml")]
    assert statuses == [1, 0, 0]


@pytest.mark.parametrize("write", [write_yaml, lambda value: json.dumps(value, indent=1)])
def test_a_repeated_key_refuses_only_the_object_that_has_it(cli, save, write):
    def in_list(*items):
        text = write({"apiVersion": "v1", "kind": "List", "items": list(items)})
        save("list.txt", text.replace("other", "first"))

    labels = {"labels": {"first": "a", "other": "b"}}
    twice = gadget("b") | {"metadata": {"name": "b"} | labels}
    in_list(gadget(), twice, gadget("c"))
    results = cli("dry-run list.txt --schema crd.yaml --json").json["results"]
    assert [each["valid"] for each in results] == [True, False, True]
    assert cli("dry-run list.txt --schema crd.yaml --no-strict").status == 0
    in_list(crd("A"), GADGETS | {"metadata": GADGETS["metadata"] | labels}, crd("C"))
    results = cli("check list.txt --json").json["results"]
    assert [each["accepted"] for each in results] == [True, False, True]
    assert cli("check list.txt --no-strict").status == 0


@pytest.mark.parametrize(
    ("text", "status", "code"),
    [
        ("a" * 1_800_000, 1, "object-too-large-for-etcd"),
        ("<" * 300_000, 1, "object-too-large-for-etcd"),
        ("a" * 300_000, 0, "object-needs-server-side"),
    ],
    ids=["large", "large once escaped", "past the annotation"],
)
def test_an_object_that_cannot_be_stored_is_not_valid(cli, save, text, status, code):
    save("m.json", json.dumps(gadget(text=text)))
    outcome = cli("dry-run m.json --schema crd.yaml --json")
    assert (outcome.status, codes(findings_in(outcome.json))) == (status, [code])


@pytest.mark.parametrize("command", ["check", "dry-run"])
def test_a_crd_that_etcd_cannot_store_is_refused(cli, save, command):
    save("big.json", json.dumps(crd(a=STRING | {"description": "a" * 1_800_000})))
    outcome = cli(f"{command} big.json --json")
    assert outcome.status == 1 and said(outcome.json, "crd-too-large")


@pytest.mark.parametrize(
    ("new", "old", "operation"),
    [
        (("a", "x"), ("b", "x"), "create"),
        (("a", "x"), ("a", "y"), "create"),
        (("a", "x"), ("a", "x"), "update"),
        (("a", None), ("a", "y"), "update"),
        (("a", "x"), ("a", None), "update"),
    ],
)
def test_only_the_same_object_is_updated(cli, save, new, old, operation):
    save("new.yaml", gadget(*new))
    save("old.yaml", gadget(*old))
    result = cli("dry-run new.yaml --old old.yaml --schema crd.yaml --json").json
    assert result["results"][0]["operation"] == operation
    unused = [each["file"] for each in said(result, "old-object-unused")]
    assert unused == ["old.yaml"] * (operation == "create")


def test_a_create_says_that_transition_rules_did_not_run(cli, save):
    save("crd.yaml", crd(spec=obj(text=STRING | {RULES: [{"rule": "self == oldSelf"}]})))
    save("m.yaml", gadget(text="a"))
    create, update = (
        cli(f"dry-run m.yaml --schema crd.yaml {old}").err for old in ("", "--old m.yaml")
    )
    assert "(create, by crd.yaml)" in create and "transition-rules-not-run" in create
    assert "(update, by crd.yaml)" in update and "transition-rules-not-run" not in update


def test_the_result_names_the_source_that_judged_and_its_rival(cli, save, db):
    save("other.yaml", crd(spec=obj(retries=STRING)))
    save("m.yaml", gadget(retries="1"))
    for file, name in (("crd.yaml", "first"), ("other.yaml", "second"), ("other.yaml", "twin")):
        cli(f"import {file} --name {name}")
    result = cli("dry-run m.yaml --source first --source second --json").json
    assert result["results"][0]["schema"] == "second@default"
    assert [each["origin"] for each in result["coverage"]["schemas"]] == ["second@default"]
    assert "first@default" in said(result, "schema-rival")[0]["message"]
    result = cli("dry-run m.yaml --source second --source twin --json").json
    assert codes(result["findings"]) == ["schema-repeated"]


def test_a_crd_among_the_manifests_that_differs_from_the_schema_is_named(cli, save):
    save("m.yaml", crd(spec=obj()), gadget(retries=1))
    result = cli("dry-run m.yaml --schema crd.yaml --json").json
    assert result["results"][1]["schema"] == "crd.yaml"
    assert "m.yaml" in said(result, "schema-rival")[0]["message"]


def test_each_kind_names_the_one_release_that_it_was_judged_by(cli, save):
    save("map.yaml", CONFIG_MAP)
    save("m.yaml", gadget())
    built_in = cli("dry-run map.yaml --json")
    assert built_in.json["results"][0]["schema"] == "Kubernetes 1.36"
    assert "1.34" not in built_in.out
    assert "admission plugins" in built_in.json["coverage"]["unchecked"][0]["message"]
    custom = cli("dry-run m.yaml --schema crd.yaml --json")
    assert custom.json["coverage"]["answers_as"] == ["kube-apiserver 1.36"]
    older = cli("dry-run m.yaml map.yaml --schema crd.yaml --kubernetes 1.34 --json")
    assert older.json["coverage"]["answers_as"] == ["kube-apiserver 1.34"]
    assert "1.36" not in older.out


def patch_crd(save, *operations):
    target = {"kind": "CustomResourceDefinition", "name": "gadgets.example.com"}
    save("config/crd.yaml", GADGETS)
    patches = [{"target": target, "patch": json.dumps(operations)}]
    save("config/kustomization.yaml", {"resources": ["crd.yaml"], "patches": patches})


SPEC = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties"


@pytest.mark.parametrize("line", ["m.yaml --schema config", "config m.yaml"])
def test_a_folders_patches_are_applied_to_its_crds(cli, save, line):
    patch_crd(save, {"op": "remove", "path": f"{SPEC}/retries"})
    save("m.yaml", gadget(retries=1))
    outcome = cli(f"dry-run {line} --json")
    assert (outcome.status, outcome.json["results"][-1]["pruned"]) == (1, ["spec.retries"])


def test_check_judges_the_patched_crd(cli, save):
    patch_crd(save, {"op": "remove", "path": f"{SPEC}/retries/type"})
    assert said(cli("check config --json").json, "crd-not-structural")


@pytest.mark.parametrize("line", ["check config", "dry-run m.yaml --schema config"])
def test_a_patch_that_cannot_be_applied_is_no_pass(cli, save, line):
    patch_crd(save, {"op": "remove", "path": f"{SPEC}/absent"})
    save("m.yaml", gadget())
    outcome = cli(f"{line} --json")
    assert (outcome.status, outcome.json["coverage"]["complete"]) == (1, False)
    (result,) = outcome.json["results"]
    assert not result.get("accepted", result.get("valid"))


@pytest.mark.parametrize("command", ["check", "dry-run"])
@pytest.mark.parametrize(
    ("names", "path"),
    [
        ({"shortNames": ["x", "g"]}, "spec.names.shortNames[1]"),
        ({"singular": "gadgets"}, "spec.names.singular"),
        ({"listKind": "Gadget"}, "spec.names.listKind"),
    ],
)
def test_the_second_crd_to_claim_a_name_is_not_accepted(cli, save, command, names, path):
    first = named("Gadget", shortNames=["g"])
    elsewhere = named("Gizmo", "example.org", shortNames=["g"])
    save("all.yaml", first, first, elsewhere, named("Gizmo", **names))
    outcome = cli(f"{command} all.yaml --json")
    passes = [each.get("accepted", each.get("valid")) for each in outcome.json["results"]]
    assert (outcome.status, passes) == (1, [True, True, True, False])
    (finding,) = said(outcome.json, "crd-names-taken")
    assert finding["path"] == path and "gadgets.example.com" in finding["message"]


def test_imported_crds_compete_for_names_too(cli, save, db):
    save("all.yaml", named("Gadget", shortNames=["g"]), named("Gizmo", shortNames=["g"]))
    cli("import all.yaml --name demo")
    assert len(said(cli("check --source demo --json").json, "crd-names-taken")) == 1


def test_a_misspelt_kind_is_reported_at_its_line_and_is_no_pass(cli, save):
    text = write_yaml_documents([GADGETS, crd("B") | {"kind": "CustomResourceDefintion"}])
    save("two.yaml", text)
    outcome = cli("check two.yaml --json")
    (finding,) = said(outcome.json, "crd-unrecognized")
    assert (finding["severity"], outcome.status) == ("warning", 1)
    assert text.split("\n")[finding["line"] - 1] == "kind: CustomResourceDefintion"


@pytest.mark.parametrize(
    "spec",
    [
        obj() | {"x-kubernetes-validation": [{"rule": "false"}]},
        obj(a={"type": "array", "items": STRING | {"x-kubernetes-validation": []}}),
        obj(a={"type": "array", "items": STRING, "uniqueItems": True}),
    ],
)
def test_a_faulty_schema_is_warned_of(cli, save, spec):
    save("crd.yaml", crd(spec=spec))
    save("m.yaml", gadget())
    (finding,) = cli("dry-run m.yaml --schema crd.yaml --json").json["findings"]
    assert (finding["code"], finding["severity"]) == ("schema-faulty", "warning")
    assert finding["file"] == "crd.yaml"


def test_a_v1beta1_schema_is_warned_of(cli, save):
    save("crd.yaml", GADGETS | {"apiVersion": "apiextensions.k8s.io/v1beta1"})
    save("m.yaml", gadget())
    assert cli("dry-run m.yaml --schema crd.yaml --no-strict --fail-on warning").status == 1


def test_findings_in_json_on_one_line_have_their_columns(cli, save):
    text = json.dumps([crd(odd={}), gadget(retires=1)])
    save("m.json", text)
    for line, word in (
        ("check m.json", '"odd"'),
        ("dry-run m.json --schema crd.yaml", '"retires"'),
    ):
        error = next(e for e in cli(f"{line} --json").json["results"][-1]["findings"])
        assert text[error["column"] - 1 :].startswith(word)


def test_a_json_array_of_objects_is_read(cli, save):
    save("m.json", json.dumps([GADGETS, gadget(), gadget("b", retries="x")], indent=1))
    results = cli("dry-run m.json --json").json["results"]
    assert [each["valid"] for each in results] == [True, True, False]
    assert results[0]["line"] < results[1]["line"] < results[2]["line"]


@pytest.mark.parametrize("command", ["check", "dry-run"])
def test_a_charts_own_files_are_skipped_and_accounted_for(cli, save, command):
    save("chart/Chart.yaml", {"apiVersion": "v2", "name": "crds", "version": "1.0.0"})
    save("chart/values.yaml", {"kind": "Deployment"})
    save("chart/empty.yaml", "# Nothing yet.\n")
    save("chart/crds/a.yaml", GADGETS)
    outcome = cli(f"{command} chart --json")
    coverage = outcome.json["coverage"]
    assert (outcome.status, coverage["read"]) == (0, ["chart/crds/a.yaml"])
    skipped = {each["file"] for each in coverage["skipped"]}
    assert skipped == {"chart/Chart.yaml", "chart/values.yaml", "chart/empty.yaml"}


def test_documents_that_are_passed_over_are_in_the_account(cli, save):
    save("mixed.yaml", CONFIG_MAP, GADGETS)
    outcome = cli("check mixed.yaml")
    assert outcome.status == 0 and "Not a CRD: 1 ConfigMap." in outcome.err
    assert "Read mixed.yaml." in outcome.err and "1 part was skipped" in outcome.err


def test_a_flux_kustomization_is_an_object_whatever_its_file_is_called(cli, save):
    flux = CONFIG_MAP | {"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization"}
    save("apps/kustomization.yaml", flux)
    save("apps/map.yaml", CONFIG_MAP)
    assert said(cli("dry-run apps --json").json, "no-schema")


def test_a_summary_comes_first_and_leads_to_each_refusal(cli, save):
    save("crds.yaml", crd("A"), crd("B", odd={}), crd("C"))
    head, lead = cli("check crds.yaml").out.split("\n")[:2]
    assert head == "3 CRDs: 1 refused, 2 accepted"
    assert lead.startswith("  crds.yaml:") and "bs.example.com is refused. odd: " in lead
    save("m.yaml", gadget(), gadget("b", retries="x"), CONFIG_MAP | {"kind": "Unheard"})
    head, *leads = cli("dry-run m.yaml --schema crd.yaml").err.split("\n")[:3]
    assert head == "3 objects: 1 not valid, 1 not judged, 1 valid"
    assert "Gadget b is not valid. spec.retries" in leads[0] and "Unheard a" in leads[1]


def test_a_folder_of_many_objects_is_told_briefly(cli, save):
    lease = {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "a"}}
    save("m.yaml", *[lease] * 5, "text", *[CONFIG_MAP | {"kind": "Unheard"}] * 12)
    told = cli("dry-run m.yaml --quiet").err
    summary = told.split("\n\n")[0].split("\n")
    assert (len(summary), summary[-1]) == (12, "  and 3 more, below.")
    assert summary[1].count("m.yaml") == 1
    assert told.count("[schema-only]") == 1 and "5 objects were checked by their schemas" in told


def test_an_object_of_a_misspelt_kind_is_told_what_the_schema_defines(cli, save):
    save("m.yaml", gadget() | {"kind": "Gagdet"})
    assert "crd.yaml, with Gadget in example.com/v1." in cli("dry-run m.yaml --schema crd.yaml").err


@pytest.mark.parametrize(
    "content",
    [
        [{"op": "add", "path": "/data", "value": {}}],
        {"apiVersion": "builtin", "kind": "LabelTransformer", "metadata": {"name": "a"}},
    ],
)
def test_what_only_kustomize_reads_is_skipped(cli, save, content):
    save("app/map.yaml", CONFIG_MAP)
    save("app/patch.yaml", content)
    outcome = cli("dry-run app --json")
    assert outcome.status == 0
    assert [each["file"] for each in outcome.json["coverage"]["skipped"]] == ["app/patch.yaml"]


def test_a_faulty_manifest_is_not_taken_for_a_charts_values(cli, save):
    save("app/map.yaml", CONFIG_MAP)
    save("app/my-values.yaml", {"apiversion": "v1", "kind": "ConfigMap", "metadata": {"name": "b"}})
    assert [each["valid"] for each in cli("dry-run app --json").json["results"]] == [True, False]


def test_a_template_is_named_and_no_part_of_it_is_tried(cli, save):
    save("app/map.yaml", CONFIG_MAP)
    save("app/t.yaml", f"{{{{- if .Values.on }}}}\n{write_yaml_documents([CONFIG_MAP] * 3)}")
    outcome = cli("dry-run app --json")
    (finding,) = said(outcome.json, "syntax")
    assert (outcome.status, len(outcome.json["results"])) == (1, 1)
    assert (finding["file"], "`helm template`" in finding["message"]) == ("app/t.yaml", True)


def test_a_rule_that_was_not_run_is_no_pass(cli, save):
    rule = "timestamp(self).getHours('Local') >= 0"
    save("crd.yaml", crd(spec=obj(text=STRING | {"maxLength": 30, RULES: [{"rule": rule}]})))
    save("m.yaml", gadget(text="2024-01-02T03:04:05Z"))
    outcome = cli("dry-run m.yaml --schema crd.yaml --json")
    assert (outcome.status, outcome.json["results"][0]["valid"]) == (1, False)
    assert codes(outcome.json["coverage"]["unjudged"]) == ["rule-not-checked"]
    assert "Gadget a: not judged" in cli("dry-run m.yaml --schema crd.yaml").err


@pytest.mark.parametrize("line", ["check crd.yaml", "dry-run m.yaml --schema crd.yaml"])
def test_a_previews_draft_passes_nothing(cli, save, line):
    annotations = {"annotations": {ANNOTATION: "This source generates no such CRD."}}
    save("crd.yaml", GADGETS | {"metadata": GADGETS["metadata"] | annotations})
    save("m.yaml", gadget())
    outcome = cli(line)
    assert outcome.status == 1 and "generates no such CRD" in outcome.err
    assert "not judged" in outcome.out + outcome.err


@pytest.mark.parametrize("form", ["--format github", "--format sarif", "--quiet"])
@pytest.mark.parametrize(
    "fields",
    [
        {"data": {"a": "hunter2!"}},
        {"data": {"a": "hunter2!" * 30}},
        {"data": {"a": 'hunter2"…\n!'}},
        {"data": {"a": 987654}},
        {"stringData": {"a": 987654.5}},
        {"stringData": "a=hunter2"},
    ],
)
def test_no_finding_quotes_a_secrets_data(cli, save, fields, form):
    save("secret.yaml", CONFIG_MAP | {"kind": "Secret"} | fields)
    outcome = cli(f"dry-run secret.yaml {form}")
    told = outcome.out + outcome.err
    assert outcome.status == 1 and "(hidden)" in told
    assert "hunter2" not in told and "987654" not in told


@pytest.mark.parametrize("data", [{"a": "hunter2!"}, {"a": 987654}, {"a:hunter2": 1}])
def test_nor_that_of_the_old_secret(cli, save, data):
    for name, held in (("old.yaml", data), ("new.yaml", {"a": "YQ=="})):
        save(name, CONFIG_MAP | {"kind": "Secret", "data": held})
    told = cli("dry-run new.yaml --old old.yaml --quiet").err
    assert "(hidden)" in told and "hunter2" not in told and "987654" not in told


def test_nor_that_of_a_secret_inside_another_object(cli, save):
    held = {"type": "object", "additionalProperties": STRING}
    save("crd.yaml", crd(spec=obj(kind=STRING, data=held, retries=STRING)))
    save("m.yaml", gadget(kind="Secret", data={"a": 987654}, retries=12))
    told = cli("dry-run m.yaml --schema crd.yaml").err
    assert "987654" not in told and "not an integer: 12" in told


def test_defaults_are_marked_and_releases_that_differ_are_named(cli, save):
    spec = {"containers": [{"name": "a", "image": "a"}], "hostnameOverride": "b"}
    save("m.yaml", {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec})
    usual = cli("dry-run m.yaml")
    assert "  dnsPolicy: ClusterFirst  # default\n" in usual.out and "image: a\n" in usual.out
    assert "checked in full" in usual.err
    ranged = cli("dry-run m.yaml --kubernetes 1.32-1.33 --kubernetes 1.36")
    assert (ranged.status, ranged.err.count("[unknown-field]")) == (1, 1)
    assert "fails on 1.32 to 1.33; passes on 1.36." in ranged.err
