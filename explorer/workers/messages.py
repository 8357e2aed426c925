"""A worker's results as bytes for its parent. They are pickled, and go through a private pipe."""

import io
import pickle
import sys
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from importlib import import_module
from operator import attrgetter
from typing import BinaryIO, TypeVar

from schemas.findings import Code, Finding

_Result = TypeVar("_Result")
_Recipe = tuple[Callable[..., object], tuple[object, ...]]

_LENGTH_BYTES = 8
_finding_arguments = attrgetter(*(each.name for each in fields(Finding) if not each.kw_only))
# The module and name of each code that was met, by its id. It is kept alive beside them.
_homes: dict[int, tuple[Code, tuple[str, str] | None]] = {}


def packed(results: dict[int, _Result]) -> bytes:
    """Results by the numbers of their tasks, as one message."""
    written = io.BytesIO()
    pickler = pickle.Pickler(written, pickle.HIGHEST_PROTOCOL)
    pickler.dispatch_table = {Code: _code_recipe, Finding: _finding_recipe}
    pickler.dump(results)
    return written.tell().to_bytes(_LENGTH_BYTES) + written.getvalue()


def receive(pipe: BinaryIO, into: dict[int, _Result]) -> None:
    """Adds the results of the next message. Raises `EOFError` if there is no whole one."""
    into.update(pickle.loads(_read(pipe, int.from_bytes(_read(pipe, _LENGTH_BYTES)))))


def _read(pipe: BinaryIO, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (part := pipe.read(size - len(data))):
            raise EOFError
        data += part
    return data


def _finding_recipe(finding: Finding) -> _Recipe:
    """Several times quicker than what a dataclass with slots has by itself."""
    make = partial(Finding, proof=finding.proof) if finding.proof else Finding
    return make, _finding_arguments(finding)


def _code_recipe(code: Code) -> _Recipe:
    """Codes are told apart with `is`, so a module's own must arrive as that very object."""
    if id(code) not in _homes:
        _find_homes()
        _homes.setdefault(id(code), (code, None))
    if home := _homes[id(code)][1]:
        return _declared, home
    return partial(Code, gap=code.gap), (code.name, code.severity, code.explanation)


def _find_homes() -> None:
    """Of all the codes at once, as the search reads every module."""
    for module, loaded in list(sys.modules.items()):
        if module.startswith(("schemas.", "explorer.")):
            for name, value in vars(loaded).items():
                if type(value) is Code:
                    _homes.setdefault(id(value), (value, (module, name)))


def _declared(module: str, name: str) -> object:
    return getattr(import_module(module), name)
