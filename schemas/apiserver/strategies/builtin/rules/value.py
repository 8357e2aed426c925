"""The cursor through which a rule reads, changes and complains of a built-in object."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from json import dumps
from typing import TypeVar, cast

from schemas.apiserver import codes
from schemas.apiserver.admission import Admission
from schemas.apiserver.go_json import amount_of, held, held_field
from schemas.apiserver.go_structs import ANY, GoType
from schemas.documents import Pointer
from schemas.findings import Code
from schemas.json_types import JsonValue, mapping, names, text
from schemas.paths import ITEMS, VALUES
from schemas.problems import MapKey, Problem, Remedy, keyed_path, shown, subject

_STEP = re.compile(r"\[\]|\{\}|[^.\[{]+")
_MOVE = re.compile(r"\^|\[([^\]]*)\]|[^.\[^/]+")

_ALL = (ITEMS, VALUES)
_Made = TypeVar("_Made")
Scalar = str | int | bool
# The forms whose values, but for their zeros, Go holds as they are written.
HELD_AS_GIVEN = ("string", "integer", "boolean")


@lru_cache(4096)
def steps_of(path: str) -> tuple[str, ...]:
    """The steps of a path in a rule, such as `ports[].name` or `limits{}`."""
    return tuple(_STEP.findall(path))


def moved(start: Pointer, move: str) -> Pointer:
    """A server path after a move: `^` goes up, `.a` and `[a]` go down, and `/` is the root."""
    steps = [] if move.startswith("/") else list(start)
    for found in _MOVE.finditer(move):
        if found[0] == "^":
            del steps[-1:]
        else:
            steps.append(found[0] if found[1] is None else MapKey(found[1]))
    return tuple(steps)


@dataclass(slots=True)
class Write:
    """What all the values of one object share."""

    admission: Admission
    kind: str
    # The move from a value's own path to the one by which the server knows it.
    renamed: Callable[[Value], str]
    old: Value | None = None
    has_changed: bool = False
    # For each lenient rule that was asked about, whether the old object excuses it.
    excused: dict[object, bool] = field(default_factory=dict)
    _known: dict[Hashable, object] = field(default_factory=dict)

    def remembered(self, key: Hashable, make: Callable[[], _Made]) -> _Made:
        """What `make` gives, worked out once for each key in a stage."""
        if key not in self._known:
            self._known[key] = make()
        return cast("_Made", self._known[key])


class Value:
    """A place in an object, which may be absent. An absent one reads as Go's zero value.

    It is true if it is not its type's zero value, or is a pointer to a struct and not nil.
    """

    __slots__ = ("json", "key", "parent", "type", "write")

    def __init__(
        self, json: JsonValue, go_type: GoType, parent: Value | None, key: str | int, write: Write
    ) -> None:
        self.json, self.type, self.parent, self.key, self.write = json, go_type, parent, key, write

    # Reading

    @property
    def is_set(self) -> bool:
        """Not nil, zero or empty. A pointer to `false`, 0 or "" is set."""
        if self.json is None:
            return False
        form, parent = self.type.form, self.parent
        if form == "struct" and parent is not None and self.key in parent.type.inline_structs:
            return any(each.is_set for each in self)
        return bool(self.json) or form not in ("list", "map")

    def __bool__(self) -> bool:
        return self.is_set if self.type.form == "struct" else bool(self.json)

    @property
    def text(self) -> str:
        return self.json if type(self.json) is str else ""

    @property
    def number(self) -> int:
        return self.json if type(self.json) is int else 0

    @property
    def quantity(self) -> Fraction:
        return amount_of(self.text or "0")

    @property
    def texts(self) -> list[str]:
        """The strings of a list."""
        return names(self.json)

    @property
    def name(self) -> str:
        """The name of this field, or the key of this map entry."""
        return str(self.key)

    @property
    def minor(self) -> int:
        """The release: 36 for 1.36."""
        return self.write.admission.release.minor

    @property
    def kind(self) -> str:
        """The kind of the whole object."""
        return self.write.kind

    @property
    def object_name(self) -> str:
        """The whole object's name, which may be a generated one."""
        return text(mapping(self.write.admission.with_server_fields()["metadata"]).get("name"))

    # Moving

    def __getitem__(self, path: str | int) -> Value:
        """A field, by its name or a dotted path; a list's item; or a map's entry, by its key."""
        json, go_type = self.json, self.type
        child = json.get(path) if type(json) is dict else None
        if field_type := go_type.field_types.get(path):
            return Value(child, field_type, self, path, self.write)
        if isinstance(path, int):
            item = json[path] if type(json) is list and 0 <= path < len(json) else None
            return Value(item, go_type.element, self, path, self.write)
        if go_type.form == "map":
            return Value(child, go_type.element, self, MapKey(path), self.write)
        first, _, rest = path.partition(".")
        return self[first][rest] if rest else Value(child, ANY, self, path, self.write)

    def __iter__(self) -> Iterator[Value]:
        """A list's items, a map's entries, or those of a struct's fields that are there."""
        json = self.json
        if not json:
            return iter(())
        if type(json) is list:
            element, write = self.type.element, self.write
            return iter([Value(each, element, self, at, write) for at, each in enumerate(json)])
        if type(json) is dict and self.type.form == "map":
            element, write = self.type.element, self.write
            return iter([Value(x, element, self, MapKey(key), write) for key, x in json.items()])
        return iter([self[name] for name in json] if type(json) is dict else ())

    def __len__(self) -> int:
        return len(self.json) if isinstance(self.json, (list, dict)) else 0

    def __contains__(self, key: str) -> bool:
        """Whether a map has this key, a list this string, or a struct this field."""
        return isinstance(self.json, (list, dict)) and key in self.json

    def each(self, *paths: str) -> list[Value]:
        """The values that are there at paths such as `containers[].ports[]`."""
        found: list[Value] = []
        json = self.json
        for steps in map(steps_of, paths):
            if type(json) is not dict or steps[0] in json or steps[0] in _ALL:
                found += self.present(steps)
        return found

    def present(self, steps: tuple[str, ...]) -> list[Value]:
        """The places at the end of some steps that hold a value."""
        found = [self]
        for step in steps:
            holders, found = found, []
            for each in holders:
                if step in _ALL:
                    found += [item for item in each if item.json is not None]
                elif type(each.json) is dict and each.json.get(step) is not None:
                    found.append(each[step])
        return found

    def reach(self, steps: tuple[str, ...], through_nil: bool = False) -> list[Value]:
        """The places at the end of some steps, whether or not they hold a value."""
        found = [self]
        for step in steps:
            holders, found = found, []
            for each in holders:
                if step in _ALL:
                    found += iter(each)
                elif through_nil or each.json is not None:
                    found.append(each[step])
        return found

    def up(self, type_name: str = "") -> Value:
        """The nearest struct above of a type such as "PodSpec", or of any. Absent without one."""
        above, suffix = self.parent, type_name and f".{type_name}"
        while above is not None:
            if above.type.form == "struct" and above.type.name.endswith(suffix):
                return above
            above = above.parent
        return Value(None, ANY, None, "", self.write)

    @property
    def root(self) -> Value:
        return self if self.parent is None else self.parent.root

    @property
    def pointer(self) -> Pointer:
        steps, place = [], self
        while (parent := place.parent) is not None:
            steps.append(place.key)
            place = parent
        return tuple(steps[::-1])

    @property
    def server_pointer(self) -> Pointer:
        """The steps of the path by which the server's errors name this place."""
        own = () if self.parent is None else (*self.parent.server_pointer, self.key)
        return moved(own, self.write.renamed(self))

    # Updates

    @property
    def is_update(self) -> bool:
        return self.write.old is not None

    @property
    def old(self) -> Value:
        """The same place in the old object, with items paired by index. Absent on a create."""
        if self.parent is not None:
            return self.parent.old[self.key]
        old = self.write.old
        return Value(None, self.type, None, "", self.write) if old is None else old

    @property
    def changed(self) -> bool:
        """Whether this is an update that changes the value."""
        return self.is_update and not self.equals(self.old)

    def equals(self, other: Value) -> bool:
        """As the server compares: empty equals nil, and quantities go by their amounts."""
        return next(self.differences(other), None) is None

    def differences(self, other: Value) -> Iterator[Value]:
        """The deepest places at or below this one that differ from their like in `other`."""
        mine, theirs, form = self.json, other.json, self.type.form
        if mine == theirs or (form in ("list", "map") and not mine and not theirs):
            return
        if form == "list" and len(self) == len(other):
            for item in self:
                yield from item.differences(other[item.key])
        elif type(mine) is dict and type(theirs) is dict and form != "any":
            for name in mine | theirs:
                yield from self[name].differences(other[name])
        elif form != "quantity" or None in (mine, theirs) or self.quantity != other.quantity:
            yield self

    # Changing

    def default(self, json: JsonValue) -> None:
        """Gives the value unless one is set."""
        if self.json is None or not self.is_set:
            self.set(json)

    def set(self, json: JsonValue) -> None:
        """Gives the value, and marks it as the server's. Makes the parents that are absent."""
        parent = self.parent
        assert parent is not None
        if json and self.type.form in HELD_AS_GIVEN:
            new: JsonValue = json
        else:
            declared = parent.type.fields.get(self.name)
            new = held_field(json, declared) if declared else held(json, self.type)
        if new is None:
            self.drop()
        elif new != self.json:
            if parent.json is None:
                parent._make()
            if isinstance(parent.json, dict):
                parent.json[str(self.key)] = new
            elif isinstance(parent.json, list):
                parent.json[int(self.key)] = new
            self.json, self.write.has_changed = new, True
            self.write.admission.defaulted.append(self.pointer)

    def fill(self, name: str, json: JsonValue) -> None:
        """As `self[name].set(json)`, for an absent field that is `HELD_AS_GIVEN` and no zero."""
        mapping(self.json)[name] = json
        self.write.has_changed = True
        self.write.admission.defaulted.append((*self.pointer, name))

    def _make(self) -> None:
        assert self.parent is not None
        # Another cursor may have made it since this one was taken.
        self.json = self.parent[self.key].json
        if self.json is None:
            self.set({})

    def drop(self) -> None:
        """Takes a field, a map's entry or a list's item away."""
        parent = self.parent
        if parent is not None and isinstance(parent.json, list):
            parent.json[:] = [each for each in parent.json if each is not self.json]
            self.write.has_changed = True
            self.write.admission.dropped.append(self.pointer)
        if parent is None or not isinstance(parent.json, dict) or self.key not in parent.json:
            return
        declared = parent.type.fields.get(self.name)
        parent.json[self.key] = self.json = held_field(None, declared) if declared else None
        if self.json is None:
            del parent.json[self.key]
        self.write.has_changed = True
        self.write.admission.dropped.append(self.pointer)

    # Complaining. A phrase follows the path, and has no full stop. `at` is a move, as in `moved`.

    def refuse(
        self,
        phrase: str,
        *,
        at: str = "",
        fix: str = "",
        write: Scalar | None = None,
        code: Code = codes.INVALID,
    ) -> Problem:
        """An error. `fix` is the title of a fix, and `write` a value that would mend it."""
        remedy = Remedy(fix) if fix else None
        if write is not None:
            remedy = Remedy(fix or f"Write {shown(write)}", "write", dumps(write))
        return self._problem(code, phrase, at, remedy)

    def invalid(
        self,
        phrase: str,
        *,
        at: str = "",
        fix: str = "",
        write: Scalar | None = None,
        code: Code = codes.INVALID,
    ) -> Problem:
        """An error that quotes the value, with a phrase that starts with "must"."""
        quoted = "empty" if self.json is None else shown(self.json)
        return self.refuse(f"is {quoted}, but {phrase}", at=at, fix=fix, write=write, code=code)

    def missing(self, why: str = "", *, at: str = "", write: Scalar | None = None) -> Problem:
        """The error "is required", and then `why`."""
        return self.refuse(f"is required {why}".strip(), at=at, write=write, code=codes.REQUIRED)

    def forbid(self, why: str = "", *, at: str = "") -> Problem:
        """The error "must not be set", and then `why`. Its fix removes the field."""
        remedy = Remedy(f"Remove {subject(self.pointer)}", "remove")
        return self._problem(codes.NOT_ALLOWED, f"must not be set {why}".strip(), at, remedy)

    def frozen(self, why: str = "", *, at: str = "") -> Problem:
        """The error "cannot be changed", and then `why`."""
        fix = "Keep the old value, or delete the object and create it again"
        return self.refuse(f"cannot be changed {why}".strip(), at=at, fix=fix, code=codes.IMMUTABLE)

    def repeated(self, what: str = "", *, at: str = "") -> Problem:
        """The error for a second use of this value, or of `what`."""
        return self.refuse(f"repeats {what or shown(self.json)}", at=at, code=codes.DUPLICATE_ITEM)

    def warn(self, phrase: str, *, fix: str = "", write: Scalar | None = None) -> Problem:
        """A warning that the server gives."""
        return self.refuse(phrase, fix=fix, write=write, code=codes.SERVER_WARNING)

    def left_to_cluster(self, phrase: str) -> Problem:
        """A note that only a cluster knows the value, or can judge it."""
        return self.refuse(phrase, code=codes.LEFT_TO_CLUSTER)

    def _problem(self, code: Code, phrase: str, at: str, remedy: Remedy | None) -> Problem:
        place = keyed_path(moved(self.server_pointer, at)) if code.severity == "error" else None
        pointer = self.pointer
        stop = "" if phrase.endswith("?") else "."
        return Problem(code, f"{subject(pointer)} {phrase}{stop}", pointer, place, remedy=remedy)
