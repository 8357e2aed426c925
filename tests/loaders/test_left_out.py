"""What a loader leaves out is said, with the gap that decides whether the rest can pass."""

import pytest

from schemas.check.inputs import CrdFiles
from schemas.documents import read_documents
from schemas.findings import InputError, passes
from schemas.loaders import files_at, load
from schemas.loaders.chart_files import chart_file_note
from tests.samples import STRING, WIDGET, codes, crd, crd_yaml, inputs, loaded, obj, rows, zipped

KIND, API = "kind: CustomResourceDefinition", "apiVersion: apiextensions.k8s.io/v1"


def names(result):
    return [kind.name for kind in result.kinds]


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        (KIND, "kind: CustomResourceDefintion", 2),
        (KIND, "kind: customresourcedefinition", 2),
        (KIND, "kind: CRD", 2),
        (KIND, "Kind: CustomResourceDefinition", 1),
        (f"{API}\n{KIND}", "kind: CustomResourceDefinitions", 1),
        (API, "apiVersion: apiextension.k8s.io/v1", 1),
        (API, "apiVersion: apiextensions.k8s.io/v2", 1),
    ],
)
def test_a_near_miss_of_a_crd_is_a_warning_at_its_line(old, new, line):
    result = load(inputs({"a.yaml": WIDGET.replace(old, new), "b.yaml": crd_yaml()}))
    (finding,) = result.findings
    assert (finding.code.name, finding.severity, finding.line) == (
        "crd-unrecognized",
        "warning",
        line,
    )
    assert (names(result), passes(result.findings)) == (["Gadget"], False)


@pytest.mark.parametrize("guard", ["", "{{ if .A }}\n"])
def test_check_hears_of_a_near_miss_too(guard):
    text = guard + WIDGET.replace(KIND, KIND[:-1]) + f"---\n{crd_yaml()}" + (guard and "{{ end }}")
    files = CrdFiles(inputs({"a.yaml": text}))
    assert len(list(files)) == 1
    assert codes(each for each in files.findings if each.severity != "info") == ["crd-unrecognized"]


def test_another_projects_definition_is_no_near_miss():
    other = crd() | {
        "apiVersion": "apiextensions.crossplane.io/v1",
        "kind": "CompositeResourceDefinition",
    }
    assert codes(load(inputs({"a.yaml": other, "b.yaml": WIDGET})).findings) == ["skipped"]


def test_a_crd_hidden_by_a_missing_separator_is_said():
    joined = WIDGET + "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {}\n"
    result = load(inputs({"a.yaml": joined, "b.yaml": crd_yaml()}))
    assert (result.findings[-1].code.name, result.findings[-1].line) == (
        "crd-unrecognized",
        WIDGET.count("\n") + 2,
    )


@pytest.mark.parametrize("description", ["Plain.", "Write {{ .Name }}."])
def test_the_sound_documents_beside_a_broken_one_are_read(description):
    first = crd_yaml("A", a={"description": description})
    result = loaded(f"{first}---\nkind: [\nspec: }}\n---\n{crd_yaml('C')}")
    (finding,) = result.findings
    start = first.count("\n") + 1
    assert (names(result), finding.code.name, finding.line) == (["A", "C"], "syntax", start + 2)
    assert f"lines {start} to {start + 2} is left out" in finding.message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("404: Not Found", "404: Not Found"),
        ("404 page not found\n", "server's error"),
        ('{"message": "Not Found", "status": "404"}', "server's error"),
        ("\n\n<!DOCTYPE html>\n<html>{{ a }}", "web page"),
        ('<?xml version="1.0"?>\n<Error><Code>NoSuchKey</Code></Error>', "storage"),
        ("version https://git-lfs.github.com/spec/v1\noid sha256:1\nsize 1\n", "git lfs pull"),
        ("../bases/crd.yaml", "link"),
    ],
)
def test_what_a_failed_download_leaves_is_an_error(content, cause):
    (finding,) = load(inputs({"a.yaml": content, "b.yaml": WIDGET})).findings
    assert (finding.code.name, finding.severity) == ("not-the-file", "error")
    assert cause in finding.message


def test_copies_that_differ_are_told_from_those_that_do_not():
    labelled = crd(a=STRING) | {"metadata": {"name": "gadgets.example.com", "labels": {"a": "b"}}}
    stale = crd(a=STRING)
    stale["spec"]["versions"][0]["name"] = "v1alpha1"
    for copy, code in (
        (labelled, "kind-repeated"),
        (crd(b=STRING), "duplicate-kind"),
        (stale, "duplicate-kind"),
    ):
        assert codes(load(inputs({"a.yaml": copy, "b.yaml": crd(a=STRING)})).findings) == [code]


CHART = {
    "c/Chart.yaml": "name: c\n",
    "c/crds/a.yaml": crd_yaml(fresh=STRING),
    "c/crds/old/z.yaml": crd_yaml(stale=STRING),
}


@pytest.mark.parametrize(
    ("rules", "winner"),
    [
        ("old/", "fresh"),
        ("# note\r\n\r\n z.yaml \r\n", "fresh"),
        ("/crds/old", "fresh"),
        ("crds/*/[^a].yaml", "fresh"),
        ("z.yaml/", "stale"),
        ("/old", "stale"),
        ("crds/*.yaml/z.yaml", "stale"),
    ],
)
def test_helmignore_is_honoured_in_folders_archives_and_uploads(tmp_path, rules, winner):
    chart = CHART | {"c/.helmignore": rules}
    for name, content in chart.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    for files in (files_at([tmp_path]), inputs({"c.zip": zipped(chart)}), inputs(chart)):
        assert list(rows(load(files).kinds[0])) == [winner]
    assert len(list(CrdFiles(files_at([tmp_path])))) == (1 if winner == "fresh" else 2)
    assert list(rows(load(files_at([tmp_path / "c/crds/old/z.yaml"])).kinds[0])) == ["stale"]


@pytest.mark.parametrize(
    ("name", "content", "is_skipped"),
    [
        ("crds/Chart.yaml", "apiVersion: v2\nname: crds\n", True),
        ("values.yaml", "kind: Deployment\n", True),
        ("ci/prod-values.yml", "a: 1\n", True),
        ("values.yaml", "apiVersion: v1\nkind: ConfigMap\n", False),
        ("pod.yaml", "a: 1\n", False),
    ],
)
def test_a_charts_own_files_are_no_manifests(name, content, is_skipped):
    note = chart_file_note(read_documents(content, name)[0])
    assert (note and note.code.gap) == ("skipped" if is_skipped else None)


@pytest.mark.parametrize(
    ("path", "title", "key", "warnings"),
    [
        ("deployment-apps-v1.json", "Deployment", ("apps", "v1", "Deployment"), []),
        ("pod-v1.json", "Pod", ("", "v1", "Pod"), []),
        ("ingress-networking-v1.json", "Ingress", ("networking.k8s.io", "v1", "Ingress"), []),
        ("issuer-cert-manager.io-v1.json", "Issuer", ("cert-manager.io", "v1", "Issuer"), []),
        ("keda.sh/job-keda-v1alpha1.json", "Job", ("keda.sh", "v1alpha1", "Job"), []),
        ("issuer-cert-manager-v1.json", "", ("cert-manager", "v1", "issuer"), ["group-unknown"]),
    ],
)
def test_kubeconforms_names_with_dashes(path, title, key, warnings):
    result = loaded(obj(spec=obj()) | {"title": title}, path)
    assert (result.kinds[0].key, codes(result.findings)) == (key, warnings)
    assert result.kinds[0].is_named("cert-manager.io", "Issuer") == ("issuer" in path)


SCOPE = "  scope: Namespaced\n"


@pytest.mark.parametrize(
    ("old", "new", "is_whole"),
    [
        (SCOPE, SCOPE + "{{ if .A }}\n  conversion: {strategy: None}\n{{ end }}\n", True),
        ("\nspec:", "\n{{ with .A }}\n  labels: {a: b}\n{{ end }}\nspec:", True),
        (SCOPE, "{{ if .A }}\n" + SCOPE + "{{ else }}\n  scope: Cluster\n{{ end }}\n", False),
        ("served: true", "served: {{ if .A }}true{{ else }}false{{ end }}", False),
        (
            "\nspec:\n",
            "\nspec:\n{{ if .A }}\n{{ else }}\n  preserveUnknownFields: true\n{{ end }}\n",
            False,
        ),
        ("default: 3", "default: {{ .Values.size }}", False),
    ],
)
def test_a_template_is_read_whole_unless_it_decides_schema_names_or_versions(old, new, is_whole):
    text = "{{ if .On }}\n" + WIDGET.replace(old, new, 1) + "{{ end }}\n{{ if .B }}\n---\n"
    result = loaded(text + crd_yaml() + "{{ end }}\n")
    assert passes(result.findings) == is_whole
    assert ("template-incomplete" in codes(result.findings)) != is_whole


def test_a_chart_file_alone_holds_nothing():
    with pytest.raises(InputError) as caught:
        loaded("apiVersion: v2\nname: crds\n", "crds/Chart.yaml")
    assert codes(caught.value.findings) == ["skipped", "nothing-found"]
