"""What the API server's own code does at the fields of a built-in kind.

The rules are imported only once a built-in kind is met.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from schemas.apiserver.release import MODELLED_RELEASE, RELEASES, Release
from schemas.builtin.resources import is_builtin
from schemas.model import Kind

if TYPE_CHECKING:
    from schemas.apiserver.strategies.builtin.rules.field_facts import FieldFacts

_OBJECT_META = "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"
_PACKAGED_FILE = re.compile(r"kubernetes-1\.(\d{1,3})\.json")


def packaged_release(kind: Kind) -> Release | None:
    """The release that a kind is from, if it is one of those that come with the product."""
    found = _PACKAGED_FILE.fullmatch(kind.file)
    return Release(int(found[1])) if found else None


def is_of_another_release(kind: Kind, release: Release, is_named: bool) -> bool:
    """Whether a built-in kind may not be `release`'s. A cluster's will do unless one `is_named`."""
    own = packaged_release(kind)
    return is_builtin(kind) and (own != release if own else is_named)


def release_of(kind: Kind) -> Release:
    """The release whose rules describe a kind: its own or the nearest, or else the default."""
    return min(max(packaged_release(kind) or MODELLED_RELEASE, RELEASES[0]), RELEASES[-1])


def server_rules(kind: Kind, release: Release | None = None) -> Callable[[str], FieldFacts] | None:
    """A look-up by schema path. None for a kind whose rules are all in its schema, or unknown."""
    return _look_up(kind, release) if kind.format != "crd" else None


@lru_cache(maxsize=8)
def freezing_steps(kind: Kind) -> Mapping[str, set[str]]:
    """By definition, the properties at or below which a rule may forbid a change.

    Asking `server_rules` only there keeps the import of a release quick. The empty name stands
    for every property.
    """
    if kind.auxiliary or not is_builtin(kind):
        return {}
    from schemas.apiserver.strategies.builtin.rules.registry import kind_facts

    return _freezing(kind.name, release_of(kind)) if kind_facts(kind.name).complete else {}


@cache
def _freezing(kind: str, release: Release) -> dict[str, set[str]]:
    from schemas.apiserver.strategies.builtin.rules.registry import declarations

    steps = {_OBJECT_META: {"name", "namespace", "uid"}}
    for name, declared in declarations().items():
        for rule, _, shown_at, _ in declared:
            if rule.mutable is not None and rule.holds_for(kind, release.minor):
                found = steps.setdefault(f"io.k8s.api.{name}", set())
                found.update("".join(path[:1]) for path in shown_at)
    return steps


@lru_cache(maxsize=8)
def _look_up(kind: Kind, release: Release | None) -> Callable[[str], FieldFacts] | None:
    if kind.auxiliary or not is_builtin(kind):
        return None
    from schemas.apiserver.strategies.builtin.rules.field_facts import field_facts

    return field_facts(kind, release or release_of(kind))
