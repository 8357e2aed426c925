"""Small manifests, and a short way to read a repository's dry run."""

import json
from typing import NamedTuple

from schemas.reports import findings_in

CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n"


class Answer(NamedTuple):
    status: int
    json: dict

    def found(self, severity):
        return [x for x in findings_in(self.json) if x["severity"] == severity]

    @property
    def errors(self):
        return [(each["code"], each["file"], each["path"]) for each in self.found("error")]

    @property
    def files(self):
        return {each["file"]: each["status"] for each in self.json["summary"]["files"]}

    def result(self, file):
        (found,) = (each for each in self.json["results"] if each["file"] == file)
        return found


def deployment(replicas=1, container="", name="web"):
    return f"""apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
spec:
  replicas: {replicas}
  selector:
    matchLabels:
      app: {name}
  template:
    metadata:
      labels:
        app: {name}
    spec:
      containers:
      - name: web
        image: web
        {container}
"""


def flux(path="./app", name="app", **spec):
    """A Flux Kustomization. Tests skip its kind, and so need no CRD for it."""
    source = {"kind": "GitRepository", "name": "flux-system"}
    return json.dumps(
        {
            "apiVersion": "kustomize.toolkit.fluxcd.io/v1",
            "kind": "Kustomization",
            "metadata": {"name": name, "namespace": "flux-system"},
            "spec": {"path": path, "sourceRef": source, **spec},
        }
    )


def encrypted(kind="str"):
    return f"ENC[AES256_GCM,data:bm8=,iv:aXY=,tag:dGFn,type:{kind}]"


SOPS = f"sops:\n  mac: {encrypted()}\n  version: 3.9.0\n"
