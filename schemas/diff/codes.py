"""The codes of changes and of a comparison's findings. A breaking change is an error."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

from schemas.findings import Code, Severity

Category = Literal["api", "fields", "pruning", "validation", "defaults", "merge", "notation"]


@dataclass(frozen=True, slots=True)
class ChangeCode(Code):
    """A kind of change, with its category and its consequence."""

    category: Category
    # The consequence, as a clause that follows "so".
    effect: str

    @property
    def breaking(self) -> bool:
        return self.severity == "error"


def _code(severity: Severity, name: str, category: Category, what: str, effect: str) -> ChangeCode:
    return ChangeCode(name, severity, f"{what}, so {effect}.", category, effect)


_breaking, _harmless = partial(_code, "error"), partial(_code, "info")
_STILL_VALID = "every object that was valid still is"

CRD_REFUSED = _breaking(
    "new-crd-refused",
    "api",
    "The API server refuses the new CRD",
    "it cannot be installed, and the upgrade fails",
)
KIND_ADDED = _harmless("kind-added", "api", "A kind is new", "no existing object is affected")
KIND_REMOVED = _breaking(
    "kind-removed", "api", "A kind is gone", "its manifests and clients are refused"
)
GROUP_CHANGED = _breaking(
    "group-changed",
    "api",
    "A kind moves to another API group",
    "every manifest needs a new apiVersion, and stored objects do not move with it",
)
SCOPE_CHANGED = _breaking(
    "scope-changed",
    "api",
    "A kind moves between Namespaced and Cluster",
    "the CRD must be deleted, with its objects, and created again",
)
PLURAL_CHANGED = _breaking(
    "plural-changed",
    "api",
    "A kind's plural changes",
    "it is another resource, without the stored objects, URLs and RBAC rules of the old one",
)
NAME_REMOVED = _breaking(
    "name-removed",
    "api",
    "A singular name, short name, category or list kind is gone",
    "scripts and clients that use the name stop finding the objects",
)
VERSION_ADDED = _harmless(
    "version-added", "api", "A version is newly served", "clients may start to use it"
)
VERSION_REMOVED = _breaking(
    "version-removed",
    "api",
    "A version that was served or stored, or that status.storedVersions lists, is gone",
    "its manifests and clients are refused, and objects stored in it must be migrated first",
)
VERSION_UNSERVED = _breaking(
    "version-unserved",
    "api",
    "A version is no longer served",
    "its manifests and clients are refused",
)
VERSION_RETIRED = _harmless(
    "version-retired",
    "api",
    "A version that was neither served nor the storage version is gone",
    "no client is affected, but the server refuses the CRD while status.storedVersions lists it",
)
VERSION_DEPRECATED = _harmless(
    "version-deprecated", "api", "A version is newly deprecated", "its clients get a warning"
)
STORAGE_CHANGED = _harmless(
    "storage-changed",
    "api",
    "The storage version changes",
    "objects move to it as they are written, and must all be rewritten before the old one goes",
)
STORAGE_PRUNES = _breaking(
    "storage-prunes",
    "pruning",
    "A field is missing from the version that objects are now stored in, and no webhook converts",
    "its values are lost, with no warning, at each object's next write",
)
WEBHOOK_ADDED = _harmless(
    "conversion-webhook-added",
    "api",
    "A webhook now converts between versions",
    "it must be running whenever another version than the stored one is used",
)
WEBHOOK_REMOVED = _breaking(
    "conversion-webhook-removed",
    "api",
    "No webhook converts between versions any more",
    "clients of other versions than the stored one get objects with only apiVersion changed",
)
SUBRESOURCE_ADDED = _harmless(
    "subresource-added",
    "api",
    "The scale subresource is new",
    "autoscalers can use it, and the old schema stored no value that it refuses",
)
SCALE_RESTRICTS = _breaking(
    "scale-restricts",
    "api",
    "The scale subresource newly reads a field whose schema allows values that scale refuses",
    "objects with a null there, or a count that is negative or past 32 bits, are refused",
)
SUBRESOURCE_CHANGED = _breaking(
    "subresource-changed",
    "api",
    "The status subresource is new, or scale reads other fields or ones of the wrong type",
    "what controllers and autoscalers write today is ignored, refused or put elsewhere",
)
SUBRESOURCE_REMOVED = _breaking(
    "subresource-removed", "api", "A subresource is gone", "clients that use it get a 404"
)
SELECTOR_REMOVED = _breaking(
    "selectable-field-removed",
    "api",
    "A field is no longer selectable",
    "lists and watches with that field selector are refused",
)
LISTING_CHANGED = _harmless(
    "listing-changed",
    "api",
    "Printer columns change, or a name or a selectable field is new",
    "only the way in which objects are listed changes",
)

FIELD_ADDED = _harmless("field-added", "fields", "A field is new and need not be set", _STILL_VALID)
FIELD_REMOVED = _breaking(
    "field-removed",
    "fields",
    "A field is gone, with all that is below it",
    "stored values are pruned, and manifests that set it lose it or are refused",
)
FIELD_DECLARED = _breaking(
    "field-declared",
    "fields",
    "A field that was kept as unknown is now declared",
    "whatever users already keep under that name must fit it, or is refused or pruned",
)
FIELD_UNDECLARED = _harmless(
    "field-undeclared",
    "fields",
    "A field is no longer declared, where unknown fields are kept",
    "its values are still stored, unchecked",
)
REFERENCE_UNRESOLVED = _breaking(
    "reference-unresolved",
    "fields",
    "A field's $ref changed, and names something outside the document",
    "we cannot tell what changed, and count it as breaking",
)

PRUNING_ENABLED = _breaking(
    "pruning-enabled",
    "pruning",
    "A CRD that kept unknown fields everywhere, as v1beta1 did by default, now prunes",
    "whatever the old schema did not declare is now pruned, or checked if the new one declares it",
)
PRUNING_DISABLED = _harmless(
    "pruning-disabled", "pruning", "A CRD no longer prunes", "unknown fields are stored"
)
PRESERVE_REMOVED = _breaking(
    "preserve-removed",
    "pruning",
    "An object no longer keeps the fields that it does not declare",
    "free-form data is pruned from stored objects and from manifests",
)
PRESERVE_ADDED = _harmless(
    "preserve-added",
    "pruning",
    "An object now keeps fields that it does not declare",
    "nothing is lost, but a misspelt field is stored with no warning",
)
UNKNOWN_REFUSED = _breaking(
    "unknown-fields-refused",
    "validation",
    "An object gains additionalProperties: false",
    "objects that have another field are refused",
)
EMBEDDED_ADDED = _breaking(
    "embedded-resource-added",
    "pruning",
    "An object becomes an embedded resource",
    "values without apiVersion and kind are refused, and unknown metadata is pruned",
)
EMBEDDED_REMOVED = _breaking(
    "embedded-resource-removed",
    "pruning",
    "An object is no longer an embedded resource",
    "its apiVersion, kind and metadata are pruned as far as the schema does not declare them",
)

TYPE_CHANGED = _breaking(
    "type-changed",
    "validation",
    "A field no longer accepts one of its old types",
    "values of the old type are refused",
)
TYPE_WIDENED = _harmless(
    "type-widened",
    "validation",
    "A field accepts more types",
    "old values stay valid, though typed clients must learn to read the new ones",
)
REQUIRED_ADDED = _breaking(
    "required-added",
    "validation",
    "A field is newly required, and no default fills it in",
    "objects that leave it out are refused",
)
REQUIRED_DEFAULTED = _harmless(
    "required-with-default",
    "validation",
    "A field is newly required and has a default",
    "the server fills it in before it validates",
)
REQUIRED_REMOVED = _harmless(
    "required-removed",
    "validation",
    "A field becomes optional",
    "old objects stay valid, though readers can no longer count on it",
)
NULLABLE_REMOVED = _breaking(
    "nullable-removed",
    "validation",
    "A field no longer accepts null",
    "a null is dropped, replaced by the default or refused",
)
ENUM_NARROWED = _breaking(
    "enum-narrowed",
    "validation",
    "An enum is new or loses values",
    "objects with a value that it does not list are refused",
)
ENUM_WIDENED = _harmless(
    "enum-widened",
    "validation",
    "An enum gains values or is gone",
    "old objects stay valid, though readers may meet values that they do not know",
)
BOUND_TIGHTENED = _breaking(
    "bound-tightened",
    "validation",
    "A limit on a number, a length or a count is new or tighter",
    "objects outside the new limit are refused",
)
PATTERN_ADDED = _breaking(
    "pattern-added", "validation", "A pattern is new", "strings that do not match are refused"
)
PATTERN_CHANGED = _breaking(
    "pattern-changed",
    "validation",
    "A pattern changes",
    "strings that matched may be refused: we cannot tell, and count it as breaking",
)
FORMAT_TIGHTENED = _breaking(
    "format-tightened",
    "validation",
    "A format is new or narrower",
    "values that do not have the format are refused",
)
ALTERNATIVES_CHANGED = _breaking(
    "alternatives-changed",
    "validation",
    "A condition under allOf, anyOf, oneOf, not or a similar keyword is new or different",
    "objects may be refused: we cannot show that they all pass, and count it as breaking",
)
CHECK_RELAXED = _harmless(
    "check-relaxed",
    "validation",
    "A limit, pattern, format or other check is looser, gone, or changed to no effect",
    _STILL_VALID,
)
RULE_ADDED = _breaking(
    "rule-added",
    "validation",
    "A CEL rule is new",
    "validation tightens, and objects or updates that break the rule are refused",
)
RULE_CHANGED = _breaking(
    "rule-changed",
    "validation",
    "A CEL rule changes",
    "validation may tighten: we cannot show that all old objects pass, and count it as breaking",
)
RULE_SATISFIED = _harmless(
    "rule-satisfied",
    "validation",
    "A new, changed or moved CEL rule follows from the old rules, or concerns only what is new",
    _STILL_VALID,
)
RULE_REMOVED = _harmless("rule-removed", "validation", "A CEL rule is gone", _STILL_VALID)

DEFAULT_ADDED = _breaking(
    "default-added",
    "defaults",
    "A field gains a default",
    "stored objects and manifests that leave it out get a value that they did not have",
)
DEFAULT_EMPTY = _harmless(
    "default-empty",
    "defaults",
    "A field gains or loses an empty default that no rule looks at",
    "an absent value only becomes an empty one, or the reverse",
)
DEFAULT_CHANGED = _breaking(
    "default-changed",
    "defaults",
    "A default changes",
    "a manifest that leaves the field out is stored with a different value",
)
DEFAULT_REMOVED = _breaking(
    "default-removed",
    "defaults",
    "A default is gone",
    "a manifest that leaves the field out no longer gets the value",
)

LIST_TYPE_CHANGED = _breaking(
    "list-type-changed",
    "merge",
    "A list's type changes, whether it is written or implied",
    "server-side apply merges it differently, and its managers may conflict or lose items",
)
LIST_KEYS_CHANGED = _breaking(
    "list-map-keys-changed",
    "merge",
    "A list's items are identified by other fields",
    "server-side apply matches items differently, and items that share a key are refused",
)
MAP_TYPE_CHANGED = _breaking(
    "map-type-changed",
    "merge",
    "An object changes between granular and atomic",
    "server-side apply merges it differently, and its managers may conflict or lose keys",
)
PATCH_STRATEGY_CHANGED = _breaking(
    "patch-strategy-changed",
    "merge",
    "A patch strategy changes",
    "the same patch gives another result in kubectl, and in kustomize if it has this schema",
)
MERGE_KEY_CHANGED = _breaking(
    "merge-key-changed",
    "merge",
    "A patch merge key changes",
    "kubectl's patches match other items, as do kustomize's if it has this schema",
)
MARKER_WRITTEN_OUT = _harmless(
    "marker-written-out",
    "notation",
    "A marker that already held, by default or through patch markers, is written out or left out",
    "every tool does what it did",
)
MARKER_INERT = _harmless(
    "marker-inert",
    "notation",
    "A marker changes where it has no effect, as inside an atomic parent",
    "nothing is merged or pruned differently",
)
FORMAT_INERT = _harmless(
    "format-inert",
    "notation",
    "A format that the API server does not check is new, different or gone",
    "the server accepts the same values",
)
DESCRIPTION_CHANGED = _harmless(
    "description-changed",
    "notation",
    "A description, a title, an example, or a CEL rule's layout or message changes",
    "only what people read changes",
)

FORMS_DIFFER = Code(
    "forms-differ",
    "warning",
    "Only one side is an OpenAPI v2 document, so what a server leaves out of that form is not "
    "compared. Use the CRDs or the v3 documents to compare everything.",
    gap="unchecked",
)
EXAMPLES_LIMITED = Code(
    "examples-limited",
    "info",
    "The search for examples stopped at its limit. Narrow the comparison to one kind or category.",
)
SIDE_INCOMPLETE = Code(
    "side-incomplete",
    "warning",
    "A file on one side could not be read, so kinds and versions that the side seems to lack are "
    "not reported as removed or added.",
    gap="unjudged",
)
NOTHING_COMPARED = Code(
    "nothing-compared",
    "error",
    "The sides have no kind in common, so there is no verdict.",
    gap="unjudged",
)
NOTHING_BEFORE = Code(
    "nothing-before",
    "info",
    "The base revision has no schema at this path, and none was moved there. So whatever is there "
    "now is new, and breaks nothing.",
)
MOVE_FOLLOWED = Code(
    "move-followed", "info", "Files have moved since the base revision, and were followed."
)
MODELS_NOT_READ = Code(
    "models-not-read",
    "warning",
    "A folder holds both CRDs and the Go or Python that they come from, and the CRDs were read. "
    "Generate them first, or name the folder of the models.",
    gap="unchecked",
)
SCHEMAS_NOT_READ = Code(
    "schemas-not-read",
    "warning",
    "The files given for one side hold both models and schemas, and the models were read.",
    gap="skipped",
)
MODELS_READ = Code(
    "models-read",
    "info",
    "A folder holds models, and its CRDs are the other side, so its models were read.",
)
SAME_FILES = Code(
    "same-files",
    "warning",
    "One side's folder holds the other, and both found their schemas in the same files.",
)
OLD_CRD_REFUSED = Code(
    "old-crd-refused",
    "warning",
    "The API server refuses the old CRD, so it is probably not the one that is installed.",
)
BREAKING_HIDDEN = Code(
    "breaking-hidden",
    "warning",
    "A filter leaves out breaking changes, which therefore do not count in the verdict.",
    gap="unchecked",
)
KINDS_LEFT_OUT = Code(
    "kinds-left-out",
    "info",
    "One kind or one pair of versions was asked for, so other kinds were not compared.",
    gap="skipped",
)
ACCEPTED_INVALID = Code(
    "accepted-invalid",
    "error",
    "A file of accepted changes must be a list of entries, each with a code and a path, and "
    "optionally a kind, a group, a version, a keyword, the values before and after, and a reason.",
)
ACCEPTED_UNUSED = Code(
    "accepted-unused",
    "warning",
    "An entry in the file of accepted changes matches no change. Fix it or remove it.",
)
MANIFESTS_UNRELATED = Code(
    "manifests-unrelated",
    "warning",
    "None of the manifests has a kind and version that the old side defines, so none was tried.",
)
MANIFEST_SKIPPED = Code(
    "manifest-skipped",
    "info",
    "The object is of a kind that was not compared, so it was not tried.",
    gap="skipped",
)
STORED_DIFFERENTLY = Code(
    "stored-differently",
    "info",
    "Both sides accept the manifest, but the new one stores a different object, for example "
    "because a default has changed.",
)

CHANGE_CODES = {each.name: each for each in list(vars().values()) if isinstance(each, ChangeCode)}
