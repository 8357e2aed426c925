"""A manifest's uid and resourceVersion, which tie a write to one state of one live object."""

from collections.abc import Iterator

from schemas.apiserver import codes
from schemas.json_types import JsonValue, mapping, text, value_at
from schemas.problems import Problem, Remedy, shown

_WHEN_REFUSED = {
    "uid": "`kubectl apply` is refused if the object exists with another uid, and with "
    "--server-side also if it does not exist.",
    "resourceVersion": "`kubectl apply` is refused if the object exists in another version. "
    "kubectl clears it to create the object, but a create by another client is refused.",
}
# The server's conflict over a version names no field.
_SERVER_PATHS = {"uid": "metadata.uid", "resourceVersion": ""}


def precondition_problems(new: JsonValue, old: JsonValue) -> Iterator[Problem]:
    """An error where the old object has another value, and a warning where that is not known."""
    if _WHEN_REFUSED.keys().isdisjoint(mapping(mapping(new).get("metadata"))):
        return
    for name, when in _WHEN_REFUSED.items():
        at, path = ("metadata", name), f"metadata.{name}"
        given, stored = (text(value_at(each, at)) for each in (new, old))
        # The server reads version 0 as none.
        if given in ("", stored) or (name, given) == ("resourceVersion", "0"):
            continue
        remedy = Remedy(f"Remove {path}", "remove")
        if stored:
            message = f"{path} is {shown(given)}, but must be the old object's, {shown(stored)}."
            yield Problem(codes.METADATA_INVALID, message, at, _SERVER_PATHS[name], remedy=remedy)
        else:
            yield Problem(codes.CLUSTER_MAY_REFUSE, f"{path} is set. {when}", at, remedy=remedy)
