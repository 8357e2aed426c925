"""What the tests of `--render` share."""

from pathlib import Path

from explorer.rendering import render
from schemas.apiserver.release import MODELLED_RELEASE
from schemas.dry_run.lookup import Schemas, with_kinds_defined_in
from schemas.dry_run.objects import dry_run
from schemas.loaders import files_at
from tests.cli.diffing import write
from tests.environment import tool

DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: nginx
          ports:
            - containerPort: 80
"""
CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n"
BASE = {"base/kustomization.yaml": "resources: [web.yaml]\n", "base/web.yaml": DEPLOYMENT}
CHART = "apiVersion: v2\nname: web\nversion: 1.0.0\n"


def patch(containers):
    head = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\n"
    return f"{head}spec:\n  template:\n    spec:\n      containers:\n{containers}"


def flux(name, path, more="", source="{kind: GitRepository, name: flux-system}"):
    return (
        "---\napiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
        f"metadata: {{name: {name}, namespace: flux-system}}\n"
        f"spec:\n  sourceRef: {source}\n  path: {path}\n{more}"
    )


def built(files, folder=".", **options):
    """Writes the files in the working folder, and renders them."""
    tool("kustomize"), tool("helm")
    write(files)
    return render(files_at([Path(folder)]), MODELLED_RELEASE, **options)


def values(rendered, kind):
    return [each.value for each in rendered.documents if each.value["kind"] == kind]


def faults(rendered):
    """Each distinct error, or finding of a build, as its code and the text of its line."""
    found = list(rendered.findings)
    if documents := [x for x in rendered.documents if "fluxcd" not in x.value["apiVersion"]]:
        outcomes = dry_run(documents, with_kinds_defined_in(documents, Schemas()), strict=True)
        findings = (x for each in rendered.placed(outcomes) for x in each.findings)
        found += dict.fromkeys(each for each in findings if each.severity == "error")
    return [(each.file, _line(each)) for each in found]


def _line(finding):
    if not finding.line:
        return finding.code.name
    return Path(finding.file).read_text().split("\n")[finding.line - 1].strip()


def codes(rendered):
    return [each.code.name for each in rendered.findings]
