"""Builds the objects of a proof with the sample builder, and dry-runs them."""

import copy
from collections.abc import Iterator
from itertools import islice

from schemas import paths
from schemas.apiserver import codes
from schemas.apiserver.crd import SCHEMA_KEY
from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.apiserver.pipeline import admit
from schemas.apiserver.resource import Resource
from schemas.documents import Pointer
from schemas.exports.sample_values import SampleBuilder, check_size
from schemas.exports.scalars import candidates
from schemas.findings import Proof
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text, value_at
from schemas.lint.proofs import ANY, NoExample, Sample, Wanted, Written
from schemas.lint.reviewed import ReviewedVersion, name_of, step_to
from schemas.model import Kind
from schemas.problems import Problem, object_path
from schemas.structural.node import Node

# How many values `values` gives. Each may cost a dry run.
VALUES_TRIED = 30


class DryRunProver:
    """Answers as `schemas.lint.proofs.Prover` describes."""

    def __init__(self, version: ReviewedVersion) -> None:
        self._version, self._release = version, version.release
        self._name = text(value_at(version.crd, ("metadata", "name")))
        self._resources: dict[tuple[str, bool], Resource] = {}
        self._samples: dict[WrittenSchema, Sample] = {}

    def sample(self, field: WrittenSchema, value: Wanted = ANY) -> Sample:
        if field not in self._samples:
            built = self._built(field)
            if not self.write(built.object, at=built.at).is_accepted:
                raise NoExample
            self._samples[field] = built
        sample = self._samples[field]
        return Sample(sample.with_value(value), sample.at)

    def values(self, field: WrittenSchema) -> Iterator[JsonValue]:
        return islice(candidates(Node(field.keywords), name_of(field)), VALUES_TRIED)

    def pruning(self, field: WrittenSchema, fields: JsonObject) -> Proof:
        sample = self.sample(field)
        written = self.write(sample.with_value(mapping(sample.value) | fields), at=sample.at)
        if not (written.is_accepted and written.pruned):
            raise NoExample
        return written.proof(f"The server prunes {object_path(written.pruned[0])}.")

    def refusal(self, field: WrittenSchema, value: Wanted = ANY) -> Proof:
        sample = self._built(field)
        written, at = self.write(sample.with_value(value), at=sample.at), sample.at
        if not any(each.pointer[: len(at)] == at for each in written.errors):
            raise NoExample
        return written.proof(
            f"The server refuses the object for {object_path(at) or 'its fields'}."
        )

    def write(self, value: JsonObject, old: JsonObject | None = None, at: Pointer = ()) -> Written:
        version = text(value.get("apiVersion")).rpartition("/")[2]
        resource = self._resource(version, at)
        admission = admit(value, resource, old, release=self._release)
        errors = [each for each in admission.problems if each.code.severity == "error"]
        lost = (each for each in admission.problems if each.code is codes.LOST_IN_STORAGE)
        pruned = [*(each.pointer for each in admission.unknown), *(each.pointer for each in lost)]
        return Written(
            self._name,
            value,
            old,
            "write" if resource is self._resource(version) else "status",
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

        resource = self._resource(self._version.name, at)
        is_status = resource is not self._resource(self._version.name)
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

    def _resource(self, version: str, at: Pointer = ()) -> Resource:
        """A version's resource. For a place in the status, one that stores a write's status."""
        if (version, False) not in self._resources:
            self._resources[version, False] = Resource(_kind(self._version.crd, version))
        resource = self._resources[version, False]
        if not (at[:1] == ("status",) and resource.has_status):
            return resource
        if (version, True) not in self._resources:
            taking = self._resources[version, True] = copy.copy(resource)
            taking.has_status, taking.rules = False, resource.rules
        return self._resources[version, True]

    def _built(self, field: WrittenSchema) -> Sample:
        """The least object with the field, which is valid if the builder found a way."""
        if not self._version.entry.get("served"):
            raise NoExample
        steps = [step_to(each) for each in field.with_ancestors() if each.parent][::-1]
        shared = self._resource(self._version.name, tuple(steps))
        # The nodes on the way are changed, so they cannot be those that the dry runs use.
        resource = copy.copy(shared)
        resource.root, resource.rules = Node(shared.schema), shared.rules
        builder = SampleBuilder(resource, everything=False)
        _require(builder.root, steps)
        check_size(value := builder.sample())
        return Sample(value, _pointer(value, steps))


def _kind(crd: JsonObject, version: str) -> Kind:
    spec = mapping(crd.get("spec"))
    versions = [each.get("name") for each in mappings(spec.get("versions"))]
    if version not in versions:
        raise NoExample
    index = versions.index(version)
    group, name = text(spec.get("group")), text(value_at(spec, ("names", "kind")))
    pointer = ("spec", "versions", index, "schema", SCHEMA_KEY)
    return Kind(group, version, name, "crd", crd, pointer, scope=text(spec.get("scope")))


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
