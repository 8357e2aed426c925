"""JSON merge patch and JSON patch, as kubectl and the API server apply them.

Their library strays from RFC 7386 and RFC 6902 in most operations, so `jsonpatch` cannot stand in.
"""

import re
from dataclasses import dataclass, field
from typing import Any

from jsonpointer import unescape

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Code
from schemas.limits import MIB, NESTING
from schemas.merge.go_json import go_json
from schemas.merge.outcome import Merged, Refused, Remark
from schemas.merge.strategic import codes
from schemas.merge.strategic.directives import directives_in
from schemas.merge.strategic.server_checks import identity_remarks
from schemas.merge.strategic.values import (
    copied,
    copied_object,
    refusal,
    remark,
    without_nulls,
)
from schemas.problems import shown
from schemas.structural.values import described, identity

# The API server's limits on one JSON patch. `kubectl patch --local` has none.
MAX_OPERATIONS = 10_000
MAX_COPIED_BYTES = 3 * MIB

_INDEX = re.compile(r"[-+]?0*[0-9]{1,18}")
_OPERATIONS = ("add", "remove", "replace", "move", "copy", "test")
# A null that an operation wrote. The library holds it otherwise than one that it has read.
_WRITTEN_NULL = object()


def merge_patch(base: Any, patch: Any) -> Merged:
    result = _overlay(copied_object(base, "base"), copied_object(patch, "patch"))
    message = "A JSON merge patch has no directives, so this is stored as data."
    stored = [remark(codes.DIRECTIVE_STORED, at, message) for at in directives_in(patch)]
    return Merged(result, (*stored, *identity_remarks(base, result)))


def _overlay(base: Any, patch: Any) -> Any:
    if not isinstance(base, dict):
        # The RFC leaves a list alone, but here the objects in one lose their nulls too.
        return without_nulls(patch)
    if not isinstance(patch, dict):
        return patch
    for name, value in patch.items():
        if value is None:
            base.pop(name, None)
        else:
            base[name] = _overlay(base.get(name), value)
    return base


def json_patch(base: Any, operations: Any) -> Merged:
    if not isinstance(operations, list):
        message = f"A JSON patch is a list of operations, but this is {described(operations)}."
        raise refusal(codes.MALFORMED, (), message)
    if len(operations) > MAX_OPERATIONS:
        message = f"The server takes at most {MAX_OPERATIONS:,} operations in a JSON patch."
        raise refusal(LIMIT_EXCEEDED, (MAX_OPERATIONS,), message)
    run = _Run(copied_object(base, "base"), base.get("kind") == "Secret")
    for run.number, operation in enumerate(copied(operations, "patch")):
        run.apply(operation)
    result = _settled(run.root)
    if not isinstance(result, dict):
        raise refusal(codes.IDENTITY_LOST, (), "The patch leaves a list in place of the object.")
    # These point into an object, which a list of operations is not.
    notes = [Remark(each.code, each.message) for each in identity_remarks(base, result)]
    return Merged(result, (*run.remarks, *notes))


@dataclass
class _Run:
    root: Any
    # A Secret's values are in no finding.
    is_secret: bool
    number: int = 0
    copied_bytes: int = 0
    title: str = ""
    remarks: list[Remark] = field(default_factory=list)

    def _remark(self, code: Code, message: str) -> Remark:
        return Remark(code, f"Operation {self.number + 1}{self.title}: {message}", (self.number,))

    def _failure(self, message: str, code: Code = codes.OPERATION_FAILED) -> Refused:
        return Refused(self._remark(code, message))

    def _let_pass(self, message: str) -> None:
        self.remarks.append(self._remark(codes.OPERATION_LENIENT, message))

    def apply(self, operation: Any) -> None:
        op, path = self._read(operation)
        if op == "remove":
            self._take(path)
        elif op == "move":
            self._add(path, self._take(operation["from"]))
        elif op == "copy":
            self._add(path, self._copy(operation["from"]))
        elif op == "test":
            self._test(path, operation["value"])
        else:
            value = operation.get("value")
            if "value" not in operation:
                self._let_pass("It has no `value`, so it writes null.")
            elif value is None:
                value = _WRITTEN_NULL
            (self._add if op == "add" else self._replace)(path, value)

    def _read(self, operation: Any) -> tuple[str, str]:
        self.title = ""
        if not isinstance(operation, dict) or operation.get("op") not in _OPERATIONS:
            message = f"It must be an object whose `op` is one of {', '.join(_OPERATIONS)}."
            raise self._failure(message, codes.MALFORMED)
        op, path = operation["op"], operation.get("path")
        needs_source = op in ("move", "copy") or operation.get("from") is not None
        for name in ("path", "from") if needs_source else ("path",):
            if not isinstance(operation.get(name), str):
                raise self._failure(f"`{name}` must be a string.", codes.MALFORMED)
        self.title = f" ({op} {path})" if path else f" ({op})"
        if "value" not in operation and (op == "test" or (op == "replace" and not path)):
            raise self._failure("It needs a `value`.", codes.MALFORMED)
        return op, str(path)

    def _parent(self, path: str) -> tuple[Any, str]:
        """The object or list that holds a path's last step, and that step."""
        head, *steps = path.split("/")
        if not steps:
            raise self._failure(f"The path {go_json(path)} must start with `/`.")
        if head:
            self._let_pass(f"The path does not start with `/`, so `{head}` is skipped.")
        parent = self.root
        for count, step in enumerate(steps[:-1], 1):
            parent = self._get(parent, unescape(step))
            if not isinstance(parent, dict | list):
                raise self._failure(f"There is no object or list at /{'/'.join(steps[:count])}.")
        return parent, unescape(steps[-1])

    def _index(self, items: list[Any], step: str, room: int = 0) -> int:
        """A negative index counts from the end."""
        if not _INDEX.fullmatch(step):
            raise self._failure(f"{go_json(step)} is not an index of the list.")
        size = len(items) + room
        index = int(step.lstrip("+-0") or 0) * (-1 if step[0] == "-" else 1)
        if not -size <= index < size:
            raise self._failure(f"Index {index} is outside a list of {len(items)}.")
        return index % size

    def _get(self, parent: Any, step: str) -> Any:
        return parent.get(step) if isinstance(parent, dict) else parent[self._index(parent, step)]

    def _lookup(self, path: str, if_absent: str) -> tuple[Any, str]:
        parent, step = self._parent(path)
        if isinstance(parent, dict) and step not in parent:
            self._let_pass(f"There is nothing at {path}, {if_absent}.")
        return parent, step

    def _add(self, path: str, value: Any) -> None:
        parent, step = self._parent(path)
        if isinstance(parent, dict):
            parent[step] = value
        else:
            parent.insert(len(parent) if step == "-" else self._index(parent, step, 1), value)

    def _take(self, path: str) -> Any:
        parent, step = self._parent(path)
        if isinstance(parent, list):
            return parent.pop(self._index(parent, step))
        if step not in parent:
            raise self._failure(f"There is nothing at {path}.")
        return parent.pop(step)

    def _replace(self, path: str, value: Any) -> None:
        if path:
            parent, step = self._lookup(path, "so the value is added")
            parent[step if isinstance(parent, dict) else self._index(parent, step)] = value
        elif isinstance(value, dict | list):
            self.root = value
        else:
            self._let_pass("A scalar cannot replace the whole object, so nothing happens.")

    def _copy(self, path: str) -> Any:
        source = self._get(*self._lookup(path, "so null is copied"))
        if source is None or source is _WRITTEN_NULL:
            return source
        value = _settled(source)
        self.copied_bytes += len(go_json(value).encode(errors="replace"))
        if self.copied_bytes > MAX_COPIED_BYTES:
            message = f"The server lets a JSON patch copy at most {MAX_COPIED_BYTES:,} bytes."
            raise self._failure(message, LIMIT_EXCEEDED)
        return value

    def _test(self, path: str, expected: Any) -> None:
        found = self._get(*self._lookup(path, "which counts as null")) if path else self.root
        if identity(value := _settled(found)) != identity(expected):
            raise self._failure(f"The value is {'another' if self.is_secret else shown(value)}.")
        if _trips_comparison(found):
            raise self._failure(
                "The values are equal, but the real comparison fails on a null that is an item of "
                "a list, or that an earlier operation wrote into the value."
            )


def _trips_comparison(value: Any) -> bool:
    if isinstance(value, dict):
        return any(each is _WRITTEN_NULL or _trips_comparison(each) for each in value.values())
    return isinstance(value, list) and any(
        each is None or each is _WRITTEN_NULL or _trips_comparison(each) for each in value
    )


def _settled(value: Any, depth: int = 0) -> Any:
    """A copy in which every null is None. Operations can nest values deeper than any input."""
    if depth > NESTING:
        raise refusal(LIMIT_EXCEEDED, (), f"The patch nests values more than {NESTING} deep.")
    if isinstance(value, dict):
        return {name: _settled(child, depth + 1) for name, child in value.items()}
    if isinstance(value, list):
        return [_settled(item, depth + 1) for item in value]
    return None if value is _WRITTEN_NULL else value
