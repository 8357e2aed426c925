from collections.abc import Iterator
from functools import partial

from benchmarks.comparison import Comparison
from schemas.diff.comparing import compare
from schemas.loaders import files_at, load
from schemas.model import Kind
from tests.environment import shared

_RELEASES = ("v1.28", "v1.36")


def comparing() -> Iterator[Comparison]:
    paths = [shared(f"corpus/openapi/kubernetes-{release}.json") for release in _RELEASES]

    def both() -> list[list[Kind]]:
        return [load(files_at([path])).kinds for path in paths]

    old, new = both()
    yield Comparison(
        "Compare Kubernetes v1.28 with v1.36",
        partial(compare, old, new),
        "Loading both",
        both,
        target=2,
        rounds=15,
    )
