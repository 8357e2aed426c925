"""Nodes of OpenAPI documents and JSON Schemas, which only describe what a server does."""

from schemas.apiserver.object_meta import read_time
from schemas.caching.patterns import lazy_pattern
from schemas.extensions import RULES
from schemas.formats.quantities import is_quantity
from schemas.formats.table import Checker
from schemas.json_types import JsonObject, JsonValue, mapping
from schemas.structural.lazy import lazy
from schemas.structural.node import FlatNode, Node

_UNCHECKED = (
    "contains",
    "dependencies",
    "dependentRequired",
    "dependentSchemas",
    "if",
    "patternProperties",
    "prefixItems",
    "propertyNames",
)
# These may declare fields, out of sight of the stages that prune.
_DECLARING = frozenset(
    ("dependencies", "dependentSchemas", "if", "patternProperties", "unevaluatedProperties")
)
# Types that read their own JSON. Each release and each converter publishes them differently.
_OWN_JSON: dict[str, JsonObject] = {
    "IntOrString": {"type": ["integer", "string"], "format": "int32"},
    "Quantity": {"type": ["number", "string"], "format": "quantity"},
    "RawExtension": {},
    "JSON": {},
}


def as_go_reads(type_name: str, keywords: JsonObject) -> JsonObject:
    """A definition's keywords, corrected where its Go type reads its own JSON."""
    if type_name not in _OWN_JSON:
        return keywords
    return {"description": keywords.get("description", "")} | _OWN_JSON[type_name]


class PublishedNode(Node):
    """A node of a published schema, which leaves it to be inferred what is pruned."""

    def __init__(
        self, written: object, document: JsonValue, name: str = "", runs_rules: bool = False
    ) -> None:
        """`name` is the definition's, for one that is reached through no reference."""
        super().__init__(written, document)
        self._name, self._runs_rules = name, runs_rules

    def _new(self, written: object, name: str = "") -> Node:
        return type(self)(written, self.document, name, self._runs_rules)

    @property
    def resolved(self) -> Node:
        return self._new(super().resolved.written, self.definition) if self.ref else self

    @lazy
    def type_name(self) -> str:
        """The full name of the definition that this node is or refers to. Empty without one."""
        return self.definition or self._name

    @lazy
    def short_type_name(self) -> str:
        return self.type_name.rpartition(".")[2]

    @property
    def _is_go_type(self) -> bool:
        return self.type_name.startswith("io.k8s.apimachinery.")

    @lazy
    def keywords(self) -> JsonObject:
        keywords = super().keywords
        return as_go_reads(self.short_type_name, keywords) if self._is_go_type else keywords

    @lazy
    def all_keywords(self) -> JsonObject:
        """With those of allOf, anyOf and oneOf merged in."""
        return FlatNode(self.written, self.document).keywords

    @lazy
    def unchecked(self) -> tuple[str, ...]:  # type: ignore[override]
        known = _UNCHECKED if self._runs_rules else (*_UNCHECKED, RULES)
        return (*filter(self.keywords.get, known), *("$ref",) * self.dangling)

    @lazy
    def properties(self) -> dict[str, Node]:
        """Less any that is `false`, as converters put beside a field that is named properties."""
        declared = mapping(self.keywords.get("properties"))
        return {name: self.read(each) for name, each in declared.items() if each is not False}

    @lazy
    def values(self) -> Node | None:
        return super().values if self.is_map else None

    @property
    def _is_open(self) -> bool:
        return self.keywords.get("additionalProperties") in (True, {})

    @lazy
    def preserves(self) -> bool:
        # An object with no properties is how RawExtension and its like are published.
        holds = mapping(self.all_keywords.get("properties")) or mapping(self.keywords.get("items"))
        is_bare = not (holds or super().is_map)
        may_declare = not _DECLARING.isdisjoint(self.all_keywords)
        return super().preserves or self._is_open or is_bare or may_declare

    @lazy
    def is_map(self) -> bool:
        has_patterns = "patternProperties" in self.keywords
        return super().is_map and not (self._is_open or super().closed or has_patterns)

    @lazy
    def closed(self) -> bool:
        return super().closed and "patternProperties" not in self.keywords

    def keeps(self, name: str) -> bool:
        get = self.all_keywords.get
        return name in mapping(get("properties")) or bool(get("additionalProperties"))


_BASE64 = lazy_pattern(r"(?:[A-Za-z0-9+/]{2,}={0,2})?")


def _is_base64(text: str) -> bool:
    text = text.replace("\n", "").replace("\r", "")
    return len(text) % 4 == 0 and _BASE64.fullmatch(text) is not None


_GO_FORMATS: dict[str, Checker] = {
    "byte": _is_base64,
    "date-time": lambda text: read_time(text) is not None,
    "quantity": is_quantity,
}

# The server lets many a required field go missing. Of a CRD's, it lets only these.
_CRD_TYPES = tuple(f"CustomResourceDefinition{each}" for each in ("", "Names", "Spec", "Version"))
_CRD_FLAGS = ("served", "storage")


class BuiltinNode(PublishedNode):
    """A node of a built-in kind. Go reads null as a zero value, and sets defaults in code."""

    _is_go_type = takes_null = True
    default = None
    list_type = ""

    @lazy
    def checker(self) -> Checker | None:
        return _GO_FORMATS.get(self.format)

    @lazy
    def enum(self) -> list[JsonValue]:
        return [*listed, ""] if (listed := super().enum) else []

    @lazy
    def minimum(self) -> float | None:
        return -(2**31) if self.format == "int32" else super().minimum

    @lazy
    def maximum(self) -> float | None:
        return 2**31 - 1 if self.format == "int32" else super().maximum

    @lazy
    def required(self) -> list[str]:
        is_of_crd = self.short_type_name in _CRD_TYPES
        return [name for name in super().required if is_of_crd and name not in _CRD_FLAGS]

    @lazy
    def loosely_required(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(name for name in super().required if name not in self.required)
