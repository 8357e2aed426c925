"""What the export says and holds. tests/conformance shows what kustomize then does."""

import pytest

from schemas.exports.kustomize import MergeKey, kustomize_export
from schemas.extensions import LIST_KEYS, LIST_TYPE
from schemas.findings import InputError
from tests.exports.tables import MERGE_KEY, SET, STRATEGY, corpus, keyed, list_of, source
from tests.samples import PRESERVE, STRING, WIDGET, codes, crd, loaded, obj, of_kind, ref


def strings(*names):
    return obj(**dict.fromkeys(names, STRING))


ENV = list_of(obj(name=STRING, value=STRING, valueFrom=obj()) | {"required": ["name"]})
CONTAINER = strings("name", "image", "workingDir", "imagePullPolicy")
CONTAINER = obj(**CONTAINER["properties"], env=ENV, tags=SET) | {"required": ["name"]}


def exported(*keys, **spec):
    return kustomize_export(loaded(crd(spec=obj(**spec))).kinds, map(MergeKey.parse, keys))


def merging(export):
    return {each.path: each.keys for each in export.lists}


def test_map_lists_and_sets_of_scalars_get_a_strategy():
    export = exported(ports=keyed("port", "protocol"), tags=SET, plain=list_of(STRING))
    definition = export.document["definitions"]["com.example.v1.Gadget"]
    assert definition["properties"]["spec"]["properties"] == {
        "ports": {
            "type": "array",
            STRATEGY: "merge",
            MERGE_KEY: "port",
            LIST_KEYS: ["port", "protocol"],
        },
        "tags": {"type": "array", STRATEGY: "merge"},
    }
    assert merging(export) == {"spec.ports": ("port", "protocol"), "spec.tags": ()}
    assert export.findings == []


def test_one_small_crd_and_all_built_in_kinds_take_under_100_kb():
    export = kustomize_export(loaded(WIDGET).kinds)
    assert export.summary()["size"] < 100_000
    kinds = {(kind.api_version, kind.name) for kind in loaded(export.text, "openapi.json").kinds}
    assert {("apps/v1", "Deployment"), ("batch/v1beta1", "CronJob")} < kinds


def test_the_lines_to_paste_name_the_file():
    assert exported().lines_to_paste() == "openapi:\n  path: openapi.json\n"
    assert "'a: b'" in exported().lines_to_paste("a: b").replace('"', "'")


def test_lists_inside_a_replaced_list_are_not_said_to_merge():
    export = exported(outer=list_of(obj(tags=SET)), byName={"additionalProperties": SET})
    assert merging(export) == {"spec.byName{}": ()}


@pytest.mark.parametrize(
    "schema",
    [
        list_of(obj(a=STRING)) | {LIST_TYPE: "set"},
        list_of(list_of(STRING)) | {LIST_TYPE: "set"},
        list_of(obj(a=STRING)) | {LIST_TYPE: "map"},
        list_of(obj(a=STRING)) | {LIST_TYPE: "map", LIST_KEYS: "a"},
        list_of(obj(a=STRING)) | {STRATEGY: "merge"},
    ],
)
def test_a_keyless_list_of_objects_is_left_alone_with_a_warning(schema):
    export = exported(parts=schema)
    assert (export.lists, codes(export.findings)) == ([], ["kustomize-list-replaced"])
    assert "parts" not in export.text


def test_defaulted_keys_are_warned_of():
    defaulted = {"type": "string", "default": "x"}
    export = exported(one=keyed("name", name=defaulted), two=keyed("a", "b", b=defaulted))
    assert codes(export.findings) == ["kustomize-key-optional"] * 2
    assert "drops other items" in export.findings[0].message
    assert "omit b. kustomize ignores a patch" in export.findings[1].message


def test_keys_are_suggested_by_shape_with_the_outer_lists_that_they_need():
    export = exported(sidecars=list_of(CONTAINER), extraEnv=ENV)
    assert [(each.text, each.resembles, each.needs) for each in export.suggestions] == [
        ("Gadget:spec.extraEnv=name", "Container.env", ()),
        ("Gadget:spec.sidecars=name", "PodSpec.containers", ()),
        ("Gadget:spec.sidecars[].env=name", "Container.env", ("Gadget:spec.sidecars=name",)),
    ]
    assert export.lists == []
    taken = exported(*(each.text for each in export.suggestions[1:]), sidecars=list_of(CONTAINER))
    assert list(merging(taken)) == ["spec.sidecars", "spec.sidecars[].env", "spec.sidecars[].tags"]
    assert (taken.suggestions, taken.findings) == ([], [])


def test_nothing_is_suggested_for_a_likeness_that_says_little():
    export = exported(
        headers=list_of(strings("name", "value")),
        params=list_of(strings("name", "value")),
        tolerations=list_of(strings("key", "operator", "value", "effect")),
        healthChecks=list_of(strings("apiVersion", "kind", "name", "namespace")),
        containers=list_of(STRING),
        volumes=list_of(strings("size", "path")),
    )
    assert export.suggestions == []


def test_free_form_items_are_suggested_a_key_by_the_name_of_the_list():
    free = list_of({"type": "object"} | PRESERVE)
    assert [each.path for each in exported(volumes=free, rules=free).suggestions] == [
        "spec.volumes"
    ]


def test_every_suggestion_for_the_corpus_is_taken():
    kinds = corpus("crds").kinds
    suggested = kustomize_export(kinds).suggestions
    assert {"PodSpec.containers", "Container.env"} < {each.resembles for each in suggested}
    export = kustomize_export(kinds, [MergeKey.parse(each.text) for each in suggested])
    named = {(each.kind.name, each.path) for each in export.lists if each.named}
    assert named == {(each.kind.name, each.path) for each in suggested}
    assert "kustomize-key-unreached" not in codes(export.findings)


def test_a_key_is_parsed():
    parsed = MergeKey.parse(" gadgets.example.com:.spec.ports[]=port, protocol")
    assert parsed == MergeKey("gadgets.example.com", "spec.ports", ("port", "protocol"))


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("Gadget", "is not Kind:path=name"),
        ("Gadget:spec.env=", "tells them apart, as in Gadget:spec.env=name"),
        ("Gadget:spec.env", "tells them apart, as in Gadget:spec.env=name"),
        ("Gadget:spec.env=name,", "is not Kind:path=name"),
        (":spec.env=name", "is not Kind:path=name"),
        ("Gadgit:spec.env=name", "No kind is named Gadgit. Did you mean Gadget?"),
        ("Gadget:spec.emv=name", "has no field emv. Did you mean env?"),
        ("Gadget:spec=name", "of type object, and not a list"),
        ("Gadget:spec.tags=name", "no fields. To unite their values, write Gadget:spec.tags."),
        ("Gadget:spec.env=nme", "no field nme. Did you mean name?"),
        ("Gadget:spec.env=valueFrom", "a key must be a scalar"),
    ],
)
def test_a_wrong_key_is_refused(written, reason):
    with pytest.raises(InputError) as refusal:
        exported(written, env=ENV, tags=SET).require_good_keys()
    assert codes(refusal.value.findings) == ["bad-merge-key"]
    assert reason in str(refusal.value)


def test_a_wrong_key_leaves_the_others():
    export = exported("Other:spec.env=name", "Gadget:spec.env=name", env=ENV)
    assert codes(export.bad_keys) == ["bad-merge-key"]
    assert export.text == exported("Gadget:spec.env=name", env=ENV).text


def test_keyless_lists_are_offered_and_each_offer_makes_its_list_merge():
    rule = obj(weight={"type": "integer"}, id=STRING, more=list_of(STRING)) | {"required": ["id"]}
    spec = {"rules": list_of(rule), "args": list_of(STRING), "tags": SET, "odd": list_of(obj())}
    offers = {each.path: list(map(str, each.offers)) for each in exported(**spec).keyless}
    assert offers == {
        "spec.rules": ["Gadget:spec.rules=id", "Gadget:spec.rules=weight"],
        "spec.args": ["Gadget:spec.args"],
        "spec.odd": [],
    }
    taken = exported("Gadget:spec.rules=id", "Gadget:spec.args", **spec)
    assert {each.path: each.keys for each in taken.lists if each.named} == {
        "spec.rules": ("id",),
        "spec.args": (),
    }
    assert [each.path for each in taken.keyless] == ["spec.odd", "spec.rules[].more"]


def test_a_kind_that_two_groups_have_needs_its_group():
    kinds = [kind for group in ("a.io", "b.io") for kind in loaded(crd(group=group, env=ENV)).kinds]
    with pytest.raises(InputError, match=r"Gadget\.a\.io, Gadget\.b\.io"):
        kustomize_export(kinds, ["Gadget:env=name"]).require_good_keys()
    first, _ = kustomize_export(kinds).suggestions
    (only,) = kustomize_export(kinds, [MergeKey.parse(first.text)]).lists
    assert only.kind.group == "a.io"


def test_a_key_inside_a_replaced_list_is_warned_of():
    export = exported("gadget:spec.sidecars.env=name", sidecars=list_of(CONTAINER))
    assert (export.lists, codes(export.findings)) == ([], ["kustomize-key-unreached"])
    assert export.findings[0].path == "spec.sidecars[].env"


def test_a_key_in_free_form_data_is_taken_unchecked():
    keys = "Gadget:spec.values.pods=id", "Gadget:spec.values.pods[].env=name"
    export = exported(*keys, values={"type": "object"} | PRESERVE)
    assert merging(export) == {"spec.values.pods": ("id",), "spec.values.pods[].env": ("name",)}
    assert codes(export.findings) == ["kustomize-key-unchecked"] * 2


def test_kinds_that_kustomize_may_not_recognise_are_warned_of():
    kinds = [
        *loaded(obj(tags=SET), "example.com/thing_v1.json").kinds,
        *source(Thing=of_kind("Other", obj(tags=ref("Tags"))), Tags=SET).kinds,
        *source(Nameless=obj(tags=SET)).kinds,
    ]
    export = kustomize_export(kinds)
    assert codes(export.findings) == ["kustomize-kind-uncertain"] * 3
    assert [each.kind.name for each in export.lists] == ["Other", "thing"]
