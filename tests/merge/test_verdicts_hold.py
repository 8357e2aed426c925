"""Each verdict is what its engine then does. tests/conformance holds the engines to the tools."""

import re

import pytest

from schemas.apiserver.codes import REQUIRED
from schemas.apiserver.resource import Resource
from schemas.apiserver.strategies.builtin.strategy import go_problems
from schemas.index.fields import index_kind
from schemas.loaders import default_kinds, files_at, load
from schemas.merge.kustomize import kustomize_merge
from schemas.merge.outcome import Refused
from schemas.merge.strategic import strategic_merge
from tests.environment import shared
from tests.merge.apply.stories import two_file_apply
from tests.merge.probes import observed, without_validation
from tests.samples import STRING, WIDGET, crd, loaded, obj

ENGINES = {
    "strategic": strategic_merge,
    "kustomize": lambda base, patch, kind: kustomize_merge(base, patch),
    "apply": two_file_apply,
}


def differences(kinds, tool):
    wrong, told, tried = [], 0, set()
    for kind in kinds:
        for field in index_kind(kind)[0]:
            # The server takes no status from an apply to the resource itself.
            is_set_elsewhere = tool == "apply" and field.path.startswith(("status", "metadata.man"))
            if not field.merge or field.is_element or not field.parent or is_set_elsewhere:
                continue
            verdict = field.merge.by_tool()[tool]
            # A pod's fields recur in a dozen kinds.
            alike = (
                field.parent.name,
                field.name,
                field.type_label,
                verdict.label,
                not verdict.within,
            )
            if alike in tried:
                continue
            tried.add(alike)
            try:
                seen = observed(field, lambda *pair, kind=kind: ENGINES[tool](*pair, kind).object)
            except Refused as refusal:
                if "expects a name" in str(refusal):
                    continue  # kustomize follows references, and a probe's are incomplete.
                seen = (
                    "unsupported" if re.search("415|only sets", str(refusal)) else str(refusal),
                    (),
                )
            told += seen is not None
            if seen and (seen[0], set(seen[1])) != (verdict.action, set(verdict.keys)):
                wrong.append((kind.name, field.path, verdict.label, seen))
    return wrong, told


@pytest.mark.parametrize("tool", ENGINES)
def test_built_in_kinds(tool, monkeypatch):
    def but_required(value, node):
        """A probe has only the fields on the way to its list or map."""
        return [each for each in go_problems(value, node) if each.code is not REQUIRED]

    monkeypatch.setattr("schemas.apiserver.strategies.builtin.strategy.go_problems", but_required)
    # Nor would a kind's rules take a probe.
    monkeypatch.setattr(Resource, "has_go_rules", property(lambda resource: False))
    # Other tests' resources have chosen their strategy already.
    monkeypatch.setattr("schemas.apiserver.resource._cache", {})
    monkeypatch.setattr("schemas.merge.apply.history.crd_objections", lambda *given, old: [])
    wrong, told = differences([kind for kind in default_kinds() if not kind.auxiliary], tool)
    assert wrong == []
    assert told > 500


@pytest.mark.parametrize("tool", ENGINES)
def test_a_custom_resource(tool):
    wrong, told = differences([without_validation(loaded(WIDGET).kinds[0])], tool)
    assert wrong == []
    assert told > 5


@pytest.mark.parametrize("tool", ENGINES)
def test_a_set_of_objects(tool):
    items = obj(a=STRING, b=STRING) | {"x-kubernetes-map-type": "atomic"}
    (kind,) = loaded(
        crd(s={"type": "array", "items": items, "x-kubernetes-list-type": "set"})
    ).kinds
    assert differences([kind], tool) == ([], 1)


@pytest.mark.parametrize("tool", ENGINES)
def test_corpus_crds(tool):
    projects = ("gateway-api", "cert-manager", "flux-helm-controller", "keda", "cloudnative-pg")
    kinds = load(files_at([shared(f"corpus/crds/{name}") for name in projects])).kinds
    wrong, told = differences(map(without_validation, kinds), tool)
    assert wrong == []
    assert told > 500
