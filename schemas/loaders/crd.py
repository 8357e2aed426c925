"""Loads CustomResourceDefinitions, v1 and v1beta1."""

from schemas.documents import Document, ParseBudget, Pointer
from schemas.findings import Code, Finding
from schemas.json_types import mapping, sequence, text, value_at
from schemas.loaders import codes
from schemas.loaders.files import Loaded
from schemas.loaders.items import CRD_KIND
from schemas.loaders.lookalikes import api_version_mistake
from schemas.loaders.schema_scan import SchemaScan
from schemas.model import Kind

__all__ = ["CRD_KIND", "load_crd"]

_SHARED_SCHEMA: Pointer = ("spec", "validation", "openAPIV3Schema")


def load_crd(
    document: Document, base: Pointer = (), api_version: str = "", budget: ParseBudget | None = None
) -> Loaded:
    """Loads each version of the CRD at `base`. `api_version` is that of a list that holds it."""
    if mistake := api_version_mistake(document, base):
        return Loaded([], [mistake])
    crd = mapping(value_at(document.value, base))
    spec = mapping(crd.get("spec"))
    names = mapping(spec.get("names"))
    group, name = text(spec.get("group")), text(names.get("kind"))
    title = text(value_at(crd, ("metadata", "name"))) or "The CRD"
    is_beta = (text(crd.get("apiVersion")) or api_version).endswith("/v1beta1")
    versions = sequence(spec.get("versions"))
    if not versions and is_beta and "version" in spec:
        versions = [{"name": spec["version"], "served": True, "storage": True}]

    def finding(code: Code, message: str, *pointer: str | int) -> Finding:
        line, column = document.line_of(*base, *pointer), document.column_of(*base, *pointer)
        return code.at(message, file=document.file, line=line, column=column)

    if "group" not in spec and "names" not in spec and title != "The CRD":
        return Loaded([], [finding(codes.CRD_FRAGMENT, f"{title} has no group or kind.")])
    for value, *pointer in (
        (group, "spec", "group"),
        (name, "spec", "names", "kind"),
        (versions, "spec", "versions"),
    ):
        if not value:
            message = f"{title} has no {'.'.join(pointer)}."
            return Loaded([], [finding(codes.CRD_INCOMPLETE, message, *pointer)])

    loaded, schemas, preserves = Loaded(), {}, spec.get("preserveUnknownFields")
    for index, version in enumerate(map(mapping, versions)):
        at: Pointer = ("spec", "versions", index)
        if not text(version.get("name")):
            message = f"A version of {title} has no name."
            loaded.findings.append(finding(codes.CRD_INCOMPLETE, message, *at))
            continue
        schema_at = (*at, "schema", "openAPIV3Schema")
        if is_beta and value_at(crd, schema_at) is None:
            schema_at = _SHARED_SCHEMA
        schemas[schema_at] = value_at(crd, schema_at)
        if schemas[schema_at] is None:
            message = f"{title} has no schema for {version['name']}."
            if "validation" in spec and not is_beta:
                message += " spec.validation belongs to apiextensions.k8s.io/v1beta1."
            loaded.findings.append(finding(codes.SCHEMA_MISSING, message, *at))
        loaded.kinds.append(
            Kind(
                group,
                text(version["name"]),
                name,
                "crd",
                crd,
                schema_at,
                file=document.file,
                line=document.line,
                scope=text(spec.get("scope")) or ("Namespaced" if is_beta else None),
                plural=text(names.get("plural")),
                singular=text(names.get("singular")),
                short_names=tuple(filter(None, map(text, sequence(names.get("shortNames"))))),
                served=version.get("served") is True,
                storage=version.get("storage") is True,
                deprecated=version.get("deprecated") is True,
                deprecation_warning=text(version.get("deprecationWarning")),
                prunes=not (is_beta if preserves is None else preserves),
            )
        )
    scan = SchemaScan(document, crd, schemas.items(), base)
    loaded.findings += scan.findings
    if scan.targets or len(loaded.kinds) > len(schemas):
        scan.check_expansion(loaded.kinds, budget or ParseBudget())
    return loaded
