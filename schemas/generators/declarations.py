"""What the Go and Python readers make of source code, and all that the CRD builder sees of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from schemas.json_types import JsonObject

Language = Literal["go", "python"]
# The `doc` of a bundled declaration that has a comment whose text is not to be had. It overrides
# other descriptions as that text would. No source can spell it, since it is not valid Unicode.
UNKNOWN_DOC = "\udc00"


class Span(NamedTuple):
    """A stretch of source. Positions count characters from 1; the end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


class MarkerComment(NamedTuple):
    """A `+marker` comment, not yet parsed. `text` starts with the plus sign."""

    text: str
    span: Span | None = None


@dataclass(frozen=True, slots=True)
class Basic:
    """A predeclared Go type, such as `string`, `int32` or `bool`."""

    name: str


class Named(NamedTuple):
    """A declared type. `package` is a `Package.path`."""

    package: str
    name: str


@dataclass(frozen=True, slots=True)
class Pointer:
    target: "TypeExpr"


@dataclass(frozen=True, slots=True)
class ListOf:
    item: "TypeExpr"
    # A Go array, which has a length, and not a slice.
    fixed: bool = False


@dataclass(frozen=True, slots=True)
class MapOf:
    key: "TypeExpr"
    value: "TypeExpr"


@dataclass(frozen=True, slots=True)
class Struct:
    fields: "tuple[FieldDecl, ...]"


@dataclass(frozen=True, slots=True)
class Interface:
    """`interface{}`, `any` or any other interface, spelt as in the source."""

    spelling: str


@dataclass(frozen=True, slots=True)
class Constrained:
    """The schema of `base` (or an empty one) with `keywords` laid over it, as Python types need."""

    keywords: JsonObject
    base: "TypeExpr | None" = None


@dataclass(frozen=True, slots=True)
class Unsupported:
    """A type that no schema can be made for."""

    spelling: str
    reason: str


TypeExpr = Basic | Named | Pointer | ListOf | MapOf | Struct | Interface | Constrained | Unsupported


class FieldDecl(NamedTuple):
    name: str
    type: TypeExpr
    # None where a Go field has no json tag; empty where the tag gives no name.
    json_name: str | None
    # The json tag's options. `omitempty` makes a field optional.
    json_options: tuple[str, ...] = ()
    embedded: bool = False
    doc: str = ""
    markers: tuple[MarkerComment, ...] = ()
    span: Span | None = None
    type_span: Span | None = None
    # A Go field's whole tag, without its quotes; the span includes them.
    tag: str = ""
    tag_span: Span | None = None
    # A Go comment as releases before 0.16 take it, with its TODO lines and all after `---`.
    whole_doc: str = ""


class TypeDecl(NamedTuple):
    name: str
    type: TypeExpr
    alias: bool = False
    doc: str = ""
    markers: tuple[MarkerComment, ...] = ()
    span: Span | None = None
    type_span: Span | None = None
    # The names of the methods declared on the type or on a pointer to it.
    methods: frozenset[str] = frozenset()
    # The string constants declared with the type.
    constants: tuple[str, ...] = ()
    whole_doc: str = ""

    @property
    def fields(self) -> tuple[FieldDecl, ...]:
        return self.type.fields if isinstance(self.type, Struct) else ()


class Import(NamedTuple):
    path: str
    # None where the import gives the package no name of its own.
    alias: str | None
    span: Span


class SourceFile(NamedTuple):
    """The head of a Go file, which a fix needs in order to add an import."""

    package_span: Span | None
    imports: tuple[Import, ...]
    # Each whole `import` declaration.
    import_spans: tuple[Span, ...]


class Stated(NamedTuple):
    """What Python says of a kind other than by markers, each part as the CRD has it."""

    names: JsonObject
    scope: str = ""
    # The subresources and columns of the version.
    version: JsonObject | None = None
    # Where a library makes the CRD: its schemas of apiVersion, kind and metadata, if it has any.
    # `names` and `version` are then whole.
    head: JsonObject | None = None


@dataclass(slots=True, eq=False, repr=False)
class Package:
    """A Go package or a Python module."""

    path: str
    name: str
    types: dict[str, TypeDecl] = field(default_factory=dict)
    markers: list[MarkerComment] = field(default_factory=list)
    language: Language = "go"
    # Only in "project" packages do spans point into the user's own source.
    origin: Literal["project", "dependency", "bundled"] = "project"
    # The oldest Go that may build it, as the user's go.mod says. Empty if that is unknown.
    go_release: tuple[int, ...] = ()
    files: dict[str, SourceFile] = field(default_factory=dict)
    # Types from files beside the ones asked for: they can be referred to, but make no kind.
    borrowed: set[str] = field(default_factory=set)
    # The Python types that are kinds, and where there are none, those to make kinds around.
    kinds: set[str] = field(default_factory=set)
    specs: set[str] = field(default_factory=set)
    # The kinds that Python names and has only a spec for. They are not among `types`.
    named_kinds: list[TypeDecl] = field(default_factory=list)
    # By kind.
    stated: dict[str, Stated] = field(default_factory=dict)
    # A dependency has hundreds of types and a schema needs few, so each is read when asked for.
    unread: dict[str, Callable[[], TypeDecl]] = field(default_factory=dict)

    def declares(self, name: str) -> bool:
        return name in self.types or name in self.unread

    def find(self, name: str) -> TypeDecl | None:
        if name not in self.types and name in self.unread:
            self.types[name] = self.unread[name]()
        return self.types.get(name)
