"""What the server checks of literals once the types are known."""

from collections.abc import Callable

from schemas.apiserver.release import Feature, Release
from schemas.cel.errors import CompileError, EvalError
from schemas.cel.library import conversions, formatting, regexes
from schemas.cel.static.checker import mismatch
from schemas.cel.syntax.nodes import Expr
from schemas.cel.types import DYN, optional

_READERS: dict[str, Callable[..., object]] = {
    "duration": conversions.to_duration,
    "timestamp": conversions.to_timestamp,
    "matches": regexes.compiled,
}


def check_literals(root: Expr, release: Release) -> None:
    pending = [(root, False)]
    while pending:
        node, may_mix = pending.pop()
        if node.kind == "call":
            _check_call(node, release)
            may_mix = may_mix or node.name == "format"
        elif node.kind in ("list", "map") and not may_mix:
            _check_uniform(node)
        pending.extend((each, may_mix) for each in node.args)


def _check_call(node: Expr, release: Release) -> None:
    if node.name in _READERS and (argument := node.args[node.member]).kind == "literal":
        try:
            _READERS[node.name](argument.value)
        except EvalError as failure:
            message = f"invalid {node.name} argument ({failure})"
            raise CompileError(message, argument.offset) from None
    is_computed = node.name == "format" and node.args[0].kind != "literal"
    is_checked = is_computed and release.has(Feature.CEL_FORMAT_CHECKED)
    if is_checked and not release.has(Feature.CEL_FORMAT_OF_ANY_STRING):
        hint = f"Only {Release(Feature.CEL_FORMAT_CHECKED.since)} does so."
        raise CompileError(
            "the server fails on format() of a string that is no literal", node.offset, hint
        )
    if node.name == "format" and [each.kind for each in node.args] == ["literal", "list"]:
        try:
            _check_format(str(node.args[0].value), list(node.args[1].args))
        except EvalError as failure:
            if release.has(Feature.CEL_FORMAT_CHECKED):
                raise CompileError(str(failure), node.offset) from None


def _check_format(template: str, arguments: list[Expr]) -> None:
    used = 0
    for clause in formatting.clauses(template, len(arguments)):
        if not isinstance(clause, str):
            _check_clause(clause.verb, arguments[used])
            used += 1
    if used < len(arguments):
        counts = f"expected {used}, got {len(arguments)}"
        raise EvalError(f"too many arguments supplied to string.format ({counts})")


def _check_clause(verb: str, argument: Expr) -> None:
    if argument.type != DYN:
        formatting.require_type(verb, argument.type.name)
    if argument.kind in ("list", "map"):
        for each in argument.args:
            _check_clause(verb, each)


def _check_uniform(node: Expr) -> None:
    columns = 1 if node.kind == "list" else 2
    types = [each.type for each in node.args]
    for position, part in enumerate(node.args):
        if position in node.optional:
            if not part.type.params:
                # The server drops the connection on this one.
                raise mismatch(optional(DYN), part, part.type)
            types[position] = part.type.params[0]
        if types[position] != types[position % columns]:
            raise mismatch(types[position % columns], part, types[position])
