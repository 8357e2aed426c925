import pytest

from schemas.merge.strategic import strategic_merge
from tests.merge.strategic.outcomes import check, names, outcome
from tests.merge.strategic.scenarios import STRATEGIC, built_in, flow, manifest
from tests.samples import crd, loaded, obj, of_kind, ref


def remarks_on(kind, base, patch):
    return outcome(strategic_merge, manifest(kind, base), flow(patch), built_in(kind))[1]


@pytest.mark.parametrize("name", STRATEGIC)
def test_scenario(name):
    check(STRATEGIC[name], strategic_merge, built_in(STRATEGIC[name].base["kind"]))


def test_a_custom_resource_is_refused():
    answer, (problem,) = outcome(strategic_merge, {}, {}, loaded(crd()).kinds[0])
    assert answer is None
    assert problem.code.name == "strategic-unsupported"
    assert "415" in problem.message


def test_an_unknown_published_kind_is_refused_with_a_doubt():
    document = {"swagger": "2.0", "definitions": {"Thing": of_kind("Thing", obj())}}
    answer, (problem,) = outcome(strategic_merge, {}, {}, loaded(document).kinds[0])
    assert answer is None
    assert "aggregated" in problem.message


def test_a_strategy_on_a_type_does_not_count():
    spec = obj() | {"x-kubernetes-patch-strategy": "replace"}
    definitions = {"Pod": of_kind("Pod", obj(spec=ref("Spec")), ""), "Spec": spec}
    kind = loaded({"swagger": "2.0", "definitions": definitions}).kinds[0]
    result = strategic_merge({"spec": {"a": 1}}, {"spec": {"b": 1}}, kind).object
    assert result == {"spec": {"a": 1, "b": 1}}


def test_a_remark_points_at_the_patch_item_and_names_the_victim():
    (problem,) = remarks_on(
        "Service",
        "spec: {ports: [{port: 53}]}",
        "spec: {ports: [{port: 80}, {port: 53, protocol: UDP}]}",
    )
    assert problem.pointer == ("spec", "ports", 1)
    assert 'protocol "TCP"' in problem.message


def test_adding_and_deleting_one_value_is_unpredictable():
    patch = "metadata: {finalizers: [a], $deleteFromPrimitiveList/finalizers: [a]}"
    assert names(remarks_on("Pod", "metadata: {finalizers: [b]}", patch)) == [
        "strategic-unpredictable"
    ]


def test_deleting_from_a_list_with_repeats_is_unpredictable():
    patch = "metadata: {finalizers: [e, b, c], $deleteFromPrimitiveList/finalizers: [d]}"
    problems = remarks_on("Pod", "metadata: {finalizers: [b, c, b, a, e]}", patch)
    assert "strategic-unpredictable" in names(problems)


def test_an_order_settles_adding_and_deleting():
    directives = "$deleteFromPrimitiveList/finalizers: [a], $setElementOrder/finalizers: [a]"
    patch = f"metadata: {{finalizers: [a], {directives}}}"
    assert not remarks_on("Pod", "metadata: {finalizers: [b]}", patch)


@pytest.mark.parametrize(
    ("kind", "patch", "codes"),
    [
        ("Pod", "metadata: {name: other}", ["patch-server-differs"]),
        ("Pod", "kind: null", ["patch-server-only"]),
        ("CustomResourceDefinition", "spec: {group: a}", ["patch-server-only"]),
        ("Pod", "spec: {overhead: {cpu: 1, memory: 1Gi, other: 0.5}}", []),
        ("Service", "spec: {ports: [{targetPort: 1}, {targetPort: web}]}", []),
    ],
)
def test_where_the_server_and_local_differ(kind, patch, codes):
    assert names(remarks_on(kind, "", patch)) == codes


@pytest.mark.parametrize("patch", [None, [], "text", 1])
def test_a_patch_must_be_an_object(patch):
    assert names(outcome(strategic_merge, {}, patch, built_in("Pod"))[1]) == ["patch-malformed"]


def test_deep_nesting_meets_the_limit():
    patch = {}
    for _ in range(205):
        patch = {"a": patch}
    assert names(outcome(strategic_merge, {}, patch, built_in("Pod"))[1]) == ["limit-exceeded"]


@pytest.mark.parametrize(
    ("count", "codes"), [(20, []), (21, ["strategic-unpredictable"]), (10_001, ["limit-exceeded"])]
)
def test_long_lists_with_an_empty_order(count, codes):
    patch = {"finalizers": [*map(str, range(count))], "$setElementOrder/finalizers": []}
    _, problems = outcome(strategic_merge, {"metadata": {}}, {"metadata": patch}, built_in("Pod"))
    assert names(problems) == codes
