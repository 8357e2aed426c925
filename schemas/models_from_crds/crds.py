"""The CRDs that models are made from, each as v1 and as the server reads it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from schemas.apiserver.codes import SCHEMA_FAULTY, SCHEMA_RIVAL
from schemas.apiserver.crd import V1, field_types
from schemas.apiserver.crd.decoding import decode_crd
from schemas.codes import NOT_FOUND
from schemas.exports.sources import Source, crd_errors, in_order, require_kinds
from schemas.extensions import PRESERVE
from schemas.findings import Code, Finding, InputError, NotFound
from schemas.generators.builder.plurals import plural
from schemas.index.query import FieldQuery
from schemas.json_types import JsonObject, mapping, mappings, text, value_at
from schemas.model import Kind
from schemas.models_from_crds import codes
from schemas.problems import object_path
from schemas.spelling import did_you_mean
from schemas.words import first_few

_LABEL = re.compile(r"[a-z]([a-z0-9-]{0,61}[a-z0-9])?")
_GROUP = re.compile(r"(?=.{1,253}$)[a-z0-9][a-z0-9-]{0,62}(\.[a-z0-9][a-z0-9-]{0,62})*")
_ANYTHING: JsonObject = {"type": "object", PRESERVE: True}
_LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"
# Tools write these about a CRD, and they are no part of it.
_RECORDS = (
    "controller-gen.kubebuilder.io/version",
    "crd-explorer/follows-controller-gen",
    _LAST_APPLIED,
)


@dataclass(frozen=True, eq=False)
class Crd:
    """A CRD with the versions that were asked for."""

    kinds: Sequence[Kind]
    # Its labels and annotations.
    metadata: JsonObject
    # Without `versions`, and with the names that the server would default.
    spec: JsonObject
    # By name, in controller-gen's order.
    versions: dict[str, JsonObject]

    @property
    def group(self) -> str:
        return self.kinds[0].group

    @property
    def kind(self) -> str:
        return self.kinds[0].name

    @property
    def names(self) -> JsonObject:
        return mapping(self.spec["names"])

    @property
    def name(self) -> str:
        return f"{self.names['plural']}.{self.group}"

    def finding(self, code: Code, message: str, path: str | None = None) -> Finding:
        """A finding at the start of the CRD."""
        first = self.kinds[0]
        return code.at(message, file=first.file or None, line=first.line, path=path)


def chosen_crds(
    sources: Sequence[Source], name: str, api_version: str
) -> tuple[list[Crd], list[Finding]]:
    """The CRDs that match, each as the last source has it. Raises `InputError` if none does."""
    require_kinds(sources)
    query = FieldQuery(kind=name, api_version=api_version)
    matching = [x for source in in_order(sources) for x in source.kinds if query.matches_kind(x)]
    others = [kind.name for kind in matching if kind.format != "crd"]
    by_document: dict[int, list[Kind]] = {}
    for kind in (each for each in matching if each.format == "crd"):
        by_document.setdefault(id(kind.document), []).append(kind)
    chosen: dict[tuple[str, str], list[Kind]] = {}
    findings = list[Finding]()
    # A CRD is taken whole. The last wins, and any v1 over v1beta1.
    for kinds in sorted(by_document.values(), key=lambda each: _is_v1(each[0]))[::-1]:
        taken = chosen.setdefault((kinds[0].group, kinds[0].name), kinds)
        findings += _rivalry(taken[0], kinds[0])
    if others:
        message = f"There is no CRD of {first_few(dict.fromkeys(others))} to make models from."
        findings.append(codes.NOT_A_CRD.at(message))
    if not chosen:
        wanted = " in ".join(filter(None, (name, api_version)))
        names = (kind.name for source in sources for kind in source.kinds if kind.name != name)
        message = f"There is no CRD{wanted and ' of '}{wanted} to make models from."
        why = f" {codes.NOT_A_CRD.explanation}" if others else did_you_mean(name, names)
        raise NotFound(NOT_FOUND.at(message + why))
    crds = [_read(kinds, bool(api_version), findings) for _, kinds in sorted(chosen.items())]
    refusals = crd_errors(crd.kinds[0] for crd in crds)
    return crds, [*(replace(each, code=SCHEMA_FAULTY) for each in refusals), *findings]


def _rivalry(taken: Kind, other: Kind) -> Iterator[Finding]:
    if taken.document.get("spec") != other.document.get("spec"):
        message = f"{taken.name} is taken from {taken.file}. This file defines it otherwise."
        yield SCHEMA_RIVAL.at(message, file=other.file or None, line=other.line)


def _is_v1(kind: Kind) -> bool:
    return kind.document.get("apiVersion", V1) == V1


def _read(kinds: list[Kind], only_these: bool, findings: list[Finding]) -> Crd:
    first = kinds[0]
    is_beta = not _is_v1(first)
    decoded = decode_crd(first.document, field_types.V1BETA1 if is_beta else field_types.V1)
    spec = mapping(decoded.crd.get("spec"))
    if is_beta:
        spec = _as_v1(spec)
    names: JsonObject = {"plural": plural(first.name), "singular": first.name.lower()}
    names["listKind"] = f"{first.name}List"
    filled = [f"names.{key}" for key in names if key not in mapping(spec.get("names"))]
    otherwise = [f"with {', '.join(filled)}"] if filled else []
    spec["names"] = names | mapping(spec.get("names"))
    spec.setdefault("scope", "Namespaced")
    for key, default in (("conversion", {"strategy": "None"}), ("preserveUnknownFields", False)):
        if spec.get(key) == default:
            del spec[key]
            otherwise.append(f"without its default {key}")
    every = {text(each.get("name")): each for each in mappings(spec.pop("versions", None))}
    # `kinds` lack a version that a later file defines too.
    wanted = {kind.version for kind in kinds} if only_these else every.keys() - {""}
    versions = {name: every[name] for name in sorted(wanted)}
    for version in versions.values():
        schema = mapping(value_at(version, ("schema", "openAPIV3Schema")))
        version["schema"] = schema or _ANYTHING
        version["served"] = bool(version.get("served"))
        version["storage"] = bool(version.get("storage")) or len(versions) == 1
    metadata = mapping(decoded.crd.get("metadata"))
    crd = Crd(kinds, _metadata(metadata), spec, versions)
    _check_names(crd)
    if [name for name in every if name in versions] != list(versions):
        otherwise.append(f"with its versions in the order {', '.join(versions)}")
    if lost := _lost_records(first.document):
        otherwise.append(f"without {first_few(lost)}")
    if otherwise:
        message = f"The CRD of {crd.kind} comes back {'; '.join(otherwise)}."
        findings.append(crd.finding(codes.WRITTEN_OTHERWISE, message))
    if is_beta:
        message = f"The models of {crd.kind} generate a v1 CRD, in place of this v1beta1 one."
        findings.append(crd.finding(codes.BECOMES_V1, message))
    if left_out := every.keys() - versions.keys():
        message = f"{crd.kind} is exported without {first_few(sorted(left_out))}."
        findings.append(crd.finding(codes.LEFT_OUT, message))
    if decoded.problems:
        keys = dict.fromkeys(object_path(each.pointer[-1:]) for each in decoded.problems)
        message = f"The server does not read {first_few(keys)} in {crd.kind}, and nor do models."
        findings.append(crd.finding(codes.LEFT_OUT, message))
    return crd


def _metadata(metadata: JsonObject) -> JsonObject:
    annotations = mapping(metadata.get("annotations"))
    return {
        "annotations": {key: each for key, each in annotations.items() if key not in _RECORDS},
        "labels": mapping(metadata.get("labels")),
    }


def _lost_records(document: JsonObject) -> list[str]:
    """What a cluster has recorded in a CRD. The empty status of older generators says nothing."""
    metadata, status = mapping(document.get("metadata")), mapping(document.get("status"))
    kept = ("name", "labels", "annotations")
    lost = [f"metadata.{key}" for key, each in metadata.items() if each and key not in kept]
    lost += [_LAST_APPLIED] * (_LAST_APPLIED in mapping(metadata.get("annotations")))
    return ["status"] * bool(status.get("conditions") or status.get("storedVersions")) + lost


def _check_names(crd: Crd) -> None:
    """These become files and identifiers, and the server refuses the same ones."""
    labels = (crd.kind, text(crd.names["plural"]), *crd.versions)
    unusable = [each for each in labels if not (each.isascii() and _LABEL.fullmatch(each.lower()))]
    if unusable := unusable + [crd.group] * (not _GROUP.fullmatch(crd.group)):
        message = f"No models can be made: `{unusable[0]}` is not a name that a CRD may have."
        raise InputError(crd.finding(codes.UNUSABLE_CRD, message))


def _as_v1(spec: JsonObject) -> JsonObject:
    """Moves what v1beta1 has once for all versions into each."""
    keys = ("subresources", "additionalPrinterColumns", "selectableFields")
    shared = {key: spec.pop(key) for key in keys if key in spec}
    shared["schema"] = spec.pop("validation", None)
    lone: JsonObject = {"name": spec.pop("version", None), "served": True, "storage": True}
    versions = [shared | each for each in mappings(spec.get("versions")) or [lone]]
    keeps_unknown = spec.pop("preserveUnknownFields", True)
    for version in versions:
        schema = mapping(value_at(version, ("schema", "openAPIV3Schema")))
        root = (_ANYTHING if keeps_unknown else {"type": "object"}) | schema
        version["schema"] = {"openAPIV3Schema": root}
        if columns := mappings(version.get("additionalPrinterColumns")):
            version["additionalPrinterColumns"] = [
                {key.replace("JSON", "json"): value for key, value in each.items()}
                for each in columns
            ]
    conversion = mapping(spec.get("conversion"))
    if client := conversion.pop("webhookClientConfig", None):
        reviews = conversion.pop("conversionReviewVersions", ["v1beta1"])
        conversion["webhook"] = {"clientConfig": client, "conversionReviewVersions": reviews}
    return spec | {"versions": versions}
