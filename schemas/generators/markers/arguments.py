"""The grammar of marker arguments, with the oddities that controller-gen has."""

import json
import math
import re
from collections.abc import Iterator
from itertools import accumulate

from schemas.generators.markers.table import LATER_ARGUMENTS, Definition
from schemas.generators.markers.tokens import BadSyntax, Tokens, unquote
from schemas.generators.releases import GeneratorRelease
from schemas.json_types import JsonObject, JsonValue

# Each level of braces is looked ahead through again, so depth costs more than length.
MAX_BRACES = 40
_DECIMAL = r"(?ai)[+-]?(N(\.(N)?)?|\.N)(e[+-]?N)?".replace("N", r"\d(_?\d)*")
_HEXADECIMAL = r"(?i)[+-]?0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)p[+-]?\d+"


def read_arguments(text: str, definition: Definition, release: GeneratorRelease) -> JsonValue:
    """True for a flag, the value of `+name=value`, or a dict of named arguments."""
    name, equals, rest = text[1:].partition("=")
    wanted = definition.arguments
    if wanted == "json":
        return _json(rest)
    is_bound = definition.keyword in ("minimum", "maximum", "maxItems")
    if is_bound and release.has("bounds-are-read-whole"):
        written = (rest.partition("#")[0] if name.startswith("k8s:") else rest).strip()
        return _integer(written) if wanted == "int" else _number(written)
    if isinstance(wanted, dict) and equals and ":" in name:
        rest = f"{name.rpartition(':')[2]}={rest}"
    grammar = _Grammar(rest, release)
    value: JsonValue = True
    if isinstance(wanted, dict):
        value = grammar.named(wanted)
    elif wanted and rest:
        value = grammar.value(wanted.removesuffix("?"))
    elif wanted and wanted.endswith("?") and release.has("group-name-may-be-empty"):
        value = ""
    elif wanted:
        raise BadSyntax("it needs a value" + (", such as =true" if wanted == "bool" else ""))
    if grammar.tokens.peek():
        extra = rest[grammar.tokens.position :]
        raise BadSyntax(
            f"`{extra}` is left over; put the value in quotes" if wanted else "it takes no value"
        )
    return value


class _Grammar:
    def __init__(
        self, text: str, release: GeneratorRelease, position: int = 0, *, forgiving: bool = False
    ) -> None:
        self.tokens = Tokens(text, position, forgiving=forgiving)
        self._release = release
        self._lenient = release.has("bare-strings-hold-colons-and-digits")
        self._depth = 0

    def named(self, wanted: dict[str, str]) -> JsonObject:
        values: JsonObject = {}
        while self.tokens.next_character():
            if values:
                self.tokens.expect(",")
            name = self.tokens.take()
            if name.text not in wanted:
                raise BadSyntax(f"one of {', '.join(wanted)} was expected, not {name}")
            if name.text in LATER_ARGUMENTS and not self._release.has(LATER_ARGUMENTS[name.text]):
                raise BadSyntax(f"controller-gen {self._release.version} has no {name.text} yet")
            self.tokens.expect("=")
            values[name.text] = self.value(wanted[name.text].removesuffix("?"))
        for argument, kind in wanted.items():
            if argument not in values and not kind.endswith("?"):
                raise BadSyntax(f"the argument {argument} is missing")
        return values

    def value(self, kind: str, *, in_list: bool = False) -> JsonValue:
        if kind == "any":
            kind = self._guess_one() if in_list else self._guess()
        if kind.startswith("[]"):
            return self._list(kind[2:])
        if kind == "map":
            return self._map()
        if kind == "string":
            return self._string()
        if kind == "bool":
            if (token := self.tokens.take()).text not in ("true", "false"):
                raise BadSyntax(f"true or false was expected, not {token}")
            return token.text == "true"
        # A blank before the minus sign is not skipped, so `{a: -1}` is refused.
        sign = self.tokens.take().text if self.tokens.next_character() == "-" else ""
        written = sign + self.tokens.take().text
        if written == "-" and not sign:
            raise BadSyntax("no blank may come before the minus sign")
        return _integer(written) if kind == "int" else _number(written)

    def _string(self, *, key: bool = False) -> str:
        tokens = self.tokens
        first = last = tokens.take(numbers=False)
        if first.kind == "string":
            return unquote(first.text)
        ends = ",;}" if self._lenient and not key else ",;}:"
        end = tokens.position
        while tokens.peek() not in ends:
            last = tokens.take(numbers=False)
            end = tokens.position
        # A blank before the delimiter makes controller-gen lose the last word.
        return tokens.text[first.start : end if end == tokens.position else last.start]

    def _list(self, item: str) -> list[JsonValue] | None:
        tokens, items = self.tokens, []
        if tokens.peek() == "{":
            items = [self.value(item, in_list=True) for _ in self._in_braces()]
        else:
            while tokens.peek() not in ",}":
                items.append(self.value(item, in_list=True))
                if tokens.peek() not in ",}":
                    tokens.expect(";")
        return items or None

    def _map(self) -> JsonObject:
        entries = {}
        for _ in self._in_braces():
            key = self._string(key=True)
            self.tokens.expect(":")
            entries[key] = self.value("any")
        return dict(sorted(entries.items()))

    def _open(self) -> None:
        self.tokens.expect("{")
        self._depth += 1
        if self._depth > MAX_BRACES:
            raise BadSyntax(f"its braces nest more than {MAX_BRACES} deep")

    def _in_braces(self) -> Iterator[None]:
        """Takes the braces and commas, and yields where the caller is to take an entry."""
        self._open()
        while self.tokens.peek() not in "}":
            yield
            if self.tokens.peek() != "}":
                self.tokens.expect(",")
        self.tokens.expect("}")
        self._depth -= 1

    def _ahead(self) -> "_Grammar":
        tokens = self.tokens
        ahead = _Grammar(tokens.text, self._release, tokens.position, forgiving=self._lenient)
        ahead._depth = self._depth
        return ahead

    def _guess(self) -> str:
        """The kind of the next value, which is a list if a semicolon comes before any comma."""
        kind, tokens = self._guess_one(), self._ahead().tokens
        while (text := tokens.take().text) not in (",", ";", ""):
            pass
        return f"[]{kind}" if text == ";" else kind

    def _guess_one(self) -> str:
        ahead = self._ahead()
        tokens = ahead.tokens
        start = tokens.peek()
        if start in ('"', "'", "`"):
            return "string"
        if start == "{":
            ahead._open()
            empty = tokens.peek() == "}"
            first = ahead._guess_one()
            if first == "string":
                ahead._string(key=True)
                if tokens.take().text == ":" or empty:
                    return "map"
            return f"[]{first}"
        token = tokens.take()
        if token.text in ("true", "false"):
            return "bool"
        if token.text == "-":
            token = tokens.take()
        if token.kind in ("int", "float") and (not self._lenient or tokens.peek() in ",;}"):
            return "int" if token.kind == "int" else "number"
        return "string"


def _integer(written: str) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,40}", written) or not -(2**63) <= int(written) < 2**63:
        raise BadSyntax(f"`{written}` is not a whole number of at most 64 bits")
    return int(written)


def _number(written: str) -> int | float:
    value = math.inf
    if re.fullmatch(_DECIMAL, written):
        value = float(written)
    elif re.fullmatch(_HEXADECIMAL, written) and len(written.lower().partition("p")[2]) < 4:
        value = float.fromhex(written)
    if math.isinf(value):
        raise BadSyntax(f"`{written}` is not a number")
    if not value.is_integer() or not -(2**63) <= value < 2**64:
        return value
    # Go writes the shortest digits that read back the same, padded with zeros.
    digits, _, exponent = repr(value).partition("e+")
    if not exponent:
        return int(value)
    whole, _, fraction = digits.partition(".")
    padded = int(whole + fraction.ljust(int(exponent), "0"))
    return padded if padded >= -(2**63) else value


def _json(written: str) -> JsonValue:
    if written.strip().startswith("ref("):
        return None
    outside_strings = re.sub(r'"(?:[^"\\]|\\.)*"?', "", written)
    steps = ((each in "[{") - (each in "]}") for each in outside_strings)
    if max(accumulate(steps), default=0) > MAX_BRACES:
        raise BadSyntax(f"its brackets nest more than {MAX_BRACES} deep")
    try:
        value: JsonValue = json.loads(
            written, parse_int=_number, parse_float=_number, parse_constant=_number
        )
        # Half of a surrogate pair cannot be written out again, and Go replaces it.
        whole = re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False))
        mended: JsonValue = json.loads(whole)
    except ValueError:
        raise BadSyntax("its value must be JSON, so a string needs double quotes") from None
    return mended
