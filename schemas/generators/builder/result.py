"""The result of a build: the CRDs, and the source behind each part of them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from schemas.findings import Code, Finding
from schemas.generators.codes import at
from schemas.generators.declarations import FieldDecl, Named, Package, Span, TypeDecl
from schemas.generators.library import Library
from schemas.generators.markers import IgnoredMarker, MarkerReader
from schemas.generators.options import PreviewOptions
from schemas.json_types import JsonObject


class Member(NamedTuple):
    """A field, with the type and the package that declare it."""

    field: FieldDecl
    owner: TypeDecl
    package: Package


class Site(NamedTuple):
    """One path of a finished schema, with the field and the source position that made it."""

    schema: JsonObject
    # The field that made it, which for `ports[]` is that of `ports`. None at the root.
    member: Member | None
    # The nearest place in the user's own source.
    span: Span | None


class Root(NamedTuple):
    """A type that makes one version of a kind."""

    group: str
    version: str
    package: Package
    declaration: TypeDecl
    # Made up around a type that is no root, and so not in the source.
    assumed: bool = False


@dataclass(slots=True, eq=False)
class Cycle:
    """Types that hold themselves. The schema is cut where `member` refers back to `types[0]`."""

    types: tuple[Named, ...]
    member: Member | None
    # The first place where it is cut.
    path: str | None = None
    schema: JsonObject | None = None


@dataclass(slots=True, eq=False, repr=False)
class Build:
    """The CRDs, with all that was found on the way to them."""

    library: Library
    options: PreviewOptions
    markers: MarkerReader
    # The user's own packages that were read.
    packages: list[Package] = field(default_factory=list)
    roots: list[Root] = field(default_factory=list)
    crds: list[JsonObject] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # By CRD name, version and schema path; the root is at ".".
    sites: dict[str, dict[str, dict[str, Site]]] = field(default_factory=dict)
    cycles: list[Cycle] = field(default_factory=list)
    ignored_markers: list[IgnoredMarker] = field(default_factory=list)
    # For a finding about a part of a schema, the names of the CRDs that have that part.
    affected_crds: dict[Finding, set[str]] = field(default_factory=dict)

    def report(self, code: Code, message: str, span: Span | None, path: str | None = None) -> None:
        self.findings.append(at(code, message, span, path))
