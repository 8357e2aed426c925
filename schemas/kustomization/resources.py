"""An object in a build, with the names that it has had.

Upstream: sigs.k8s.io/kustomize/api/resource and sigs.k8s.io/kustomize/api/resmap
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from schemas.json_types import JsonObject, mapping
from schemas.kustomization.aliases import Aliases, kept_alike
from schemas.kustomization.trees import Change, Copier, changed_at, strings_at
from schemas.loaders.kustomizations.entries import InvalidEntry
from schemas.loaders.kustomizations.files import Location
from schemas.loaders.kustomizations.targets import NO_NAMESPACE, has_labels, matches
from schemas.merge.kustomize.field_specs import FieldSpec, KindSelector
from schemas.merge.kustomize.metadata import finish_annotations
from schemas.merge.kustomize.nodes import Map, YamlNode, text_at
from schemas.merge.kustomize.openapi import OpenApi
from schemas.merge.kustomize.yaml_text import printed


class ResourceId(NamedTuple):
    group: str
    version: str
    kind: str
    name: str
    namespace: str

    @classmethod
    def of(cls, tree: YamlNode) -> "ResourceId":
        group, _, version = text_at(tree, "apiVersion").rpartition("/")
        names = (text_at(tree, "metadata", part) for part in ("name", "namespace"))
        return cls(group, version, text_at(tree, "kind"), *names)

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    @property
    def title(self) -> str:
        return f"{self.kind}/{self.name}"

    def is_a(self, selector: KindSelector) -> bool:
        return selector.selects(self.group, self.version, self.kind)

    def scoped(self, schema: OpenApi) -> "ResourceId":
        """With the namespace that kustomize compares."""
        if schema.is_cluster_scoped(self.api_version, self.kind):
            return self._replace(namespace=NO_NAMESPACE)
        return self if self.namespace else self._replace(namespace="default")

    def has_kind_of(self, selector: JsonObject) -> bool:
        parts = {"kind": self.kind, "group": self.group, "version": self.version}
        return all(matches(selector.get(key), part) for key, part in parts.items())


@dataclass(frozen=True, eq=False)
class Resource:
    tree: YamlNode
    origin: Location
    # Oldest first, and scoped.
    earlier: tuple[ResourceId, ...] = ()
    prefixes: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = ()
    is_generated: bool = False
    needs_hash: bool = False
    # The `vars` that take their value from it.
    variables: tuple[str, ...] = ()
    aliases: Aliases = ()

    @cached_property
    def id(self) -> ResourceId:
        return ResourceId.of(self.tree)

    @property
    def has_bookkeeping(self) -> bool:
        """kustomize keeps earlier names in annotations, which a patch can see and remove."""
        return bool(self.earlier) or self.is_generated

    def ids(self, schema: OpenApi) -> tuple[ResourceId, ...]:
        """Each that it has had, and last the present one."""
        return *self.earlier, self.id.scoped(schema)

    def with_tree(self, tree: YamlNode) -> "Resource":
        if tree is self.tree:
            return self
        tree, aliases = kept_alike(self.tree, tree, self.aliases)
        return replace(self, tree=tree, aliases=aliases)

    def remembered(self, schema: OpenApi) -> "Resource":
        """With its present name among the earlier ones, before a step that may change it."""
        return replace(self, earlier=self.ids(schema))

    def changed(
        self, specs: Iterable[FieldSpec], change: Change, absent: YamlNode | None = None
    ) -> "Resource":
        tree = self.tree
        for spec in specs:
            if self.id.is_a(spec.holder):
                try:
                    tree = changed_at(tree, spec.steps, change, absent if spec.creates else None)
                except InvalidEntry as error:
                    raise InvalidEntry(f"In {self.id.title}, {error}") from None
        return self.with_tree(tree)

    def has_metadata_of(self, selector: JsonObject) -> bool:
        return all(
            has_labels(strings_at(self.tree, "metadata", f"{part}s"), wanted)
            for part in ("label", "annotation")
            if (wanted := selector.get(f"{part}Selector"))
        )

    def is_selected(self, target: JsonObject, schema: OpenApi) -> bool:
        """A target sees the first name and the present one, and none between them."""
        first = self.earlier[0] if self.earlier else self.id
        if not matches(target.get("name"), first.name, self.id.name):
            return False
        namespaces = (each.scoped(schema).namespace for each in (first, self.id))
        return (
            self.id.has_kind_of(target)
            and matches(target.get("namespace"), *namespaces)
            and self.has_metadata_of(target)
        )

    def value(self) -> JsonObject:
        """The object as kustomize prints it. Raises `Refused` where it cannot."""
        tree = Copier().copy(self.tree)
        if isinstance(tree, Map) and "metadata" in tree.fields:
            finish_annotations(tree)
        return mapping(printed(tree, []))


def known_as(wanted: ResourceId, resources: Sequence[Resource], schema: OpenApi) -> list[int]:
    """The indexes of the resources that have this identity, or once had it."""
    wanted = wanted.scoped(schema)
    return [
        index
        for index, each in enumerate(resources)
        if (each.earlier or each.id.name == wanted.name) and wanted in each.ids(schema)
    ]


def require_distinct(resources: Iterable[Resource], schema: OpenApi) -> None:
    seen: dict[ResourceId, Resource] = {}
    for each in resources:
        if (key := each.id.scoped(schema)) in seen:
            files = " and ".join(dict.fromkeys((seen[key].origin.path, each.origin.path)))
            raise InvalidEntry(f"{each.id.title} is included twice, from {files}.")
        seen[key] = each
