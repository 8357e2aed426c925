"""Go's types as controller-gen sees them: a name stays a reference until the markers are on."""

from schemas.generators import codes
from schemas.generators.builder.draft import Draft, Problem
from schemas.generators.builder.known import EMBEDDED_METADATA, KNOWN, OBJECT_META
from schemas.generators.builder.shapes import Place, Shapes
from schemas.generators.declarations import (
    Basic,
    Interface,
    ListOf,
    MapOf,
    Named,
    Package,
    Pointer,
    Struct,
    TypeDecl,
    TypeExpr,
)
from schemas.generators.library import names_in


class GoShapes(Shapes):
    def draft(self, named: Named) -> Draft:
        if named == OBJECT_META and self.options.embedded_metadata:
            return Draft().overlaid(EMBEDDED_METADATA)
        return Draft().overlaid(KNOWN[named]) if named in KNOWN else super().draft(named)

    def declared(self, package: Package, declaration: TypeDecl) -> Draft:
        """A type that marshals itself is described by its markers, without its doc comment."""
        named, place = Named(package.path, declaration.name), Place(package, declaration)
        markers = self.markers.read(declaration.markers, "type")
        if self.library.has_method(named, "MarshalJSON") or _embeds_unseen(package, declaration):
            draft = self.mark(Draft(), markers, place)
            if "type" in draft.keywords:
                return draft
        elif self.library.has_method(named, "MarshalText"):
            draft = self.mark(Draft({"type": "string"}), markers, place)
            if draft.keywords.get("type") != "string":
                message = f"{place} has a MarshalText method, so its type must be string."
                self.note(draft, Problem(codes.MARKER_MISAPPLIED, message, place.span), place)
            return draft
        draft = super().declared(package, declaration)
        if isinstance(declaration.type, Pointer) and not self.release.has(
            "pointers-are-marked-once"
        ):
            self.mark(draft, markers, place)
        return draft

    def of(self, expr: TypeExpr, place: Place) -> Draft:
        if isinstance(expr, Struct):
            reason = "controller-gen needs a struct to be a named type"
            return self.refuse(codes.TYPE_UNSUPPORTED, expr, place, reason)
        draft = super().of(expr, place)
        if isinstance(expr, MapOf):
            self._check_key(expr.key, draft, place)
        elif isinstance(expr, Basic) and "float" in expr.name and not self.options.allow_floats:
            message = (
                f"{place} uses {expr.name}, which controller-gen refuses. Use a string, "
                "an integer or resource.Quantity, or allow floats."
            )
            self.note(draft, Problem(codes.TYPE_FLOAT, message, place.span), place)
        return draft

    def interface(self, expr: Interface, place: Place) -> Draft:
        reason = "controller-gen makes no schema for an interface"
        return self.refuse(codes.TYPE_INTERFACE, expr, place, reason)

    def named(self, expr: Named, place: Place) -> Draft:
        if expr in KNOWN:
            return Draft(reference=expr)
        declaration = self.library.declaration(expr)
        if declaration is None:
            return self.unresolved(expr, place)
        if expr.package != place.package.path:
            if self._is_skipped(expr.package):
                reason = "controller-gen cannot see it, as its package has +kubebuilder:skip"
                return self.refuse(codes.TYPE_UNSUPPORTED, expr, place, reason)
            return self._reference(expr)
        if not declaration.alias:
            return self._local_reference(expr, place)
        # An alias in the same package is followed one step, and so loses its own markers.
        match target := declaration.type:
            case Basic():
                draft = self.of(target, place)
                draft.reference = expr
                return draft
            case Named() if target in KNOWN or self.library.declaration(target):
                return self._local_reference(target, place)
            case Named() | Interface():
                return self.of(target, place)
        reason = "controller-gen cannot follow an alias of an unnamed type; remove the `=`"
        return self.refuse(codes.TYPE_UNSUPPORTED, expr, place, reason)

    def _reference(self, named: Named) -> Draft:
        draft = Draft(reference=named)
        if named not in KNOWN and self.release.has("named-lists-and-maps-show-their-type"):
            match self.library.underlying(named):
                case ListOf(_, False):
                    draft.keywords["type"] = "array"
                case MapOf():
                    draft.keywords["type"] = "object"
        return draft

    def _local_reference(self, named: Named, place: Place) -> Draft:
        draft = self._reference(named)
        if named in KNOWN or not self.release.has("named-basic-types-show-their-type"):
            return draft
        if not isinstance(self.library.underlying(named), Basic):
            return draft
        is_alias = self.library.unaliased(named) != named
        if is_alias and not self.release.has("named-lists-and-maps-show-their-type"):
            return draft
        # controller-gen looks for the name in this package, even if an alias led out of it.
        if not place.package.declares(named.name):
            message = (
                f"{place} uses an alias of {named.package}.{named.name} under another name, "
                "on which controller-gen crashes. Use that type directly."
            )
            return self.note(draft, Problem(codes.TYPE_UNSUPPORTED, message, place.span), place)
        if place.field or named.name != place.owner.name:
            own = self.draft(Named(place.package.path, named.name)).keywords
            draft.keywords |= {key: own[key] for key in ("type", "format") if key in own}
        return draft

    def _is_skipped(self, path: str) -> bool:
        package = self.library.package(path)
        return bool(package and any(each.text == "+kubebuilder:skip" for each in package.markers))

    def _check_key(self, key: TypeExpr, draft: Draft, place: Place) -> None:
        underlying = self.library.underlying(key)
        is_alias = isinstance(key, Named) and self.library.unaliased(key) != key
        if underlying is None and isinstance(key, Named):
            # The schema is the same for any key that is allowed, so it needs no placeholder.
            spelling = self.library.spelling(key, place.package.path)
            message = f"{place} has the key {spelling}, which was not found and must be a string."
            self.note(draft, Problem(codes.KEY_UNRESOLVED, message, place.span), place)
        elif (underlying != Basic("string") or is_alias) and not (
            self.release.has("text-marshalers-are-map-keys")
            and self.library.has_method(key, "MarshalText")
        ):
            spelling = self.library.spelling(key, place.package.path)
            fault = "an alias, which controller-gen does not follow" if is_alias else "not a string"
            message = f"{place} is a map whose key, {spelling}, is {fault}."
            self.note(draft, Problem(codes.MAP_KEY, message, place.span), place)


def _embeds_unseen(package: Package, declaration: TypeDecl) -> bool:
    """controller-gen loads only the imports that a tagged field or a type's definition uses.

    To it, a struct that embeds a type from any other import has every method.
    """
    if package.origin != "project" or not isinstance(declaration.type, Struct):
        return False
    untagged = [f.type for f in declaration.type.fields if f.embedded and f.json_name is None]
    unseen = {named.package for each in untagged for named in names_in(each)} - {package.path}
    for other in package.types.values() if unseen else ():
        expr = other.type
        if isinstance(expr, Struct):
            expr = Struct(tuple(field for field in expr.fields if field.json_name is not None))
        unseen -= {named.package for named in names_in(expr)}
    return bool(unseen)
