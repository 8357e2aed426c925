"""Client-side `kubectl apply`: a patch from three objects, and what the server makes of it.

Upstream: k8s.io/kubectl/pkg/cmd/apply
"""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Literal

from schemas.builtin.resources import builtin_resource, is_builtin
from schemas.json_types import JsonObject, JsonValue, mapping, text, value_at
from schemas.merge.go_json import go_json
from schemas.merge.json_patches import merge_patch
from schemas.merge.outcome import Refused
from schemas.merge.strategic import codes
from schemas.merge.strategic.directives import directives_in, is_directive
from schemas.merge.strategic.objects import Merger
from schemas.merge.strategic.server_checks import IDENTITY, decoding_problems
from schemas.merge.strategic.three_way import json_merge_patch, strategic_patch
from schemas.merge.strategic.values import copied_object, problem_at, refusal
from schemas.model import Kind
from schemas.problems import Problem
from schemas.server_limits import LAST_APPLIED, LAST_APPLIED_AT


@dataclass(frozen=True, slots=True)
class ClientApplied:
    """The object after `kubectl apply`, and the patch that got it there."""

    object: JsonObject
    problems: tuple[Problem, ...]
    # What kubectl sends, less the annotation in which it records the manifest.
    patch: JsonObject
    patch_type: Literal["strategic", "merge-patch"]


def client_side_apply(
    last_applied: JsonValue, live: JsonValue, new: JsonValue, kind: Kind
) -> ClientApplied:
    """Applies a manifest. With `last_applied` None, that is read from the live annotation."""
    live = copied_object(live, "base")
    last, problems = _last_applied(last_applied, live)
    manifest = _as_kubectl_reads(copied_object(new, "patch"), live, kind)
    record = go_json(manifest) + "\n"
    # Neither may count as dropped: kubectl fills in the namespace, and keeps no record in a record.
    if isinstance(metadata := last.get("metadata"), dict):
        metadata.pop("namespace", None)
        mapping(metadata.get("annotations")).pop(LAST_APPLIED, None)
    mapping(value_at(manifest, LAST_APPLIED_AT[:-1]))[LAST_APPLIED] = record
    if is_builtin(kind):
        patch, result, more = _strategic(last, live, manifest, kind)
    else:
        merged = merge_patch(live, patch := json_merge_patch(last, live, manifest))
        result, more = mapping(merged.object), list(merged.problems)
        if kind.format != "crd":
            message = f"{kind.name} is not built in, so it is taken for a custom resource."
            more.append(problem_at(codes.TAKEN_AS_CUSTOM, (), message))
    _drop_record(patch)
    if value_at(live, LAST_APPLIED_AT) is None:
        _drop_record(result)
    return ClientApplied(
        result, (*problems, *more), patch, "strategic" if is_builtin(kind) else "merge-patch"
    )


def _strategic(
    last: JsonObject, live: JsonObject, manifest: JsonObject, kind: Kind
) -> tuple[JsonObject, JsonObject, list[Problem]]:
    patch, problems = strategic_patch(last, live, manifest, kind.node)
    server = Merger()
    try:
        result = server.merge(copied_object(live, "base"), copied_object(patch, "patch"), kind.node)
    except Refused as refused:
        reasons = [_in_manifest(each, "The server refuses") for each in refused.problems]
        raise Refused(*reasons, *problems) from None
    # Other problems would be about directives that kubectl wrote, and not the user.
    problems += [
        _in_manifest(each, "In")
        for each in server.problems
        if each.code in (codes.PARTIAL_KEY, codes.DUPLICATE_KEY)
    ]
    message = (
        "A manifest is not a patch. This acts only if it differs from the live object, and "
        "kubectl may drop the object that holds it."
    )
    problems += [problem_at(codes.DIRECTIVE_IGNORED, at, message) for at in directives_in(manifest)]
    return patch, result, [*problems, *decoding_problems(manifest, kind)]


def _in_manifest(found: Problem, lead: str) -> Problem:
    """The patch has the manifest's fields, but its own indices and directives."""
    steps = takewhile(lambda step: isinstance(step, str) and not is_directive(step), found.pointer)
    return replace(found, message=f"{lead} kubectl's patch, at {found.message}", pointer=(*steps,))


def _last_applied(given: JsonValue, live: JsonObject) -> tuple[JsonObject, list[Problem]]:
    if given is not None:
        return copied_object(given, "last-applied"), []
    if not (record := value_at(live, LAST_APPLIED_AT)):
        message = "The live object has no last applied configuration, so nothing is removed."
        return {}, [problem_at(codes.NO_LAST_APPLIED, (), message, "base")]
    with suppress(ValueError, RecursionError):
        if isinstance(read := json.loads(text(record)), dict | None):
            return copied_object(read or {}, "base"), []
    raise refusal(codes.MALFORMED, LAST_APPLIED_AT, "This is not a JSON object.", "base")


def _as_kubectl_reads(manifest: JsonObject, live: JsonObject, kind: Kind) -> JsonObject:
    """With the namespace that it is applied in, and annotations even if there are none."""
    metadata = manifest["metadata"] = mapping(manifest.get("metadata"))
    for name in ("labels", "annotations"):
        values = metadata.get(name)
        if not isinstance(values, dict | None):
            raise refusal(codes.MALFORMED, ("metadata", name), "This must be an object.")
        for key, value in mapping(values).items():
            if not isinstance(value, str | None):
                raise refusal(codes.MALFORMED, ("metadata", name, key), "This must be a string.")
    annotations = mapping(metadata.get("annotations")).items()
    metadata["annotations"] = {k: v or "" for k, v in annotations if k != LAST_APPLIED}
    namespace = metadata.pop("namespace", None) or value_at(live, ("metadata", "namespace"))
    if namespace and (kind.scope or builtin_resource(kind.group, kind.name).scope) != "Cluster":
        metadata["namespace"] = namespace
    for at in IDENTITY:
        was, now = value_at(live, at), value_at(manifest, at)
        if was and was != now and (now or at[-1] != "namespace"):
            message = f"The manifest has {go_json(now)}, and the live object {go_json(was)}."
            raise refusal(codes.OTHER_OBJECT, at, message)
    return manifest


def _drop_record(value: JsonObject) -> None:
    """Takes the annotation out, and the objects that were there only to hold it."""
    metadata = mapping(value.get("metadata"))
    if LAST_APPLIED in (annotations := mapping(metadata.get("annotations"))):
        del annotations[LAST_APPLIED]
        if not annotations:
            del metadata["annotations"]
        if not metadata:
            del value["metadata"]
