"""Keys for a list that has none, from the built-in list that its items resemble."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from schemas.exports.kustomize.merge_keys import MergeKey
from schemas.exports.kustomize.strategies import builtin_markers, is_scalar, keys_of, merges
from schemas.exports.patch_table.reading import default_definitions
from schemas.index.fields import Field
from schemas.json_types import JsonObject
from schemas.model import Kind

# Lists whose name alone says what they hold, where the items are free-form.
_TELLING_NAMES = frozenset(
    ("containers", "initContainers", "env", "volumes", "volumeMounts", "imagePullSecrets")
)
# With fewer shared fields, such as name and value, the names must be alike too.
_TELLING_FIELDS = 4


@dataclass(frozen=True)
class Suggestion:
    """A merge key for a list whose items resemble those of a built-in list that merges."""

    kind: Kind
    path: str
    keys: tuple[str, ...]
    # The built-in list, such as `PodSpec.containers`.
    resembles: str
    # For `--merge-key`.
    text: str
    # The `text` of the lists around this one, without which it is replaced along with them.
    needs: tuple[str, ...]

    def to_json(self) -> JsonObject:
        return {
            "group": self.kind.group,
            "kind": self.kind.name,
            "path": self.path,
            "keys": list(self.keys),
            "resembles": self.resembles,
            "merge_key": self.text,
            "needs": list(self.needs),
        }


@dataclass(frozen=True)
class _BuiltinList:
    holder: str
    name: str
    fields: frozenset[str]
    # Empty for a list that Kubernetes itself replaces, such as tolerations.
    keys: tuple[str, ...]


def suggest(items: Field, kind_name: str, needs: tuple[str, ...]) -> Suggestion | None:
    field, properties = items.parent, items.node.properties
    if not field or items.node.type not in ("object", "any") or items.elements:
        return None
    model = _closest(field.search_name, frozenset(properties))
    if not model or not model.keys:
        return None
    # Ports with no protocol are told apart by their number.
    keys = tuple(key for key in model.keys if key in properties or not properties)
    are_scalars = all(is_scalar(properties[key]) for key in keys if properties)
    if keys[:1] != model.keys[:1] or not are_scalars:
        return None
    written = str(MergeKey(kind_name, field.path, keys))
    return Suggestion(field.kind, field.path, keys, f"{model.holder}.{model.name}", written, needs)


@lru_cache(maxsize=4096)
def _closest(name: str, fields: frozenset[str]) -> _BuiltinList | None:
    scored = [(_likeness(name, fields, each), each) for each in _builtin_lists()]
    score, best = max(scored, key=lambda pair: (pair[0], bool(pair[1].keys)))
    return best if score else None


def _likeness(name: str, fields: frozenset[str], model: _BuiltinList) -> float:
    if not fields:
        return float(name == model.name and name in _TELLING_NAMES)
    shared = len(fields & model.fields)
    overlap = shared / len(fields | model.fields)
    if _subject(name) == _subject(model.name):
        return overlap + 0.5 + 0.1 * (name == model.name) if shared / len(fields) > 0.5 else 0
    return overlap if shared >= _TELLING_FIELDS and shared / len(fields) >= 0.75 else 0


@lru_cache(maxsize=4096)
def _subject(name: str) -> str:
    """`env` for any of `env`, `extraEnv` and `envVars`."""
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", re.sub(r"(?<=[Ee]nv)Var(iable)?s$", "", name))
    return str(words[-1]).lower().removesuffix("s") if words else name


@cache
def _builtin_lists() -> list[_BuiltinList]:
    found = []
    # Of lists that are alike, the first is named, and the pod's are the best known.
    definitions = sorted(
        default_definitions().items(),
        key=lambda each: (not each[0].endswith((".PodSpec", ".Container")), "core" not in each[0]),
    )
    for holder, definition in definitions:
        for name, declared in definition.properties.items():
            fields = frozenset(declared.items.properties if declared.items else ())
            # Nobody patches a status or a List, and references to several kinds may share a name.
            is_reference = {"kind", "name", "namespace"} <= fields
            if fields and not (holder.endswith("Status") or "metadata" in fields or is_reference):
                markers = builtin_markers(declared)
                keys = keys_of(markers) if merges(markers) else ()
                found.append(_BuiltinList(holder.rpartition(".")[2], name, fields, keys))
    return found
