"""Collects the types that have been read into one package for each Python module."""

import re
from dataclasses import replace
from itertools import count

from schemas.generators.builder.roots import VERSION_NAME
from schemas.generators.declarations import Basic, MarkerComment, Named, Package, TypeDecl
from schemas.generators.python.defaults import with_marker_keywords
from schemas.generators.python.scopes import Project
from schemas.generators.python.source import PythonFile
from schemas.generators.python.type_schema import TypeSchema, type_expression

_SHARED = re.compile(
    r"\+(groupName|versionName|kubebuilder:validation:Optional|kubebuilder:skip)\b"
)


class Packages:
    def __init__(self, project: Project) -> None:
        self.by_path: dict[str, Package] = {}
        self._of_kubernetes: dict[Named, TypeSchema] = {}
        found = {source: each.package_markers() for source, each in project.comments.items()}
        self._marked = {source: markers for source, markers in found.items() if markers}

    def package(self, source: PythonFile, group: str = "", version: str = "") -> Package:
        """A kind that states its apiVersion gets a package to itself. Markers still come first."""
        path = f"{source.file} ({group}/{version})" if group or version else source.file
        if path not in self.by_path:
            parts = source.module or ("main",)
            name = next((x for x in reversed(parts) if VERSION_NAME.fullmatch(x)), parts[-1])
            stated = [f"+groupName={group}"] * bool(group)
            stated += [f"+versionName={version}"] * bool(version)
            markers = list(self._marked.get(source, []))
            for marker in [*map(MarkerComment, stated), *self._inherited(source)]:
                if all(_name(marker) != _name(other) for other in markers):
                    markers.append(marker)
            package = self.by_path[path] = Package(path, name, markers=markers, language="python")
            package.origin = "project" if source.is_given else "dependency"
        return self.by_path[path]

    def of_kubernetes(self, named: Named, schema: TypeSchema) -> TypeSchema:
        """A use of one of Kubernetes' own types, in which nothing is the user's to mend."""
        if named not in self._of_kubernetes:
            path = f"{named.package} (Python)"
            fresh = Package(path, path, language="python", origin="dependency")
            declaration = TypeDecl(named.name, Basic("string"))
            package = self.by_path.setdefault(path, fresh)
            self._of_kubernetes[named] = self.add(package, declaration, schema)
        return self._of_kubernetes[named]

    def add(
        self, package: Package, declaration: TypeDecl, schema: TypeSchema, is_kind: bool = False
    ) -> TypeSchema:
        """Declares a type, under a name that is free, and gives the schema of a use of it."""
        # The builder would take an enum named FooStatus for the status of Foo.
        first = 2 if declaration.name.endswith("Status") and schema.type != "object" else 1
        names = (f"{declaration.name}{'' if n == 1 else n}" for n in count(first))
        # A kind that another holds is declared twice, and as a kind it must keep its name.
        reserved = () if is_kind else package.kinds
        name = next(each for each in names if each not in package.types and each not in reserved)
        package.types[name] = declaration._replace(name=name, type=type_expression(schema))
        use = replace(schema, declared=(Named(package.path, name), schema))
        return with_marker_keywords(use, declaration.markers, "type")

    def _inherited(self, source: PythonFile) -> list[MarkerComment]:
        """The package markers of `__init__.py` files above, or of one other file in the folder."""
        above = [
            other
            for other in self._marked
            if other.is_package and source.folder[: len(other.folder)] == other.folder
        ]
        above.sort(key=lambda other: -len(other.folder))
        markers = [each for other in above for each in self._marked[other]]
        beside = [
            [each for each in self._marked[other] if _name(each) in ("+groupName", "+versionName")]
            for other in self._marked
            if other.folder == source.folder and not other.is_package
        ]
        if len(beside := [each for each in beside if each]) == 1:
            markers += beside[0]
        if not source.is_package and VERSION_NAME.fullmatch(source.module[-1]):
            markers = [each for each in markers if _name(each) != "+versionName"]
        return [each for each in markers if _SHARED.match(each.text)]


def _name(marker: MarkerComment) -> str:
    return marker.text.partition("=")[0]
