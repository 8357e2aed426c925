"""What a search for fields means. The catalog applies the same query to its index."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum

from schemas import paths
from schemas.codes import BAD_ARGUMENT
from schemas.findings import Finding, InputError
from schemas.index.codes import NO_MATCH
from schemas.index.declared import declarations
from schemas.index.fields import Field, index_kind
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.markers import MARKERS, PREFIX, value_terms
from schemas.model import Kind, api_version
from schemas.spelling import did_you_mean


class Rank(IntEnum):
    """How a search term matches a field, best first."""

    KIND_AS_SPELT = 0
    NAME = 1
    KIND_ALIAS = 2
    IN_NAME = 3
    IN_PATH = 4
    IN_DESCRIPTION = 5


@dataclass(frozen=True, slots=True)
class MarkerFilter:
    """Asks for a marker, with one value or with any."""

    name: str
    value: str | None = None

    @classmethod
    def parse(cls, written: str) -> MarkerFilter:
        """From `M` or `M=V`, with or without `x-kubernetes-`."""
        name, _, value = written.partition("=")
        return cls(name.strip().removeprefix(PREFIX), value.strip() or None)

    def matches(self, markers: Mapping[str, JsonValue]) -> bool:
        if self.name not in markers:
            return False
        return self.value is None or self.value in value_terms(self.name, markers[self.name])


def search_words(search: str) -> list[str]:
    """The words of a search, which may be pasted from a manifest or from an error."""
    words = search.split()
    # `kind: Pod` asks for Pod, and `- name:` for name.
    meant = [word for word in words[:-1] if word not in ("-", "kind:", "apiVersion:")] + words[-1:]
    return [
        paths.without_indexes(word.strip("`\"',:").removeprefix("$.")) or word for word in meant
    ]


def api_names(group: str, version: str) -> tuple[str, ...]:
    """The words that ask for all of an API. A group such as `policy` is also an ordinary word."""
    names = (api_version(group, version), version, group if "." in group else "")
    return tuple(name.lower() for name in dict.fromkeys(names) if name)


@dataclass(frozen=True, slots=True)
class Term:
    """One word of a search. `Deployment.spec.replicas` may be a kind, then a path."""

    text: str

    @property
    def plain(self) -> str:
        return paths.plain(self.text).strip(".") or self.text

    @property
    def kind_and_path(self) -> tuple[str, str] | None:
        kind, dot, path = self.plain.partition(".")
        return (kind.lower(), path) if dot else None

    def rank(self, field: Field, by_kind: bool = True) -> Rank | None:
        """Without `by_kind`, a name of the field's kind is no match in itself."""
        wanted, name = self.plain.lower(), field.search_name.lower()
        path, aliases = paths.plain(field.path).lower(), field.kind.aliases
        head, tail = self.kind_and_path or ("", "")
        in_kind = head in aliases
        if by_kind and self.text == field.kind.name:
            return Rank.KIND_AS_SPELT
        if wanted in (name, path) or (in_kind and tail.lower() == path):
            return Rank.NAME
        if by_kind and (wanted in aliases or wanted in api_names(*field.kind.key[:2])):
            return Rank.KIND_ALIAS
        if wanted in name or wanted == (field.kubernetes_type or "").lower():
            return Rank.IN_NAME
        if wanted in path or (in_kind and tail.lower() in path):
            return Rank.IN_PATH
        return Rank.IN_DESCRIPTION if self.text.lower() in field.node.description.lower() else None


@dataclass(frozen=True, slots=True)
class FieldQuery:
    """A search for fields. Every part that is given must hold."""

    kind: str = ""
    api_version: str = ""
    markers: tuple[MarkerFilter, ...] = ()
    implied: tuple[MarkerFilter, ...] = ()
    key: str = ""
    type: str = ""
    path: str = ""
    search: str = ""
    # Each is one of `verdicts.TERMS`.
    merge: tuple[str, ...] = ()
    immutable: bool = False
    own: bool = False

    @property
    def terms(self) -> list[Term]:
        return [Term(word) for word in search_words(self.search)]

    def matches_kind(self, kind: Kind) -> bool:
        is_named = not self.kind or self.kind.lower() in kind.aliases
        return is_named and self.api_version in ("", kind.api_version, kind.version)

    def matches(self, field: Field) -> bool:
        markers = field.node.markers
        return (
            self.matches_markers(markers)
            and all(
                wanted.matches({name: each["value"] for name, each in field.implied.items()})
                for wanted in self.implied
            )
            and (self.type in ("", field.node.type) or self._is_kubernetes_type_of(field))
            and self.path in ("", field.path)
            and all(field.merge and term in field.merge.terms for term in self.merge)
            and (not self.immutable or field.immutable)
            and (not self.own or field.is_own)
        )

    def _is_kubernetes_type_of(self, field: Field) -> bool:
        return self.type.lower() == (field.kubernetes_type or "").lower()

    def matches_markers(self, markers: Mapping[str, JsonValue]) -> bool:
        has_key = not self.key or any(each.matches(markers) for each in self.key_filters)
        return has_key and all(wanted.matches(markers) for wanted in self.markers)

    @property
    def key_filters(self) -> tuple[MarkerFilter, ...]:
        return MarkerFilter("patch-merge-key", self.key), MarkerFilter("list-map-keys", self.key)

    def why_empty(self, aliases_by_kind: Iterable[tuple[str, Collection[str]]]) -> list[Finding]:
        """Names in the query that look misspelt, for when it found nothing."""
        messages = [
            f"{each.name} is not a known marker.{did_you_mean(each.name, MARKERS)}"
            for each in (*self.markers, *self.implied)
            if each.name not in MARKERS
        ]
        kinds = list(aliases_by_kind)
        if self.kind and not any(self.kind.lower() in aliases for _, aliases in kinds):
            nearest = did_you_mean(self.kind, (name for name, _ in kinds))
            messages.append(f"No kind is named {self.kind}.{nearest}")
        return [NO_MATCH.at(message) for message in messages]


def find_fields(
    kinds: Iterable[Kind], query: FieldQuery, by_kind: bool = True
) -> tuple[list[Field], list[Finding]]:
    """The fields that match, best first.

    `by_kind` is off for a search within one kind, whose name would match every field.
    """
    found: list[Field] = []
    findings: list[Finding] = []
    for kind in filter(query.matches_kind, kinds):
        fields, warnings = index_kind(kind)
        found += filter(query.matches, fields)
        findings += warnings
    return (_ranked(found, query.terms, by_kind) if query.terms else found), findings


def _ranked(fields: list[Field], terms: list[Term], by_kind: bool) -> list[Field]:
    scored = []
    for field in fields:
        ranks = [rank for term in terms if (rank := term.rank(field, by_kind)) is not None]
        if len(ranks) == len(terms):
            scored.append(((sum(ranks), field.kind.auxiliary, depth(field.path)), field))
    return [field for _, field in sorted(scored, key=lambda pair: pair[0])]


def depth(path: str) -> int:
    return 0 if path == paths.ROOT else path.count(".") + 1


def find_declarations(kinds: Iterable[Kind], query: FieldQuery) -> list[JsonObject]:
    """The declarations that match, in the order of their definitions' names."""
    if query.type or query.implied or query.merge or query.immutable or query.own:
        message = (
            "A type, an implied marker, a verdict, or being immutable or a kind's own belongs to a "
            "path, so it cannot filter declarations."
        )
        raise InputError(BAD_ARGUMENT.at(message))
    chosen = filter(query.matches_kind, kinds)
    words = [word.lower() for word in search_words(query.search)]
    return [
        row
        for row in declarations(chosen, reachable_only=bool(query.kind or query.api_version))
        if query.matches_markers(mapping(row["markers"]))
        and query.path in ("", row["property"])
        and all(word in f"{row['definition']}.{row['property']}".lower() for word in words)
    ]
