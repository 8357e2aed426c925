"""What the export does to each list of a custom kind, and where that needs care."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from schemas import paths
from schemas.exports.kustomize import codes
from schemas.exports.kustomize.merge_keys import KeyedList, MergeKey, items_of, possible_keys
from schemas.exports.kustomize.strategies import (
    asks_to_merge,
    custom_markers,
    is_scalar,
    keys_of,
    merges,
)
from schemas.exports.kustomize.suggestions import Suggestion, suggest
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

    def to_json(self) -> JsonObject:
        return {
            "group": self.kind.group,
            "version": self.kind.version,
            "kind": self.kind.name,
            "path": self.path,
            "keys": list(self.keys),
            "named": self.named,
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


@dataclass
class ListReview:
    """Sorts custom kinds' lists into merged and replaced. What versions share is reported once."""

    lists: list[MergedList] = field(default_factory=list)
    suggestions: dict[str, Suggestion] = field(default_factory=dict)
    keyless: dict[object, KeylessList] = field(default_factory=dict)
    findings: dict[object, Finding] = field(default_factory=dict)

    def report(self, code: Code, kind: Kind, path: str | None, message: str) -> None:
        finding = code.at(message, file=kind.file, line=kind.line, path=path)
        self.findings.setdefault((code, kind.group, kind.name, path), finding)

    def add_kind(self, kind: Kind, kind_name: str, named: Sequence[KeyedList]) -> None:
        self._check_identity(kind)
        named_paths = {each.path for each in named}
        # For each list that kustomize can be made to enter, the suggestions that that takes.
        entered: dict[str, tuple[str, ...]] = {}
        for each in _lists_of(kind):
            outer = next((up.parent for up in (each, *each.ancestors()) if _is_item(up)), None)
            needs = entered.get(outer.path) if outer else ()
            if needs is None:
                continue
            if each.path in named_paths:
                entered[each.path] = needs
            elif merges(markers := custom_markers(each.node)):
                entered[each.path] = needs
                if not needs:
                    self.lists.append(MergedList(kind, each.path, keys_of(markers), False))
                    self._check_keys(each, keys_of(markers))
            elif suggestion := self._replaced(each, kind_name, needs):
                entered[each.path] = (*needs, suggestion.text)
                self.suggestions.setdefault(suggestion.text, suggestion)

    def add_named(self, named: KeyedList, replaced_outer: str | None) -> None:
        kind, path = named.kind, named.path
        if replaced_outer:
            message = f"In {kind.name}, {replaced_outer} is replaced whole. Name a key for it too."
            self.report(codes.KEY_UNREACHED, kind, path, message)
            return
        self.lists.append(MergedList(kind, path, named.keys, True))
        items = named.field and items_of(named.field)
        if not named.keys:
            if not (items and is_scalar(items.node)):
                message = f"{kind.name}'s schema does not describe the items. All must be scalars."
                self.report(codes.KEY_UNCHECKED, kind, path, message)
        elif named.field and items and items.node.properties.keys() >= set(named.keys):
            self._check_keys(named.field, named.keys)
        else:
            message = f"{kind.name}'s schema does not describe {', '.join(named.keys)} here."
            self.report(codes.KEY_UNCHECKED, kind, path, f"{message} Every item must have it.")

    def _replaced(self, each: Field, kind_name: str, needs: tuple[str, ...]) -> Suggestion | None:
        if asks_to_merge(each.node) and not needs:
            message = f"{each.kind.name} gives the list no keys, so kustomize will replace it."
            self.report(codes.LIST_REPLACED, each.kind, each.path, message)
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
        declared = [key for key in keys if key in items.node.properties]
        if optional := [
            key
            for key in declared
            if key not in items.node.required or "default" in items.node.properties[key].keywords
        ]:
            risk = (
                "If an item leaves that out, kustomize drops other items, even with no patch to "
                "this list"
                if len(optional) == len(keys)
                else "kustomize ignores a patch to an item unless both sides give that, or neither"
            )
            message = f"{each.kind.name} lets items omit {' and '.join(optional)}. {risk}."
            self.report(codes.KEY_OPTIONAL, each.kind, each.path, message)

    def _check_identity(self, kind: Kind) -> None:
        if kind.name.islower() and kind.format == "json-schema":
            message = f"Only the file's name gives {kind.name}. kustomize needs its capitals."
            self.report(codes.KIND_UNCERTAIN, kind, None, message)
        elif not kind.scope:
            message = f"The scope of {kind.name} is unknown, so `namespace:` will apply to it."
            self.report(codes.KIND_UNCERTAIN, kind, None, message)


def _lists_of(kind: Kind) -> list[Field]:
    """Outer lists first. An unmarked list that is a map's value has no row in the index."""
    lists = {
        each.path: each
        for row in index_kind(kind)[0]
        for each in (row, *row.all_elements())
        if "array" in each.node.type.split("|")
    }
    return [each for path, each in lists.items() if not path.startswith("metadata.")]


def _is_item(field: Field) -> bool:
    return field.name == paths.ITEMS
