"""A kind: one version of a resource, with a pointer to its schema in the document that has it."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from schemas import limits
from schemas.documents import Pointer
from schemas.json_types import JsonObject, value_at
from schemas.structural.node import FlatNode, Node

Format = Literal["crd", "openapi", "json-schema", "named-schema"]

_VERSION = re.compile(r"v(\d{1,9})(?:(alpha|beta)(\d{1,9}))?")


@dataclass(frozen=True, eq=False)
class Kind:
    """One version of a kind, or one named schema of a document that has no kinds."""

    group: str
    version: str
    name: str
    format: Format
    document: JsonObject = field(repr=False)
    pointer: Pointer
    file: str = ""
    line: int | None = None
    scope: str | None = None
    plural: str = ""
    singular: str = ""
    short_names: tuple[str, ...] = ()
    served: bool = True
    storage: bool | None = None
    deprecated: bool = False
    deprecation_warning: str = ""
    # Whether the API server prunes unknown fields by this schema. Only a CRD tells.
    prunes: bool | None = None
    # A List or an API envelope such as DeleteOptions, which nobody writes a manifest for.
    auxiliary: bool = False

    @property
    def node(self) -> Node:
        """The root of its schema. A new one each time, so that a kind keeps no walked nodes."""
        return FlatNode(value_at(self.document, self.pointer), self.document)

    @property
    def key(self) -> tuple[str, str, str]:
        return self.group, self.version, self.name

    @property
    def most_fields(self) -> int:
        """How far the index follows the kind's references."""
        is_named = self.format == "named-schema"
        return limits.FIELDS_PER_NAMED_SCHEMA if is_named else limits.FIELDS_PER_KIND

    @property
    def api_version(self) -> str:
        return api_version(self.group, self.version)

    def is_named(self, group: str, name: str) -> bool:
        """Whether an object of this group and kind is one of these."""
        if self.format != "json-schema":
            return (self.group, self.name) == (group, name)
        # Its file's name may be all that is known: in lower case, with the group's first label.
        return self.name.lower() == name.lower() and self.group in (group, group.partition(".")[0])

    @cached_property
    def aliases(self) -> frozenset[str]:
        """Every name that kubectl takes for the kind, in lower case."""
        names = {self.name, self.plural, self.singular, *self.short_names} - {""}
        qualified = {f"{name}.{self.group}" for name in names if self.group}
        return frozenset(name.lower() for name in names | qualified)

    @property
    def sort_key(self) -> str:
        """Orders kinds by name and group, and versions as kubectl prefers them. It is stored."""
        found = _VERSION.fullmatch(self.version)
        order = f"3{self.version}"
        if found:
            stage = {None: 0, "beta": 1, "alpha": 2}[found[2]]
            order = f"{stage}{10**9 - 1 - int(found[1]):09}{10**9 - 1 - int(found[3] or 0):09}"
        return f"{self.name.lower()} {self.group} {int(not self.served)}{order}"


def api_version(group: str, version: str) -> str:
    """As a manifest writes it: `apps/v1`, or `v1` for the core group."""
    return f"{group}/{version}" if group else version
