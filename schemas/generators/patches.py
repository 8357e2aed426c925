"""Changes to finished CRDs, for what markers cannot say."""

from collections.abc import Iterable
from copy import deepcopy

import jsonpatch
import orjson
from jsonpointer import JsonPointerException, resolve_pointer

from schemas import limits
from schemas.apiserver.crd.codes import WRONG_TYPE
from schemas.apiserver.crd.decoding import decode_crd
from schemas.documents import Document, read_documents
from schemas.findings import Finding, InputError
from schemas.generators import codes
from schemas.generators.builder.crd import crd_name
from schemas.json_types import JsonObject, JsonValue, mapping, mappings, text, value_at

# By one JSON patch, whose `copy` operations can double a CRD each time.
MAX_COPIED_BYTES = 4 * limits.MIB


def read_patches(files: Iterable[tuple[str, str]]) -> list[Document]:
    patches = []
    for name, content in files:
        documents = read_documents(content.removeprefix("\ufeff"), name)
        if not documents:
            raise InputError(codes.PATCH_INVALID.at("The file holds no patch.", file=name, line=1))
        for patch in documents:
            if fault := _fault(patch.value):
                raise InputError(codes.PATCH_INVALID.at(fault, file=name, line=patch.line))
        patches += documents
    return patches


def apply_patches(crds: list[JsonObject], patches: list[Document]) -> list[Finding]:
    """Replaces the members of `crds`. A patch that does not say which it is for tries each."""
    findings = []
    for patch in patches:
        applied, fault, line = False, "no CRD has the name that it gives", patch.line
        for index in _targets(crds, patch):
            try:
                changed = _patched(crds[index], patch)
                if faults := _wrong_types(changed) - _wrong_types(crds[index]):
                    raise _Refused(min(faults).removesuffix("."), patch.line)
                crds[index] = changed
                applied = True
            except _Refused as refusal:
                fault, line = refusal.args
        if not applied:
            message = f"The patch was not applied: {fault}."
            findings.append(codes.PATCH_FAILED.at(message, file=patch.file, line=line))
    return findings


def as_read(crd: JsonObject) -> JsonObject:
    """Returns a patched CRD as the server decodes it, without nulls and unknown fields."""
    return decode_crd(crd).crd


def _wrong_types(crd: JsonObject) -> set[str]:
    return {each.message for each in decode_crd(crd).problems if each.code is WRONG_TYPE}


class _Refused(Exception):
    """Holds a clause and a line."""


def _fault(patch: JsonValue) -> str | None:
    if isinstance(patch, dict):
        return None
    if not isinstance(patch, list) or not all(isinstance(each, dict) for each in patch):
        return "A patch is a map to merge, or a list of operations."
    try:
        jsonpatch.JsonPatch(patch)
    except (jsonpatch.JsonPatchException, JsonPointerException, TypeError) as error:
        return f"Not a valid JSON patch: {error}."
    return None


def _targets(crds: list[JsonObject], patch: Document) -> list[int]:
    names = [crd_name(crd) for crd in crds]
    first = mapping(value_at(patch.value, [0]))
    is_tested = (first.get("op"), first.get("path")) == ("test", "/metadata/name")
    if wanted := first.get("value") if is_tested else value_at(patch.value, ("metadata", "name")):
        return [index for index, name in enumerate(names) if name == wanted]
    # As in kubebuilder's `webhook_in_widgets.yaml` and controller-gen's `example.com_widgets.yaml`.
    file = patch.file.replace("\\", "/").rpartition("/")[2]
    words = file.replace("_", ".").replace("-", ".").split(".")
    named = [index for index, name in enumerate(names) if name.partition(".")[0] in words]
    return named or list(range(len(crds)))


def _patched(crd: JsonObject, patch: Document) -> JsonObject:
    if isinstance(patch.value, dict):
        return _merged(crd, patch.value)
    result, copied = deepcopy(crd), 0
    for index, operation in enumerate(deepcopy(mappings(patch.value))):
        step = f"{operation['op']} at `{operation['path']}`"
        try:
            if operation["op"] == "copy":
                source = text(operation.get("from"))
                copied += len(orjson.dumps(resolve_pointer(result, source)))
                if copied > MAX_COPIED_BYTES:
                    too_much = f"it copies more than {MAX_COPIED_BYTES // limits.MIB} MiB"
                    raise _Refused(too_much, patch.line_of(index))
            result = jsonpatch.apply_patch(result, [operation], in_place=True)
        except (jsonpatch.JsonPatchException, JsonPointerException, TypeError, ValueError):
            raise _Refused(f"{step} fails on {crd_name(crd)}", patch.line_of(index)) from None
        if not isinstance(result, dict):
            raise _Refused(f"{step} leaves no CRD", patch.line_of(index))
    return result


def _merged(target: JsonValue, patch: JsonObject) -> JsonObject:
    merged = dict(mapping(target))
    for key, value in patch.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict):
            merged[key] = _merged(merged.get(key), value)
        else:
            merged[key] = deepcopy(value)
    return merged
