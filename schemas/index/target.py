"""Finds what `KIND[.path]` names among some kinds, and says where that took a choice."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from schemas import limits
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.codes import NOT_FOUND
from schemas.findings import Finding, NotFound
from schemas.index import codes
from schemas.index.explain import explain, find_field
from schemas.index.fields import Field
from schemas.json_types import JsonObject
from schemas.loaders import release_kinds
from schemas.model import Kind
from schemas.spelling import did_you_mean


class Kinds(Protocol):
    """The kinds that a name is looked up in: some files', or the catalog's."""

    def named(self, alias: str) -> Iterable[Kind]:
        """The kinds that have an alias, the likeliest first."""

    def groups_of(self, alias: str) -> set[str]: ...

    def all_names(self) -> Iterable[str]: ...


@dataclass(frozen=True)
class InMemory:
    """`Kinds` for kinds that are already loaded."""

    kinds: list[Kind]

    def named(self, alias: str) -> Iterable[Kind]:
        return (kind for kind in self.kinds if alias in kind.aliases)

    def groups_of(self, alias: str) -> set[str]:
        return {kind.group for kind in self.named(alias)}

    def all_names(self) -> Iterable[str]:
        return (kind.name for kind in self.kinds)


@dataclass(frozen=True)
class Target:
    """The field that was found, with notes on any choice that it took."""

    field: Field
    findings: list[Finding]

    def to_json(self, release: Release | None = None) -> JsonObject:
        return explain(self.field, self.findings, release)


def find_target(
    target: str, api_version: str, kinds: Kinds, release: Release = MODELLED_RELEASE
) -> Target:
    """The field in the first kind of that name that has it, or else among the release's own."""
    refusal, api_versions = None, set()
    for alias, path in _readings(target):
        for kind, notes in _candidates(kinds, alias, release):
            api_versions.add(kind.api_version)
            if api_version not in ("", kind.api_version, kind.version):
                continue
            try:
                field = find_field(kind, path)
            except NotFound as error:
                refusal = refusal or error
                continue
            if not api_version and (others := sorted(kinds.groups_of(alias) - {kind.group})):
                listed = ", ".join(group or "the core group" for group in others)
                message = (
                    f"This is {kind.name} in {kind.api_version}. The name is also in {listed}."
                )
                notes.append(codes.KIND_AMBIGUOUS.at(message))
            return Target(field, notes)
    name = target.partition(".")[0]
    raise refusal or _no_such_kind(name, api_version, api_versions, kinds, release)


def _no_such_kind(
    name: str, api_version: str, api_versions: set[str], kinds: Kinds, release: Release
) -> NotFound:
    if api_versions:
        message = f"{name} is not in {api_version}, but in {', '.join(sorted(api_versions))}."
    else:
        names = [*kinds.all_names(), *(kind.name for kind in release_kinds(str(release)))]
        message = f"No kind is named {name}.{did_you_mean(name, names)}"
    return NotFound(NOT_FOUND.at(message))


def _candidates(kinds: Kinds, alias: str, release: Release) -> Iterator[tuple[Kind, list[Finding]]]:
    given = set()
    for kind in kinds.named(alias):
        given.add((kind.group, kind.name))
        yield kind, []
    for kind in release_kinds(str(release)):
        if alias in kind.aliases and (kind.group, kind.name) not in given:
            message = f"The schemas searched lack {kind.name}, so this is Kubernetes {release}'s."
            yield kind, [codes.FROM_DEFAULT_RELEASE.at(message)]


def _readings(target: str) -> Iterator[tuple[str, str]]:
    """Each way to cut a target into a kind and a path: `certificates.cert-manager.io` is a kind."""
    parts = target.split(".", maxsplit=limits.NESTING)
    for count in range(1, min(len(parts), 12) + 1):
        yield ".".join(parts[:count]).lower(), ".".join(parts[count:])
