"""Reads the CRDs that are installed, for `check` to judge others as updates of them."""

from collections.abc import Iterable

from schemas.apiserver.crd import V1BETA1, field_types
from schemas.apiserver.crd.decoding import decode_crd
from schemas.apiserver.crd.installed import Installed
from schemas.check.inputs import CrdFiles
from schemas.findings import Finding
from schemas.json_types import JsonObject, mapping, text, value_at
from schemas.loaders.files import InputFile


def installed_crds(files: Iterable[InputFile]) -> tuple[dict[str, Installed], list[Finding]]:
    """The CRDs by name, and the faults in reading them. Having no CRD is an `InputError`."""
    found, installed = CrdFiles(files), {}
    for document, base in found:
        crd = mapping(value_at(document.value, base))
        installed[text(value_at(crd, ("metadata", "name")))] = as_installed(crd)
    return installed, [each for each in found.findings if each.severity != "info"]


def as_installed(crd: JsonObject) -> Installed:
    """A CRD in either API version, as one that is installed."""
    if crd.get("apiVersion") != V1BETA1:
        return Installed(crd)
    from schemas.check.v1beta1 import convert

    decoded = decode_crd(crd, field_types.V1BETA1)
    return Installed(convert(decoded.crd).crd | {"status": crd.get("status")})
