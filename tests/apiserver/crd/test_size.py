import json

from schemas.apiserver.crd.size import Size
from tests.apiserver.crd.building import array, changed, field, versions
from tests.samples import STRING, codes, crd, obj


def weighing(size, letter="x"):
    return STRING | {"description": letter * size}


def used(made):
    return {limit.name: limit.used for limit in Size(made).limits}


def test_the_heaviest_subtrees_are_apart_and_skip_what_only_wraps_them():
    pod = obj(containers=array(obj(a=weighing(2000), b=weighing(2000))), volumes=weighing(6000))
    made = crd(spec=obj(template=obj(spec=pod), other=weighing(3000)), status=weighing(1000))
    assert [each.path for each in Size(made).heaviest] == [
        "spec.template.spec.volumes",
        "spec.template.spec.containers[]",
        "spec.other",
        "status",
    ]


def test_a_subtree_counts_in_every_version():
    (subtree,) = Size(versions(field(weighing(1000)), field(weighing(3000)))).heaviest
    assert subtree.bytes == 4000 + 2 * len(json.dumps(weighing(0), separators=(",", ":")))


def test_etcd_holds_a_shared_schema_once():
    made = versions(field(weighing(900_000)), field(weighing(900_000)))
    assert used(made)["etcd"] < 910_000 < 1_800_000 < used(made)["request"]
    differing = versions(field(weighing(900_000)), field(weighing(900_001)))
    assert ["etcd" in each.message for each in Size(differing).problems()] == [False, True]


def test_helm_is_judged_after_compression():
    assert used(field(weighing(2_000_000)))["helm"] < 100_000


def test_go_writes_an_angle_bracket_as_six_bytes():
    assert used(field(weighing(10, "<")))["request"] == used(field(weighing(60)))["request"]


def test_a_crd_near_a_limit_is_warned_of_and_a_smaller_one_is_not():
    (near,) = Size(field(weighing(250_000))).problems()
    assert codes([near]) == ["crd-size"]
    assert "near the limit" in near.message
    assert not list(Size(field(weighing(200_000))).problems())


def test_what_a_cluster_adds_is_not_counted():
    written = changed(field(STRING), "metadata", annotations={"a": "b"})
    annotations = {"a": "b", "kubectl.kubernetes.io/last-applied-configuration": "x" * 999}
    stored = changed(written, "metadata", uid="1", managedFields=[{}], annotations=annotations)
    assert Size(stored | {"status": {"storedVersions": ["v1"]}}).bytes == Size(written).bytes
