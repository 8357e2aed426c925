"""Makes "Try it out" work in the API's docs: an example for each route, and pickers for files."""

from collections.abc import Mapping
from typing import Any

from explorer.services.export import FORMAT_NAMES, export_format
from schemas.builtin.releases import DEFAULT_RELEASE, RELEASES

_CRD = """\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          size: {type: integer, default: 1}
"""
_WIDGET = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "one"}}
_MODELS = {"models.py": "from pydantic import BaseModel\n\nclass Widget(BaseModel):\n  size: int\n"}
_EDIT = {"line": 4, "column": 9, "end_line": 4, "end_column": 12, "text": "str"}
_SIDES = {"old": RELEASES[RELEASES.index(DEFAULT_RELEASE) - 1], "new": DEFAULT_RELEASE}
_BODIES = {
    "sources/": {"text": _CRD},
    "preview/": {"language": "python", "files": _MODELS, "group": "example.com"},
    "preview/fix/": {"files": _MODELS, "edits": [{"file": "models.py", **_EDIT}]},
    "review/": {"files": {"crd.yaml": _CRD}},
    "review/fix/": {"files": {"crd.yaml": _CRD}},
    "fields/": {"schema": _CRD, "type": "integer"},
    "explain/": {"schema": _CRD, "target": "Widget.size"},
    "check/": {"text": _CRD},
    "dry-run/": {"text": _WIDGET, "schema": _CRD},
    "merge/": {"base": _WIDGET, "patch": {"size": 2}, "engine": ["merge-patch"], "schema": _CRD},
    "diff/": {"old": _CRD, "new": _CRD.replace("default: 1", "maximum: 9")},
    **{f"exports/{name}/": {"schema": _CRD} for name in FORMAT_NAMES},
}
_QUERIES: dict[str, Mapping[str, object]] = {
    "sources/{name}/": {"name": "kubernetes"},
    "exports/jsonschema/{source}/{file}": {"source": "kubernetes", "file": "v1/pod_v1.json"},
    "explain/": {"target": "Pod.spec.containers"},
    "diff/": _SIDES,
    **{f"exports/{name}/": dict(export_format(name).example) for name in FORMAT_NAMES},
}
_FORM = "multipart/form-data"
_UPLOADS = {"type": "array", "items": {"type": "string", "format": "binary"}}


def add_examples(result: dict[str, Any], **_: object) -> dict[str, Any]:
    for path, operations in result["paths"].items():
        route = path.removeprefix("/api/v1/")
        for parameter in operations.get("get", {}).get("parameters", ()):
            if _takes_files(parameter["schema"]):
                parameter["schema"] = {"type": "string"}
            if example := _QUERIES.get(route, {}).get(parameter["name"]):
                parameter["example"] = example
        if "patch" in operations:
            renaming = operations["patch"]["requestBody"]["content"]["application/json"]
            renaming["example"] = {"new_name": "renamed"}
        if route in _BODIES:
            body = operations["post"]["requestBody"]
            given = body["content"]["application/json"]
            name = given["schema"]["$ref"].rpartition("/")[2]
            form = {"schema": _as_form(result["components"]["schemas"][name])}
            # The first is the one shown, and an import is mostly of files.
            first = {_FORM: form} if route == "sources/" else {}
            body["content"] = first | {
                "application/json": given | {"example": _BODIES[route]},
                _FORM: form,
            }
    return result


def _takes_files(schema: dict[str, Any]) -> bool:
    return _UPLOADS in schema.get("anyOf", ())


def _as_form(schema: dict[str, Any]) -> dict[str, Any]:
    """Swagger UI has a picker only for a plain list of files, and invents what has no example."""
    fields = {}
    for name, field in schema["properties"].items():
        if _takes_files(field):
            field = _UPLOADS | {"description": field.get("description", "")}
        blank: object = [] if field.get("type") == "array" else ""
        fields[name] = field if field.get("default") else field | {"example": blank}
    return schema | {"properties": fields}
