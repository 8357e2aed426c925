"""Builds the objects of a proof with the sample builder, and dry-runs them."""

import copy
from functools import cached_property

from schemas import paths
from schemas.apiserver import codes
from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.pipeline import admit
from schemas.apiserver.resource import Resource
from schemas.documents import Pointer
from schemas.exports.sample_values import SampleBuilder, check_size
from schemas.json_types import JsonObject, mapping, text, value_at
from schemas.lint.proofs import ANY, NoExample, Sample, Wanted, Written
from schemas.lint.reviewed import ReviewedVersion, step_to
from schemas.model import Kind
from schemas.problems import Problem
from schemas.structural.node import Node


class DryRunProver:
    """Answers as `schemas.lint.proofs.Prover` describes."""

    def __init__(self, version: ReviewedVersion) -> None:
        spec = mapping(version.crd.get("spec"))
        self._name = text(value_at(version.crd, ("metadata", "name")))
        self._release = version.release
        self._is_served = bool(version.entry.get("served"))
        kind = Kind(
            text(spec.get("group")),
            version.name,
            text(value_at(spec, ("names", "kind"))),
            "crd",
            version.crd,
            (*version.pointer, "schema", SCHEMA_KEY),
            scope=text(spec.get("scope")),
        )
        self._resource = Resource(kind)
        self._samples: dict[WrittenSchema, Sample] = {}

    def sample(self, field: WrittenSchema, value: Wanted = ANY) -> Sample:
        if field not in self._samples:
            self._samples[field] = self._built(field)
        sample = self._samples[field]
        return Sample(sample.with_value(value), sample.at)

    def write(self, value: JsonObject, old: JsonObject | None = None, at: Pointer = ()) -> Written:
        is_status = self._is_in_subresource(at)
        resource = self._taking_status if is_status else self._resource
        admission = admit(value, resource, old, release=self._release)
        errors = [each for each in admission.problems if each.code.severity == "error"]
        lost = (each for each in admission.problems if each.code is codes.LOST_IN_STORAGE)
        pruned = [*(each.pointer for each in admission.unknown), *(each.pointer for each in lost)]
        return Written(
            self._name,
            value,
            old,
            "status" if is_status else "write",
            "refused" if errors else "accepted",
            admission.object,
            errors,
            pruned,
        )

    def apply(self, value: JsonObject, old: JsonObject, at: Pointer = ()) -> Written:
        from schemas.merge.apply import codes as apply_codes
        from schemas.merge.apply.field_manager import FieldManager
        from schemas.merge.apply.ownership import Manager
        from schemas.merge.outcome import Refused

        is_status = self._is_in_subresource(at)
        resource = self._taking_status if is_status else self._resource
        fields, api_version = FieldManager(resource, self._release), resource.kind.api_version
        try:
            first = fields.apply(old, Manager("first", "Apply", api_version))
            fields.live, fields.ownership = self.write(first.object, at=at).stored, first.ownership
            second = fields.apply(value, Manager("second", "Apply", api_version))
        except Refused as refusal:
            raise NoExample from refusal
        written = self.write(second.object, fields.live, at)
        written = written._replace(
            object=value, old=old, via="apply-status" if is_status else "apply"
        )
        if not second.contested:
            return written
        conflict = Problem(apply_codes.CONFLICT, "The apply conflicts with the first manager.", at)
        return written._replace(outcome="conflict", errors=[conflict])

    def _is_in_subresource(self, at: Pointer) -> bool:
        return at[:1] == ("status",) and self._resource.has_status

    @cached_property
    def _taking_status(self) -> Resource:
        """The resource with a status that a write stores, as the status subresource does."""
        # Read before the copy is made, so that the two share their compiled rules.
        _ = self._resource.rules
        resource = copy.copy(self._resource)
        resource.has_status = False
        return resource

    def _built(self, field: WrittenSchema) -> Sample:
        if not self._is_served:
            raise NoExample
        steps = [step_to(each) for each in field.with_ancestors() if each.parent][::-1]
        resource = copy.copy(self._taking_status if steps[:1] == ["status"] else self._resource)
        # The nodes on the way are changed, so they cannot be those that the dry runs use.
        resource.root, resource.rules = Node(resource.schema), self._resource.rules
        builder = SampleBuilder(resource, everything=False)
        _require(builder.root, steps)
        check_size(value := builder.sample())
        at = _pointer(value, steps)
        if not self.write(value, at=at).is_accepted:
            raise NoExample
        return Sample(value, at)


def _require(node: Node, steps: list[str]) -> None:
    """Makes every sample of a node have a value at the end of the steps."""
    for step in steps:
        if step == paths.VALUES:
            least, most = node.sizes.get(dict, (None, None))
            node.sizes[dict] = (least or 1, most)
        elif step != paths.ITEMS:
            node.required = [*node.required, step]
        if (below := node.below(step)) is None:
            raise NoExample
        node = below


def _pointer(value: JsonObject, steps: list[str]) -> Pointer:
    at: Pointer = ()
    for step in steps:
        holder = value_at(value, at)
        key = next(reversed(mapping(holder)), "") if step == paths.VALUES else step
        if not (holder if step == paths.ITEMS else key in mapping(holder)):
            raise NoExample
        at = (*at, 0 if step == paths.ITEMS else key)
    return at
