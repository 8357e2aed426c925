"""JSON merge patch and JSON patch, as kubectl and the API server apply them.

Their library strays from RFC 7386 and RFC 6902 in most operations, so `jsonpatch` cannot stand in.

Upstream: gopkg.in/evanphx/json-patch.v4
"""

import re
from dataclasses import dataclass, field

from jsonpointer import unescape

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import Code
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text
from schemas.limits import MIB, NESTING
from schemas.merge.go_json import go_json
from schemas.merge.outcome import Merged, Refused
from schemas.merge.strategic import codes
from schemas.merge.strategic.directives import directives_in
from schemas.merge.strategic.server_checks import identity_problems
from schemas.merge.strategic.values import copied, copied_object, problem_at, refusal, without_nulls
from schemas.problems import Problem, shown
from schemas.structural.values import described, identity

# The API server's limits on one JSON patch. `kubectl patch --local` has none.
MAX_OPERATIONS = 10_000
MAX_COPIED_BYTES = 3 * MIB

_INDEX = re.compile(r"[-+]?0*[0-9]{1,18}")
_OPERATIONS = ("add", "remove", "replace", "move", "copy", "test")
# A null that an operation wrote. The library holds it otherwise than one that it has read.
_WRITTEN_NULL = object()
_Container = dict[str, object] | list[object]


def merge_patch(base: JsonValue, patch: JsonValue) -> Merged:
    """Applies a JSON merge patch. Raises `Refused` where the real library fails."""
    result = mapping(_overlay(copied_object(base, "base"), copied_object(patch, "patch")))
    message = "A JSON merge patch has no directives, so this is stored as data."
    stored = [problem_at(codes.DIRECTIVE_STORED, at, message) for at in directives_in(patch)]
    return Merged(result, (*stored, *identity_problems(base, result)))


def _overlay(base: JsonValue, patch: JsonValue) -> JsonValue:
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


def json_patch(base: JsonValue, operations: JsonValue) -> Merged:
    """Applies a JSON patch's operations in turn. Raises `Refused` where the real library fails."""
    if not isinstance(operations, list):
        message = f"A JSON patch is a list of operations, but this is {described(operations)}."
        raise refusal(codes.MALFORMED, (), message)
    if len(operations) > MAX_OPERATIONS:
        message = f"The server takes at most {MAX_OPERATIONS:,} operations in a JSON patch."
        raise refusal(LIMIT_EXCEEDED, (MAX_OPERATIONS,), message)
    run = _Run(dict(copied_object(base, "base")), mapping(base).get("kind") == "Secret")
    for run.number, operation in enumerate(sequence(copied(operations, "patch"))):
        run.apply(mapping(operation))
    result = _as_json(run.root)
    if not isinstance(result, dict):
        raise refusal(codes.IDENTITY_LOST, (), "The patch leaves a list in place of the object.")
    # These point into an object, which a list of operations is not.
    notes = [Problem(each.code, each.message) for each in identity_problems(base, result)]
    return Merged(result, (*run.problems, *notes))


@dataclass
class _Run:
    root: _Container
    # A Secret's values are in no finding.
    is_secret: bool
    number: int = 0
    copied_bytes: int = 0
    title: str = ""
    problems: list[Problem] = field(default_factory=list)

    def _problem(self, code: Code, message: str) -> Problem:
        return Problem(code, f"Operation {self.number + 1}{self.title}: {message}", (self.number,))

    def _failure(self, message: str, code: Code = codes.OPERATION_FAILED) -> Refused:
        return Refused(self._problem(code, message))

    def _note_leniency(self, message: str) -> None:
        self.problems.append(self._problem(codes.OPERATION_LENIENT, message))

    def apply(self, operation: JsonObject) -> None:
        op, path = self._read(operation)
        if op == "remove":
            self._take(path)
        elif op == "move":
            self._add(path, self._take(text(operation["from"])))
        elif op == "copy":
            self._add(path, self._copy(text(operation["from"])))
        elif op == "test":
            self._test(path, operation["value"])
        else:
            value: object = operation.get("value")
            if "value" not in operation:
                self._note_leniency("It has no `value`, so it writes null.")
            elif value is None:
                value = _WRITTEN_NULL
            (self._add if op == "add" else self._replace)(path, value)

    def _read(self, operation: JsonObject) -> tuple[str, str]:
        self.title = ""
        if operation.get("op") not in _OPERATIONS:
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
        return str(op), str(path)

    def _parent(self, path: str) -> tuple[_Container, str]:
        """The object or list that holds a path's last step, and that step."""
        head, *steps = path.split("/")
        if not steps:
            raise self._failure(f"The path {go_json(path)} must start with `/`.")
        if head:
            self._note_leniency(f"The path does not start with `/`, so `{head}` is skipped.")
        parent = self.root
        for count, step in enumerate(steps[:-1], 1):
            below = self._get(parent, unescape(step))
            if not isinstance(below, dict | list):
                raise self._failure(f"There is no object or list at /{'/'.join(steps[:count])}.")
            parent = below
        return parent, unescape(steps[-1])

    def _index(self, items: list[object], step: str, room: int = 0) -> int:
        """A negative index counts from the end."""
        if not _INDEX.fullmatch(step):
            raise self._failure(f"{go_json(step)} is not an index of the list.")
        size = len(items) + room
        index = int(step.lstrip("+-0") or 0) * (-1 if step[0] == "-" else 1)
        if not -size <= index < size:
            raise self._failure(f"Index {index} is outside a list of {len(items)}.")
        return index % size

    def _get(self, parent: _Container, step: str) -> object:
        return parent.get(step) if isinstance(parent, dict) else parent[self._index(parent, step)]

    def _lookup(self, path: str, if_absent: str) -> tuple[_Container, str]:
        parent, step = self._parent(path)
        if isinstance(parent, dict) and step not in parent:
            self._note_leniency(f"There is nothing at {path}, {if_absent}.")
        return parent, step

    def _add(self, path: str, value: object) -> None:
        parent, step = self._parent(path)
        if isinstance(parent, dict):
            parent[step] = value
        else:
            parent.insert(len(parent) if step == "-" else self._index(parent, step, 1), value)

    def _take(self, path: str) -> object:
        parent, step = self._parent(path)
        if isinstance(parent, list):
            return parent.pop(self._index(parent, step))
        if step not in parent:
            raise self._failure(f"There is nothing at {path}.")
        return parent.pop(step)

    def _replace(self, path: str, value: object) -> None:
        if path:
            parent, step = self._lookup(path, "so the value is added")
            if isinstance(parent, dict):
                parent[step] = value
            else:
                parent[self._index(parent, step)] = value
        elif isinstance(value, dict | list):
            self.root = value
        else:
            self._note_leniency("A scalar cannot replace the whole object, so nothing happens.")

    def _copy(self, path: str) -> object:
        source = self._get(*self._lookup(path, "so null is copied"))
        if source is None or source is _WRITTEN_NULL:
            return source
        value = _as_json(source)
        self.copied_bytes += len(go_json(value).encode(errors="replace"))
        if self.copied_bytes > MAX_COPIED_BYTES:
            message = f"The server lets a JSON patch copy at most {MAX_COPIED_BYTES:,} bytes."
            raise self._failure(message, LIMIT_EXCEEDED)
        return value

    def _test(self, path: str, expected: JsonValue) -> None:
        found = self._get(*self._lookup(path, "which counts as null")) if path else self.root
        if identity(value := _as_json(found)) != identity(expected):
            raise self._failure(f"The value is {'another' if self.is_secret else shown(value)}.")
        if _fails_go_comparison(found):
            raise self._failure(
                "The values are equal, but the real comparison fails on a null that is an item of "
                "a list, or that an earlier operation wrote into the value."
            )


def _fails_go_comparison(value: object) -> bool:
    if isinstance(value, dict):
        return any(each is _WRITTEN_NULL or _fails_go_comparison(each) for each in value.values())
    return isinstance(value, list) and any(
        each is None or each is _WRITTEN_NULL or _fails_go_comparison(each) for each in value
    )


def _as_json(value: object, depth: int = 0) -> JsonValue:
    """A copy in which every null is None. Operations can nest values deeper than any input."""
    if depth > NESTING:
        raise refusal(LIMIT_EXCEEDED, (), f"The patch nests values more than {NESTING} deep.")
    if isinstance(value, dict):
        return {name: _as_json(child, depth + 1) for name, child in value.items()}
    if isinstance(value, list):
        return [_as_json(item, depth + 1) for item in value]
    return value if isinstance(value, str | int | float) else None
