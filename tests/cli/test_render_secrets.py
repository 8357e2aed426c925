import pytest

from tests.cli.diffing import write
from tests.environment import tool
from tests.rendering.building import CHART, CONFIG_MAP
from tests.rendering.test_helm import release

HEAD = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n"
SECRET = f"{HEAD}stringData:\n  a: %s\n"
GENERATOR = "secretGenerator: [{name: s, literals: [%s]}]\n"
OUT_OF_BOUNDS = (
    "replacements:\n  - source: {kind: Secret, fieldPath: data.a, options: {delimiter: ':', "
    "index: 3}}\n    targets: [{select: {kind: Secret}, fieldPaths: [type]}]\n"
)
PATTERN = {"chart/values.schema.json": '{"properties": {"word": {"pattern": "^x"}}}'}


def kustomization(fields, secret=SECRET % "b"):
    return {"kustomization.yaml": fields, "s.yaml": secret}


def patched(patch):
    lines = "".join(f"      {line}\n" for line in patch.splitlines())
    return kustomization(f"resources: [s.yaml]\npatches:\n  - patch: |\n{lines}")


def chart(values, template=SECRET % "{{ .Values.word }}"):
    names = ("Chart.yaml", "values.yaml", "templates/s.yaml")
    return {f"chart/{x}": y for x, y in zip(names, (CHART, values, template), strict=True)}


@pytest.mark.parametrize(
    "files",
    [
        kustomization(GENERATOR % "a=hunter2, b"),
        kustomization(GENERATOR % "a=hunter2" + OUT_OF_BOUNDS),
        kustomization("resources: [s.yaml]\n", SECRET % "*hunter2"),
        kustomization("resources: [s.yaml]\n", SECRET % "{{hunter2}}"),
        patched(SECRET % "hunter2\n b: c"),
        patched(f"{HEAD}stringData: [hunter2]"),
        patched("- {op: add, path: /stringData/a, value: hunter2}"),
        chart("word: '*hunter2'"),
        chart("word: '{{hunter2}}'"),
        chart("word: '{{hunter2}}'", "{{ tpl .Values.word . }}"),
        chart("word: hunter2") | PATTERN,
        chart("password: hunter2", '{{ fail (print .Values.password " is too short") }}'),
        chart("word: hunter2!", HEAD + "data:\n  a: {{ .Values.word }}"),
        chart("", CONFIG_MAP + "immutable: {{ .Values.word }}")
        | {
            "release.yaml": release("  valuesFrom: [{kind: Secret, name: s}]\n"),
            "s.yaml": f"{HEAD}stringData: {{values.yaml: 'word: hunter2'}}\n",
        },
    ],
)
def test_no_error_and_no_object_shows_a_secret(cli, files):
    tool("kustomize"), tool("helm")
    write(files)
    outcome = cli("dry-run . --render --json --ignore-missing-schemas")
    # What the user wrote as a manifest is given back, as in any dry run.
    rendered = [each for each in outcome.json.get("results", ()) if each["file"] != "s.yaml"]
    said = str([outcome.json["findings"], outcome.err, [x["findings"] for x in rendered]])
    said += str([each["object"] for each in rendered if each["kind"] == "Secret"])
    assert outcome.status
    assert "(hidden)" in said
    assert "hunter2" not in said
    assert "aHVudGVy" not in said
