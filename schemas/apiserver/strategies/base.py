"""The stages of a write as a kind's schema decides them. Each family overrides what differs.

Upstream: k8s.io/apiextensions-apiserver/pkg/registry/customresource (strategy, validator)
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from weakref import WeakKeyDictionary

from schemas import formats
from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.defaulting import apply_defaults, drop_nulls
from schemas.apiserver.list_types import duplicate_problems
from schemas.apiserver.metadata import NameRule, embedded_problems
from schemas.apiserver.object_meta import MetadataReader
from schemas.apiserver.pruning import RESOURCE_FIELDS, prune
from schemas.apiserver.release import Feature, Release
from schemas.apiserver.resource import Resource
from schemas.apiserver.scale import scale_problems
from schemas.apiserver.validation import validate
from schemas.documents import Pointer
from schemas.extensions import EMBEDDED
from schemas.json_types import JsonObject, JsonValue, value_at
from schemas.problems import Problem, subject
from schemas.stages import Staged
from schemas.structural.node import Node
from schemas.structural.pairing import Pair
from schemas.structural.values import received

_HAS_PRUNED_DEFAULT: WeakKeyDictionary[Node, bool] = WeakKeyDictionary()


class Strategy:
    """What the pipeline asks of a family of kinds. Each stage changes the admission in place."""

    def __init__(self, resource: Resource) -> None:
        self.resource = resource
        # None for a kind that needs no name.
        self.name_rule: NameRule | None = formats.dns_subdomain_problems
        # The top-level fields that no update of the object itself changes, and so nobody owns.
        self.reset_fields: tuple[str, ...] = ("status",) if resource.has_status else ()
        self.checks_size = True
        # The schema by which the server reads a stored object.
        self.storage_root = resource.root

    def decodes_at_once(self, admission: Admission, root: Node) -> bool:
        """Whether the object is so plain that `decode` can be skipped. It is not yet a copy."""
        # The stage `default` copies a built-in object.
        return self.resource.is_plain(admission.object)

    def decode(self, admission: Admission, root: Node) -> None:
        """Reads the metadata, and removes unknown fields and nulls."""
        value, reader = admission.object, MetadataReader()
        reader.read_resource(value)
        # A merged object is validated with its nulls and unknown fields, and pruned only after.
        if self.resource.prunes and not admission.is_applied:
            admission.unknown = prune(value, root, resource=True)
            admission.nulls = drop_nulls(value, root)
        reader.read_embedded(value, root)
        admission.unknown[:0] = reader.unknown
        admission.dropped += reader.dropped
        admission.problems += dict.fromkeys(reader.problems)

    def default(self, admission: Admission, root: Node) -> None:
        """Fills in the defaults."""
        admission.defaulted = apply_defaults(admission.object, root)
        if may_need_coercing(admission.object, root, admission.defaulted):
            # The CRD check lets through defaults that need pruning, in metadata and in maps. No
            # other schema's defaults were checked at all, and one may be malformed metadata.
            prunes = root.is_crd and self.resource.prunes and not admission.is_applied
            admission.problems += coerce(admission.object, root, prunes, drops_nulls=False)

    def convert_old(self, old: Admission, api_version: JsonValue) -> Iterable[Problem]:
        """Takes an old object, given in `api_version`, from storage to the request's version."""
        return ()

    def prepare(self, admission: Admission) -> None:
        """Sets and clears the fields that the kind's own code decides."""

    def validating(self, admission: Admission) -> Staged[None]:
        """Checks the keywords, the scale, embedded resources, list types and then CEL rules."""
        root, old = self.resource.root, admission.old
        # With the server's own fields set, the root never counts as unchanged.
        value = admission.with_server_fields()
        ratchets = admission.release.has(Feature.RATCHETING)
        pair = Pair(value, old, root) if old and ratchets else None
        admission.problems += self.schema_problems(value, pair, admission.release)
        yield
        admission.problems += [
            *(scale_problems(value, self.resource.scale) if self.resource.scale else ()),
            *embedded_problems(value, root),
            *_duplicates(value, old, root),
        ]
        if not self.resource.rules:
            return
        yield
        if any(each.code in codes.BLOCKING for each in admission.problems):
            message = "The CEL rules were not run: the server skips them after errors of this sort."
            admission.problems.append(Problem(codes.RULES_SKIPPED, message, (), ""))
        else:
            admission.problems += self._rule_problems(value, old, admission.release)

    def schema_problems(
        self, value: JsonObject, pair: Pair | None, release: Release
    ) -> list[Problem]:
        """Where an object breaks its schema's keywords."""
        return validate(value, self.resource.root, pair, release)

    def _rule_problems(
        self, value: JsonObject, old: JsonObject | None, release: Release
    ) -> Iterator[Problem]:
        if not (rules := self.resource.rules):
            return
        for each in rules.validate(
            value, old, ratchet=release.has(Feature.RATCHETING), release=release
        ):
            message = f"{subject(each.pointer)}: {each.message}"
            if each.code.name == "rule-error" and not self.resource.is_crd:
                # The fault may lie in what was lost when the schema was published.
                yield Problem(codes.NOT_CHECKED, f"{message}. Give the CRD.", each.pointer)
            else:
                yield replace(each, message=message)

    def store(self, admission: Admission) -> None:
        """Leaves the object as a client would read it back."""
        if admission.is_applied and self.resource.prunes:
            admission.unknown += prune(admission.object, self.resource.root, resource=True)
            coerce(admission.object, self.resource.root)

    def round_trip(self, value: JsonObject, is_stored: bool = True) -> JsonObject:
        """An object as the server holds it in storage, or else in a request."""
        return value


def may_need_coercing(value: JsonObject, root: Node, defaulted: list[Pointer]) -> bool:
    """Whether reading these defaults could change them. Outside metadata, only pruning would."""
    if defaulted and (not root.holders or root.holders[EMBEDDED]):
        return True
    for at in defaulted:
        if at[0] in RESOURCE_FIELDS:
            return True
        if type(value_at(value, at)) in (dict, list) and not _is_pruned_already(root, at):
            return True
    return False


def _is_pruned_already(root: Node, at: Pointer) -> bool:
    node: Node | None = root
    for step in at:
        node = node and (node.items if type(step) is int else node.field(str(step)))
    if node is not None and node not in _HAS_PRUNED_DEFAULT:
        _HAS_PRUNED_DEFAULT[node] = not prune(received(node.default), node)
    return node is not None and _HAS_PRUNED_DEFAULT[node]


def coerce(
    value: JsonObject, root: Node, prunes: bool = True, drops_nulls: bool = True
) -> list[Problem]:
    """Reads an object again, as the server does at each conversion, when it warns of nothing."""
    reader = MetadataReader()
    reader.read_resource(value)
    if prunes:
        prune(value, root, resource=True)
    if drops_nulls:
        drop_nulls(value, root)
    reader.read_embedded(value, root)
    return reader.problems


def _duplicates(value: JsonObject, old: JsonObject | None, root: Node) -> list[Problem]:
    """One duplicate anywhere in the old object excuses all in the new."""
    found = list(duplicate_problems(value, root))
    if not (found and old and any(duplicate_problems(old, root))):
        return found
    note = "The update may have it, as the old object has a duplicate too."
    return [Problem(codes.RATCHETED, f"{each.message} {note}", each.pointer) for each in found]
