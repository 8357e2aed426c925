"""Previews against the real controller-gen.

CRD_EXPLORER_CONTROLLER_GEN names other releases to run, such as `0.19,0.21`, and
CRD_EXPLORER_SEEDS how many random packages of each sort.
"""

import json
import os
import re
import subprocess

import pytest

from schemas.builtin.go_types import TABLE, table
from schemas.generators.builder import plurals
from schemas.generators.crd_files import crd_files
from schemas.generators.preview import PreviewOptions
from schemas.generators.releases import DEFAULT_RELEASE
from scripts.go_types import table_text
from tests.conformance import controller_gen
from tests.conformance.random_go import random_marker, random_types
from tests.conformance.record_controller_gen import real_outcomes
from tests.environment import ROOT, tool
from tests.generators import go_cases
from tests.generators.go_cases import FAILS, cases, options_for, ours, package, recorded
from tests.generators.previews import preview

RELEASES = os.environ.get("CRD_EXPLORER_CONTROLLER_GEN", DEFAULT_RELEASE).split(",")
SEEDS = range(int(os.environ.get("CRD_EXPLORER_SEEDS", "200")))
POD = {"v1/types.go": (ROOT / "benchmarks/fixtures/pod/types.go").read_text()}


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("file", go_cases.case_files())
def test_the_recording_is_what_the_real_tool_makes(file, release):
    real = real_outcomes(cases(file), options_for(file, release))
    assert real == {name: recorded(name, release) for name in cases(file)}


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize("source", [random_types, random_marker])
def test_random_packages(source, release):
    options = PreviewOptions(release)
    if not options.release.has("descriptions-leave-out-notes"):
        # The bundled table lacks what metav1.Condition's comments have after `---`.
        options = options._replace(max_description_length=0)
    packages = {f"seed{seed}": package(f"seed{seed}", source(seed)) for seed in SEEDS}
    real = real_outcomes(packages, options)
    for name, files in packages.items():
        assert ours(files, options) == real[name], "".join(files.values())
    assert 0.1 < sum(outcome == FAILS for outcome in real.values()) / len(real) < 0.9


def test_plurals():
    tables = (plurals._WHOLE_WORDS, plurals._ENDINGS, plurals._OTHER_PLURALS, plurals._ACRONYMS)
    words = {word for table in tables for pair in table.items() for word in pair}
    forms = ("{}", "Big{}", "Big_{}", "API{}")
    kinds = {f.format(w) for word in words for f in forms for w in (word, word.title())}
    kinds = sorted(kind for kind in kinds if kind[0].isupper() or kind.islower())
    # Kinds with one plural would be written to one file, so each of them gets its own group.
    groups = []
    for kind in kinds:
        name = plurals.plural(kind)
        free = next((group for group in groups if name not in group), None)
        if free is None:
            groups.append(free := {})
        free[name] = kind
    root = 'type {} struct {{\nmetav1.TypeMeta `json:",inline"`\nmetav1.ObjectMeta `json:"m"`\n}}\n'
    files = {}
    for index, group in enumerate(groups):
        files |= package(f"g{index}", "".join(map(root.format, ["Widget", *group.values()])))
    real = controller_gen.crd(files)
    made = {crd["spec"]["names"]["kind"]: crd["spec"]["names"] for crd in real.crds.values()}
    assert {kind: made.get(kind, {}).get("plural") for kind in kinds} == {
        kind: plurals.plural(kind) for kind in kinds
    }


@pytest.fixture(scope="module")
def real_pod():
    return list(controller_gen.crd(POD).crds.values())


def test_types_from_the_module_cache_are_exact(real_pod, tmp_path, monkeypatch):
    cache = subprocess.check_output([tool("go"), "env", "GOMODCACHE"], text=True).strip()
    monkeypatch.setenv("GOMODCACHE", cache)
    controller_gen.write_module(tmp_path, POD)
    result = preview([tmp_path])
    assert result.crds == real_pod
    assert "bundled-types" not in {finding.code.name for finding in result.findings}


def differences(mine, real, path=()):
    if isinstance(mine, list) and isinstance(real, list):
        mine, real = dict(enumerate(mine)), dict(enumerate(real))
    if isinstance(mine, dict) and isinstance(real, dict):
        keys = sorted(mine.keys() | real.keys())
        return [d for k in keys for d in differences(mine.get(k), real.get(k), (*path, k))]
    return [] if mine == real else [(path, mine)]


def test_bundled_types_lack_only_descriptions_that_openapi_lacks(real_pod):
    assert {(path[-3:], mine) for path, mine in differences(preview(POD).crds, real_pod)} == {
        (("add", "items", "description"), None),
        (("drop", "items", "description"), None),
    }


def test_no_bundled_type_shows_a_wrong_text_and_each_missing_one_is_counted():
    """Every exported type of the table's k8s.io/api packages, as an undocumented field."""
    paths = [path for path in table() if path.startswith("k8s.io/api/")]
    imports = "".join(f'import p{n} "{path}"\n' for n, path in enumerate(paths))
    names = [f"p{n}.{name}" for n, path in enumerate(paths) for name in table()[path]]
    fields = "".join(f'F{n} {name} `json:"f{n}"`\n' for n, name in enumerate(names))
    files = package("all", "")
    files["all/spec.go"] = f"package v1\n{imports}type Spec struct {{\n{fields}}}\n"
    result = preview(files)
    (real,) = controller_gen.crd(files).crds.values()
    found = differences(result.crds[0], real)
    assert {(path[-1], mine) for path, mine in found} == {("description", None)}
    notes = [each.message for each in result.findings if each.code.name == "description-missing"]
    counts = [1 + sum(map(int, re.findall(r"and (\d+) more", each))) for each in notes]
    assert sum(counts) == len(found)


def test_the_bundled_table_is_what_its_script_writes(tmp_path):
    tool("go")

    def kubernetes(text):
        # The standard library's types depend on the Go that is installed.
        return {path: types for path, types in json.loads(text).items() if "k8s.io" in path}

    assert kubernetes(table_text(tmp_path)) == kubernetes(TABLE.read_text("utf-8"))


def test_the_files_are_the_real_tools_byte_for_byte():
    values = '"y","1e3","1:30","2001-01-01","="," a","a\\n\\n","é😀",0.5,0.0000001,1234567.5'
    fields = "".join(
        f'// +kubebuilder:default={value}\nF{n} string `json:"{name}"`\n'
        for n, value in enumerate(values.split(","))
        for name in [f"{'aA_'[n % 3]}{n + 4}"]
    )
    files = package("odd", f"// {'Long words. ' * 20}\ntype Spec struct {{\n{fields}}}\n")
    for name in ("every-kind-marker", "descriptions", "rules", "values"):
        files |= (cases("kinds") | cases("types") | cases("markers"))[name]
    assert crd_files(preview(go_cases.GO_MOD | files)) == controller_gen.crd(files).crd_files
