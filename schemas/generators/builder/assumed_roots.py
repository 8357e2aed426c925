"""Assumes kinds for source that declares none, around the types that nothing else holds."""

import re
from collections.abc import Callable
from functools import cache

from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators import declarations as decl
from schemas.generators.builder.known_types import OBJECT_META, TYPE_META
from schemas.generators.builder.result import Build, Root
from schemas.generators.declarations import FieldDecl, Named, Package, Struct, TypeDecl
from schemas.generators.library import Library, names_in
from schemas.generators.type_graph import left_out_findings, outermost, reachable

STANDARD_FIELDS = ("apiVersion", "kind", "metadata")
# The markers that describe a CRD and not a schema, which a spec lends to the root made from it.
CRD_MARKER = re.compile(
    r"\+kubebuilder:(resource|subresource|printcolumn|selectablefield|metadata|\w+version)\b"
)
_METADATA_FIELDS = (
    FieldDecl("TypeMeta", TYPE_META, "", embedded=True),
    FieldDecl("ObjectMeta", OBJECT_META, "metadata", ("omitempty",), True),
)
STATUS_MARKER = decl.MarkerComment("+kubebuilder:subresource:status")
Found = tuple[Package, TypeDecl]


def assumed_roots(declared: list[Found], result: Build) -> list[Found]:
    # Python's reader has chosen already.
    chosen = [(p, d) for p, d in declared if d.name in p.specs]
    roots = []
    for package, declaration in chosen or _go_choice(declared, result.library):
        is_whole = package.language == "go" and _has_shape_of_kind(declaration)
        root, message = (_completed if is_whole else _root_around)(declaration, package)
        result.report(codes.ASSUMED_ROOT, message, declaration.span)
        roots.append((package, root))
    return roots


def kind_around(spec: str) -> str:
    name = (spec.removesuffix("Spec") or spec).replace("_", "")
    return name[:1].upper() + name[1:]


def go_types_left_out(roots: list[Root], declared: list[Found], library: Library) -> list[Finding]:
    """The structs beside a kind that look meant for JSON, and that are in no CRD."""
    homes = {root.package.path for root in roots if root.package.language == "go"}
    mentioned = (named for root in roots for named in names_in(root.declaration.type))
    used = reachable(mentioned, _references(library))
    kinds = {root.declaration.span for root in roots}
    return left_out_findings(
        (each.name, each.span)
        for package, each in declared
        if package.path in homes and each.span and each.span not in kinds
        if _is_tagged(each) and not _is_list(each) and Named(package.path, each.name) not in used
    )


def _go_choice(declared: list[Found], library: Library) -> list[Found]:
    structs = {
        Named(package.path, each.name): (package, each)
        for package, each in declared
        if package.language == "go" and isinstance(each.type, Struct) and not _is_list(each)
    }
    is_one_package = len({named.package for named in structs}) == 1
    likely = [n for n, (_, d) in structs.items() if is_spec(n.name) or _has_shape_of_kind(d)]
    if not (likely or is_one_package):
        return []
    types = [
        named
        for named, (package, each) in structs.items()
        if is_spec(named.name)
        or _is_tagged(each)
        # With methods and no tags, it is more likely a controller than its data.
        or (is_one_package and not each.methods)
        if not _is_status(named.name, package)
    ]
    likely = list(filter(set(types).__contains__, likely))
    chosen = outermost(types or list(structs), likely, _references(library))
    return [structs[each] for each in chosen]


def _references(library: Library) -> Callable[[Named], list[Named]]:
    own = {package.path for package in library.loaded() if package.origin == "project"}

    @cache
    def references(named: Named) -> list[Named]:
        declaration = library.declaration(named) if named.package in own else None
        return names_in(declaration.type) if declaration else []

    return references


def is_spec(name: str) -> bool:
    return name.endswith("Spec") and name != "Spec"


def _is_status(name: str, package: Package) -> bool:
    kind = name.removesuffix("Status")
    return kind != name and (kind in package.types or f"{kind}Spec" in package.types)


def _is_tagged(declaration: TypeDecl) -> bool:
    return any(field.tag for field in declaration.fields)


def _is_list(declaration: TypeDecl) -> bool:
    names = {field.name for field in declaration.fields} - {"TypeMeta", "ListMeta", "Metadata"}
    return declaration.name.endswith("List") and names == {"Items"}


def _own_fields(declaration: TypeDecl) -> tuple[FieldDecl, ...]:
    return tuple(
        field
        for field in declaration.fields
        if field.json_name not in STANDARD_FIELDS and field.type not in (TYPE_META, OBJECT_META)
    )


def _has_shape_of_kind(declaration: TypeDecl) -> bool:
    """A spec, with nothing else or with another of the fields that kinds have."""
    own = _own_fields(declaration)
    names = {field.json_name or field.name.lower() for field in own}
    has_head = len(own) < len(declaration.fields)
    is_shaped = "spec" in names and (has_head or "status" in names or len(names) == 1)
    return is_shaped and not is_spec(declaration.name)


def _completed(declaration: TypeDecl, package: Package) -> tuple[TypeDecl, str]:
    fields, name = _own_fields(declaration), declaration.name
    spec = package.types.get(f"{name}Spec")
    markers = [*(_crd_markers(spec) if spec else ()), *declaration.markers]
    markers += [STATUS_MARKER] if any(field.json_name == "status" for field in fields) else []
    message = (
        f"{name} does not embed both metav1.TypeMeta and metav1.ObjectMeta, as controller-gen "
        "needs. It is previewed as if it did."
    )
    whole = Struct(fields + _METADATA_FIELDS)
    return declaration._replace(type=whole, markers=tuple(markers)), message


def _crd_markers(spec: TypeDecl) -> list[decl.MarkerComment]:
    return [marker for marker in spec.markers if CRD_MARKER.match(marker.text)]


def _root_around(spec: TypeDecl, package: Package) -> tuple[TypeDecl, str]:
    kind = kind_around(spec.name)
    status = package.types.get(f"{kind}Status")
    if not is_spec(spec.name) and Named(package.path, f"{kind}Status") in names_in(spec.type):
        status = None
    fields = tuple(
        FieldDecl(key.title(), Named(package.path, each.name), key, ("omitempty",), span=each.span)
        for key, each in (("spec", spec), ("status", status))
        if each
    )
    markers, reason = _crd_markers(spec), "No root type was found"
    if package.language == "go":
        fields += _METADATA_FIELDS
        if kind in package.types:
            reason = f"{kind} does not embed both metav1.TypeMeta and metav1.ObjectMeta"
    message = f"{reason}, so the kind {kind} was assumed, with {spec.name} as its spec"
    if status:
        markers.append(STATUS_MARKER)
        message += f" and {status.name} as its status subresource"
    return TypeDecl(kind, Struct(fields), markers=tuple(markers), span=spec.span), f"{message}."
