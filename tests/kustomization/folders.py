"""Folders with kustomizations that patch CRDs, as files by name."""

from schemas.documents import write_yaml
from tests.samples import STRING, WIDGET, crd, crd_yaml, obj

CRD = "CustomResourceDefinition"
SPEC = "/spec/versions/1/schema/openAPIV3Schema/properties/spec"
REMOVE_MODE = write_yaml([{"op": "remove", "path": f"{SPEC}/properties/mode"}])
SHORT_NAME = write_yaml([{"op": "add", "path": "/spec/names/shortNames", "value": ["x"]}])
WIDGETS = {"kind": CRD, "name": "widgets.example.com"}
WEBHOOK = {
    "strategy": "Webhook",
    "webhook": {
        "clientConfig": {"service": {"namespace": "system", "name": "hook", "path": "/convert"}},
        "conversionReviewVersions": ["v1"],
    },
}


def fragment(name="widgets.example.com", version="v1", **parts):
    head = {"apiVersion": f"apiextensions.k8s.io/{version}", "kind": CRD}
    return write_yaml(head | {"metadata": {"name": name}} | parts)


def folder(files=(), **fields):
    resources = {"resources": ["bases/widget.yaml", "bases/gadget.yaml"]}
    return {
        "crd/bases/widget.yaml": WIDGET,
        "crd/bases/gadget.yaml": crd_yaml(spec=obj(size=STRING)),
        "crd/kustomization.yaml": write_yaml(resources | fields),
    } | dict(files)


def overlay(name="top", **fields):
    return {f"{name}/kustomization.yaml": write_yaml({"resources": ["../crd"]} | fields)}


def targeted(patch, **target):
    return {"patches": [{"patch": patch, "target": target}]}


_CONVERTS = {"crd/patches/webhook.yaml": fragment(spec={"conversion": WEBHOOK})}
_DELETE = fragment(**{"$patch": "delete"})
_SCOPE = fragment("any", spec={"scope": "Cluster"})
_COMPONENT = {"apiVersion": "kustomize.config.k8s.io/v1alpha1", "kind": "Component"}
_TRANSFORMER = {"apiVersion": "builtin", "kind": "PatchTransformer", "metadata": {"name": "t"}}
_THREE = f"---\n{crd_yaml('Bolt')}---\n# é\n{WIDGET}---\n{crd_yaml('Nut')}"
_LIST = {"apiVersion": "v1", "kind": "List", "items": [crd("Widget"), crd("Gadget"), crd("Bolt")]}

# The folder to build is `top` where there is one, and else `crd`.
BUILDS = {
    "strategic": folder(_CONVERTS, patches=[{"path": "patches/webhook.yaml"}]),
    "patchesStrategicMerge": folder(_CONVERTS, patchesStrategicMerge=["patches/webhook.yaml"]),
    "inline patchesStrategicMerge": folder(
        patchesStrategicMerge=[fragment(spec={"scope": "Cluster"})]
    ),
    "a list is replaced": folder(
        patches=[{"patch": fragment(spec={"versions": crd()["spec"]["versions"]})}]
    ),
    "null removes": folder(patches=[{"patch": fragment(spec={"names": {"shortNames": None}})}]),
    "two documents": folder(
        patches=[{"patch": f"{_DELETE}---\n{_SCOPE.replace('any', 'gadgets.example.com')}"}]
    ),
    "inline JSON patch": folder(**targeted(REMOVE_MODE, **WIDGETS)),
    "patchesJson6902": folder(
        {"crd/p.yaml": REMOVE_MODE},
        patchesJson6902=[{"path": "p.yaml", "target": WIDGETS | {"version": "v1"}}],
    ),
    "order of fields": folder(
        patchesJson6902=[{"patch": SHORT_NAME, "target": WIDGETS}],
        patches=[{"patch": fragment(spec={"names": {"shortNames": ["y"], "singular": "w"}})}],
        patchesStrategicMerge=[fragment(spec={"names": {"singular": "z"}})],
    ),
    "every CRD": folder(**targeted(_SCOPE, kind=CRD)),
    "a pattern": folder(**targeted(SHORT_NAME, name="g.*")),
    "a pattern is anchored": folder(**targeted(SHORT_NAME, name="gadgets")),
    "another version": folder(**targeted(SHORT_NAME, kind=CRD, version="v1beta1")),
    "a namespace": folder(**targeted(SHORT_NAME, kind=CRD, namespace="default")),
    "labels come after patches": folder(
        commonLabels={"a": "b"}, **targeted(SHORT_NAME, labelSelector="a=b")
    ),
    **{
        f"selector {selector}": folder(labels=[{"pairs": {"a": "b"}}])
        | overlay(**targeted(SHORT_NAME, labelSelector=selector))
        for selector in ("a=b", "a!=b", "a in (c, b),!d", "a notin (b)", "d", "d!=e")
    },
    "an overlay on patches": folder(**targeted(REMOVE_MODE, **WIDGETS))
    | overlay(namePrefix="my-", namespace="mine", **targeted(SHORT_NAME, kind=CRD)),
    "a component": folder()
    | overlay(components=["../part"])
    | {"part/kustomization.yaml": write_yaml(_COMPONENT | targeted(REMOVE_MODE, **WIDGETS))},
    "a transformer": folder(
        {"crd/t.yaml": write_yaml(_TRANSFORMER | {"patch": REMOVE_MODE, "target": WIDGETS})},
        transformers=["t.yaml"],
    ),
    "one file of three": folder(
        {"crd/bases/widget.yaml": _THREE},
        **targeted(SHORT_NAME, name="(widget|bolt).*"),
    ),
    "CRLF": folder(
        {"crd/bases/widget.yaml": f"\ufeff{WIDGET}---\n{crd_yaml('Nut')}".replace("\n", "\r\n")},
        **targeted(REMOVE_MODE, **WIDGETS),
    ),
    "a List": {
        "crd/all.yaml": write_yaml(_LIST),
        "crd/kustomization.yaml": write_yaml(
            {"resources": ["all.yaml"]}
            | {"patches": [{"patch": _DELETE}, {"patch": SHORT_NAME, "target": {"name": "b.*"}}]}
        ),
    },
}

FAILURES = {
    "a missing patch": folder(patches=[{"path": "gone.yaml"}]),
    "a patch that is not YAML": folder({"crd/p.yaml": "a: [\n"}, patches=[{"path": "p.yaml"}]),
    "another name": folder(patches=[{"patch": fragment("bolts.example.com")}]),
    "another version": folder(patches=[{"patch": fragment(version="v1beta1")}]),
    "an operation fails": folder(**targeted(REMOVE_MODE, kind=CRD)),
    "no target": folder(patches=[{"patch": REMOVE_MODE}]),
    "a bad pattern": folder(**targeted(SHORT_NAME, name="(")),
    "a wrong type": folder(patches=[{"patch": fragment(spec={"versions": {"a": "b"}})}]),
    "patches is a map": folder(patches={"path": "p.yaml"}),
    "a cycle": folder(resources=["../top"], **targeted(SHORT_NAME, kind=CRD)) | overlay(),
}
