"""Which schema judges an object, and what a result must say of that choice."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from schemas.apiserver import codes
from schemas.apiserver.crd import V1BETA1
from schemas.apiserver.origins import StoredKind, origin_of
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import resource_of
from schemas.builtin.resources import is_builtin
from schemas.check.kinds import findings_of_crds
from schemas.documents import Document
from schemas.dry_run.kinds import KindsFor
from schemas.findings import Finding
from schemas.json_types import mapping, text, value_at
from schemas.loaders import Loaded
from schemas.loaders.codes import SKIPPED
from schemas.loaders.crd import CRD_KIND, load_crd
from schemas.loaders.items import Item, items_in
from schemas.model import Kind
from schemas.words import first_few

_FAULTS_SHOWN = 5
_NO_CLUSTER = (
    "Built-in kinds were judged by the API server's rules, with its default feature gates. What "
    "a cluster's admission plugins, webhooks and quotas add or refuse is left out."
)


def kind_lookup(kinds: Iterable[Kind]) -> KindsFor:
    by_name: dict[str, list[Kind]] = {}
    for kind in kinds:
        by_name.setdefault(kind.name.lower(), []).append(kind)
    return lambda group, name: [
        kind for kind in by_name.get(name.lower(), ()) if kind.is_named(group, name)
    ]


@dataclass(frozen=True)
class Schemas:
    """A command's SCHEMAS, as a `KindsFor`. Files that were given come before the catalog."""

    given: Loaded = field(default_factory=Loaded)
    stored: KindsFor | None = None
    # The API server that answers, whose own kinds come last.
    release: Release = MODELLED_RELEASE

    def __call__(self, group: str, name: str) -> list[Kind]:
        found = list(self._in_given(group, name))
        return found if found or not self.stored else list(self.stored(group, name))

    @cached_property
    def _in_given(self) -> KindsFor:
        return kind_lookup(self.given.kinds)

    def unused(self, used: Sequence[Kind]) -> list[Finding]:
        """Says so where the given files went unused, and what they define."""
        files = dict.fromkeys(kind.file for kind in self.given.kinds)
        others = [kind for kind in used if origin_of(kind) not in files]
        if not files or (used and not others):
            return []
        used_names = {(kind.group, kind.name) for kind in used}
        by_name = {kind.name: kind for kind in others}
        # Most likely a slip in the group. Kubernetes' own names are taken by many CRDs.
        pairs = {
            kind.file: (kind, other)
            for kind in self.given.kinds
            if (other := by_name.get(kind.name))
            and (kind.group, kind.name) not in used_names
            and not is_builtin(other)
        }
        if not pairs and len(others) == len(used):
            stored = next((kind for kind in others if isinstance(kind, StoredKind)), None)
            if stored is None:
                kinds = dict.fromkeys(f"{x.name} in {x.api_version}" for x in self.given.kinds)
                message = f"No object was judged by {first_few(files)}, with {first_few(kinds)}."
                return [SKIPPED.at(message)]
            pairs = {"": (self.given.kinds[0], stored)}
        return [
            codes.SCHEMA_UNUSED.at(
                f"{kind.file} went unused: it defines {kind.name} in {kind.api_version}. "
                f"{other.name} in {other.api_version} was judged by {origin_of(other)}.",
                file=kind.file,
                line=kind.line,
            )
            for kind, other in pairs.values()
        ]


def with_kinds_defined_in(documents: Sequence[Document], kinds_for: KindsFor) -> KindsFor:
    """A CRD among the documents comes after schemas that the user named, and before any other."""
    crds = _crds_in(documents)
    looked_up: dict[tuple[str, str], list[Kind]] = {}

    def known(group: str, name: str) -> list[Kind]:
        if (group, name) not in looked_up:
            looked_up[group, name] = look_up(group, name)
        return looked_up[group, name]

    def look_up(group: str, name: str) -> list[Kind]:
        found = list(kinds_for(group, name))
        own = [
            kind
            for document, item in crds.get((group, name), ())
            for kind in load_crd(document, item.pointer, item.api_version).kinds
        ]
        is_unasked = found and isinstance(found[0], StoredKind) and not found[0].was_asked_for
        return [*own, *found] if is_unasked else [*found, *own]

    return known


def _crds_in(documents: Sequence[Document]) -> dict[tuple[str, str], list[tuple[Document, Item]]]:
    """By the group and name of their kinds, the last document's first."""
    crds: dict[tuple[str, str], list[tuple[Document, Item]]] = {}
    for document in reversed(documents):
        if document.head and document.head.kind != CRD_KIND:
            continue
        for item in items_in(document.value):
            if item.kind == CRD_KIND:
                spec = mapping(value_at(document.value, (*item.pointer, "spec")))
                key = text(spec.get("group")), text(value_at(spec, ("names", "kind")))
                crds.setdefault(key, []).append((document, item))
    return crds


def schema_findings(
    used: Iterable[Kind], kinds_for: KindsFor, release: Release, checks_crds: bool = True
) -> list[Finding]:
    """For the kinds that judged: who else defines them, and why their CRDs would be refused."""
    findings: list[Finding] = []
    kinds = list(dict.fromkeys(used))
    faults = findings_of_crds(kinds, release) if checks_crds else [[] for _ in kinds]
    for kind, found in zip(kinds, faults, strict=True):
        findings += _rivals(kind, kinds_for)
        findings += _faults(kind, found)
        if resource_of(kind).has_go_rules:
            findings.append(codes.LEFT_TO_CLUSTER.at(_NO_CLUSTER))
    return list(dict.fromkeys(findings))


def _rivals(kind: Kind, kinds_for: KindsFor) -> Iterator[Finding]:
    origin = origin_of(kind)
    rivals = [
        each
        for each in kinds_for(kind.group, kind.name)
        if each.version == kind.version and (origin_of(each), each.line) != (origin, kind.line)
    ]
    if not rivals:
        return
    own = kind.node.written
    differing = [each for each in rivals if each.node.written != own]
    title = f"{kind.name} in {kind.api_version} was judged by {origin}."
    if differing:
        others = first_few(dict.fromkeys(map(_place, differing)))
        yield codes.SCHEMA_RIVAL.at(f"{title} It is defined otherwise by {others}.")
    else:
        others = first_few(dict.fromkeys(map(_place, rivals)))
        yield codes.SCHEMA_REPEATED.at(f"{title} The same schema is in {others}.")


def _faults(kind: Kind, found: list[Finding]) -> Iterator[Finding]:
    file, line = (None, None) if isinstance(kind, StoredKind) else (kind.file, kind.line)
    title = f"The CRD of {kind.name} in {origin_of(kind)}"
    if kind.format == "crd" and kind.document.get("apiVersion") == V1BETA1:
        message = f"{title} is refused. No API server since 1.22 takes a v1beta1 CRD."
        yield codes.SCHEMA_FAULTY.at(message, file=file, line=line)
    for each in found[:_FAULTS_SHOWN]:
        at = f"{each.path}: " if each.path and each.path != "." else ""
        verb = "is refused" if each.severity == "error" else "has a field that is ignored"
        message = f"{title} {verb}. {at}{each.message}"
        if each is found[:_FAULTS_SHOWN][-1] and (more := len(found[_FAULTS_SHOWN:])):
            message += f" `check` lists {more:,} more."
        yield codes.SCHEMA_FAULTY.at(message, file=file, line=line)


def _place(kind: Kind) -> str:
    is_file = kind.line and not isinstance(kind, StoredKind)
    return f"{kind.file}:{kind.line}" if is_file else origin_of(kind)
