import pytest

from schemas.findings import InputError
from schemas.index.explain import find_field
from schemas.loaders import load
from tests.samples import WIDGET, codes, crd_yaml, inputs, loaded, rows, tarred

CLEAN = [rows(kind) for kind in loaded(WIDGET).kinds]
NAME = "  name: widgets.example.com\n"


@pytest.mark.parametrize(
    "template",
    [
        "{{- if .Values.crds -}}\n" + WIDGET + "{{- end -}}",
        "{{/* it's a\n }} comment */}}\n" + WIDGET.replace(NAME, NAME + "  uid: {{ .X }}\n"),
        WIDGET.replace(NAME, NAME + '  labels:\n    {{- include "x" . | nindent 4 }}\n'),
        WIDGET.replace(NAME, NAME + '  labels: {{- include "x" (dict "a" "}}") | nindent 4 }}\n'),
        WIDGET.replace(NAME, NAME + "  labels: {app: '{{ template \"x\" . }}'}\n"),
        WIDGET.replace(
            NAME,
            NAME + "  labels:\n  {{ range $k, $v := .L }}\n    {{ $k }}: {{ $v }}\n  {{ end }}\n",
        ),
        '{{ define "x" }}\nnot: [yaml\n{{ end }}\n{{ $a := 1 }}{{ with .B }}\n'
        + WIDGET
        + "{{ end }}\n",
        ("{{ if .A }}\n" + WIDGET + "{{ end }}\n").replace("\n", "\r\n"),
    ],
    ids=range(8),
)
def test_a_templated_crd_is_recovered_whole_with_one_warning(template):
    result = loaded(template)
    assert [rows(kind) for kind in result.kinds] == CLEAN
    assert (codes(result.findings), result.kinds[0].scope) == (["template-recovered"], "Namespaced")


def test_braces_in_a_plain_crds_description_are_only_text():
    result = loaded(crd_yaml(a={"description": "Write {{ .Name }} or {{ end }}."}))
    assert find_field(result.kinds[0], "a").node.description == "Write {{ .Name }} or {{ end }}."
    assert result.findings == []


def test_escaped_braces_in_a_chart_are_unescaped():
    template = WIDGET.replace("Passed to the chart.", 'Use {{ "{{" }} .A }} or {{`{{ .B }}`}}.')
    kind = loaded(template, "chart/templates/crd.yaml").kinds[0]
    assert find_field(kind, "spec.values").node.description == "Use {{ .A }} or {{ .B }}."


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("default: 3", "default: {{ .Values.size }}", 37),
        ("mode: {type: string, enum: [fast, slow]}", '{{ include "more" . }}', 38),
    ],
)
def test_what_the_template_computes_in_the_schema_is_left_out_and_named(old, new, line):
    result = loaded(WIDGET.replace(old, new))
    assert "incomplete" in result.findings[-1].message and result.findings[-1].line == line
    assert "{{" not in str(result.kinds[0].document) and "\\ue000" not in str(
        result.kinds[0].document
    )


@pytest.mark.parametrize(
    ("template", "line"),
    [
        (WIDGET.replace("group: example.com", "group: a.{{ .Values.domain }}"), 6),
        (WIDGET.replace("- name: v1beta1", "- name: {{ .Values.version }}"), 10),
        (WIDGET.partition("  group")[0] + '  {{ include "spec" . }}\n', 6),
        ('{{ define "crd" }}\n' + WIDGET + "{{ end }}", 3),
    ],
    ids=range(4),
)
def test_a_crd_that_only_helm_can_name_is_refused_by_file_and_line(template, line):
    with pytest.raises(InputError) as caught:
        loaded(template, "crd.yaml")
    first = caught.value.findings[0]
    assert (first.code.name, first.file, first.line) == ("template-refused", "crd.yaml", line)


def test_a_packaged_chart_with_a_subchart():
    chart = {
        "app/Chart.yaml": "apiVersion: v2\nname: app\n",
        "app/values.schema.json": {"type": "object", "properties": {}, "definitions": {"a": {}}},
        "app/crds/a.yaml": crd_yaml("A"),
        "app/templates/b.yaml": "{{ if .X }}\n"
        + crd_yaml("B")
        + "---\n{{ toYaml . }}\n: {{ end }}",
        "app/templates/pod.yaml": "kind: Pod\nspec: {{ toYaml .Values.spec }}\n",
        "app/templates/_helpers.tpl": "{{ define }}",
        "app/charts/sub.tgz": tarred({"sub/crds/c.yaml": crd_yaml("C")}),
    }
    result = load(inputs({"app.tgz": tarred(chart)}))
    assert [kind.name for kind in result.kinds] == ["A", "B", "C"]
    assert [(each.code.name, each.file) for each in result.findings if each.severity != "info"] == [
        ("template-recovered", "app.tgz/app/templates/b.yaml")
    ]


@pytest.mark.parametrize(
    "start", ['a: "Hi {{name}}"\n', crd_yaml(a={"description": "A {{ .Name }}"})], ids=range(2)
)
def test_braces_in_text_do_not_hide_a_syntax_error(start):
    first = load(inputs({"a.yaml": f"{start}---\nb: 1\n c: 2\n", "b.yaml": WIDGET})).findings[-1]
    assert (first.code.name, first.line) == ("syntax", start.count("\n") + 3)


def test_a_crd_in_an_else_branch_is_said_to_be_left_out():
    result = loaded("{{ if .A }}\n" + WIDGET + "{{ else }}\n" + crd_yaml() + "{{ end }}")
    assert "left out" in result.findings[-1].message
    assert result.findings[-1].line == WIDGET.count("\n") + 4


def test_a_computed_served_is_taken_as_true_with_a_warning():
    result = loaded(WIDGET.replace("served: true", "served: {{ .Values.served }}", 1))
    assert ([kind.served for kind in result.kinds], result.findings[-1].line) == ([True, True], 11)
