"""Makes of a document what Flux would send: SOPS's block gone, and the variables filled in.

Upstream: github.com/fluxcd/pkg/kustomize (SubstituteVariables)
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from zlib import crc32

from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Pointer, read_documents, write_yaml
from schemas.documents.scalars import resolve
from schemas.dry_run.manifests import Manifest
from schemas.findings import InputError
from schemas.json_types import JsonValue, mapping, value_at
from schemas.problems import Problem, object_path
from schemas.repository import codes
from schemas.repository.envsubst import MOST_CHARACTERS, Malformed, expand

OPT_OUT = "kustomize.toolkit.fluxcd.io/substitute"
# A stand-in for text. It is a DNS label and base64 too, so that few fields refuse it.
STAND_IN = re.compile(r"unk[0-9a-f]{5}")

_ENCRYPTED = re.compile(r"ENC\[\w+,data:.*,type:(\w+)\]\s*", re.DOTALL)


@dataclass(frozen=True)
class Variables:
    """What one Flux Kustomization fills in."""

    # None for a variable that is there, with a value that cannot be known.
    values: Mapping[str, str | None] = field(default_factory=dict)
    # Whether there may be more, in a ConfigMap or Secret that is not among the files.
    is_open: bool = True
    # The Flux Kustomization. Empty where it is only likely that there is one.
    title: str = ""
    # The values that come from Secrets.
    secrets: frozenset[str] = frozenset()


class Unknown(NamedTuple):
    """A value that cannot be known."""

    written: str
    # What to try in its place, until one is of the field's type.
    stand_ins: tuple[JsonValue, ...]


class Filled(NamedTuple):
    """An object as it would be sent, with the first stand-in for each unknown value."""

    value: JsonValue
    unknown: dict[Pointer, Unknown]
    problems: list[Problem]
    # The Secrets' values that were put in.
    secrets: set[str]


def is_encrypted(value: JsonValue) -> bool:
    """Whether SOPS has encrypted the document."""
    return isinstance(value, dict) and "sops" in value and "mac" in mapping(value["sops"])


def filled(manifest: Manifest, variables: Variables | None) -> Filled:
    """With no `variables`, only SOPS is undone."""
    marks = (value_at(manifest.value, ("metadata", x, OPT_OUT)) for x in ("labels", "annotations"))
    has_sops = is_encrypted(manifest.value) or is_encrypted(manifest.document.value)
    filler = _Filler(None if "disabled" in marks else variables, has_sops)
    value = manifest.value
    if is_encrypted(value):
        value = {key: each for key, each in manifest.object.items() if key != "sops"}
    return Filled(filler.value(value, ()), filler.unknown, filler.problems, filler.secrets)


def put(holder: JsonValue, pointer: Pointer, value: JsonValue) -> JsonValue:
    """A copy with a value at a pointer. None removes a key, and a missing parent stays missing."""
    if not pointer:
        return value
    step, rest = pointer[0], pointer[1:]
    if isinstance(holder, list) and isinstance(step, int) and step < len(holder):
        return [*holder[:step], put(holder[step], rest, value), *holder[step + 1 :]]
    if not (isinstance(holder, dict) and isinstance(step, str)) or (rest and step not in holder):
        return holder
    if value is None and not rest:
        return {key: each for key, each in holder.items() if key != step}
    return holder | {step: put(holder.get(step), rest, value)}


class _Filler:
    def __init__(self, variables: Variables | None, has_sops: bool) -> None:
        self._variables, self._has_sops = variables, has_sops
        self.unknown: dict[Pointer, Unknown] = {}
        self.problems: list[Problem] = []
        self.secrets: set[str] = set()
        self._undefined: set[str] = set()
        self._added = 0

    def value(self, value: JsonValue, at: Pointer) -> JsonValue:
        if isinstance(value, dict):
            keys = (self._key(key, at) if "$" in key else key for key in value)
            pairs = zip(keys, value.values(), strict=True)
            return {key: self.value(each, (*at, key)) for key, each in pairs}
        if isinstance(value, list):
            return [self.value(each, (*at, index)) for index, each in enumerate(value)]
        if not isinstance(value, str):
            return value
        if self._has_sops and (encrypted := _ENCRYPTED.fullmatch(value)):
            typed = {"int": _number(value), "float": _number(value), "bool": True}.get(encrypted[1])
            # The last two are for the Secrets that must hold JSON.
            texts = (_word(value), str(_number(value)), "{}", "e30=")
            self.unknown[at] = Unknown(value, (typed,) if typed else texts)
            return self.unknown[at].stand_ins[0]
        return self._text(value, at) if "$" in value else value

    def _key(self, written: str, at: Pointer) -> str:
        key, is_known = self._expanded(written, (*at, written))
        if not is_known:
            self.unknown[(*at, key)] = Unknown(written, ())
        return key

    def _text(self, written: str, at: Pointer) -> JsonValue:
        text, is_known = self._expanded(written, at)
        if text == written:
            return written
        # kustomize drops the quotes that a text does not need, and Flux reads its YAML again.
        is_plain = write_yaml({"a": written}) == f"a: {written}\n"
        if not is_known:
            digits = STAND_IN.sub(str(_number(written)), text)
            others = (resolve(digits), True) if is_plain else (digits,)
            self.unknown[at] = Unknown(written, (text, *others))
            return text
        if not is_plain:
            return text
        try:
            return value_at(read_documents(f"a: {text}\n", "")[0].value, ("a",))
        except InputError:
            self._fail(f"{object_path(at)} is no longer YAML once `{written}` is filled in.", at)
            return text

    def _expanded(self, written: str, at: Pointer) -> tuple[str, bool]:
        """The text, and whether all of it is known."""
        if not (variables := self._variables):
            return written, True
        unknown = []

        def lookup(name: str, has_default: bool) -> str | None:
            if name in variables.values:
                self.secrets |= variables.secrets & {variables.values[name]}
                return variables.values[name]
            if variables.is_open and not has_default:
                return None
            if not has_default and name not in self._undefined:
                self._undefined.add(name)
                message = f"{variables.title} has no variable {name}, so Flux puts in nothing."
                self.problems.append(Problem(codes.VARIABLE_UNDEFINED, message, at))
            return ""

        def stand_in(expression: str) -> str:
            unknown.append(expression)
            return _word(expression)

        try:
            text = expand(written, lookup, stand_in) if self._added <= MOST_CHARACTERS else written
        except Malformed as fault:
            self._fail(f"`{fault}` is no expression that Flux reads. Write `$${{` for text.", at)
            return written, True
        except OverflowError:
            text, self._added = written, MOST_CHARACTERS + 1
        self._added += len(text) - len(written)
        if self._added > MOST_CHARACTERS:
            message = f"Variables nest too deep, or add over {MOST_CHARACTERS:,} characters."
            self.problems[:] = [Problem(LIMIT_EXCEEDED, message)]
        if not text and variables.is_open:
            # An empty default is there for a value that comes from elsewhere.
            text = stand_in(written)
        return text, not unknown

    def _fail(self, message: str, at: Pointer) -> None:
        if self._variables and self._variables.title:
            self.problems.append(Problem(codes.SUBSTITUTION_FAILS, message, at))


def _word(expression: str) -> str:
    """The same for the same expression, so that a selector still matches its labels."""
    return f"unk{crc32(expression.encode(errors='replace')) % 16**5:05x}"


def _number(expression: str) -> int:
    return 1 + crc32(expression.encode(errors="replace")) % 99
