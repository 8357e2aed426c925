"""The packages of an export and the named types in them, in no particular language."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from schemas.embedded_types.copies import Copy
from schemas.embedded_types.recognising import recognise
from schemas.findings import InputError
from schemas.generators.builder.flatten import MAX_DEPTH
from schemas.json_types import mapping
from schemas.models_from_crds import codes
from schemas.models_from_crds.crds import Crd
from schemas.models_from_crds.shapes import SCALARS, Shape, Shapes, TooDeep, Use
from schemas.structural.node import Node

# Markers above a field or a type reach it and its items, and nothing further inside.
Place = Literal["field", "items", "inside"]
# The files of types that are not one kind's own.
Common = Literal["kubernetes", "shared"]
_FORMATS_OF_TYPES = {"integer": ("int32", "int64"), "string": ("date-time", "byte")}


class Holder(NamedTuple):
    """A field that has a type, as its value or inside its lists and maps."""

    owner: NamedType
    field: str
    is_element: bool


@dataclass(eq=False)
class NamedType:
    """A type to declare."""

    shape: Shape
    # What its comment must give to the uses that have no comment of their own. None if all have.
    description: str | None
    name: str = ""
    holders: list[Holder] = field(default_factory=list)
    # The named types that it mentions.
    held: dict[NamedType, None] = field(default_factory=dict)
    # The type of Kubernetes that it is a copy of.
    copy: Copy | None = None


@dataclass(eq=False)
class Model:
    """One version of a kind."""

    crd: Crd
    version: str
    type: NamedType
    # All that it needs, each before those that it holds.
    types: list[NamedType] = field(default_factory=list)


@dataclass(eq=False)
class Package:
    """The types of one version of one group."""

    group: str
    version: str
    models: list[Model] = field(default_factory=list)
    # The shapes that the language's own library has a type for.
    imports: dict[Shape, Copy] = field(default_factory=dict)
    by_use: dict[tuple[Use, Place], NamedType] = field(default_factory=dict)

    def files(self) -> Iterator[tuple[Model | Common, list[NamedType]]]:
        """The copies of Kubernetes' types, those that kinds share, and then each kind's own."""
        users = Counter(named for model in self.models for named in model.types)
        copies = _with_held([each for each in users if each.copy])
        if copies:
            yield "kubernetes", [each for each in users if each in copies]
        if shared := [each for each, count in users.items() if count > 1 and each not in copies]:
            yield "shared", shared
        for model in self.models:
            yield model, [each for each in model.types if users[each] == 1 and each not in copies]


def _with_held(types: list[NamedType]) -> dict[NamedType, None]:
    """The types and all that they need, each before those that it holds."""
    found: dict[NamedType, None] = {}
    pending = types[::-1]
    while pending:
        if (each := pending.pop()) not in found:
            found[each] = None
            pending += reversed(each.held)
    return found


def element_place(holder: Shape, has_markers: bool) -> Place:
    """Where a list's items or a map's values stand."""
    return "items" if has_markers and holder.form == "list" else "inside"


def plan(crds: Sequence[Crd], is_imported: Callable[[Shape, Copy], bool]) -> list[Package]:
    """The packages, whose types are yet to be named. Raises `InputError` for too deep a schema."""
    shapes, copies = Shapes(), dict[Shape, Copy | None]()
    planners: dict[tuple[str, str], _Planner] = {}
    for crd in crds:
        for version, entry in crd.versions.items():
            try:
                root = shapes.root(mapping(entry["schema"]))
            except TooDeep:
                message = f"No models can be made: {crd.kind} nests more than {MAX_DEPTH} deep."
                raise InputError(crd.finding(codes.UNUSABLE_CRD, message)) from None
            fresh = _Planner(Package(crd.group, version), copies, is_imported)
            planners.setdefault((crd.group, version), fresh).add(crd, root)
    return [planner.finished() for _, planner in sorted(planners.items())]


class _Planner:
    def __init__(
        self,
        package: Package,
        copies: dict[Shape, Copy | None],
        is_imported: Callable[[Shape, Copy], bool],
    ) -> None:
        self._package = package
        self._copies = copies
        self._is_imported = is_imported
        # A shape has one type for each description that it must give.
        self._types: dict[Shape, dict[str | None, NamedType]] = {}

    def add(self, crd: Crd, root: Use) -> None:
        kind = NamedType(root.shape, root.description)
        self._package.models.append(Model(crd, self._package.version, kind))
        self._fill(kind, None)

    def finished(self) -> Package:
        for model in self._package.models:
            model.types = list(_with_held([model.type]))
        return self._package

    def _fill(self, named: NamedType, holder: Holder | None) -> None:
        shape, below = named.shape, named.copy.below if named.copy else {}
        for name, use in shape.fields.items():
            known = below[name][1] if name in below else None
            self._visit(use, "field", Holder(named, name, False), known)
        if shape.element and holder:
            inner = Holder(named, holder.field, True)
            self._visit(shape.element, element_place(shape, True), inner, None)

    def _visit(self, use: Use, place: Place, holder: Holder, known: Copy | None) -> None:
        shape = use.shape
        copy = self._copy(shape, holder.field, known)
        if copy and shape not in self._types and self._is_imported(shape, copy):
            self._package.imports[shape] = copy
        elif _needs_name(use, place):
            named, is_new = self._type(use, place)
            named.holders.append(holder)
            holder.owner.held[named] = None
            named.copy = copy
            if is_new:
                self._fill(named, holder)
        elif shape.element:
            inner = element_place(shape, place == "field")
            self._visit(shape.element, inner, holder._replace(is_element=True), known)

    def _copy(self, shape: Shape, name: str, known: Copy | None) -> Copy | None:
        if not shape.fields:
            return None
        # Within a copy, a type is known that could not be told by itself.
        if known or shape not in self._copies:
            recognised = self._copies.get(shape) or known
            self._copies[shape] = recognised or recognise(Node(shape.written), name)
        return self._copies[shape]

    def _type(self, use: Use, place: Place) -> tuple[NamedType, bool]:
        """The use's type, and whether it is the first use of that."""
        if known := self._package.by_use.get((use, place)):
            return known, False
        variants = self._types.setdefault(use.shape, {})
        count = len(variants)
        if place == "field" and use.description:
            named = next(iter(variants.values()), None) or variants.setdefault(
                None, NamedType(use.shape, None)
            )
        elif use.description in variants:
            named = variants[use.description]
        else:
            named = variants.pop(None) if None in variants else NamedType(use.shape, None)
            named.description = use.description
            variants[use.description] = named
        self._package.by_use[use, place] = named
        return named, len(variants) > count


def _needs_name(use: Use, place: Place) -> bool:
    form, keywords = use.shape.form, use.shape.keywords
    if form in ("struct", "enum"):
        return True
    if place == "field" or not (form in SCALARS or use.shape.element):
        return False
    if use.description or form == "number":
        return True
    is_plain_format = keywords.get("format") in _FORMATS_OF_TYPES.get(form, ())
    has_constraints = len(keywords) > 1 + is_plain_format
    return has_constraints and not (place == "items" and form in SCALARS)
