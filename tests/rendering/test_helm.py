import pytest

from tests.rendering.building import CHART, CONFIG_MAP, built, codes, faults, values
from tests.samples import STRING, crd_yaml, obj

TEMPLATE = "chart/templates/web.yaml"
VALUES = "chart/values.yaml"
HELPERS = "chart/templates/_helpers.tpl"
FILES = {
    "chart/Chart.yaml": CHART,
    VALUES: "replicas: 1\nimage: nginx\nports: [80]\nresources:\n  limits: {cpu: 1}\n"
    "tolerations:\n  - operator: Exists\n",
    HELPERS: '{{- define "labels" -}}\napp: web\n{{ include "tier" . }}\n{{- end }}\n'
    '{{- define "tier" -}}\ntier: front\n{{- end }}\n',
    TEMPLATE: """\
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  ports:
    - port: 80
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-web
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: proxy
          image: envoy
          imagePullPolicy: Always
        - name: web
          image: {{ required "Give an image" .Values.image }}
          imagePullPolicy: Never
          ports:
            {{- range .Values.ports }}
            - containerPort: {{ . }}
            {{- end }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
""",
}


def edited(file, old, new):
    assert old in FILES[file]
    return FILES | {file: FILES[file].replace(old, new)}


def release(more):
    return (
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n"
        "metadata: {name: shop, namespace: apps}\nspec:\n  chart:\n    spec:\n"
        f"      sourceRef: {{kind: GitRepository, name: flux-system}}\n      chart: ./chart\n{more}"
    )


@pytest.mark.parametrize(
    ("file", "old", "new", "line"),
    [
        (TEMPLATE, "Never", "Seldom", "imagePullPolicy: Seldom"),
        (TEMPLATE, "  replicas:", "  replica:", "replica: {{ .Values.replicas }}"),
        (TEMPLATE, "}}-web", "}}_web", "name: {{ .Release.Name }}_web"),
        (
            TEMPLATE,
            ".replicas }}",
            ".replicas | quote }}",
            "replicas: {{ .Values.replicas | quote }}",
        ),
        (TEMPLATE, "          image: envoy\n", "", "- name: proxy"),
        (VALUES, "replicas: 1", "replicas: -1", "replicas: -1"),
        (VALUES, "  limits:", "  limit:", "limit: {cpu: 1}"),
        (VALUES, "Exists", "Exists\n    efect: NoSchedule", "efect: NoSchedule"),
        (HELPERS, "front", "front end", "tier: front end"),
    ],
)
def test_a_fault_is_at_its_line_in_the_template_or_the_values(file, old, new, line):
    assert faults(built(edited(file, old, new))) == [(file, line)]


def test_a_charts_crds_are_checked_and_judge_its_objects():
    widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec:\n  size: 1\n"
    files = {"chart/crds/widget.yaml": crd_yaml("Widget", spec=obj(size=STRING))}
    rendered = built(FILES | files | {"chart/templates/widget.yaml": widget})
    assert faults(rendered) == [("chart/templates/widget.yaml", "size: 1")]
    assert rendered.source_name(rendered.documents[0].file) == "chart/crds/widget.yaml"


def test_a_manifest_that_only_lies_beside_a_chart_is_left_to_be_tried():
    reading = 'data: {a: {{ .Files.Get "boards/a.json" | quote }}}\n'
    files = {"Chart.yaml": CHART, "templates/a.yaml": CONFIG_MAP + reading, "boards/a.json": "{}"}
    assert built(files | {"examples/a.yaml": CONFIG_MAP}).consumed == set(files)


def test_a_repeated_key_is_no_error_as_helm_sends_only_the_last():
    assert faults(built(edited(HELPERS, "tier: front", "tier: a\ntier: b"))) == []


def test_a_chart_sees_the_kinds_that_the_release_serves():
    asking = (
        'data: {has: "{{ .Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget" }} '
        '{{ .Capabilities.KubeVersion.Minor }}"}\n'
    )
    rendered = built({"Chart.yaml": CHART, "templates/a.yaml": CONFIG_MAP + asking})
    assert values(rendered, "ConfigMap")[0]["data"] == {"has": "true 36"}


def test_a_chart_that_wants_values_is_no_pass_and_a_broken_one_is_an_error():
    rendered = built(edited(VALUES, "image: nginx\n", ""))
    assert codes(rendered) == ["render-values-needed"]
    assert faults(rendered) == [(TEMPLATE, 'image: {{ required "Give an image" .Values.image }}')]
    rendered = built(edited(TEMPLATE, ".Values.replicas", ".Values.no.such"))
    assert codes(rendered) == ["render-failed"]
    assert faults(rendered) == [(TEMPLATE, "replicas: {{ .Values.no.such }}")]


def test_a_helm_release_gives_its_values_in_fluxs_order():
    more = (
        "      valuesFiles: [chart/values.yaml, prod.yaml]\n"
        "  valuesFrom:\n    - {kind: ConfigMap, name: settings}\n"
        "  values:\n    replicas: -2\n"
    )
    files = {
        "prod.yaml": "image: prod\nports: [1]\n",
        "apps/release.yaml": release(more),
        "apps/more.yaml": f"{CONFIG_MAP}data:\n  values.yaml: |\n    ports: [2]\n    replicas: 5\n",
    }
    rendered = built(edited(VALUES, "image: nginx\n", "") | files)
    assert faults(rendered) == [("apps/release.yaml", "replicas: -2")]
    (web,) = values(rendered, "Deployment")
    container = web["spec"]["template"]["spec"]["containers"][1]
    assert (web["metadata"]["name"], container["image"]) == ("shop-web", "prod")
    assert container["ports"] == [{"containerPort": 2}]


def test_a_value_that_an_overlay_patches_into_a_release_is_traced_to_that_patch():
    files = {
        "base/release.yaml": release("  values: {replicas: 2}\n"),
        "base/kustomization.yaml": "resources: [release.yaml]\n",
        "prod/kustomization.yaml": "resources: [../base]\npatches: [{path: values.yaml}]\n",
        "prod/values.yaml": release("  values:\n    replicas: -3\n"),
    }
    assert faults(built(FILES | files)) == [("prod/values.yaml", "replicas: -3")]


def test_what_a_release_needs_of_the_cluster_is_noted():
    more = "  valuesFrom: [{kind: Secret, name: absent}]\n  postRenderers: [{kustomize: {}}]\n"
    assert codes(built(FILES | {"release.yaml": release(more)})) == ["render-partial"] * 2


def test_a_local_dependency_is_used_and_a_remote_one_is_never_downloaded():
    needs = (
        "dependencies:\n  - {name: part, version: 1.0.0, alias: other, repository: 'file://../part'}\n"
        "  - {name: far, version: 1.0.0, repository: 'http://127.0.0.1:9'}\n"
    )
    files = {
        "chart/Chart.yaml": CHART + needs,
        VALUES: FILES[VALUES] + "other:\n  name: Bad\n",
        "part/Chart.yaml": CHART.replace("web", "part"),
        "part/templates/a.yaml": CONFIG_MAP.replace("settings", "{{ .Values.name }}"),
    }
    rendered = built(FILES | files)
    assert codes(rendered) == ["render-dependency-missing"]
    assert faults(rendered)[1:] == [(VALUES, "name: Bad")]
    assert len(rendered.builds) == 1


def test_a_value_that_the_charts_schema_refuses_is_at_its_line():
    schema = {"chart/values.schema.json": '{"properties": {"image": {"pattern": "^x"}}}'}
    assert faults(built(FILES | schema)) == [(VALUES, "image: nginx")]


def test_of_like_lines_the_one_between_the_same_neighbours_is_at_fault():
    port = "    - name: %s\n      port: {{ .Values.%s }}\n      protocol: TCP\n"
    ports = "".join(port % (name, name) for name in ("http", "metrics", "grpc"))
    files = edited(TEMPLATE, "    - port: 80\n", ports)
    files[VALUES] += "http: many\nmetrics: 81\ngrpc: 82\n"
    assert faults(built(files)) == [(VALUES, "http: many")]
