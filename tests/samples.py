"""Small schemas of our own, and shorthand for loading them."""

import io
import json
import tarfile
import zipfile

from schemas.documents import write_yaml
from schemas.index.fields import index_kind
from schemas.loaders import InputFile, load

PRESERVE = {"x-kubernetes-preserve-unknown-fields": True}
STRING = {"type": "string"}

WIDGET = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: widgets.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets, singular: widget, shortNames: [wd]}
  versions:
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: Use v1.
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              size: {type: string}
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: A Widget turns ports into café tables.
        type: object
        properties:
          spec:
            type: object
            required: [size]
            x-kubernetes-validations:
            - {rule: self.size <= 9, message: too large}
            properties:
              size: {type: integer, minimum: 1, default: 3, description: How many tables.}
              mode: {type: string, enum: [fast, slow]}
              values:
                description: Passed to the chart.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              extra: {type: object, additionalProperties: true}
              tags: {type: array, items: {type: string}}
              args: {type: array, items: {type: string}, x-kubernetes-list-type: atomic}
              ports:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [port, protocol]
                items:
                  type: object
                  required: [port, protocol]
                  properties:
                    port: {x-kubernetes-int-or-string: true}
                    protocol: {type: string}
                    settings: {type: object, x-kubernetes-preserve-unknown-fields: true}
              manifests:
                type: array
                items:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
"""


def obj(**properties):
    return {"type": "object", "properties": properties}


def crd(kind="Gadget", group="example.com", **properties):
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": obj(**properties)}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": kind, "plural": plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }


def crd_yaml(kind="Gadget", **properties):
    return write_yaml(crd(kind, **properties))


def ref(name):
    return {"$ref": f"#/definitions/{name}"}


def of_kind(name, schema, group="example.com"):
    named = [{"group": group, "version": "v1", "kind": name}]
    return schema | {"x-kubernetes-group-version-kind": named}


def as_bytes(content):
    if isinstance(content, bytes):
        return content
    return (content if isinstance(content, str) else json.dumps(content, indent=1)).encode()


def inputs(files):
    return [InputFile.of(name, as_bytes(content)) for name, content in files.items()]


def loaded(content, name="input.yaml"):
    return load(inputs({name: content}))


def rows(kind):
    return {field.path: field.to_json() for field in index_kind(kind)[0]}


def codes(findings):
    return [each["code"] if isinstance(each, dict) else each.code.name for each in findings]


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return buffer.getvalue()


def tarred(files, links=()):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(as_bytes(content))
            archive.addfile(member, io.BytesIO(as_bytes(content)))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, str(target)
            archive.addfile(member)
    return buffer.getvalue()
