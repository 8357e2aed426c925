"""Finds the kind of a manifest, and says what there is to say of that kind."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache
from importlib import import_module
from typing import Literal

from schemas import loaders
from schemas.apiserver import codes
from schemas.apiserver.origins import origin_of
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import CACHED_KINDS, Resource, resource_of
from schemas.apiserver.served import served_problem
from schemas.builtin.resources import builtin_groups, builtin_names
from schemas.dry_run.manifests import Manifest
from schemas.json_types import text
from schemas.loaders.crd import CRD_KIND
from schemas.model import Kind
from schemas.problems import Problem
from schemas.spelling import nearest

KindsFor = Callable[[str, str], Iterable[Kind]]
# By all of the server's rules, by a published schema alone, or not at all.
Checked = Literal["full", "schema", "none"]
_LIKENESS = 0.85


def checked_by(kind: Kind | None) -> Checked:
    """How far an object of a kind is checked."""
    if kind is None:
        return "none"
    return "full" if kind.format == "crd" or resource_of(kind).has_go_rules else "schema"


@cache
def _builtin_kinds(release: Release) -> dict[tuple[str, str], list[Kind]]:
    found: dict[tuple[str, str], list[Kind]] = {}
    for kind in loaders.release_kinds(f"1.{release.minor}"):
        found.setdefault((kind.group, kind.name), []).append(kind)
    return found


def resource_for(
    manifest: Manifest, kinds_for: KindsFor, release: Release = MODELLED_RELEASE
) -> Resource | Problem:
    """The resource that serves a manifest, or why none does."""
    if not isinstance(manifest.value, dict):
        return Problem(codes.NOT_AN_OBJECT, "The document is not a mapping.", ())
    for name in ("apiVersion", "kind"):
        if not text(manifest.value.get(name)):
            return Problem(codes.NOT_AN_OBJECT, f"The object has no {name}.", (name,))
    kinds = list(kinds_for(manifest.group, manifest.kind))
    if not any(each.format == "crd" or each.version == manifest.version for each in kinds):
        unserved = served_problem(manifest.api_version, manifest.kind, release)
        if unserved and unserved.code is codes.VERSION_NOT_SERVED:
            return unserved
    if not kinds and _may_be_builtin(manifest.group):
        kinds = _builtin_kinds(release).get((manifest.group, manifest.kind), [])
    version = manifest.version
    kind = next((each for each in kinds if each.version == version), None)
    if kind and kind.served:
        resource = resource_of(kind)
        if isinstance(resource.schema, dict) or not resource.prunes:
            return resource
    title = f"{manifest.kind} in {manifest.api_version}"
    served = ", ".join(dict.fromkeys(each.api_version for each in kinds if each.served))
    instead = f" It is served in {served}." if served else ""
    if kind is None:
        message = f"No schema is known for {title}.{instead or _builtin_like(manifest)}"
        return Problem(codes.NO_SCHEMA, message, ("apiVersion" if kinds else "kind",))
    if not kind.served:
        return Problem(
            codes.VERSION_NOT_SERVED, f"{title} is not served.{instead}", ("apiVersion",)
        )
    return Problem(codes.NO_SCHEMA, f"The CRD has no schema for {title}.", ("apiVersion",))


def load_ahead_of_use(manifests: Iterable[Manifest], release: Release) -> None:
    """What each worker would load for large CRDs, and Kubernetes' kinds if an object is of one."""
    for module in ("schemas.check.crds", "schemas.apiserver.crd.defaults", "schemas.cel", "re2"):
        import_module(module)
    if not builtin_groups().isdisjoint(each.group for each in manifests if each.api_version):
        _builtin_kinds(release)


def _may_be_builtin(group: str) -> bool:
    """The definitions take long to load, and Kubernetes' groups have no other domain."""
    return "." not in group or group.endswith(".k8s.io")


def _builtin_like(manifest: Manifest) -> str:
    if not nearest(manifest.kind, builtin_names(), _LIKENESS):
        return ""
    best_last = sorted(loaders.default_kinds(), key=lambda kind: kind.sort_key, reverse=True)
    builtin = {kind.name: kind for kind in best_last}
    close = nearest(manifest.kind, builtin, _LIKENESS)
    return f" Kubernetes has {close} in {builtin[close].api_version}." if close else ""


@lru_cache(CACHED_KINDS)
def kind_notes(resource: Resource, release: Release) -> tuple[Problem, ...]:
    """What holds for every object of a kind: a deprecation, and how far it is checked."""
    return tuple(_kind_notes(resource, release))


def _kind_notes(resource: Resource, release: Release) -> Iterator[Problem]:
    kind = resource.kind
    if resource.is_builtin and (served := served_problem(kind.api_version, kind.name, release)):
        # The user's own schema has this version, so their cluster may be an older one.
        is_gone = served.code is codes.VERSION_NOT_SERVED
        yield replace(served, code=codes.VERSION_DEPRECATED) if is_gone else served
    elif kind.deprecated:
        message = kind.deprecation_warning or f"{kind.api_version} {kind.name} is deprecated."
        yield Problem(codes.VERSION_DEPRECATED, message, ("apiVersion",))
    if resource.is_builtin and kind.name == CRD_KIND:
        message = (
            "A CRD is shown here without the server's defaults. `check` also "
            "warns of what its schema will lose."
        )
    elif resource.has_go_rules:
        return
    elif resource.is_builtin:
        message = (
            f"{kind.name} is a built-in kind, checked only by its schema in {origin_of(kind)}. "
            "The API server's Go checks were not run: they set defaults and refuse much more."
        )
    elif not resource.is_crd:
        message = (
            f"{kind.name} was checked by its published schema only. The API server does more: its "
            "own code or the CRD decides on pruning and subresources. Give the CRD, "
            "if there is one, for the server's answer."
        )
    elif text(kind.document.get("apiVersion")).endswith("/v1beta1") and not resource.prunes:
        message = "The CRD is v1beta1 and prunes nothing, where a v1 CRD would."
    else:
        return
    yield Problem(codes.SCHEMA_ONLY, message, ())
