"""Holds exported models to Go, controller-gen and kustomize, and to mypy, ruff and pydantic.

python -m tests.conformance.models_from_crds CRDS [MANIFESTS]
python -m tests.conformance.models_from_crds COUNT SEED
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from schemas.check.crds import check_crd
from schemas.documents import Document, read_documents
from tests.conformance import controller_gen, random_crds
from tests.environment import tool
from tests.models_from_crds import round_trip

# Decodes each object by its kind, as a client does, and prints a deep copy of it.
_PROGRAM = """\
package main

import (
	"bufio"
	"encoding/json"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	strictjson "k8s.io/apimachinery/pkg/util/json"
%s
)

// As controller-runtime's client.Object.
type object interface {
	metav1.Object
	runtime.Object
}

func main() {
	scheme := runtime.NewScheme()
%s
	lines := bufio.NewScanner(os.Stdin)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		var head metav1.TypeMeta
		strictjson.Unmarshal(lines.Bytes(), &head)
		decoded, err := scheme.New(head.GroupVersionKind())
		if err == nil {
			err = strictjson.Unmarshal(lines.Bytes(), decoded)
		}
		if err != nil {
			json.NewEncoder(os.Stdout).Encode(err.Error())
			continue
		}
		json.NewEncoder(os.Stdout).Encode(decoded.DeepCopyObject().(object))
	}
}
"""


def _run(folder, *command, given=None):
    done = subprocess.run(command, cwd=folder, input=given, capture_output=True, text=True)
    assert done.returncode == 0, f"{command}\n{done.stdout[:4000]}{done.stderr[:4000]}"
    return done.stdout


def go_faults(folder, crds, objects):
    """How the CRDs and objects come back otherwise. Fails where a tool refuses the module."""
    files, go = round_trip.exported("go", crds).files, tool("go")
    round_trip.write(folder, files)
    faults = [f"gofmt changes {x}" for x in _run(folder, tool("gofmt"), "-l", ".").split()]
    generator = f"CONTROLLER_GEN={controller_gen.binary()}"
    tool("kustomize")
    _run(folder, tool("make"), "manifests", generator)
    made = folder.glob("crds.yaml" if "kustomization.yaml" in files else "config/crd/bases/*")
    returned = [x.value for path in made for x in read_documents(path.read_text("utf-8"), "crd")]
    faults += round_trip.differences(crds, returned)

    packages = sorted({name.rpartition("/")[0] for name in files if name.endswith(".go")})
    imports = "\n".join(f'\tp{n} "example.com/apis/{x}"' for n, x in enumerate(packages))
    calls = "\n".join(f"\tp{n}.AddToScheme(scheme)" for n in range(len(packages)))
    round_trip.write(folder, {"copy/main.go": _PROGRAM % (imports, calls)})
    given = "".join(f"{json.dumps(each)}\n" for each in objects)
    # With our deep copies, and then with controller-gen's.
    written = _run(folder, go, "run", "./copy", given=given)
    _run(folder, tool("make"), "generate", generator)
    if _run(folder, go, "run", "./copy", given=given) != written:
        faults.append("controller-gen's deep copies give other objects")
    for one, other in zip(objects, map(json.loads, written.split("\n")[:-1]), strict=True):
        faults += round_trip.compared(_less_empty(one), _less_empty(other), one["kind"])
    return faults


def _less_empty(value):
    """Go leaves out an empty list, map or time, as Kubernetes' own types do."""
    if isinstance(value, dict):
        inner = {key: _less_empty(each) for key, each in value.items()}
        if inner.get("creationTimestamp", "") is None:
            del inner["creationTimestamp"]
        return {key: each for key, each in inner.items() if each not in ([], {})}
    return list(map(_less_empty, value)) if isinstance(value, list) else value


def python_faults(folder, crds, objects):
    """How the CRDs and objects come back otherwise. Fails where a tool refuses the package."""
    files = round_trip.exported("python", crds).files
    round_trip.write(folder, files)
    for job in (["check"], ["format", "--diff"]):
        _run(
            folder, sys.executable, "-m", "ruff", *job, "--isolated", "--target-version=py311", "m"
        )
    _run(folder, sys.executable, "-m", "mypy", "--strict", "--config-file=", "m")
    faults = round_trip.differences(crds, round_trip.previewed(files).crds)
    with round_trip.imported(folder, files) as classes:
        for each in classes.values():
            each.model_rebuild()
        for one in objects:
            other = classes[one["apiVersion"], one["kind"]].from_manifest(one).to_manifest()
            faults += round_trip.compared(one, other, one["kind"])
    return faults


def accepted_random_crds(count, seed):
    """Each in a group of its own, so that one export holds them all."""
    crds = []
    for number in range(seed, seed + count):
        made = random_crds.random_crd(number)
        if check_crd(Document(made, ""), lint="none").accepted:
            group = made["spec"]["group"] = f"g{number}.example.com"
            made["metadata"]["name"] = f"{made['spec']['names']['plural']}.{group}"
            crds.append(made)
    return crds


def main(first, second=None):
    is_random = first.isdigit()
    if is_random:
        every = accepted_random_crds(int(first), int(second or 0))
    else:
        every = round_trip.crds_at(Path(first))
    for crds in round_trip.in_batches(every):
        objects = round_trip.valid_objects(crds, Path(second)) if second and not is_random else []
        for faults_of in (go_faults, python_faults):
            with tempfile.TemporaryDirectory() as folder:
                faults = faults_of(Path(folder), crds, objects)
            total = f"{len(crds)} CRDs, {len(objects)} objects: {len(faults)} {faults_of.__name__}"
            print(*faults, total, sep="\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
