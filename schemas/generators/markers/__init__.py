"""The `+marker` comments: which exist, and how their arguments are read.

Upstream: sigs.k8s.io/controller-tools/pkg/markers (parse.go, collect.go) and crd/markers
"""

from schemas.generators.markers.reader import IgnoredMarker, Marker, MarkerReader
from schemas.generators.markers.table import DEFINITIONS, Definition, Target, lookup

__all__ = [
    "DEFINITIONS",
    "Definition",
    "IgnoredMarker",
    "Marker",
    "MarkerReader",
    "Target",
    "lookup",
]
