"""Each command on input of a usual size, and on ten times that. Whole processes, caches cold."""

import json
import shlex
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.comparison import Comparison
from tests.product import command
from tests.repository.flux_apps import apps
from tests.samples import STRING, crd, obj

Files = dict[str, object]

_ITEM = obj(name=STRING, image=STRING) | {"required": ["name"]}
_KEYED = {
    "type": "array",
    "items": _ITEM,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["name"],
}


def _gadget(spec: object, name: str = "a") -> dict[str, object]:
    head = {"apiVersion": "example.com/v1", "kind": "Gadget"}
    return head | {"metadata": {"name": name}, "spec": spec}


def _fields(size: int) -> Files:
    def version(longest: int) -> object:
        field = obj(name=STRING | {"maxLength": longest}, steps=_KEYED)
        return crd(spec=obj(**{f"field{n}": field for n in range(size)}))

    return {"crd.json": version(64), "new.json": version(32)}


def _rules(size: int) -> Files:
    def version(step: int) -> object:
        rules = [{"rule": f"self.count != {2 * n + step}"} for n in range(size)]
        return crd(spec=obj(count={"type": "integer"}) | {"x-kubernetes-validations": rules})

    return {"crd.json": version(0), "new.json": version(1), "a.json": _gadget({"count": -1})}


def _objects(size: int) -> Files:
    objects = [_gadget({"steps": [{"name": "a"}]}, f"a{n}") for n in range(size)]
    listed = {"apiVersion": "v1", "kind": "List", "items": objects}
    return {"crd.json": crd(spec=obj(steps=_KEYED)), "a.json": listed}


def _unknown_fields(size: int) -> Files:
    fields = {f"field{n}": STRING for n in range(size)}
    return {
        "crd.json": crd(spec=obj(kept=STRING, **fields)),
        "new.json": crd(spec=obj(kept=STRING)),
        "a.json": _gadget(dict.fromkeys(fields, "a")),
    }


def _items(size: int) -> Files:
    base, patch = (
        _gadget({"steps": [{"name": f"{side}{n}", "image": side} for n in range(size)]})
        for side in "ab"
    )
    return {"crd.json": crd(spec=obj(steps=_KEYED)), "a.json": base, "b.json": patch}


def _containers(size: int) -> Files:
    head = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}
    lists = {side: [{"name": f"{side}{n}", "image": side} for n in range(size)] for side in "ab"}
    return {f"{side}.json": head | {"spec": {"containers": lists[side]}} for side in lists}


def _go(size: int) -> Files:
    fields = "".join(f'\t// +optional\n\tField{n} string `json:"field{n}"`\n' for n in range(size))
    return {"types.go": f"package v1\n\ntype GadgetSpec struct {{\n{fields}}}\n"}


def _python(size: int) -> Files:
    fields = "".join(f"    my_field_{n}: str\n" for n in range(size))
    return {"models.py": f"from pydantic import BaseModel\nclass GadgetSpec(BaseModel):\n{fields}"}


_MERGE = "merge a.json b.json --schema crd.json --engine"
# A command line, what grows, its usual size, and the files for a size.
_JOBS: list[tuple[str, str, int, Callable[[int], Files]]] = [
    ("import crd.json --name a", "fields", 300, _fields),
    ("fields --schema crd.json", "fields", 300, _fields),
    ("explain Gadget.spec --schema crd.json", "fields", 300, _fields),
    ("preview types.go", "fields", 300, _go),
    ("preview models.py", "snake_case fields", 300, _python),
    ("check crd.json", "fields", 300, _fields),
    ("check crd.json", "CEL rules", 300, _rules),
    ("dry-run a.json --schema crd.json", "objects", 300, _objects),
    ("dry-run a.json --schema new.json", "unknown fields", 300, _unknown_fields),
    ("dry-run .", "Flux Kustomizations", 100, apps),
    ("merge --kustomization .", "Flux Kustomizations", 100, apps),
    (f"{_MERGE} kustomize", "items", 300, _items),
    (f"{_MERGE} kustomize-export", "items", 300, _items),
    (f"{_MERGE} apply", "items", 300, _items),
    (f"{_MERGE} merge-patch", "items", 300, _items),
    ("merge a.json b.json --engine strategic", "containers", 300, _containers),
    ("diff crd.json new.json", "changed fields", 300, _fields),
    ("diff crd.json new.json", "changed CEL rules", 300, _rules),
    ("diff crd.json new.json --manifests a.json", "removed fields", 300, _unknown_fields),
    ("export kustomize --schema crd.json", "fields", 300, _fields),
    ("export patch-table --schema crd.json", "fields", 300, _fields),
    ("export jsonschema --schema crd.json", "fields", 300, _fields),
    ("export sample --all --schema crd.json", "fields", 300, _fields),
]


def growing(folder: Path) -> Iterator[Comparison]:
    numbers = count()

    def prepared(line: str, files: Files) -> Callable[[], None]:
        (place := folder / str(next(numbers))).mkdir()
        for name, content in files.items():
            text = content if isinstance(content, str) else json.dumps(content, indent=1)
            (place / name).parent.mkdir(parents=True, exist_ok=True)
            (place / name).write_text(text, encoding="utf-8")
        return partial(run, line, place)

    def run(line: str, place: Path) -> None:
        done = command(folder / str(next(numbers)), *shlex.split(line), cwd=place)
        # A refusal is quick at any size, and would measure nothing.
        if done.returncode not in (0, 1) or "limit-exceeded" in done.stderr:
            raise RuntimeError(f"{line}: {done.stderr[-500:]}")

    for line, what, size, files_of in _JOBS:
        yield Comparison(
            f"`{_without_files(line)}`, {10 * size:,} {what}",
            prepared(line, files_of(10 * size)),
            f"{size:,} {what}",
            prepared(line, files_of(size)),
            target=10,
            rounds=3,
        )


def _without_files(line: str) -> str:
    words = line.replace("--name a", "").split()
    return " ".join(word for word in words if not word.endswith(".json") and word != "--schema")
