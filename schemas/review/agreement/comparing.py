"""Walks a model and one version of its CRD together, and dry-runs an object for each difference."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.lone_values import schema_problems
from schemas.documents import Document, Pointer
from schemas.extensions import PRESERVE
from schemas.findings import Code, Proof
from schemas.generators.builder.assumed_roots import STANDARD_FIELDS
from schemas.generators.codes import at
from schemas.generators.declarations import Span
from schemas.generators.python.shapes import ModelField, Shape, refusals
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text, value_at
from schemas.lint.proofs import NoExample
from schemas.lint.reviewed import ReviewedVersion, path_of
from schemas.linting import Place, Placed
from schemas.problems import LimitReached, shown
from schemas.review.agreement import codes
from schemas.review.agreement.trials import Trials
from schemas.review.agreement.values import (
    OF_EACH_TYPE,
    example_of,
    members_of,
    suspects,
)
from schemas.spelling import did_you_mean
from schemas.structural.node import Node
from schemas.structural.values import TYPE_NAMES
from schemas.words import first_few

# Dry runs for one reason at one field.
TRIES = 6


class _Site(NamedTuple):
    """A place in the CRD, and the field of the model that is read from it."""

    field: WrittenSchema
    # As `Class.field`.
    label: str
    span: Span | None
    # Whether what the model reads, and what it writes, is known down to here.
    reads: bool = True
    writes: bool = True


class Comparison:
    """Compares the shape of a whole object with a version's schema."""

    def __init__(
        self,
        shape: Shape,
        version: ReviewedVersion,
        document: Document,
        base: Pointer,
        samples: Sequence[JsonObject],
    ) -> None:
        self._shape = replace(shape, fields=list(map(_unless_standard, shape.fields)))
        self._version, self._document = version, document
        self._trials = Trials(self._shape, version, samples)
        entries = mappings(value_at(version.crd, ("spec", "versions")))
        self._base = (*base, "spec", "versions", entries.index(version.entry), "schema", SCHEMA_KEY)
        self._below = {(node.parent, node.steps): node for node in version.nodes}
        self._visited: set[tuple[WrittenSchema, Shape]] = set()
        self._found: list[Placed] = []

    def findings(self) -> list[Placed]:
        root = _Site(self._version.nodes[0], self._shape.name, self._shape.span)
        try:
            self._visit(self._shape, root)
        except (LimitReached, RecursionError) as limit:
            reason = limit if isinstance(limit, LimitReached) else "It nests too deeply."
            self._add(
                codes.NOT_COMPARED, f"The rest of {root.label} was not compared. {reason}", root
            )
        return self._found

    def _visit(self, shape: Shape, site: _Site) -> None:
        if site.reads and site.field.parent:
            with self._unless_unbuilt(site):
                self._try_values(shape, site)
        self._descend(shape, site)

    def _descend(self, shape: Shape, site: _Site) -> None:
        if (site.field, shape) in self._visited or not (site.reads or site.writes):
            return
        self._visited.add((site.field, shape))
        for reason, span in shape.doubts:
            place = site._replace(span=span or site.span)
            self._add(codes.NOT_COMPARED, f"{reason[0].upper()}{reason[1:]}.", place)
        reads, writes = not shape.reads_unknown, not shape.writes_unknown
        site = site._replace(reads=site.reads and reads, writes=site.writes and writes)
        for choice in shape.choices:
            self._descend(choice, site)
        with self._unless_unbuilt(site):
            if shape.form == "model":
                self._try_model(shape, site)
            elif site.writes and shape.form in ("any", "map") and not shape.choices:
                self._try_free_form(shape, site)
            if site.reads and shape.key:
                self._try_keys(shape.key, site)
        for each in shape.fields:
            for field in self._properties(site.field, (*each.read_as, each.written_as)):
                self._visit(each.shape, _site_of(each, shape, site)._replace(field=field))
        if shape.element:
            step = "items" if shape.form == "array" else "additionalProperties"
            named = self._properties(site.field, site.field.properties if shape.key else ())
            for field in filter(None, (self._below.get((site.field, (step,))), *named)):
                self._visit(shape.element, site._replace(field=field))

    def _properties(self, holder: WrittenSchema, keys: Iterable[str]) -> list[WrittenSchema]:
        found = (self._below.get((holder, ("properties", key))) for key in dict.fromkeys(keys))
        return [field for field in found if field and not field.header_of]

    def _try_model(self, model: Shape, site: _Site) -> None:
        node = Node(site.field.keywords)
        if node.types and "object" not in node.types:
            return
        is_open = site.field.keeps_unknown_fields or node.is_map
        undeclared = [x for x in model.fields if node.properties.keys().isdisjoint(x.read_as)]
        known = {key for each in model.fields for key in each.read_as}
        extra = [key for key in node.properties if key not in known]
        if site.writes and not is_open:
            written = [x for x in undeclared if x.written_as not in ("", *node.properties)]
            # What it needs, no object has and its validator names, comes from elsewhere.
            written = [x for x in written if not (x.is_required and model.supplied & {*x.read_as})]
            self._try_pruned(written, extra, model, site)
        if not site.reads:
            return
        for each in model.fields:
            if not (is_open and each in undeclared):
                self._try_absent(each, model, node, site)
        whole = site._replace(label=model.name, span=model.span or site.span)
        for key in extra if model.forbids_extra else ():
            self._try_extra(key, whole)
        if is_open and not (model.forbids_extra and self._try_extra("unknown", whole)):
            self._try_undeclared(undeclared, model, node, site)

    # Objects that the server stores and the model refuses

    def _try_values(self, shape: Shape, site: _Site) -> None:
        """Values that are wrong in themselves, and not for a field that they hold."""
        field, node = site.field, Node(site.field.keywords)
        limits = (key for each in members_of(shape) for key in each.limits)
        empty: dict[str, JsonValue] = {"array": [], "object": {}}
        current = empty.get(node.declared_type, "")
        # Building an object costs far more than judging a value, and most fields need none.
        if any(key.endswith(("Items", "Properties")) for key in limits) or (
            current != "" and _own_refusal(shape, current)
        ):
            current = self._trials.sample(field).value
        by_reason: dict[tuple[str, bool], list[JsonValue]] = {}
        for value in suspects(shape, node, current):
            if (reason := _own_refusal(shape, value)) and _is_valid(value, node):
                by_reason.setdefault((reason, value is None), []).append(value)
        tried = (self._trials.refused(field, values[:TRIES]) for values in by_reason.values())
        if found := list(filter(None, tried)):
            first, *others = found
            message = (
                f"The server stores {shown(first.value)} at {first.path}, and {site.label} "
                f"{first.refusal.reason}.{_also(shown(each.value) for each in others)}"
            )
            self._add(codes.MODEL_REFUSES, message, site, first.proof)

    def _try_absent(self, field: ModelField, model: Shape, node: Node, site: _Site) -> bool:
        is_supplied = any(x in node.required or x in node.with_defaults for x in field.read_as)
        if is_supplied or not (field.is_required and field.read_as):
            return False
        key, held = field.read_as[0], mapping(self._trials.sample(site.field).value)
        without = {name: value for name, value in held.items() if name not in field.read_as}
        found = self._trials.refused(site.field, [without], key)
        if found:
            own = _site_of(field, model, site)
            path = found.path if found.refusal.pointer[-1:] == (key,) else f"{key} in {found.path}"
            message = f"The server stores an object without {path}, which {own.label} requires."
            self._add(codes.MODEL_REFUSES, message, own, found.proof, key)
        return bool(found)

    def _try_extra(self, key: str, site: _Site) -> bool:
        if declared := self._below.get((site.field, ("properties", key))):
            if declared.header_of:
                return False
            found = self._trials.refused(declared, [self._trials.sample(declared).value])
        else:
            values = (self._trials.holding(site.field, key, each) for each in OF_EACH_TYPE)
            found = self._trials.refused(site.field, values, key)
        if found:
            message = f"The server stores {found.path}, and {site.label} {found.refusal.reason}."
            self._add(codes.MODEL_REFUSES, message, site, found.proof, key)
        return bool(found)

    def _try_undeclared(
        self, fields: list[ModelField], model: Shape, node: Node, site: _Site
    ) -> None:
        """The server checks none of these, so the first that shows it stands for them all."""
        if any(self._try_absent(each, model, node, site) for each in fields):
            return
        # Only the operator writes a status, and it writes the types that it reads.
        if site.field.pointer[:2] == ("properties", "status"):
            return
        for field in (each for each in fields if each.read_as):
            key, own = field.read_as[0], _site_of(field, model, site)
            wrong = (each for each in OF_EACH_TYPE if any(refusals(field.shape, each)))
            values = (self._trials.holding(site.field, key, each) for each in wrong)
            if found := self._trials.refused(site.field, values, key):
                message = (
                    f"The server stores {shown(mapping(found.value)[key])} at {found.path}, which "
                    f"the CRD does not declare, and {own.label} {found.refusal.reason}."
                )
                self._add(codes.MODEL_REFUSES, message, own, found.proof, key)
                return

    def _try_keys(self, key: Shape, site: _Site) -> None:
        if site.field.properties or not any(refusals(key, "key")):
            return
        values = self._below.get((site.field, ("additionalProperties",)))
        value = self._trials.sample(values).value if values else "example"
        if found := self._trials.refused(site.field, [{"key": value}], "key"):
            message = f"The server stores {found.path}, and {site.label} {found.refusal.reason}."
            self._add(codes.MODEL_REFUSES, message, site, found.proof)

    # Fields that the model writes and the server prunes

    def _try_pruned(
        self, fields: list[ModelField], unused: list[str], model: Shape, site: _Site
    ) -> None:
        # Those of another's type have no line of their own, and are one finding.
        foreign = [each for each in fields if each.span is None]
        for field in (*(each for each in fields if each.span), *foreign[:1]):
            key, value = field.written_as, example_of(field.shape, field.name)
            if proof := self._trials.pruned(site.field, model, key, value):
                also = "" if field.span else _also(each.written_as for each in foreign[1:])
                message = (
                    f"The server prunes {_joined(path_of(site.field), key)}, which "
                    f"{model.name}.{field.name} is written as.{also}{did_you_mean(key, unused)}"
                )
                self._add(codes.FIELD_PRUNED, message, _site_of(field, model, site), proof, key)

    def _try_free_form(self, shape: Shape, site: _Site) -> None:
        takes_any_value = site.field.keywords.get("additionalProperties") is True
        if not (site.field.is_emptied or takes_any_value):
            return
        element = shape.element or Shape()
        is_free = takes_any_value and element.form == "any" and not element.choices
        value = {"nested": "example"} if is_free else example_of(element)
        key = next(iter(mapping(example_of(shape))), "key")
        if proof := self._trials.pruned(site.field, shape, key, value):
            what = "empties the objects" if takes_any_value else "prunes all that is"
            message = (
                f"The server {what} in {path_of(site.field)}, which {site.label} is written as. "
                f"It needs {PRESERVE}."
            )
            self._add(codes.FIELD_PRUNED, message, site, proof)

    @contextmanager
    def _unless_unbuilt(self, site: _Site) -> Iterator[None]:
        try:
            yield
        except NoExample:
            message = f"No valid object could be built to try {site.label} on."
            self._add(codes.NOT_COMPARED, message, site)

    def _add(
        self, code: Code, message: str, site: _Site, proof: Proof | None = None, key: str = ""
    ) -> None:
        path, document = _joined(path_of(site.field), key), self._document
        if proof and document.text:
            declared = self._below.get((site.field, ("properties", key)), site.field)
            line = document.line_of(*self._base, *declared.pointer)
            proof = proof._replace(
                summary=f"{proof.summary} The schema is at {document.file}:{line}."
            )
        finding = replace(at(code, message, site.span, path), proof=proof)
        crd = self._version.crd
        name, kind = value_at(crd, ("metadata", "name")), value_at(crd, ("spec", "names", "kind"))
        self._found.append(
            Placed(finding, [Place(text(name), text(kind), self._version.name, path)])
        )


def _unless_standard(field: ModelField) -> ModelField:
    """The server gives every object these three, and checks them in its own way."""
    if set(STANDARD_FIELDS).isdisjoint(field.read_as):
        return field
    return field._replace(shape=Shape(), written_as="", is_required=False)


def _site_of(field: ModelField, model: Shape, holder: _Site) -> _Site:
    label = model.name if field.shape.name == model.name else f"{model.name}.{field.name}"
    reads, writes = holder.reads and bool(field.read_as), holder.writes and bool(field.written_as)
    return _Site(holder.field, label, field.span or holder.span, reads, writes)


def _own_refusal(shape: Shape, value: JsonValue) -> str:
    return next((each.reason for each in refusals(shape, value) if not each.pointer), "")


def _is_valid(value: JsonValue, node: Node) -> bool:
    """The server lets a list pass for a string that has a format, which no CRD can prevent."""
    if value is None:
        return node.nullable
    name = TYPE_NAMES[type(value)]
    is_declared = name in node.types or (name == "integer" and "number" in node.types)
    return (is_declared or not node.types) and not schema_problems(value, node.keywords)


def _also(others: Iterable[str]) -> str:
    return f" So it is with {listed}." if (listed := first_few(others)) else ""


def _joined(path: str, key: str) -> str:
    return path if not key else key if path in ("", ".") else f"{path}.{key}"
