"""Turns a CEL rule into a term, simplified by what holds for all that the old schema stored.

Paths are written from a common top, so that a rule that moved to a parent or a child is the same.
An expression that may fail, as selecting an absent field does, is never reduced to a constant.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from schemas import paths
from schemas.cel.names import unescape
from schemas.cel.syntax.nodes import RESULT, Expr
from schemas.diff.proofs import terms
from schemas.diff.proofs.terms import FALSE, TRUE, StoredPart, Term, constant, negated

_COMPARISONS = {"_==_": operator.eq, "_<_": operator.lt, "_<=_": operator.le}
_MIRRORED = {"_>_": "_<_", "_>=_": "_<=_"}
_EMPTY_LIST: Term = ("list", (), ())
_RESULT: Term = ("name", RESULT)


class Value(NamedTuple):
    """An expression's term, with the schemas of the field that it selects, if it selects one."""

    term: Term
    known: StoredPart | None = None
    # Whether it is sure to be there, and not null.
    is_sure: bool = False


class Scope(NamedTuple):
    """The variables that an expression can use."""

    variables: dict[str, Value]
    # The fields that an enclosing has() has found.
    present: frozenset[Term] = frozenset()
    depth: int = 0

    def assuming(self, truth: Term) -> Scope:
        found = {term[1] for term in terms.members_of(truth, "and") if term[0] == "has"}
        return self._replace(present=self.present | found)


def reduced(node: Expr, scope: Scope) -> Value:
    """Turns an expression into its simplified term."""
    if node.kind == "literal":
        return Value(constant(node.value))
    if node.kind == "name":
        return scope.variables.get(node.name) or Value(("name", node.name))
    if node.kind in ("select", "has"):
        return _field(node, scope)
    if node.kind == "fold":
        return Value(_fold(node, scope))
    if node.kind == "bind":
        inner = scope._replace(variables=scope.variables | {node.name: Value(("bound", node.name))})
        return Value(("bind", reduced(node.args[0], scope).term, reduced(node.args[1], inner).term))
    if node.kind == "call":
        return Value(_call(node, scope))
    parts = tuple(reduced(each, scope).term for each in node.args)
    return Value((node.name or node.kind, parts, node.optional))


def _field(node: Expr, scope: Scope) -> Value:
    holder, name = reduced(node.args[0], scope), unescape(node.name) or node.name
    term = ("field", holder.term, name)
    has = holder.known.has(name) if holder.known and holder.is_sure else None
    if node.kind == "has":
        return Value(has or (TRUE if term in scope.present else ("has", term)))
    known = holder.known and holder.known.below(name)
    is_found = term in scope.present and not (known and known.old.nullable)
    return Value(term, known, has == TRUE or is_found)


def _call(node: Expr, scope: Scope) -> Term:
    if node.name in ("_&&_", "_||_"):
        operands = []
        for operand in _chain(node):
            operands.append(term := reduced(operand, scope).term)
            scope = scope.assuming(term if node.name == "_&&_" else negated(term))
        return (terms.all_of if node.name == "_&&_" else terms.any_of)(operands)
    if node.name == "_?_:_":
        return _choice(node, scope)
    values = [reduced(each, scope) for each in node.args]
    if node.name == "!_":
        return negated(values[0].term)
    if node.name == "_!=_":
        return negated(_compared("_==_", *values))
    if node.name in _MIRRORED:
        return _compared(_MIRRORED[node.name], *values[::-1])
    if node.name in _COMPARISONS:
        return _compared(node.name, *values)
    parts = tuple(value.term for value in values)
    if node.name == "@in" and (texts := _texts_in(parts[1])):
        return terms.any_of(_compared("_==_", values[0], Value(each)) for each in texts)
    if node.name == "size" and parts and parts[0][0] == "those set":
        return "count", parts[0][1]
    if node.name == "size" and parts == (_EMPTY_LIST,):
        return constant(0)
    if node.name == "_+_" and constant(0) in parts:
        return parts[parts[0] == constant(0)]
    return "call", node.name, node.member and node.name != "size", parts


def _texts_in(term: Term) -> tuple[Term, ...]:
    members = term[1] if term[0] == "list" and not term[2] else ()
    return members if all(each[:2] == ("constant", str) for each in members) else ()


def _chain(node: Expr) -> Iterator[Expr]:
    for each in node.args:
        yield from _chain(each) if each.kind == "call" and each.name == node.name else [each]


def _is_safe(node: Expr, scope: Scope) -> bool:
    """Whether it is a has() that can give no error."""
    return node.kind == "has" and reduced(node.args[0], scope).is_sure


def _choice(node: Expr, scope: Scope) -> Term:
    test = reduced(node.args[0], scope).term
    chosen = reduced(node.args[1], scope.assuming(test)).term
    otherwise = reduced(node.args[2], scope.assuming(negated(test))).term
    if test in (TRUE, FALSE):
        return chosen if test == TRUE else otherwise
    cannot_fail = _is_safe(node.args[0], scope)
    if otherwise == TRUE:
        # In CEL, `test || !test` holds only where the test gives no error.
        is_decided = TRUE if cannot_fail else terms.any_of([test, negated(test)])
        return terms.all_of([terms.any_of([negated(test), chosen]), is_decided])
    return "choice", test, chosen, otherwise, cannot_fail


def _compared(name: str, left: Value, right: Value) -> Term:
    if left.term[:2] == right.term[:2] == ("constant", int):
        return constant(_COMPARISONS[name](left.term[2], right.term[2]))
    if left.term[0] == "count" and right.term[:2] == ("constant", int):
        counts = dict(left.term[1])
        possible = range(counts.get(TRUE, 0), sum(counts.values()) + 1)
        if len(verdicts := {_COMPARISONS[name](each, right.term[2]) for each in possible}) == 1:
            return constant(verdicts.pop())
    if left.term[0] == "choice" and left.term[4]:
        # As in `(has(self.a) ? 1 : 0) <= 1`, which is what is left of "at most one of".
        either = {_compared(name, Value(each), right) for each in left.term[2:4]}
        if either in ({TRUE}, {FALSE}):
            return either.pop()
    if name != "_==_":
        return name, left.term, right.term
    for field, other in ((left, right), (right, left)):
        if other.term in (TRUE, FALSE) and (field.term[0] == "has" or field.term in (TRUE, FALSE)):
            return field.term if other.term == TRUE else negated(field.term)
        choices = field.known.old.enum if field.known and field.is_sure else []
        if choices and other.term[:2] == ("constant", str) and other.term[2] not in choices:
            return FALSE
    return name, frozenset((left.term, right.term))


def _fold(node: Expr, scope: Scope) -> Term:
    over, first = reduced(node.args[0], scope), reduced(node.args[1], scope)
    is_list = over.known and over.known.old.json_types == {"array"} and len(node.variables) == 1
    item = over.known.below(paths.ITEMS) if over.known and is_list else None
    variables = {
        name: Value(("variable", scope.depth, index), item, bool(item and not item.old.nullable))
        for index, name in enumerate(node.variables)
    }
    inner = Scope(scope.variables | variables | {RESULT: Value(_RESULT)}, scope.present)
    inner = inner._replace(depth=scope.depth + 1)
    step = reduced(node.args[3], inner).term
    if step == _RESULT and (over.is_sure or over.term == _EMPTY_LIST):
        return reduced(node.args[4], inner._replace(variables={RESULT: first})).term
    variable = ("variable", scope.depth, 0)
    tests = variable, ("_==_", frozenset((variable, TRUE)))
    if over.term[0] == "list" and step[0] == "choice" and step[1] in tests:
        # `[has(self.a), has(self.b)].filter(x, x)` passes over what is false.
        kept = tuple(each for each in over.term[1] if each != FALSE)
        if step[3] == _RESULT and not over.term[2]:
            over = Value(("list", kept, ()))
            is_filter = step[2] == ("call", "_+_", False, (_RESULT, ("list", (variable,), ())))
            written = node.args[0]
            is_list = written.kind == "list"
            if is_filter and is_list and all(_is_safe(each, scope) for each in written.args):
                return "those set", frozenset(Counter(kept).items())
    return "fold", over.term, first.term, step, reduced(node.args[4], inner).term
