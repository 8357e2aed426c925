"""The stages of a write for a built-in kind whose rules are declared.

Upstream: k8s.io/kubernetes/pkg/registry (each kind's strategy.go)
"""

from bisect import insort
from collections.abc import Iterable, Iterator
from dataclasses import replace

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.go_json import held, use_older_tags, written, zero_of
from schemas.apiserver.go_structs import GoType
from schemas.apiserver.metadata import says_something
from schemas.apiserver.strategies.builtin.rules.walker import Walker, walker_for
from schemas.apiserver.strategies.builtin.strategy import UNDECODABLE, BuiltinStrategy
from schemas.documents import Pointer
from schemas.json_types import JsonValue, mapping, sequence
from schemas.problems import Problem, object_path, refuses
from schemas.stages import Staged
from schemas.structural.node import Node

_INT32 = 2**31


class RulesStrategy(BuiltinStrategy):
    """Runs the kind's rules on the object as Go holds it, and stores it as Go writes it."""

    def _walker(self, admission: Admission) -> Walker:
        return walker_for(self.resource.go_type, admission.release.minor)

    def decode(self, admission: Admission, root: Node) -> None:
        if admission.is_applied:
            admission.problems += _wrap_integers(admission.object, self.resource.go_type)
        super().decode(admission, root)
        # Go's JSON reader asks for no field, and knows no enum.
        kept = (*UNDECODABLE, codes.METADATA_MALFORMED, codes.INTEGER_WRAPS)
        admission.problems = [each for each in admission.problems if each.code in kept]
        admission.needs_defaults = True

    def default(self, admission: Admission, root: Node) -> None:
        if admission.is_typed:
            admission.object = mapping(held(admission.object, self.resource.go_type))
            walker = self._walker(admission)
            walker.run("default", walker.cursor(admission, admission.object))
            admission.needs_defaults |= says_something(admission.object.get("status"))

    def convert_old(self, old: Admission, api_version: JsonValue) -> Iterable[Problem]:
        """A manifest that no server has stored is first taken through its create."""
        if old.malformed or not old.is_typed:
            message = "The old object does not fit its Go types, so no server could hold it."
            return [Problem(codes.NOT_CHECKED, f"{message} {old.problems[0].message}")]
        if not (old.is_stored or "uid" in mapping(old.object["metadata"])):
            status = old.object.pop("status", None)
            self.prepare(old)
            if says_something(status):
                old.object["status"] = status
        if old.needs_defaults:
            old.object = mapping(written(old.object, self.resource.go_type))
            self.default(old, self.resource.root)
        return ()

    def prepare(self, admission: Admission) -> None:
        if not admission.is_typed:
            return
        if status := self.resource.go_type.inline_structs.get("status"):
            admission.object.setdefault("status", zero_of(status))
        walker = self._walker(admission)
        root = walker.cursor(admission, admission.object)
        admission.problems += walker.run("prepare", root)
        admission.needs_defaults |= root.write.has_changed

    def validating(self, admission: Admission) -> Staged[None]:
        if not admission.is_typed:
            return
        walker = self._walker(admission)
        root = walker.cursor(admission, admission.with_server_fields())
        found = walker.run("validate", root)
        yield
        if not refuses(admission.problems + found):
            found += walker.run("warn", root)
        gaps: dict[Pointer, list[int]] = {}
        for *holder, index in admission.dropped:
            if type(index) is int:
                insort(gaps.setdefault(tuple(holder), []), index)
        admission.problems += (_as_given(each, gaps) for each in dict.fromkeys(found))

    def store(self, admission: Admission) -> None:
        """Reading from storage sets the defaults once more."""
        if not admission.is_typed:
            return
        go_type = self.resource.go_type
        if admission.needs_defaults:
            admission.object = mapping(written(admission.object, go_type))
            self.default(admission, self.resource.root)
        admission.object = mapping(written(admission.object, go_type))
        use_older_tags(admission.object, go_type, admission.release)


def _wrap_integers(value: JsonValue, go_type: GoType, at: Pointer = ()) -> Iterator[Problem]:
    """An apply converts its merged object, where other writes read JSON, and so checks no range."""
    for index, item in enumerate(sequence(value)):
        yield from _wrap_integers(item, go_type.element, (*at, index))
    struct = mapping(value)
    for name in (name for name in struct if name in go_type.fields):
        child, below = struct[name], go_type.fields[name].type
        if type(child) is not int or below.form != "integer" or below.node.format != "int32":
            yield from _wrap_integers(child, below, (*at, name))
        elif (wrapped := (child + _INT32) % (2 * _INT32) - _INT32) != child:
            struct[name] = wrapped
            message = f"{object_path((*at, name))} is {child}, which an apply takes as {wrapped}."
            yield Problem(codes.INTEGER_WRAPS, message, (*at, name))


def _as_given(problem: Problem, gaps: dict[Pointer, list[int]]) -> Problem:
    """With a pointer into the request, from whose lists the items at `gaps` were dropped."""
    pointer: Pointer = ()
    for step in problem.pointer if gaps else ():
        for index in gaps.get(pointer, ()):
            step = step + 1 if type(step) is int and step >= index else step
        pointer += (step,)
    return replace(problem, pointer=pointer) if gaps else problem
