"""One write to an object: the step, the request that it makes, and what comes of it."""

from dataclasses import dataclass, field
from typing import Literal

from schemas.documents import Pointer
from schemas.json_types import JsonObject, JsonValue, mapping, value_at
from schemas.merge.apply import codes
from schemas.merge.outcome import Refused
from schemas.model import Kind
from schemas.problems import Problem, object_path, shown
from schemas.structural.values import received

_MANAGER_BYTES = 128
_NAME, _NAMESPACE = ("metadata", "name"), ("metadata", "namespace")


@dataclass(frozen=True)
class Step:
    """An apply, or an update that replaces the whole object as `kubectl replace` does."""

    manager: str
    object: JsonObject
    force: bool = False
    operation: Literal["apply", "update"] = "apply"


@dataclass(frozen=True, slots=True)
class Conflict:
    # As the server writes it: `.spec.containers[name="a"].image`.
    path: str
    manager: str
    # Into the step's object.
    pointer: Pointer


@dataclass(frozen=True)
class StepOutcome:
    # What is stored, less what only a live server adds. None if the step is refused.
    object: JsonObject | None
    # Their pointers lead into the step's object. Each conflict, forced or not, has one.
    problems: tuple[Problem, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    # What the step took from other managers: by force, or as any update may.
    taken: tuple[Conflict, ...] = ()
    # By pointer into the object as it was last stored: why this step took that away.
    removed: dict[Pointer, str] = field(default_factory=dict)
    # After a refusal, these are the entries that stay in force.
    managed_fields: list[JsonObject] = field(default_factory=list)
    # By pointer into `object`. Whoever owns an atomic list or map owns all that is in it.
    owners: dict[Pointer, list[str]] = field(default_factory=dict)
    # Into `object`: what the server has set, in this step or an earlier one, and no step sent.
    defaulted: tuple[Pointer, ...] = ()


def bad_request(message: str, *pointer: str) -> Refused:
    """The refusal of a request that the server would not begin to merge."""
    return Refused(Problem(codes.BAD_REQUEST, message, pointer))


def request_of(step: Step, kind: Kind, live: JsonValue) -> tuple[JsonObject, list[Problem]]:
    """A copy of the step's object that says which object it is. Raises `Refused`."""
    name = step.manager
    if not (name and name.isprintable() and len(name.encode()) <= _MANAGER_BYTES):
        raise bad_request(f"A manager's name has 1 to {_MANAGER_BYTES} printable characters.")
    body = received(step.object)
    if not isinstance(body, dict):
        raise bad_request("The object is not a mapping.")
    if body.get("metadata") is None:
        body["metadata"] = {}
    if not isinstance(body["metadata"], dict):
        raise bad_request("metadata is not a mapping.", "metadata")
    known: dict[Pointer, JsonValue] = {
        ("apiVersion",): value_at(live, ["apiVersion"]) or _api_version(kind, body),
        ("kind",): value_at(live, ["kind"]) or _kind_name(kind, body),
        _NAME: value_at(live, _NAME),
    }
    filled = []
    for pointer, value in known.items():
        if value and not _agrees(body, pointer, value):
            mapping(value_at(body, pointer[:-1]))[str(pointer[-1])] = value
            filled.append(f"{object_path(pointer)}: {value}")
    if namespace := value_at(live, _NAMESPACE):
        _agrees(body, _NAMESPACE, namespace)
    if not filled:
        return body, []
    message = f"The object was given {', '.join(filled)}, which a real request must have."
    return body, [Problem(codes.ASSUMED, message)]


def _agrees(body: JsonObject, pointer: Pointer, expected: JsonValue) -> bool:
    """False where the body does not say. Raises `Refused` where it says otherwise."""
    given = value_at(body, pointer)
    if given not in (None, "", expected):
        message = (
            f"{object_path(pointer)} is {shown(given)}, and the object's is {shown(expected)}."
        )
        raise bad_request(message, *map(str, pointer))
    return bool(given)


def _api_version(kind: Kind, body: JsonObject) -> JsonValue:
    """A JSON Schema may not say which group it is for, nor how its kind is spelt."""
    is_sure = kind.group or kind.format != "json-schema"
    return kind.api_version if is_sure else body.get("apiVersion") or kind.api_version


def _kind_name(kind: Kind, body: JsonObject) -> JsonValue:
    is_respelt = kind.format == "json-schema" and str(body.get("kind")).lower() == kind.name.lower()
    return body["kind"] if is_respelt else kind.name
