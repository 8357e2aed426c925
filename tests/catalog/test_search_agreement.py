"""The stored index against the engine's `find_fields`, on seeded random catalogs and real files."""

import random
from collections import Counter
from functools import cache

import pytest

from explorer.catalog.importing import Request, import_files
from explorer.catalog.index import building
from explorer.catalog.search import FieldSearch
from schemas import paths
from schemas.index.fields import index_kind
from schemas.index.query import FieldQuery, MarkerFilter, find_fields
from schemas.index.verdicts import TERMS
from schemas.loaders import files_at, load
from schemas.markers import value_terms
from tests.environment import shared
from tests.samples import crd, inputs, obj, of_kind, ref

NAMES = (
    *("a", "ab", "b", "spec", "Spec", "port", "ports", "items", "gadget", "Größe", "İd", "名前"),
    *("a.b", "x.io/port", "", ".", "a.", ".b", "a[]", "[]", "{}b", "two words", "a\nb", "a\0"),
)
WORDS = (*NAMES, "The", "port.", "PORTS,", "100%", "ÉCLAIR", "spec.port", "\t", "\u00a0", "Rack")
MARKINGS = (
    *[{}] * 6,
    {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["a", "port"]},
    {"x-kubernetes-list-type": "set"},
    {"x-kubernetes-map-type": "atomic"},
    {"x-kubernetes-patch-strategy": "merge,retainKeys", "x-kubernetes-patch-merge-key": "a"},
    {"x-kubernetes-preserve-unknown-fields": True},
    {"x-kubernetes-validations": [{"rule": "self.a"}, {"rule": "true"}], "x-kubernetes-own": 1},
)


def random_schema(chance, depth):
    shape = chance.choice(["string", "object", "object", "array", "map"]) if depth else "integer"
    schema = {"type": shape}
    if shape == "object":
        schema = obj(**random_properties(chance, depth - 1)) | {"required": ["a"]}
    elif shape == "array":
        schema["items"] = random_schema(chance, depth - 1)
    elif shape == "map":
        schema = {"type": "object", "additionalProperties": random_schema(chance, depth - 1)}
    description = " ".join(chance.sample(WORDS, chance.randrange(4)))
    return schema | chance.choice(MARKINGS) | {"description": description}


def random_properties(chance, depth):
    return {name: random_schema(chance, depth) for name in chance.sample(NAMES, 4)}


def random_files(chance):
    definitions = {
        "Rack": of_kind("Rack", obj(**random_properties(chance, 3), again=ref("Rack"))),
        "RackList": of_kind("RackList", obj(items={"type": "array", "items": ref("Rack")})),
        "Spec": of_kind("Spec", obj(**random_properties(chance, 2)) | MARKINGS[-1], ""),
        "Bare": of_kind("Bare", obj()),
    }
    return {"api.json": {"definitions": definitions}} | {
        f"{name}{group}.json": crd(name, group, **random_properties(chance, 3))
        for name, group in (("Gadget", "a.io"), ("Gadget", "b.io"), ("Port", "a.io"))
    }


def random_word(chance, field):
    def part_of(text):
        start = chance.randrange(len(text) + 1)
        return text[start : start + chance.randrange(1, 14)]

    alias, plain = chance.choice(sorted(field.kind.aliases)), paths.plain(field.path)
    described = chance.choice(field.node.description.split() or [""])
    word = chance.choice(
        [
            *(field.name, field.path, plain, part_of(field.path), part_of(plain)),
            *(field.kind.name, alias, f"{alias}.{plain}", f"{alias}.{part_of(plain)}"),
            *(described, part_of(described), chance.choice(WORDS)),
        ]
    )
    return word.upper() if chance.random() < 0.1 else word


def random_query(chance, fields):
    """Mostly made of what one field has, so that it finds something."""
    field = chance.choice(fields)
    markers = [
        MarkerFilter(name, term)
        for name, value in field.node.markers.items()
        for term in (None, *sorted(value_terms(name, value)))
    ]
    filters = {
        "kind": field.kind.name,
        "api_version": chance.choice([field.kind.api_version, field.kind.version, "v9"]),
        "markers": (chance.choice([*markers, MarkerFilter("list-type")]),),
        "implied": tuple(map(MarkerFilter, field.implied))
        or (MarkerFilter("list-type", "atomic"),),
        "key": chance.choice(["a", "port", "name", "a,port"]),
        "type": field.node.type,
        "path": field.path,
        "merge": tuple(chance.sample(field.merge.terms if field.merge else TERMS, 2)),
    }
    words = [random_word(chance, field) for _ in range(chance.choice([0, 1, 1, 1, 2, 3]))]
    chosen = {name: value for name, value in filters.items() if chance.random() < 0.1}
    return FieldQuery(search=" ".join(words), **chosen)


@pytest.fixture(autouse=True)
def walk_each_kind_once(monkeypatch):
    monkeypatch.setattr("schemas.index.query.index_kind", cache(index_kind))


def check_agreement(releases, chance, rounds):
    """`releases` maps (source, release) to files, in the order that settles a tie."""
    origins = {}
    for (source, release), files in releases.items():
        import_files(Request(files, source, release))
        origins |= {kind: {"source": source, "release": release} for kind in load(files).kinds}
    kinds = sorted(origins, key=lambda kind: kind.sort_key)
    fields = [field for kind in kinds for field in index_kind(kind)[0]]
    found_any = 0
    for query in [FieldQuery(), *(random_query(chance, fields) for _ in range(rounds))]:
        auxiliary = chance.random() < 0.7
        found = find_fields([kind for kind in kinds if auxiliary or not kind.auxiliary], query)[0]
        expected = [
            field.to_json() | origins[field.kind] | {"description": field.node.description}
            for field in found
        ]
        search = FieldSearch(query, auxiliary=auxiliary, descriptions=True)
        assert (search.count(), list(search)) == (len(expected), expected), query
        page = slice(start := chance.choice([0, 0, 7, 90]), start + chance.choice([1, 7, 50]))
        assert search[page] == expected[page], query
        check_facets(search.facets(), found)
        found_any += bool(found)
    assert found_any > rounds / 2


def check_facets(facets, found):
    counted = {
        "type": Counter(field.node.type for field in found),
        "kind": Counter(field.kind.name for field in found),
        "merge": Counter(term for field in found if field.merge for term in field.merge.terms),
        "marker": Counter(name for field in found for name in field.node.markers),
    }
    for name, counts in counted.items():
        expected = sorted(counts.items(), key=lambda each: (-each[1], each[0]))[:12]
        shown = [(each["value"], each["count"]) for each in facets[name]]
        assert shown[: len(expected)] == expected, name


@pytest.mark.parametrize("seed", range(3))
def test_random_catalogs(db, monkeypatch, seed):
    if seed % 2:
        monkeypatch.setattr(building, "FIELDS_PER_PART", 40)
    chance = random.Random(seed)
    names = [("one", "2"), ("one", "1"), ("two", "1")][: 3 if seed else 1]
    check_agreement({name: inputs(random_files(chance)) for name in names}, chance, 100)


def test_real_files(db):
    files = files_at([shared("corpus/openapi/kubernetes-v1.34-v3-apps.pb")])
    check_agreement({("apps", "1.34"): files}, random.Random(0), 8)
