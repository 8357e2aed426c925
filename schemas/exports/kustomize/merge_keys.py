"""Keys that the user names for lists that have none."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from schemas import limits, paths
from schemas.exports.kustomize.codes import BAD_MERGE_KEY
from schemas.exports.kustomize.strategies import is_scalar
from schemas.exports.patch_table.graph import ITEMS, VALUES, Step, is_list, named
from schemas.findings import InputError, NotFound
from schemas.index.explain import find_field
from schemas.index.fields import Field
from schemas.markers import PRESERVE
from schemas.model import Kind
from schemas.spelling import did_you_mean

_WRITTEN = re.compile(r"([^:=]+):(.+?)(?:=([^=]*))?")
_ELEMENT_STEPS = {paths.ITEMS: ITEMS, paths.VALUES: VALUES}


@dataclass(frozen=True)
class MergeKey:
    """The keys that a user names for a list, written `Kind:path=key,key`."""

    # Any name that kubectl takes for the kind, such as `Widget` or `widgets.example.com`.
    kind: str
    path: str
    # Empty for a list of scalars, whose values are then united.
    keys: tuple[str, ...]

    @classmethod
    def parse(cls, written: str) -> MergeKey:
        if found := _WRITTEN.fullmatch(written.strip()):
            kind, path = found[1].strip(), found[2].strip().removeprefix(".")
            keys = tuple(dict.fromkeys(map(str.strip, found[3].split(",") if found[3] else ())))
            if kind and path and all(keys) and path.count(".") < limits.NESTING:
                return cls(kind, path.removesuffix(paths.ITEMS), keys)
        message = (
            f"{written!r} is not Kind:path=name, as in Widget:spec.ports=port,protocol, nor "
            "Kind:path for a list of scalars."
        )
        raise InputError(BAD_MERGE_KEY.at(message))

    def __str__(self) -> str:
        return f"{self.kind}:{self.path}" + (f"={','.join(self.keys)}" if self.keys else "")

    def refusal(self, reason: str) -> InputError:
        return InputError(BAD_MERGE_KEY.at(f"{self}: {reason}"))


@dataclass(frozen=True)
class KeyedList:
    """A merge key, found in one version of its kind."""

    kind: Kind
    steps: tuple[Step, ...]
    keys: tuple[str, ...]
    # None inside free-form data.
    field: Field | None

    @property
    def path(self) -> str:
        return path_of(self.steps)


def path_of(steps: Sequence[Step]) -> str:
    path = paths.ROOT
    for step in steps:
        path = step.after(path)
    return path


def items_of(field: Field) -> Field | None:
    return next((each for each in field.elements if each.name == paths.ITEMS), None)


def possible_keys(items: Field) -> list[str]:
    """The items' scalar fields, the likeliest to tell them apart first."""
    required = items.node.required
    names = [name for name, each in items.node.properties.items() if is_scalar(each)]
    return sorted(names, key=lambda name: (name not in required, name != "name"))


def find_lists(key: MergeKey, supplied: Sequence[Kind], builtin: Sequence[Kind]) -> list[KeyedList]:
    """The list in each version of the kind that has it."""
    alias = key.kind.lower()
    kinds = [kind for kind in supplied if alias in kind.aliases]
    kinds = kinds or [kind for kind in builtin if alias in kind.aliases]
    if not kinds:
        nearest = did_you_mean(key.kind, (kind.name for kind in (*builtin, *supplied)))
        raise key.refusal(f"No kind is named {key.kind}.{nearest}")
    found, refusals = [], []
    for kind in kinds:
        try:
            found.append(_find_list(key, kind))
        except InputError as refusal:
            refusals.append(refusal)
    if not found:
        raise refusals[0]
    if len(names := sorted({qualified_name(each.kind) for each in found})) > 1:
        raise key.refusal(f"Several kinds have that list. Write one of {', '.join(names)}.")
    return found


def qualified_name(kind: Kind) -> str:
    return f"{kind.name}.{kind.group}" if kind.group else kind.name


def _find_list(key: MergeKey, kind: Kind) -> KeyedList:
    try:
        field = find_field(kind, key.path)
    except NotFound as missing:
        if steps := _free_form_steps(kind, key.path):
            return KeyedList(kind, steps, key.keys, None)
        raise key.refusal(str(missing)) from None
    if field.node.type == "any" and field.parent:
        return KeyedList(kind, _steps_to(field), key.keys, None)
    if not is_list(field.node):
        raise key.refusal(f"{field.path} is of type {field.node.type}, and not a list.")
    if items := items_of(field):
        _check_keys(key, items)
    return KeyedList(kind, _steps_to(field), key.keys, field)


def _check_keys(key: MergeKey, items: Field) -> None:
    what, properties = f"The items are of type {items.node.type}", items.node.properties
    if items.node.type == "array":
        raise key.refusal(f"{what}, and kustomize merges no list of lists.")
    if is_scalar(items.node) and key.keys:
        how = f"To unite their values, write {replace(key, keys=())}."
        raise key.refusal(f"{what}, and have no fields. {how}")
    if not (key.keys or is_scalar(items.node) or items.node.type == "any"):
        example = replace(key, keys=(*possible_keys(items), "name")[:1])
        raise key.refusal(f"{what}, so name the field that tells them apart, as in {example}.")
    for name in key.keys:
        if name in properties:
            schema = properties[name]
            if not is_scalar(schema) and schema.type != "any":
                raise key.refusal(f"{name} is of type {schema.type}, but a key must be a scalar.")
        elif properties and not (_is_free_form(items) or items.elements):
            hint = did_you_mean(name, properties) or f" They have {', '.join(sorted(properties))}."
            raise key.refusal(f"The items have no field {name}.{hint}")


def _is_free_form(field: Field) -> bool:
    schema = field.node
    if any(each.name == paths.VALUES for each in field.elements):
        return False
    is_open = field.kind.prunes is not True and schema.type in ("object", "any")
    return PRESERVE in schema.markers or (is_open and not schema.properties)


def _free_form_steps(kind: Kind, path: str) -> tuple[Step, ...]:
    """The steps of a path that leaves the schema where any data is kept. Otherwise none."""
    parts = [part for part in re.split(r"\.|(\[\]|\{\})", path) if part]
    steps = [_ELEMENT_STEPS.get(part) or named(part) for part in parts]
    for count in reversed(range(len(steps))):
        try:
            field = find_field(kind, path_of(steps[:count]))
        except NotFound:
            continue
        holder = (steps[count] != ITEMS and items_of(field)) or field
        is_free = _is_free_form(field) or _is_free_form(holder)
        return (*_steps_to(holder), *steps[count:]) if is_free else ()
    return ()


def _steps_to(field: Field) -> tuple[Step, ...]:
    below_root = [field, *field.ancestors()][-2::-1] if field.parent else []
    return tuple(_ELEMENT_STEPS.get(each.name) or named(each.name) for each in below_root)
