"""What the API server makes of a patch's result before it validates it."""

from collections.abc import Iterator
from typing import Any

from schemas.apiserver.strategies.builtin import as_go_reads
from schemas.builtin.resources import builtin_resource
from schemas.documents import Pointer
from schemas.merge.go_json import go_json
from schemas.merge.strategic import codes
from schemas.merge.strategic.directives import is_directive
from schemas.merge.strategic.values import problem_at, refusal
from schemas.model import Schema, sequence, text, value_at
from schemas.problems import Problem
from schemas.structural.values import TYPE_NAMES, described

_NAME: Pointer = ("metadata", "name")
IDENTITY: tuple[Pointer, ...] = (("apiVersion",), ("kind",), _NAME, ("metadata", "namespace"))


def identity_problems(base: Any, result: Any) -> Iterator[Problem]:
    """Refuses what both `--local` and the server refuse, and tells where only one of them does."""
    kind = text(value_at(base, ("kind",)))
    if not kind:
        return
    if not text(value_at(result, ("kind",))):
        group = text(base.get("apiVersion")).rpartition("/")[0]
        if not builtin_resource(group, kind).scope or not text(value_at(result, _NAME)):
            raise refusal(codes.IDENTITY_LOST, (), "The patch leaves an object with no `kind`.")
        message = "The result has no `kind`. The server puts it back, but `--local` fails."
        yield problem_at(codes.SERVER_ONLY, (), message)
    for at in IDENTITY:
        was, now = value_at(base, at), value_at(result, at)
        if was and now != was and (now or at == _NAME):
            message = f"The server lets no patch change this from {go_json(was)}."
            yield problem_at(codes.SERVER_DIFFERS, at, message)


def decoding_problems(value: Any, schema: Schema, at: Pointer = ()) -> Iterator[Problem]:
    """The parts of a patch that do not fit the kind's Go types."""
    keywords = as_go_reads((schema.definition or "").rpartition(".")[2], schema.keywords)
    declared = keywords.get("type")
    types = sequence(declared) or [declared]
    found = TYPE_NAMES[type(value)]
    if value is None or not declared:
        return
    if found not in types and not (found == "integer" and "number" in types):
        message = f"The server refuses {described(value)} where the type is {' or '.join(types)}."
        yield problem_at(codes.SERVER_DIFFERS, at, message)
    elif isinstance(value, list):
        items = Schema(keywords.get("items"), schema.document)
        for index, item in enumerate(value):
            yield from decoding_problems(item, items, (*at, index))
    elif isinstance(value, dict):
        for name, child in value.items():
            if child is None or is_directive(name):
                continue
            raw = schema.properties.get(name, keywords.get("additionalProperties"))
            if raw is None and schema.properties:
                message = (
                    "The kind has no such field. The server drops it, or refuses it under strict "
                    "validation, which `kubectl apply` asks for."
                )
                yield problem_at(codes.SERVER_DIFFERS, (*at, name), message)
            else:
                yield from decoding_problems(child, Schema(raw, schema.document), (*at, name))


identity_remarks = identity_problems
