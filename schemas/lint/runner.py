"""Runs the lint rules of `check` and `preview`: what a rule is given, and what it gives back."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.crd.written_schema import WrittenSchema, schema_path
from schemas.apiserver.release import Release
from schemas.documents import Pointer
from schemas.findings import Code
from schemas.json_types import JsonObject, JsonValue, mapping, text, value_at
from schemas.lint.selection import everyday_rules
from schemas.problems import Problem
from schemas.records import record

if TYPE_CHECKING:
    from schemas.lint.changes import LintFix
    from schemas.lint.proofs import Prove

# "harm" leaves out the matters of style.
Selection = Literal["none", "harm", "all"]


class Replacement(NamedTuple):
    """A fix in the CRD's own terms, which `preview` turns into an edit of the marker."""

    # To stand in place of the value that the problem points at.
    value: JsonValue
    # Whether the keyword also moves from a list to its items.
    on_items: bool = False
    # Whether it leaves every stored object valid and unchanged.
    is_safe: bool = False


@record(slots=True)
class LintProblem(Problem):
    """A problem that a lint rule found. Its pointer starts at the CRD."""

    fix: Replacement | None = None
    # The rest is for `review`. The field is None for a problem outside the schema.
    field: WrittenSchema | None = dataclasses.field(default=None, compare=False)
    fixes: "tuple[LintFix, ...]" = dataclasses.field(default=(), compare=False)
    prove: "Prove | None" = dataclasses.field(default=None, compare=False)


class CrdVersion:
    """One version of a CRD. Its values have the right types, but the server may yet refuse it."""

    # Only a review reads a problem's `fixes`.
    wants_fixes = False

    def __init__(
        self, crd: JsonObject, index: int, nodes: list[WrittenSchema], release: Release
    ) -> None:
        self.release = release
        self.pointer: Pointer = ("spec", "versions", index)
        # The version's entry in `spec.versions`.
        self.entry = mapping(value_at(crd, self.pointer))
        self.root, self.nodes = nodes[0], nodes
        # The root and every field, item and map value below it, in the order written. What is
        # inside allOf and the like, or a resource's apiVersion, kind and metadata, is left out.
        self.fields = [node for node in nodes if not (node.in_junctor or node.header_of)]
        self._by_type: dict[str, list[WrittenSchema]] = {}
        for node in self.fields:
            self._by_type.setdefault(text(node.keywords.get("type")), []).append(node)

    def of_type(self, name: str) -> list[WrittenSchema]:
        """Those of `fields` that have a type, such as "array"."""
        return self._by_type.get(name, [])

    def is_meant_empty(self, field: WrittenSchema) -> bool:
        """Whether the source is known to give an object no fields, as Go's `struct{}` does."""
        return False

    def field_problem(
        self,
        code: Code,
        message: str,
        field: WrittenSchema,
        *steps: str | int,
        fix: Replacement | None = None,
        fixes: "Iterable[LintFix]" = (),
        prove: "Prove | None" = None,
    ) -> LintProblem:
        """A problem with a field, or with the keyword of it that `steps` lead to."""
        inner = field.pointer
        pointer = (*self.pointer, "schema", SCHEMA_KEY, *inner, *steps)
        return LintProblem(
            code,
            message,
            pointer,
            path=schema_path(inner),
            fix=fix,
            field=field,
            fixes=tuple(fixes),
            prove=prove,
        )

    def problem(
        self,
        code: Code,
        message: str,
        *steps: str | int,
        fix: Replacement | None = None,
        fixes: "Iterable[LintFix]" = (),
        prove: "Prove | None" = None,
    ) -> LintProblem:
        """A problem outside the schema, at the part of `entry` that `steps` lead to."""
        return LintProblem(
            code, message, (*self.pointer, *steps), fix=fix, fixes=tuple(fixes), prove=prove
        )


def by_pruning(field: WrittenSchema, fields: JsonObject) -> "Prove":
    """Proves a problem with an object that loses these fields of `field`, or what is in them."""
    return lambda prover: prover.pruning(field, fields)


def by_refusal(field: WrittenSchema, *value: JsonValue) -> "Prove":
    """Proves a problem with an object that is refused for a field, with `value` there if given."""
    return lambda prover: prover.refusal(field, *value)


def lint_crd(
    crd: JsonObject, schemas: dict[int, list[WrittenSchema]], selection: Selection, release: Release
) -> Iterator[LintProblem]:
    """Runs the selected rules on each version of a decoded CRD, given its schemas by its index."""
    for index, nodes in schemas.items() if selection != "none" else ():
        version = CrdVersion(crd, index, nodes, release)
        for check in _checks(with_style=selection == "all"):
            yield from check(version)


@cache
def _checks(with_style: bool) -> list[Callable[[CrdVersion], Iterable[LintProblem]]]:
    modules = everyday_rules()
    return [each.check for each in modules if with_style or not getattr(each, "IS_STYLE", False)]
