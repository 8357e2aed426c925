import copy
import random

import pytest

from schemas import limits
from schemas.documents import decode, read_documents
from schemas.merge.kustomize import kustomize_merge, lists
from schemas.merge.outcome import Refused
from tests.conformance.kustomize_build import is_same, value_in
from tests.conformance.kustomize_rough import THING_SCHEMA, random_thing_case
from tests.merge.kustomize.scenarios import POD, THING, thing_schema

CASES = [random_thing_case(random.Random(seed)) for seed in range(150)]


def thing(spec):
    return value_in(THING) | {"spec": spec}


def codes_of(answer):
    return [problem.code.name for problem in answer.problems]


def refusal(*arguments):
    with pytest.raises(Refused) as raised:
        kustomize_merge(*arguments)
    return codes_of(raised.value)


def test_arguments_are_neither_changed_nor_shared():
    base = thing({"one": [{"k": 1}, {"k": 2}], "kept": [{}]})
    patch = thing({"one": [{"k": 1, "$patch": "delete"}], "new": {"gone": None}})
    arguments = base, patch, THING_SCHEMA
    before = copy.deepcopy(arguments)
    spec = kustomize_merge(*arguments).object["spec"]
    assert spec == {"one": [{"k": 2}], "kept": [{}], "new": {}}
    spec["kept"][0]["a"] = spec["new"]["a"] = 1
    assert arguments == before


def test_the_quick_way_through_a_list_equals_the_general_one(monkeypatch):
    quick = [case.our_answer(THING_SCHEMA) for case in CASES]
    monkeypatch.setattr(lists, "merge_regular", lists.merge_irregular)
    assert is_same(quick, [case.our_answer(THING_SCHEMA) for case in CASES])


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [("1", "2", "kustomize-value-changed"), ("25%", 2, "kustomize-quoting-matters")],
)
def test_without_the_text_only_needed_quotes_are_assumed(old, new, code):
    merged = kustomize_merge(thing({"a": old}), thing({"a": 2}))
    assert (merged.object["spec"]["a"], codes_of(merged)) == (new, [code])


@pytest.mark.parametrize("text", [THING + "spec: {a: 'other'}", "[", ""])
def test_a_text_that_is_not_the_values_source_is_set_aside(text):
    merged = kustomize_merge(thing({"a": "x"}), thing({"b": 2}), base_text=text)
    assert merged.object["spec"] == {"a": "x", "b": 2}


def test_a_windows_file_keeps_its_quotes():
    data = ("\ufeff---\n" + THING + "spec:\n  a: 'é'").replace("\n", "\r\n").encode()
    (base,) = read_documents(decode(data, "base.yaml"), "base.yaml")
    merged = kustomize_merge(base.value, thing({"a": 2}), base_text=base.text)
    assert merged.object["spec"] == {"a": "2"}


def test_an_empty_patch_changes_nothing():
    assert kustomize_merge(value_in(POD), None).object == value_in(POD)


def test_a_list_of_resources_is_refused():
    listed = {"apiVersion": "v1", "kind": "List", "items": [value_in(POD)]}
    assert refusal(listed, {}) == ["kustomize-not-a-resource"]


def test_a_ref_to_itself_is_refused():
    loop = {"$ref": "#/definitions/Loop"}
    assert refusal(thing({}), thing({}), thing_schema(loop, Loop=loop)) == ["kustomize-bad-openapi"]


def test_a_long_list_merges_if_its_keys_are_in_order():
    items = [{"k": number} for number in range(3000)]
    merged = kustomize_merge(thing({"one": items}), thing({"one": items[::-1]}), THING_SCHEMA)
    assert merged.object["spec"]["one"] == items[::-1]
    assert refusal(thing({"one": items * 2}), thing({}), THING_SCHEMA) == ["limit-exceeded"]


def test_the_deepest_document_merges():
    spec = {"k": 1}
    for _ in range(limits.NESTING // 2 - 2):
        spec = {"k": 1, "one": [spec]}
    assert kustomize_merge(thing(spec), thing(spec), THING_SCHEMA).object == thing(spec)
