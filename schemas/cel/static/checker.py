"""Gives each part of an expression its type, and each call its overloads."""

from collections.abc import Sequence
from functools import lru_cache

from schemas.apiserver.release import Feature, Release
from schemas.cel.environment import Environment
from schemas.cel.errors import CompileError, Unsupported
from schemas.cel.library import FUNCTIONS, authorizer
from schemas.cel.library.availability import FEATURES, why_unavailable
from schemas.cel.library.registry import Overload
from schemas.cel.names import RESERVED, unescape
from schemas.cel.runtime.values import type_name
from schemas.cel.static.inference import Inference, is_settled, is_variable, more_general
from schemas.cel.syntax.nodes import Expr, dotted_name
from schemas.cel.types import BOOL, DYN, INT, OPTIONAL, DeclType, Type, optional, type_of
from schemas.spelling import did_you_mean

Scope = dict[str, Type]
Resolution = tuple[tuple[Overload, ...], Type]

_PLAIN_TYPES = "bool bytes double int uint string null_type type duration timestamp net.IP net.CIDR"
TYPE_NAMES = {
    **{name: Type(name) for name in _PLAIN_TYPES.split()},
    "list": Type("list", (DYN,)),
    "map": Type("map", (DYN, DYN)),
    OPTIONAL: optional(DYN),
    "google.protobuf.Duration": Type("duration"),
    "google.protobuf.Timestamp": Type("timestamp"),
}


def check(tree: Expr, environment: Environment, release: Release) -> list[Expr]:
    """A typed copy of the tree: all its nodes, the root last."""
    checker = _Checker(environment, release)
    checker.visit(tree, dict(environment.variables))
    for node in checker.nodes:
        node.type = checker.types.resolved(node.type, settle=True)
    return checker.nodes


def _overloads(types: Inference, name: str, member: bool, given: Sequence[Type]) -> Resolution:
    matches: list[Overload] = []
    result = DYN
    for overload in FUNCTIONS[name]:
        if overload.member != member or len(overload.params) != len(given):
            continue
        names: dict[str, Type] = {}
        if types.match(given, [types.renamed(each, names) for each in overload.params]):
            gives = types.resolved(types.renamed(overload.result, names))
            result = gives if not matches or gives == result else DYN
            matches.append(overload)
    return tuple(matches), result


@lru_cache(maxsize=4096)
def _settled_overloads(name: str, member: bool, given: tuple[Type, ...]) -> Resolution | None:
    resolution = _overloads(Inference(), name, member, given)
    return resolution if is_settled(resolution[1]) else None


def _undeclared(node: Expr, known: Sequence[str] = ()) -> CompileError:
    hint = did_you_mean(node.name, known).strip()
    return CompileError(f"undeclared reference to '{node.name}'", node.offset, hint)


def _undefined_field(decl_type: DeclType, name: str, offset: int) -> CompileError:
    hint = did_you_mean(name, decl_type.fields).strip()
    if unescape(name) in decl_type.hidden:
        hint = "The schema declares it, but rules cannot read a value that has no type."
    return CompileError(f"undefined field '{name}'", offset, hint)


def mismatch(wanted: Type, node: Expr, found: Type) -> CompileError:
    return CompileError(f"expected type '{wanted}' but found '{found}'", node.offset)


class _Checker:
    def __init__(self, environment: Environment, release: Release) -> None:
        self.types = Inference()
        self.nodes: list[Expr] = []
        self._stored, self._release = environment.stored, release

    def _require(self, feature: Feature, node: Expr, complaint: str = "") -> None:
        if hint := why_unavailable(feature, self._release, self._stored):
            complaint = complaint or f"undeclared reference to '{node.name.lstrip('@')}'"
            raise CompileError(complaint, node.offset, hint)

    def visit(self, source: Expr, scope: Scope) -> Expr:
        self.types.step()
        parts = source.args, source.value, source.member, source.optional, source.variables
        node = Expr(source.kind, source.offset, source.name, *parts)
        node.type = getattr(self, f"_{node.kind}")(node, scope)
        self.nodes.append(node)
        return node

    def _visit_args(self, node: Expr, scope: Scope) -> None:
        # A comprehension would add a frame to each of up to 250 levels.
        sources, node.args = node.args, (visited := list[Expr]())
        for each in sources:
            visited.append(self.visit(each, scope))

    def _literal(self, node: Expr, scope: Scope) -> Type:
        return Type(type_name(node.value))

    def _name(self, node: Expr, scope: Scope) -> Type:
        if node.name in scope:
            return scope[node.name]
        if node.name in TYPE_NAMES:
            if node.name in FEATURES:
                self._require(FEATURES[node.name], node)
            return Type("type", (TYPE_NAMES[node.name],))
        raise _undeclared(node, list(scope))

    def _message(self, node: Expr, scope: Scope) -> Type:
        if node.name.startswith("google.protobuf."):
            raise Unsupported(f"it uses the protobuf type {node.name}")
        raise CompileError(f"'{node.name}' is not a message type", node.offset)

    def _select(self, node: Expr, scope: Scope) -> Type:
        dotted = dotted_name(node) or ""
        if dotted in TYPE_NAMES or dotted in scope:
            node.kind, node.name, node.args = "name", dotted, ()
            return self._name(node, scope)
        if dotted.startswith("google.protobuf.") and "google" not in scope:
            raise Unsupported(f"it uses the protobuf type {dotted}")
        self._visit_args(node, scope)
        return self._field(node, node.name)

    def _has(self, node: Expr, scope: Scope) -> Type:
        self._visit_args(node, scope)
        self._field(node, node.name)
        return BOOL

    def _field(self, node: Expr, name: str, wrap: bool = False) -> Type:
        owner = self.types.resolved(node.args[0].type)
        if owner.name == OPTIONAL:
            owner, wrap = owner.params[0], True
        if owner.decl_type:
            is_escaped = name in RESERVED and name not in owner.decl_type.fields
            spelling = f"__{name}__" if is_escaped else name
            if spelling not in owner.decl_type.fields:
                raise _undefined_field(owner.decl_type, name, node.offset)
            if is_escaped:
                complaint = f"undefined field '{name}' (every release takes {spelling})"
                self._require(Feature.CEL_RESERVED_FIELDS, node, complaint)
            found = type_of(owner.decl_type.fields[spelling], f"{owner.name}.{spelling}")
        elif owner.name == "map":
            found = owner.params[1]
        elif self._is_dynamic(owner):
            found = DYN
        else:
            raise CompileError(f"type '{owner}' does not support field selection", node.offset)
        return optional(found) if wrap else found

    def _is_dynamic(self, type_: Type) -> bool:
        return type_ == DYN or (is_variable(type_) and self.types.match([DYN], [type_]))

    def _call(self, node: Expr, scope: Scope) -> Type:
        if node.member and (name := f"{dotted_name(node.args[0])}.{node.name}") in FUNCTIONS:
            node.name, node.member, node.args = name, False, node.args[1:]
        self._visit_args(node, scope)
        given = tuple([each.type for each in node.args])
        if node.name == "_?._":
            node.overloads = tuple(FUNCTIONS[node.name])
            return self._field(node, str(node.args[1].value), wrap=True)
        if node.name not in FUNCTIONS:
            raise _undeclared(node, [name for name in FUNCTIONS if name[0].isalpha()])
        if node.name in FEATURES:
            self._require(FEATURES[node.name], node)
        # A CRD's rules have no `authorizer`, but its methods compile on a dyn receiver.
        if node.name in authorizer.METHODS and node.member and given[0] == DYN:
            raise Unsupported(f"it calls {node.name}() of the authorizer library")
        known = all(map(is_settled, given)) and _settled_overloads(node.name, node.member, given)
        node.overloads, result = known or _overloads(self.types, node.name, node.member, given)
        is_from_int = node.name == "duration" and given == (INT,)
        if not node.overloads or (is_from_int and self._release.has(Feature.CEL_NO_INT_DURATION)):
            raise self._no_overload(node)
        return result

    def _no_overload(self, node: Expr) -> CompileError:
        given = [self.types.resolved(each.type, settle=True) for each in node.args]
        if node.name in ("_&&_", "_||_"):
            wrong = 1 if given[0] in (BOOL, DYN) else 0
            return mismatch(BOOL, node.args[wrong], given[wrong])
        receiver = f"{given.pop(0)}." if node.member else ""
        applied = f"{receiver}({', '.join(map(str, given))})"
        message = f"found no matching overload for '{node.name}' applied to '{applied}'"
        return CompileError(message, node.offset)

    def _list(self, node: Expr, scope: Scope) -> Type:
        return Type("list", self._columns(node, scope, 1))

    def _map(self, node: Expr, scope: Scope) -> Type:
        return self.types.resolved(Type("map", self._columns(node, scope, 2)))

    def _columns(self, node: Expr, scope: Scope, count: int) -> tuple[Type, ...]:
        """The type common to a list's items, or to a map's keys and to its values."""
        common: list[Type] = []
        parts = []
        for position, source in enumerate(node.args):
            parts.append(part := self.visit(source, scope))
            found = part.type
            if position in node.optional and found != DYN:
                if found.name != OPTIONAL:
                    raise mismatch(optional(found), part, found)
                found = found.params[0]
            if position < count:
                common.append(found)
            else:
                before = common[position % count]
                fits = self.types.match([before], [found])
                common[position % count] = more_general(before, found) if fits else DYN
        node.args = parts
        return tuple(common or [self.types.variable() for _ in range(count)])

    def _fold(self, node: Expr, scope: Scope) -> Type:
        if len(node.variables) == 2:
            complaint = f"undeclared reference to '{node.variables[1]}'"
            self._require(Feature.CEL_TWO_VARIABLES, node, complaint)
        source, first = self.visit(node.args[0], scope), self.visit(node.args[1], scope)
        over = self.types.resolved(source.type)
        if over.name == "list":
            each = (INT, *over.params)[-len(node.variables) :]
        elif over.name == "map":
            each = over.params
        elif self._is_dynamic(over):
            each = (DYN, DYN)
        else:
            raise CompileError(f"a macro needs a list or a map, but found '{over}'", source.offset)
        outer = scope | {node.name: first.type}
        inner = outer | dict(zip(node.variables, each, strict=False))
        condition, step = self.visit(node.args[2], inner), self.visit(node.args[3], inner)
        if not self.types.match([first.type], [step.type]):
            raise mismatch(first.type, step, step.type)
        node.args = (source, first, condition, step, self.visit(node.args[4], outer))
        return self.types.resolved(node.args[4].type)

    def _bind(self, node: Expr, scope: Scope) -> Type:
        value = self.visit(node.args[0], scope)
        node.args = (value, self.visit(node.args[1], scope | {node.name: value.type}))
        return self.types.resolved(node.args[1].type)
