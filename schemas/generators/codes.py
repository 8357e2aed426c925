"""What reading source and building a CRD can report."""

from collections.abc import Iterable

from schemas.findings import Code, Finding, Fix
from schemas.generators.declarations import Span

GO_SYNTAX = Code("go-syntax", "error", "The file is not valid Go, so no CRD is made.", gap="unread")
WRONG_LANGUAGE = Code(
    "wrong-language",
    "error",
    "Python was read as Go, or Go as Python, because of the file's name or the language chosen.",
    gap="unread",
)
FILE_LEFT_OUT = Code(
    "file-left-out",
    "info",
    "A preview reads the files of one language: those with its extension, and those with none "
    "or with .txt that hold its declarations.",
    gap="skipped",
)
NO_KINDS = Code(
    "no-kinds",
    "error",
    "The source has no root type, and no type to make one around, so there is no CRD to make.",
)
NOT_A_KIND = Code(
    "not-a-kind",
    "warning",
    "controller-gen makes a CRD only for a struct that itself embeds both metav1.TypeMeta and "
    "metav1.ObjectMeta, whatever its markers say, and passes over any other in silence.",
    gap="skipped",
)
DECLARED_TWICE = Code(
    "declared-twice",
    "error",
    "A package declares a type twice, or two packages declare one version of a kind.",
)
ASSUMED_ROOT = Code(
    "assumed-root",
    "info",
    "The source has no root type, so one was made around each type that nothing else holds. "
    "FooSpec or Foo is the spec of the kind Foo, and FooStatus, if present, is its status.",
)
TYPE_LEFT_OUT = Code(
    "type-left-out",
    "info",
    "No kind holds the type, so it is in no CRD and its faults are not reported. Give a kind a "
    "field of that type, or preview it alone.",
    gap="skipped",
)
ASSUMED_GROUP = Code(
    "assumed-group",
    "info",
    "The API group did not come from a +groupName marker, which controller-gen needs.",
)
ASSUMED_IMPORT = Code(
    "assumed-import",
    "info",
    "A package is used without an import, or without a go.mod to find it by, and was guessed.",
)
BUNDLED_TYPES = Code(
    "bundled-types",
    "info",
    "Kubernetes' own Go types came from the bundled table, as their source was not found. "
    "Another release has other fields.",
)
DESCRIPTION_MISSING = Code(
    "description-missing",
    "info",
    "The text of a built-in type's comment is not in Kubernetes' OpenAPI definitions, from which "
    "the bundled table takes descriptions. A preview in a module whose dependencies are "
    "downloaded has it.",
    gap="unchecked",
)
TYPE_UNRESOLVED = Code(
    "type-unresolved",
    "error",
    "The declaration of a type was not found. A placeholder stands for its schema.",
    gap="unjudged",
)
TYPE_INTERFACE = Code(
    "type-interface",
    "error",
    "controller-gen makes no schema for an interface type, interface{} and any included.",
)
TYPE_FLOAT = Code(
    "type-float",
    "error",
    "controller-gen refuses floats unless it is run with crd:allowDangerousTypes=true.",
)
TYPE_UNSUPPORTED = Code(
    "type-unsupported", "error", "No schema can be made for this type. A placeholder stands for it."
)
TYPE_CONFLICT = Code(
    "type-conflict",
    "error",
    "A field and its type, or two inlined fields of one name, give different schema types.",
)
KEY_UNRESOLVED = Code(
    "map-key-unresolved",
    "warning",
    "The type of a map's key was not found, and was taken to be a string.",
    gap="unchecked",
)
MAP_KEY = Code(
    "map-key-not-string",
    "error",
    "JSON object keys are strings, and controller-gen refuses a map with any other key.",
)
JSON_TAG_MISSING = Code(
    "json-tag-missing",
    "error",
    "controller-gen needs a json tag on every field, embedded and unexported ones included.",
)
MARKER_SYNTAX = Code(
    "marker-syntax",
    "error",
    "A marker's arguments cannot be read. controller-gen then makes no CRD from the package.",
)
MARKER_MISAPPLIED = Code(
    "marker-misapplied",
    "error",
    "A marker does not suit the type that it is on, or has a value that is not allowed.",
)
VERSIONS_INVALID = Code(
    "versions-invalid",
    "error",
    "A CRD needs a storage version and at least one version that is served.",
)
OUTPUT_VARIES = Code(
    "output-varies",
    "warning",
    "controller-gen applies these markers in random order, so its output differs between runs.",
)
RECURSION_CUT = Code(
    "recursion-cut",
    "warning",
    "A CRD cannot describe a model that holds itself, so the inner one is kept unchecked.",
)
PATCH_INVALID = Code(
    "crd-patch-invalid", "error", "A patch must be a JSON patch (a list) or a merge patch (a map)."
)
PATCH_FAILED = Code("crd-patch-failed", "error", "The patch applies to none of the CRDs.")
PATCH_NAMED = Code(
    "crd-patch-applied",
    "info",
    "The kind names a patch with +crd-explorer:patch, and the preview applies it. controller-gen "
    "ignores that marker, so a build must apply the patch afterwards, as kustomize can.",
)
PATCH_MISSING = Code(
    "crd-patch-missing",
    "warning",
    "The kind names a patch with +crd-explorer:patch that is not in the same folder, or whose name "
    "does not end in .patch.yaml. Give the file too, or remove the marker.",
    gap="unchecked",
)
PROJECT_SETTING = Code(
    "project-setting",
    "info",
    "controller-gen's release or one of its options was taken from the project's Makefile, go.mod "
    "or committed CRDs. An option that you give wins.",
)
PROJECT_SETTING_UNKNOWN = Code(
    "project-setting-not-followed",
    "warning",
    "The Makefile is read and never run, so an argument that it computes is not known. That, or "
    "an option that a preview lacks, may make the project's CRDs differ from these.",
    gap="unchecked",
)
GENERATOR_UNSUPPORTED = Code(
    "controller-gen-unsupported",
    "warning",
    "The project uses a release of controller-gen that is not followed, so the nearest was. Name "
    "a release with --controller-gen to write or check files with it.",
    gap="unchecked",
)
CRD_STALE = Code(
    "crd-stale",
    "error",
    "A committed CRD differs from what the source generates. Generate it again.",
)
CRD_FILE_MISSING = Code(
    "crd-file-missing",
    "error",
    "The source generates a CRD that is in none of the committed files.",
)
CRD_FILE_EXTRA = Code(
    "crd-file-extra",
    "error",
    "The source does not generate a CRD that is among the committed files. controller-gen leaves "
    "the file of a kind that was renamed or removed.",
)
CRD_NOT_COMPARED = Code(
    "crd-not-compared",
    "warning",
    "Whether a committed CRD, or a part of it, is stale cannot be told: the source gives only a "
    "draft, the part comes from Kubernetes' own Go types and their source is absent, or the "
    "project's build edits the file afterwards.",
    gap="unjudged",
)


def at(
    code: Code, message: str, span: Span | None, path: str | None = None, fixes: Iterable[Fix] = ()
) -> Finding:
    """A finding at the start of `span`."""
    file, line, column = span[:3] if span else (None, None, None)
    return code.at(message, file=file, line=line, column=column, path=path, fixes=fixes)
