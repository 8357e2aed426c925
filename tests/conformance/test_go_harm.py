"""The proofs of the rules about Go's types, on the real API server and through real Go types."""

import json
import subprocess

import pytest

from schemas.fixes import apply_fix
from tests.conformance import controller_gen
from tests.environment import tool
from tests.generators.previews import preview, schema
from tests.lint.test_go_harm import DEFAULT, HARMFUL, OMITTED, REWRITTEN, ZERO, findings

# Prints each spec as Go writes it back, or null where Go cannot read it.
ROUND_TRIP = """package main

import (
	"encoding/json"
	"os"

	kjson "k8s.io/apimachinery/pkg/util/json"
%s)

func main() {
	var given map[string]json.RawMessage
	if err := json.NewDecoder(os.Stdin).Decode(&given); err != nil {
		panic(err)
	}
	specs := map[string]any{
%s	}
	for name, spec := range specs {
		if kjson.Unmarshal(given[name], spec) != nil {
			specs[name] = nil
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(specs); err != nil {
		panic(err)
	}
}
"""
CASES = HARMFUL | REWRITTEN
ENCODING = [name for name, case in HARMFUL.items() if case.code in (ZERO, DEFAULT, OMITTED)]
DECODING = [name for name in HARMFUL if name not in ENCODING]


@pytest.fixture(scope="module")
def found():
    return {name: findings(case.files, case.release)[0] for name, case in CASES.items()}


@pytest.fixture(scope="module")
def sources(found):
    fixed = {f"{x}_fixed": apply_fix(HARMFUL[x].files, found[x].fixes[0]) for x in HARMFUL}
    return {f"{name}_harmful": case.files for name, case in CASES.items()} | fixed


def read_by_go(proof):
    """The spec that a controller is given. For an unset field, that is the empty one."""
    if proof.old:
        return proof.old["spec"]
    return proof.stored["spec"] if proof.stored else {}


@pytest.fixture(scope="module")
def written_by_go(found, sources, tmp_path_factory):
    folder = tmp_path_factory.mktemp("go")
    imports = "".join(f'\t{name} "{controller_gen.MODULE}/{name}"\n' for name in sources)
    specs = "".join(f'\t\t"{name}": &{name}.Spec{{}},\n' for name in sources)
    files = {f"{name}/types.go": each["types.go"] for name, each in sources.items()}
    controller_gen.write_module(folder, files | {"main/main.go": ROUND_TRIP % (imports, specs)})
    given = {name: read_by_go(found[name.rpartition("_")[0]].proof) for name in sources}
    command = [tool("go"), "run", "./main"]
    done = subprocess.run(
        command, cwd=folder, input=json.dumps(given), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def stored(apiserver, sources):
    """Gives what the server stores of a spec, or None. One CRD has them all, as that is quicker."""
    made = preview(HARMFUL["struct"].files)
    specs = {name: schema(preview(files), "spec") for name, files in sources.items()}
    schema(made)["properties"]["spec"] = {"type": "object", "properties": specs}
    head = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}}

    def store(name, spec, old=None):
        if old is not None:
            return update(name, spec, old)
        reply = apiserver.dry_run(made.crds[0], head | {"spec": {name: spec}})
        assert reply.status in (201, 422), reply.body
        return reply.body["spec"][name] if reply.status == 201 else None

    def update(name, spec, old):
        widgets, own_name = (
            "/apis/example.com/v1/namespaces/default/widgets",
            name.replace("_", "-"),
        )
        first = head | {"metadata": {"name": own_name}, "spec": {name: old}}
        created = apiserver.request("POST", widgets, first)
        assert created.status == 201, created.body
        reply = apiserver.request(
            "PUT", f"{widgets}/{own_name}", created.body | {"spec": {name: spec}}
        )
        assert reply.status in (200, 422), reply.body
        return reply.body["spec"][name] if reply.status == 200 else None

    with apiserver.installed(made.crds[0]):
        yield store


@pytest.mark.parametrize("name", HARMFUL)
def test_the_server_does_what_the_proof_says(name, found, stored):
    proof = found[name].proof
    assert stored(f"{name}_harmful", proof.object["spec"]) == (proof.stored or {}).get("spec")
    assert stored(f"{name}_harmful", read_by_go(proof)) == read_by_go(proof)


@pytest.mark.parametrize("name", ENCODING)
def test_go_writes_the_proofs_object_until_it_is_fixed(name, found, written_by_go, stored):
    proof = found[name].proof
    assert written_by_go[f"{name}_harmful"] == proof.object["spec"]
    kept = stored(f"{name}_fixed", written_by_go[f"{name}_fixed"])
    assert kept == ({"f": {}} if name == "struct_innermost" else read_by_go(proof))


@pytest.mark.parametrize("name", DECODING)
def test_go_cannot_decode_what_is_stored_until_it_is_fixed(name, found, written_by_go, stored):
    assert written_by_go[f"{name}_harmful"] is None
    assert stored(f"{name}_fixed", found[name].proof.object["spec"]) is None


@pytest.mark.parametrize("name", REWRITTEN)
def test_the_server_refuses_what_go_writes_back(name, found, written_by_go, stored):
    proof, written = found[name].proof, written_by_go[f"{name}_harmful"]
    assert written == proof.object["spec"]
    assert stored(f"{name}_harmful", proof.old["spec"]) == proof.old["spec"]
    assert stored(f"{name}_harmful", written, old=proof.old["spec"]) is None
