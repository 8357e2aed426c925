"""Counts the fields that references expand to, without making them."""

from collections.abc import Iterable

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import ParseBudget
from schemas.findings import InputError
from schemas.json_types import JsonValue, value_at
from schemas.loaders.schema_scan import SchemaScan
from schemas.model import Kind


def check_expansion(kinds: Iterable[Kind], scan: SchemaScan, budget: ParseBudget) -> None:
    """Refuses kinds whose references together expand to more fields than one input may have."""
    counter = _Counter(scan)
    for kind in kinds if budget.expands else ():
        schema = value_at(kind.document, kind.pointer)
        budget.fields += min(counter.fields(schema, kind.most_fields, {}), kind.most_fields)
        if budget.fields > limits.FIELDS_PER_IMPORT:
            message = f"References expand to more than {limits.FIELDS_PER_IMPORT:,} fields."
            raise InputError(LIMIT_EXCEEDED.at(message, file=kind.file))


class _Counter:
    def __init__(self, scan: SchemaScan) -> None:
        self._outline = scan.outline
        self._known: dict[int, int] = {}
        # The outermost schema that a cycle has led back to.
        self._reentered = 0

    def fields(self, schema: JsonValue, enough: int, within: dict[int, int]) -> int:
        """At least `enough`, or else the count. As in the index, a cycle is not entered."""
        key, depth = id(schema), len(within)
        if key in self._known:
            return self._known[key]
        if key in within or depth > limits.NESTING:
            self._reentered = min(self._reentered, within.get(key, 0))
            return 0
        count, targets = self._outline(schema)
        if not targets:
            self._known[key] = count
            return count
        within[key], before, self._reentered = depth, self._reentered, depth + 1
        for target in targets:
            if count >= enough:
                self._reentered = 0
                break
            # A step of its own, so that references with no field between them also end.
            count += self._known.get(id(target)) or self.fields(target, enough - count, within) or 1
        del within[key]
        # Inside a cycle the count depends on the way in.
        if self._reentered > depth or count >= limits.FIELDS_PER_KIND:
            self._known[key] = count
        self._reentered = min(before, self._reentered)
        return count
