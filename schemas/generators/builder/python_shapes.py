"""Python's types. A name is followed at once, so markers see its type and replace its keywords.

The reader has already cut cycles and merged base classes.
"""

from schemas.extensions import PRESERVE
from schemas.generators.builder.draft import Draft
from schemas.generators.builder.shapes import Place, Shapes
from schemas.generators.declarations import Interface, Named


class PythonShapes(Shapes):
    def interface(self, expr: Interface, place: Place) -> Draft:
        return Draft({PRESERVE: True})

    def named(self, expr: Named, place: Place) -> Draft:
        if self.library.declaration(expr) is None:
            return self.unresolved(expr, place)
        return self.draft(expr).copy()
