"""The `+marker` comments: which exist, and how their arguments are read."""

from schemas.generators.markers.reader import IgnoredMarker, Marker, MarkerReader, Markers
from schemas.generators.markers.table import DEFINITIONS, Definition, Target, lookup

__all__ = [
    "DEFINITIONS",
    "Definition",
    "IgnoredMarker",
    "Marker",
    "MarkerReader",
    "Markers",
    "Target",
    "lookup",
]
