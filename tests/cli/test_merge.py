import json
import re
from pathlib import Path

import pytest

from schemas.documents import read_documents, write_yaml
from tests.merge.test_engines import TCP, UDP, widget
from tests.samples import WIDGET


@pytest.fixture(autouse=True)
def files(cli):
    Path("crd.yaml").write_text(WIDGET, encoding="utf-8")
    Path("base.yaml").write_text(write_yaml(widget(ports=[TCP, UDP])), encoding="utf-16")
    Path("patch.json").write_text(json.dumps(widget(ports=[UDP], size=2)))


MERGE = "merge base.yaml patch.json --schema crd.yaml"


def test_one_engine_prints_the_object_and_warns(cli):
    outcome = cli(f"{MERGE} --engine kustomize")
    assert outcome.status == 0
    assert read_documents(outcome.out, "out")[0].value["spec"] == {"size": 2, "ports": [UDP]}
    assert "Lost `spec.ports[0]`" in outcome.err


def test_a_refusal_has_no_object(cli):
    outcome = cli(f"{MERGE} --engine strategic --json")
    assert (outcome.status, outcome.json["object"], outcome.json["lost"]) == (1, None, [])


def test_kustomize_merges_with_the_exported_file(cli):
    assert cli("export kustomize --schema crd.yaml -o openapi.json").status == 0
    result = cli(f"{MERGE} --engine kustomize --openapi openapi.json --json").json
    assert (result["lost"], result["object"]["spec"]["ports"]) == ([], [TCP, UDP])


def test_a_summary_comes_first(cli):
    summary = [re.split(r"  +", line) for line in cli(MERGE).out.splitlines()[:4]]
    assert [row[:2] for row in summary[1:]] == [
        ["strategic", "does not apply"],
        ["kustomize", "loses 1"],
        ["kustomize-export", "loses nothing"],
    ]
    assert summary[2][2] == "spec.ports[0]"


def test_exit_statuses(cli):
    assert [cli(f"{MERGE} {more}").status for more in ("", "--fail-on warning")] == [0, 1]
    Path("patch.json").write_text(json.dumps(widget(size=2)))
    assert cli(f"{MERGE} --fail-on warning").status == 0
    assert cli(f"{MERGE} --engine strategic --engine apply").status == 1
    Path("patch.json").write_text(json.dumps(widget(size=99)))
    for engine in ("kustomize", "kustomize-export", "apply", "client-apply", "merge-patch"):
        assert cli(f"{MERGE} --engine {engine}").status == 1
    assert "refused by the server" in cli(MERGE).out


def test_apply_refuses_a_directive_only_if_it_was_asked_for(cli):
    hosts = [{"ip": f"10.0.0.{number}", "hostnames": ["a"]} for number in (1, 2)]
    running = {"containers": [{"name": "a", "image": "a"}], "hostAliases": hosts}
    for name, spec in (
        ("base.yaml", running),
        ("patch.json", {"hostAliases": [{"ip": "10.0.0.2", "$patch": "delete"}]}),
    ):
        template = {"apiVersion": "v1", "kind": "PodTemplate", "metadata": {"name": "a"}}
        Path(name).write_text(json.dumps(template | {"template": {"spec": spec}}))
    assert [cli(f"{MERGE} {more}").status for more in ("", "--engine apply")] == [0, 1]


@pytest.mark.parametrize("engine", ["apply", "client-apply", "merge-patch"])
def test_only_what_is_stored_has_defaults(cli, engine):
    sizeless = widget() | {"spec": {"ports": [TCP]}}
    for name in ("base.yaml", "patch.json"):
        Path(name).write_text(json.dumps(sizeless))
    result = cli(f"{MERGE} --engine {engine} --json").json
    assert (result["object"]["spec"], result["defaulted"]) == (sizeless["spec"], ["spec.size"])
    assert result["stored"]["spec"] == {"ports": [TCP], "size": 3}


def test_people_are_shown_what_is_stored(cli):
    Path("patch.json").write_text(json.dumps(widget(size=None)))
    assert "  size: 3  # default\n" in cli(f"{MERGE} --engine client-apply").out


def test_the_account_names_the_schema_and_its_rival(cli, widgets):
    Path("other.yaml").write_text(WIDGET.replace("default: 3", "default: 4"), encoding="utf-8")
    cli("import other.yaml --name other --release 2")
    for line in ("base.yaml patch.json --engine apply", "--step a=base.yaml"):
        result = cli(f"merge {line} --source demo --source other --json").json
        assert [each["origin"] for each in result["coverage"]["schemas"]] == ["other@2"]
        assert any("demo@" in each["message"] for each in result["findings"])
        assert "Schemas from crd.yaml" in cli(f"merge {line} --schema crd.yaml").err


def test_a_broken_schema_file_is_no_pass(cli):
    Path("broken.yaml").write_text("a: [")
    for line in (MERGE, "merge --schema crd.yaml --step a=base.yaml"):
        outcome = cli(f"{line} --schema broken.yaml --json")
        assert (outcome.status, outcome.json["coverage"]["complete"]) == (1, False)


def test_an_empty_openapi_file_or_a_bad_key_is_unusable(cli):
    Path("empty.json").touch()
    assert cli(f"{MERGE} --openapi empty.json").status == 2
    assert cli(f"{MERGE} --merge-key Widget:spec.por").status == 2


def test_a_source_gives_the_schema(cli, widgets):
    result = cli("merge base.yaml patch.json --source demo --engine apply --json").json
    assert result["object"]["spec"]["ports"] == [TCP, UDP]


def test_steps(cli):
    steps = "merge --schema crd.yaml --step a=base.yaml --step b{}=patch.json"
    assert cli(steps.format("")).status == 1
    forced = cli(steps.format(":force"))
    assert forced.status == 0
    assert "TAKEN FROM" in forced.out


@pytest.mark.parametrize("arguments", ["base.yaml", "--step a", "base.yaml --step a=base.yaml"])
def test_bad_arguments(cli, arguments):
    assert cli(f"merge {arguments}").status == 2


def test_fields_by_verdict(cli):
    rows = cli(
        "fields --schema crd.yaml --merge disagree --merge apply=merge --csv"
    ).out.splitlines()
    assert "strategic,kustomize,apply" in rows[0]
    assert 'unsupported,replace,"merge by port, protocol"' in rows[1]
    assert "kustomize: replace." in cli("explain wd.spec.ports --schema crd.yaml").out
