import json

import pytest

from schemas import limits
from schemas.check import reporting
from schemas.check.crds import check_crd, check_files
from schemas.documents import Document, write_yaml, write_yaml_documents
from schemas.findings import InputError
from tests.apiserver.crd.building import (
    SERVICE,
    array,
    changed,
    field,
    metadata,
    root,
    ruled,
    versions,
    webhook,
)
from tests.apiserver.crd.cases import CASES
from tests.samples import PRESERVE, STRING, WIDGET, codes, crd, inputs, obj, tarred, zipped

OBJECT = {"type": "object"}


def findings(made):
    return check_crd(Document(made, "crd.yaml")).findings


def only(content, name="crd.yaml"):
    (verdict,) = check_files(inputs({name: content})).results
    return verdict


def line_with(text, words):
    return next(number for number, line in enumerate(text.split("\n"), 1) if words in line)


def test_an_optional_map_key_is_an_error_at_that_key():
    text = WIDGET.replace("required: [port, protocol]", "required: [port]")
    (error,) = (each for each in only(text).findings if each.severity == "error")
    assert (error.code.name, error.path) == ("crd-list-key", "spec.ports[].protocol")
    assert (error.file, error.line) == ("crd.yaml", line_with(text, "protocol: {"))
    assert error.message.startswith("In v1: `protocol` is a key")
    assert error.server_path == (
        "spec.versions[1].schema.openAPIV3Schema.properties[spec].properties[ports].items"
        ".properties[protocol].default"
    )


def test_a_rule_on_all_pairs_is_refused_until_the_list_is_bounded():
    costly = [
        each for each in findings(CASES["unbounded_pairs"].crd) if each.code.name == "rule-cost"
    ]
    assert "maxItems" in costly[0].message
    assert "maxLength" in costly[0].message
    assert findings(CASES["bounded_pairs"].crd) == []


def test_a_crd_too_large_for_apply_is_a_warning_with_its_size_and_heaviest_subtrees():
    made = crd(
        spec=obj(
            a=STRING | {"description": "x" * 200_000}, b=STRING | {"description": "x" * 70_000}
        )
    )
    verdict = only(write_yaml(made))
    (warning,) = verdict.findings
    size = len(json.dumps(made, separators=(",", ":")))
    assert verdict.accepted
    assert warning.code.name == "crd-size"
    for words in (f"{size:,} bytes", "past the limit of 262,144", "spec.a (200,0", "spec.b (70,0"):
        assert words in warning.message


def test_results_keep_the_order_given_with_duplicates_and_fragments():
    fragment = {"apiVersion": crd()["apiVersion"], "kind": crd()["kind"], "metadata": {"name": "x"}}
    other = {"apiVersion": "v1", "kind": "ConfigMap"}
    typed = [changed(crd(kind, a=STRING), apiVersion=None, kind=None) for kind in ("C", "D")]
    files = {
        "z.yaml": write_yaml_documents([crd("B"), other, crd("A"), crd("B"), fragment]),
        "list.json": {
            "apiVersion": crd()["apiVersion"],
            "kind": f"{crd()['kind']}List",
            "items": typed,
        },
        "a.zip": zipped(
            {"inner.tgz": tarred({"e.yaml": write_yaml({"kind": "List", "items": [crd("E")]})})}
        ),
        "broken.yaml": "a: [",
    }
    checked = check_files(inputs(files))
    assert [each.name.split(".")[0] for each in checked.results] == [
        "bs",
        "as",
        "bs",
        "x",
        "cs",
        "ds",
        "es",
    ]
    assert [each.accepted for each in checked.results] == [True] * 3 + [False] + [True] * 3
    assert codes(checked.results[3].findings)[-1] == "crd-like-a-patch"
    assert checked.results[-1].file == "a.zip/inner.tgz/e.yaml"
    assert [(each.code.name, each.file) for each in checked.findings] == [
        ("skipped", "z.yaml"),
        ("syntax", "broken.yaml"),
    ]


def test_input_with_no_crd_is_unusable():
    with pytest.raises(InputError) as refusal:
        check_files(inputs({"a.yaml": "kind: Pod", "b.yaml": "a: ["}))
    assert codes(refusal.value.findings) == ["syntax", "nothing-found"]


def test_a_crd_with_a_kind_and_no_api_version_cannot_be_sent():
    assert codes(findings(changed(field(STRING), apiVersion=None))) == ["crd-api-version"]


def test_json_has_every_part():
    result = json.loads(json.dumps(check_files(inputs({"a.yaml": WIDGET})).to_json()))["results"][0]
    assert (result["name"], result["accepted"], result["converted"]) == (
        "widgets.example.com",
        True,
        None,
    )
    assert codes(result["findings"]) == ["nested-objects-emptied"]
    assert [each["name"] for each in result["size"]["limits"]] == [
        "annotations",
        "helm",
        "etcd",
        "request",
    ]
    assert result["size"]["heaviest"][0]["path"] == "spec.ports"


def test_a_file_as_windows_saves_it_gives_the_same_findings():
    text = WIDGET.replace("minimum: 1", "minimum: 5")
    saved = b"\xef\xbb\xbf" + text.rstrip().replace("\n", "\r\n").encode()
    assert only(saved).findings == only(text).findings
    assert "crd-default" in codes(only(text).findings)


def test_a_warning_about_yaml_goes_to_the_item_of_the_list_that_has_it():
    items = [crd("A", a=STRING), crd("B", KEY=STRING), crd("C", a=STRING)]
    text = write_yaml({"kind": "List", "items": items}).replace("KEY", "y")
    results = check_files(inputs({"a.yaml": text})).results
    assert [codes(each.findings) for each in results] == [[], ["key-retyped"], []]


def test_what_a_helm_template_computes_is_not_called_missing():
    text = write_yaml(webhook(service=SERVICE)).replace("system", "{{ .Release.Namespace }}")
    verdict = only(text, "chart/templates/crd.yaml")
    assert verdict.accepted
    assert codes(verdict.findings) == ["crd-value-templated", "template-recovered"]
    assert not only(text.replace("type: string", "type: text"), "chart/templates/crd.yaml").accepted


def test_a_document_with_no_text_gives_no_lines():
    assert {each.line for each in findings(field({}))} == {None}


def test_every_wrong_type_is_reported_and_nothing_else_is_checked():
    found = findings(changed(metadata(labels={"a": 1, "b": True}), "spec", scope="x"))
    assert codes(found) == ["crd-wrong-type", "crd-wrong-type", "crd-checks-skipped"]
    assert "Put it in quotes" in found[0].message


@pytest.mark.parametrize(
    ("fault", "skipped"),
    [
        ({"$ref": "#/a"}, "structure, patterns, defaults and CEL rules"),
        ({}, "defaults and CEL rules"),
        (STRING | {"default": 1}, "the schema's CEL rules"),
    ],
)
def test_what_the_server_skips_is_said(fault, skipped):
    found = findings(crd(a=fault, b=ruled(STRING | {"default": "b"}, "true"), c=ruled(STRING, "1")))
    assert skipped in found[-1].message
    assert "c" not in [each.path for each in found]


def test_rules_wait_only_above_an_error():
    found = findings(CASES["rule_above_error_waits"].crd)
    assert {(each.code.name, each.path) for each in found} == {
        ("crd-list-key", "spec.x.a[].name"),
        ("rule-type", "spec.x.b"),
        ("crd-checks-skipped", "spec.x"),
    }


def test_a_draft_is_reported_even_when_the_server_is_silent_about_it():
    found = findings(root(field(array(STRING, uniqueItems=True)), **{"$schema": "draft4"}))
    assert [each.server_path for each in found if "$schema`." in each.message] == [None]


def test_a_warning_is_said_once_for_the_versions_that_share_it():
    (found,) = findings(versions(field(OBJECT), field(STRING), field(OBJECT | {"title": "X"})))
    assert found.message.startswith("In v1 and v3: ")


def test_an_error_in_a_schema_that_all_versions_share_is_said_once():
    (found,) = findings(versions(field({}), field({"required": []})))
    assert found.message.startswith("In v1 and v2: ")
    assert found.server_path.startswith("spec.validation.openAPIV3Schema.")


def test_warnings_are_bounded_and_errors_are_not():
    found = findings(
        crd(**{f"a{n}": OBJECT for n in range(40)}, **{f"b{n}": {} for n in range(40)})
    )
    assert codes(found) == ["crd-not-structural"] * 40 + ["object-emptied"] * (
        reporting.REPEATS + 1
    )
    assert found[-1].message.startswith("There are 35 more like these, at a5, a6,")


@pytest.mark.parametrize("keyword", ["not", "default"])
def test_nesting_meets_a_limit(keyword):
    deep = json.loads('{"not":' * 300 + "{}" + "}" * 300)
    assert codes(findings(field(PRESERVE | {keyword: deep}))) == ["limit-exceeded"]


def test_the_deepest_schema_that_can_be_read_is_checked():
    schema = STRING | {"default": 1}
    for _ in range(limits.NESTING - 12):
        schema = array(schema)
    assert codes(only(write_yaml(field(schema))).findings) == ["crd-default"]
