"""Each engine meets the defaults and the rules of built-in kinds."""

import pytest

from schemas.dry_run.lookup import Schemas
from schemas.merge.apply.history import apply_steps
from schemas.merge.apply.steps import Step
from schemas.merge.engines import Merge, Request
from tests.merge.apply.stories import builtin, manifest
from tests.samples import inputs

DEPLOYMENT, SECRET = builtin("Deployment"), builtin("Secret")
LABELS = {"app": "web"}
TEMPLATE = {"metadata": {"labels": LABELS}, "spec": {"containers": [{"name": "a", "image": "a:1"}]}}
SPEC = {"selector": {"matchLabels": LABELS}, "template": TEMPLATE}
RECREATE = {"strategy": {"type": "Recreate"}}
SENT = ("strategic", "merge-patch", "apply")


def deployment(spec):
    return manifest(DEPLOYMENT, {"spec": spec})


def merged(base, patch, engine):
    files = inputs({"base.yaml": deployment(base)}), inputs({"patch.yaml": deployment(patch)})
    return Merge(Request(*files, [engine]), Schemas()).results[0]


def said(result, severity):
    return [each for each in result.findings if each.severity == severity]


def test_a_key_that_is_renamed_in_string_data_stays_in_data():
    steps = [Step("a", manifest(SECRET, {"stringData": {key: "b"}})) for key in ("old", "new")]
    last = apply_steps(steps, SECRET)[-1]
    assert (last.object["data"], "stringData" in last.object) == (
        {"old": "Yg==", "new": "Yg=="},
        False,
    )


def test_a_default_that_nobody_owns_makes_a_later_apply_fail():
    steps = [Step("a", deployment(spec)) for spec in (SPEC, SPEC | RECREATE)]
    (problem,) = apply_steps(steps, DEPLOYMENT)[-1].problems
    assert problem.server_path == "spec.strategy.rollingUpdate"
    assert "as a default" in problem.message


def test_a_default_stays_marked_until_a_step_sends_the_field():
    steps = [
        Step(name, deployment(SPEC | more))
        for name, more in (("a", {}), ("b", {}), ("c", {"replicas": 1}))
    ]
    outcomes = apply_steps(steps, DEPLOYMENT)
    assert [("spec", "replicas") in each.defaulted for each in outcomes] == [True, True, False]
    assert ("spec", "template", "spec", "containers", 0, "imagePullPolicy") in outcomes[
        -1
    ].defaulted


def test_an_apply_keeps_the_low_bits_of_a_number_that_is_too_large():
    (outcome,) = apply_steps([Step("a", deployment(SPEC | {"replicas": 2**32 + 2}))], DEPLOYMENT)
    assert outcome.object["spec"]["replicas"] == 2
    assert [each.code.name for each in outcome.problems] == ["integer-wraps"]


def test_an_updater_owns_the_defaults_and_an_applier_does_not():
    owners = [
        apply_steps([Step("a", deployment(SPEC), operation=way)], DEPLOYMENT)[0].owners
        for way in ("update", "apply")
    ]
    assert [each.get(("spec", "replicas")) for each in owners] == [["a"], None]


@pytest.mark.parametrize("engine", SENT)
def test_a_patch_is_laid_over_the_defaults(engine):
    (error,) = said(merged(SPEC, RECREATE, engine), "error")
    assert error.server_path == "spec.strategy.rollingUpdate"


@pytest.mark.parametrize("engine", ["client-apply", "kustomize"])
def test_kubectl_apply_and_kustomize_get_past_that_default(engine):
    assert said(merged(SPEC, SPEC | RECREATE, engine), "error") == []


@pytest.mark.parametrize("engine", [*SENT, "client-apply"])
def test_no_engine_changes_an_immutable_field(engine):
    more = {"matchLabels": LABELS, "matchExpressions": [{"key": "app", "operator": "Exists"}]}
    (error,) = said(merged(SPEC, SPEC | {"selector": more}, engine), "error")
    assert error.server_path == "spec.selector"


@pytest.mark.parametrize("engine", SENT)
def test_defaults_are_stored_and_marked_and_none_is_lost(engine):
    result = merged(SPEC | {"paused": False}, {"replicas": 2}, engine)
    assert (result.losses, "strategy" in result.object["spec"]) == ([], False)
    assert result.stored["spec"]["strategy"]["type"] == "RollingUpdate"
    assert ("spec", "strategy") in result.defaulted
    assert ("spec", "replicas") not in result.defaulted


@pytest.mark.parametrize("engine", [*SENT, "kustomize"])
def test_a_fragment_gets_one_warning_for_all_that_it_lacks(engine):
    fragment = {"template": {"spec": {"containers": [{"name": name} for name in "abc"]}}}
    result = merged(fragment, {"replicas": 2}, engine)
    assert said(result, "error") == []
    assert len([each for each in said(result, "warning") if "is required" in each.message]) == 1
    assert (
        said(
            merged(fragment, {"selector": SPEC["selector"], "template": TEMPLATE}, engine), "error"
        )
        == []
    )
    (error,) = said(merged(fragment, {"replicas": -1}, engine), "error")
    assert error.server_path == "spec.replicas"


@pytest.mark.parametrize("engine", [*SENT, "kustomize"])
def test_a_whole_base_that_is_invalid_is_refused(engine):
    assert said(merged(SPEC | {"replicas": -1}, {"paused": True}, engine), "error")
