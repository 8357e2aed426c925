"""What the export does to each list of a custom kind, and where that needs care."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from schemas import paths
from schemas.exports.kustomize import codes
from schemas.exports.kustomize.merge_keys import (
    KeyedList,
    MergeKey,
    items_of,
    path_of,
    possible_keys,
    qualified_name,
)
from schemas.exports.kustomize.restoring import RestoredKeys
from schemas.exports.kustomize.strategies import (
    asks_to_merge,
    is_scalar,
    keys_of,
    merges,
)
from schemas.exports.kustomize.suggestions import Suggestion, suggest
from schemas.exports.patch_table.graph import ITEMS, Roots, TableNode, is_list
from schemas.findings import Code, Finding
from schemas.index.fields import Field, index_kind
from schemas.json_types import JsonObject
from schemas.model import Kind


@dataclass(frozen=True)
class MergedList:
    """A list of a custom kind that kustomize will merge."""

    kind: Kind
    path: str
    # Empty for a set of scalars.
    keys: tuple[str, ...]
    # Whether the user named the keys.
    named: bool
    # Whether they are those of the Kubernetes type that the CRD copies.
    restored: bool = False

    def to_json(self) -> JsonObject:
        return {
            "group": self.kind.group,
            "version": self.kind.version,
            "kind": self.kind.name,
            "path": self.path,
            "keys": list(self.keys),
            "named": self.named,
            "restored": self.restored,
        }


@dataclass(frozen=True)
class KeylessList:
    """A list that will be replaced, and resembles no built-in one that merges."""

    kind: Kind
    path: str
    # The merge keys that would make it merge, the likeliest first.
    offers: tuple[MergeKey, ...]
    # The suggested keys of the lists around this one, without which it is replaced with them.
    needs: tuple[str, ...]

    def to_json(self) -> JsonObject:
        return {
            "group": self.kind.group,
            "kind": self.kind.name,
            "path": self.path,
            "offers": [{"keys": list(each.keys), "merge_key": str(each)} for each in self.offers],
            "needs": list(self.needs),
        }


class ListReview:
    """Sorts custom kinds' lists into merged and replaced. What versions share is reported once."""

    def __init__(
        self,
        kinds: Sequence[Kind],
        named: Collection[KeyedList],
        roots: Roots,
        restored: RestoredKeys,
    ) -> None:
        self._restored = restored
        self.lists: list[MergedList] = []
        self.suggestions: dict[str, Suggestion] = {}
        self.keyless: dict[object, KeylessList] = {}
        self.findings: dict[object, Finding] = {}
        groups = Counter(name for name, _ in {(kind.name.lower(), kind.group) for kind in kinds})
        for kind in kinds:
            name = qualified_name(kind) if groups[kind.name.lower()] > 1 else kind.name
            self._add_kind(kind, name, {each.path for each in named if each.kind is kind})
        for each in named:
            self._add_named(each, roots[each.kind.key].node)

    def _report(self, code: Code, kind: Kind, path: str | None, message: str) -> None:
        finding = code.at(message, file=kind.file, line=kind.line, path=path)
        self.findings.setdefault((code, kind.group, kind.name, path), finding)

    def _add_kind(self, kind: Kind, kind_name: str, named_paths: set[str]) -> None:
        self._check_identity(kind)
        # For each list that kustomize can be made to enter, the suggested keys that this needs.
        entered: dict[str, tuple[str, ...]] = {}
        for each in _lists_of(kind):
            above = (each, *each.ancestors())
            outer = next((up.parent for up in above if up.name == paths.ITEMS), None)
            needs = entered.get(outer.path) if outer else ()
            if needs is None:
                continue
            if each.path in named_paths:
                entered[each.path] = needs
            elif merges(markers := self._restored.markers(each.node)):
                entered[each.path] = needs
                if not needs:
                    keys, restored = keys_of(markers), each.node in self._restored
                    self.lists.append(MergedList(kind, each.path, keys, False, restored))
                    self._check_keys(each, keys)
            elif suggestion := self._replaced(each, kind_name, needs):
                entered[each.path] = (*needs, suggestion.text)
                self.suggestions.setdefault(suggestion.text, suggestion)

    def _add_named(self, named: KeyedList, node: TableNode) -> None:
        kind, path = named.kind, named.path
        for count, step in enumerate(named.steps):
            if step == ITEMS and not merges(node.markers):
                outer = path_of(named.steps[:count])
                message = f"In {kind.name}, {outer} is replaced whole. Name a key for it too."
                self._report(codes.KEY_UNREACHED, kind, path, message)
                return
            node = node.edges[step].target
        self.lists.append(MergedList(kind, path, named.keys, True))
        items = named.field and items_of(named.field)
        if not named.keys:
            if not (items and is_scalar(items.node)):
                message = f"{kind.name}'s schema does not describe the items. All must be scalars."
                self._report(codes.KEY_UNCHECKED, kind, path, message)
        elif named.field and items and items.node.properties.keys() >= set(named.keys):
            self._check_keys(named.field, named.keys)
        else:
            message = f"{kind.name}'s schema does not describe {', '.join(named.keys)} here."
            self._report(codes.KEY_UNCHECKED, kind, path, f"{message} Every item must have it.")

    def _replaced(self, each: Field, kind_name: str, needs: tuple[str, ...]) -> Suggestion | None:
        if asks_to_merge(each.node) and not needs:
            message = f"{each.kind.name} gives the list no keys, so kustomize will replace it."
            self._report(codes.LIST_REPLACED, each.kind, each.path, message)
        items = items_of(each)
        # Nobody patches a status.
        if not items or paths.plain(each.path).partition(".")[0] == "status":
            return None
        if suggestion := suggest(items, kind_name, needs):
            return suggestion
        choices = [()] if is_scalar(items.node) else [(key,) for key in possible_keys(items)]
        offers = tuple(MergeKey(kind_name, each.path, keys) for keys in choices)
        keyless = KeylessList(each.kind, each.path, offers, needs)
        self.keyless.setdefault((kind_name, each.path), keyless)
        return None

    def _check_keys(self, each: Field, keys: tuple[str, ...]) -> None:
        items = items_of(each)
        if not items or each.path.partition(".")[0] == "status":
            return
        fields, required = items.node.properties, items.node.required
        declared = [key for key in keys if key in fields]
        optional = [x for x in declared if x not in required or "default" in fields[x].keywords]
        if optional:
            risk = (
                "If an item leaves that out, kustomize drops other items, even with no patch to "
                "this list"
                if len(optional) == len(keys)
                else "kustomize ignores a patch to an item unless both sides give that, or neither"
            )
            message = f"{each.kind.name} lets items omit {' and '.join(optional)}. {risk}."
            self._report(codes.KEY_OPTIONAL, each.kind, each.path, message)

    def _check_identity(self, kind: Kind) -> None:
        if kind.name.islower() and kind.format == "json-schema":
            message = f"Only the file's name gives {kind.name}. kustomize needs its capitals."
            self._report(codes.KIND_UNCERTAIN, kind, None, message)
        elif not kind.scope:
            message = f"The scope of {kind.name} is unknown, so `namespace:` will apply to it."
            self._report(codes.KIND_UNCERTAIN, kind, None, message)


def _lists_of(kind: Kind) -> list[Field]:
    """Outer lists first. An unmarked list that is a map's value has no row in the index."""
    lists = {
        each.path: each
        for row in index_kind(kind)[0]
        for each in (row, *row.all_elements())
        if is_list(each.node)
    }
    return [each for path, each in lists.items() if not path.startswith("metadata.")]
