"""The stages of a write for a built-in kind: Go's JSON reader, and then the kind's own hooks.

Upstream: k8s.io/kubernetes/pkg/registry (each kind's strategy.go)
"""

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.go_values import as_go_holds, read_nulls
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.pruning import prune
from schemas.apiserver.resource import Resource
from schemas.apiserver.strategies.base import Strategy
from schemas.apiserver.strategies.builtin.kind_rules import rules_for
from schemas.apiserver.validation import validate
from schemas.json_types import JsonObject, mapping
from schemas.problems import refuses
from schemas.structural.node import Node

# What Go's JSON reader refuses, even in a field that the server would go on to ignore.
_UNDECODABLE = (codes.WRONG_TYPE, codes.WRONG_FORMAT, codes.OUT_OF_RANGE)


class BuiltinStrategy(Strategy):
    """The strategy of a kind that Kubernetes' own code serves. Nothing in it ratchets."""

    def __init__(self, resource: Resource) -> None:
        super().__init__(resource)
        self._rules = rules = rules_for(resource.kind.name)
        self.name_rule, self.checks_size = rules.name_rule, rules.checks_size
        status = ("status",) if "status" in resource.root.properties else ()
        self.reset_fields = (*status, *rules.reset_fields)

    def decode(self, admission: Admission, root: Node) -> None:
        value, reader = admission.object, MetadataReader()
        reader.read_resource(value)
        admission.unknown = reader.unknown + prune(value, root, resource=True)
        admission.nulls = read_nulls(value, root)
        admission.dropped += reader.dropped
        admission.problems += dict.fromkeys(reader.problems) or validate(value, root)
        admission.is_typed = not any(each.code in _UNDECODABLE for each in admission.problems)

    def default(self, admission: Admission, root: Node) -> None:
        if self._rules.default and admission.is_typed:
            self._rules.default(admission)

    def prepare(self, admission: Admission) -> None:
        if self.resource.has_status or admission.old:
            admission.problems = [
                each
                for each in admission.problems
                if each.pointer[:1] != ("status",)
                or each.code in (*_UNDECODABLE, codes.STATUS_IGNORED)
            ]
        if self._rules.prepare and admission.is_typed:
            self._rules.prepare(admission)

    def validate(self, admission: Admission) -> None:
        if not admission.is_typed:
            return
        rules = self._rules
        if rules.validate:
            admission.problems += rules.validate(admission)
        if rules.validate_update and admission.old:
            admission.problems += rules.validate_update(admission)
        if rules.warnings and not refuses(admission.problems):
            admission.problems += rules.warnings(admission)

    def store(self, admission: Admission) -> None:
        """Keeps the object in its writer's spelling. `round_trip` gives Go's."""

    def round_trip(self, value: JsonObject, is_stored: bool = True) -> JsonObject:
        return mapping(as_go_holds(value, self.resource.root, is_stored))
