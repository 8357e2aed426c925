"""Deals a dry run's objects into batches, so that few processes compile the same schema."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from schemas.apiserver.resource import Resource
from schemas.model import Kind
from schemas.problems import Problem

# To compile and check a CRD, and to import the rules of the built-in kinds.
_SECONDS_A_SCHEMA_BYTE = 2e-7
_SECONDS_FOR_BUILT_IN = 0.04
# The objects of one schema are parted only where they take longer than both of these.
_SECONDS_A_BATCH = 0.06
_SHARE_A_BATCH = 1 / 32


class Batch(NamedTuple):
    """Some objects, by their indexes."""

    indexes: list[int]
    seconds: float
    # In the first batch of each CRD, one of its kinds.
    opens: Kind | None


def batches_of(objects: Iterable[tuple[int, Resource | Problem, float]]) -> list[Batch]:
    """From each object's index, resource and seconds. Those of one schema are neighbours.

    The schemas with the most work come first, so that the workers end together.
    """
    by_resource: dict[int, tuple[Resource | Problem, list[tuple[int, float]]]] = {}
    total = 0.0
    for index, resource, seconds in objects:
        if id(resource) not in by_resource:
            by_resource[id(resource)] = resource, []
        by_resource[id(resource)][1].append((index, seconds))
        total += seconds
    # The versions of a CRD share much, and so do all the built-in kinds.
    families: dict[int, tuple[Resource | Problem, list[tuple[int, float]]]] = {}
    for resource, members in by_resource.values():
        key = id(resource.kind.document) if isinstance(resource, Resource) else 0
        families.setdefault(key, (resource, []))[1].extend(members)
    most = max(_SECONDS_A_BATCH, total * _SHARE_A_BATCH)
    parted = [list(_parted(*family, most)) for family in families.values()]
    parted.sort(key=lambda batches: -sum(each.seconds for each in batches))
    return [each for batches in parted for each in batches]


def _parted(
    resource: Resource | Problem, members: list[tuple[int, float]], most: float
) -> Iterator[Batch]:
    start, opens = 0.0, None
    if isinstance(resource, Resource) and resource.is_crd:
        start, opens = resource.schema_bytes * _SECONDS_A_SCHEMA_BYTE, resource.kind
    elif isinstance(resource, Resource) and resource.is_builtin:
        start = _SECONDS_FOR_BUILT_IN
    indexes: list[int] = []
    spent = 0.0
    for index, seconds in members:
        if spent >= most:
            yield Batch(indexes, start + spent, opens)
            indexes, spent, start, opens = [], 0.0, 0.0, None
        indexes.append(index)
        spent += seconds
    yield Batch(indexes, start + spent, opens)
