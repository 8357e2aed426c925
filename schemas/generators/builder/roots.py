"""Which types are kinds, and in which group and version, assuming what the source leaves out."""

import re
from collections.abc import Iterator

from schemas.generators import codes
from schemas.generators.builder.assumed_roots import Found, assumed_roots, go_types_left_out
from schemas.generators.builder.known_types import OBJECT_META, TYPE_META
from schemas.generators.builder.result import Build, Root
from schemas.generators.declarations import Constrained, Package, Struct, TypeDecl
from schemas.generators.library import names_in

DEFAULT_GROUP, DEFAULT_VERSION = "example.com", "v1"
VERSION_NAME = re.compile(r"v\d+((alpha|beta)\d+)?")
_ROOT_MARKER = re.compile(r"\+kubebuilder:object:root(:?=true)?")


def find_roots(packages: list[Package], result: Build) -> list[Root]:
    read = result.markers.read
    packages = [p for p in packages if "kubebuilder:skip" not in read(p.markers, "package")]
    declared = [(p, d) for p in packages for d in p.types.values() if d.name not in p.borrowed]
    found = [(p, d) for p, d in declared if _is_root(p, d)]
    named = [(p, d) for p in packages for d in p.named_kinds]
    assumed = not (found or named)
    if assumed or any(p.specs for p in packages):
        named += assumed_roots(declared, result)
    versions: dict[str, tuple[str, str]] = {}
    for package, declaration in (*found, *named):
        if package.path not in versions:
            versions[package.path] = _group_version(package, declaration, result)
    roots = [Root(*versions[p.path], p, d) for p, d in found]
    roots += [Root(*versions[p.path], p, d, assumed=True) for p, d in named]
    if not assumed:
        roots += _versions_by_name(roots, declared, versions, result)
    result.findings += go_types_left_out(roots, declared, result.library)
    return roots


def _versions_by_name(
    roots: list[Root], declared: list[Found], versions: dict[str, tuple[str, str]], result: Build
) -> Iterator[Root]:
    """A type that only shares a kind's name and group is a version of it, as `type A v1.A` is."""
    kinds = {(root.group, root.declaration.name) for root in roots}
    taken = {id(root.declaration) for root in roots}
    for package, declaration in declared:
        if package.language == "go" and id(declaration) not in taken:
            group, version = versions.get(package.path) or _marked(package, result)
            if group and (group, declaration.name) in kinds:
                yield Root(group, version or package.name, package, declaration)
            elif _is_meant_as_root(declaration):
                message = (
                    f"{declaration.name} makes no CRD, as it does not itself embed both "
                    "metav1.TypeMeta and metav1.ObjectMeta."
                )
                result.report(codes.NOT_A_KIND, message, declaration.span)


def _is_root(package: Package, declaration: TypeDecl) -> bool:
    expr = declaration.type
    while isinstance(expr, Constrained) and expr.base:
        expr = expr.base
    if package.language == "python":
        return declaration.name in package.kinds and isinstance(expr, Struct)
    return {TYPE_META, OBJECT_META} <= {f.type for f in declaration.fields if f.embedded}


def _is_meant_as_root(declaration: TypeDecl) -> bool:
    """Lists and configuration files are roots for deep copy too, but have no spec or ObjectMeta."""
    if not any(_ROOT_MARKER.fullmatch(m.text) for m in declaration.markers):
        return False
    return any(f.json_name == "spec" or OBJECT_META in names_in(f.type) for f in declaration.fields)


def _marked(package: Package, result: Build) -> tuple[str | None, str | None]:
    markers = result.markers.read(package.markers, "package")
    group, version = (markers.get(name) for name in ("groupName", "versionName"))
    return (group[0].value if group else None, version[0].value if version else None)


def _group_version(package: Package, root: TypeDecl, result: Build) -> tuple[str, str]:
    marked_group, version = _marked(package, result)
    chosen_group, _, chosen_version = (result.options.group or "").partition("/")
    named_for_version = VERSION_NAME.fullmatch(package.name) or (
        marked_group is not None and package.language == "go" and package.name
    )
    version = chosen_version or version or (package.name if named_for_version else DEFAULT_VERSION)
    group = chosen_group or marked_group
    if group is None:
        group = DEFAULT_GROUP
        message = f"No +groupName marker was found, so {group}/{version} was assumed."
        result.report(codes.ASSUMED_GROUP, message, root.span)
    elif marked_group not in (None, group):
        message = f"The group {group} was asked for, in place of the source's {marked_group}."
        result.report(codes.ASSUMED_GROUP, message, root.span)
    return group, version
