"""Lists of type set and map hold no item twice.

Upstream: k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from schemas.apiserver import codes
from schemas.documents import Pointer
from schemas.extensions import LIST_TYPE
from schemas.json_types import JsonValue, mapping
from schemas.problems import Problem, keyed_path, object_path, shown
from schemas.structural.node import Node
from schemas.structural.values import identity
from schemas.structural.walking import containers


def duplicate_problems(value: JsonValue, root: Node) -> Iterator[Problem]:
    """The repeated items of every such list in a value."""
    for items, node, at in containers(value, root, LIST_TYPE):
        if not isinstance(items, list):
            continue
        if node.list_type == "set":
            yield from repeats(items, "is", at)
        elif node.list_type == "map":
            yield from _map_problems(items, node.list_keys, at)


def _map_problems(items: list[JsonValue], names: list[str], at: Pointer) -> Iterator[Problem]:
    for index, item in enumerate(items):
        if item is not None and not isinstance(item, dict):
            here = (*at, index)
            message = f"{object_path(here)} must be an object, as its list is of type map."
            yield Problem(codes.DUPLICATE_ITEM, message, here, keyed_path(here))
            return
    keyed = list(map(mapping, items))
    # The first key mostly tells the items apart by itself.
    if names and len({identity(item.get(names[0])) for item in keyed}) == len(items):
        return
    keys = [{name: item[name] for name in names if name in item} for item in keyed]
    yield from repeats(keys, "has the key", at)


def repeats(values: Sequence[JsonValue], verb: str, at: Pointer) -> Iterator[Problem]:
    """A problem for each value that is repeated. The server names only its second place."""
    if len(values) < 2:
        return
    counts: Counter[Hashable] = Counter()
    first: dict[Hashable, int] = {}
    for index, key in enumerate(map(identity, values)):
        counts[key] += 1
        first.setdefault(key, index)
        if counts[key] == 2:
            here = (*at, index)
            message = f"{object_path(here)} {verb} {shown(values[index])}, like item {first[key]}."
            yield Problem(codes.DUPLICATE_ITEM, message, here, keyed_path(here))
