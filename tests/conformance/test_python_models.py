"""The real API server takes the CRDs of Python models, and keeps what their libraries write."""

import dataclasses
import enum
import importlib
import json
import random
import sys
import types

import attrs
import msgspec
import pydantic
import pytest

from tests.generators.previews import preview
from tests.generators.python.reading import FIXTURE_NAMES, FIXTURES, fixture_files


def serialised(model):
    """By alias and without the fields that are None, as the model's own library writes it."""
    if isinstance(model, pydantic.BaseModel):
        return json.loads(model.model_dump_json(by_alias=True, exclude_none=True))
    if isinstance(model, msgspec.Struct):
        fields = json.loads(msgspec.json.encode(model))
    elif attrs.has(type(model)):
        fields = attrs.asdict(
            model, value_serializer=lambda *x: x[2].value if isinstance(x[2], enum.Enum) else x[2]
        )
    else:
        fields = dataclasses.asdict(model)
    return {name: value for name, value in fields.items() if value is not None}


def only_crd(files):
    result = preview(files, "python")
    assert [each.message for each in result.findings if each.severity == "error"] == []
    (crd,) = result.crds
    return crd


def store(apiserver, crd, spec):
    manifest = {
        "apiVersion": f"{crd['spec']['group']}/{crd['spec']['versions'][0]['name']}",
        "kind": crd["spec"]["names"]["kind"],
        "metadata": {"name": "sample"},
        "spec": spec,
    }
    return apiserver.dry_run(crd, manifest)


def assert_kept(apiserver, crd, spec):
    reply = store(apiserver, crd, spec)
    assert reply.status == 201, reply.body["message"]
    assert (reply.body["spec"], reply.warnings) == (spec, [])


@pytest.mark.parametrize("name", FIXTURE_NAMES)
def test_what_the_library_writes_survives(apiserver, monkeypatch, name):
    monkeypatch.syspath_prepend(FIXTURES)
    module = importlib.import_module(f"{name}.v1beta1" if name == "shop" else name)
    crd = only_crd(fixture_files(name))
    assert apiserver.check(crd).warnings == []
    samples = list(module.samples())
    assert samples
    with apiserver.installed(crd):
        for sample in samples:
            assert_kept(apiserver, crd, serialised(sample))


def test_a_merged_union_still_tells_its_models_apart(apiserver):
    crd = only_crd(fixture_files("awkward_models"))
    crd["spec"]["group"], crd["metadata"]["name"] = "other.example.com", "traps.other.example.com"
    with apiserver.installed(crd):
        assert store(apiserver, crd, {"storage": {"type": "disk", "path": "/"}}).status == 201
        assert store(apiserver, crd, {"storage": {"type": "disk", "name": "b"}}).status == 422


PRELUDE = """
import datetime, enum, uuid
from typing import Annotated, Any, Literal
from pydantic import BaseModel, Field

class Mode(enum.Enum):
    ON = "on"
    OFF = 0

class Cat(BaseModel, frozen=True):
    sort: Literal["cat"] = "cat"
    lives: int = 9

class Dog(BaseModel, frozen=True):
    sort: Literal["dog"]
    lives: tuple[str, ...] = ()
    name: str

class Free(BaseModel, frozen=True, extra="allow"):
    name: int = 0
"""
# Annotations, each with source for values that it allows.
HASHABLE = {
    "int": ["0", "-3"],
    "str": ["''", "'text'"],
    "bool": ["True"],
    "float": ["0.5"],
    "Mode": ["Mode.ON", "Mode.OFF"],
    "Literal['a', 'b']": ["'a'"],
    "Literal[1, None]": ["1", "None"],
    "Annotated[int, Field(gt=2, multiple_of=3)]": ["3"],
    "Annotated[float, Field(ge=2.5, lt=4)]": ["2.5"],
    "Annotated[str, Field(pattern='^x', max_length=2)]": ["'xy'"],
    "datetime.date": ["datetime.date(2024, 1, 2)"],
    "Cat": ["Cat()", "Cat(lives=1)"],
    "Dog": ["Dog(sort='dog', name='d')"],
}
OTHERS = {"Any": ["{'a': {'b': [1]}}", "1"], "Free": ["Free(deep={'a': 1})"]}


def random_type(chance, depth, hashable=False):
    """An annotation, and source for a value of it."""
    forms = ["leaf", "union", "optional", "tuple", "set", *([] if hashable else ["list", "dict"])]
    form = chance.choice(forms) if depth else "leaf"
    if form == "leaf":
        name, values = chance.choice(list((HASHABLE if hashable else HASHABLE | OTHERS).items()))
        return name, chance.choice(values)
    (one, x), (other, y) = (random_type(chance, depth - 1, hashable or form == "set") for _ in "xy")
    return {
        "union": (f"{one} | {other}", chance.choice([x, y])),
        "optional": (f"{one} | None", chance.choice([x, "None"])),
        "tuple": (f"tuple[{one}, {other}]", f"({x}, {y})"),
        "set": (f"frozenset[{one}]", f"frozenset([{x}])"),
        "list": (f"list[{one}]", f"[{x}, {x}]"),
        "dict": (f"dict[str, {one}]", f"{{'key': {x}}}"),
    }[form]


def random_source(seed, count=150):
    """A model whose fields each have a valid default, a random one, or none."""
    chance, fields, values = random.Random(seed), [], []
    for number in range(count):
        (annotation, value), (_, other) = (random_type(chance, chance.randrange(4)) for _ in "xy")
        default = chance.choice(["", f" = {value}", f" = {other}"]) if value != "None" else ""
        fields.append(f"    f{number}: {annotation}{default}\n")
        values.append(f"f{number}={value}")
    name = f"Random{seed}Spec"
    return f"{PRELUDE}\nclass {name}(BaseModel):\n{''.join(fields)}", f"{name}({', '.join(values)})"


@pytest.mark.parametrize("seed", range(4))
def test_random_models(apiserver, monkeypatch, seed):
    source, sample = random_source(seed)
    module = types.ModuleType("random_models")
    monkeypatch.setitem(sys.modules, module.__name__, module)
    exec(source, vars(module))
    crd = only_crd({"models.py": source})
    with apiserver.installed(crd):
        assert_kept(apiserver, crd, serialised(eval(sample, vars(module))))
