"""Findings about Python models."""

from schemas.findings import Code

SYNTAX_ERROR = Code("python-syntax-error", "error", "The file is not valid Python.", gap="unread")
UNKNOWN_TYPE = Code(
    "python-unknown-type",
    "warning",
    "The type or base class is not in the given files or, for the command, in the project or its "
    "virtual environment. Or it is only known when the code runs. The schema keeps whatever is "
    "stored there, and checks none of it.",
    gap="unjudged",
)
UNSUPPORTED_TYPE = Code(
    "python-unsupported-type", "error", "Values of this type cannot be written as JSON."
)
UNKNOWN_NAME = Code(
    "python-unknown-name",
    "error",
    "A field's serialised name is only known when the code runs. The schema shows the attribute's "
    "name, and the server prunes the field if the real name differs.",
    gap="unjudged",
)
DUPLICATE_NAME = Code(
    "python-duplicate-name", "error", "Two fields of a class are serialised under one name."
)
NEEDS_RUNNING = Code(
    "python-needs-running",
    "warning",
    "Something that may change the schema is only known when the code runs, so it is left out.",
    gap="unchecked",
)
COMPUTED_DEFAULT = Code(
    "python-computed-default",
    "info",
    "The default is only known when the code runs. The field is optional, and the server does not "
    "fill it in.",
    gap="unchecked",
)
INVALID_DEFAULT = Code(
    "python-invalid-default",
    "warning",
    "The default does not fit the field's own schema. The server refuses a CRD with such a "
    "default, so it is left out.",
)
NONE_IS_DEFAULTED = Code(
    "python-none-is-defaulted",
    "info",
    "The field allows None but has another default. The server replaces a null or absent value "
    "with the default, so None cannot be stored.",
)
CONSTRAINT_DROPPED = Code(
    "python-constraint-dropped",
    "warning",
    "A CRD cannot carry this constraint or schema keyword, so the server does not enforce it.",
)
CONSTRAINT_DIFFERS = Code(
    "python-constraint-differs",
    "info",
    "The CRD has the nearest constraint to the library's. On the values that the message names, "
    "the server and the library disagree.",
)
UNKNOWN_ARGUMENT = Code(
    "python-unknown-argument",
    "warning",
    "pydantic's Field takes any keyword, and enforces only those that it knows.",
)
VALIDATOR_NOT_ENFORCED = Code(
    "python-validator-not-enforced",
    "info",
    "A validator written in Python runs only in the program. The server stores objects that it "
    "would refuse, unless a marker or CEL rule says the same.",
)
LOOSE_UNION = Code(
    "python-loose-union",
    "warning",
    "A structural schema has one type for each field, or int-or-string. Any other mixture is "
    "kept as it is and not checked.",
)
MERGED_UNION = Code(
    "python-merged-union",
    "info",
    "A union of models becomes one object with the fields of them all, since a structural schema "
    "cannot declare fields inside a choice.",
)
SNAKE_CASE = Code(
    "python-snake-case",
    "info",
    "Kubernetes APIs name fields in camelCase. The server prunes a camelCase key where the schema "
    "has a snake_case one.",
)
ONE_WAY_ALIAS = Code(
    "python-one-way-alias",
    "warning",
    "The model writes a field under a name that it does not read, so it loses the value when it "
    "loads a stored object.",
)
MASKED_SECRET = Code(
    "python-masked-secret",
    "warning",
    "pydantic writes a secret as asterisks, which replace the stored value when the object is "
    "written back.",
)
MISPLACED_MARKER = Code(
    "python-misplaced-marker",
    "warning",
    "A marker counts only on a line of its own, above a class, an alias or a field.",
)
KUBERNETES_TYPE = Code(
    "python-kubernetes-type",
    "info",
    "A type of the kubernetes client, lightkube or cloudcoil was given Kubernetes' own schema, "
    "whichever release of the library is installed.",
)
LIBRARY_REFUSED = Code(
    "python-library-schema-refused",
    "warning",
    "For this type, the library that makes the CRD fails, or writes a schema that the server "
    "refuses. The preview shows a schema that would be accepted, and so differs from the "
    "library's.",
)
ASSUMED_SETTING = Code(
    "python-assumed-setting",
    "info",
    "A part of a CRD's names comes from the program's settings, and their default was taken.",
)
MODEL_WITHOUT_CRD = Code(
    "model-without-crd",
    "info",
    "The project's CRDs are written by hand, and none of them is this class's. If it models one, "
    "say which with --model-kind, or under [kinds] in crd-explorer.toml.",
    gap="skipped",
)
KIND_WITHOUT_MODEL = Code(
    "python-kind-without-model",
    "info",
    "The program handles or defines a kind, and no class was found to model it, so it has no CRD "
    "here. If one does, say which with --model-kind, or under [kinds] in crd-explorer.toml.",
    gap="skipped",
)
CLASS_NOT_FOUND = Code(
    "python-class-not-found",
    "warning",
    "--model-kind, or [kinds] in crd-explorer.toml, names a class that the files do not have.",
)
