"""Seeded random pairs of CRDs, the second made from the first by a few edits."""

import copy

from schemas.check.crds import check_crd
from schemas.documents import Document
from schemas.loaders.crd import load_crd
from tests.conformance.random_objects import NAMES, RULES, Maker, X, random_crd

_MARKERS = ("list-type", "list-map-keys", "preserve-unknown-fields", "embedded-resource")
_FLAGS = ("nullable", "exclusiveMinimum", "exclusiveMaximum", *(X + m for m in _MARKERS[2:]))
_LARGEST = 2500
_TYPES = ("string", "integer", "number", "boolean")
_OBJECT_RULES = (
    "has(self.{0})",
    "!has(self.{0})",
    "!has(self.{0}) || has(self.{1})",
    "has(self.{0}) || has(self.{1})",
    "has(self.{0}) ? has(self.{1}) : true",
    "!(has(self.{0}) && has(self.{1}))",
    "self.{0} == self.{0} ? has(self.{1}) : true",
    "(has(self.{0}) ? 1 : 0) + (has(self.{1}) ? 1 : 0) <= 1",
    "has(self.{0}) == has(self.{1})",
    "[has(self.{0}), has(self.{1})].filter(x, x).size() <= 1",
)


def _nodes(schema):
    yield schema
    below = [schema.get("items"), schema.get("additionalProperties")]
    for child in (*below, *schema.get("properties", {}).values()):
        if isinstance(child, dict):
            yield from _nodes(child)


class Editor(Maker):
    def drop_keyword(self, node):
        node.pop(self.choice(sorted(node)))

    def flip_flag(self, node):
        flag = self.choice(_FLAGS)
        if not node.pop(flag, None):
            node[flag] = True

    def limit(self, node):
        node.update(self.limits(node.get("type") or self.choice(_TYPES[:2]), 0.4))

    def nudge(self, node):
        for keyword in self.some([k for k in node if k[:3] in ("min", "max", "mul")], 1):
            node[keyword] += self.choice((1, -1, 0.5) if "um" in keyword else (1, -1))
        if "enum" in node:
            more = self.choice(("z", "a") if isinstance(node["enum"][0], str) else (7, 1))
            node["enum"] = self.choice(
                (node["enum"][::-1], node["enum"][1:], [*node["enum"], more])
            )

    def retype(self, node):
        if node.pop("type", None) in _TYPES and self.chance(0.4):
            node[X + self.choice(("int-or-string", "preserve-unknown-fields"))] = True
        else:
            node["type"] = self.choice(_TYPES)

    def add_field(self, node):
        name = self.choice(NAMES[:4])
        node.setdefault("properties", {})[name] = self.schema(1, correlates=False)
        if self.chance(0.2):
            node["required"] = sorted({*node.get("required", ()), name})
        elif self.chance(0.5):
            self.add_condition(node, name)

    def remove_field(self, node):
        for name in self.some(node.get("properties", {}), 1):
            del node["properties"][name]

    def require(self, node):
        node["required"] = self.some(node.get("properties", {}), 2)

    def default(self, node):
        empty = {"string": "", "array": [], "object": {}}.get(node.get("type"))
        node.update(self.with_default(node) if self.chance(0.5) else {"default": empty})

    def make_map(self, node):
        node.pop("properties", None)
        node["additionalProperties"] = self.choice((True, self.schema(1, correlates=False)))

    def relist(self, node):
        keys = self.some(node.get("items", {}).get("properties", {}), 2)
        node.pop(f"{X}list-map-keys", None)
        node[f"{X}list-type"] = "map" if keys else self.choice(("set", "atomic"))
        node.update({f"{X}list-map-keys": keys} if keys else {})

    def add_condition(self, node, name=None):
        names = [each for each in node.get("properties", {}) if each in NAMES[:4]]
        rules = RULES.get(node.get("type"), ())
        if names:
            pair = self.sample([name or self.choice(names), self.choice(names)], 2)
            rules = [each.format(*pair) for each in _OBJECT_RULES]
        members = node.get("oneOf") or node.get("anyOf")
        if members and name:
            members.append({"required": [name]})
        elif rules and self.chance(0.7):
            node.setdefault(f"{X}validations", []).append({"rule": self.choice(rules)})
        else:
            node.update(self.junctor(node))

    def edit(self, crd):
        root = self.choice(crd["spec"]["versions"])["schema"]["openAPIV3Schema"]
        node = self.choice([each for each in _nodes(root) if each])
        edits = [self.drop_keyword] * 3 + [self.flip_flag, self.limit, self.nudge, self.default]
        edits += [self.add_condition]
        if node.get("type") == "object":
            edits += [self.add_field] * 4 + [self.remove_field, self.require, self.make_map]
        edits += [self.relist] * 3 if node.get("type") == "array" else [self.retype]
        self.choice(edits)(node)


def _is_accepted(crd):
    return not any(each.severity == "error" for each in check_crd(Document(crd, "")).findings)


def _edited(crd, editor, count):
    for _ in range(40):
        edited = copy.deepcopy(crd)
        editor.edit(edited)
        if edited != crd and _is_accepted(edited):
            crd, count = edited, count - 1
        if not count:
            break
    return crd


def random_pair(seed):
    """Both are CRDs that the API server accepts. None where the seed's is not, or is large."""
    editor, old = Editor(f"edits {seed}"), random_crd(seed)
    for version in old["spec"]["versions"]:
        for node in _nodes(version["schema"]["openAPIV3Schema"]):
            if node.get("type") == "object" and "default" not in node and editor.chance(0.15):
                editor.add_condition(node)
    # Objects for lists within lists are slow to draw.
    if len(str(old)) > _LARGEST or str(old).count("'items'") > 4 or not _is_accepted(old):
        return None
    return old, _edited(old, editor, editor.choice((1, 1, 2, 3)))


def kinds_of(crd):
    return load_crd(Document(crd, "crd.yaml")).kinds
