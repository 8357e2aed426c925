"""Works out a field's verdicts from its markers, its ancestors and its kind."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

from schemas import paths
from schemas.builtin.kustomize import definitions_by_kind, stock_schema
from schemas.builtin.resources import is_builtin
from schemas.extensions import PATCH_STRATEGY
from schemas.index.verdicts import Verdict, Verdicts, shared
from schemas.json_types import JsonObject, JsonValue, text, value_at
from schemas.markers import PRESERVE
from schemas.model import Kind
from schemas.structural.node import FlatNode, Node

_BY_KEY = Verdict("merge", "Maps and objects merge key by key.")
_FREE_FORM = Verdict(
    "merge", "Maps in a free-form value merge key by key, and its lists are replaced whole."
)
_NOT_STORED = Verdict("unsupported", "This is an envelope of the API, which nobody can patch.")
_CUSTOM = Verdict(
    "unsupported", "The API server refuses a strategic merge patch to a custom resource (415)."
)
_PRESUMED_CUSTOM = Verdict(
    "unsupported",
    "The API server refuses a strategic merge patch to a custom resource (415). This schema does "
    "not show whether an aggregated server, which may take one, serves the kind instead.",
)
_IN_A_MAP = Verdict(
    "unsupported",
    "The patch fails where it and the base both have a list or object under one key of a map.",
)
_NO_STRATEGY = Verdict("replace", "The list has no merge patch strategy.")
_KUSTOMIZE_CUSTOM = Verdict(
    "replace",
    "kustomize replaces every list of a custom resource, unless an `openapi:` file gives the list "
    "a patch strategy.",
)
_KUSTOMIZE_BESIDE_REF = Verdict(
    "merge", "kustomize does not see a patch strategy beside a $ref, and merges key by key."
)
_UNMARKED = Verdict("replace", "A list with no list type is atomic.")
_ATOMIC_LIST = Verdict("replace", "The list type is atomic.")
_ATOMIC_MAP = Verdict("replace", "The map type is atomic.")
_COMPOUND = ("object", "array")
_COMPOUND_SET = Verdict("unsupported", "The API server refuses to apply a set of objects or lists.")
_RAW = Verdict("replace", "A RawExtension is atomic.")
_IN_METADATA = "The API server uses its own schema for metadata."
_METADATA_LISTS = {
    "finalizers": Verdict("merge", _IN_METADATA),
    "ownerReferences": Verdict("merge", _IN_METADATA, ("uid",)),
}


@dataclass(frozen=True, slots=True)
class _KustomizeSchema:
    """The schema that kustomize goes by for a kind, and its verdicts on lists that it replaces."""

    source: str
    # For a list that has a merge strategy, though not in that source, and for any other list.
    unseen: Verdict
    unmarked: Verdict = _NO_STRATEGY


_STOCK = "Kubernetes 1.21, which stock kustomize goes by"
_STOCK_KIND = _KustomizeSchema(
    _STOCK, Verdict("replace", f"The list has no merge strategy in {_STOCK}.")
)
_NEWER_KIND = _KustomizeSchema(
    _STOCK, Verdict("replace", f"This apiVersion of the kind is not in {_STOCK}.")
)
_CUSTOM_KIND = _KustomizeSchema(_STOCK, _KUSTOMIZE_CUSTOM, _KUSTOMIZE_CUSTOM)
_IN_EMBEDDED = Verdict(
    "replace",
    "kustomize replaces the list, unless the embedded object is of a kind that it knows. It then "
    "merges as in that kind.",
)
_EMBEDDED_KIND = _KustomizeSchema(_STOCK, _IN_EMBEDDED, _IN_EMBEDDED)
_NOT_IN_FILE = Verdict(
    "replace",
    "The `openapi:` file, which takes the place of kustomize's own schema, gives the list no merge "
    "strategy.",
)
_FROM_FILE = _KustomizeSchema("the `openapi:` file", _NOT_IN_FILE, _NOT_IN_FILE)


@dataclass(slots=True)
class MergeContext:
    """A list's or map's verdicts, and what those below it need to work out theirs."""

    verdicts: Verdicts
    # What kustomize goes by for the kind, and the same field in there.
    knowledge: _KustomizeSchema
    known: Node | None = None
    # Whether it is the root or an embedded resource, and whether it is the metadata of one.
    is_resource: bool = True
    is_metadata: bool = False


def is_merged(node: Node) -> bool:
    """Whether a value may be a list or a map."""
    return node.type in _COMPOUND or (node.type == "any" and PRESERVE in node.markers)


def child_context(
    above: MergeContext, above_path: str, kind: Kind, name: str, node: Node
) -> MergeContext:
    """The context of the field or element `name`, from that of its parent."""
    is_embedded = "embedded-resource" in node.markers
    is_list = kind.auxiliary and kind.name.endswith("List")
    if is_list and above_path == "items" and name == paths.ITEMS:
        # Every tool takes a List apart into its items.
        item = resource_context(kind, kind.name.removesuffix("List"))
        return replace(item, is_resource=is_embedded)
    was, known = above.verdicts, above.known and above.known.below(name)
    knowledge = _EMBEDDED_KIND if known is None and is_embedded else above.knowledge
    verdicts = shared(
        _inherited(was.strategic, above_path) or _strategic(name, node),
        _inherited(was.kustomize, above_path) or _kustomize(node, knowledge, known),
        _inherited(was.apply, above_path) or _apply(kind, name, node, above.is_metadata),
    )
    is_metadata = above.is_resource and name == "metadata"
    return MergeContext(verdicts, knowledge, known, is_embedded, is_metadata)


def resource_context(kind: Kind, name: str, openapi: JsonValue = None) -> MergeContext:
    """The context of a kind's root. `openapi` is a kustomization's `openapi:` file."""
    if kind.auxiliary and name == kind.name:
        return MergeContext(shared(_NOT_STORED, _NOT_STORED, _NOT_STORED), _CUSTOM_KIND)
    builtin, key = is_builtin(kind), (kind.group, kind.version, name)
    strategic = _BY_KEY if builtin else _CUSTOM if kind.format == "crd" else _PRESUMED_CUSTOM
    verdicts = shared(strategic, _BY_KEY, _BY_KEY)
    if openapi is not None:
        return MergeContext(verdicts, _FROM_FILE, _kinds_in(openapi).get(key))
    if not builtin:
        return MergeContext(verdicts, _CUSTOM_KIND)
    known = _stock_kinds().get(key)
    return MergeContext(verdicts, _STOCK_KIND if known else _NEWER_KIND, known)


def _inherited(above: Verdict, path: str) -> Verdict | None:
    if above.action == "merge":
        return None
    return above if above.action == "unsupported" or above.within else _within(path)


@lru_cache(maxsize=256)
def _within(path: str) -> Verdict:
    return Verdict("replace", f"It is within `{path}`, which is replaced whole.", within=path)


def _strategies(node: Node) -> list[str]:
    return node.patch_strategy.replace("|", ",").split(",")


def _merge_key(node: Node) -> tuple[str, ...]:
    return (node.patch_merge_key,) if node.patch_merge_key else ()


def _joined(keys: tuple[str, ...], because: str, more: str = "") -> Verdict:
    effect = f"items are matched by {' and '.join(keys)}" if keys else "the values are united"
    return Verdict("merge", f"{because}, so {effect}.{more}", keys)


def _strategic(name: str, node: Node) -> Verdict:
    strategies = _strategies(node)
    if name == paths.VALUES:
        return _IN_A_MAP
    if "replace" in strategies:
        return Verdict("replace", "The patch strategy is replace.")
    retains = "retainKeys" in strategies
    if node.type != "array":
        why = "It merges key by key, and with retainKeys `kubectl apply` clears the keys left out."
        return Verdict("merge", why) if retains else _BY_KEY
    if "merge" not in strategies:
        return _NO_STRATEGY
    keys = _merge_key(node)
    more = ""
    if unseen := [key for key in node.list_keys if key not in keys]:
        more = f" Items that differ only in {' or '.join(unseen)} are taken for one."
    if retains:
        more += " With retainKeys, `kubectl apply` clears an item's keys that are left out."
    return _joined(keys, "The patch strategy is merge", more)


def _kustomize(node: Node, knowledge: _KustomizeSchema, known: Node | None) -> Verdict:
    if node.type != "array":
        return _KUSTOMIZE_BESIDE_REF if "patch-strategy" in node.markers else _BY_KEY
    # It reads nothing beside a $ref, and splits a strategy at commas only.
    if known and "merge" in text(known.resolved.written.get(PATCH_STRATEGY)).split(","):
        keys = tuple(known.list_keys) or _merge_key(known)
        return _joined(keys, f"The patch strategy is merge in {knowledge.source}")
    return knowledge.unseen if "merge" in _strategies(node) else knowledge.unmarked


def _apply(kind: Kind, name: str, node: Node, in_metadata: bool) -> Verdict:
    markers = node.markers
    if node.type != "array":
        if node.map_type == "atomic":
            return _ATOMIC_MAP
        if node.ref and node.ref.endswith(".runtime.RawExtension"):
            return _RAW
        return _FREE_FORM if PRESERVE in markers else _BY_KEY
    if in_metadata and name in _METADATA_LISTS:
        return _METADATA_LISTS[name]
    list_type = markers.get("list-type")
    if list_type == "set" and node.items and node.items.type in _COMPOUND:
        return _COMPOUND_SET
    if list_type in ("map", "set"):
        keys = tuple(node.list_keys) if list_type == "map" else ()
        return _joined(keys, f"The list type is {list_type}")
    if list_type:
        return _ATOMIC_LIST
    if (implied_list_type(kind, node) or {}).get("from") == "patch-strategy":
        return _joined(_merge_key(node), "With no list type it follows the patch strategy")
    return _UNMARKED


def implied_list_type(kind: Kind, node: Node) -> JsonObject | None:
    """The list type of a list that has none, and where it comes from. None if that is unknown."""
    if kind.format == "named-schema":
        return None
    if kind.format == "crd" or "merge" not in node.patch_strategy:
        return {"value": "atomic", "from": "default"}
    # Server-side apply falls back on a built-in list's patch markers. Elsewhere they may have
    # been added for kustomize, to a CRD's schema that we have not seen.
    if not is_builtin(kind):
        return None
    list_type = "map" if "patch-merge-key" in node.markers else "set"
    return {"value": list_type, "from": "patch-strategy"}


@cache
def _stock_kinds() -> dict[tuple[str, ...], Node]:
    return _kinds_in(stock_schema())


def _kinds_in(document: JsonValue) -> dict[tuple[str, ...], Node]:
    names = definitions_by_kind(document).items()
    return {
        key: FlatNode(value_at(document, ("definitions", name)), document) for key, name in names
    }
