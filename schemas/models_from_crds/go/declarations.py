"""The Go declaration of each named type, and how the schema that it gives must still change."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from schemas.extensions import INT_OR_STRING
from schemas.generators.builder.assumed_roots import STANDARD_FIELDS
from schemas.generators.builder.known_types import (
    EXTENSIONS,
    KNOWN_TYPES,
    MACHINERY,
    META,
    QUANTITY,
)
from schemas.generators.declarations import Named
from schemas.json_types import JsonObject, mapping, number, sequence, text
from schemas.models_from_crds import patches
from schemas.models_from_crds.go.comments import comment, indented
from schemas.models_from_crds.kubernetes_types import Imports, go_type
from schemas.models_from_crds.markers import Marked, MarkerWriter, Target
from schemas.models_from_crds.patches import Change, below
from schemas.models_from_crds.plan import NamedType, Package, Place, element_place
from schemas.models_from_crds.shapes import Shape, Use
from schemas.models_from_crds.words import claim, plainest_first, spellings

OTHER_FIELDS = "OtherFields"

_TIME, _METADATA = Named(META, "Time"), Named(META, "ObjectMeta")
_INT_OR_STRING = Named(f"{MACHINERY}/util/intstr", "IntOrString")
_JSON = Named(f"{EXTENSIONS}/v1", "JSON")
_FREE_FORM = {
    "metadata": _METADATA,
    "free-object": Named(f"{MACHINERY}/runtime", "RawExtension"),
    "any": _JSON,
}
_BASIC = {"string": "string", "enum": "string", "integer": "int", "boolean": "bool"}
_SCHEMALESS = "+kubebuilder:validation:Schemaless"
# encoding/json ignores a tag whose name has any other character.
_TAG_PUNCTUATION = frozenset("!#$%&()*+-./:;<=>?@[]^_{|}~ ")
_METHODS = ("DeepCopy", "DeepCopyInto", "DeepCopyObject", "MarshalJSON", "UnmarshalJSON")
# A field of one of these names would hide what makes a kind a client.Object.
_OF_KIND = re.compile(r"(Type|Object)Meta|GroupVersionKind|[GS]et[A-Z].*")


class _Type(NamedTuple):
    """A Go type as written, and what controller-gen makes of it."""

    spelling: str
    keywords: JsonObject
    # Those that its markers see. Of a type with a name they see none.
    seen: JsonObject
    description: str | None = ""
    markers: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()


@dataclass
class Declaration:
    """A named type in Go."""

    # The type that it is defined as. Empty for a struct.
    underlying: str = ""
    # A struct's lines, and its fields' types by their names.
    body: list[str] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    markers: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    # If it has `OTHER_FIELDS`, the JSON names that are not among those.
    own_keys: list[str] | None = None


class Declarations:
    """Declares the types of one package."""

    def __init__(self, package: Package, markers: MarkerWriter, imported: Imports) -> None:
        self._package = package
        self._markers = markers
        self._imported = imported
        self._kinds = {model.type for model in package.models}
        self._declared: dict[NamedType, Declaration] = {}
        # Import paths, by the names that types are written with.
        self.imports = {"metav1": META, "runtime": f"{MACHINERY}/runtime"}

    def of(self, named: NamedType) -> Declaration:
        if named not in self._declared:
            shape = named.shape
            if shape.form == "struct":
                declaration = self._struct(shape, named in self._kinds)
                given: JsonObject = {"type": "object"}
                # On a type with MarshalJSON, a marker sees nothing, and a Type would be all.
                seen: JsonObject = given if declaration.own_keys is None else {"type": ""}
                base = _Type("", given, seen)
            else:
                base = self._unnamed(shape, "type")
                declaration = Declaration(base.spelling)
            markers, changes = self._marked(base, shape.keywords, "type")
            declaration.markers = markers
            declaration.changes += changes
            self._declared[named] = declaration
        return self._declared[named]

    def _struct(self, shape: Shape, is_kind: bool) -> Declaration:
        struct = Declaration()
        names = _field_names([name for name in shape.fields if _fits_tag(name)], is_kind)
        for name, use in shape.fields.items():
            if name not in names:
                schema = mapping(shape.written["properties"])[name]
                struct.changes.append(Change("add", ("properties", name), schema))
                continue
            spelling, markers, changes = self._used(use, "field")
            is_required = name in shape.required
            # Kubebuilder's spec and status are values.
            is_value = is_kind and name in ("spec", "status") and use.shape.form == "struct"
            if _needs_pointer(spelling, use, is_required or is_value):
                spelling = f"*{spelling}"
            options = ",omitempty,omitzero" if is_value else ",omitempty"
            if is_required:
                options = "," * (name == "-")
            elif use.shape.element and use.keywords.get("default"):
                # An empty list that was left out would get the default.
                options = ",omitzero"
            struct.body += [
                "",
                *comment(use.description).lines,
                *(f"// {each}" for each in ("+required" if is_required else "+optional", *markers)),
                f'{names[name]} {spelling} `json:"{name}{options}"`',
            ]
            struct.fields[names[name]] = spelling
            struct.changes += below(("properties", name), changes)
        required = {*shape.required} & {*names, *["metadata"] * is_kind}
        if shape.is_open or len(names) < len(shape.fields):
            struct.own_keys = sorted([*names, *(STANDARD_FIELDS if is_kind else ())])
            spelling = struct.fields[OTHER_FIELDS] = f"map[string]{self._known(_JSON).spelling}"
            about = f"// {OTHER_FIELDS} holds what the API server stores beside the fields above."
            struct.body += ["", about, f'{OTHER_FIELDS} {spelling} `json:"-"`']
        if is_kind:
            struct.body[:0] = _standard_fields("metadata" in required)
        elif shape.fields and not names:
            struct.changes.insert(0, Change("add", ("properties",), {}))
        struct.body = indented(struct.body[1:])
        struct.changes += patches.of_fields(shape, required, is_kind or bool(shape.undeclared))
        return struct

    def _used(self, use: Use, place: Place) -> tuple[str, list[str], list[Change]]:
        """A use's type, the markers that go above its field, and its changes."""
        shape = use.shape
        if (copy := self._package.imports.get(shape)) and (found := self._imported.of(shape, copy)):
            spelling = self._qualified(go_type(copy))
            base = _Type(spelling, found.keywords, {}, found.description, (), found.changes)
        elif named := self._package.by_use.get((use, place)):
            # A type with a MarshalJSON method loses its comment.
            given = "" if shape.form == "number" else comment(named.description or "").given
            base = _Type(named.name, shape.keywords, {}, given, (), (*self.of(named).changes,))
        else:
            base = self._unnamed(shape, place)
        markers, changes = self._marked(base, shape.keywords | use.keywords, place)
        has_comment = place == "field" and use.description
        given = comment(use.description).given if has_comment else base.description
        return base.spelling, markers, changes + patches.redescribed(given, use.description)

    def _unnamed(self, shape: Shape, place: Place | Target) -> _Type:
        form, keywords = shape.form, shape.keywords
        given: JsonObject = {"type": keywords.get("type")}
        if shape.element:
            inner = element_place(shape, place in ("field", "type"))
            spelling, markers, changes = self._used(shape.element, inner)
            spelling = ("[]" if form == "list" else "map[string]") + spelling
            changes = below((shape.element_keyword,), changes)
            seen = given | {shape.element_keyword: True}
            return _Type(spelling, given, seen, "", (*markers,), (*changes,))
        if form in _FREE_FORM:
            return self._known(_FREE_FORM[form])
        if form == "number":
            # controller-gen refuses a float that it looks at, unless it is given an option.
            return _Type("float64", {}, {}, markers=(_SCHEMALESS,) * (place == "field"))
        if form == "int-or-string":
            is_quantity = keywords.get("pattern") == KNOWN_TYPES[QUANTITY]["pattern"]
            known = self._known(QUANTITY if is_quantity else _INT_OR_STRING)
            if place == "field" and "anyOf" not in keywords:
                return _Type(known.spelling, {}, {}, markers=(_SCHEMALESS,))
            return known
        spelling, written_as = _BASIC[form], (form, keywords.get("format"))
        if place != "type" and keywords == KNOWN_TYPES[_TIME]:
            return self._known(_TIME)
        if written_as in (("integer", "int32"), ("integer", "int64")):
            spelling, given["format"] = text(keywords["format"]), keywords["format"]
        elif written_as == ("string", "byte") and place != "type":
            spelling, given["format"] = "[]byte", "byte"
        return _Type(spelling, given, given)

    def _known(self, named: Named) -> _Type:
        return _Type(self._qualified(named), KNOWN_TYPES[named], {})

    def _qualified(self, named: Named) -> str:
        *_, group, last = named.package.split("/")
        alias = group + last if re.fullmatch(r"v\d.*", last) else last
        self.imports[alias] = named.package
        return f"{alias}.{named.name}"

    def _marked(
        self, base: _Type, wanted: JsonObject, place: Place | Target
    ) -> tuple[list[str], list[Change]]:
        rest = patches.differing(base.keywords, wanted)
        marked = Marked([], rest)
        if place != "inside":
            marked = self._markers.write(rest, place, base.seen)
            # Some markers need a type, which controller-gen does not look up. So say it again.
            unseen = {x: base.keywords[x] for x in ("type", INT_OR_STRING) if x in base.keywords}
            if marked.unsaid and not base.seen and not unseen.keys() & rest.keys():
                again = self._markers.write(unseen | rest, place, base.seen)
                marked = again if len(again.unsaid) < len(marked.unsaid) else marked
        changes = [*base.changes, *patches.corrections(base.keywords, wanted, marked.unsaid)]
        # A field's own markers come before those of its items.
        is_own = base.markers == (_SCHEMALESS,)
        markers = [*base.markers, *marked.lines] if is_own else [*marked.lines, *base.markers]
        return markers, changes


def _standard_fields(is_metadata_required: bool) -> list[str]:
    tag = "metadata" if is_metadata_required else "metadata,omitempty,omitzero"
    return [
        "",
        'metav1.TypeMeta `json:",inline"`',
        "",
        "// +required" if is_metadata_required else "// +optional",
        f'metav1.ObjectMeta `json:"{tag}"`',
    ]


def _fits_tag(name: str) -> bool:
    return bool(name) and all(x.isalpha() or x.isdecimal() or x in _TAG_PUNCTUATION for x in name)


def _field_names(properties: list[str], is_kind: bool) -> dict[str, str]:
    def exported(name: str) -> str:
        name = name if name[:1].isalpha() else f"Field{name}"
        return (
            f"{name}Field" if name in _METHODS or (is_kind and _OF_KIND.fullmatch(name)) else name
        )

    taken = {OTHER_FIELDS}
    return {
        name: claim((exported("".join(words)) for words in spellings(name)), taken)
        for name in plainest_first(properties)
    }


def _needs_pointer(spelling: str, use: Use, is_value: bool) -> bool:
    """Whether a value that is absent or null must be told from Go's zero value."""
    if spelling.startswith(("[]", "map[")):
        return False
    if is_value:
        return bool(use.keywords.get("nullable"))
    keywords = use.shape.keywords
    if use.shape.form == "enum":
        return "" in sequence(keywords["enum"])
    return not (spelling == "string" and number(keywords.get("minLength")))
