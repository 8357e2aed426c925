"""What the API server makes of a merge's result, for engines that themselves check nothing."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from schemas.apiserver.codes import (
    FIELD_GATED,
    IMMUTABLE,
    LOST_IN_STORAGE,
    PRUNED,
    REQUIRED,
    SERVER_WARNING,
    VERSION_DEPRECATED,
)
from schemas.apiserver.release import Release
from schemas.apiserver.served import OFF_BY_DEFAULT
from schemas.builtin.resources import is_builtin
from schemas.documents import Document, Pointer
from schemas.dry_run.lookup import kind_lookup
from schemas.dry_run.objects import dry_run
from schemas.dry_run.outcome import Outcome
from schemas.findings import Finding
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, value_at
from schemas.merge.apply.history import is_live
from schemas.merge.codes import RESULT_NOT_STORED, RESULT_REFUSED
from schemas.merge.fragments import as_notes, fault_of
from schemas.merge.pairing import holds
from schemas.merge.strategic.server_checks import IDENTITY
from schemas.model import Kind
from schemas.problems import Problem, object_path, shown

# `kubectl apply` asks for strict validation, and `kubectl patch` does not.
_STRICT = ("kustomize", "kustomize-export", "client-apply")
_PASSED_ON = (SERVER_WARNING, FIELD_GATED, VERSION_DEPRECATED, OFF_BY_DEFAULT)
_MOST = 20
_STAND_IN = "unnamed"


@dataclass(frozen=True)
class ServerAnswer:
    """What the API server stores of a merge's result, and what it objects to."""

    # None if the server refuses the result.
    stored: JsonObject | None
    # Into `stored`.
    defaulted: tuple[Pointer, ...]
    # Their pointers lead into the patch.
    problems: tuple[Problem, ...]


def server_answer(
    base: JsonObject,
    patch: JsonValue,
    result: JsonObject,
    kind: Kind,
    engine: str,
    release: Release,
) -> ServerAnswer:
    """The result as an update of the base, or from kustomize, whose base is a file, as a create."""
    if refusals := tuple(_identity_refusals(base, result, kind, engine)):
        return ServerAnswer(None, (), refusals)
    is_built = engine.startswith("kustomize")
    before = _dry_run(base, base, kind, None, release)
    after = _dry_run(result, base, kind, None if is_built else base, release)
    known = {(each.code, each.message) for each in before.findings}
    # Another overlay may complete a base, and a few lines of a Deployment are enough to patch.
    is_part = (is_built or is_builtin(kind)) and any(code is REQUIRED for code, _ in known)
    faults = set(filter(None, map(fault_of, before.findings)))
    own, rated = {}, []
    for each in after.findings:
        if is_part and fault_of(each) in faults:
            own[Problem(each.code, each.message, path=each.path)] = each
        elif is_part and each.code is IMMUTABLE and not _has(base, each.path or ""):
            continue
        elif problem := _for_merge(each, engine):
            rated.append((problem, each))
    by_path = {each.path: each for each in own.values()}
    rated += ((replace(note, path=None), by_path[note.path]) for note in as_notes(own))
    # Refusals and gaps first, so that the limit hides none.
    rated.sort(key=lambda pair: (pair[0].code is not RESULT_REFUSED, not pair[0].code.gap))

    def problems() -> Iterator[Problem]:
        for problem, each in rated:
            at = _in_patch(each.path or "", result, patch)
            # No live object has an unknown field, so one counts only if the patch sends it.
            is_idle = each.code is PRUNED and (PRUNED, each.message) in known and not is_built
            if not is_idle or object_path(at) == each.path:
                yield replace(problem, pointer=at)

    found = tuple(islice(problems(), _MOST))
    if any(each.code is RESULT_REFUSED for each in found):
        return ServerAnswer(None, (), found)
    return ServerAnswer(_unnamed(after.object, base), after.defaulted_pointers, found)


def _for_merge(finding: Finding, engine: str) -> Problem | None:
    """What a dry run's finding means for the merge."""
    code, message = finding.code, finding.message
    if code is PRUNED and engine in _STRICT:
        message = message.replace(" is pruned.", " is unknown.", 1)
    elif code in (PRUNED, LOST_IN_STORAGE):
        return Problem(RESULT_NOT_STORED, f"The API server does not store all of it. {message}")
    elif finding.severity != "error":
        return Problem(code, message) if code.gap or code in _PASSED_ON else None
    refusal = f"The API server refuses the result. {message}"
    return Problem(RESULT_REFUSED, refusal, server_path=finding.server_path)


def _has(value: JsonObject, path: str) -> bool:
    at = _in_patch(path, value, value)
    return object_path(at) == path and value_at(value, at) is not None


def as_live(base: JsonObject, kind: Kind, release: Release) -> JsonObject:
    """What a server holds of a built-in object, with the defaults that a patch is laid over."""
    if is_live(base):
        return base
    created = _dry_run(base, base, kind, None, release)
    # A status in the base is meant as the live one.
    status = {"status": base["status"]} if base.get("status") else {}
    return (_unnamed(created.object, base) or base) | status


def _identity_refusals(
    base: JsonObject, result: JsonObject, kind: Kind, engine: str
) -> Iterator[Problem]:
    for at in IDENTITY:
        was, now = value_at(base, at), value_at(result, at)
        # A strategic patch is read into the Go type, which keeps no kind or version.
        is_ignored = len(at) == 1 and (engine == "strategic" or (is_builtin(kind) and not now))
        if was and now != was and (now or at[-1] != "namespace") and not is_ignored:
            message = f"The API server lets no patch change {object_path(at)} from {shown(was)}."
            yield Problem(RESULT_REFUSED, message, at)


def _dry_run(
    value: JsonObject, base: JsonObject, kind: Kind, old: JsonObject | None, release: Release
) -> Outcome:
    olds = [Document(_addressed(old, base), "")] if old else []
    return dry_run(
        [Document(_addressed(value, base), "")], kind_lookup([kind]), olds, release=release
    )[0]


def _addressed(value: JsonObject, base: JsonObject) -> JsonValue:
    """With what a request's address says. A base that is a fragment has no name, so gets one."""
    known, metadata = mapping(base.get("metadata")), value.get("metadata") or {}
    if isinstance(metadata, dict):
        namespace = known.get("namespace") or metadata.get("namespace")
        metadata = metadata | {"name": known.get("name") or _STAND_IN}
        metadata |= {"namespace": namespace} if namespace else {}
    return value | {"apiVersion": base["apiVersion"], "kind": base["kind"], "metadata": metadata}


def _unnamed(stored: JsonObject | None, base: JsonObject) -> JsonObject | None:
    if stored and not value_at(base, ("metadata", "name")):
        mapping(stored.get("metadata")).pop("name", None)
    return stored


def _in_patch(path: str, result: JsonValue, patch: JsonValue) -> Pointer:
    """The deepest place in the patch that gave the result what it has at `path`."""
    at: Pointer = ()
    while path:
        if isinstance(result, list) and path.startswith("["):
            index, _, path = path[1:].partition("]")
            result = value_at(result, [index])
            steps: Sequence[str | int] = [
                n for n, item in enumerate(sequence(patch)) if holds(result, item)
            ]
        else:
            path = path.removeprefix(".")
            named = (name for name in mapping(patch) if path.startswith(name))
            fitting = (name for name in named if path[len(name) :][:1] in ".[")
            steps = longest = sorted(fitting, key=len, reverse=True)[:1]
            path, result = path.removeprefix("".join(longest)), value_at(result, longest)
        if not steps:
            break
        at, patch = (*at, steps[0]), value_at(patch, steps[:1])
    return at
