"""Small folders of kustomizations, as files by name, and the answer for one."""

from explorer.services.overlays import follow
from schemas.documents import write_yaml
from schemas.dry_run.lookup import Schemas
from schemas.loaders import load
from schemas.reports import findings_in
from tests.samples import STRING, crd_yaml, inputs, obj

COMPONENT = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
_ITEMS = {"type": "array", "items": obj(name=STRING, size=STRING) | {"required": ["name"]}}
_KEYED = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
CRD = crd_yaml(spec=obj(items=_ITEMS | _KEYED, tags={"type": "array", "items": STRING}))
GADGET = """\
apiVersion: example.com/v1
kind: Gadget
metadata:
  name: web
  labels:
    app: web
spec:
  items:
  - name: a
    size: small
  - name: b
  tags:
  - one
"""
DEPLOYMENT = """\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  template:
    spec:
      containers:
      - name: main
        args:
        - --level=info
        - --tls
      - name: side
"""
ONLY_A = [{"name": "a", "size": "large"}]


def gadget(name="web", **spec):
    head = {"apiVersion": "example.com/v1", "kind": "Gadget", "metadata": {"name": name}}
    return write_yaml(head | {"spec": spec})


def deployment(**main):
    head = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}}
    pod = {"containers": [{"name": "main"} | main]}
    return write_yaml(head | {"spec": {"template": {"spec": pod}}})


def operations(*listed, kind="Gadget"):
    steps = [dict(zip(("op", "path", "value"), each, strict=False)) for each in listed]
    return {"target": {"kind": kind}, "patch": write_yaml(steps)}


def kustomization(folder, **fields):
    return {f"{folder}/kustomization.yaml": write_yaml(fields)}


def base(**fields):
    files = {"base/gadget.yaml": GADGET, "base/deployment.yaml": DEPLOYMENT}
    return files | kustomization("base", resources=["gadget.yaml", "deployment.yaml"], **fields)


def overlay(*patches, folder="prod", **fields):
    """Each patch is an entry, or the text of a file."""
    files = {f"{folder}/p{n}.yaml": x for n, x in enumerate(patches) if isinstance(x, str)}
    entries = [{"path": f"p{n}.yaml"} if isinstance(x, str) else x for n, x in enumerate(patches)]
    return files | kustomization(folder, **{"resources": ["../base"], "patches": entries} | fields)


def flux(name="apps", source="flux-system", **spec):
    head = {"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization"}
    reference = {"sourceRef": {"kind": "GitRepository", "name": source}}
    return write_yaml(head | {"metadata": {"name": name}, "spec": reference | spec})


def answer_for(files, schema=None, is_restricted=True, **more):
    schemas = Schemas(load(inputs({"crd.yaml": schema}))) if schema else Schemas()
    return follow(
        inputs(files), None, schemas, is_restricted=is_restricted, with_objects=True, **more
    ).to_json()


def losses_in(answer):
    return [loss for result in answer["results"] for loss in result["losses"]]


def codes_in(answer):
    return [each["code"] for each in findings_in(answer)]


def line_in(files, name, line):
    return files[name].splitlines()[line - 1].strip()
