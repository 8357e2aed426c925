"""The stages of a write for a built-in kind that is known by its schema and Go's JSON reader.

Upstream: k8s.io/kubernetes/pkg/registry (each kind's strategy.go)
"""

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.go_json import held, read_leniently, written
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.pruning import prune
from schemas.apiserver.release import MODELLED_RELEASE
from schemas.apiserver.resource import Resource
from schemas.apiserver.strategies.base import Strategy
from schemas.apiserver.validation import Validator
from schemas.formats.table import Checker
from schemas.json_types import JsonObject, mapping
from schemas.problems import Problem
from schemas.stages import Staged
from schemas.structural.node import Node

# What Go's JSON reader refuses, even in a field that the server would go on to ignore.
UNDECODABLE = (codes.WRONG_TYPE, codes.WRONG_FORMAT, codes.OUT_OF_RANGE)


class _GoValidator(Validator):
    def checker(self, node: Node) -> Checker | None:
        """Go's own types read quantities, times and bytes, alike in every release."""
        return node.checker


def go_problems(value: JsonObject, root: Node) -> list[Problem]:
    """Where an object does not fit a built-in kind's schema."""
    return _GoValidator(value, MODELLED_RELEASE).problems(root)


class BuiltinStrategy(Strategy):
    """The strategy of a kind that Kubernetes' own code serves. Nothing in it ratchets."""

    def __init__(self, resource: Resource) -> None:
        super().__init__(resource)
        facts = resource.facts
        self.name_rule, self.checks_size = facts.name_rule, facts.checks_size
        status = ("status",) if "status" in resource.root.properties else ()
        self.reset_fields = (*status, *facts.reset_fields)

    def decode(self, admission: Admission, root: Node) -> None:
        value, reader = admission.object, MetadataReader()
        reader.read_resource(value)
        admission.unknown = reader.unknown + prune(value, root, resource=True)
        admission.nulls = read_leniently(value, self.resource.go_type)
        admission.dropped += reader.dropped
        admission.problems += dict.fromkeys(reader.problems) or go_problems(value, root)
        admission.is_typed = not any(each.code in UNDECODABLE for each in admission.problems)

    def default(self, admission: Admission, root: Node) -> None:
        """The schema has none of Go's defaults."""

    def prepare(self, admission: Admission) -> None:
        if self.resource.has_status or admission.old:
            admission.problems = [
                each
                for each in admission.problems
                if each.pointer[:1] != ("status",)
                or each.code in (*UNDECODABLE, codes.STATUS_IGNORED)
            ]

    def validating(self, admission: Admission) -> Staged[None]:
        """The schema was applied when the object was decoded."""
        yield

    def store(self, admission: Admission) -> None:
        """Keeps the object in its writer's spelling. `round_trip` gives Go's."""

    def round_trip(self, value: JsonObject, is_stored: bool = True) -> JsonObject:
        go_type = self.resource.go_type
        return mapping(written(held(value, go_type), go_type, is_stored))
