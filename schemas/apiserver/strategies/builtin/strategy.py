"""The stages of a write for a built-in kind: Go's JSON reader, and then the kind's rules.

Upstream: k8s.io/kubernetes/pkg/registry (each kind's strategy.go)
"""

from collections.abc import Iterable
from dataclasses import replace

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.go_json import held, written
from schemas.apiserver.go_structs import GoType
from schemas.apiserver.go_values import as_go_holds, read_nulls
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.pruning import prune
from schemas.apiserver.resource import Resource
from schemas.apiserver.strategies.base import Strategy
from schemas.apiserver.strategies.builtin.rules.walker import Walker, walker_for
from schemas.apiserver.validation import validate
from schemas.json_types import JsonObject, JsonValue, mapping, sequence
from schemas.problems import Problem, refuses
from schemas.structural.node import Node

# What Go's JSON reader refuses, even in a field that the server would go on to ignore.
_UNDECODABLE = (codes.WRONG_TYPE, codes.WRONG_FORMAT, codes.OUT_OF_RANGE)
_OMITS_ZERO_TIMES = 34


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
        admission.nulls = read_nulls(value, root)
        admission.dropped += reader.dropped
        admission.problems += dict.fromkeys(reader.problems) or validate(value, root)
        admission.is_typed = not any(each.code in _UNDECODABLE for each in admission.problems)

    def default(self, admission: Admission, root: Node) -> None:
        """The schema has none of Go's defaults."""

    def prepare(self, admission: Admission) -> None:
        if self.resource.has_status or admission.old:
            admission.problems = [
                each
                for each in admission.problems
                if each.pointer[:1] != ("status",)
                or each.code in (*_UNDECODABLE, codes.STATUS_IGNORED)
            ]

    def validate(self, admission: Admission) -> None:
        """The schema was applied when the object was decoded."""

    def store(self, admission: Admission) -> None:
        """Keeps the object in its writer's spelling. `round_trip` gives Go's."""

    def round_trip(self, value: JsonObject, is_stored: bool = True) -> JsonObject:
        return mapping(as_go_holds(value, self.resource.root, is_stored))


class RulesStrategy(BuiltinStrategy):
    """The strategy of a built-in kind whose rules are declared. They see what Go would hold."""

    def _walker(self, admission: Admission) -> Walker:
        return walker_for(self.resource.go_type, admission.release.minor)

    def decode(self, admission: Admission, root: Node) -> None:
        super().decode(admission, root)
        # Go's JSON reader asks for no field, and knows no enum.
        kept = (*_UNDECODABLE, codes.METADATA_MALFORMED)
        admission.problems = [each for each in admission.problems if each.code in kept]

    def default(self, admission: Admission, root: Node) -> None:
        if admission.is_typed:
            admission.object = mapping(held(admission.object, self.resource.go_type))
            walker = self._walker(admission)
            walker.run("default", walker.cursor(admission, admission.object))

    def convert_old(self, old: Admission, api_version: JsonValue) -> Iterable[Problem]:
        """A manifest that no server has stored is first taken through its create."""
        if not (old.is_typed and not old.malformed):
            return ()
        if "uid" not in mapping(old.object.get("metadata")):
            old.object.pop("status", None)
            self.prepare(old)
        self.store(old)
        old.object = mapping(held(old.object, self.resource.go_type))
        return ()

    def prepare(self, admission: Admission) -> None:
        if admission.is_typed:
            admission.object = mapping(held(admission.object, self.resource.go_type))
            walker = self._walker(admission)
            admission.problems += walker.run("prepare", walker.cursor(admission, admission.object))

    def validate(self, admission: Admission) -> None:
        if not admission.is_typed:
            return
        walker = self._walker(admission)
        root = walker.cursor(admission, admission.with_server_fields())
        found = walker.run("validate", root)
        if not refuses(admission.problems + found):
            found += walker.run("warn", root)
        admission.problems += (_as_given(each, admission) for each in dict.fromkeys(found))

    def store(self, admission: Admission) -> None:
        """Reading from storage sets the defaults once more."""
        if admission.is_typed:
            go_type = self.resource.go_type
            admission.object = mapping(written(admission.object, go_type))
            self.default(admission, self.resource.root)
            admission.object = mapping(written(admission.object, go_type))
            if admission.release.minor < _OMITS_ZERO_TIMES:
                _write_zero_times(admission.object, go_type)


def _as_given(problem: Problem, admission: Admission) -> Problem:
    """With a pointer into the request, whose lists may have had items that were dropped."""
    pointer = problem.pointer
    for *holder, index in sorted(each for each in admission.dropped if type(each[-1]) is int):
        depth = len(holder)
        if list(pointer[:depth]) == holder and pointer[depth:] >= (index,):
            pointer = (*holder, int(pointer[depth]) + 1, *pointer[depth + 1 :])
    return problem if pointer is problem.pointer else replace(problem, pointer=pointer)


def _write_zero_times(struct: JsonObject, go_type: GoType, is_root: bool = True) -> None:
    """Older servers write a null creationTimestamp in each template's metadata."""
    for name, child in struct.items():
        if not (field := go_type.fields.get(name)):
            continue
        if field.type.name == "meta.v1.ObjectMeta" and not is_root:
            mapping(child).setdefault("creationTimestamp", None)
        elif field.type.form == "struct":
            _write_zero_times(mapping(child), field.type, False)
        elif field.type.element.form == "struct":
            for item in sequence(child):
                _write_zero_times(mapping(item), field.type.element, False)
