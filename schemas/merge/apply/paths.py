"""Paths of ownership. A step is spelt as in managedFields: `f:name`, `k:{"port":80}` or `v:"a"`.

Upstream: sigs.k8s.io/structured-merge-diff/fieldpath
"""

import json
import re
from collections.abc import Iterable

from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.merge.go_json import go_json
from schemas.structural.values import received

Path = tuple[str, ...]

_STEP = re.compile(r"f:.*|k:\{.*|v:.+|i:[0-9]{1,9}", re.DOTALL)


def ancestors(path: Path) -> list[Path]:
    return [path[:length] for length in range(1, len(path))]


def path_text(path: Path) -> str:
    """As the server's errors write it: `.spec.ports[port=80,protocol="TCP"].name`."""
    return "".join(map(_step_text, path))


def _step_text(step: str) -> str:
    prefix, rest = step[0], step[2:]
    if prefix in "fi":
        return f".{rest}" if prefix == "f" else f"[{rest}]"
    value = json.loads(rest)
    if prefix == "v":
        return f"[={_value_text(value)}]"
    return f"[{','.join(f'{key}={_value_text(each)}' for key, each in value.items())}]"


def _value_text(value: JsonValue) -> str:
    # Imported here: only a conflict or an error needs the CEL package.
    from schemas.cel.runtime.text import double_text, quoted

    if type(value) is int or type(value) is float:
        # The server reads every number in managedFields as a float.
        return double_text(float(value))
    return quoted(value) if isinstance(value, str) else go_json(value)


def to_fields_v1(paths: Iterable[Path]) -> JsonObject:
    """A tree in which a path ends at `{}`, or at `.` where longer paths go on."""
    tree: JsonObject = {}
    members = set(paths)
    for path in sorted(members):
        node = tree
        for length, step in enumerate(path):
            if not node and path[:length] in members:
                node["."] = {}
            node = mapping(node.setdefault(step, {}))
    return tree


def from_fields_v1(tree: JsonValue, at: Path = ()) -> set[Path]:
    """Raises ValueError for what is not such a tree."""
    if not isinstance(tree, dict):
        raise ValueError("a field is not a mapping")
    paths = {at} if at and (not tree or "." in tree) else set()
    for step, below in tree.items():
        if step != ".":
            paths |= from_fields_v1(below, (*at, _respelt(step)))
    return paths


def _respelt(step: str) -> str:
    if not _STEP.fullmatch(step):
        raise ValueError(f"{step} is not a field, a key or a value")
    return step[:2] + go_json(received(json.loads(step[2:]))) if step[0] in "kv" else step
