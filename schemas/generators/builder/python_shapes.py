"""Python's types. A name is followed at once, so markers see its type and replace its keywords."""

from typing import Any

from schemas.generators import codes
from schemas.generators.builder.draft import PRESERVE, RULES, Draft, Problem
from schemas.generators.builder.shapes import Place, Shapes
from schemas.generators.declarations import Interface, Named, Package, Struct, TypeDecl


class PythonShapes(Shapes):
    def __init__(self, *shared: Any) -> None:
        super().__init__(*shared)
        self._drafts: dict[Named, Draft] = {}
        self._open: list[Named] = []

    def declared(self, package: Package, declaration: TypeDecl) -> Draft:
        self._open.append(Named(package.path, declaration.name))
        try:
            return super().declared(package, declaration)
        finally:
            self._open.pop()

    def interface(self, expr: Interface, place: Place) -> Draft:
        return Draft({PRESERVE: True})

    def named(self, expr: Named, place: Place) -> Draft:
        package = self.library.package(expr.package)
        if package is None or expr.name not in package.types:
            return self.unresolved(expr, place)
        if expr in self._open:
            return self._cut(expr, place)
        if expr not in self._drafts:
            self._drafts[expr] = self.declared(package, package.types[expr.name])
        return self._drafts[expr].copy()

    def struct(self, struct: Struct, place: Place) -> Draft:
        """Inlined fields are base classes, whose fields the class's own replace."""
        draft = super().struct(struct, place)
        own = draft.keywords
        for base in reversed(draft.parts):
            inherited = base.keywords
            required = set(inherited.get("required", ())) - own["properties"].keys()
            own["required"] = sorted(required.union(own["required"]))
            own["properties"] = inherited.get("properties", {}) | own["properties"]
            own[RULES] = [*inherited.get(RULES, ()), *own.get(RULES, ())]
            own |= {k: v for k, v in inherited.items() if k not in own and k != "description"}
            draft.notes += base.notes
        draft.parts = ()
        return draft

    def _cut(self, named: Named, place: Place) -> Draft:
        chain = " -> ".join(each.name for each in (*self._open[self._open.index(named) :], named))
        message = f"{named.name} holds itself ({chain}), so {place} is stored without validation."
        draft = Draft({PRESERVE: True})
        if isinstance(self.library.underlying(named), Struct):
            draft.keywords["type"] = "object"
        return self.note(draft, Problem(codes.RECURSION_CUT, message, place.span), place)
