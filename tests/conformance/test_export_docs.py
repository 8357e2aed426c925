"""What docs/exports.md says to do with the JSON Schemas works as it is written."""

import json
import re
import shlex
import subprocess

from tests.environment import ROOT, tool
from tests.product import command
from tests.samples import WIDGET

PAGE = (ROOT / "docs/exports.md").read_text(encoding="utf-8")
MANIFESTS = {
    "widget": "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\nspec: {size: 1}\n",
    "map": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: b}\n",
    "crd": WIDGET,
    "deployment": """\
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector: {matchLabels: {a: b}}
  template:
    metadata: {labels: {a: b}}
    spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1, memory: 1Gi}}}]}
""",
}


def test_kubeconform_and_an_editor_find_the_files(tmp_path):
    for name, text in {
        "crds/w": WIDGET,
        **{f"manifests/{k}": v for k, v in MANIFESTS.items()},
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
    export, check = map(
        shlex.split, re.search(r"^crd-explorer (.*)\nkubeconform (.*)", PAGE, re.M).groups()
    )
    command(tmp_path / "home", *export, cwd=tmp_path, check=True)

    def counts():
        line = [tool("kubeconform"), "-summary", "-output=json", *check]
        printed = subprocess.run(line, cwd=tmp_path, capture_output=True, check=False).stdout
        return json.loads(printed)["summary"]

    assert counts() == {"valid": 4, "invalid": 0, "errors": 0, "skipped": 0}
    for name, right in (("widget", "size"), ("deployment", "image")):
        (tmp_path / f"manifests/{name}.yaml").write_text(MANIFESTS[name].replace(right, "typo"))
    assert counts() == {"valid": 2, "invalid": 2, "errors": 0, "skipped": 0}

    for_editor = re.search(r"yaml-language-server: \$schema=(\S+)", PAGE)[1]
    assert json.loads((tmp_path / "manifests" / for_editor).read_bytes())["title"] == "Widget"
