"""What `+marker` comments ask of a value, so that a default can be checked against them too."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from schemas.generators.declarations import MarkerComment
from schemas.generators.markers import MarkerReader, Target
from schemas.generators.markers.table import ITEMS
from schemas.generators.python.shapes import Shape
from schemas.generators.releases import DEFAULT_RELEASE, Release


def with_marked_limits(shape: Shape, comments: Sequence[MarkerComment], target: Target) -> Shape:
    """The builder applies the markers, and reports on them. This only notes their keywords."""
    if not comments:
        return shape
    own = dict(shape.marked)
    of_items: dict[str, Any] = {}
    for name, found in MarkerReader(Release.named(DEFAULT_RELEASE)).read(comments, target).items():
        definition, value, _ = found[-1]
        # The values of k8s:enum are Go constants, which no Python type has.
        if definition.keyword and name != "k8s:enum":
            keywords = of_items if name.startswith(ITEMS) else own
            keywords[definition.keyword] = True if definition.arguments is None else value
    element = shape.element and replace(shape.element, marked=shape.element.marked | of_items)
    return replace(shape, marked=own, element=element if of_items else shape.element)
