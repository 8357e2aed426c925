"""A version of a CRD as `review` gives it to a rule, with the source that it was made from."""

from functools import cached_property
from typing import NamedTuple, Protocol

from schemas import paths
from schemas.apiserver.crd.written_schema import WrittenSchema, schema_path
from schemas.apiserver.release import Release
from schemas.findings import Fix
from schemas.json_types import JsonObject, names, text, value_at
from schemas.lint.declared import Declared
from schemas.lint.program import Program
from schemas.lint.runner import CrdVersion, LintProblem

_ELEMENTS = dict(paths.ELEMENTS)


class Location(NamedTuple):
    """Where a problem is written."""

    file: str | None
    line: int | None
    column: int | None


class Origin(Protocol):
    """The Go, Python or YAML that one version of a CRD is written in."""

    def declared(self, field: WrittenSchema) -> Declared | None: ...

    def is_own(self, field: WrittenSchema) -> bool:
        """False inside other people's types."""

    def is_convertible(self) -> bool:
        """Whether the kind has code to convert it, whose webhook a patch adds to the CRD."""

    def identity(self, problem: LintProblem) -> object:
        """Equal for the problems of one declaration, and None inside other people's types."""

    def locate(self, problem: LintProblem) -> Location: ...

    def fixes(self, problem: LintProblem) -> list[Fix]: ...


class ReviewedVersion(CrdVersion):
    """A version, with its CRD and its declarations."""

    wants_fixes = True

    def __init__(
        self,
        crd: JsonObject,
        index: int,
        nodes: list[WrittenSchema],
        release: Release,
        origin: Origin,
        program: Program,
    ) -> None:
        super().__init__(crd, index, nodes, release)
        self.crd, self.origin, self.program = crd, origin, program
        self.name = text(self.entry.get("name"))
        self.has_status = value_at(self.entry, ("subresources", "status")) is not None

    def declared(self, field: WrittenSchema) -> Declared | None:
        """None in a plain CRD, and at the root."""
        return self.origin.declared(field)

    def is_own(self, field: WrittenSchema) -> bool:
        return self.origin.is_own(field)

    def is_meant_empty(self, field: WrittenSchema) -> bool:
        held = declared.type if (declared := self.declared(field)) else None
        return held is not None and held.form == "struct" and not held.fields

    def children(self, field: WrittenSchema) -> dict[str, WrittenSchema]:
        """Those of `fields` directly below one, by their names, or by `[]` or `{}`."""
        return self._children.get(field, {})

    def child(self, field: WrittenSchema, name: str) -> WrittenSchema | None:
        return self.children(field).get(name)

    @cached_property
    def _children(self) -> dict[WrittenSchema | None, dict[str, WrittenSchema]]:
        children: dict[WrittenSchema | None, dict[str, WrittenSchema]] = {}
        for field in self.fields[1:]:
            children.setdefault(field.parent, {})[step_to(field)] = field
        return children


def name_of(field: WrittenSchema) -> str:
    """A property's name. Empty for items, a map's values and the root."""
    return str(field.steps[1]) if field.steps[:1] == ("properties",) else ""


def step_to(field: WrittenSchema) -> str:
    """The last step of a field's path: its name, `[]` or `{}`."""
    return _ELEMENTS.get(str(field.steps[0]), name_of(field)) if field.steps else ""


def path_of(field: WrittenSchema) -> str:
    return schema_path(field.pointer)


def is_required(field: WrittenSchema) -> bool:
    required = field.parent.keywords.get("required") if field.parent else None
    return required is not None and name_of(field) in names(required)


def is_in_status(field: WrittenSchema) -> bool:
    """Whether a field is the object's status, or inside it."""
    while field.parent and field.parent.parent:
        field = field.parent
    return name_of(field) == "status"
