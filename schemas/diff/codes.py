"""The codes of changes and of a comparison's findings. A breaking change is an error."""

from dataclasses import dataclass
from typing import Literal, get_args

from schemas.findings import Code

Category = Literal["api", "fields", "pruning", "validation", "defaults", "merge", "notation"]
CATEGORIES: tuple[Category, ...] = get_args(Category)


@dataclass(frozen=True, slots=True)
class ChangeCode(Code):
    """A kind of change, with its category and its consequence."""

    category: Category

    @property
    def effect(self) -> str:
        """The consequence: the clause of the explanation that follows "so"."""
        return self.explanation.partition(", so ")[2].removesuffix(".")

    @property
    def breaking(self) -> bool:
        return self.severity == "error"


@dataclass(frozen=True)
class _Declaring:
    """Declares the codes of one category. An explanation is `<change>, so <consequence>.`"""

    category: Category

    def breaking(self, name: str, explanation: str) -> ChangeCode:
        return ChangeCode(name, "error", explanation, self.category)

    def harmless(self, name: str, explanation: str) -> ChangeCode:
        return ChangeCode(name, "info", explanation, self.category)


_api, _fields, _pruning, _validation, _defaults, _merge, _notation = map(_Declaring, CATEGORIES)

CRD_REFUSED = _api.breaking(
    "new-crd-refused",
    "The API server refuses the new CRD, so it cannot be installed, and the upgrade fails.",
)
KIND_ADDED = _api.harmless("kind-added", "A kind is new, so no existing object is affected.")
KIND_REMOVED = _api.breaking(
    "kind-removed", "A kind is gone, so its manifests and clients are refused."
)
GROUP_CHANGED = _api.breaking(
    "group-changed",
    "A kind moves to another API group, "
    "so every manifest needs a new apiVersion, and stored objects do not move with it.",
)
SCOPE_CHANGED = _api.breaking(
    "scope-changed",
    "A kind moves between Namespaced and Cluster, "
    "so the CRD must be deleted, with its objects, and created again.",
)
PLURAL_CHANGED = _api.breaking(
    "plural-changed",
    "A kind's plural changes, "
    "so it is another resource, without the stored objects, URLs and RBAC rules of the old one.",
)
NAME_REMOVED = _api.breaking(
    "name-removed",
    "A singular name, short name, category or list kind is gone, "
    "so scripts and clients that use the name stop finding the objects.",
)
VERSION_ADDED = _api.harmless(
    "version-added", "A version is newly served, so clients may start to use it."
)
VERSION_REMOVED = _api.breaking(
    "version-removed",
    "A version that was served or stored, or that status.storedVersions lists, is gone, "
    "so its manifests and clients are refused, and objects stored in it must be migrated first.",
)
VERSION_UNSERVED = _api.breaking(
    "version-unserved", "A version is no longer served, so its manifests and clients are refused."
)
VERSION_RETIRED = _api.harmless(
    "version-retired",
    "A version that was neither served nor the storage version is gone, so no client is affected, "
    "but the server refuses the CRD while status.storedVersions lists it.",
)
VERSION_DEPRECATED = _api.harmless(
    "version-deprecated", "A version is newly deprecated, so its clients get a warning."
)
STORAGE_CHANGED = _api.harmless(
    "storage-changed",
    "The storage version changes, so objects move to it as they are written, and must all be "
    "rewritten before the old one goes.",
)
STORAGE_PRUNES = _pruning.breaking(
    "storage-prunes",
    "A field is missing from the version that objects are now stored in, and no webhook converts, "
    "so its values are lost, with no warning, at each object's next write.",
)
WEBHOOK_ADDED = _api.harmless(
    "conversion-webhook-added",
    "A webhook now converts between versions, "
    "so it must be running whenever another version than the stored one is used.",
)
WEBHOOK_REMOVED = _api.breaking(
    "conversion-webhook-removed",
    "No webhook converts between versions any more, "
    "so clients of other versions than the stored one get objects with only apiVersion changed.",
)
SUBRESOURCE_ADDED = _api.harmless(
    "subresource-added",
    "The scale subresource is new, "
    "so autoscalers can use it, and the old schema stored no value that it refuses.",
)
SCALE_RESTRICTS = _api.breaking(
    "scale-restricts",
    "The scale subresource newly reads a field whose schema allows values that scale refuses, "
    "so objects with a null there, or a count that is negative or past 32 bits, are refused.",
)
SUBRESOURCE_CHANGED = _api.breaking(
    "subresource-changed",
    "The status subresource is new, or scale reads other fields or ones of the wrong type, "
    "so what controllers and autoscalers write today is ignored, refused or put elsewhere.",
)
SUBRESOURCE_REMOVED = _api.breaking(
    "subresource-removed", "A subresource is gone, so clients that use it get a 404."
)
SELECTOR_REMOVED = _api.breaking(
    "selectable-field-removed",
    "A field is no longer selectable, so lists and watches with that field selector are refused.",
)
LISTING_CHANGED = _api.harmless(
    "listing-changed",
    "Printer columns change, or a name or a selectable field is new, "
    "so only the way in which objects are listed changes.",
)

FIELD_ADDED = _fields.harmless(
    "field-added", "A field is new and need not be set, so every object that was valid still is."
)
FIELD_REMOVED = _fields.breaking(
    "field-removed",
    "A field is gone, with all that is below it, "
    "so stored values are pruned, and manifests that set it lose it or are refused.",
)
FIELD_DECLARED = _fields.breaking(
    "field-declared",
    "A field that was kept as unknown is now declared, "
    "so whatever users already keep under that name must fit it, or is refused or pruned.",
)
FIELD_UNDECLARED = _fields.harmless(
    "field-undeclared",
    "A field is no longer declared, where unknown fields are kept, "
    "so its values are still stored, unchecked.",
)
REFERENCE_UNRESOLVED = _fields.breaking(
    "reference-unresolved",
    "A field's $ref changed, and names something outside the document, "
    "so we cannot tell what changed, and count it as breaking.",
)

PRUNING_ENABLED = _pruning.breaking(
    "pruning-enabled",
    "A CRD that kept unknown fields everywhere, as v1beta1 did by default, now prunes, so whatever "
    "the old schema did not declare is now pruned, or checked if the new one declares it.",
)
PRUNING_DISABLED = _pruning.harmless(
    "pruning-disabled", "A CRD no longer prunes, so unknown fields are stored."
)
PRESERVE_REMOVED = _pruning.breaking(
    "preserve-removed",
    "An object no longer keeps the fields that it does not declare, "
    "so free-form data is pruned from stored objects and from manifests.",
)
PRESERVE_ADDED = _pruning.harmless(
    "preserve-added",
    "An object now keeps fields that it does not declare, "
    "so nothing is lost, but a misspelt field is stored with no warning.",
)
UNKNOWN_REFUSED = _validation.breaking(
    "unknown-fields-refused",
    "An object gains additionalProperties: false, so objects that have another field are refused.",
)
EMBEDDED_ADDED = _pruning.breaking(
    "embedded-resource-added",
    "An object becomes an embedded resource, "
    "so values without apiVersion and kind are refused, and unknown metadata is pruned.",
)
EMBEDDED_REMOVED = _pruning.breaking(
    "embedded-resource-removed",
    "An object is no longer an embedded resource, "
    "so its apiVersion, kind and metadata are pruned as far as the schema does not declare them.",
)

TYPE_CHANGED = _validation.breaking(
    "type-changed",
    "A field no longer accepts one of its old types, so values of the old type are refused.",
)
TYPE_WIDENED = _validation.harmless(
    "type-widened",
    "A field accepts more types, "
    "so old values stay valid, though typed clients must learn to read the new ones.",
)
REQUIRED_ADDED = _validation.breaking(
    "required-added",
    "A field is newly required, and no default fills it in, "
    "so objects that leave it out are refused.",
)
REQUIRED_DEFAULTED = _validation.harmless(
    "required-with-default",
    "A field is newly required and has a default, so the server fills it in before it validates.",
)
REQUIRED_REMOVED = _validation.harmless(
    "required-removed",
    "A field becomes optional, "
    "so old objects stay valid, though readers can no longer count on it.",
)
NULLABLE_REMOVED = _validation.breaking(
    "nullable-removed",
    "A field no longer accepts null, so a null is dropped, replaced by the default or refused.",
)
ENUM_NARROWED = _validation.breaking(
    "enum-narrowed",
    "An enum is new or loses values, so objects with a value that it does not list are refused.",
)
ENUM_WIDENED = _validation.harmless(
    "enum-widened",
    "An enum gains values or is gone, "
    "so old objects stay valid, though readers may meet values that they do not know.",
)
BOUND_TIGHTENED = _validation.breaking(
    "bound-tightened",
    "A limit on a number, a length or a count is new or tighter, "
    "so objects outside the new limit are refused.",
)
PATTERN_ADDED = _validation.breaking(
    "pattern-added", "A pattern is new, so strings that do not match are refused."
)
PATTERN_CHANGED = _validation.breaking(
    "pattern-changed",
    "A pattern changes, "
    "so strings that matched may be refused: we cannot tell, and count it as breaking.",
)
FORMAT_TIGHTENED = _validation.breaking(
    "format-tightened",
    "A format is new or narrower, so values that do not have the format are refused.",
)
ALTERNATIVES_CHANGED = _validation.breaking(
    "alternatives-changed",
    "A condition under allOf, anyOf, oneOf, not or a similar keyword is new or different, "
    "so objects may be refused: we cannot show that they all pass, and count it as breaking.",
)
CHECK_RELAXED = _validation.harmless(
    "check-relaxed",
    "A limit, pattern, format or other check is looser, gone, or changed to no effect, "
    "so every object that was valid still is.",
)
RULE_ADDED = _validation.breaking(
    "rule-added",
    "A CEL rule is new, "
    "so validation tightens, and objects or updates that break the rule are refused.",
)
RULE_CHANGED = _validation.breaking(
    "rule-changed",
    "A CEL rule changes, so validation may tighten: we cannot show that all old objects pass, and "
    "count it as breaking.",
)
RULE_SATISFIED = _validation.harmless(
    "rule-satisfied",
    "A new, changed or moved CEL rule follows from the old rules, or concerns only what is new, "
    "so every object that was valid still is.",
)
RULE_REMOVED = _validation.harmless(
    "rule-removed", "A CEL rule is gone, so every object that was valid still is."
)

DEFAULT_ADDED = _defaults.breaking(
    "default-added",
    "A field gains a default, "
    "so stored objects and manifests that leave it out get a value that they did not have.",
)
DEFAULT_EMPTY = _defaults.harmless(
    "default-empty",
    "A field gains or loses an empty default that no rule looks at, "
    "so an absent value only becomes an empty one, or the reverse.",
)
DEFAULT_CHANGED = _defaults.breaking(
    "default-changed",
    "A default changes, so a manifest that leaves the field out is stored with a different value.",
)
DEFAULT_REMOVED = _defaults.breaking(
    "default-removed",
    "A default is gone, so a manifest that leaves the field out no longer gets the value.",
)

LIST_TYPE_CHANGED = _merge.breaking(
    "list-type-changed",
    "A list's type changes, whether it is written or implied, "
    "so server-side apply merges it differently, and its managers may conflict or lose items.",
)
LIST_KEYS_CHANGED = _merge.breaking(
    "list-map-keys-changed",
    "A list's items are identified by other fields, "
    "so server-side apply matches items differently, and items that share a key are refused.",
)
MAP_TYPE_CHANGED = _merge.breaking(
    "map-type-changed",
    "An object changes between granular and atomic, "
    "so server-side apply merges it differently, and its managers may conflict or lose keys.",
)
PATCH_STRATEGY_CHANGED = _merge.breaking(
    "patch-strategy-changed",
    "A patch strategy changes, "
    "so the same patch gives another result in kubectl, and in kustomize if it has this schema.",
)
MERGE_KEY_CHANGED = _merge.breaking(
    "merge-key-changed",
    "A patch merge key changes, "
    "so kubectl's patches match other items, as do kustomize's if it has this schema.",
)
MARKER_WRITTEN_OUT = _notation.harmless(
    "marker-written-out",
    "A marker that already held, by default or through patch markers, is written out or left out, "
    "so every tool does what it did.",
)
MARKER_INERT = _notation.harmless(
    "marker-inert",
    "A marker changes where it has no effect, as inside an atomic parent, "
    "so nothing is merged or pruned differently.",
)
FORMAT_INERT = _notation.harmless(
    "format-inert",
    "A format that the API server does not check is new, different or gone, "
    "so the server accepts the same values.",
)
DESCRIPTION_CHANGED = _notation.harmless(
    "description-changed",
    "A description, a title, an example, or a CEL rule's layout or message changes, "
    "so only what people read changes.",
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
MANIFEST_KIND_ABSENT = Code(
    "manifest-kind-absent",
    "warning",
    "The object is of an API group that is compared, and neither side has its kind, so what the "
    "upgrade does to it is not known. Add its CRD to both sides, or name what you mean in --kind.",
)
MANIFEST_UNJUDGED = Code(
    "manifest-unjudged",
    "error",
    "The upgrade may affect a manifest that could not be tried as it would be sent, so the gate on "
    "manifests does not pass.",
    gap="unjudged",
)
MANIFEST_INVALID = Code(
    "manifest-invalid",
    "warning",
    "The old side refuses the object too, so the upgrade is not the cause, and the gate on "
    "manifests does not fail on it. `dry-run` says what is wrong.",
)
RULES_OF_LATER_RELEASE = Code(
    "rules-of-later-release",
    "info",
    "The checks and defaults in the API server's code are not known for so old a release. Those of "
    "the oldest known release were used, so a change in them before that one is not seen.",
    gap="unchecked",
)
STORED_DIFFERENTLY = Code(
    "stored-differently",
    "info",
    "Both sides accept the manifest, but the new one stores a different object, for example "
    "because a default has changed.",
)

CHANGE_CODES = {each.name: each for each in list(vars().values()) if isinstance(each, ChangeCode)}
