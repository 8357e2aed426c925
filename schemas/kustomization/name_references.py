"""Rewrites the fields that name an object which the build has renamed.

Upstream: sigs.k8s.io/kustomize/api/filters/nameref
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache, partial

from schemas.kustomization.resources import Resource
from schemas.kustomization.state import Build
from schemas.kustomization.trees import children, string, with_node
from schemas.loaders.kustomizations.entries import InvalidEntry
from schemas.loaders.kustomizations.targets import NO_NAMESPACE
from schemas.merge.kustomize.field_specs import FieldSpec, KindSelector
from schemas.merge.kustomize.nodes import List, Map, YamlNode, child, is_null, text_at
from schemas.merge.kustomize.openapi import OpenApi
from schemas.merge.kustomize.references import check_subjects


def rewrite_references(build: Build, schema: OpenApi) -> None:
    @cache
    def specs_of(*kind: str) -> list[FieldSpec]:
        return [spec for spec in build.specs["nameReference"] if spec.holder.selects(*kind)]

    referents, rewritten = _Referents(build.resources, schema), []
    for referrer in build.resources:
        check_subjects((result := referrer).tree)
        for spec in specs_of(*referrer.ids(schema)[0][:3]):
            change = partial(referents.rewritten, referrer, spec)
            result = result.changed([spec._replace(holder=KindSelector())], change)
        rewritten.append(result)
    build.resources = rewritten


class _Referents:
    def __init__(self, resources: list[Resource], schema: OpenApi) -> None:
        self._by_earlier_name: dict[str, list[Resource]] = defaultdict(list)
        self._namespace = {each: each.id.scoped(schema).namespace for each in resources}
        self._by_first_namespace: dict[str, set[Resource]] = defaultdict(set)
        for each in resources:
            self._by_first_namespace[each.ids(schema)[0].namespace].add(each)
            for name in {known.name for known in each.earlier}:
                self._by_earlier_name[name].append(each)

    def rewritten(self, referrer: Resource, spec: FieldSpec, node: YamlNode) -> YamlNode:
        if isinstance(node, List):
            items = [self.rewritten(referrer, spec, each) for each in node.items]
            return node if items == node.items else replace(node, items=items)
        name = child(node, "name") if isinstance(node, Map) else node
        if name is None:
            raise InvalidEntry(f"{node.path} has no `name`, which kustomize looks for.")
        found = None if is_null(node) else self._referent(referrer, spec, name.text, node)
        if found is None:
            return node
        new = string(found.id.name, name.written, name)
        if name is node:
            return new
        node = with_node(node, ("name",), new)
        if found.id.namespace:
            node = with_node(node, ("namespace",), string(found.id.namespace, name.written))
        return node

    def _referent(
        self, referrer: Resource, spec: FieldSpec, name: str, node: YamlNode
    ) -> Resource | None:
        kinds = [spec.referent]
        if spec.steps[-2:] == ("roleRef", "name"):
            role = child(referrer.tree, "roleRef")
            kinds.append(KindSelector(text_at(role, "apiGroup"), "", text_at(role, "kind")))
        found = [
            each
            for each in self._by_earlier_name.get(name, ())
            if all(any(known.is_a(kind) for known in each.earlier) for kind in kinds)
            and self._is_visible(referrer, each)
            and (self._shares_namespace(referrer, each) or each.id.kind == "ServiceAccount")
        ]
        if found and (namespace := child(node, "namespace")):
            first = self._by_first_namespace.get(namespace.text, set())
            if any(self._is_visible(referrer, each) for each in first):
                found = [each for each in found if each in first]
            else:
                found = [each for each in found if self._namespace[each] == namespace.text]
        for allows_none in (True, False):
            if len(found) > 1:
                found = [each for each in found if _has_affixes_of(each, referrer, allows_none)]
        if len({(x.id.name, isinstance(node, Map) and x.id.namespace) for x in found}) > 1:
            raise InvalidEntry(f"`{name}` may mean any of {len(found)} objects that had that name.")
        return found[0] if found else None

    def _shares_namespace(self, referrer: Resource, other: Resource) -> bool:
        ours, theirs = self._namespace[referrer], self._namespace[other]
        return ours == theirs or NO_NAMESPACE in (ours, theirs)

    def _is_visible(self, referrer: Resource, other: Resource) -> bool:
        """A RoleBinding also sees into the namespaces of its ServiceAccounts."""
        subjects = child(referrer.tree, "subjects") if referrer.id.kind == "RoleBinding" else None
        return self._shares_namespace(referrer, other) or any(
            text_at(each, "kind") == "ServiceAccount"
            and child(each, "namespace")
            and text_at(each, "namespace") == other.id.namespace
            for each in children(subjects).values()
        )


def _has_affixes_of(one: Resource, other: Resource, allows_none: bool) -> bool:
    """Whether the outer kustomizations of both gave the same prefixes and suffixes."""
    for ours, theirs in ((one.prefixes, other.prefixes), (one.suffixes, other.suffixes)):
        size = min(len(ours), len(theirs))
        if not (ours[-size:] == theirs[-size:] if size else allows_none or ours == theirs):
            return False
    return True
