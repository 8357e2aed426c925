from functools import cache

import pytest

from schemas.index.explain import constraints
from schemas.index.fields import index_kind
from schemas.index.query import FieldQuery, MarkerFilter, find_declarations
from schemas.loaders import files_at, load
from tests.environment import shared


@cache
def openapi(name):
    return load(files_at([shared(f"corpus/openapi/kubernetes-{name}")]))


@pytest.mark.parametrize("folder", ["openapi", "crds", "crds-helm-templated"])
def test_every_file_imports_by_itself(folder):
    files = files_at([shared(f"corpus/{folder}")])
    assert len(files) == sum(path.is_file() for path in shared(f"corpus/{folder}").rglob("*"))
    expected = {"template-recovered"} if "helm" in folder else set()
    for file in files:
        result = load([file])
        assert {each.code.name for each in result.findings} - {"skipped"} == expected, file.name
        assert any(index_kind(kind)[0] for kind in result.kinds), file.name


@pytest.mark.parametrize(
    ("name", "strategies", "keys"),
    [
        ("v1.21.2.pb", 47, 42),
        ("v1.21.2.kustomize-bundle.json", 47, 42),
        ("v1.24.definitions.json", 46, 42),
        ("v1.28.json", 55, 51),
        ("v1.32.json", 63, 59),
        ("v1.34.json", 57, 53),
        ("v1.34.pb", 57, 53),
        ("v1.34-v3", 57, 53),
        ("v1.36.json", 72, 68),
    ],
)
def test_counts_of_patch_markers(name, strategies, keys):
    def count(marker):
        query = FieldQuery(markers=(MarkerFilter(marker),))
        return len(find_declarations(openapi(name).kinds, query))

    assert (count("patch-strategy"), count("patch-merge-key")) == (strategies, keys)
    assert openapi(name).findings == []


def index_of(name, detail):
    return {
        kind.key: (kind.scope, kind.plural, [(f.to_json(), detail(f)) for f in index_kind(kind)[0]])
        for kind in openapi(name).kinds
    }


def test_json_and_protobuf_give_the_same_index():
    def detail(field):
        return field.node.description, constraints(field)

    assert index_of("v1.34.json", detail) == index_of("v1.34.pb", detail)


def test_v3_as_json_and_as_protobuf_give_the_same_index():
    def detail(field):
        return field.node.description, field.node.keywords.get("default") or None

    as_json = index_of("v1.34-v3/apis__apps__v1.json", detail)
    assert as_json == index_of("v1.34-v3-apps.pb", detail)


def test_a_recovered_template_equals_the_projects_plain_crd():
    name = "cert-manager.io_certificates.yaml"
    (templated,) = load(
        files_at([shared(f"corpus/crds-helm-templated/cert-manager/crd-{name}")])
    ).kinds
    (plain,) = load(files_at([shared(f"corpus/crds/cert-manager/{name}")])).kinds
    assert [f.to_json() for f in index_kind(templated)[0]] == [
        f.to_json() for f in index_kind(plain)[0]
    ]
