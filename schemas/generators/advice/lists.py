"""How lists merge: list types and keys, patch markers, and uniqueness."""

from itertools import pairwise

from schemas.extensions import LIST_KEYS, LIST_TYPE, MAP_TYPE
from schemas.findings import Fix
from schemas.generators.advice import codes
from schemas.generators.advice.keywords import Schema, is_scalar, is_untyped
from schemas.generators.advice.review import Level, Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.uses import Use
from schemas.generators.declarations import ListOf, MapOf, Named, Span, Struct
from schemas.generators.go.tags import tag_value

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


def _patch_setting(use: Use, name: str) -> tuple[str, Span | None] | None:
    for marker in use.declaration.markers:
        if marker.text.startswith(f"+{name}="):
            return marker.text.partition("=")[2].strip('"'), marker.span
    if use.field and (value := tag_value(use.field.tag, name)):
        return value, use.field.tag_span
    return None


def _check_patched_object(review: Review, level: Level) -> None:
    use, strategy = level.use, _patch_setting(level.use, "patchStrategy")
    if not strategy or strategy[0] == "merge" or MAP_TYPE in level.schema:
        return
    message = (
        f"patchStrategy={strategy[0]} does nothing on a CRD: {level.path} is merged key by key, so "
        "a field that another manager set stays."
    )
    name = "mapType" if isinstance(level.expr, MapOf) and not level.types else "structType"
    fix = (
        Rewrite(review).add_markers(use, f"+{name}=atomic").fix(f"Replace it whole: +{name}=atomic")
    )
    review.report(codes.PATCH_MARKER, message, strategy[1], level.path, [fix])


class _List:
    def __init__(self, review: Review, level: Level, items: Level) -> None:
        self._review = review
        self._level = level
        self._items = items
        self._properties: dict[str, Schema] = items.schema.get("properties", {})

    def check(self) -> None:
        level = self._level
        list_type = level.schema.get(LIST_TYPE)
        if level.schema.get("uniqueItems"):
            self._unique_items(list_type)
        elif list_type is None and level.depth == 0:
            self._unmarked()
        if list_type == "map":
            self._check_keys()
        elif list_type == "set":
            self._check_set()

    def _unique_items(self, list_type: str | None) -> None:
        level, fixes = self._level, []
        markers = level.setting("uniqueItems")
        if markers and list_type not in ("set", "map"):
            fixes = [self._as_set(), self._as_map(self._likely_keys())]
        if markers and not any(fixes):
            fixes = [Rewrite(self._review).remove_markers(markers).fix("Remove UniqueItems")]
        message = f"The server refuses a CRD with uniqueItems, which {level.path} has."
        if list_type in ("set", "map"):
            message += f" +listType={list_type} already forbids duplicates."
        self._review.report(
            codes.UNIQUE_ITEMS, message, level.span_of("uniqueItems"), level.path, fixes
        )

    def _unmarked(self) -> None:
        level, use = self._level, self._level.use
        strategy, key = (_patch_setting(use, name) for name in ("patchStrategy", "patchMergeKey"))
        if (patch := strategy or key) and patch[0] != "replace":
            fix = self._as_map([key[0]] if key else self._likely_keys()) or self._as_set()
            message = (
                f"Patch markers and tags do nothing on a CRD. {level.path} has no list type, so "
                "server-side apply replaces it whole."
            )
            self._review.report(codes.PATCH_MARKER, message, patch[1], level.path, [fix])
        elif not level.position.in_atomic and not self._is_being_typed():
            is_set = is_scalar(self._items.schema) and not level.path.lower().endswith(_SEQUENCES)
            fixes = [
                self._as_map(self._likely_keys()),
                self._as_set() if is_set else None,
                self._as_atomic(),
            ]
            message = (
                f"{level.path} has no list type, so server-side apply replaces it whole and two "
                "managers cannot each own some of its items."
            )
            self._review.report(
                codes.LIST_TYPE_MISSING, message, use.declaration.span, level.path, fixes
            )

    def _is_being_typed(self) -> bool:
        """A misspelt list type, or a key without one, has a finding of its own."""
        level = self._level
        return self._review.has_ignored(level.use, "listtype") or bool(level.setting(LIST_KEYS))

    def _check_keys(self) -> None:
        level, review = self._level, self._review
        keys, span = level.schema.get(LIST_KEYS), level.span_of(LIST_TYPE)
        if self._items.schema.get("type") != "object":
            if self._items.schema.get("type") or is_scalar(self._items.schema):
                message = f"{level.path} is a map list, but its items are not objects."
                review.report(codes.LIST_KEY, message, span, level.path, [self._as_set()])
        elif not keys:
            message = f"{level.path} is a map list with no +listMapKey."
            fixes = [self._as_map(self._likely_keys()), self._as_atomic()]
            review.report(codes.LIST_KEY, message, span, level.path, fixes)
        elif not self._is_partly_unknown():
            for key in keys:
                self._check_key(key, keys)

    def _check_key(self, key: str, keys: list[str]) -> None:
        level, schema, field = self._level, self._properties.get(key), self._field(key)
        markers = [each for each in level.setting(LIST_KEYS) if each.value == key]
        span = markers[0].comment.span if markers else level.span_of(LIST_KEYS)
        path, fixes = f"{level.path}[].{key}", []
        if schema is None:
            fault, path = "is not a field of its items", level.path
            alike = [name for name in self._properties if _plain(name) == _plain(key)]
            meant = (alike or self._likely_keys())[:1]
            fixes = [self._as_map([*(k for k in keys if k != key), *meant]) if meant else None]
        elif schema.get("type") in ("object", "array"):
            fault = "is not a scalar"
        elif schema.get("nullable") or not self._is_always_there(key):
            fault = "is nullable" if schema.get("nullable") else "is optional and has no default"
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

    def _check_set(self) -> None:
        items, level = self._items.schema, self._level
        is_granular = items.get("type") == "object" and items.get(MAP_TYPE) != "atomic"
        if is_granular or items.get(LIST_TYPE, "atomic") != "atomic":
            message = (
                f"{level.path} is a set whose items are not atomic, so the server refuses the CRD."
            )
            fixes = [self._as_map(self._likely_keys()), self._as_set(), self._as_atomic()]
            self._review.report(
                codes.SET_ITEMS, message, level.span_of(LIST_TYPE), level.path, fixes
            )

    def _as_atomic(self) -> Fix | None:
        rewrite = self._typed("+listType=atomic")
        return rewrite.fix("Have it replaced whole: +listType=atomic") if rewrite else None

    def _as_set(self) -> Fix | None:
        rewrite, items = self._typed("+listType=set"), self._items
        if rewrite is None or items.schema.get(LIST_TYPE, "atomic") != "atomic":
            return None
        if items.schema.get("type") != "object" or items.schema.get(MAP_TYPE) == "atomic":
            return rewrite.fix("Forbid duplicates and merge by value: +listType=set")
        if not items.types or not isinstance(items.expr, Struct):
            return None
        rewrite.remove_markers(items.setting(MAP_TYPE))
        rewrite.add_markers(items.types[-1], "+structType=atomic")
        return rewrite.fix(f"Forbid duplicates: +listType=set, with {items.types[-1]} atomic")

    def _as_map(self, keys: list[str]) -> Fix | None:
        if not keys or not all(is_scalar(self._properties.get(key, {})) for key in keys):
            return None
        rewrite = self._typed("+listType=map", *(f"+listMapKey={key}" for key in keys))
        optional = [key for key in keys if not self._is_always_there(key)]
        if rewrite is None or not all(self._require(rewrite, key) for key in keys):
            return None
        also = f", with {' and '.join(optional)} required" if optional else ""
        return rewrite.fix(f"Merge items by {' and '.join(keys)}: +listType=map{also}")

    def _typed(self, *markers: str) -> Rewrite | None:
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
        """False where the key would have to change and is not the user's own."""
        field, review = self._field(key), self._review
        if field:
            rewrite.remove_markers(review.marked(field, "nullable"))
        if self._is_always_there(key):
            return bool(field) or not self._properties[key].get("nullable")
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
        return key in self._items.schema.get("required", ()) or "default" in self._properties[key]

    def _is_partly_unknown(self) -> bool:
        """Whether the items inline a type that was not found, which may hold the keys."""
        return "PLACEHOLDER" in self._items.schema.get("description", "")

    def _field(self, name: str) -> Use | None:
        # A union of Python models has no one declaration that decides for all its members.
        if "anyOf" in self._items.schema:
            return None
        fields = self._review.fields_of(self._items.expr)
        return next((each for each in fields if each.field and each.field.json_name == name), None)


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
