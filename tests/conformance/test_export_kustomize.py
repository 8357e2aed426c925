"""Each choice that the kustomize export makes, shown with the real `kustomize build`."""

import hashlib
import json
import re
import subprocess
import zlib
from contextlib import suppress
from pathlib import Path

import pytest

from schemas.builtin.kustomize import stock_schema
from schemas.documents import read_documents, write_yaml
from schemas.exports.kustomize import FILE_NAME, MergeKey, kustomize_export
from schemas.exports.patch_table import patch_table
from schemas.extensions import EMBEDDED, LIST_KEYS, LIST_TYPE, MAP_TYPE
from schemas.index.explain import find_field
from schemas.index.fields import index_kind
from schemas.loaders import default_kinds
from tests.environment import shared, tool
from tests.exports.tables import SET, STRATEGY, corpus, keyed, list_of, source
from tests.samples import PRESERVE, STRING, crd, loaded, obj, of_kind, ref

A, B, NEW_A = {"name": "a", "v": "1"}, {"name": "b", "v": "1"}, {"name": "a", "v": "2"}


@pytest.fixture
def build(tmp_path):
    def run(bases, patches=(), openapi=None, **more):
        kustomization = {"resources": ["base.yaml"], **more}
        kustomization["patches"] = [{"patch": write_yaml(each)} for each in patches]
        (tmp_path / "base.yaml").write_text("---\n".join(map(write_yaml, bases)))
        text = write_yaml(kustomization)
        if openapi is not None:
            (tmp_path / FILE_NAME).write_text(openapi)
            text += kustomize_export([]).lines_to_paste()
        (tmp_path / "kustomization.yaml").write_text(text)
        return built(tmp_path, bases)

    return run


def built(folder, bases):
    command = [tool("kustomize"), "build", folder]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    found = {each.value["metadata"]["name"]: each.value for each in read_documents(printed, "out")}
    return [found[each["metadata"]["name"]] for each in bases]


def resource(api_version, kind, name, **fields):
    metadata = {"name": name} | fields.pop("metadata", {})
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


def gadget(**spec):
    return resource("example.com/v1", "Gadget", "gadget", spec=spec)


def deployment(*containers):
    spec = {"template": {"spec": {"containers": list(containers)}}}
    return resource("apps/v1", "Deployment", "web", spec=spec)


def export_of(*keys, **spec):
    return kustomize_export(loaded(crd(spec=obj(**spec))).kinds, map(MergeKey.parse, keys)).text


def test_kustomize_bundles_the_document_that_the_stock_table_is_made_from():
    wanted = hashlib.sha256(shared("corpus/openapi/kubernetes-v1.21.2.pb").read_bytes()).digest()
    program, digests = memoryview(Path(tool("kustomize")).read_bytes()), []
    for start in re.finditer(b"\x1f\x8b\x08", program):
        with suppress(zlib.error):
            unpacked = zlib.decompressobj(31).decompress(program[start.start() :])
            digests.append(hashlib.sha256(unpacked).digest())
    assert wanted in digests


def test_a_patch_to_one_item_replaces_a_keyed_list_but_merges_with_the_export(build):
    case = [gadget(parts=[A, B])], [gadget(parts=[NEW_A])]
    assert build(*case) == [gadget(parts=[NEW_A])]
    assert build(*case, export_of(parts=keyed("name"))) == [gadget(parts=[NEW_A, B])]


@pytest.mark.parametrize("order", [1, -1])
def test_a_deployment_and_a_custom_resource_both_merge_in_either_order(build, order):
    bases, patches = (
        [deployment(A, B), gadget(parts=[A, B])],
        [deployment(NEW_A), gadget(parts=[NEW_A])],
    )
    merged = build(bases[::order], patches[::order], export_of(parts=keyed("name")))
    assert merged[::order] == [deployment(NEW_A, B), gadget(parts=[NEW_A, B])]


def test_port_53_over_tcp_and_udp_keeps_both(build):
    (service,) = (kind for kind in default_kinds() if kind.key == ("", "v1", "Service"))
    shown = find_field(service, "spec.ports").to_json()["markers"]
    assert (shown["patch-merge-key"], shown["list-map-keys"]) == ("port", ["port", "protocol"])

    def both(*ports):
        return [
            resource("v1", "Service", "dns", spec={"ports": list(ports)}),
            gadget(ports=list(ports)),
        ]

    tcp, udp = ({"port": 53, "protocol": each, "name": each.lower()} for each in ("TCP", "UDP"))
    renamed = udp | {"name": "dns"}
    for each in build(both(tcp, udp), both(renamed), export_of(ports=keyed("port", "protocol"))):
        assert sorted(each["spec"]["ports"], key=lambda port: port["protocol"]) == [tcp, renamed]


def test_sets_metadata_and_lists_below_maps_and_atomic_parents_merge(build):
    def version(parts, tags):
        spec = {"tags": tags, "byName": {"x": {"parts": parts}}, "whole": {"parts": parts}}
        return resource("example.com/v1", "Gadget", "g", spec=spec, metadata={"finalizers": tags})

    holder = obj(parts=keyed("name"))
    whole = holder | {MAP_TYPE: "atomic"}
    openapi = export_of(tags=SET, byName={"additionalProperties": holder}, whole=whole)
    merged = build([version([A, B], ["x"])], [version([NEW_A], ["y"])], openapi)
    assert merged == [version([NEW_A, B], ["y", "x"])]


def test_a_strategy_on_a_set_of_objects_would_fail_every_patch(build):
    openapi = export_of(parts=list_of(obj(name=STRING)) | {LIST_TYPE: "set"}, tags=SET)
    case = [gadget(parts=[A])], [gadget(size=1)]
    assert build(*case, openapi) == [gadget(parts=[A], size=1)]
    with pytest.raises(subprocess.CalledProcessError):
        build(*case, openapi.replace('"tags":', '"parts":'))


def test_omitted_keys_do_what_the_warnings_say(build):
    openapi = export_of(one=keyed("name"), two=keyed("port", "protocol"))
    base = gadget(one=[{"v": "0"}, A], two=[{"port": 1, "v": "1"}])
    patch = gadget(two=[{"port": 1, "protocol": "TCP", "v": "2"}])
    assert build([base], [patch], openapi) == [gadget(one=[{"v": "0"}], two=base["spec"]["two"])]


def test_an_embedded_resource_still_merges_by_its_own_kind(build):
    openapi = export_of(inner={"type": "object", EMBEDDED: True} | PRESERVE, tags=SET)
    case = [gadget(inner=deployment(A, B))], [gadget(inner=deployment(NEW_A))]
    assert build(*case, openapi) == build(*case) == [gadget(inner=deployment(NEW_A, B))]


def test_a_named_key_holds_only_at_its_path_and_reaches_free_form_data(build):
    def version(first, second):
        return gadget(first={"parts": first}, second={"parts": second}, values={"pods": first})

    spec = obj(first=ref("Holder"), second=ref("Holder"), values={"type": "object"} | PRESERVE)
    holder = obj(parts=list_of(obj(name=STRING)))
    kinds = source(Gadget=of_kind("Gadget", obj(spec=spec)), Holder=holder).kinds
    keys = map(MergeKey.parse, ("Gadget:spec.first.parts=name", "Gadget:spec.values.pods=name"))
    openapi = kustomize_export(kinds, keys).text
    merged = build([version([A, B], [A, B])], [version([NEW_A], [NEW_A])], openapi)
    assert merged == [version([NEW_A, B], [NEW_A])]


def test_a_named_key_on_a_built_in_list_replaces_its_keys(build):
    def service(*ports):
        return resource("v1", "Service", "web", spec={"ports": list(ports)})

    case = [service({"port": 80})], [service({"port": 80, "protocol": "TCP", "name": "web"})]
    assert build(*case, export_of()) == build(*case) == case[0]
    assert build(*case, export_of("Service:spec.ports=port")) == case[1]


@pytest.mark.parametrize("form", ["openapi", "json-schema"])
def test_markers_beside_a_ref_and_on_recursive_types_take_effect(build, form):
    definitions = {
        "Parts": list_of(
            obj(name=STRING, parts=ref("Parts") | {LIST_TYPE: "map", LIST_KEYS: ["name"]})
        )
    }
    spec = obj(parts={"allOf": [ref("Parts")], STRATEGY: "merge", LIST_KEYS: ["name"]})
    root = of_kind("Gadget", obj(spec=spec))
    kinds = (
        source(Gadget=root, **definitions).kinds
        if form == "openapi"
        else loaded(root | {"definitions": definitions}, "gadget_v1.json").kinds
    )

    def nested(*parts):
        inner = {"name": "inner", "parts": list(parts)}
        return gadget(parts=[{"name": "outer", "parts": [inner]}, *parts[1:]])

    assert build([nested(A, B)], [nested(NEW_A)], kustomize_export(kinds).text) == [
        nested(NEW_A, B)
    ]


def test_the_pod_template_of_a_corpus_crd_merges_with_the_suggested_keys(build):
    kinds = [kind for kind in corpus("crds/prometheus-operator").kinds if kind.name == "Prometheus"]
    keys = [MergeKey.parse(each.text) for each in kustomize_export(kinds).suggestions]

    def version(env, *others):
        containers = [{"name": "main", "env": env}, *others]
        return resource(kinds[0].api_version, "Prometheus", "p", spec={"containers": containers})

    case = [version([A, B], B)], [version([NEW_A])]
    assert build(*case, kustomize_export(kinds).text) == case[1]
    assert build(*case, kustomize_export(kinds, keys).text) == [version([NEW_A, B], B)]


def test_namespace_leaves_cluster_scoped_kinds_alone(build):
    zone = crd("Zone")
    zone["spec"]["scope"] = "Cluster"
    custom = [*loaded(zone).kinds, *loaded(crd()).kinds]
    kinds = [
        kind for kind in (*custom, *default_kinds()) if kind.scope and kind.name != "Namespace"
    ]
    kinds = [kind for kind in kinds if not kind.name.endswith("List")]
    bases = [resource(kind.api_version, kind.name, f"r{n}") for n, kind in enumerate(kinds)]

    def misplaced(openapi):
        merged = build(bases, openapi=openapi, namespace="team")
        return {
            kind.name
            for kind, each in zip(kinds, merged, strict=True)
            if ("namespace" in each["metadata"]) != (kind.scope == "Namespaced")
        }

    assert {"Zone", "ValidatingAdmissionPolicy"} < misplaced(None)
    assert misplaced(kustomize_export(custom).text) == set()


def probes(kinds):
    """Each list with a strategy."""
    for kind in kinds:
        for field in index_kind(kind)[0]:
            if (
                "merge" in field.node.markers.get("patch-strategy", "")
                and field.node.type == "array"
            ):
                yield kind, field


def probe(kind, field, name, value):
    def keys(each, text):
        markers = each.node.markers
        named = markers.get("list-map-keys") or [markers.get("patch-merge-key")]
        return dict.fromkeys(filter(None, named), text)

    held = [keys(field, value) or value]
    for each in (field, *field.ancestors()):
        if each.name == "[]":
            held = [keys(each.parent, "k") | held]
        elif each.parent:
            held = {"k" if each.name == "{}" else each.name: held}
    return resource(kind.api_version, kind.name, name, **held)


def test_all_that_stock_kustomize_merges_is_merged_alike_with_the_export_and_our_tables(build):
    kinds = loaded(stock_schema(), "stock.json").kinds
    # Each patch costs a pass over every resource, so a list that kinds share is tried on one.
    distinct = {(kind.version, field.path): (kind, field) for kind, field in probes(kinds)}
    bases, patches = (
        [probe(*each, f"r{n}", value) for n, each in enumerate(distinct.values())]
        for value in ("old", "new")
    )
    stock = build(bases, patches)
    assert sum("old" in str(each) for each in stock) > 80
    assert build(bases, patches, json.dumps(stock_schema())) == stock
    with_export = build(bases, patches, export_of())
    pairs = zip(with_export, stock, strict=True)
    assert [ours for ours, theirs in pairs if ours != theirs and "old" in str(theirs)] == []


def test_kustomize_reads_a_patch_table(build):
    table = patch_table([corpus("openapi/kubernetes-v1.34.json")]).text()
    assert build([deployment(A, B)], [deployment(NEW_A)], table) == [deployment(NEW_A, B)]


@pytest.mark.parametrize("holder", ["base", "overlay"])
def test_the_field_may_be_in_the_base_or_in_the_overlay(tmp_path, holder):
    bases, patches = (
        [deployment(A, B), gadget(parts=[A, B])],
        [deployment(NEW_A), gadget(parts=[NEW_A])],
    )
    kustomizations = {
        "base": {"resources": ["base.yaml"]},
        "overlay": {
            "resources": ["../base"],
            "patches": [{"patch": write_yaml(x)} for x in patches],
        },
    }
    kustomizations[holder]["openapi"] = {"path": FILE_NAME}
    for name, content in kustomizations.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "kustomization.yaml").write_text(write_yaml(content))
    (tmp_path / "base" / "base.yaml").write_text("---\n".join(map(write_yaml, bases)))
    (tmp_path / holder / FILE_NAME).write_text(export_of(parts=keyed("name")))
    assert built(tmp_path / "overlay", bases) == [deployment(NEW_A, B), gadget(parts=[NEW_A, B])]


def test_a_list_of_scalars_is_united_when_asked(build):
    case = [gadget(hosts=["a", "b"])], [gadget(hosts=["c", "a"])]
    assert build(*case, export_of(hosts=list_of(STRING))) == case[1]
    united = export_of("Gadget:spec.hosts", hosts=list_of(STRING))
    assert build(*case, united) == [gadget(hosts=["c", "a", "b"])]
