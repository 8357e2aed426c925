"""Go's types as controller-gen sees them: a name stays a reference until the markers are on."""

from schemas.generators import codes
from schemas.generators import declarations as decl
from schemas.generators.builder.known_types import (
    EMBEDDED_METADATA,
    KNOWN_TYPES,
    OBJECT_META,
    PROTOCOL,
    PROTOCOL_SCHEMA,
)
from schemas.generators.builder.raw_schema import PendingFinding, RawSchema
from schemas.generators.builder.type_schemas import SchemaGenerator, TypeUse
from schemas.generators.declarations import FieldDecl, Named, Package, TypeDecl, TypeExpr
from schemas.generators.library import names_in


class GoSchemas(SchemaGenerator):
    def of_name(self, named: Named) -> RawSchema:
        if named == OBJECT_META and self.options.embedded_metadata:
            return RawSchema().overlaid(EMBEDDED_METADATA)
        if named in KNOWN_TYPES:
            return RawSchema().overlaid(KNOWN_TYPES[named])
        if named == PROTOCOL and not self.release.has("protocol-has-no-default"):
            return RawSchema().overlaid(PROTOCOL_SCHEMA)
        return super().of_name(named)

    def of_declaration(self, package: Package, declaration: TypeDecl) -> RawSchema:
        """A type that marshals itself is described by its markers, without its doc comment."""
        named, use = Named(package.path, declaration.name), TypeUse(package, declaration)
        markers = self.markers.read(declaration.markers, "type")
        if self.library.has_method(named, "MarshalJSON") or _embeds_unseen(package, declaration):
            raw = self.with_markers(RawSchema(), markers, use)
            if "type" in raw.keywords:
                return raw
        elif self.release.has("text-marshalers-are-strings") and self.library.has_method(
            named, "MarshalText"
        ):
            raw = self.with_markers(RawSchema({"type": "string"}), markers, use)
            if raw.keywords.get("type") != "string":
                message = f"{use} has a MarshalText method, so its type must be string."
                self.report(raw, PendingFinding(codes.MARKER_MISAPPLIED, message, use.span), use)
            return raw
        raw = super().of_declaration(package, declaration)
        if package.origin == "bundled" and "MarshalText" in declaration.methods:
            # Before 0.17 such a type had its comment, whose text is not bundled.
            raw.keywords.setdefault("description", decl.UNKNOWN_DOC)
        is_pointer = isinstance(declaration.type, decl.Pointer)
        if is_pointer and not self.release.has("pointers-are-marked-once"):
            self.with_markers(raw, markers, use)
        return raw

    def of(self, expr: TypeExpr, use: TypeUse) -> RawSchema:
        if isinstance(expr, decl.Struct):
            reason = "controller-gen needs a struct to be a named type"
            return self.placeholder(codes.TYPE_UNSUPPORTED, expr, use, reason)
        raw = super().of(expr, use)
        if isinstance(expr, decl.MapOf):
            self._check_key(expr.key, raw, use)
        elif (
            isinstance(expr, decl.Basic) and "float" in expr.name and not self.options.allow_floats
        ):
            message = (
                f"{use} uses {expr.name}, which controller-gen refuses. Use a string, "
                "an integer or resource.Quantity, or allow floats."
            )
            self.report(raw, PendingFinding(codes.TYPE_FLOAT, message, use.span), use)
        return raw

    def is_serialised(self, field: FieldDecl, parent: RawSchema, use: TypeUse) -> bool:
        unexported = not field.embedded and not field.name[:1].isupper()
        if unexported and self.options.ignore_unexported_fields:
            return False
        if field.json_name is not None:
            return field.json_name != "-" or bool(field.json_options)
        if use.package.origin == "project":
            message = f"{use} has no json tag, so it is left out and controller-gen fails."
            problem = PendingFinding(codes.JSON_TAG_MISSING, message, field.span, below=field.name)
            self.report(parent, problem, use)
        elif not parent.is_placeholder:
            name = f"{use.package.path}.{use.owner.name}"
            message = f"{name} has fields with no json tag, so controller-gen fails on it."
            problem = PendingFinding(codes.JSON_TAG_MISSING, message, None, placeholder=name)
            self.report(parent, problem, use)
        return False

    def of_reference(self, expr: Named, use: TypeUse) -> RawSchema:
        if expr in KNOWN_TYPES:
            return RawSchema(reference=expr)
        declaration = self.library.declaration(expr)
        if declaration is None:
            return self._unresolved(expr, use)
        if expr.package != use.package.path:
            package = self.library.package(expr.package)
            if package and any(each.text == "+kubebuilder:skip" for each in package.markers):
                reason = "controller-gen cannot see it, as its package has +kubebuilder:skip"
                return self.placeholder(codes.TYPE_UNSUPPORTED, expr, use, reason)
            if declaration.alias and not self.release.has("aliases-are-types"):
                return self._imported_alias(expr, use)
            return self._reference(expr)
        if not declaration.alias:
            return self._local_reference(expr, use)
        # An alias in the same package is followed one step, and so loses its own markers.
        match target := self._alias_target(declaration):
            case decl.Basic():
                raw = self.of(target, use)
                if self.release.has("aliases-of-basic-types-keep-markers"):
                    raw.reference = expr
                return raw
            case Named() if target in KNOWN_TYPES or self.library.declaration(target):
                return self._local_reference(target, use)
            case Named() | decl.Interface():
                return self.of(target, use)
        reason = "controller-gen cannot follow an alias of an unnamed type; remove the `=`"
        return self.placeholder(codes.TYPE_UNSUPPORTED, expr, use, reason)

    def _imported_alias(self, expr: Named, use: TypeUse) -> RawSchema:
        target = self.library.unaliased(expr)
        if target is None:
            return self._reference(expr)
        if isinstance(target, Named):
            return self._reference(target)
        reason = f"controller-gen {self.release.version} crashes on another package's alias of it"
        return self.placeholder(codes.TYPE_UNSUPPORTED, target, use, reason)

    def _alias_target(self, alias: TypeDecl) -> TypeExpr:
        if self.release.has("aliases-are-followed-one-step"):
            return alias.type
        if self.release.has("aliases-are-types"):
            return self.library.underlying(alias.type) or alias.type
        return self.library.unaliased(alias.type) or alias.type

    def _unresolved(self, expr: Named, use: TypeUse) -> RawSchema:
        if expr.package == use.package.path:
            reason = "no file given declares it"
        elif self.library.package(expr.package):
            reason = "that package has no such type"
        elif "." not in expr.package.partition("/")[0]:
            # No module is downloaded by such a path: it is Go's own, a local one or a bare name.
            reason = "that package is in neither the files given nor the bundled table"
        else:
            reason = "that package was not found; add its files, or run `go mod download`"
        return self.placeholder(codes.TYPE_UNRESOLVED, expr, use, reason)

    def _reference(self, named: Named) -> RawSchema:
        raw = RawSchema(reference=named)
        if named not in KNOWN_TYPES and self.release.has("named-lists-and-maps-show-their-type"):
            match self.library.underlying(named):
                case decl.ListOf(_, False):
                    raw.keywords["type"] = "array"
                case decl.MapOf():
                    raw.keywords["type"] = "object"
        return raw

    def _local_reference(self, named: Named, use: TypeUse) -> RawSchema:
        raw = self._reference(named)
        if named in KNOWN_TYPES or not self.release.has("named-basic-types-show-their-type"):
            return raw
        if not isinstance(self.library.underlying(named), decl.Basic):
            return raw
        is_alias = self.library.unaliased(named) != named
        if is_alias and not self.release.has("named-lists-and-maps-show-their-type"):
            return raw
        # controller-gen looks for the name in this package, even if an alias led out of it.
        if not use.package.declares(named.name):
            message = (
                f"{use} uses an alias of {named.package}.{named.name} under another name, "
                "on which controller-gen crashes. Use that type directly."
            )
            return self.report(raw, PendingFinding(codes.TYPE_UNSUPPORTED, message, use.span), use)
        if use.field or named.name != use.owner.name:
            own = self.of_name(Named(use.package.path, named.name)).keywords
            raw.keywords |= {key: own[key] for key in ("type", "format") if key in own}
        return raw

    def _check_key(self, key: TypeExpr, raw: RawSchema, use: TypeUse) -> None:
        underlying = self.library.underlying(key)
        is_alias = isinstance(key, Named) and self.library.unaliased(key) != key
        is_alias = is_alias and self.release.has("aliases-are-types")
        if underlying is None and isinstance(key, Named):
            # The schema is the same for any key that is allowed, so it needs no placeholder.
            spelling = self.library.spelling(key, use.package.path)
            message = f"{use} has the key {spelling}, which was not found and must be a string."
            self.report(raw, PendingFinding(codes.KEY_UNRESOLVED, message, use.span), use)
        elif (underlying != decl.Basic("string") or is_alias) and not (
            self.release.has("text-marshalers-are-map-keys")
            and self.library.has_method(key, "MarshalText")
        ):
            spelling = self.library.spelling(key, use.package.path)
            fault = "an alias, which controller-gen does not follow" if is_alias else "not a string"
            message = f"{use} is a map whose key, {spelling}, is {fault}."
            self.report(raw, PendingFinding(codes.MAP_KEY, message, use.span), use)


def _embeds_unseen(package: Package, declaration: TypeDecl) -> bool:
    """controller-gen loads only the imports that a tagged field or a type's definition uses.

    To it, a struct that embeds a type from any other import has every method.
    """
    if package.origin != "project":
        return False
    untagged = [f.type for f in declaration.fields if f.embedded and f.json_name is None]
    unseen = {named.package for each in untagged for named in names_in(each)} - {package.path}
    for other in package.types.values() if unseen else ():
        expr = other.type
        if isinstance(expr, decl.Struct):
            expr = decl.Struct(tuple(field for field in expr.fields if field.json_name is not None))
        unseen -= {named.package for named in names_in(expr)}
    return bool(unseen)
