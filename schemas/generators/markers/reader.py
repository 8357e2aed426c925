"""Marker comments to markers, with a record of those that fail or do nothing."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from schemas.findings import Finding
from schemas.generators import codes
from schemas.generators.declarations import FieldDecl, MarkerComment, Package, TypeDecl
from schemas.generators.markers.arguments import read_arguments
from schemas.generators.markers.table import Definition, Target, lookup
from schemas.generators.markers.tokens import BadSyntax
from schemas.generators.releases import GeneratorRelease
from schemas.json_types import JsonValue


class Marker(NamedTuple):
    """A marker comment, with its definition and its parsed value."""

    definition: Definition
    # Of the kind that `definition.arguments` names, which the grammar has checked.
    value: Any
    comment: MarkerComment


# By name, in the order that each name first appears.
Markers = dict[str, list[Marker]]


class IgnoredMarker(NamedTuple):
    """A marker that the CRD generator does not know on its target. Other tools may know it."""

    comment: MarkerComment
    target: Target
    package: Package
    type: TypeDecl | None = None
    field: FieldDecl | None = None


class MarkerReader:
    """Parses marker comments as one release does, and keeps their syntax errors."""

    def __init__(self, release: GeneratorRelease) -> None:
        self._release = release
        self._values: dict[tuple[str, Target], JsonValue] = {}
        self.errors: dict[MarkerComment, Finding] = {}

    def read(self, comments: Iterable[MarkerComment], target: Target) -> Markers:
        markers: Markers = {}
        for comment in comments:
            definition = lookup(comment.text, target, self._release)
            if definition is None:
                continue
            key = comment.text, target
            try:
                if key not in self._values:
                    self._values[key] = read_arguments(comment.text, definition, self._release)
            except BadSyntax as error:
                message = f"+{definition.name} cannot be read: {error}."
                self.errors[comment] = codes.at(codes.MARKER_SYNTAX, message, comment.span)
            else:
                marker = Marker(definition, self._values[key], comment)
                markers.setdefault(definition.name, []).append(marker)
        return markers

    def survey(self, package: Package) -> list[IgnoredMarker]:
        """Reads every marker of a package, used or not, as controller-gen does."""
        places: list[tuple[Iterable[MarkerComment], Target, TypeDecl | None, FieldDecl | None]]
        places = [(package.markers, "package", None, None)]
        for declared in package.types.values():
            places.append((declared.markers, "type", declared, None))
            places += [(each.markers, "field", declared, each) for each in declared.fields]
        ignored = []
        for comments, target, owner, field in places:
            self.read(comments, target)
            ignored += [
                IgnoredMarker(comment, target, package, owner, field)
                for comment in comments
                if lookup(comment.text, target, self._release) is None
            ]
        return ignored
