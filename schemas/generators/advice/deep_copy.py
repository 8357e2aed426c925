"""Where controller-gen's object generator fails, or writes code that does not compile."""

import re
from collections.abc import Iterable

from schemas.findings import Fix
from schemas.generators.advice import codes, go_types
from schemas.generators.advice.review import Review
from schemas.generators.advice.rewrite import Rewrite
from schemas.generators.advice.uses import Use
from schemas.generators.declarations import (
    Basic,
    Interface,
    ListOf,
    MapOf,
    MarkerComment,
    Named,
    Package,
    Pointer,
    Struct,
    TypeDecl,
    TypeExpr,
    Unsupported,
)

_GENERATE = re.compile(r"\+(?:kubebuilder:object:generate|k8s:deepcopy-gen):?=(\w+)")
_ROOT = re.compile(r"\+kubebuilder:object:root:?=true")
_METHODS = {"DeepCopy", "DeepCopyInto"}
_STANDARD = ("time", "net", "net/http", "net/url", "math/big", "regexp")
_NOT_DATA = re.compile(r"(<-)?chan\b|func\b")


class DeepCopy:
    """Tells what the object generator cannot copy."""

    def __init__(self, review: Review) -> None:
        self._library = review.library
        # A package that the CRD does not need is not worth reading for this.
        self._packages = {package.path: package for package in review.library.loaded()}

    def fault(self, use: Use) -> str | None:
        """What the generator cannot copy in a field or in a type's definition."""
        owner = use.owner
        if owner.methods & _METHODS or not _is_generated(use.package, owner):
            return None
        if use.field:
            return self._uncopyable(use.field.type, set())
        if isinstance(owner.type, Struct):
            return None
        underlying = self._library.underlying(owner.type)
        if isinstance(underlying, Struct):
            # The fields are copied afresh: the methods of the type that they came from are lost.
            faults = (self._uncopyable(field.type, set()) for field in underlying.fields)
            return next(filter(None, faults), None)
        if self._holds_itself(Named(use.package.path, owner.name)):
            return "itself, with no struct in between"
        return self._uncopyable(underlying, set()) if underlying else None

    def _holds_itself(self, start: Named) -> bool:
        """Whether a map or a list holds itself, which the generator would unroll without end."""
        expr: TypeExpr | None = start
        seen: set[Named] = set()
        while True:
            match expr:
                case Pointer(inner) | ListOf(inner) | MapOf(_, inner):
                    expr = inner
                case Named() if expr not in seen:
                    seen.add(expr)
                    found = self._library.declaration(expr)
                    expr = found.type if found and not found.methods & _METHODS else None
                case _:
                    return expr == start

    def _uncopyable(self, expr: TypeExpr, seen: set[Named]) -> str | None:
        match expr:
            case Interface():
                return "an interface"
            case ListOf(_, True):
                return "an array"
            case Unsupported(spelling) if _NOT_DATA.match(spelling):
                return "a function" if spelling.startswith("func") else "a channel"
            case Pointer(inner) | ListOf(inner) | MapOf(_, inner):
                return self._uncopyable(inner, seen)
            case Named() if expr not in seen:
                return self._uncopyable_named(expr, seen | {expr})
        return None

    def _uncopyable_named(self, named: Named, seen: set[Named]) -> str | None:
        is_standard = named.package in _STANDARD
        package = (self._library.package if is_standard else self._packages.get)(named.package)
        declaration = package and package.find(named.name)
        if not package or not declaration or declaration.methods & _METHODS:
            return None
        if declaration.alias:
            return self._uncopyable(declaration.type, seen)
        underlying = self._library.underlying(named)
        is_project = package.origin == "project"
        if is_project and _is_generated(package, declaration):
            # It has a method of its own, or a finding of its own.
            is_opaque = isinstance(underlying, Interface | Unsupported)
            return self._uncopyable(underlying, seen) if underlying and is_opaque else None
        if not isinstance(underlying, Struct):
            # Another module's map or list may have a generated method, in a file that is not read.
            is_known = is_project or isinstance(underlying, Interface)
            return self._uncopyable(underlying, seen) if underlying and is_known else None
        if (is_project or is_standard) and not self._is_plain(underlying, seen):
            name = f"{package.name}.{named.name}" if is_standard else named.name
            return f"{name}, which has no DeepCopyInto method"
        return None

    def _is_plain(self, expr: TypeExpr | None, seen: set[Named]) -> bool:
        """Whether an assignment copies all of it. A type that was not found is taken to be."""
        if isinstance(expr, Named):
            return expr in seen or self._is_plain(self._library.underlying(expr), seen | {expr})
        if isinstance(expr, Struct):
            return all(self._is_plain(field.type, seen) for field in expr.fields)
        return expr is None or isinstance(expr, Basic)


def _is_generated(package: Package, declaration: TypeDecl) -> bool:
    """Whether the type gets a DeepCopy. The package's marker is assumed: it is seldom pasted."""
    if declaration.alias or not declaration.name[:1].isupper():
        return False
    if (own := _setting(declaration.markers)) is not None:
        return own
    is_root = any(_ROOT.match(marker.text) for marker in declaration.markers)
    return is_root or _setting(package.markers) is not False


def _setting(markers: Iterable[MarkerComment]) -> bool | None:
    found = [each for marker in markers if (each := _GENERATE.match(marker.text))]
    # The kubebuilder marker overrules the older one, for which any other word means no.
    found.sort(key=lambda each: each[0].startswith("+k8s:"))
    return found[0][1] in ("true", "package") if found else None


def check_deep_copy(review: Review) -> None:
    copying = DeepCopy(review)
    reached = [use for use in review.declarations if use.is_go]
    for use in (*reached, *_unreached(review)):
        if use not in review.reported_uses and (fault := copying.fault(use)):
            message = (
                f"Deep-copy generation (controller-gen object) fails on {use}: it holds {fault}."
            )
            fixes = [_as_slice(review, use), _left_out(review, use)]
            if not any(fixes):
                message += f" Change the type, or write DeepCopyInto for {use.owner.name}."
            review.report(codes.DEEP_COPY_FAILS, message, use.type_span, use.path, fixes)


def _unreached(review: Review) -> list[Use]:
    """The declarations that no kind holds, in packages that ask for deep copies of all types."""
    uses = []
    for package in review.packages:
        asks = any(each.text == "+kubebuilder:object:generate=true" for each in package.markers)
        for name, owner in package.types.items() if asks and package.language == "go" else ():
            if Named(package.path, name) not in review.types:
                fields = owner.type.fields if isinstance(owner.type, Struct) else (None,)
                uses += [Use(package, owner, field) for field in fields]
    return uses


def _as_slice(review: Review, use: Use) -> Fix | None:
    expr, span = use.declaration.type, use.declaration.type_span
    if not (span and isinstance(expr, ListOf) and expr.fixed and expr.item != Basic("byte")):
        return None
    length, _, item = review.text(span)[1:].partition("]")
    rewrite = Rewrite(review).set_type(use, f"[]{item}")
    if length.isdecimal() and use.schema is not None:
        bounds = (f"+kubebuilder:validation:{side}Items={length}" for side in ("Min", "Max"))
        rewrite.add_markers(
            use, *(b for b in bounds if not review.marked(use, b.partition("=")[0]))
        )
    return rewrite.fix(f"Use the slice []{item}")


def _left_out(review: Review, use: Use) -> Fix | None:
    if use.position is None and _setting(use.owner.markers) is None:
        rewrite = Rewrite(review)
        rewrite.add_markers(Use(use.package, use.owner), "+kubebuilder:object:generate=false")
        return rewrite.fix(f"Generate no DeepCopy for {use.owner.name}, which no kind holds")
    if use.field and use.field.type in (go_types.TIME, Pointer(go_types.TIME)):
        return None if use.field.embedded else as_meta_time(review, use)
    return None


def as_meta_time(review: Review, use: Use) -> Fix | None:
    assert use.declaration.type_span
    rewrite = Rewrite(review)
    name = rewrite.name(go_types.META_TIME, use)
    text = re.sub(r"[\w.]+$", name, review.text(use.declaration.type_span))
    return rewrite.set_type(use, text).fix(f"Use {name}")
