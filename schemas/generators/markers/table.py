"""Every marker that controller-gen's CRD generator knows."""

from dataclasses import dataclass, replace
from typing import Literal

from schemas import extensions
from schemas.generators.releases import GeneratorRelease

Target = Literal["package", "type", "field"]
# None for a flag, one kind for `+name=value`, or kinds by argument name for `+name:a=1,b=2`.
# A kind is string, int, number, bool, any or json; `[]` before it makes a list, and `?` after it
# makes it optional.
Arguments = str | dict[str, str] | None

VALIDATION = "kubebuilder:validation:"
ITEMS = f"{VALIDATION}items:"


@dataclass(frozen=True, slots=True, eq=False)
class Definition:
    """A marker that controller-gen knows: its name, targets, arguments and effect."""

    name: str
    targets: tuple[Target, ...]
    arguments: Arguments = None
    # The schema keyword that it sets, if it sets one.
    keyword: str | None = None
    # The schema types that it may be put on; any if empty.
    needs: tuple[str, ...] = ()
    # Markers are applied in this order, whatever their order in the source.
    priority: int = 10
    # The minor release of controller-gen that brought it, and the patch release of that.
    since: int = 0
    since_patch: int = 0


_PACKAGE: tuple[Target, ...] = ("package",)
_TYPE: tuple[Target, ...] = ("type",)
_FIELD: tuple[Target, ...] = ("field",)
_BOTH = _FIELD + _TYPE
_NUMERIC, _TEXT, _LIST, _OBJECT = ("integer", "number"), ("string",), ("array",), ("object",)
RULE = {
    "rule": "string",
    "message": "string?",
    "messageExpression": "string?",
    "reason": "string?",
    "fieldPath": "string?",
    "optionalOldSelf": "bool?",
}
# The arguments of a rule that older releases refuse, and the change that brought each.
LATER_ARGUMENTS = {
    "messageExpression": "rules-have-message-expressions",
    "reason": "rules-have-reasons-and-paths",
    "fieldPath": "rules-have-reasons-and-paths",
    "optionalOldSelf": "rules-have-optional-old-self",
}
_COLUMN = {
    "name": "string",
    "type": "string",
    "JSONPath": "string",
    "description": "string?",
    "format": "string?",
    "priority": "int?",
}
_RESOURCE = {
    "path": "string?",
    "singular": "string?",
    "shortName": "[]string?",
    "categories": "[]string?",
    "scope": "string?",
}
_SCALE = {"specpath": "string", "statuspath": "string", "selectorpath": "string?"}
_DOCS = {"url": "string", "description": "string?"}

# Each of these exists under both VALIDATION and ITEMS.
_VALIDATIONS = (
    Definition("Maximum", _BOTH, "number", "maximum", _NUMERIC),
    Definition("Minimum", _BOTH, "number", "minimum", _NUMERIC),
    Definition("MultipleOf", _BOTH, "number", "multipleOf", _NUMERIC),
    Definition("ExclusiveMaximum", _BOTH, "bool", "exclusiveMaximum", _NUMERIC),
    Definition("ExclusiveMinimum", _BOTH, "bool", "exclusiveMinimum", _NUMERIC),
    Definition("MaxLength", _BOTH, "int", "maxLength", _TEXT),
    Definition("MinLength", _BOTH, "int", "minLength", _TEXT),
    Definition("Pattern", _BOTH, "string", "pattern", _TEXT),
    Definition("MaxItems", _BOTH, "int", "maxItems", _LIST),
    Definition("MinItems", _BOTH, "int", "minItems", _LIST),
    Definition("UniqueItems", _BOTH, "bool", "uniqueItems", _LIST),
    Definition("MaxProperties", _BOTH, "int", "maxProperties", _OBJECT),
    Definition("MinProperties", _BOTH, "int", "minProperties", _OBJECT),
    Definition("Enum", _BOTH, "[]any", "enum"),
    Definition("Format", _BOTH, "string", "format"),
    Definition("Type", _BOTH, "string", "type", priority=9),
    Definition("XPreserveUnknownFields", _BOTH, None, extensions.PRESERVE),
    Definition("XEmbeddedResource", _BOTH, None, extensions.EMBEDDED),
    Definition("XIntOrString", _BOTH, None, extensions.INT_OR_STRING, priority=9),
    Definition("XValidation", _BOTH, RULE, extensions.RULES),
)

DEFINITIONS = (
    *(replace(each, name=VALIDATION + each.name) for each in _VALIDATIONS),
    *(replace(each, name=ITEMS + each.name, since=15) for each in _VALIDATIONS),
    Definition("groupName", _PACKAGE, "string?"),
    Definition("versionName", _PACKAGE, "string"),
    Definition("kubebuilder:skip", _PACKAGE),
    Definition(f"{VALIDATION}Optional", _FIELD + _PACKAGE),
    Definition(f"{VALIDATION}Required", _FIELD + _PACKAGE),
    Definition("optional", _FIELD),
    Definition("required", _FIELD, since=16),
    Definition("k8s:optional", _FIELD, since=20),
    Definition("k8s:required", _FIELD, since=20),
    Definition(f"{VALIDATION}Schemaless", _FIELD),
    Definition(f"{VALIDATION}EmbeddedResource", _FIELD, None, extensions.EMBEDDED),
    Definition(
        f"{VALIDATION}AtMostOneOf", _TYPE, "[]string", extensions.RULES, priority=11, since=19
    ),
    Definition(
        f"{VALIDATION}ExactlyOneOf", _TYPE, "[]string", extensions.RULES, priority=12, since=19
    ),
    Definition(
        f"{VALIDATION}AtLeastOneOf", _TYPE, "[]string", extensions.RULES, priority=13, since=20
    ),
    Definition("kubebuilder:pruning:PreserveUnknownFields", _BOTH, None, extensions.PRESERVE),
    Definition("nullable", _FIELD, None, "nullable"),
    Definition("default", _FIELD, "json", "default", priority=9, since=16),
    Definition("kubebuilder:default", _FIELD, "any", "default"),
    Definition("kubebuilder:example", _FIELD, "any", "example"),
    Definition("kubebuilder:title", _FIELD, "any", "title", since=18),
    Definition("kubebuilder:title", _TYPE, "any", "title", since=20),
    Definition("kubebuilder:externalDocs", _BOTH, _DOCS, "externalDocs", since=21),
    Definition("listType", _BOTH, "string", extensions.LIST_TYPE, _LIST, priority=9),
    Definition("listMapKey", _BOTH, "string", extensions.LIST_KEYS, _LIST),
    Definition("mapType", _BOTH, "string", extensions.MAP_TYPE, _OBJECT),
    Definition("structType", _BOTH, "string", extensions.MAP_TYPE, ("object", "")),
    Definition("k8s:enum", _BOTH, None, "enum", since=21),
    Definition("k8s:immutable", _FIELD, None, extensions.RULES, since=21),
    Definition("k8s:listType", _BOTH, "string", extensions.LIST_TYPE, _LIST, priority=9, since=22),
    Definition("k8s:listMapKey", _BOTH, "string", extensions.LIST_KEYS, _LIST, since=22),
    Definition("k8s:maxItems", _FIELD, "int", "maxItems", _LIST, since=23),
    Definition("k8s:minimum", _FIELD, "number", "minimum", _NUMERIC, since=23),
    Definition("k8s:maximum", _FIELD, "number", "maximum", _NUMERIC, since=23),
    Definition("kubebuilder:resource", _TYPE, _RESOURCE),
    Definition("kubebuilder:subresource:status", _TYPE),
    Definition("kubebuilder:subresource:scale", _TYPE, _SCALE),
    Definition("kubebuilder:printcolumn", _TYPE, _COLUMN),
    Definition(
        "kubebuilder:selectablefield", _TYPE, {"JSONPath": "string"}, since=16, since_patch=4
    ),
    Definition("kubebuilder:storageversion", _TYPE),
    Definition("kubebuilder:unservedversion", _TYPE),
    Definition("kubebuilder:skipversion", _TYPE),
    Definition("kubebuilder:deprecatedversion", _TYPE, {"warning": "string?"}),
    Definition("kubebuilder:metadata", _TYPE, {"annotations": "[]string?", "labels": "[]string?"}),
)
_BY_NAME = {(each.name, target): each for each in DEFINITIONS for target in each.targets}


def lookup(text: str, target: Target, release: GeneratorRelease | None = None) -> Definition | None:
    """The definition of the marker comment `text` on `target`, in `release` or else in any."""
    name, equals, _ = text[1:].partition("=")
    # In `+name:argument=value`, the last segment is not part of the name.
    for candidate in (name, name.rpartition(":")[0]) if equals else (name,):
        found = _BY_NAME.get((candidate, target))
        if found and (release is None or release.is_at_least(found.since, found.since_patch)):
            return found
    return None
