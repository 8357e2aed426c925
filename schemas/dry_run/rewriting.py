"""What the server has added to an object, and what it has taken away."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from schemas.apiserver import codes
from schemas.documents import Pointer
from schemas.json_types import JsonValue, mapping, value_at
from schemas.problems import Problem, object_path, shown
from schemas.structural.node import Node
from schemas.structural.values import received

if TYPE_CHECKING:
    from schemas.apiserver.go_structs import GoType


def added_and_removed(
    given: JsonValue, stored: JsonValue, replaced: Iterable[Pointer] = ()
) -> tuple[list[Pointer], list[Pointer]]:
    """Into `stored`, each field that was added, with those in it. Into `given`, each that went.

    `replaced` are the places at which the server is known to have put a value of its own.
    """
    added: list[Pointer] = []
    removed: list[Pointer] = []
    _compare(given, stored, (), added, removed)
    known = set(added)
    added += (at for at in dict.fromkeys(replaced) if at not in known and value_at(stored, at))
    # A Secret's stringData is moved, and is still the user's.
    if "stringData" in mapping(given):
        added = [at for at in added if at[0] != "data"]
    return added, removed


def _compare(
    old: JsonValue, new: JsonValue, at: Pointer, added: list[Pointer], removed: list[Pointer]
) -> None:
    if type(new) is dict:
        old = old if type(old) is dict else {}
        for name, child in new.items():
            if name not in old:
                was = None
                added.append((*at, name))
            elif (was := old[name]) == child:
                continue
            # A zero value gives way to a default, and a quantity only to another spelling.
            elif not was and type(was) is not dict and (was is None or child != "0"):
                added.append((*at, name))
            if (type(child) is dict and (child or was)) or type(child) is list:
                _compare(was, child, (*at, name), added, removed)
        if not old.keys() <= new.keys():
            removed += [(*at, name) for name in old if name not in new]
    elif type(new) is list and type(old) is list and len(old) == len(new):
        for index, item in enumerate(new):
            _compare(old[index], item, (*at, index), added, removed)


def without(stored: JsonValue, added: Iterable[Pointer]) -> JsonValue:
    """A copy of an object without the fields that were added to it."""
    copy = received(stored)
    for *holder, name in added:
        mapping(value_at(copy, holder)).pop(str(name), None)
    return copy


def _keys_of(node: Node) -> list[str]:
    has_merge_key = "merge" in node.patch_strategy and node.patch_merge_key
    return node.list_keys or ([node.patch_merge_key] if has_merge_key else [])


def repeated_keys(value: JsonValue, go_type: GoType, at: Pointer = ()) -> list[Problem]:
    """The items that repeat a list's key, which a create takes and an apply refuses."""
    found: list[Problem] = []
    if type(value) is dict:
        ways = go_type.ways_to_lists
        for name in value:
            if name in ways and value[name]:
                found += repeated_keys(value[name], ways[name], (*at, name))
    elif type(value) is list and go_type.element.form == "struct":
        keys, seen = _keys_of(go_type.node) if len(value) > 1 else [], set()
        for index, item in enumerate(value):
            found += repeated_keys(item, go_type.element, (*at, index))
            if keys and type(item) is dict:
                if (identity := repr([item.get(key) for key in keys])) in seen:
                    words = " and ".join(f"{key} {shown(item.get(key))}" for key in keys)
                    message = (
                        f"{object_path((*at, index))} repeats the {words} of an earlier item, so a "
                        "server-side apply, as by Helm 4 or Flux, refuses the object."
                    )
                    found.append(Problem(codes.APPLY_REFUSES, message, (*at, index)))
                seen.add(identity)
    return found
