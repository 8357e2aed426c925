"""Walks a model and one version of its CRD together, and dry-runs an object for each difference."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.lone_values import schema_problems
from schemas.documents import Document, Pointer
from schemas.findings import Code, Proof
from schemas.generators.builder.assumed_roots import STANDARD_FIELDS
from schemas.generators.codes import at
from schemas.generators.declarations import Span
from schemas.generators.python.shapes import ModelField, Refusal, Shape, refusals
from schemas.json_types import JsonValue, mapping, mappings, text, value_at
from schemas.lint.proofs import NoExample, Sample
from schemas.lint.reviewed import ReviewedVersion, path_of
from schemas.linting import Place, Placed
from schemas.linting.prover import DryRunProver
from schemas.problems import LimitReached, object_path, shown
from schemas.review.agreement import codes
from schemas.review.agreement.values import (
    OF_EACH_TYPE,
    completed,
    example_of,
    members_of,
    suspects,
)
from schemas.spelling import did_you_mean
from schemas.structural.node import Node
from schemas.structural.values import TYPE_NAMES
from schemas.words import first_few

# For one version of a kind, and for one reason at one field.
DRY_RUNS, TRIES = 5_000, 4


class _Site(NamedTuple):
    """A place in the CRD, and the field of the model that is read from it."""

    field: WrittenSchema
    # As `Class.field`.
    label: str
    span: Span | None
    # Whether what the model reads, and what it writes, is known down to here.
    reads: bool = True
    writes: bool = True


class _Shown(NamedTuple):
    """A stored object that the model refuses."""

    refusal: Refusal
    value: JsonValue
    proof: Proof


class Comparison:
    """Compares the shape of a whole object with a version's schema."""

    def __init__(
        self, shape: Shape, version: ReviewedVersion, document: Document, base: Pointer
    ) -> None:
        self._shape = replace(shape, fields=list(map(_unless_standard, shape.fields)))
        self._version, self._prover, self._document = version, DryRunProver(version), document
        entries = mappings(value_at(version.crd, ("spec", "versions")))
        self._base = (*base, "spec", "versions", entries.index(version.entry), "schema", SCHEMA_KEY)
        self._below = {(node.parent, node.steps): node for node in version.nodes}
        self._samples: dict[WrittenSchema, Sample] = {}
        self._visited: set[tuple[WrittenSchema, Shape]] = set()
        self._dry_runs = 0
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
            elif shape.form in ("any", "map") and not shape.choices:
                self._try_free_form(shape, site)
        for each in shape.fields:
            keys = (*each.read_as, each.written_as)
            for field in dict.fromkeys(
                self._below.get((site.field, ("properties", x))) for x in keys
            ):
                if field and not field.header_of:
                    self._visit(each.shape, _site_of(each, shape, site)._replace(field=field))
        if shape.element:
            step = "items" if shape.form == "array" else "additionalProperties"
            named = (self._below[site.field, ("properties", x)] for x in site.field.properties)
            inner = [
                self._below.get((site.field, (step,))),
                *(named if shape.form == "map" else ()),
            ]
            for field in filter(None, inner):
                self._visit(shape.element, site._replace(field=field))

    # Objects that the server stores and the model refuses

    def _try_values(self, shape: Shape, site: _Site) -> None:
        """Values that are wrong in themselves, and not for a field that they hold."""
        schema, node = site.field.keywords, Node(site.field.keywords)
        is_sized = any(key.endswith(("Items", "Properties")) for key in _limits_of(shape))
        empty: dict[str, JsonValue] = {"array": [], "object": {}}
        current = self._sample(site).value if is_sized else empty.get(node.declared_type, "")
        by_reason: dict[str, list[JsonValue]] = {}
        for value in suspects(shape, node, current):
            own = next((each for each in refusals(shape, value) if not each.pointer), None)
            is_empty = isinstance(value, dict | list) and not value
            if (
                own
                and _is_declared(value, node)
                and (is_empty or not schema_problems(value, schema))
            ):
                by_reason.setdefault(f"{own.reason}{value is None}", []).append(value)
        found = [
            x
            for values in by_reason.values()
            if (x := self._refused(site, self._or_sample(values, site)))
        ]
        if found:
            first, *others = found
            also = f" So it is with {first_few(shown(x.value) for x in others)}." if others else ""
            path, reason = object_path(first.refusal.pointer), first.refusal.reason
            message = (
                f"The server stores {shown(first.value)} at {path}, and {site.label} {reason}."
            )
            self._add(codes.MODEL_REFUSES, message + also, site, first.proof)

    def _or_sample(self, values: list[JsonValue], site: _Site) -> Iterator[JsonValue]:
        """An empty list or object may lack what the CRD requires, which its own sample has."""
        yield from values[: TRIES - 1]
        if any(isinstance(each, list | dict) for each in values):
            yield self._sample(site).value

    def _try_model(self, model: Shape, site: _Site) -> None:
        node = Node(site.field.keywords)
        if node.types and "object" not in node.types:
            return
        is_open = site.field.keeps_unknown_fields or node.is_map
        undeclared = [x for x in model.fields if node.properties.keys().isdisjoint(x.read_as)]
        if site.writes and not is_open:
            self._try_pruned([x for x in undeclared if x.written_as], model, site)
        if not site.reads:
            return
        for each in model.fields:
            if not (is_open and each in undeclared):
                self._try_absent(each, model, node, site)
        known = {key for each in model.fields for key in each.read_as}
        extra = [
            x
            for x in node.properties
            if x not in known and (site.field.parent or x not in STANDARD_FIELDS)
        ]
        whole = site._replace(label=model.name, span=model.span or site.span)
        for key in extra if model.forbids_extra else ():
            self._try_extra(key, whole)
        if is_open and not (model.forbids_extra and self._try_extra("unknown", whole)):
            self._try_undeclared(undeclared, model, node, site)

    def _try_absent(self, field: ModelField, model: Shape, node: Node, site: _Site) -> bool:
        is_supplied = any(x in node.required or x in node.with_defaults for x in field.read_as)
        if is_supplied or not (field.is_required and field.read_as):
            return False
        held = mapping(self._sample(site).value)
        without = {key: value for key, value in held.items() if key not in field.read_as}
        if found := self._refused(site, [without], field.read_as[0], is_absent=True):
            own, path = _site_of(field, model, site), object_path(found.refusal.pointer)
            message = f"The server stores an object without {path}, which {own.label} requires."
            if found.refusal.pointer[-1:] != field.read_as[:1]:
                return False
            self._add(codes.MODEL_REFUSES, message, own, found.proof, field.read_as[0])
        return bool(found)

    def _try_extra(self, key: str, site: _Site) -> bool:
        if field := self._below.get((site.field, ("properties", key))):
            sample = self._sample(site._replace(field=field))
            found = self._refused(site._replace(field=field), [sample.value])
        else:
            values = (mapping(self._sample(site).value) | {key: each} for each in OF_EACH_TYPE)
            found = self._refused(site, values, key)
        if found:
            path = object_path(found.refusal.pointer)
            message = f"The server stores {path}, and {site.label} {found.refusal.reason}."
            self._add(codes.MODEL_REFUSES, message, site, found.proof, key)
        return bool(found)

    def _try_undeclared(
        self, fields: list[ModelField], model: Shape, node: Node, site: _Site
    ) -> None:
        """The server checks none of these, so the first that shows it stands for them all."""
        if any(self._try_absent(each, model, node, site) for each in fields):
            return
        # Only the operator writes a status, and it writes the types that it reads.
        for field in fields if site.field.pointer[:2] != ("properties", "status") else ():
            wrong = [x for x in OF_EACH_TYPE if any(refusals(field.shape, x)) and field.read_as]
            key = field.read_as[0] if wrong else ""
            values = (mapping(self._sample(site).value) | {key: each} for each in wrong)
            if found := self._refused(site, values, key):
                own, path = _site_of(field, model, site), object_path(found.refusal.pointer)
                message = (
                    f"The server stores {shown(mapping(found.value)[key])} at {path}, which the "
                    f"CRD does not declare, and {own.label} {found.refusal.reason}."
                )
                self._add(codes.MODEL_REFUSES, message, own, found.proof, key)
                return

    def _refused(
        self, site: _Site, values: Iterable[JsonValue], key: str = "", is_absent: bool = False
    ) -> _Shown | None:
        """The first value at the site that is stored, and refused for itself or for its `key`."""
        for value in islice(values, TRIES + len(OF_EACH_TYPE)):
            sample = self._sample(site)
            target = (*sample.at, key) if key else sample.at
            self._count()
            written = self._prover.write(
                sample.with_value(value), at=sample.at if is_absent else target
            )
            if not written.is_accepted or written.pruned:
                continue
            before = set(refusals(self._shape, sample.object))
            for each in refusals(self._shape, written.stored):
                # A union is refused as a whole, for whatever is wrong inside it.
                is_above = each not in before and target[: len(each.pointer)] == each.pointer
                if each.pointer == target or is_above:
                    summary = f"It is stored, and the model refuses {object_path(each.pointer)}."
                    return _Shown(each, value, written.proof(summary))
        return None

    # Fields that the model writes and the server prunes

    def _try_pruned(self, fields: list[ModelField], model: Shape, site: _Site) -> None:
        fields = [each for each in fields if each.written_as not in site.field.properties]
        # Those of another's type have no line of their own, and are one finding.
        foreign = [each for each in fields if each.span is None]
        for field in (*(each for each in fields if each.span), *foreign[:1]):
            key, own = field.written_as, _site_of(field, model, site)
            if not (proof := self._pruned(site, key, example_of(field.shape, field.name))):
                continue
            others = [each.written_as for each in foreign[1:]] if field.span is None else []
            also = f" So it is with {first_few(others)}." if others else ""
            unused = site.field.properties.keys() - {
                x for each in model.fields for x in each.read_as
            }
            path = _joined(path_of(site.field), key)
            message = f"The server prunes {path}, which {model.name}.{field.name} is written as."
            self._add(
                codes.FIELD_PRUNED, message + also + did_you_mean(key, unused), own, proof, key
            )

    def _try_free_form(self, shape: Shape, site: _Site) -> None:
        if site.reads and shape.key and any(refusals(shape.key, "key")):
            node = Node(site.field.keywords)
            holder = self._below.get((site.field, ("additionalProperties",)))
            value = self._sample(site._replace(field=holder)).value if holder else "example"
            if not node.properties and (found := self._refused(site, [{"key": value}], "key")):
                path, reason = object_path(found.refusal.pointer), found.refusal.reason
                message = f"The server stores {path}, and {site.label} {reason}."
                self._add(codes.MODEL_REFUSES, message, site, found.proof)
        element = shape.element or Shape()
        takes_any_value = site.field.keywords.get("additionalProperties") is True
        if site.writes and (site.field.is_emptied or takes_any_value):
            is_free = takes_any_value and element.form == "any" and not element.choices
            value = {"nested": "example"} if is_free else example_of(element)
            key = next(iter(mapping(example_of(shape))), "key")
            if proof := self._pruned(site, key, value):
                what = "empties the objects" if takes_any_value else "prunes all that is"
                message = (
                    f"The server {what} in {path_of(site.field)}, which {site.label} is "
                    "written as. It needs x-kubernetes-preserve-unknown-fields."
                )
                self._add(codes.FIELD_PRUNED, message, site, proof)

    def _pruned(self, site: _Site, key: str, value: JsonValue) -> Proof | None:
        sample = self._sample(site)
        target = (*sample.at, key)
        # The model's own example may require fields that the server prunes as well.
        plain = sample.with_value(mapping(sample.value) | {key: value})
        for each in (mapping(completed(self._shape, plain, mends=True)), plain):
            self._count()
            written = self._prover.write(each, at=target)
            lost = [x for x in written.pruned if x[: len(target)] == target]
            if written.is_accepted and lost:
                return written.proof(f"The server prunes {object_path(lost[0])}.")
        return None

    def _sample(self, site: _Site) -> Sample:
        """The least valid object with the field and, if it can be, one that the model takes."""
        if (field := site.field) not in self._samples:
            self._count()
            least = self._samples[field] = self._prover.sample(field)
            for mends in (True, False):
                whole = mapping(completed(self._shape, least.object, mends=mends))
                if whole == least.object:
                    break
                written = self._prover.write(whole, at=least.at)
                has_field = value_at(whole, least.at) is not None
                if written.is_accepted and not written.pruned and has_field:
                    self._samples[field] = Sample(whole, least.at)
                    break
        return self._samples[field]

    def _count(self) -> None:
        self._dry_runs += 1
        if self._dry_runs > DRY_RUNS:
            raise LimitReached(f"It takes more than {DRY_RUNS:,} dry runs.")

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


def _is_declared(value: JsonValue, node: Node) -> bool:
    """The server lets a list pass for a string that has a format, which no CRD can prevent."""
    name = TYPE_NAMES[type(value)] if value is not None else ""
    is_number = name == "integer" and "number" in node.types
    return not (name and node.types) or name in node.types or is_number


def _limits_of(shape: Shape) -> list[str]:
    return [key for each in members_of(shape) for key in each.limits]


def _joined(path: str, key: str) -> str:
    return path if not key else key if path in ("", ".") else f"{path}.{key}"
