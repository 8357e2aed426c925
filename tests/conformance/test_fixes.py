"""Advice against the real tools: what it warns of happens, and each fix that it offers works.

Every source is a package of one module, so that a tool runs once for all of them.
"""

import json
import re
import subprocess

import pytest

from schemas.extensions import EMBEDDED, INT_OR_STRING, PRESERVE
from schemas.fixes import apply_fix
from schemas.generators.advice import codes
from schemas.generators.advice.free_form import FREE_FORM_OPTIONS
from tests.conformance import controller_gen
from tests.environment import tool
from tests.generators.advice.cases import GALLERY, GO, PYTHON, advice, fixed, go_file
from tests.generators.previews import preview

CASES = GO + PYTHON + GALLERY
NESTED = {"deep": {"list": [1, {"flag": True}], "text": "é"}}
STRINGS = {"date-time": "2024-01-02T03:04:05Z", "byte": "AAEC"}
ROUND_TRIP = """package main

import (
	"encoding/json"
	"os"

	"k8s.io/apimachinery/pkg/runtime"
%s)

func main() {
	var samples map[string]json.RawMessage
	if err := json.NewDecoder(os.Stdin).Decode(&samples); err != nil {
		panic(err)
	}
	results := map[string]any{}
	for name, object := range map[string]runtime.Object{
%s	} {
		if err := json.Unmarshal(samples[name], object); err != nil {
			results[name] = map[string]string{"spec": err.Error()}
		} else {
			results[name] = object.DeepCopyObject()
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(results); err != nil {
		panic(err)
	}
}
"""


def sample(schema, name=""):
    """Fills every field, with nested data wherever the schema does not say what is inside."""
    if "enum" in schema or "default" in schema:
        return schema["default"] if "default" in schema else schema["enum"][0]
    if EMBEDDED in schema:
        return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}} | NESTED
    if INT_OR_STRING in schema:
        return "1"
    if "properties" in schema:
        return {key: sample(each, key) for key, each in schema["properties"].items()}
    if "additionalProperties" in schema:
        return {"key": sample(schema["additionalProperties"])}
    if name == "metadata":
        return {"labels": {"app": "a"}}
    match schema.get("type", "object"):
        case "array":
            return [sample(schema["items"])] * schema.get("minItems", 1)
        case "string":
            return STRINGS.get(schema.get("format"), "a")
    return {"integer": 1, "boolean": True, "object": NESTED}[schema.get("type", "object")]


def spec_of(crd):
    return crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]


def is_go(case):
    return case.file.endswith(".go")


def module(cases):
    group = "+groupName={}.example.com"
    return {
        f"{case.name}/types.go": re.sub(
            r"\+groupName=\S+", group.format(case.name.replace("_", "-")), case.text
        )
        for case in cases
    }


def real_crds(cases):
    run = controller_gen.crd(module(cases))
    groups = {each["spec"]["group"].partition(".")[0]: each for each in run.crds.values()}
    return run, {case.name: groups.get(case.name.replace("_", "-")) for case in cases}


def stored(apiserver, specs, values):
    """What the server keeps of each value. One CRD has them all, as installing one is slow."""
    (crd,) = preview(GALLERY[0].files).crds
    schema = {"type": "object", "properties": specs}
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = schema
    head = {"apiVersion": "storage.example.com/v1", "kind": "Backup", "metadata": {"name": "a"}}
    with apiserver.installed(crd):
        reply = apiserver.dry_run(crd, head | {"spec": values})
    assert reply.status == 201, reply.body["message"]
    return reply.body["spec"]


def round_trip(folder, cases, crds, generated, values):
    """Each value after the Go types decode, copy and encode it. This compiles every package."""
    imports = "".join(f'\t{c.name} "{controller_gen.MODULE}/{c.name}"\n' for c in cases)
    kinds = {case.name: crds[case.name]["spec"]["names"]["kind"] for case in cases}
    objects = "".join(f'\t\t"{name}": &{name}.{kind}{{}},\n' for name, kind in kinds.items())
    main = {"main/main.go": ROUND_TRIP % (imports, objects)}
    controller_gen.write_module(folder, module(cases) | generated | main)
    samples = json.dumps({name: {"spec": values[name]} for name in kinds})
    command = [tool("go"), "run", "./main"]
    done = subprocess.run(command, cwd=folder, input=samples, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return {name: each["spec"] for name, each in json.loads(done.stdout).items()}


def having(*wanted, among=CASES):
    return [c for c in among if any(each.code in wanted for each in advice(c.files))]


@pytest.fixture(scope="module")
def sound():
    """The sources that get no finding, and every source that a fix makes."""
    untouched = [case for case in CASES if not advice(case.files)]
    return untouched + [each for case in CASES for each in fixed(case)]


@pytest.fixture(scope="module")
def crds(sound):
    run, made = real_crds(list(filter(is_go, sound)))
    assert run.ok, run.errors
    return made | {case.name: preview(case.files).crds[0] for case in sound if not is_go(case)}


@pytest.fixture(scope="module")
def samples(crds):
    return {name: sample(spec_of(crd)) for name, crd in crds.items()}


def test_fixed_sources_are_formatted(sound, tmp_path):
    controller_gen.write_module(tmp_path, module(filter(is_go, sound)))
    done = subprocess.run([tool("gofmt"), "-l", "."], cwd=tmp_path, capture_output=True, text=True)
    assert done.stderr == ""
    assert [name for name in done.stdout.split() if not name.startswith("untidy")] == []


def test_the_server_accepts_each_fixed_crd(apiserver, crds):
    replies = {name: apiserver.check(crd) for name, crd in crds.items()}
    assert {name: r.body["message"] for name, r in replies.items() if r.status != 201} == {}


def test_the_server_keeps_a_nested_value_after_each_fix(apiserver, crds, samples):
    specs = {name: spec_of(crd) for name, crd in crds.items()}
    kept = stored(apiserver, specs, samples)
    assert {name: kept[name] for name in samples if not holds(kept[name], samples[name])} == {}


def test_fixed_types_compile_and_keep_the_value_through_a_deep_copy(sound, crds, samples, tmp_path):
    cases = list(filter(is_go, sound))
    run = controller_gen.deepcopy(module(cases))
    assert run.ok, run.errors
    values = samples | {c.name: TYPED[n] for c in cases for n in TYPED if c.name.startswith(n)}
    kept = round_trip(tmp_path, cases, crds, run.generated, values)
    assert {name: kept[name] for name in kept if not holds(kept[name], values[name])} == {}


# Their schemas do not say what their Go types can hold: most are Schemaless.
TYPED = {
    "omitted_zeros": {"enabled": False, "retries": 0},
    "recursive_list": {"top": {"children": [{"children": [{}]}]}},
    "recursive_pair": {"rule": {"not": {"rule": {"not": {}}}}},
    "recursive_named_list": {"f": [{"children": [{}]}]},
    "recursive_named_map": {"f": {"a": {"b": {}}}},
    "gallery_recursion": {"top": {"label": "a", "children": [{"label": "b"}]}},
    "sound_recursion": {"next": {"next": {}}},
    "template_metadata": {"f": {"metadata": {"labels": {"app": "a"}}}},
    "list_of_maps": {"f": [{"apiVersion": "v1", "kind": "Secret"}]},
}


def holds(whole, part):
    """Defaults and zero values may be added, but nothing may be lost."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and holds(whole[key], part[key]) for key in part)
    if isinstance(part, list) and isinstance(whole, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("way", FREE_FORM_OPTIONS, ids=lambda way: way.name)
def test_each_way_has_the_schema_that_controller_gen_makes(way, crds):
    assert (
        spec_of(crds[f"sound_{way.name.replace('-', '_')}"])["properties"]["values"] == way.schema
    )


# For each way: values with nulls, and what its `nulls` sentence says that the server keeps of them.
WITH_NULLS = {"z": None, "deep": {"z": None, "list": [None, {"z": None}]}}
EMBEDDING = {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a"}} | WITH_NULLS
ENTRIES = [{"name": "a", "value": None}, {"name": "b", "value": WITH_NULLS}]
NULLS = {
    "any-json": (WITH_NULLS, WITH_NULLS, "A null inside it is kept."),
    "object": (WITH_NULLS, WITH_NULLS, "A null inside it is kept."),
    "schemaless-map": (WITH_NULLS, WITH_NULLS, "A null inside it is kept."),
    "embedded-object": (
        EMBEDDING | {"metadata": {"name": "a", "labels": None}},
        EMBEDDING,
        "is kept, except in its metadata",
    ),
    "number-or-string": ({"a": 1, "z": None}, {"a": 1}, "whose value is null is dropped"),
    "keyed-list": (ENTRIES, ENTRIES, "A value that is null is kept"),
}


def test_each_way_keeps_the_nulls_that_it_says(apiserver):
    files = {
        "types.go": go_file('type Spec struct {\n\tF map[string]any `json:"f,omitempty"`\n}\n')
    }
    (finding,) = advice(files)
    specs = {fix.way: spec_of(preview(apply_fix(files, fix)).crds[0]) for fix in finding.fixes}
    assert specs.keys() == {way.name for way in FREE_FORM_OPTIONS}
    values = {name: {"f": given} for name, (given, _, _) in NULLS.items()}
    specs |= {f"whole-{name}": specs[name] for name in NULLS}
    kept = stored(apiserver, specs, values | {f"whole-{name}": {"f": None} for name in NULLS})
    for way in FREE_FORM_OPTIONS:
        _, expected, claim = NULLS[way.name]
        assert claim in way.nulls
        assert (kept[way.name], kept[f"whole-{way.name}"]) == ({"f": expected}, {}), way.name


def test_the_server_refuses_a_crd_exactly_where_advice_has_an_error(apiserver):
    own = vars(codes).values()
    errors = {c: [f.code in own for f in advice(c.files) if f.severity == "error"] for c in CASES}
    made = [case for case in CASES if all(errors[case])]
    run, crds = real_crds(list(filter(is_go, made)))
    assert run.ok, run.errors
    crds |= {case.name: preview(case.files).crds[0] for case in made if not is_go(case)}
    refused = {name for name, crd in crds.items() if apiserver.check(crd).status != 201}
    assert refused == {case.name for case in made if errors[case]}


def test_the_server_prunes_where_advice_says_so(apiserver):
    cases = having(codes.CONTENT_PRUNED, codes.METADATA_PRUNED)
    spared = having(codes.NOT_EMBEDDED)
    specs = {case.name: spec_of(preview(case.files).crds[0]) for case in cases + spared}
    values = {name: sample(spec) for name, spec in specs.items()}
    kept = stored(apiserver, specs, values)
    assert {name for name in values if kept[name] != values[name]} == {c.name for c in cases}
    assert PRESERVE in specs[spared[0].name]["properties"]["f"]


def test_deep_copy_fails_where_advice_says_so(tmp_path):
    cases = having(codes.DEEP_COPY_FAILS)
    run = controller_gen.deepcopy(module(cases))
    passed = [case for case in cases if not run.failed_in(case.name)]
    assert 0 < len(passed) < len(cases)
    controller_gen.write_module(tmp_path, module(cases) | run.generated)
    command = [tool("go"), "build", *(f"./{case.name}" for case in passed)]
    errors = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert [case.name for case in passed if f"{case.name}/zz_generated" not in errors] == []


def test_go_loses_the_data_where_advice_says_so(tmp_path):
    lossy = having(codes.INLINE_MISMATCH, codes.JSON_METHODS_LOST, codes.NOT_SERIALISED)
    lossy += having(codes.QUOTED_VALUE)
    crds = {case.name: preview(case.files).crds[0] for case in lossy}
    values = {name: sample(spec_of(crd)) for name, crd in crds.items()}
    # The generator fails on several of these, and copying is not what is in question.
    method = "func (in *{}) DeepCopyObject() runtime.Object {{ return in }}\n"
    head = 'package v1\n\nimport "k8s.io/apimachinery/pkg/runtime"\n\n'
    generated = {
        f"{name}/object.go": head + method.format(crd["spec"]["names"]["kind"])
        for name, crd in crds.items()
    }
    kept = round_trip(tmp_path, lossy, crds, generated, values)
    assert [name for name in kept if holds(kept[name], values[name])] == []
