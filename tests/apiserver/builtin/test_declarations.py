"""What the rules declare, and what `explain` is told of it."""

import subprocess
import sys

import pytest

from schemas.apiserver.go_structs import ANY
from schemas.apiserver.release import RELEASES, Release
from schemas.apiserver.resource import resource_of
from schemas.apiserver.strategies.builtin.rules.field_facts import field_facts
from schemas.apiserver.strategies.builtin.rules.registry import declarations, kind_facts
from schemas.documents import write_yaml
from schemas.loaders import release_kinds
from tests.conformance.builtin.cases import WEIGHTS
from tests.dry_run.trying import HEAD
from tests.merge.apply.stories import GADGET, builtin
from tests.samples import crd, obj

CONTAINER = "spec.template.spec.containers[]"
NEVER_RUN = "never run: their kind needs a line in kinds.py, once all its rules are written"


def structs_of(release):
    pending = [resource_of(kind) for kind in release_kinds(str(release))]
    pending, found = [each.go_type for each in pending if each.has_go_rules], {}
    for go_type in pending:
        go_type = go_type if go_type.form == "struct" else go_type.element
        if go_type.form == "struct" and go_type.name not in found:
            found[go_type.name] = go_type
            pending += (field.type for field in go_type.fields.values())
    return found


def leads_somewhere(go_type, steps):
    for step in steps:
        field = go_type.fields.get(step)
        go_type = go_type.element if step in ("[]", "{}") else field.type if field else ANY
    return go_type is not ANY


def test_each_rule_names_a_field_that_some_release_has():
    """A slip in a name would leave a rule that never runs. One may name several types at once."""
    releases = [structs_of(each) for each in (RELEASES[0], RELEASES[4], *RELEASES[-3:])]
    idle = declarations().keys() - {name for structs in releases for name in structs}
    assert not idle, f"The rules of {sorted(idle)} {NEVER_RUN}"
    declared, used = set(), set()
    for name, listed in declarations().items():
        types = [structs[name] for structs in releases if name in structs]
        for each in listed:
            for steps in each.shown_at:
                declared.add(key := (each.rule, steps))
                used.update([key] if any(leads_somewhere(one, steps) for one in types) else ())
    assert [(rule.sentence, steps) for rule, steps in declared - used] == []


def test_a_rule_for_one_kind_names_a_kind_whose_rules_run():
    named = {name for all_ in declarations().values() for each in all_ for name in each.rule.kinds}
    idle = sorted(name for name in named if not kind_facts(name).complete)
    assert not idle, f"The rules for {idle} {NEVER_RUN}"


def test_each_rule_at_a_field_has_a_sentence():
    stages = ("default", "prepare", "validate", "warn")
    rules = [
        each.rule for listed in declarations().values() for each in listed if any(each.shown_at)
    ]
    assert [r.action for r in rules if r.stage in stages and not r.sentence.endswith(".")] == []


@pytest.mark.parametrize("release", [RELEASES[0], RELEASES[-1]], ids=str)
def test_the_kinds_with_rules_are_those_that_are_held_to_real_servers(release):
    kinds = [kind for kind in release_kinds(str(release)) if resource_of(kind).has_go_rules]
    assert {f"{kind.api_version}/{kind.name}" for kind in kinds} == WEIGHTS.keys()


def facts(kind, path, minor=36):
    return field_facts(builtin(kind), Release(minor))(path)


def test_a_field_has_its_default_and_its_rules():
    found = facts("Deployment", f"{CONTAINER}.ports[].protocol")
    assert found.default == "TCP"
    assert any("SCTP" in sentence for sentence in found.rules)


@pytest.mark.parametrize(
    ("kind", "path", "is_immutable"),
    [
        ("Deployment", "spec.selector", True),
        ("Deployment", "spec.selector.matchLabels{}", True),
        ("Deployment", "spec.replicas", False),
        ("Deployment", f"{CONTAINER}.name", False),
        ("Deployment", "metadata.name", True),
        ("StatefulSet", "spec.serviceName", True),
        ("StatefulSet", f"{CONTAINER}.image", False),
        ("Pod", "spec.containers[].name", True),
        ("Pod", "spec.containers[].image", False),
    ],
)
def test_immutability_reaches_the_fields_below(kind, path, is_immutable):
    assert facts(kind, path).immutable == is_immutable


def test_what_a_suspended_job_may_change_is_not_immutable():
    found = facts("Job", "spec.template.spec.nodeSelector")
    assert not found.immutable
    assert any("suspended" in sentence for sentence in found.rules)
    assert facts("Job", f"{CONTAINER}.image").immutable
    assert facts("Job", f"{CONTAINER}.resources", 35).immutable
    assert not facts("Job", f"{CONTAINER}.resources").immutable


@pytest.mark.parametrize("kind", ["Job", "Deployment", "StatefulSet"])
def test_a_workload_has_one_rule_for_its_restart_policy(kind):
    assert len(facts(kind, "spec.template.spec.restartPolicy").rules) == 1


def test_a_kind_without_rules_has_no_facts():
    assert [field_facts(kind, Release(36)) for kind in (GADGET, builtin("Lease"))] == [None, None]


def test_a_dry_run_of_custom_resources_loads_no_rules(tmp_path):
    (tmp_path / "crd.yaml").write_text(write_yaml(crd(spec=obj())))
    (tmp_path / "one.yaml").write_text(write_yaml(HEAD))
    code = (
        "import sys; from explorer.cli.main import run;"
        "status = run('dry-run one.yaml --schema crd.yaml'.split());"
        "loaded = [m for m in sys.modules if 'strategies.builtin' in m or 'apiserver.go_' in m];"
        "sys.exit(status or loaded or 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
