"""The explain job: all that is known of one kind or field."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

from explorer.services.across_releases import folded, on_releases
from explorer.services.catalog import Catalog
from explorer.services.kubernetes import ReleasesRequest, kubernetes_option
from explorer.services.options import Option, Texts
from explorer.services.schemas import SchemasRequest
from schemas.apiserver.release import Release
from schemas.findings import Finding, NotFound
from schemas.index.codes import FROM_DEFAULT_RELEASE
from schemas.index.explain import server_facts
from schemas.index.server_rules import is_of_another_release, release_of
from schemas.index.target import InMemory, Kinds, Target, find_target
from schemas.json_types import JsonObject, mapping, names, sequence
from schemas.markers import value_text
from schemas.model import Kind

_KUBERNETES = kubernetes_option(
    "The releases whose own kinds and rules to describe. Default: the source's, or the default."
)


@dataclass(frozen=True, kw_only=True)
class ExplainRequest(ReleasesRequest, SchemasRequest):
    """A kind or field. With no SCHEMAS it is looked for in the whole catalog."""

    kubernetes: Annotated[Texts, _KUBERNETES] = ()
    target: Annotated[str, Option("KIND[.path]", label="Explain", placeholder="Kind.spec.path")] = (
        ""
    )
    api_version: Annotated[
        str, Option("GROUP/VERSION or a version. Default: kubectl's choice.", "[GROUP/]VERSION")
    ] = ""


@dataclass(frozen=True)
class Explanation:
    """The field that was found, and for one in the catalog its release and its history."""

    # In each release that has it, oldest first. The last is the one that is described.
    targets: dict[Release, Target]
    releases: Iterable[Release]
    # On the files of schemas, and on the releases that lack the field.
    findings: list[Finding]
    # The `source`, `release` and `history` of a field in the catalog.
    origin: JsonObject

    def to_json(self) -> JsonObject:
        newest = max(self.targets)
        told = self.targets[newest].to_json(newest)
        told |= {"source": None, "release": None, "history": []}
        told["kubernetes"] = [str(each) for each in self.releases]
        if told["rules_of"] and len(self.targets) > 1:
            told["rules"] = list(self._rules(told))
        findings = [*sequence(told["findings"]), *(each.to_json() for each in self.findings)]
        return told | self.origin | {"findings": findings}

    def _rules(self, newest: JsonObject) -> Iterator[str]:
        """The rules of every release, with the default and immutability of those that differ."""
        having: dict[str, list[Release]] = {}
        for release, target in self.targets.items():
            facts = mapping(server_facts(target.field, release))
            sentences = names(facts["rules"])
            if (default := facts["default"]) != newest["default"]:
                has_none = default is None
                sentences += [
                    "Has no default." if has_none else f"Defaults to {value_text(default)}."
                ]
            if facts["immutable"] != newest["immutable"]:
                sentences += ["Is immutable." if facts["immutable"] else "Is not immutable."]
            for sentence in sentences:
                having.setdefault(sentence, []).append(release)
        return (on_releases(each, where, len(self.targets)) for each, where in having.items())


def explain(request: ExplainRequest, catalog: Catalog) -> Explanation:
    """Looks in the files, then in the sources, and last among Kubernetes' own kinds."""
    releases, loaded = request.releases, request.load_schema().without_notes()
    given, uses_catalog = InMemory(loaded.kinds), request.source or not request.schema
    stored, origin_of = catalog.named_kinds(request.source) if uses_catalog else (None, None)
    targets: dict[Release, Target] = {}
    missing: dict[Release, Iterable[Finding]] = dict.fromkeys(releases, ())
    for release in releases:
        own_only = release if request.kubernetes and not request.source else None
        kinds = _FilesFirst(given, stored, own_only) if stored else given
        try:
            targets[release] = find_target(request.target, request.api_version, kinds, release)
        except NotFound as refusal:
            missing[release] = refusal.findings
    if not targets:
        raise NotFound(*folded(missing))
    target = targets[max(targets)]
    if not request.kubernetes:
        releases = (release_of(target.field.kind),)
        targets = {releases[0]: target}
    elif not (request.schema or request.source):
        # The release's own kinds were asked for, and are no fallback.
        notes = [each for each in target.findings if each.code is not FROM_DEFAULT_RELEASE]
        targets[max(targets)] = Target(target.field, notes)
    origin = origin_of(target.field) if origin_of else {}
    return Explanation(targets, releases, loaded.findings + folded(missing), origin)


@dataclass(frozen=True)
class _FilesFirst:
    """A kind that the files define hides the sources' kind of that group and name."""

    given: Kinds
    stored: Kinds
    # With a release, the sources' built-in kinds of any other are passed over.
    release: Release | None

    def named(self, alias: str) -> Iterator[Kind]:
        yield from (given := list(self.given.named(alias)))
        hidden = {(kind.group, kind.name) for kind in given}
        for kind in self.stored.named(alias):
            is_other = self.release and is_of_another_release(kind, self.release, is_named=True)
            if not is_other and (kind.group, kind.name) not in hidden:
                yield kind

    def groups_of(self, alias: str) -> set[str]:
        return self.given.groups_of(alias) | self.stored.groups_of(alias)

    def all_names(self) -> Iterable[str]:
        return chain(self.given.all_names(), self.stored.all_names())
