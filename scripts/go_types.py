"""Writes schemas/builtin/go_types.json from the Go modules' source. Needs the `go` command."""

import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from schemas.builtin.go_types import RELEASE, TABLE
from schemas.builtin.releases import packaged_definitions
from schemas.generators.declarations import (
    Basic,
    FieldDecl,
    Interface,
    ListOf,
    MapOf,
    MarkerComment,
    Named,
    Pointer,
    Struct,
    TypeDecl,
    TypeExpr,
)
from schemas.generators.go.file_trees import DiskTree
from schemas.generators.go.workspace import Workspace
from schemas.generators.library import Library, names_in
from schemas.generators.markers import Target, lookup
from schemas.json_types import mapping, text, value_at

VERSION = f"v0.{RELEASE.removeprefix('1.')}.0"
MODULES = ("k8s.io/api", "k8s.io/apimachinery", "k8s.io/apiextensions-apiserver")
_MACHINERY = "k8s.io/apimachinery/pkg"
_EXTENSIONS = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
# Taken whole, with every stable package of k8s.io/api.
PACKAGES = (
    f"{_MACHINERY}/apis/meta/v1",
    f"{_MACHINERY}/types",
    f"{_EXTENSIONS}/v1",
    f"{_EXTENSIONS}/v1beta1",
    # No longer served, but older operators still embed their types.
    "k8s.io/api/batch/v1beta1",
    "k8s.io/api/networking/v1beta1",
    "k8s.io/api/policy/v1beta1",
    "k8s.io/api/rbac/v1beta1",
)
# Taken with the types that they hold.
TYPES = {
    f"{_MACHINERY}/api/resource": "Quantity QuantityValue Format",
    f"{_MACHINERY}/apis/meta/v1/unstructured": "Unstructured UnstructuredList",
    f"{_MACHINERY}/labels": "Set Selector",
    f"{_MACHINERY}/runtime": "Object RawExtension TypeMeta Unknown",
    f"{_MACHINERY}/runtime/schema": "GroupKind GroupResource GroupVersion GroupVersionKind "
    "GroupVersionResource",
    f"{_MACHINERY}/selection": "Operator",
    f"{_MACHINERY}/util/intstr": "IntOrString",
    "encoding/json": "Number RawMessage",
    "io/fs": "FileMode",
    "log/slog": "Level",
    "math/big": "Float Int",
    "net": "HardwareAddr IP IPMask IPNet",
    "net/http": "Header",
    "net/netip": "Addr AddrPort Prefix",
    "net/url": "URL Values",
    "os": "FileMode",
    "regexp": "Regexp",
    "time": "Duration Month Time Weekday",
}
METHODS = {"MarshalJSON", "MarshalText", "DeepCopy", "DeepCopyInto"}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        TABLE.write_text(table_text(Path(folder)), encoding="utf-8")


def table_text(folder: Path) -> str:
    def go(*arguments: str) -> str:
        done = subprocess.run(["go", *arguments], cwd=folder, check=True, capture_output=True)
        return done.stdout.decode().strip()

    sources = {
        module: json.loads(go("mod", "download", "-json", f"{module}@{VERSION}"))["Dir"]
        for module in MODULES
    }
    standard = Path(go("env", "GOROOT"), "src")
    sources |= {path: str(standard / path) for path in TYPES if "." not in path}
    replacements = "".join(f'replace {path} => "{source}"\n' for path, source in sources.items())
    (folder / "go.mod").write_text(f"module table\n{replacements}")
    workspace = Workspace(DiskTree(relative_labels=False), ())

    api = Path(sources["k8s.io/api"])
    stable = [f"k8s.io/api/{path.relative_to(api).as_posix()}" for path in api.glob("*/v[0-9]")]
    wanted = [Named(path, name) for path, names in TYPES.items() for name in names.split()]
    among = workspace.modules.build_list(folder.as_posix())
    for path in (*PACKAGES, *stable, *TYPES):
        workspace.locate(path, among)
    for package in map(workspace.library.package, (*PACKAGES, *stable)):
        assert package
        wanted += [
            Named(package.path, name)
            for name in (*package.types, *package.unread)
            if name[0].isupper()
        ]
    return _as_lines(_records(wanted, workspace.library))


def _records(wanted: list[Named], library: Library) -> dict[str, dict[str, Any]]:
    records: dict[str, dict[str, Any]] = {}
    descriptions = _Descriptions()
    while wanted:
        named = wanted.pop()
        declaration = library.declaration(named)
        if declaration and named.name not in records.setdefault(named.package, {}):
            records[named.package][named.name] = _record(named, declaration, descriptions)
            expr = declaration.type
            # controller-gen does not look into a field with no tag, though Go promotes its methods.
            if isinstance(expr, Struct):
                expr = Struct(
                    tuple(f for f in expr.fields if f.json_name is not None or f.embedded)
                )
            wanted += names_in(expr)
    return records


def _as_lines(records: dict[str, dict[str, Any]]) -> str:
    """One type a line, so that a new release makes a readable diff."""
    packages = (
        f'"{path}":{{\n'
        + ",\n".join(
            f'"{name}":{json.dumps(types[name], separators=(",", ":"))}' for name in sorted(types)
        )
        + "\n}"
        for path, types in sorted(records.items())
    )
    return "{\n" + ",\n".join(packages) + "\n}\n"


def _record(named: Named, declaration: TypeDecl, descriptions: "_Descriptions") -> dict[str, Any]:
    host, *folders = named.package.split("/")
    definition = ".".join((*reversed(host.split(".")), *folders, named.name))
    record: dict[str, Any] = {
        "in": definition if definition in descriptions.definitions else None,
        "doc": descriptions.locate(declaration.doc, definition, None),
        "alias": declaration.alias or None,
        "markers": _markers(declaration.markers, "type"),
        "methods": sorted(declaration.methods & METHODS) or None,
    }
    if "+k8s:enum" in (record["markers"] or ()):
        record["constants"] = declaration.constants
    if isinstance(declaration.type, Struct):
        fields = declaration.type.fields
        record["fields"] = [_field(f, named.package, definition, descriptions) for f in fields]
    else:
        record["type"] = _spelling(declaration.type, named.package)
    return {key: value for key, value in record.items() if value is not None}


def _field(
    field: FieldDecl, path: str, definition: str, descriptions: "_Descriptions"
) -> dict[str, Any]:
    tag = None if field.json_name is None else ",".join((field.json_name, *field.json_options))
    record = {
        "name": field.name,
        "type": _spelling(field.type, path),
        "json": tag,
        "embedded": field.embedded or None,
        "markers": _markers(field.markers, "field"),
        "doc": field.json_name and descriptions.locate(field.doc, definition, field.json_name),
    }
    return {
        key: value
        for key, value in record.items()
        if value is not None and (key, value) != ("doc", "")
    }


def _markers(comments: tuple[MarkerComment, ...], target: Target) -> list[str] | None:
    return [comment.text for comment in comments if lookup(comment.text, target)] or None


def _spelling(expr: TypeExpr, path: str) -> str:
    match expr:
        case Basic(name):
            return name
        case Named(package, name):
            return f".{name}" if package == path else f"{package}.{name}"
        case Pointer(target):
            return f"*{_spelling(target, path)}"
        case ListOf(item, fixed):
            return ("[n]" if fixed else "[]") + _spelling(item, path)
        case MapOf(key, value):
            return f"map[{_spelling(key, path)}]{_spelling(value, path)}"
        case Interface():
            return "interface{}"
    return "?"


class _Descriptions:
    """Finds a doc comment among the OpenAPI descriptions, which have its words in other lines."""

    def __init__(self) -> None:
        self.definitions = packaged_definitions(RELEASE)
        self._words: dict[tuple[str, str | None], tuple[str, ...]] = {}
        for definition, schema in self.definitions.items():
            properties = mapping(value_at(schema, ["properties"]))
            for name, each in ((None, schema), *properties.items()):
                self._words[definition, name] = tuple(text(value_at(each, ["description"])).split())
        self._places = {words: place for place, words in reversed(self._words.items())}

    def locate(self, doc: str, definition: str, name: str | None) -> list[Any] | bool | None:
        words, own = tuple(doc.split()), self._words.get((definition, name))
        if not words:
            return None
        if words == own:
            return _layout(doc)
        if words in self._places:
            return [list(self._places[words]), *_layout(doc)]
        return True


def _layout(doc: str) -> list[int | str]:
    steps: list[int | str] = []
    pieces = re.split(r"(^\s+|\s+$|\s{2,}|[^\S ])", doc)
    for index, piece in enumerate(pieces):
        between_words = 0 < index < len(pieces) - 1 and pieces[index - 1] and pieces[index + 1]
        if piece.strip():
            steps.append(len(piece.split()))
        elif piece and not (piece == "\n" and between_words):
            steps.append(piece)
    return steps


if __name__ == "__main__":
    main()
