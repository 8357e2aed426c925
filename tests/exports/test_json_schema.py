import json
import subprocess

import pytest
from jsonschema import Draft7Validator

from schemas.dry_run.objects import dry_run
from schemas.exports.json_schema import file_name, json_schema
from schemas.loaders import default_kinds
from tests import samples
from tests.dry_run.cases import CASES, FIXTURES, RECORDED
from tests.dry_run.trying import HEAD, documents, errors
from tests.environment import tool
from tests.samples import STRING, obj

ANSWERS = json.loads(RECORDED.read_text("utf-8"))
# What JSON Schema cannot say: CEL, updates, and two leniencies of the server.
BEYOND = ("rules", "transition", "ratcheting", "bounds-are-cut", "a-format", "embedded-1")


def takes(kind, manifest):
    schema = json_schema(kind)
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema).is_valid(manifest)


def gadget(**properties):
    return samples.loaded(samples.crd(**properties)).kinds[0]


@pytest.mark.parametrize("name", [name for name in CASES if not name.startswith(BEYOND)])
def test_it_takes_what_the_server_stores_whole(name):
    crd, manifest, _ = CASES[name]
    answer = ANSWERS[name]
    assert takes(samples.loaded(crd).kinds[0], manifest) == (
        "object" in answer and not answer["pruned"]
    )


def test_defaults_count_for_required_fields_and_for_alternatives():
    is_ip = {"enum": ["ip"]}
    members = [{"properties": {"type": is_ip}}, {"properties": {"type": {"not": is_ip}}}]
    schema = obj(type=STRING | {"default": "ip"}, value=STRING)
    kind = gadget(spec=schema | {"required": ["type", "value"], "oneOf": members})
    assert takes(kind, HEAD | {"spec": {"value": "a"}})
    assert not takes(kind, HEAD | {"spec": {"type": "ip"}})
    assert not takes(kind, HEAD | {"spec": {"value": None}})


def test_builtin_kinds_are_self_contained():
    kinds = {(kind.api_version, kind.name): kind for kind in default_kinds()}
    for document in documents((FIXTURES / "builtin.yaml").read_text()):
        kind = kinds[document.value["apiVersion"], document.value["kind"]]
        assert takes(kind, document.value), kind.name
        assert not takes(kind, document.value | {"metadata": {"nam": "a"}})
    assert file_name(kinds["v1", "Pod"]) == "v1/pod_v1.json"


def test_our_loader_reads_it_back():
    kind = gadget(spec=obj(size={"type": "integer", "default": 3}, mode=STRING))
    assert file_name(kind) == "example.com/gadget_v1.json"
    (read,) = samples.loaded(json_schema(kind), file_name(kind)).kinds
    (outcome,) = dry_run(documents(HEAD | {"spec": {"mode": 1, "x": 1}}), lambda *_: [read])
    assert (read.key, outcome.pruned, outcome.defaulted) == (kind.key, ("spec.x",), ("spec.size",))
    assert errors(outcome) == [("value-type", "spec.mode")]


def test_a_file_name_stays_inside_its_folder():
    (kind,) = samples.loaded(samples.crd("A/B", "../..")).kinds
    assert file_name(kind) == "_._../a_b_v1.json"


def test_kubeconform_finds_and_applies_it(tmp_path):
    kind = gadget(spec=obj(wait=STRING | {"format": "duration"}))
    (tmp_path / file_name(kind)).parent.mkdir()
    (tmp_path / file_name(kind)).write_text(json.dumps(json_schema(kind)))
    layout = tmp_path / "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"
    command = [tool("kubeconform"), "-schema-location", layout, "-"]
    runs = [
        subprocess.run(
            command, input=json.dumps(HEAD | {"spec": spec}), text=True, capture_output=True
        )
        for spec in ({"wait": "90s"}, {"wiat": "90s"})
    ]
    assert [run.returncode for run in runs] == [0, 1]
    assert "wiat" in runs[1].stdout
