import json

import pytest

from schemas.merge.strategic.client_apply import client_side_apply
from schemas.server_limits import LAST_APPLIED
from tests.merge.strategic.outcomes import names, outcome
from tests.merge.strategic.scenarios import APPLIES, built_in, containers, manifest
from tests.samples import crd, loaded, obj, of_kind

CONFIG_MAP = built_in("ConfigMap")


def recorded(text, record):
    live = manifest("ConfigMap", text)
    live["metadata"] |= {"namespace": "shop", "annotations": {LAST_APPLIED: record}}
    return live


@pytest.mark.parametrize("name", APPLIES)
def test_story(name):
    story = APPLIES[name]
    is_custom = story.new["kind"] == "Gadget"
    kind = loaded(crd()).kinds[0] if is_custom else built_in(story.new["kind"])
    answer, problems = outcome(client_side_apply, story.last, story.live, story.new, kind)
    assert (answer and answer.patch) == story.patch
    assert (answer and answer.object) == story.result
    assert names(problems) == story.codes
    assert not answer or answer.patch_type == ("merge-patch" if is_custom else "strategic")


def test_the_annotation_is_read_and_then_written_as_kubectl_does():
    live = recorded("data: {a: x, b: x}", json.dumps(manifest("ConfigMap", "data: {a: x}")))
    answer = client_side_apply(None, live, manifest("ConfigMap", "data: {c: <é>}"), CONFIG_MAP)
    assert answer.patch == {"data": {"a": None, "c": "<é>"}}
    assert answer.object["metadata"]["annotations"][LAST_APPLIED] == (
        '{"apiVersion":"v1","data":{"c":"\\u003cé\\u003e"},"kind":"ConfigMap",'
        '"metadata":{"annotations":{},"name":"sample","namespace":"shop"}}\n'
    )


def test_with_no_annotation_nothing_is_removed():
    live = manifest("ConfigMap", "data: {a: x}")
    answer = client_side_apply(None, live, manifest("ConfigMap", ""), CONFIG_MAP)
    assert answer.object == live
    assert names(answer.problems) == ["client-apply-no-last-applied"]


@pytest.mark.parametrize("record", ["{", "[]", 1, "[" * 100_000])
def test_a_broken_annotation_is_refused_at_its_place(record):
    new = manifest("ConfigMap", "")
    answer, (problem,) = outcome(client_side_apply, None, recorded("", record), new, CONFIG_MAP)
    assert answer is None
    assert (problem.side, problem.pointer) == ("base", ("metadata", "annotations", LAST_APPLIED))


@pytest.mark.parametrize("change", ["name: other", "namespace: other"])
def test_another_object_is_refused(change):
    new = manifest("ConfigMap", change, "metadata")
    _, problems = outcome(client_side_apply, {}, recorded("", "{}"), new, CONFIG_MAP)
    assert names(problems) == ["client-apply-other-object"]


def test_an_unknown_published_kind_is_applied_with_a_doubt():
    document = {"swagger": "2.0", "definitions": {"Gadget": of_kind("Gadget", obj())}}
    live = manifest("Gadget", "")
    answer = client_side_apply(live, live, live, loaded(document).kinds[0])
    assert answer.patch_type == "merge-patch"
    assert names(answer.problems) == ["client-apply-taken-as-custom"]


def test_repeats_in_a_long_list_are_unpredictable():
    live, new = (manifest("Pod", containers(each), "spec") for each in ("a" * 13, "a" * 14))
    answer = client_side_apply(live, live, new, built_in("Pod"))
    assert "strategic-unpredictable" in names(answer.problems)
