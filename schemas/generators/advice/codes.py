"""What advice can report. An error is a CRD that controller-gen makes and the server refuses."""

from schemas.findings import Code

DEEP_COPY_FAILS = Code(
    "deep-copy-fails",
    "warning",
    "controller-gen's object generator cannot copy this type, so `make generate` fails or writes "
    "code that does not compile.",
)
RAW_MESSAGE = Code(
    "raw-message-is-base64",
    "warning",
    "controller-gen takes json.RawMessage for bytes. The schema is a base64 string, and the server "
    "refuses the JSON that the field is meant to hold.",
)
CONTENT_PRUNED = Code(
    "content-pruned",
    "warning",
    "The schema is an object with no fields that does not preserve unknown ones, so the server "
    "stores every value as {}.",
)
NOT_EMBEDDED = Code(
    "object-not-embedded",
    "info",
    "An Unstructured is kept, but not marked as an embedded resource. The server accepts one with "
    "no kind, which Go then cannot decode.",
)
JSON_METHODS_LOST = Code(
    "json-methods-lost",
    "warning",
    "A type defined from another has its schema but not its JSON methods, so Go reads and writes "
    "something other than what the schema describes.",
)
INLINE_MISMATCH = Code(
    "inline-loses-data",
    "warning",
    "controller-gen inlines any field tagged inline or with no name. encoding/json inlines only an "
    "embedded struct with no name, so the two disagree on where the data is.",
)
NOT_SERIALISED = Code(
    "field-not-serialised",
    "warning",
    "The field is in the schema, but encoding/json skips it: it is unexported, or shares its name.",
)
TAG_MISSPELT = Code(
    "json-tag-misspelt",
    "warning",
    "An option of a json tag counts only after a comma, in lower case and with no blank. Without "
    "omitempty a field is required, and without inline it is an object of its own.",
)
QUOTED_VALUE = Code(
    "json-string-option",
    "warning",
    "With the string option, encoding/json puts a number or a boolean in quotes. controller-gen "
    "ignores the option, so the server and the controller refuse each other's values.",
)
SNAKE_CASE = Code(
    "json-name-snake-case",
    "info",
    "Kubernetes APIs name fields in camelCase, and the server prunes a key spelt any other way "
    "than the schema's.",
)
METADATA_PRUNED = Code(
    "nested-metadata-pruned",
    "warning",
    "A nested ObjectMeta becomes an object with no fields, so its labels and annotations are "
    "pruned, unless controller-gen runs with crd:generateEmbeddedObjectMeta=true.",
)
RECURSIVE_TYPE = Code(
    "recursive-type",
    "error",
    "controller-gen cuts a type that holds itself with an empty schema and reports nothing. The "
    "server refuses the CRD.",
)
MARKER_UNKNOWN = Code(
    "marker-unknown",
    "warning",
    "controller-gen ignores a marker that it does not know, and reports nothing. It is only a "
    "note where the marker that was meant would change nothing.",
)
MARKER_IGNORED = Code(
    "marker-ignored", "warning", "The marker exists, but has no effect where it stands."
)
MARKER_OVERRIDDEN = Code(
    "marker-overridden", "warning", "Another marker on the same declaration undoes this one."
)
PATCH_MARKER = Code(
    "patch-marker-ignored",
    "warning",
    "A CRD cannot carry a patch strategy or merge key. Only list and map types say how a custom "
    "resource merges.",
)
UNIQUE_ITEMS = Code(
    "unique-items-refused",
    "error",
    "The server refuses uniqueItems in a CRD. A list of type set or map has no duplicates.",
)
LIST_KEY = Code(
    "list-key-refused",
    "error",
    "A map list needs keys. Each must be a scalar field of the items that is required or has a "
    "default, or the server refuses the CRD.",
)
SET_ITEMS = Code(
    "set-items-refused",
    "error",
    "The items of a set must be scalars or atomic, or the server refuses the CRD.",
)
ENUM_OVERRIDDEN = Code(
    "enum-overridden", "warning", "A field and its type each have an enum, and only one is kept."
)
DEFAULT_REFUSED = Code(
    "default-refused",
    "error",
    "The server refuses a CRD with a default that does not fit the field's own schema.",
)
SCHEMA_REFUSED = Code(
    "schema-refused", "error", "The markers make a schema that the server does not allow in a CRD."
)
KIND_REFUSED = Code(
    "kind-refused",
    "error",
    "The server refuses the CRD for its group, names, scope, versions, columns or subresources.",
)
FIXES_WITHHELD = Code(
    "fixes-withheld",
    "info",
    "Preparing every fix would slow the preview, so some findings come without theirs.",
)
