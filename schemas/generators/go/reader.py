"""The files of one Go package to its declarations."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from tree_sitter import Node

from schemas import limits
from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators import declarations as decl
from schemas.generators.declarations import FieldDecl, MarkerComment, Package, TypeDecl, TypeExpr
from schemas.generators.go.comments import CommentsAbove, comments_above, description, markers_in
from schemas.generators.go.names import FileScope, Imports
from schemas.generators.go.syntax import GoFile, child, parts
from schemas.generators.go.tags import literal_value, tag_value
from schemas.generators.markers import lookup

# The markers of a dependency's package that change a schema.
_OF_PACKAGE = re.compile(rb"\+kubebuilder:(skip|validation:Optional)")
_REASONS = {
    "generic_type": "controller-gen does not support generic types",
    "parenthesized_type": "controller-gen does not support a type in parentheses",
}


def read_package(package: Package, files: Sequence[GoFile], others: Imports) -> list[Finding]:
    """Fills in `package` from files that have no syntax errors."""
    index = _PackageIndex(files)
    findings: list[Finding] = []
    for file in files:
        head = package.files[file.label] = _head(file)
        scope = FileScope(package.path, index.type_names, head.imports, others)
        findings += _FileReader(file, package, scope, index).read()
    return findings


def _head(file: GoFile) -> decl.SourceFile:
    clause, imports, spans = None, [], []
    for node in parts(file.root):
        if node.type == "package_clause":
            clause = file.span(node)
        elif node.type == "import_declaration":
            spans.append(file.span(node))
            specs = parts(node)
            for spec in parts(specs[0]) if specs[0].type == "import_spec_list" else specs:
                alias = spec.child_by_field_name("name")
                path = literal_value(file.text(child(spec, "path")))
                imports.append(decl.Import(path, alias and file.text(alias), file.span(spec)))
    return decl.SourceFile(clause, tuple(imports), tuple(spans))


class _PackageIndex:
    """What a type's declaration needs from the whole package."""

    def __init__(self, files: Sequence[GoFile]) -> None:
        self.type_names: set[str] = set()
        self.methods: dict[str, set[str]] = defaultdict(set)
        self.constants: dict[str, list[str]] = defaultdict(list)
        for file in files:
            for node in parts(file.root):
                if node.type == "type_declaration":
                    self.type_names.update(file.text(child(s, "name")) for s in parts(node))
                elif node.type == "method_declaration":
                    self._add_method(file, node)
                elif node.type == "const_declaration":
                    self._add_constants(file, node)

    def _add_method(self, file: GoFile, node: Node) -> None:
        name = file.text(child(node, "name"))
        if name in ("MarshalJSON", "MarshalText") and not _returns_bytes_and_error(file, node):
            return
        for receiver in parts(child(node, "receiver")):
            owner = file.text(child(receiver, "type")).strip("*() ").partition("[")[0]
            self.methods[owner].add(name)

    def _add_constants(self, file: GoFile, node: Node) -> None:
        for spec in parts(node):
            owner, values = spec.child_by_field_name("type"), spec.child_by_field_name("value")
            if owner and values:
                literals = [each for each in parts(values) if each.type.endswith("string_literal")]
                self.constants[file.text(owner)] += map(literal_value, map(file.text, literals))


def _opening(declaration: Node) -> Node | None:
    return next((each for each in declaration.children if each.type == "("), None)


def _is_for_package(marker: MarkerComment) -> bool:
    return bool(lookup(marker.text, "package")) and not lookup(marker.text, "type")


def _returns_bytes_and_error(file: GoFile, method: Node) -> bool:
    result = method.child_by_field_name("result")
    if result is None or result.type != "parameter_list" or parts(child(method, "parameters")):
        return False
    returned = [file.text(child(each, "type")).replace("uint8", "byte") for each in parts(result)]
    return returned == ["[]byte", "error"]


class _FileReader:
    def __init__(
        self, file: GoFile, package: Package, scope: FileScope, index: _PackageIndex
    ) -> None:
        self._file, self._package, self._scope, self._index = file, package, scope, index

    def read(self) -> Iterator[Finding]:
        if self._package.origin != "project" and not _OF_PACKAGE.search(self._file.source):
            self._defer(parts(self._file.root), None)
            return
        file, free, node = self._file, self._package.markers, None
        for node, above in self._commented(parts(file.root), None):
            free += markers_in(file, above.further)
            opening = _opening(node)
            if node.type == "type_declaration" and opening is None:
                yield from self._add_type(parts(node)[0], above)
            else:
                free += markers_in(file, above.nearest)
                if node.type == "package_clause":
                    free += markers_in(file, above.doc)
                elif node.type == "type_declaration" and opening:
                    for spec, above_spec in self._commented(parts(node), opening):
                        yield from self._add_type(spec, above_spec)
        last = comments_above(file, node, len(file.source))
        free += markers_in(file, last.further + last.nearest + last.doc)

    def _defer(self, nodes: list[Node], previous: Node | None) -> None:
        """Notes where a dependency's types are. Even their comments wait until one is used."""
        for node in nodes:
            is_declaration = node.type == "type_declaration"
            if is_declaration and (opening := _opening(node)):
                self._defer(parts(node), opening)
            elif is_declaration or node.type in ("type_spec", "type_alias"):
                spec = parts(node)[0] if is_declaration else node
                name = self._file.text(child(spec, "name"))
                self._package.unread[name] = partial(self._deferred, spec, previous, node)
            previous = node

    def _deferred(self, spec: Node, previous: Node | None, node: Node) -> TypeDecl:
        above = comments_above(self._file, previous, node.start_byte)
        nearest = [m for m in markers_in(self._file, above.nearest) if not _is_for_package(m)]
        return self._declaration(spec, above, nearest + markers_in(self._file, above.doc))

    def _add_type(self, spec: Node, above: CommentsAbove) -> Iterator[Finding]:
        file, types = self._file, self._package.types
        name = file.text(child(spec, "name"))
        markers: list[MarkerComment] = []
        for marker in markers_in(file, above.nearest):
            (self._package.markers if _is_for_package(marker) else markers).append(marker)
        # A fragment has no package clause for its package's markers to stand above.
        is_fragment = self._package.files[file.label].package_span is None
        for marker in markers_in(file, above.doc):
            lifted = is_fragment and marker.text.startswith(("+groupName", "+versionName"))
            (self._package.markers if lifted else markers).append(marker)
        if self._package.origin != "project":
            self._package.unread[name] = partial(self._declaration, spec, above, markers)
        elif name not in types:
            types[name] = self._declaration(spec, above, markers)
        elif (first := types[name].span) and name != "_":
            message = f"{name} is declared in {first.file} at line {first.line} too."
            yield codes.at(codes.DECLARED_TWICE, message, file.span(spec))

    def _declaration(
        self, spec: Node, above: CommentsAbove, markers: list[MarkerComment]
    ) -> TypeDecl:
        file = self._file
        name, definition = file.text(child(spec, "name")), child(spec, "type")
        doc = description(above.doc)
        return TypeDecl(
            name,
            self._type(definition),
            alias=spec.type == "type_alias",
            doc=doc.text,
            markers=tuple(markers),
            span=file.span(spec),
            type_span=file.span(definition),
            methods=frozenset(self._index.methods.get(name, ())),
            constants=tuple(self._index.constants.get(name, ())),
            whole_doc=doc.whole,
        )

    def _commented(
        self, nodes: list[Node], previous: Node | None
    ) -> Iterator[tuple[Node, CommentsAbove]]:
        for node in nodes:
            yield node, comments_above(self._file, previous, node.start_byte)
            previous = node

    def _type(self, node: Node, depth: int = 0) -> TypeExpr:
        file, depth = self._file, depth + 1
        if depth > limits.NESTING // 2:
            return decl.Unsupported("...", f"it nests more than {limits.NESTING // 2} deep")
        match node.type:
            case "type_identifier":
                return self._scope.plain(file.text(node))
            case "qualified_type":
                qualifier, name = file.text(child(node, "package")), file.text(child(node, "name"))
                return self._scope.qualified(qualifier, name, file.span(node))
            case "pointer_type":
                return decl.Pointer(self._type(parts(node)[0], depth))
            case "slice_type" | "array_type":
                item = self._type(child(node, "element"), depth)
                return decl.ListOf(item, fixed=node.type == "array_type")
            case "map_type":
                key, value = child(node, "key"), child(node, "value")
                return decl.MapOf(self._type(key, depth), self._type(value, depth))
            case "struct_type":
                body = parts(node)[0]
                members = self._commented(parts(body), body.child(0))
                return decl.Struct(tuple(f for each in members for f in self._fields(*each, depth)))
        spelling = " ".join(file.text(node).split())
        if node.type == "interface_type":
            return decl.Interface(spelling)
        return decl.Unsupported(spelling, _REASONS.get(node.type, "JSON has no such type"))

    def _fields(self, node: Node, above: CommentsAbove, depth: int) -> list[FieldDecl]:
        file, written = self._file, child(node, "type")
        expr, type_span = self._type(written, depth), file.span(written)
        names = [file.text(each) for each in node.children_by_field_name("name")]
        embedded = not names
        if embedded:
            names = [file.text(written).partition("[")[0].rpartition(".")[2]]
            if node.start_byte != written.start_byte:
                expr = decl.Pointer(expr)
                type_span = file.span_between(node.start_byte, written.end_byte)
        tag_node = node.child_by_field_name("tag")
        tag = literal_value(file.text(tag_node)) if tag_node else ""
        json_tag = tag_value(tag, "json")
        json_name, *options = [None] if json_tag is None else json_tag.split(",")
        doc, markers = description(above.doc), markers_in(file, above.nearest + above.doc)
        return [
            FieldDecl(
                name,
                expr,
                json_name,
                tuple(map(str, options)),
                embedded,
                doc=doc.text,
                markers=tuple(markers),
                span=file.span(node),
                type_span=type_span,
                tag=tag,
                tag_span=tag_node and file.span(tag_node),
                whole_doc=doc.whole,
            )
            for name in names
        ]
