"""Compares what a merged list became with what its patch asked for, and explains the gaps."""

from collections import Counter
from collections.abc import Iterator

from schemas.merge.kustomize import codes
from schemas.merge.kustomize.directives import PATCH
from schemas.merge.kustomize.lists import Identity, Keys, are_compatible
from schemas.merge.kustomize.nodes import List, YamlNode, is_blank, text_at
from schemas.problems import Problem


class ListAudit:
    """A record of two lists from before the merge, which changes them and removes directives."""

    def __init__(self, base: List, patch: List, keys: Keys) -> None:
        self.keys = keys
        self.old = [] if base is patch else list(base.items)
        self.new = list(patch.items)
        self.identities = {item: keys.identity(item) for item in (*self.old, *self.new)}
        self.old_by_identity: dict[Identity, list[YamlNode]] = {}
        for item in self.old:
            self.old_by_identity.setdefault(self.identities[item], []).append(item)
        self.new_counts = Counter(self.identities[item] for item in self.new)
        self.lacking = [x for x, texts in self.identities.items() if keys.names and not all(texts)]
        self.actions = {item: text_at(item, PATCH) for item in self.new}
        # For each item of the patch, the node that took in its fields.
        self.merged_into: dict[YamlNode, YamlNode | None] = {}

    def problems(self, items: list[YamlNode]) -> Iterator[Problem]:
        result = set(items)
        present = {self.identities.get(each) for each in result}
        for item in self.new:
            if is_blank(item) or (not self.keys.names and self.identities[item] in present):
                continue
            if not self._took_effect(item, result):
                message = f"kustomize ignores {item.path} of the patch: {self._reason(item)}."
                yield item.problem(codes.PATCH_IGNORED, message)
        deleting = (item for item in self.new if self.actions[item] == "delete")
        deleted = {meant for item in deleting for meant in self._meant(item)}
        for item in self.old:
            if item not in result and not is_blank(item) and item not in deleted:
                message = f"kustomize drops {self._named(item)} of the base: {self._reason(item)}."
                yield item.problem(codes.ITEM_DROPPED, message)

    def _took_effect(self, item: YamlNode, result: set[YamlNode]) -> bool:
        if self.actions[item] != "delete":
            return self.merged_into.get(item) in result
        return any(self.identities[item]) and result.isdisjoint([item, *self._meant(item)])

    def _meant(self, item: YamlNode) -> list[YamlNode]:
        """The base's items that an item of the patch is about."""
        exact = self.old_by_identity.get(self.identities[item])
        if not (exact or self.lacking):
            return []
        return exact or [each for each in self.old if self._means(item, each)]

    def _means(self, one: YamlNode, other: YamlNode) -> bool:
        identity = self.identities[one]
        return any(identity) and are_compatible(identity, self.identities[other])

    def _named(self, item: YamlNode) -> str:
        pairs = zip(self.keys.names, self.identities[item], strict=False)
        keys = ", ".join(f"{name}={text}" for name, text in pairs if text)
        return f"{item.path} ({keys})" if keys else item.path

    def _reason(self, item: YamlNode) -> str:
        identity, names = self.identities[item], " and ".join(self.keys.names)
        lacking = self.lacking
        if keyless := next((each for each in lacking if not any(self.identities[each])), None):
            if text_at(keyless, PATCH) and keyless.side == "patch":
                return (
                    f"{keyless.path} counts as an item with no {names}. `$patch` speaks for a list "
                    "only if the base has that list and no earlier item has a `$patch`"
                )
            return (
                f"{keyless.path} of the {keyless.side} has no {names}, and one such item "
                "makes kustomize lose others too"
            )
        same = f"have the same {names or 'value'}"
        if len(self.old_by_identity.get(identity, ())) > 1:
            return f"several items of the base {same}. Only the last is kept, and unpatched"
        if self.new_counts[identity] > 1:
            return f"several items of the patch {same}. Only the first is read"
        related = [each for each in lacking if self._means(each, item)]
        if self.actions.get(item) == "replace" and not related:
            return (
                "`$patch: replace` has no effect on an item that the base has. "
                "Set the unwanted fields to null"
            )
        if partial := next(iter(related or lacking), None):
            missing = self.keys.names[self.identities[partial].index("")]
            return (
                f"the list merges by {names}, and {partial.path} of the {partial.side} has no "
                f"{missing}. Give {missing} in every item of both files"
            )
        return "its schema gives the list a merge strategy that does not fit the items"
