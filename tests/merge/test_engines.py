"""Files in, results and losses out. Each engine has its own tests."""

import cProfile
import json
import pstats

import pytest

from schemas.dry_run.lookup import Schemas
from schemas.findings import InputError
from schemas.merge.engines import Merge, Request
from schemas.merge.managers import StepRequest, Steps
from schemas.reports import findings_in
from schemas.server_limits import LAST_APPLIED
from tests.samples import STRING, WIDGET, codes, crd, inputs, loaded, obj

WIDGETS = Schemas(loaded(WIDGET))
TCP, UDP = ({"port": 53, "protocol": each} for each in ("TCP", "UDP"))


def manifest(kind, api_version, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}, **fields}


def widget(**spec):
    return manifest("Widget", "example.com/v1", spec={"size": 1, **spec})


def pod(**spec):
    return manifest("Pod", "v1", spec=spec)


def merged(base, patch, *engines, kinds_for=WIDGETS, **more):
    files = inputs({"base.yaml": base}), inputs({"patch.yaml": patch})
    return Merge(Request(*files, engines, **more), kinds_for).to_json()


def lost(base, patch):
    results = merged(base, patch)["results"]
    return {each["engine"]: each["lost"] if each["object"] else None for each in results}


@pytest.mark.parametrize("base", [widget(), pod(containers=[{"name": "a"}])])
def test_an_apply_does_not_lose_empty_metadata(base):
    empty = {"metadata": {"name": "a", "labels": {}}}
    assert lost(base | empty, base)["apply"] == []


def test_a_patch_to_one_item_of_a_keyed_list():
    assert lost(widget(ports=[TCP, UDP]), widget(ports=[UDP | {"settings": {"a": 1}}])) == {
        "strategic": None,
        "kustomize": ["spec.ports[0]"],
        "kustomize-export": [],
        "apply": [],
        "merge-patch": ["spec.ports[0]"],
    }


def test_a_loss_names_the_list_its_markers_and_its_line():
    result = merged(widget(ports=[TCP, UDP]), widget(ports=[UDP]), "kustomize")
    (loss,) = result["losses"]
    assert (loss["value"], loss["replaced"], loss["field"]) == (TCP, "spec.ports", "spec.ports")
    assert loss["markers"]["list-map-keys"] == ["port", "protocol"]
    (finding,) = result["findings"]
    assert (finding["code"], finding["file"], finding["line"]) == (
        "merge-loses-data",
        "base.yaml",
        9,
    )


def test_a_strategic_patch_for_udp_overwrites_tcp():
    base = manifest("Service", "v1", spec={"ports": [TCP, UDP]})
    results = lost(base, base | {"spec": {"ports": [UDP | {"targetPort": 5353}]}})
    assert (results["strategic"], results["kustomize"], results["apply"]) == (
        ["spec.ports[0]"],
        [],
        [],
    )


def test_an_item_that_is_kept_by_name_loses_only_its_fields():
    base = pod(containers=[{"name": "a", "image": "a:1", "args": ["x"]}])
    assert lost(base, pod(containers=[{"name": "a", "image": "a:2"}]))["merge-patch"] == [
        "spec.containers[0].args"
    ]


def test_a_deletion_that_was_asked_for_is_lost_but_no_warning():
    result = merged(widget(mode="fast"), {"spec": {"mode": None}}, "merge-patch")
    assert (result["lost"], codes(result["findings"])) == (["spec.mode"], [])


def test_what_only_the_server_sets_is_not_lost():
    live = pod(hostname="a") | {"status": {"phase": "Running"}}
    live["metadata"]["resourceVersion"] = "7"
    assert merged(live, pod(subdomain="b"), "apply")["lost"] == []


def test_a_json_patch_changes_an_item_in_place():
    base = pod(tolerations=[{"key": "a"}, {"key": "b"}])
    change = [{"op": "replace", "path": "/spec/tolerations/0/key", "value": "c"}]
    assert lost(base, change) == {"json-patch": []}
    assert lost(base, [{"op": "remove", "path": "/spec/tolerations/0"}]) == {
        "json-patch": ["spec.tolerations[0]"]
    }


def test_a_json_patch_is_followed_through_other_edits():
    base = pod(tolerations=[{"key": "a"}], containers=[{"name": "a"}, {"name": "b"}])
    edits = [
        {"op": "test", "path": "/spec/tolerations/0", "value": {"key": "a"}},
        {"op": "replace", "path": "/spec/tolerations/0/key", "value": "c"},
        {"op": "add", "path": "/spec/tolerations/0", "value": {"key": "d"}},
        {"op": "replace", "path": "/spec/containers", "value": [{"name": "c"}, {"name": "b"}]},
    ]
    (loss,) = merged(base, edits, "json-patch")["losses"]
    assert (loss["path"], loss["value"]) == ("spec.containers[0]", {"name": "a"})


def test_items_are_known_by_the_key_that_was_named():
    kinds = Schemas(loaded(crd(ends={"type": "array", "items": obj(port=STRING, every=STRING)})))
    base, patch = (
        manifest("Gadget", "example.com/v1", ends=[{"port": "a", "every": n}]) for n in "12"
    )
    named = merged(
        base, patch, "kustomize-export", kinds_for=kinds, merge_keys=["Gadget:ends=port"]
    )
    assert (named["lost"], named["object"]["ends"]) == ([], patch["ends"])


def test_writing_out_a_default_key_loses_no_item():
    base = manifest("Service", "v1", spec={"ports": [{"port": 53, "targetPort": 1}]})
    results = lost(base, base | {"spec": {"ports": [TCP | {"targetPort": 2}]}})
    assert results["strategic"] == results["apply"] == []


def test_an_empty_value_and_a_namesake_are_lost():
    volumes = [{"name": "v", "emptyDir": {}}], [{"name": "v", "hostPath": {"path": "/"}}]
    assert lost(*(pod(volumes=each) for each in volumes))["merge-patch"] == [
        "spec.volumes[0].emptyDir"
    ]
    bindings = (
        manifest(
            "RoleBinding", "rbac.authorization.k8s.io/v1", subjects=[{"name": "x", "namespace": n}]
        )
        for n in "ab"
    )
    assert set(map(tuple, lost(*bindings).values())) == {("subjects[0]",)}


@pytest.mark.parametrize("engine", ["kustomize", "kustomize-export"])
def test_a_kind_that_only_kustomize_still_knows(engine):
    def job(**container):
        template = {"spec": {"template": {"spec": {"containers": [{"name": "a", **container}]}}}}
        return manifest("CronJob", "batch/v1beta1", spec={"jobTemplate": template})

    (loss,) = merged(job(image="a", env=[{"name": "A"}]), job(env=None), engine)["losses"]
    assert loss["path"].endswith(".containers[0].env")
    assert loss["replaced"] is None


def test_a_list_of_an_embedded_pod_is_not_called_replaced():
    def held(*containers):
        return widget(values=pod(containers=list(containers)))

    base, patch = held({"name": "a"}, {"name": "b"}), held({"name": "a", "$patch": "delete"})
    result = merged(base, patch, "kustomize")
    assert (result["lost"], codes(result["findings"])) == (["spec.values.spec.containers[0]"], [])


def test_what_the_server_would_say_of_a_merge_patchs_result():
    result = merged(widget(), {"spec": {"size": "x", "bogus": 1}}, "merge-patch")
    assert result["object"]["spec"] == {"size": "x", "bogus": 1}
    assert codes(result["findings"]) == ["merge-result-refused", "merge-result-not-stored"]
    assert (result["stored"], result["passed"]) == (None, False)


def documents(*values):
    return "\n---\n".join(map(str, values))


def test_every_patch_of_a_file_is_merged_in_turn():
    base = documents(manifest("ConfigMap", "v1"), widget(tags=["a"]))
    patch = documents(
        widget(mode="fast"), manifest("ConfigMap", "v1", data={"a": "b"}), widget(size=2)
    )
    for engine in ("kustomize", "merge-patch", "apply"):
        result = merged(base, patch, engine)
        assert result["object"]["spec"] == {"size": 2, "mode": "fast", "tags": ["a"]}
        (other,) = result["others"]
        assert (other["target"], other["object"]["data"]) == ("ConfigMap/a", {"a": "b"})
        assert result["passed"]
    targets = [each["target"] for each in merged(base, patch)["results"]]
    assert targets == ["Widget/a"] * 5 + ["ConfigMap/a"] * 5


def test_a_fault_in_a_later_patch_or_object_is_no_pass():
    base = documents(manifest("ConfigMap", "v1"), widget())
    for patch in (
        documents(manifest("ConfigMap", "v1"), widget(size=99)),
        documents(widget(size=99), widget(size=2)),
    ):
        assert not merged(base, patch, "merge-patch")["passed"]


def test_a_patch_that_fits_nothing_is_no_pass_unless_another_object_was_asked_for():
    patch = documents(manifest("Secret", "v1"), widget(size=2))
    result = merged(widget(), patch, "kustomize")
    assert (result["object"]["spec"], result["passed"]) == ({"size": 2}, False)
    assert codes(result["coverage"]["unjudged"]) == ["merge-patches-left"]
    chosen = merged(widget(), patch, "kustomize", object="widget/a")
    assert (chosen["passed"], codes(chosen["findings"])) == (True, ["merge-patches-not-chosen"])


def test_a_part_of_a_builtin_object_is_enough_to_try_a_patch_on():
    result = merged(pod(activeDeadlineSeconds=2), pod(activeDeadlineSeconds=1), "strategic")
    assert (result["passed"], result["stored"]["spec"]["activeDeadlineSeconds"]) == (True, 1)
    assert codes(result["coverage"]["unchecked"]) == ["left-to-cluster"]
    assert not merged(pod(hostname="a"), pod(hostname="b"), "strategic")["passed"]
    whole = pod(containers=[{"name": "a"}])
    assert not merged(whole, {"spec": {"containers": None}}, "strategic")["passed"]


def test_kustomize_excuses_only_a_field_that_its_base_lacks_too():
    assert not merged(widget(), widget(mode="warp"), "kustomize")["passed"]
    assert not merged(widget(mode="warp"), widget(size=2), "kustomize")["passed"]
    inherited = merged(widget(ports=[{"protocol": "TCP"}]), widget(size=2), "kustomize")
    assert inherited["passed"]
    assert "merge-result-not-stored" in codes(inherited["findings"])


def test_the_last_applied_configuration_of_another_object_is_reported():
    live, other = (
        manifest("ConfigMap", "v1"),
        manifest("ConfigMap", "v1") | {"metadata": {"name": "b"}},
    )
    given = merged(live, live, "client-apply", last_applied=inputs({"last.yaml": other}))
    copied = live | {"metadata": {"name": "a", "annotations": {LAST_APPLIED: json.dumps(other)}}}
    for result in (given, merged(copied, live, "client-apply")):
        assert "merge-last-applied-mismatch" in codes(result["findings"])
    own = merged(live, live, "client-apply", last_applied=inputs({"last.yaml": live}))
    assert "merge-last-applied-mismatch" not in codes(own["findings"])


@pytest.mark.parametrize("openapi", ["{}", "definitions: {}", WIDGET])
def test_an_openapi_file_that_lacks_the_kind_is_reported(openapi):
    result = merged(widget(), widget(), "kustomize", openapi=inputs({"o.yaml": openapi}))
    assert codes(result["findings"]) == ["merge-openapi-lacks-kind"]


def test_input_that_no_engine_reads_is_in_the_account():
    result = merged(widget(), widget(), "apply", "merge-patch", merge_keys=["Widget:spec.tags"])
    assert codes(result["coverage"]["skipped"]) == ["merge-input-unused"]


def test_our_export_is_not_made_of_a_crd_that_the_server_refuses():
    schemas = Schemas(loaded(WIDGET.replace("[port, protocol]", "[prot]")))
    result = merged(widget(), widget(), "kustomize-export", kinds_for=schemas)
    assert result["object"] is None
    assert "crd-list-key" in codes(result["findings"])


SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\n"


@pytest.mark.parametrize(
    ("base", "patch"),
    [
        (f"{SECRET}data: {{a: '7351'}}", f"{SECRET}data: {{a: 7352}}"),
        (f"{SECRET}stringData: {{a: x7351}}", "stringData: {a: 7352}"),
        (f"{SECRET}data: {{a: 7351}}", "data: {b: 7352 is no base64}"),
        (SECRET, "stringData:\n  a: 7352-01-02\n  b: [7351]\n  $patch: '7351'"),
        (SECRET, "data: x7351"),
        (f"{SECRET}data: {{a: x7351}}", "[{op: test, path: /data, value: {a: x7352}}]"),
        (SECRET, "[{op: add, path: /data, value: {a: 7351}}, {op: test, path: /data/a, value: 1}]"),
        (SECRET, "[{op: add, path: /data, value: {a: 7351!}}]"),
    ],
)
def test_no_finding_quotes_a_secrets_data(base, patch):
    results = [merged(base, patch)]
    if not patch.startswith("["):
        steps = [
            StepRequest(name, inputs({name: text}))
            for name, text in zip("ab", (base, patch), strict=True)
        ]
        results += [merged(base, patch, "client-apply"), Steps(steps, WIDGETS).to_json()]
    findings = [each for result in results for each in findings_in(result)]
    assert any(each["severity"] == "error" for each in findings)
    assert "735" not in json.dumps(findings)


def test_the_reasons_for_losses_take_work_in_line_with_a_lists_length():
    def calls(count):
        base, patch = (
            widget(ports=[TCP | {"port": n + first} for n in range(count)]) for first in (1, 9000)
        )
        profile = cProfile.Profile()
        assert len(profile.runcall(merged, base, patch, "kustomize")["lost"]) == count
        return pstats.Stats(profile).total_calls

    calls(1)
    assert calls(600) < 3.4 * calls(200)


def test_the_three_way_case_removes_only_what_was_applied():
    def settings(**data):
        return manifest("ConfigMap", "v1", data=data)

    last = inputs({"last.yaml": settings(a="1", b="2")})
    result = merged(
        settings(a="1", b="2", c="3"), settings(a="9"), "client-apply", last_applied=last
    )
    assert result["object"]["data"] == {"a": "9", "c": "3"}
    assert result["lost"] == ["data.b"]
    assert result["sent"] == {"type": "strategic", "patch": {"data": {"a": "9", "b": None}}}


def test_without_a_schema_only_the_engines_that_need_none_answer():
    results = merged(widget(tags=["a"]), widget(tags=["b"]), kinds_for=Schemas())["results"]
    assert [each["engine"] for each in results if each["object"]] == ["kustomize", "merge-patch"]
    assert codes(results[0]["findings"]) == ["no-schema"]


def test_the_patch_chooses_among_the_bases_objects_whose_crd_is_beside_them():
    base = f"{WIDGET}---\n" + "\n---\n".join(str(each) for each in (pod(), widget(ports=[TCP])))
    result = merged(base, widget(ports=[UDP]), "apply", kinds_for=Schemas())
    assert result["object"]["spec"]["ports"] == [TCP, UDP]


def test_kustomize_sees_how_a_value_is_written():
    base = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  hostname: '1'\n"
    assert merged(base, base.replace("'1'", "2"), "kustomize")["object"]["spec"]["hostname"] == "2"


@pytest.mark.parametrize(
    ("base", "patch", "words"),
    [
        ("", "a: 1", "base is empty"),
        ("a: 1", "# nothing\n", "patch is empty"),
        ("kind: A\n---\nkind: A", "kind: A", "fit several"),
        ("a: 1", "kind: List\nitems: []", "empty List"),
        ("[1]", "a: 1", "not a mapping"),
        ("kind: A\n---\nkind: B", "kind: C", "fit none"),
        ("a: [", "a: 1", "line|expected"),
    ],
)
def test_unusable_input(base, patch, words):
    with pytest.raises(InputError, match=words):
        merged(base, patch)


def test_an_option_that_the_one_engine_would_ignore_is_refused():
    with pytest.raises(InputError, match="kustomize-export"):
        merged(pod(), pod(), "strategic", merge_keys=["Pod:spec.tolerations=key"])


def test_a_sequence_of_managers():
    sent = [
        ("a", widget(mode="fast", tags=["x"]), False),
        *[("b", widget(mode="slow"), each) for each in (False, True)],
    ]
    sent.append(("a", widget(), False))
    steps = [StepRequest(name, inputs({"f.yaml": value}), force) for name, value, force in sent]
    answer = Steps(steps, WIDGETS).to_json()
    _, refused, forced, last = answer["results"]
    assert refused["object"] is None
    assert (
        refused["conflicts"]
        == forced["taken"]
        == [{"path": "spec.mode", "server_path": ".spec.mode", "manager": "a"}]
    )
    assert last["removed"] == ["spec.tags"]
    assert last["owners"] == {"spec.mode": ["b"], "spec.size": ["a", "b"]}
    assert answer["object"]["spec"] == {"size": 1, "mode": "slow"}


def stepped(*sent):
    """Each of `sent` is a manager, its object, and maybe "update"."""
    steps = [
        StepRequest(name, inputs({"f.yaml": value}), False, *how) for name, value, *how in sent
    ]
    return Steps(steps, WIDGETS).results


def test_a_conflict_with_an_update_says_so():
    created = "helm", widget(mode="fast"), "update"
    _, own, other = stepped(created, ("helm", widget(mode="slow")), ("ci", widget(mode="slow")))
    assert (
        "owned by helm's update (the server counts its updates and its applies as two" in own.reason
    )
    assert "owned by helm's update, and" in other.reason


def test_a_removal_has_its_own_reason():
    def reason(*sent):
        return stepped(*sent)[-1].to_json()["removed_because"]

    first = "helm", widget(mode="fast", ports=[TCP, UDP])
    assert reason(first, ("ci", widget(ports=[TCP, UDP]), "update")) == {
        "spec.mode": "ci's update leaves it out, and an update replaces the whole object, with "
        "what helm owned"
    }
    edited = "ci", widget(mode="fast", ports=[TCP | {"settings": {"a": 1}}, UDP]), "update"
    assert reason(first, edited, ("helm", widget(ports=[UDP]))) == {
        "spec.mode": "helm no longer applies it, and nobody else owns it",
        "spec.ports[0]": "helm no longer applies it, and it takes along what ci's update owned "
        "inside it",
    }
    bare = manifest("Widget", "example.com/v1", spec={"mode": "fast"})
    assert reason(("helm", widget(mode="fast")), ("helm", bare))["spec.size"].endswith("default")


def test_a_live_object_is_no_ones_write():
    live = widget() | {"metadata": {"name": "a", "uid": "1"}}
    titles = [each.title for each in stepped(("helm", live), ("ci", widget()))]
    assert titles == ["The live object", "ci applies"]
