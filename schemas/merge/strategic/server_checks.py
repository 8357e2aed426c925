"""What `kubectl patch --local` lets through, and the API server refuses or drops."""

from collections.abc import Iterator

from schemas.apiserver.codes import WRONG_TYPE
from schemas.apiserver.pruning import prune
from schemas.apiserver.resource import resource_of
from schemas.apiserver.validation import validate
from schemas.builtin.resources import builtin_resource
from schemas.documents import Pointer
from schemas.json_types import JsonObject, JsonValue, mapping, text, value_at
from schemas.merge.go_json import go_json
from schemas.merge.strategic import codes
from schemas.merge.strategic.directives import is_directive
from schemas.merge.strategic.values import problem_at, refusal
from schemas.model import Kind
from schemas.problems import Problem
from schemas.structural.values import received

_NAME: Pointer = ("metadata", "name")
IDENTITY: tuple[Pointer, ...] = (("apiVersion",), ("kind",), _NAME, ("metadata", "namespace"))


def identity_problems(base: JsonValue, result: JsonValue) -> Iterator[Problem]:
    """Refuses what both `--local` and the server refuse, and tells where only one of them does."""
    kind = text(value_at(base, ("kind",)))
    if not kind:
        return
    if not text(value_at(result, ("kind",))):
        group = text(value_at(base, ("apiVersion",))).rpartition("/")[0]
        if not builtin_resource(group, kind).scope or not text(value_at(result, _NAME)):
            raise refusal(codes.IDENTITY_LOST, (), "The patch leaves an object with no `kind`.")
        message = "The result has no `kind`. The server puts it back, but `--local` fails."
        yield problem_at(codes.SERVER_ONLY, (), message)
    for at in IDENTITY:
        was, now = value_at(base, at), value_at(result, at)
        if was and now != was and (now or at == _NAME):
            message = f"The server lets no patch change this from {go_json(was)}."
            yield problem_at(codes.SERVER_DIFFERS, at, message)


def decoding_problems(patch: JsonObject, kind: Kind) -> Iterator[Problem]:
    """The parts of a patch that do not fit the kind's Go types."""
    root, copy = resource_of(kind).root, mapping(received(patch))
    for unknown in prune(copy, root):
        is_set = value_at(patch, unknown.pointer) is not None
        if is_set and unknown.holder and unknown.holder.properties and _is_data(unknown.pointer):
            message = (
                "The kind has no such field. The server drops it, or refuses it under strict "
                "validation, which `kubectl apply` asks for."
            )
            yield problem_at(codes.SERVER_DIFFERS, unknown.pointer, message)
    for each in validate(copy, root):
        if each.code is WRONG_TYPE and _is_data(each.pointer):
            message = f"The server refuses this. {each.message}"
            yield Problem(codes.SERVER_DIFFERS, message, each.pointer)


def _is_data(pointer: Pointer) -> bool:
    return not any(isinstance(step, str) and is_directive(step) for step in pointer)
