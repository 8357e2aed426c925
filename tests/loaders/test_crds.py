import pytest

from schemas.findings import InputError
from schemas.loaders import files_at, load
from tests.samples import STRING, WIDGET, codes, crd, crd_yaml, inputs, loaded, obj, rows

BETA = """\
apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata: {name: olds.example.com}
spec:
  group: example.com
  names: {kind: Old, plural: olds}
  validation:
    openAPIV3Schema:
      properties:
        spec: {properties: {size: {type: integer}}}
"""


def names(result):
    return [kind.name for kind in result.kinds]


def test_every_version_with_its_state_in_kubectls_order():
    stable, beta = loaded(WIDGET).kinds
    assert (stable.version, stable.storage, stable.scope) == ("v1", True, "Namespaced")
    assert (beta.storage, beta.deprecated, beta.deprecation_warning) == (False, True, "Use v1.")
    assert {"widget", "widgets", "wd", "widgets.example.com"} <= stable.aliases


def test_v1beta1_with_one_version_is_namespaced_and_does_not_prune():
    (kind,) = loaded(BETA + "  version: v1alpha1\n").kinds
    assert (kind.version, kind.served, kind.storage) == ("v1alpha1", True, True)
    assert (kind.scope, kind.prunes) == ("Namespaced", False)
    assert list(rows(kind)) == ["spec", "spec.size"]


def test_v1beta1_versions_share_the_top_level_schema():
    more = "  preserveUnknownFields: false\n  versions: [{name: v2}, {name: v1}]\n"
    kinds = loaded(BETA + more).kinds
    assert [(kind.version, kind.prunes, len(rows(kind))) for kind in kinds] == [
        ("v2", True, 2),
        ("v1", True, 2),
    ]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda items: {"apiVersion": "v1", "kind": "List", "items": items},
        lambda items: {"kind": "List", "items": [{"kind": "List", "items": items}]},
        lambda items: {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinitionList",
            "items": [{"metadata": each["metadata"], "spec": each["spec"]} for each in items],
        },
        lambda items: items,
    ],
)
def test_lists_of_crds(wrap):
    result = loaded(wrap([crd("A"), crd("B")]))
    assert (names(result), result.findings) == (["A", "B"], [])


def test_other_objects_in_a_bundle_are_counted_as_skipped():
    result = loaded(f"kind: Service\n---\n{crd_yaml()}---\nkind: Service\n")
    assert names(result) == ["Gadget"]
    assert [(each.severity, each.message) for each in result.findings] == [
        ("info", "Not a schema: 2 Service.")
    ]


def test_one_bad_file_is_reported_with_its_line_and_the_rest_load():
    result = load(inputs({"a.yaml": crd_yaml(), "b.yaml": "a: 1\nb: [\nc: }\n"}))
    assert names(result) == ["Gadget"]
    assert [(each.severity, each.file, each.line) for each in result.findings] == [
        ("error", "b.yaml", 3)
    ]


def test_the_last_in_path_order_wins_whatever_the_order_given():
    result = load(inputs({"z/a.yaml": crd(last=STRING), "a/z.yaml": crd(first=STRING)}))
    assert [list(rows(kind)) for kind in result.kinds] == [["last"]]
    (warning,) = result.findings
    assert "z/a.yaml" in warning.message and "a/z.yaml" in warning.message


def test_the_last_document_of_a_file_wins():
    result = loaded(f"{crd_yaml(first=STRING)}---\n{crd_yaml(last=STRING)}")
    assert (list(rows(result.kinds[0])), codes(result.findings)) == (["last"], ["duplicate-kind"])


@pytest.mark.parametrize(
    ("old", "new", "code", "line"),
    [
        ("  group: example.com\n", "", "crd-incomplete", 5),
        ("kind: Widget, ", "", "crd-incomplete", 8),
        ("- name: v1beta1", "- name: >\n      v1beta1", "name-unusable", 1),
        ("- name: v1beta1", "- name: 1", "crd-incomplete", 10),
        ("  size: {type: string}", "- size: {type: string}", "schema-malformed", 21),
        ("size: {type: string}", "size: string", "schema-malformed", 22),
        ("Use v1.\n    schema:", "Use v1.\n    scheme:", "schema-missing", 10),
    ],
)
def test_faults_in_a_crd_have_their_line(old, new, code, line):
    result = load(inputs({"bad.yaml": WIDGET.replace(old, new), "good.yaml": crd_yaml()}))
    assert [(each.code.name, each.line) for each in result.findings] == [(code, line)]


def test_a_kustomize_patch_does_not_replace_its_crd():
    patch = {"kind": crd()["kind"], "metadata": crd()["metadata"], "spec": {"conversion": {}}}
    result = load(inputs({"bases/a.yaml": crd(spec=obj()), "patches/a.yaml": patch}))
    assert (list(rows(result.kinds[0])), codes(result.findings)) == (["spec"], ["crd-fragment"])


@pytest.mark.parametrize(
    "content",
    ["", "# nothing\n", "kind: Pod\n", "3", "[1]", "plain words", "definitions: {users: []}"],
)
def test_input_without_a_schema_is_unusable(content):
    with pytest.raises(InputError) as caught:
        loaded(content)
    assert codes(caught.value.findings) == ["skipped", "nothing-found"]


def test_a_folder_is_read_below_but_not_its_hidden_or_other_files(tmp_path):
    for name, kind in {"a/b/c.YML": "A", ".git/d.yaml": "B", "e.md": "C", "._f.yaml": "D"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(crd_yaml(kind))
    assert names(load(files_at([tmp_path]))) == ["A"]
    assert names(load(files_at([tmp_path / "e.md"]))) == ["C"]


def test_links_that_are_not_followed_are_reported(tmp_path):
    (tmp_path / "a.yaml").write_text(crd_yaml())
    (tmp_path / "gone.yaml").symlink_to(tmp_path / "absent")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert codes(load(files_at([tmp_path])).findings) == ["file-unreadable", "skipped"]
