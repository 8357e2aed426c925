"""Scans a document's schemas for bad keywords, dangling references and runaway expansion."""

from collections.abc import Iterable
from typing import TypeAlias

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import Document, ParseBudget, Pointer
from schemas.findings import Code, Finding, InputError
from schemas.json_types import JsonObject, JsonValue, value_at
from schemas.loaders import codes
from schemas.model import Kind
from schemas.structural.references import ref_target

_SCHEMA = (dict, bool)
_EXPECTED: dict[str, tuple[tuple[type, ...], str]] = {
    "properties": ((dict,), "a mapping of names to schemas"),
    "items": (_SCHEMA, "one schema"),
    "additionalProperties": (_SCHEMA, "a schema or a boolean"),
    "required": ((list,), "a list of names"),
    "type": ((str, list), "the name of a type"),
    "$ref": ((str,), "a string"),
    **dict.fromkeys(("allOf", "anyOf", "oneOf"), ((list,), "a list of schemas")),
}
_BEYOND_LEAVES = frozenset(_EXPECTED) - {"type"}

# How many fields a schema writes out itself, and the schemas that it refers to.
Outline = tuple[int, list[JsonValue]]
# The trail of a parent and the steps from it, so that no pointer is built unless one is reported.
_Trail: TypeAlias = "tuple[_Trail, Pointer] | None"


class SchemaScan:
    """One walk over the schemas at pointers into `root`, which is itself at `base` in `document`.

    It gives their faults in `findings`, and can then count the fields that references expand to.
    """

    def __init__(
        self,
        document: Document,
        root: JsonValue,
        schemas: Iterable[tuple[Pointer, JsonValue]],
        base: Pointer = (),
    ) -> None:
        self._document, self._root, self._base = document, root, base
        self.findings: list[Finding] = []
        # What each $ref names, or None.
        self.targets: JsonObject = {}
        self._counts: dict[int, int] = {}
        # The depth of the outermost schema that a cycle has led back to.
        self._reentered = 0
        self._outlines = {
            id(schema): self._walk(schema, (None, pointer), self.findings)
            for pointer, schema in schemas
        }

    def check_expansion(self, kinds: Iterable[Kind], budget: ParseBudget) -> None:
        """Refuses kinds whose references together expand to more fields than one input may have."""
        for kind in kinds if budget.expands else ():
            schema = value_at(kind.document, kind.pointer)
            budget.fields += min(self._count(schema, kind.most_fields, {}), kind.most_fields)
            if budget.fields > limits.FIELDS_PER_IMPORT:
                message = f"References expand to more than {limits.FIELDS_PER_IMPORT:,} fields."
                raise InputError(LIMIT_EXCEEDED.at(message, file=kind.file))

    def _count(self, schema: JsonValue, enough: int, within: dict[int, int]) -> int:
        """Counts a schema's fields until there are `enough`. Like the index, it skips cycles."""
        key, depth = id(schema), len(within)
        if key in self._counts:
            return self._counts[key]
        if key in within or depth > limits.NESTING:
            self._reentered = min(self._reentered, within.get(key, 0))
            return 0
        # A $ref may also name a schema in the middle of another, whose faults are reported already.
        if key not in self._outlines:
            self._outlines[key] = self._walk(schema, None, [])
        count, targets = self._outlines[key]
        if not targets:
            self._counts[key] = count
            return count
        within[key], before, self._reentered = depth, self._reentered, depth + 1
        for target in targets:
            if count >= enough:
                self._reentered = 0
                break
            # A step of its own, so that references with no field between them also end.
            known = self._counts.get(id(target))
            count += known or self._count(target, enough - count, within) or 1
        del within[key]
        # Inside a cycle the count depends on the way in.
        if self._reentered > depth or count >= limits.FIELDS_PER_KIND:
            self._counts[key] = count
        self._reentered = min(before, self._reentered)
        return count

    def _walk(self, top: JsonValue, top_trail: _Trail, findings: list[Finding]) -> Outline:
        count, targets = 0, []
        pending: list[tuple[JsonValue, _Trail, int]] = [(top, top_trail, 0)]
        for schema, trail, length in pending:
            # Each field below repeats the path.
            if length > limits.PATH_CHARACTERS:
                message = f"A path has more than {limits.PATH_CHARACTERS:,} characters."
                raise InputError(self._finding(LIMIT_EXCEEDED, message, trail))
            if type(schema) is not dict:
                if schema is not None and type(schema) is not bool:
                    findings.append(self._malformed(trail, "a schema"))
                continue
            for keyword in schema:
                if keyword not in _EXPECTED or (value := schema[keyword]) is None:
                    continue
                form = type(value)
                if form not in _EXPECTED[keyword][0]:
                    findings.append(self._malformed((trail, (keyword,)), _EXPECTED[keyword][1]))
                elif keyword == "type" or keyword == "required":
                    continue
                elif form is str:
                    if value not in self.targets:
                        self._resolve(value, (trail, (keyword,)), findings)
                    targets.append(self.targets[value])
                elif keyword == "properties":
                    count += len(value)
                    for name, child in value.items():
                        # Most properties are sound leaves, and are not worth a trail.
                        if not (
                            type(child) is dict
                            and type(child.get("type")) is str
                            and _BEYOND_LEAVES.isdisjoint(child)
                        ):
                            pending.append((child, (trail, (keyword, name)), length + len(name)))
                elif form is list:
                    pending += [
                        (child, (trail, (keyword, index)), length)
                        for index, child in enumerate(value)
                    ]
                else:
                    pending.append((value, (trail, (keyword,)), length))
        return count, targets

    def _resolve(self, ref: str, trail: _Trail, findings: list[Finding]) -> None:
        self.targets[ref] = ref_target(self._root, ref)
        if self.targets[ref] is None:
            message = f"`{ref}` is not defined in this document."
            findings.append(self._finding(codes.DANGLING_REFERENCE, message, trail))

    def _malformed(self, trail: _Trail, expected: str) -> Finding:
        name = "".join(map(str, _pointer(trail)[-1:]))
        return self._finding(codes.SCHEMA_MALFORMED, f"`{name}` should be {expected}.", trail)

    def _finding(self, code: Code, message: str, trail: _Trail) -> Finding:
        pointer = (*self._base, *_pointer(trail))
        line, column = self._document.line_of(*pointer), self._document.column_of(*pointer)
        return code.at(message, file=self._document.file, line=line, column=column)


def _pointer(trail: _Trail) -> Pointer:
    pointer: Pointer = ()
    while trail:
        trail, steps = trail
        pointer = (*steps, *pointer)
    return pointer
