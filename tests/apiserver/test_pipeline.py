"""Every way of writing an object goes through the one pipeline, and so gives one answer."""

import pytest

from schemas.apiserver import codes
from schemas.apiserver.pipeline import admit
from schemas.apiserver.release import Release
from schemas.apiserver.resource import resource_of
from schemas.apiserver.strategies.builtin.rules import (
    check,
    defaults,
    immutable,
    prepare,
    rules,
    update,
    warning,
)
from schemas.apiserver.strategies.builtin.rules.registry import declarations
from schemas.apiserver.strategies.builtin.rules.walker import walker_for
from schemas.documents import Document
from schemas.dry_run.lookup import kind_lookup
from schemas.dry_run.objects import dry_run
from schemas.merge.apply.history import apply_steps
from schemas.merge.apply.steps import Step
from tests.apiserver.writes import WRITES, Write, holds
from tests.merge.apply.stories import builtin, manifest
from tests.samples import crd, loaded, obj

WAYS = ("dry-run", "apply", "update")


def written(write, way):
    """The stored object, and the problems or findings."""
    new, live = write.manifest(write.body), write.live and write.manifest(write.live)
    if way == "dry-run":
        olds = [Document(live, "old.yaml")] if live else []
        (outcome,) = dry_run([Document(new, "new.yaml")], kind_lookup([write.kind]), olds)
        return outcome.object, outcome.findings
    steps = [Step("bob", new, force=way == "apply", operation=way)]
    if live:
        steps.insert(0, Step("ann", live | {"metadata": live["metadata"] | {"uid": "1"}}))
    outcome = apply_steps(steps, write.kind)[-1]
    return outcome.object, outcome.problems


def errors(found):
    return {each.code.name for each in found if each.code.severity == "error"}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("title", WRITES)
def test_each_way_of_writing_gives_the_servers_answer(title, way):
    write = WRITES[title]
    stored, found = written(write, way)
    if isinstance(write.answer, str):
        assert errors(found) == {write.answer}
    else:
        assert (errors(found), holds(stored, write.answer)) == (set(), True), stored


@pytest.mark.parametrize("way", ["dry-run", "update"])
def test_an_unknown_field_of_a_builtin_kind_is_pruned(way):
    stored, found = written(Write("ConfigMap", {"dta": {"a": "b"}}, {}), way)
    assert "dta" not in stored
    assert codes.PRUNED in {each.code for each in found}


def test_no_error_of_a_builtin_kind_ratchets():
    body = {"template": {"spec": {}}}
    _, found = written(Write("PodTemplate", body, "", live=body), "dry-run")
    assert errors(found) == {"field-required"}


@pytest.mark.parametrize(("minor", "refusals"), [(29, {"value-out-of-range"}), (30, set())])
def test_ratcheting_follows_the_release(minor, refusals):
    (kind,) = loaded(crd(spec=obj(size={"type": "integer", "maximum": 1}))).kinds
    value = manifest(kind, {"spec": {"size": 2}})
    admission = admit(value, resource_of(kind), value, release=Release(minor))
    assert errors(admission.problems) == refusals


@pytest.fixture
def stages(monkeypatch):
    """Gives ConfigMap a rule of each stage in place of its own, and lists those that run."""
    calls, name = [], "core.v1.ConfigMap"
    monkeypatch.setitem(declarations(), name, [])

    @defaults(name)
    def _(value):
        calls.append("default")
        value["immutable"].default(False)

    prepare(name)(lambda value: calls.append("prepare"))
    check(name)(lambda value: calls.append("validate"))
    update(name)(lambda value: calls.append("update"))
    rules(name, {"immutable": immutable})
    warning(name)(lambda value: [value.warn(f"is on 1.{value.minor}")])
    walker_for.cache_clear()
    yield calls
    walker_for.cache_clear()


def test_a_kinds_rules_run_in_the_servers_order(stages):
    kind = builtin("ConfigMap")
    value = manifest(kind, {})
    admission = admit(value, resource_of(kind), value, release=Release(31), is_old_stored=True)
    assert stages == ["default", "default", "prepare", "validate", "update"]
    assert admission.defaulted == [("immutable",)]
    assert [each.message for each in admission.problems] == ["The object is on 1.31."]


@pytest.mark.parametrize("way", WAYS)
def test_a_kinds_rules_run_for_each_way_of_writing(stages, way):
    _, found = written(Write("ConfigMap", {"immutable": True}, "", live={"data": {}}), way)
    assert errors(found) == {"field-immutable"}
    assert codes.SERVER_WARNING not in {each.code for each in found}


def test_no_rule_sees_a_value_of_the_wrong_type(stages):
    _, found = written(Write("ConfigMap", {"data": []}, ""), "dry-run")
    assert (errors(found), stages) == ({"value-type"}, [])
