"""The types of the kubernetes client, lightkube and cloudcoil, as Kubernetes' own schemas.

They come from the table of Go types, which has the defaults and list keys that a CRD needs.
"""

import re
from functools import cache

from schemas.builtin.go_types import table
from schemas.extensions import INT_OR_STRING, PRESERVE
from schemas.generators.builder.flatten import Flattener
from schemas.generators.builder.go_schemas import GoSchemas
from schemas.generators.builder.known_types import EXTENSIONS, MACHINERY, META
from schemas.generators.builder.raw_schema import Linker
from schemas.generators.builder.result import Build
from schemas.generators.declarations import Basic, FieldDecl, Named
from schemas.generators.go.bundled import bundled_package
from schemas.generators.library import Library
from schemas.generators.markers import MarkerReader
from schemas.generators.options import PreviewOptions
from schemas.generators.python.type_schema import Property, TypeSchema
from schemas.json_types import JsonObject, mapping, names, text

_OF_CLIENT = re.compile(r"([A-Z][a-z]+)?V(\d+(?:(?:alpha|beta)\d+)?)([A-Z]\w+)")
_SHARED = (META, f"{MACHINERY}/api/resource", f"{MACHINERY}/util/intstr", f"{MACHINERY}/runtime")


def kubernetes_type(parts: tuple[str, ...]) -> Named | None:
    """The Go type behind a dotted name, such as `kubernetes.client.V1PodSpec`."""
    match parts:
        case ("kubernetes" | "kubernetes_asyncio", *_, name) if found := _OF_CLIENT.fullmatch(name):
            return _find(found[3], (found[1] or "").lower(), f"v{found[2]}")
        case ("lightkube", "models" | "resources", module, name):
            group, _, version = module.partition("_")
            return _find(name, group, version)
        case ("cloudcoil", "models", "kubernetes", group, version, name):
            return _find(name, group, version)
        case ("cloudcoil", "apimachinery", name):
            return _find(name, "meta", "")
    return None


def _find(name: str, group: str, version: str) -> Named | None:
    """The client names a group only where two have a type of that name."""
    versioned = [path for path in table() if path.startswith(("k8s.io/api/", EXTENSIONS))]
    own = [x for x in versioned if x.endswith(f"/{group or 'core'}/{version}")]
    others = [] if group else [x for x in versioned if x.endswith(f"/{version}")]
    paths = (path for path in (*own, *_SHARED, *others) if name in table()[path])
    return next((Named(path, name) for path in paths), None)


@cache
def schema_of(named: Named) -> TypeSchema:
    # The libraries write a template's labels, which a bare `metadata` would lose.
    options = PreviewOptions(embedded_metadata=True)
    build = Build(Library([], bundled_package), options, MarkerReader(options.release))
    linked = Linker(GoSchemas(build, []).of_name, build.cycles).type(named, None)
    return _as_type_schema(Flattener(options, []).flatten(linked, None)["."].schema)


def _as_type_schema(schema: JsonObject) -> TypeSchema:
    keywords = dict(schema)
    if not keywords.keys() & {"type", INT_OR_STRING}:
        # Where a type holds itself.
        keywords[PRESERVE] = True
    if "properties" in keywords:
        required = names(keywords.pop("required", None))
        members = tuple(
            Property(
                FieldDecl(key, Basic("string"), key, doc=text(mapping(each).get("description"))),
                _as_type_schema(mapping(each)),
                key in required,
            )
            for key, each in mapping(keywords.pop("properties")).items()
        )
        return TypeSchema(keywords, properties=members)
    for key in ("items", "additionalProperties"):
        if isinstance(keywords.get(key), dict):
            element = _as_type_schema(mapping(keywords.pop(key)))
            return TypeSchema(keywords, element)
    return TypeSchema(keywords)
