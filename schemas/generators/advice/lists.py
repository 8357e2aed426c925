"""How lists merge: list types and keys, patch markers, and uniqueness."""

from itertools import pairwise

from schemas.apiserver.crd.keywords import non_atomic_marker
from schemas.extensions import LIST_KEYS, LIST_TYPE, MAP_TYPE
from schemas.findings import Code, Fix
from schemas.generators.advice import codes
from schemas.generators.advice.keywords import is_scalar, is_untyped
from schemas.generators.advice.review import FieldLevel, Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.uses import Use
from schemas.generators.declarations import ListOf, MapOf, Named, Span, Struct
from schemas.generators.go.tags import tag_value
from schemas.problems import Problem
from schemas.spelling import nearest
from schemas.structural.node import Node

_LIKELY_KEYS = ("name", "id", "key")
_OPTIONAL = ("optional", "k8s:optional", "kubebuilder:validation:Optional")
# Their order is their meaning, and an item may repeat.
_SEQUENCES = ("args", "arguments", "command", "cmd", "entrypoint")


def check_lists(review: Review) -> None:
    for levels in review.levels.values():
        for level, inner in pairwise(levels):
            # Items with no type are a cut cycle, which has a finding of its own.
            if level.schema.get("type") == "array" and not is_untyped(inner.schema):
                _List(review, level, inner).check()
        if levels and levels[0].schema.get("type") == "object":
            _check_patched_object(review, levels[0])


def report_missing_list_type(review: Review, level: FieldLevel, problem: Problem) -> None:
    """Reports lint's problem with fixes, unless another finding speaks of the list's type."""
    use, items = level.use, review.levels[level.use][level.depth + 1 :]
    span, name = use.declaration.span, use.declaration.name
    if review.has_reported(problem.code, span, name) or not items or is_untyped(items[0].schema):
        return
    working = [each.comment for each in review.markers(use)]
    is_misspelt = any(
        "listtype" in c.text.lower() and c not in working for c in use.declaration.markers
    )
    has_keys = level.setting(LIST_KEYS)
    if not (is_misspelt or has_keys or level.schema.get("uniqueItems") or _merging_patch(use)):
        fixes = _List(review, level, items[0]).list_type_fixes()
        review.report(problem.code, problem.message, span, level.path, fixes, topic=name)


def _merging_patch(use: Use) -> tuple[str, Span | None] | None:
    patch = _patch_setting(use, "patchStrategy") or _patch_setting(use, "patchMergeKey")
    return patch if patch and patch[0] != "replace" else None


def _patch_setting(use: Use, name: str) -> tuple[str, Span | None] | None:
    for marker in use.declaration.markers:
        if marker.text.startswith(f"+{name}="):
            return marker.text.partition("=")[2].strip('"'), marker.span
    if use.field and (value := tag_value(use.field.tag, name)):
        return value, use.field.tag_span
    return None


def _check_patched_object(review: Review, level: FieldLevel) -> None:
    use, strategy = level.use, _patch_setting(level.use, "patchStrategy")
    if not strategy or strategy[0] == "merge" or MAP_TYPE in level.schema:
        return
    message = (
        f"patchStrategy={strategy[0]} does nothing on a CRD: {level.path} is merged key by key, so "
        "a field that another manager set stays."
    )
    is_map = isinstance(level.expr, MapOf) and not level.types
    marker = "+mapType=atomic" if is_map else "+structType=atomic"
    fix = Rewrite(review).add_markers(use, marker).fix(f"Replace it whole: {marker}")
    review.report(codes.PATCH_MARKER, message, strategy[1], level.path, [fix])


class _List:
    def __init__(self, review: Review, level: FieldLevel, items: FieldLevel) -> None:
        self._review, self._level, self._items = review, level, items
        self._list, self._item = Node(level.schema), Node(items.schema)
        self._properties = self._item.properties

    def check(self) -> None:
        level, list_type = self._level, self._list.list_type
        if level.schema.get("uniqueItems"):
            self._report_unique_items(list_type)
        elif not list_type and level.depth == 0 and (patch := _merging_patch(level.use)):
            key = _patch_setting(level.use, "patchMergeKey")
            fix = self._as_map([key[0]] if key else self._likely_keys()) or self._as_set()
            message = (
                f"Patch markers and tags do nothing on a CRD. {level.path} has no list type, so "
                "server-side apply replaces it whole."
            )
            self._review.report(codes.PATCH_MARKER, message, patch[1], level.path, [fix])
        if list_type == "map":
            self._check_keys()
        elif list_type == "set" and non_atomic_marker(self._items.schema):
            message = (
                f"{level.path} is a set whose items are not atomic, so the server refuses the CRD."
            )
            fixes = [self._as_map(self._likely_keys()), self._as_set(), self._as_atomic()]
            self._report(codes.SET_ITEMS, message, LIST_TYPE, fixes)

    def _report(self, code: Code, message: str, keyword: str, fixes: list[Fix | None]) -> None:
        self._review.report(code, message, self._level.span_of(keyword), self._level.path, fixes)

    def _report_unique_items(self, list_type: str) -> None:
        level, fixes = self._level, []
        markers = level.setting("uniqueItems")
        if markers and list_type not in ("set", "map"):
            fixes = [self._as_set(), self._as_map(self._likely_keys())]
        if markers and not any(fixes):
            fixes = [Rewrite(self._review).remove_markers(markers).fix("Remove UniqueItems")]
        message = f"The server refuses a CRD with uniqueItems, which {level.path} has."
        if list_type in ("set", "map"):
            message += f" +listType={list_type} already forbids duplicates."
        self._report(codes.UNIQUE_ITEMS, message, "uniqueItems", fixes)

    def list_type_fixes(self) -> list[Fix | None]:
        is_set = is_scalar(self._items.schema) and not self._level.path.lower().endswith(_SEQUENCES)
        as_map = self._as_map(self._likely_keys())
        return [as_map, self._as_set() if is_set else None, self._as_atomic()]

    def _check_keys(self) -> None:
        level, keys = self._level, self._list.list_keys
        if self._items.schema.get("type") != "object":
            if self._items.schema.get("type") or is_scalar(self._items.schema):
                message = f"{level.path} is a map list, but its items are not objects."
                self._report(codes.LIST_KEY, message, LIST_TYPE, [self._as_set()])
        elif not keys:
            message = f"{level.path} is a map list with no +listMapKey."
            fixes = [self._as_map(self._likely_keys()), self._as_atomic()]
            self._report(codes.LIST_KEY, message, LIST_TYPE, fixes)
        # Items that inline a type which was not found may hold the keys there.
        elif "PLACEHOLDER" not in self._item.description:
            for key in keys:
                self._check_key(key, keys)

    def _check_key(self, key: str, keys: list[str]) -> None:
        level, schema, field = self._level, self._properties.get(key), self._field(key)
        markers = [each for each in level.setting(LIST_KEYS) if each.value == key]
        span = markers[0].comment.span if markers else level.span_of(LIST_KEYS)
        path, fixes = f"{level.path}[].{key}", []
        if schema is None:
            fault, path = "is not a field of its items", level.path
            alike = nearest(key, self._properties, likeness=1)
            meant = [alike] if alike else self._likely_keys()[:1]
            fixes = [self._as_map([*(k for k in keys if k != key), *meant]) if meant else None]
        elif schema.declared_type in ("object", "array"):
            fault = "is not a scalar"
        elif schema.nullable or not self._is_always_there(key):
            fault = "is nullable" if schema.nullable else "is optional and has no default"
            if field:
                span, rewrite = field.declaration.span, Rewrite(self._review)
                self._require(rewrite, key)
                fixes = [rewrite.fix(f"Make {key} required")]
        else:
            return
        message = (
            f"{key}, a key of the map list {level.path}, {fault}, so the server refuses the CRD."
        )
        fixes = fixes if any(fixes) else [self._as_atomic()]
        self._review.report(codes.LIST_KEY, message, span, path, fixes, topic=key)

    def _as_atomic(self) -> Fix | None:
        rewrite = self._with_list_type("+listType=atomic")
        return rewrite.fix("Have it replaced whole: +listType=atomic") if rewrite else None

    def _as_set(self) -> Fix | None:
        rewrite, items = self._with_list_type("+listType=set"), self._items
        needed = non_atomic_marker(items.schema)
        if rewrite is None or needed == LIST_TYPE:
            return None
        if needed is None:
            return rewrite.fix("Forbid duplicates and merge by value: +listType=set")
        if not items.types or not isinstance(items.expr, Struct):
            return None
        rewrite.remove_markers(items.setting(MAP_TYPE))
        rewrite.add_markers(items.types[-1], "+structType=atomic")
        return rewrite.fix(f"Forbid duplicates: +listType=set, with {items.types[-1]} atomic")

    def _as_map(self, keys: list[str]) -> Fix | None:
        found = [self._properties.get(key) for key in keys]
        if not keys or not all(each and is_scalar(each.keywords) for each in found):
            return None
        rewrite = self._with_list_type("+listType=map", *(f"+listMapKey={key}" for key in keys))
        optional = [key for key in keys if not self._is_always_there(key)]
        if rewrite is None or not all(self._require(rewrite, key) for key in keys):
            return None
        also = f", with {' and '.join(optional)} required" if optional else ""
        return rewrite.fix(f"Merge items by {' and '.join(keys)}: +listType=map{also}")

    def _with_list_type(self, *markers: str) -> Rewrite | None:
        """Puts the markers in the place of those that say how the list merges now."""
        level, review = self._level, self._review
        old = [
            m for keyword in (LIST_TYPE, LIST_KEYS, "uniqueItems") for m in level.setting(keyword)
        ]
        rewrite = Rewrite(review)
        is_written_here = not level.types and isinstance(level.expr, ListOf)
        sees_list = is_written_here or not level.use.is_go
        if old and ":items:" not in old[0].definition.name:
            return rewrite.replace_marker(old[0].comment, *markers).remove_markers(old[1:])
        rewrite.remove_markers(old)
        if level.depth == 0 and (
            sees_list or review.release.has("named-lists-and-maps-show-their-type")
        ):
            return rewrite.add_markers(level.use, *markers)
        if level.types and not isinstance(level.expr, Named):
            return rewrite.add_markers(level.types[-1], *markers)
        return None

    def _require(self, rewrite: Rewrite, key: str) -> bool:
        """Makes a key required and not nullable. False if that means editing a dependency."""
        field, review = self._field(key), self._review
        if field:
            rewrite.remove_markers(review.marked(field, "nullable"))
        if self._is_always_there(key):
            return bool(field) or not self._properties[key].nullable
        if field:
            rewrite.remove_markers(m for name in _OPTIONAL for m in review.marked(field, name))
            if not review.marked(field, "required"):
                rewrite.add_markers(field, "+required")
        return bool(field)

    def _likely_keys(self) -> list[str]:
        is_condition = {"type", "status"} <= self._properties.keys()
        names = [n for n in (("type",) if is_condition else _LIKELY_KEYS) if n in self._properties]
        # Mounts repeat a volume's name, and references a name in other namespaces.
        if "mountPath" in self._properties:
            return ["mountPath"]
        qualifiers = [name for name in ("namespace", "kind") if name in self._properties]
        if names[:1] == ["name"] and qualifiers:
            return ["name", *qualifiers] if all(map(self._is_always_there, qualifiers)) else []
        return names[:1]

    def _is_always_there(self, key: str) -> bool:
        return key in self._item.required or "default" in self._properties[key].keywords

    def _field(self, name: str) -> Use | None:
        # A union of Python models has no one declaration that decides for all its members.
        if "anyOf" in self._items.schema:
            return None
        fields = self._review.fields_of(self._items.expr)
        return next((each for each in fields if each.field and each.field.json_name == name), None)
