"""CEL's grammar, by precedence climbing."""

from collections.abc import Sequence
from functools import lru_cache

from schemas.apiserver.release import RELEASES, ByRelease, Feature, Release
from schemas.cel import limits
from schemas.cel.errors import ParseError
from schemas.cel.names import RESERVED
from schemas.cel.syntax import macros, tokens
from schemas.cel.syntax.nodes import Expr, call, dotted_name, literal
from schemas.cel.syntax.tokens import Token

_LEVELS = (("||",), ("&&",), ("<", "<=", ">", ">=", "==", "!=", "in"), "+-", "*/%")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs}
_CONSTANTS = {"true": True, "false": False, "null": None}
_TOO_DEEP = f"the expression is nested more than {limits.EXPRESSION_DEPTH} deep"


def parse(source: str, release: Release = RELEASES[-1]) -> Expr:
    return _trees(source).at(release)


@lru_cache(maxsize=2048)
def _trees(source: str) -> ByRelease[Expr]:
    return ByRelease(lambda release: _parse(source, release))


def _parse(source: str, release: Release) -> Expr:
    if len(source) > limits.EXPRESSION_LENGTH:
        raise ParseError(f"the expression is longer than {limits.EXPRESSION_LENGTH:,} characters")
    parser = _Parser(tokens.tokenize(source), release)
    tree = parser.expression()
    parser.expect("end")
    return tree


def _over(node: Expr, parts: Sequence[Expr], levels: int = 1) -> Expr:
    node.depth = levels + max((each.depth for each in parts), default=0)
    if node.depth > limits.EXPRESSION_DEPTH:
        raise ParseError(_TOO_DEEP, node.offset)
    return node


def _balanced(name: str, terms: list[Expr]) -> Expr:
    if len(terms) == 1:
        return terms[0]
    middle = (len(terms) + 1) // 2
    halves = _balanced(name, terms[:middle]), _balanced(name, terms[middle:])
    return _over(call(terms[middle].offset, name, *halves), halves, 0)


class _Parser:
    def __init__(self, stream: list[Token], release: Release) -> None:
        self._stream, self._release = stream, release
        self._position = 0
        self._nesting = 0

    def _peek(self, ahead: int = 0) -> str:
        return self._stream[self._position + ahead].kind

    def _take(self, kind: str) -> Token | None:
        token = self._stream[self._position]
        if token.kind != kind:
            return None
        self._position += 1
        return token

    def expect(self, kind: str) -> Token:
        if token := self._take(kind):
            return token
        raise self._unexpected({"end": "an operator", "word": "a name"}.get(kind, f"'{kind}'"))

    def _unexpected(self, wanted: str) -> ParseError:
        token = self._stream[self._position]
        found = "the end" if token.kind == "end" else f"'{token.text}'"
        return ParseError(f"expected {wanted} but found {found}", token.offset)

    def expression(self) -> Expr:
        self._nesting += 1
        if self._nesting > limits.EXPRESSION_DEPTH:
            raise ParseError(_TOO_DEEP, self._stream[self._position].offset)
        node = self._binary(0)
        if mark := self._take("?"):
            chosen = self._binary(0)
            self.expect(":")
            parts = node, chosen, self.expression()
            node = _over(call(mark.offset, "_?_:_", *parts), parts)
        self._nesting -= 1
        return node

    def _binary(self, lowest: int) -> Expr:
        node = self._operand()
        while (level := _PRECEDENCE.get(sign := self._peek(), -1)) >= lowest:
            offset = self.expect(sign).offset
            terms = [node, self._binary(level + 1)]
            if sign in ("&&", "||"):
                while self._take(sign):
                    terms.append(self._binary(level + 1))
                node = _balanced(f"_{sign}_", terms)
            else:
                node = _over(call(offset, "@in" if sign == "in" else f"_{sign}_", *terms), terms)
        return node

    def _operand(self) -> Expr:
        first = self._stream[self._position]
        signs = 0
        # One minus before a number belongs to the number.
        if first.kind == "!" or (first.kind == "-" and self._peek(1) not in ("int", "double")):
            while self._take(first.kind):
                signs += 1
        if self._take("("):
            node = self.expression()
            self.expect(")")
        else:
            node = self._primary()
        while self._peek() in (".", "["):
            node = self._suffix(node)
        return _over(call(first.offset, f"{first.kind}_", node), [node], 0) if signs % 2 else node

    def _suffix(self, operand: Expr) -> Expr:
        if bracket := self._take("["):
            name = "_[?_]" if self._take("?") else "_[_]"
            parts = operand, self.expression()
            self.expect("]")
            return _over(call(bracket.offset, name, *parts), parts)
        self.expect(".")
        is_optional = self._take("?")
        kind, name, offset = self._take("quoted") or self.expect("word")
        if kind == "quoted":
            name = name[1:-1]
            if not self._release.has(Feature.CEL_QUOTED_FIELDS):
                needs = f"Backticks need Kubernetes {Release(Feature.CEL_QUOTED_FIELDS.since)}."
                raise ParseError("unexpected character '`'", offset, needs)
        if is_optional:
            return _over(call(offset, "_?._", operand, literal(offset, name)), [operand])
        if kind == "word" and self._take("("):
            args = [operand, *self._arguments()]
            return _over(macros.expand(call(offset, name, *args, member=True)), args)
        node = _over(Expr("select", offset, name, (operand,)), [operand])
        return self._message(node) if self._peek() == "{" else node

    def _primary(self) -> Expr:
        token = self._stream[self._position]
        kind, text, offset = token
        if kind in ("word", "."):
            return self._named()
        if kind == "-" and self._peek(1) in ("int", "double"):
            self._position += 2
            return literal(offset, tokens.number(self._stream[self._position - 1], -1))
        if kind not in (*_CONSTANTS, "int", "uint", "double", "string", "[", "{"):
            raise self._unexpected("a value")
        self._position += 1
        if kind in ("[", "{"):
            return self._collection(offset, "]" if kind == "[" else "}")
        if kind in _CONSTANTS:
            return literal(offset, _CONSTANTS[text])
        return literal(
            offset,
            tokens.string(token, self._release) if kind == "string" else tokens.number(token),
        )

    def _named(self) -> Expr:
        rooted = self._take(".")
        _, name, offset = self.expect("word")
        if name in RESERVED:
            raise ParseError(f"reserved identifier: {name}", offset)
        if self._take("("):
            node = call(offset, name, *(args := self._arguments()))
            return _over(node if rooted else macros.expand(node), args, 0)
        node = Expr("name", offset, name)
        return self._message(node) if self._peek() == "{" else node

    def _arguments(self) -> list[Expr]:
        args = [] if self._peek() == ")" else [self.expression()]
        while self._take(","):
            args.append(self.expression())
        self.expect(")")
        return args

    def _collection(self, offset: int, closer: str) -> Expr:
        parts: list[Expr] = []
        marked = []
        if not self._take(","):
            while self._peek() != closer:
                is_optional = self._take("?")
                parts.append(self.expression())
                if closer == "}":
                    self.expect(":")
                    parts.append(self.expression())
                if is_optional:
                    marked.append(len(parts) - 1)
                if not self._take(","):
                    break
        self.expect(closer)
        node = Expr("list" if closer == "]" else "map", offset, "", parts, optional=tuple(marked))
        return _over(node, parts, 0)

    def _message(self, name: Expr) -> Expr:
        dotted = dotted_name(name)
        if dotted is None:
            raise self._unexpected("an operator")
        self._collection(self.expect("{").offset, "}")
        return Expr("message", name.offset, dotted)
