"""Reads `$patch`, the only directive that kustomize knows, and removes it from the patch."""

from collections.abc import Iterator

from schemas.merge.kustomize import codes
from schemas.merge.kustomize.nodes import List, Map, YamlNode, child, is_blank, maps_in, text_at
from schemas.problems import Problem

PATCH = "$patch"
ACTIONS = ("delete", "replace", "merge")
_ADVICE = {
    "$retainKeys": "Set the other fields to null instead.",
    "$setElementOrder": "To set the order, give the whole list with an item `$patch: replace`.",
    "$deleteFromPrimitiveList": "To remove a value, use a JSON patch.",
}


def take_from_map(patch: YamlNode | None) -> str:
    if not isinstance(patch, Map) or PATCH not in patch.fields:
        return "merge"
    return _action(patch.fields.pop(PATCH))


def take_from_list(patch: List | None) -> str:
    """Only the first item with a `$patch` can speak for the list, and only if it has no more."""
    first = next((item for item in patch.items if child(item, PATCH)), None) if patch else None
    if patch is None or not isinstance(first, Map) or len(first.fields) > 1:
        return "merge"
    action = _action(first.fields[PATCH])
    patch.items = [
        item for item in patch.items if not is_blank(item) and text_at(item, PATCH) != action
    ]
    return action


def _action(directive: YamlNode) -> str:
    if directive.text not in ACTIONS:
        message = f"`$patch` must be delete, replace or merge, not `{directive.text}`."
        raise directive.refusal(codes.BAD_DIRECTIVE, message)
    return directive.text


def leftover_problems(result: YamlNode) -> Iterator[Problem]:
    """Reports each directive that is still in the result, as if it were a field."""
    for each in maps_in(result):
        for name, value in each.fields.items():
            if value.side != "patch":
                continue
            if name == PATCH:
                why = "kustomize reads it only in a list that it merges with one in the base"
                if value.text not in ACTIONS:
                    why = f"kustomize does not know `{PATCH}: {value.text}`"
                message = f"{value.path} stays in the output: {why}."
                yield value.problem(codes.DIRECTIVE_KEPT, message)
            elif advice := _ADVICE.get(directive := name.partition("/")[0]):
                message = f"kustomize does not know `{directive}`, so {value.path} has no effect"
                message += f" and stays in the output. {advice}"
                yield value.problem(codes.DIRECTIVE_KEPT, message)
