"""Every way of writing an object goes through the one pipeline, and so gives one answer."""

import pkgutil
from importlib import import_module

import pytest
from schemas.apiserver.strategies.builtin.kind_rules import FAMILIES, KindRules

from schemas.apiserver import codes
from schemas.apiserver.pipeline import admit
from schemas.apiserver.release import Release
from schemas.apiserver.resource import resource_of
from schemas.apiserver.strategies import builtin as families
from schemas.apiserver.strategies.builtin import configuration
from schemas.documents import Document
from schemas.dry_run.lookup import kind_lookup
from schemas.dry_run.objects import dry_run
from schemas.merge.apply.history import apply_steps
from schemas.merge.apply.steps import Step
from schemas.problems import Problem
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


def test_the_list_of_families_names_each_modules_kinds():
    listed = {(module, kind) for module, kinds in FAMILIES for kind in kinds.split()}
    modules = [each.name for each in pkgutil.iter_modules(families.__path__)]
    rules = {name: vars(import_module(f"{families.__name__}.{name}")) for name in modules}
    assert listed == {(name, kind) for name in modules for kind in rules[name].get("RULES", ())}
    assert len({kind for _, kind in listed}) == len(listed)


@pytest.fixture
def hooks(monkeypatch):
    """Gives ConfigMap a hook of each sort, and lists those that run."""
    calls = []

    def default(admission):
        calls.append("default")
        admission.set_default(("immutable",), False)

    def validate_update(admission):
        calls.append("validate_update")
        if admission.object["immutable"] != admission.old["immutable"]:
            yield Problem(codes.FIELD_FORBIDDEN, "It is fixed.", ("immutable",))

    rules = KindRules(
        default=default,
        prepare=lambda admission: calls.append("prepare"),
        validate=lambda admission: calls.append("validate") or (),
        validate_update=validate_update,
        warnings=lambda admission: [Problem(codes.PRUNED, f"On 1.{admission.release.minor}.")],
    )
    monkeypatch.setitem(configuration.RULES, "ConfigMap", rules)
    return calls


def test_a_kinds_hooks_run_in_the_servers_order(hooks):
    kind = builtin("ConfigMap")
    value = manifest(kind, {})
    admission = admit(value, resource_of(kind), value, release=Release(31))
    assert hooks == ["default", "default", "prepare", "validate", "validate_update"]
    assert admission.defaulted == [("immutable",)]
    assert [each.message for each in admission.problems] == ["On 1.31."]


@pytest.mark.parametrize("way", WAYS)
def test_a_kinds_hooks_run_for_each_way_of_writing(hooks, way):
    _, found = written(Write("ConfigMap", {"immutable": True}, "", live={"data": {}}), way)
    assert errors(found) == {"field-forbidden"}
    assert codes.PRUNED not in {each.code for each in found}


def test_no_hook_sees_a_value_of_the_wrong_type(hooks):
    _, found = written(Write("ConfigMap", {"data": []}, ""), "dry-run")
    assert (errors(found), hooks) == ({"value-type"}, [])
