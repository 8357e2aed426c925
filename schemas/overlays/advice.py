"""Why a patch dropped something, and how to keep it."""

from collections.abc import Iterator
from shlex import quote

from jsonpointer import escape

from schemas.builtin.resources import builtin_groups
from schemas.documents import Pointer
from schemas.exports.kustomize.export import FILE_NAME
from schemas.exports.kustomize.strategies import asks_to_merge
from schemas.findings import Fix
from schemas.index.fields import Field
from schemas.json_types import JsonValue, mapping, sequence, value_at
from schemas.kustomization.state import Applied
from schemas.merge.pairing import below
from schemas.overlays.losses import Dropped
from schemas.problems import object_path

_OPENAPI = f"`openapi: {{path: {FILE_NAME}}}`"


def why(loss: Dropped, applied: Applied) -> str:
    what = f"`{object_path(loss.replaced)}`" if loss.replaced else "the object"
    known = applied.before.id
    if loss.cause == "quirk":
        return loss.detail
    if loss.cause == "directive":
        return f"`$patch: replace` replaces {what} whole."
    if loss.cause != "list":
        return f"`op: {loss.detail}` puts its value in place of all that {what} has."
    if applied.schema.of_kind(known.api_version, known.kind):
        return f"{what} has no merge strategy in kustomize's schema, so it is replaced whole."
    if not applied.schema.is_stock:
        return (
            f"The `openapi` file takes the place of kustomize's own schema and does not define "
            f"{known.kind} of {known.api_version}, so {what} is replaced whole."
        )
    kind = f"{known.kind} of {known.api_version}"
    return f"kustomize has no schema for {kind}, so {what} is replaced whole."


def fixes(loss: Dropped, applied: Applied) -> Iterator[Fix]:
    path = "".join(f"/{escape(str(step))}" for step in loss.replaced)
    if loss.cause == "quirk":
        yield Fix("Give each item of the list all of its merge keys, and no two items the same.")
        return
    if loss.cause == "directive":
        yield Fix("To keep it, repeat it in the patch, or remove `$patch: replace`.")
        return
    if loss.cause == "list":
        yield from _export(loss, applied)
    if isinstance(loss.old, list):
        how = f"`op: add` at `{path}/-` adds an item, and `{path}/0` is the first"
    else:
        how = f"`op: add` at `{path}/KEY` sets one key"
    patch = "use a JSON patch, in which " if loss.cause == "list" else ""
    yield Fix(f"Repeat it in the patch. Or leave the rest alone: {patch}{how}.")


def _export(loss: Dropped, applied: Applied) -> Iterator[Fix]:
    """The export of a schema with which kustomize merges each list on the way to the loss."""
    known = applied.before.id
    is_builtin = known.group in builtin_groups()
    keys = list(_missing_keys(loss))
    # A built-in list that Kubernetes itself replaces, such as `args`, is better left so.
    if None in keys or (is_builtin and keys):
        return
    options = "" if is_builtin else " --schema CRD.yaml"
    options += "".join(f" --merge-key {quote(f'{known.kind}:{each}')}" for each in keys)
    command = f"`crd-explorer export kustomize{options} -o {FILE_NAME}`"
    yield Fix(f"Make the list merge: run {command}, and add {_OPENAPI} to the kustomization.")


def _missing_keys(loss: Dropped) -> Iterator[str | None]:
    """`path=key` for each list that its schema does not merge. None if no key tells items apart."""
    field: Field | None = loss.field
    value = loss.old
    for size in range(len(loss.replaced), len(loss.pointer)):
        step = loss.pointer[size]
        if isinstance(step, int) and not (field and asks_to_merge(field.node)):
            key = _key_of(sequence(value))
            yield None if key is None else _schema_path(loss.pointer[:size]) + key
        field, value = below(field, step), value_at(value, [step])


def _key_of(items: list[JsonValue]) -> str | None:
    if not any(isinstance(each, dict | list) for each in items):
        return ""
    for name in sorted(mapping(items[0]), key=lambda name: name != "name"):
        values = [mapping(each).get(name) for each in items]
        if all(isinstance(each, str | int) for each in values) and len(set(values)) == len(items):
            return f"={name}"
    return None


def _schema_path(pointer: Pointer) -> str:
    return "".join("[]" if isinstance(x, int) else f".{x}" for x in pointer).removeprefix(".")
