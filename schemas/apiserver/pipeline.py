"""The stages of every write, in the server's order: decode, default, prepare, validate, store.

What holds for every object is here. The rest is up to the strategy of the kind's family.

Upstream: k8s.io/apiserver/pkg/registry/rest (BeforeCreate, BeforeUpdate)
"""

from collections.abc import Iterator
from functools import cache, lru_cache

from schemas import formats
from schemas.apiserver import codes, metadata
from schemas.apiserver.admission import Admission
from schemas.apiserver.crd.size import as_go_writes, compact
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import CACHED_KINDS, Resource
from schemas.apiserver.strategies.base import Strategy
from schemas.apiserver.strategies.custom import CustomStrategy
from schemas.apiserver.strategies.published import PublishedStrategy
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.problems import Problem
from schemas.server_limits import ANNOTATION_BYTES, API_REQUEST_BYTES, ETCD_REQUEST_BYTES
from schemas.stages import Staged, without_pauses
from schemas.structural.node import Node
from schemas.structural.values import received

_STATUS = ("status",)


@lru_cache(CACHED_KINDS)
def strategy_for(resource: Resource) -> Strategy:
    """The strategy of the family that a resource belongs to. It keeps nothing of a write."""
    if resource.is_builtin:
        return _builtin_strategy(resource.has_go_rules)(resource)
    return CustomStrategy(resource) if resource.is_crd else PublishedStrategy(resource)


@cache
def _builtin_strategy(has_go_rules: bool) -> type[Strategy]:
    from schemas.apiserver.strategies.builtin.rules.strategy import RulesStrategy
    from schemas.apiserver.strategies.builtin.strategy import BuiltinStrategy

    return RulesStrategy if has_go_rules else BuiltinStrategy


def admitting(
    value: JsonValue,
    resource: Resource,
    old: JsonValue = None,
    *,
    applied: JsonObject | None = None,
    release: Release = MODELLED_RELEASE,
    is_old_stored: bool = False,
) -> Staged[Admission]:
    """Writes a copy of an object: as a create, or with `old` as an update. Raises `LimitReached`.

    A patch is an update with the patched object. For a server-side apply, `value` is the merged
    object and `applied` is the request's body. A built-in `old` with no uid is taken for a
    manifest, which a create has yet to prepare, unless `is_old_stored`.
    """
    strategy, given, is_applied = strategy_for(resource), mapping(value), applied is not None
    admission = _decoded(given, strategy, resource.root, release, is_applied)
    yield
    _default(admission, strategy, resource.root)
    yield
    unreadable = {each.pointer[:1] for each in admission.malformed} if is_applied else None
    if resource.has_status and unreadable == {_STATUS}:
        # A status that an apply may not write is not even read.
        rest = {name: each for name, each in given.items() if name != "status"}
        admission = _read(rest, strategy, resource.root, release, is_applied)
    if not admission.malformed:
        if old is not None:
            admission.old = _read_old(mapping(old), admission, strategy, is_old_stored)
        _prepare(admission, strategy)
        yield
        _validate_metadata(admission, strategy)
        yield
        yield from strategy.validating(admission)
        yield
        strategy.store(admission)
    if strategy.checks_size:
        admission.problems += _size_problems(applied or given, admission.object)
    return admission


admit = without_pauses(admitting)


def read_object(
    value: JsonObject, resource: Resource, release: Release = MODELLED_RELEASE
) -> JsonObject:
    """A copy of an object after the stages decode and default, whatever they find in it."""
    return _read(value, strategy_for(resource), resource.root, release).object


def _read(
    value: JsonObject, strategy: Strategy, root: Node, release: Release, is_applied: bool = False
) -> Admission:
    admission = _decoded(value, strategy, root, release, is_applied)
    _default(admission, strategy, root)
    return admission


def _decoded(
    value: JsonObject, strategy: Strategy, root: Node, release: Release, is_applied: bool
) -> Admission:
    admission = Admission(value, release, is_applied)
    if not strategy.decodes_at_once(admission, root):
        admission.object = received(value)
        strategy.decode(admission, root)
    return admission


def _default(admission: Admission, strategy: Strategy, root: Node) -> None:
    if not admission.malformed:
        strategy.default(admission, root)


def _read_old(old: JsonObject, new: Admission, strategy: Strategy, is_stored: bool) -> JsonObject:
    """The old object as the server would read it from storage, by today's schema."""
    converted = old | {"apiVersion": new.object["apiVersion"]}
    read = _read(converted, strategy, strategy.storage_root, new.release)
    read.is_stored = is_stored
    # A built-in kind's rules read both objects, and count on the types of both.
    new.is_typed &= read.is_typed and not read.malformed
    new.problems += strategy.convert_old(read, old.get("apiVersion"))
    is_sound = not any(problem.pointer[0] == "metadata" for problem in read.malformed)
    meta = mapping(read.object.get("metadata")) if is_sound else {}
    if name := mapping(new.object.get("metadata")).get("name"):
        meta["name"] = name
    return read.object | {"metadata": meta}


def _prepare(admission: Admission, strategy: Strategy) -> None:
    kind, old = strategy.resource.kind, admission.old
    meta = mapping(admission.object.setdefault("metadata", {}))
    if old:
        admission.problems += metadata.update_problems(meta, mapping(old["metadata"]))
    elif strategy.resource.is_builtin and not admission.release.is_from(
        strategy.resource.facts.sets_generation
    ):
        given = {"generation": meta.get("generation")}
        admission.problems += metadata.meta_problems(given, formats.path_segment_problems)
    ignored = list(filter(meta.__contains__, metadata.SERVER_FIELDS))
    if kind.scope == "Cluster" and "namespace" in meta:
        ignored.append("namespace")
        message = f"{kind.name} is cluster-scoped, so its namespace is dropped."
        at = ("metadata", "namespace")
        admission.problems.append(Problem(codes.NAMESPACE_IGNORED, message, at))
    for name in ignored:
        del meta[name]
        admission.dropped.append(("metadata", name))
    admission.object = metadata.without_repeated_owners(admission.object)
    if strategy.resource.has_go_rules and meta != admission.object["metadata"]:
        message = "metadata.ownerReferences has one owner twice, and the server keeps it once."
        at = ("metadata", "ownerReferences")
        admission.problems.append(Problem(codes.SERVER_WARNING, message, at))
    if strategy.resource.has_status or (old and "status" in strategy.reset_fields):
        _reset_status(admission, old or {})
    strategy.prepare(admission)


def _reset_status(admission: Admission, old: JsonObject) -> None:
    value = admission.object
    if "status" not in value and "status" not in old:
        return
    is_given = "status" in value and _STATUS not in admission.defaulted
    # Go's struct is always there, so defaults may be all that it holds.
    defaults = {pointer[1:] for pointer in admission.defaulted if pointer[:1] == _STATUS}
    if defaults:
        admission.defaulted = [each for each in admission.defaulted if each[:1] != _STATUS]
    if is_given and ("status" not in old or value["status"] != old["status"]):
        admission.dropped.append(_STATUS)
        if metadata.says_something(value["status"], defaults):
            kept = "the old status stays" if "status" in old else "it is dropped"
            message = f"Only the status subresource takes a status, so {kept}."
            admission.problems.append(Problem(codes.STATUS_IGNORED, message, _STATUS))
    if "status" in old:
        value["status"] = old["status"]
    else:
        value.pop("status", None)


def _validate_metadata(admission: Admission, strategy: Strategy) -> None:
    if rule := strategy.name_rule:
        meta = mapping(admission.with_server_fields()["metadata"])
        # An update cannot change the name, so the kind's own rule is not asked again.
        rule = formats.path_segment_problems if admission.old else rule
        admission.problems += metadata.meta_problems(meta, rule, release=admission.release)
        admission.problems += [] if "name" in meta else [metadata.missing_name()]


def _size_problems(sent: JsonValue, stored: JsonValue) -> Iterator[Problem]:
    """The worst limit that a request's body or the stored object is past, if any."""
    as_sent, as_stored = compact(sent), compact(stored)
    # Go's escapes make a byte six at most.
    if 6 * max(len(as_sent), len(as_stored)) <= ANNOTATION_BYTES:
        return
    sent_bytes, stored_bytes = as_go_writes(as_sent), as_go_writes(as_stored)
    for code, size, limit in (
        (codes.TOO_LARGE, sent_bytes, API_REQUEST_BYTES),
        (codes.TOO_LARGE_FOR_ETCD, stored_bytes, ETCD_REQUEST_BYTES),
        (codes.NEEDS_SERVER_SIDE, sent_bytes, ANNOTATION_BYTES),
    ):
        if size > limit:
            yield Problem(code, f"The object is {size:,} bytes as JSON. {code.explanation}", ())
            return
