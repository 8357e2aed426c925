"""The edits that switch free-form data to each option for holding it."""

import re
from collections.abc import Iterable

from schemas.extensions import EMBEDDED, PRESERVE
from schemas.findings import Fix
from schemas.generators.advice import free_form, go_types
from schemas.generators.advice.free_form import FreeFormOption
from schemas.generators.advice.free_form_fields import FreeFormField, Holder
from schemas.generators.advice.keywords import (
    EMBED,
    KEEP_UNKNOWN,
    SCHEMALESS,
    TYPE_OBJECT,
    needs_a_type,
    on_items,
)
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.tags import camel_case, retag
from schemas.generators.advice.uses import Use
from schemas.generators.declarations import Named
from schemas.generators.markers import Marker

# In `[]map[string]any`: what is around the data, the map that may be the data, and the leaf.
_SPELLING = re.compile(r"(?P<around>.*?)(?P<map>map\[[^\]]*\])?(interface\s*\{\s*\}|[\w.]+)", re.S)
_IGNORED_ON_TYPES = "+kubebuilder:validation:EmbeddedResource"
_NOT_GENERATED = "+kubebuilder:object:generate=false"
_NO_NULLS = " (a key whose value is null is dropped)"
_AS_OBJECT = (free_form.OBJECT, go_types.RAW_EXTENSION)
_OBJECTS = (go_types.UNSTRUCTURED, go_types.RUNTIME_OBJECT)


def free_form_fixes(review: Review, group: list[FreeFormField]) -> list[Fix | None]:
    """A fix for each option that suits the fields, with the likeliest first."""
    first = group[0]
    written, field = first.written, first.written.field
    if first.holder is Holder.BEHAVIOUR or written.declaration.type_span is None:
        return []
    switch = _Switch(review, group)
    # Another type would break the methods that were written for this one.
    is_fixed = field.embedded if field else bool(written.owner.methods)
    is_unstructured = first.holder is Holder.UNSTRUCTURED
    fixes = [switch.mark_embedded()] if is_unstructured else []
    if first.holder is Holder.REDEFINED and first.leaf == go_types.UNSTRUCTURED:
        fixes = [switch.embed_unstructured()]
    if not is_fixed and first.leaf in _OBJECTS:
        fixes += [None if any(fixes) else switch.embedded_object(), switch.to(*_AS_OBJECT)]
    elif not is_fixed:
        # Not a map of JSON values: the server drops the keys of a map whose values are null.
        fixes += [switch.to(free_form.ANY_JSON, go_types.JSON)]
        fixes += [switch.to(*_AS_OBJECT), switch.embedded_object()]
        if switch.is_map:
            fixes += [switch.to(free_form.NUMBER_OR_STRING, go_types.INT_OR_STRING, switch.map)]
            fixes += [switch.keyed_list()]
    if first.holder is Holder.RAW_MESSAGE:
        fixes.append(switch.mark_schemaless())
    # No marker gives a type to what is inside a Schemaless field, so the server would store items
    # that Go cannot decode.
    return fixes if switch.is_wrapped and any(fixes) else [*fixes, switch.schemaless_map()]


class _Switch:
    def __init__(self, review: Review, group: list[FreeFormField]) -> None:
        self._review = review
        self._written = written = group[0].written
        self._group = group
        self._fields = [each.use for each in group]
        assert written.declaration.type_span
        text = review.text(written.declaration.type_span)
        parts = None if group[0].holder is Holder.WRAPPER else _SPELLING.fullmatch(text)
        self._around: str = parts["around"] if parts else ""
        self.map: str = (parts["map"] or "") if parts else ""
        # A map of interfaces is an object. A map of anything else is a map of objects.
        self.is_map = bool(self.map) and group[0].holder is Holder.INTERFACE
        if not self.is_map or group[0].leaf in _OBJECTS:
            self._around, self.map, self.is_map = self._around + self.map, "", False
        # Whether some field holds the map inside a list or another map.
        self.is_wrapped = any(each.layers != "{}" for each in group)
        self._layers = self._around.replace("*", "")
        self._nulls = _NO_NULLS if self._layers and not self._layers.endswith("[]") else ""

    def embedded_object(self) -> Fix | None:
        option, written, rewrite = free_form.EMBEDDED_OBJECT, self._written, self._cleared()
        raw = rewrite.name(go_types.RAW_EXTENSION, written)
        if self._layers == "[]" or (written.field and not self._layers):
            rewrite.add_markers(written, on_items(EMBED) if self._layers else EMBED)
            self._write(rewrite, raw)
        elif not self._layers:
            rewrite.add_markers(written, EMBED).define(written, _embedding(raw))
        else:
            # No marker reaches the values of a map, so they need a type of their own.
            name = self._new_name("Object")
            rewrite.declare(written, f"// {EMBED}\ntype {name} {_embedding(raw)}")
            self._write(rewrite, name)
        self._keep_object_markers(rewrite)
        return _offer(rewrite, option, f"{raw} with XEmbeddedResource{self._nulls}")

    def keyed_list(self) -> Fix | None:
        if self._layers:
            return None
        written, name = self._written, self._new_name("Entry")
        rewrite = self._cleared().remove_markers(self._object_markers())
        value = rewrite.name(go_types.JSON, written)
        rewrite.declare(written, free_form.ENTRY_TYPE.format(name=name, json=value))
        rewrite.add_markers(written, *free_form.KEYED)
        self._write(rewrite, f"[]{name}")
        return _offer(rewrite, free_form.KEYED_LIST, f"[]{name}")

    def schemaless_map(self) -> Fix | None:
        written = self._written
        is_embedded = written.field and written.field.embedded
        if not self.is_map or self.map != "map[string]" or is_embedded:
            return None
        rewrite = self._cleared()
        if written.field or self._around:
            name, methods = self._new_name("Data"), frozenset[str]()
            parts = [free_form.MAP_DECLARATION]
            self._write(rewrite, name, is_struct=False)
        else:
            name, methods, parts = written.owner.name, written.owner.methods, []
            if written.owner.alias:
                rewrite.define(written, "map[string]interface{}")
        parts += [] if "DeepCopy" in methods else [free_form.DEEP_COPY]
        parts += [] if "DeepCopyInto" in methods or not parts else [free_form.DEEP_COPY_INTO]
        if parts:
            needed = free_form.DEEP_COPY in parts
            copy = rewrite.name(go_types.DEEP_COPY_JSON, written) if needed else ""
            rewrite.declare(written, "\n".join(parts).format(name=name, copy=copy))
        for each in self._group:
            is_list = each.layers.startswith("[]")
            typed = [] if is_list else [TYPE_OBJECT]
            rewrite.add_markers(each.use, SCHEMALESS, *typed, KEEP_UNKNOWN)
            markers = self._review.markers(each.use) if is_list else []
            rewrite.remove_markers(filter(needs_a_type, markers))
        caveat = " (the server no longer checks that each is an object)" if self.is_wrapped else ""
        return _offer(rewrite, free_form.SCHEMALESS_MAP, name + caveat)

    def mark_embedded(self) -> Fix | None:
        if self._layers not in ("", "[]") or not (self._written.field or self._layers):
            return None
        markers = [on_items("+kubebuilder:validation:XPreserveUnknownFields"), on_items(EMBED)]
        rewrite = self._cleared()
        rewrite.add_markers(self._written, *(markers if self._layers else (KEEP_UNKNOWN, EMBED)))
        self._keep_object_markers(rewrite)
        return _offer(rewrite, free_form.EMBEDDED_OBJECT, "keep the type and add markers")

    def embed_unstructured(self) -> Fix | None:
        """`Object` is still a field of the type, so most code that uses it still compiles."""
        if self._written.owner.methods - {"DeepCopy", "DeepCopyInto"}:
            return None
        rewrite = self._cleared().add_markers(self._written, KEEP_UNKNOWN, EMBED)
        name = rewrite.name(go_types.UNSTRUCTURED, self._written)
        rewrite.define(self._written, _embedding(name))
        for method in self._written.owner.methods:
            rewrite.remove_method(self._written, method)
        return _offer(rewrite, free_form.EMBEDDED_OBJECT, f"a struct that embeds {name}")

    def mark_schemaless(self) -> Fix | None:
        if any(each.layers for each in self._group):
            return None
        rewrite = self._cleared()
        for field in self._fields:
            rewrite.add_markers(field, SCHEMALESS, KEEP_UNKNOWN)
            rewrite.remove_markers(filter(needs_a_type, self._review.markers(field)))
        return _offer(rewrite, free_form.ANY_JSON, "keep the type and add markers")

    def to(self, option: FreeFormOption, named: Named, inside: str = "") -> Fix | None:
        rewrite = self._cleared()
        spelling = inside + rewrite.name(named, self._written)
        self._write(rewrite, spelling, is_struct=not inside)
        if option is free_form.OBJECT or (self.is_map and not inside):
            self._keep_object_markers(rewrite)
        elif not inside:
            rewrite.remove_markers(self._object_markers())
        return _offer(
            rewrite, option, self._around + spelling + (_NO_NULLS if inside else self._nulls)
        )

    def _write(self, rewrite: Rewrite, core: str, *, is_struct: bool = True) -> None:
        written, text = self._written, self._around + core
        is_bare = is_struct and not self._around and not core.startswith("[]")
        if written.field is None:
            # Unlike a definition, an alias keeps the JSON methods.
            rewrite.define(written, text, alias=is_bare)
        else:
            # omitempty never leaves a struct out.
            is_optional = is_bare and "omitempty" in written.field.json_options
            rewrite.set_type(written, f"*{text}" if is_optional else text)

    def _cleared(self) -> Rewrite:
        """A rewrite that starts by removing the markers and the tag that the old type needed."""
        rewrite = Rewrite(self._review)
        for use in dict.fromkeys((self._written, *self._fields)):
            for comment in () if use.field else use.owner.markers:
                if comment.text == _IGNORED_ON_TYPES or (
                    comment.text == _NOT_GENERATED and not use.owner.methods
                ):
                    rewrite.remove_comment(comment.span)
            rewrite.remove_markers(filter(_is_workaround, self._review.markers(use)))
            if use.field and use.is_inline and not use.field.embedded:
                retag(rewrite, use.field, f"{camel_case(use.field.name)},omitempty")
        return rewrite

    def _object_markers(self, uses: Iterable[Use] = ()) -> list[Marker]:
        """The markers, such as MaxProperties, that need the data to be an object."""
        direct = [each.use for each in self._group if each.layers == ("{}" if self.map else "")]
        uses = uses or dict.fromkeys((*direct, *([] if self._layers else [self._written])))
        markers = (marker for use in uses for marker in self._review.markers(use))
        return [each for each in markers if "object" in each.definition.needs]

    def _keep_object_markers(self, rewrite: Rewrite) -> None:
        on_the_data = set(map(id, self._object_markers()))
        for each in self._group:
            if on_the_data & set(map(id, self._object_markers([each.use]))):
                rewrite.add_markers(each.use, TYPE_OBJECT)

    def _new_name(self, suffix: str) -> str:
        own = self._written.declaration.name
        name = f"{own[0].upper()}{own[1:]}{suffix}"
        while name in self._written.package.types:
            name = self._written.owner.name + name
        return name


def _is_workaround(marker: Marker) -> bool:
    definition = marker.definition
    return definition.keyword in (PRESERVE, EMBEDDED, "type") or f"+{definition.name}" == SCHEMALESS


def _embedding(name: str) -> str:
    return f'struct {{\n\t{name} `json:",inline"`\n}}'


def _offer(rewrite: Rewrite, option: FreeFormOption, how: str) -> Fix | None:
    return rewrite.fix(f"{option.title}: {how}", option.name)
