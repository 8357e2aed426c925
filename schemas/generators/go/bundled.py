"""Kubernetes' own Go packages as declarations, from the bundled table."""

from functools import cache, partial
from typing import Any

from schemas.builtin.go_types import description, table
from schemas.generators import declarations as decl
from schemas.generators.declarations import FieldDecl, MarkerComment, Named, TypeDecl, TypeExpr


def is_bundled(path: str) -> bool:
    return path in table()


def bundled_package(path: str) -> decl.Package | None:
    """Shared between previews: do not change it."""
    return _package(path) if is_bundled(path) else None


@cache
def _package(path: str) -> decl.Package:
    package = decl.Package(path, path.rpartition("/")[2], origin="bundled")
    for name, record in table()[path].items():
        package.unread[name] = partial(_declaration, name, record, path)
    return package


def _declaration(name: str, record: dict[str, Any], path: str) -> TypeDecl:
    if "fields" in record:
        fields = tuple(_field(each, record.get("in"), path) for each in record["fields"])
        expr: TypeExpr = decl.Struct(fields)
    else:
        expr = _type(record["type"], path)
    doc = _doc(record, record.get("in"), None)
    return TypeDecl(
        name,
        expr,
        alias=record.get("alias", False),
        doc=doc,
        whole_doc=_whole(doc),
        markers=tuple(map(MarkerComment, record.get("markers", ()))),
        methods=frozenset(record.get("methods", ())),
        constants=tuple(record.get("constants", ())),
    )


def _field(record: dict[str, Any], definition: str | None, path: str) -> FieldDecl:
    json_name, *options = record["json"].split(",") if "json" in record else [None]
    doc = _doc(record, definition, json_name)
    return FieldDecl(
        record["name"],
        _type(record["type"], path),
        json_name,
        tuple(map(str, options)),
        embedded=record.get("embedded", False),
        doc=doc,
        whole_doc=_whole(doc),
        markers=tuple(map(MarkerComment, record.get("markers", ()))),
    )


def _doc(record: dict[str, Any], definition: str | None, name: str | None) -> str:
    if record.get("doc") is True:
        return decl.UNKNOWN_DOC
    return description(record["doc"], definition, name) if "doc" in record else ""


def _whole(doc: str) -> str:
    """The definitions lack a comment's TODO lines and all after `---`, so this does too."""
    return doc.replace("\n\n", "\n\n\n")


@cache
def _type(spelling: str, path: str) -> TypeExpr:
    if spelling.startswith("*"):
        return decl.Pointer(_type(spelling[1:], path))
    if spelling.startswith(("[]", "[n]")):
        return decl.ListOf(_type(spelling.partition("]")[2], path), fixed=spelling[1] == "n")
    if spelling.startswith("map["):
        key, _, value = spelling[4:].partition("]")
        return decl.MapOf(_type(key, path), _type(value, path))
    if spelling == "interface{}":
        return decl.Interface(spelling)
    if spelling == "?":
        return decl.Unsupported("a type that is not data", "JSON has no such type")
    package, dot, name = spelling.rpartition(".")
    return Named(package or path, name) if dot else decl.Basic(name)
