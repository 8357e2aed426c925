"""What a CRD says beside its schemas, as the markers of a kind."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from schemas.findings import Finding
from schemas.generators.builder.assumed_roots import STANDARD_FIELDS
from schemas.generators.builder.crd import make_crd
from schemas.generators.builder.known_types import TYPE_META
from schemas.generators.builder.result import Build, Root
from schemas.generators.declarations import MarkerComment, Package, Struct, TypeDecl
from schemas.generators.library import Library
from schemas.generators.markers import MarkerReader
from schemas.generators.named_patches import MARKER
from schemas.generators.options import PreviewOptions
from schemas.json_types import JsonObject, mapping, mappings, sequence, text, value_at
from schemas.models_from_crds import codes
from schemas.models_from_crds.kubernetes_types import go_schema
from schemas.models_from_crds.markers import RELEASE, argument, arguments, quoted
from schemas.models_from_crds.patches import (
    SCHEMA,
    Change,
    below,
    corrections,
    differing,
    patch_files,
)
from schemas.models_from_crds.plan import Model
from schemas.words import first_few

_COLUMN = ("name", "type", "JSONPath", "description", "format", "priority")
_SCALE = {
    "specpath": "specReplicasPath",
    "statuspath": "statusReplicasPath",
    "selectorpath": "labelSelectorPath",
}


@dataclass
class Models:
    """An export."""

    # Texts by relative path.
    files: dict[str, str] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    # The path of each kind's own file.
    kind_files: list[str] = field(default_factory=list)
    # A CRD's name and the path of a patch for it, in the order in which they are applied.
    patches: list[tuple[str, str]] = field(default_factory=list)


def _kind_markers(model: Model) -> list[str]:
    """The markers for the names, the metadata and one version of a CRD."""
    reader = MarkerReader(RELEASE)
    # A CRD that the server refuses may lack an argument. A patch then restores what it has.
    markers = (x for x in _markers(model) if reader.read([MarkerComment(x)], "type"))
    return ["+kubebuilder:object:root=true", *markers]


def _markers(model: Model) -> Iterator[str]:
    crd, version = model.crd, model.crd.versions[model.version]
    names = crd.names
    resource = {"path": argument(names["plural"]), "scope": argument(crd.spec["scope"])}
    if names["singular"] != crd.kind.lower() or not crd.kind.isalnum():
        resource["singular"] = argument(names["singular"])
    for name, key in (("shortName", "shortNames"), ("categories", "categories")):
        if names.get(key):
            resource[name] = ";".join(map(argument, sequence(names[key])))
    yield f"+kubebuilder:resource:{','.join(map('='.join, resource.items()))}"
    for section, entries in crd.metadata.items():
        for key, value in mapping(entries).items():
            yield f"+kubebuilder:metadata:{section}={quoted(f'{key}={value}')}"
    if version["storage"] and len(crd.versions) > 1:
        yield "+kubebuilder:storageversion"
    if not version["served"]:
        yield "+kubebuilder:unservedversion"
    if version.get("deprecated"):
        warning = version.get("deprecationWarning")
        yield "+kubebuilder:deprecatedversion" + f":warning={argument(warning)}" * bool(warning)
    subresources = mapping(version.get("subresources"))
    if "status" in subresources:
        yield "+kubebuilder:subresource:status"
    if scale := mapping(subresources.get("scale")):
        given = {name: scale[key] for name, key in _SCALE.items() if key in scale}
        yield f"+kubebuilder:subresource:scale:{arguments(given, _SCALE)}"
    for column in mappings(version.get("additionalPrinterColumns")):
        given = {key.replace("json", "JSON"): value for key, value in column.items()}
        yield f"+kubebuilder:printcolumn:{arguments(given, _COLUMN)}"
    for each in mappings(version.get("selectableFields")):
        yield f"+kubebuilder:selectablefield:JSONPath={argument(text(each.get('jsonPath')))}"


def finish_kind(
    models: Models, model: Model, kind: str, path: str, changes: list[Change]
) -> list[str]:
    """Adds the patches beside the file at `path`, less its suffix, and gives the kind's markers.

    `kind` is the name that the generator will see, and `changes` are those to the schema.
    """
    markers, (folder, _, stem) = _kind_markers(model), path.rpartition("/")
    files, findings = patch_files(model, stem, _crd_changes(model, kind, markers, changes))
    models.files |= {f"{folder}/{name}": content for name, content in files.items()}
    models.patches += [(model.crd.name, f"{folder}/{name}") for name in files]
    models.findings += findings
    return [*markers, *(MARKER + name for name in files)]


def copied_types(model: Model, reason: str) -> Iterator[Finding]:
    """A finding on the outermost of Kubernetes' types that are written out, and not imported."""
    outermost = (each for each in model.types if not all(x.owner.copy for x in each.holders))
    if names := dict.fromkeys(each.copy.type.name for each in outermost if each.copy):
        message = f"{model.crd.kind} {model.version} has its own {first_few(names)}: {reason}."
        yield model.crd.finding(codes.TYPE_COPIED, message)


def _crd_changes(model: Model, kind: str, markers: list[str], schema: list[Change]) -> list[Change]:
    crd, wanted = model.crd, model.crd.versions[model.version]
    declared = TypeDecl(kind, Struct(()), markers=tuple(map(MarkerComment, markers)))
    root = Root(crd.group, model.version, Package("", ""), declared)
    result = Build(Library([], lambda _: None), PreviewOptions(), MarkerReader(RELEASE))
    made = mapping(value_at(make_crd([(root, {})], result), ["spec"]))
    given = mappings(made.pop("versions"))[0]
    given |= {"schema": wanted["schema"], "storage": wanted["storage"]}
    if not given.get("subresources"):
        given.pop("subresources", None)
    wanted = {key: each for key, each in wanted.items() if each not in ([], {})}
    changes = [*_between(given, wanted), *below(SCHEMA, [*_of_standard_fields(model), *schema])]
    changes = below(("spec", "versions", str(list(crd.versions).index(model.version))), changes)
    # One version speaks for the CRD as a whole.
    if model.version == max(crd.versions, key=lambda name: bool(crd.versions[name]["storage"])):
        names: JsonObject = {key: each for key, each in crd.names.items() if each}
        changes += below(("spec", "names"), _between(mapping(made["names"]), names))
        changes += below(("spec",), _between(made | {"names": crd.names}, crd.spec))
    return changes


def _between(given: JsonObject, wanted: JsonObject) -> list[Change]:
    return corrections(given, wanted, differing(given, wanted))


def _of_standard_fields(model: Model) -> Iterator[Change]:
    """Every generator writes apiVersion, kind and metadata in its own way, or not at all."""
    written = model.type.shape.written
    given = mapping(mapping(go_schema(TYPE_META)).get("properties")) | {
        "metadata": {"type": "object"}
    }
    declared = mapping(written.get("properties"))
    for name in STANDARD_FIELDS if "properties" in written else ():
        if name not in declared:
            yield Change("remove", ("properties", name), None, True)
        elif declared[name] != given[name]:
            is_cosmetic = mapping(declared[name]).keys() <= {"type", "description"}
            yield Change("add", ("properties", name), declared[name], is_cosmetic)
