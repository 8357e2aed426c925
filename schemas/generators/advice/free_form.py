"""The options for holding free-form data, by what the author means."""

from typing import NamedTuple

from schemas.extensions import EMBEDDED, INT_OR_STRING, LIST_KEYS, LIST_TYPE, PRESERVE
from schemas.generators.advice.keywords import EMBED, KEEP_UNKNOWN, SCHEMALESS, TYPE_OBJECT
from schemas.json_types import JsonObject

ENTRY_TYPE = """\
type {name} struct {{
\tName string `json:"name"`
\t// +nullable
\tValue {json} `json:"value"`
}}
"""
MAP_DECLARATION = "type {name} map[string]interface{{}}\n"
DEEP_COPY = """\
func (in {name}) DeepCopy() {name} {{
\treturn {copy}(in)
}}
"""
DEEP_COPY_INTO = """\
func (in {name}) DeepCopyInto(out *{name}) {{
\t*out = in.DeepCopy()
}}
"""
KEYED = ("+listType=map", "+listMapKey=name")
_RAW_COST = "It is held as raw bytes, which are cheap to copy and are decoded on each use."
_NULLS_INSIDE = "A null inside it is kept. A null in place of the whole field is dropped."
_BY_KEY = "Server-side apply merges objects in it key by key, and replaces each list in it whole."


class FreeFormOption(NamedTuple):
    """One way to declare free-form data in Go, and what the server then does with the data."""

    name: str
    title: str
    # The field as it is written.
    go: str
    schema: JsonObject
    pruned: str
    nulls: str
    merges: str
    cost: str
    # The declarations that the field needs beside it, if any.
    declarations: str = ""


def _field(go_type: str, *markers: str) -> str:
    comments = "".join(f"// {marker}\n" for marker in markers)
    return f'{comments}Values {go_type} `json:"values,omitempty"`'


ANY_JSON = FreeFormOption(
    "any-json",
    "Any JSON value",
    _field("*apiextensionsv1.JSON"),
    {PRESERVE: True},
    pruned="Nothing is pruned, and a list, string, number or boolean is accepted too.",
    nulls=_NULLS_INSIDE,
    merges=_BY_KEY,
    cost=_RAW_COST,
)
OBJECT = FreeFormOption(
    "object",
    "An object with any fields",
    _field("*runtime.RawExtension"),
    {"type": "object", PRESERVE: True},
    pruned="Nothing is pruned, and anything but an object is refused.",
    nulls=_NULLS_INSIDE,
    merges=_BY_KEY,
    cost=_RAW_COST,
)
EMBEDDED_OBJECT = FreeFormOption(
    "embedded-object",
    "An embedded Kubernetes object",
    _field("*runtime.RawExtension", EMBED),
    {"type": "object", EMBEDDED: True, PRESERVE: True},
    pruned="Only unknown fields of its metadata are pruned, and it needs apiVersion and kind.",
    nulls="A null inside it is kept, except in its metadata. A null in place of the whole field is "
    "dropped.",
    merges="Server-side apply merges it key by key, and ignores the list keys of its own kind.",
    cost=_RAW_COST,
)
NUMBER_OR_STRING = FreeFormOption(
    "number-or-string",
    "Values that are whole numbers or strings",
    _field("map[string]intstr.IntOrString"),
    {
        "type": "object",
        "additionalProperties": {
            "anyOf": [{"type": "integer"}, {"type": "string"}],
            INT_OR_STRING: True,
        },
    },
    pruned="Nothing is pruned, and a boolean, fraction, list or object as a value is refused.",
    nulls="A key whose value is null is dropped.",
    merges="Server-side apply merges it key by key.",
    cost="It is decoded once into plain values, and its numbers must fit 32 bits.",
)
KEYED_LIST = FreeFormOption(
    "keyed-list",
    "A list of named values",
    _field("[]ValuesEntry", *KEYED),
    {
        "type": "array",
        "items": {
            "type": "object",
            "properties": {"name": {"type": "string"}, "value": {"nullable": True, PRESERVE: True}},
            "required": ["name", "value"],
        },
        LIST_TYPE: "map",
        LIST_KEYS: ["name"],
    },
    pruned="Any field of an entry other than name and value is pruned.",
    nulls="A value that is null is kept, and so is a null inside a value.",
    merges="Server-side apply merges entries by name, but a merge patch replaces the whole list.",
    cost="Manifests are longer, and each value is raw bytes that are decoded on each use.",
    declarations=ENTRY_TYPE.format(name="ValuesEntry", json="apiextensionsv1.JSON"),
)
SCHEMALESS_MAP = FreeFormOption(
    "schemaless-map",
    "A Go map with its own DeepCopy",
    _field("Values", SCHEMALESS, TYPE_OBJECT, KEEP_UNKNOWN),
    OBJECT.schema,
    pruned=f"{OBJECT.pruned} In a list or map of these, the server accepts any item, even one that "
    "Go cannot decode.",
    nulls=_NULLS_INSIDE,
    merges=_BY_KEY,
    cost="It is ready to use, but is decoded into maps on each informer update, and its DeepCopy "
    "panics on a value that JSON decoding does not make, such as an int.",
    declarations="\n".join((MAP_DECLARATION, DEEP_COPY, DEEP_COPY_INTO)).format(
        name="Values", copy="runtime.DeepCopyJSON"
    ),
)
FREE_FORM_OPTIONS = (
    ANY_JSON,
    OBJECT,
    EMBEDDED_OBJECT,
    NUMBER_OR_STRING,
    KEYED_LIST,
    SCHEMALESS_MAP,
)
