"""What the rules about lists that two managers cannot share have in common."""

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import LIST_KEYS, LIST_TYPE, MAP_TYPE
from schemas.findings import Proof
from schemas.json_types import mapping, sequence
from schemas.lint.changes import Change, LintFix, SetKeyword, SetRequired
from schemas.lint.proofs import NoExample, Prover, Sample
from schemas.lint.reviewed import is_required, name_of


def is_replaced_with_holder(field: WrittenSchema) -> bool:
    """Whether an apply replaces something around a field whole, so that its own type is idle."""
    holders = (each.keywords for each in field.with_ancestors() if each is not field)
    return any(
        each.get(MAP_TYPE) == "atomic" or ("items" in each and each.get(LIST_TYPE) != "map")
        for each in holders
    )


def as_map_list(field: WrittenSchema, key: WrittenSchema) -> LintFix:
    """Not safe: a stored object may repeat a key."""
    changes: list[Change] = [
        SetKeyword(field, LIST_TYPE, "map"),
        SetKeyword(field, LIST_KEYS, [name_of(key)]),
    ]
    if not (is_required(key) or "default" in key.keywords):
        changes.append(SetRequired(key, True))
    return LintFix(f"Make it a map list, keyed by {name_of(key)}", tuple(changes), is_safe=False)


def prove_conflict(key: WrittenSchema, prover: Prover) -> Proof | None:
    """Two managers each apply one item, with different keys."""
    sample = prover.sample(key)
    items = Sample(sample.object, sample.at[:-2])
    first, *rest = sequence(items.value)
    for value in prover.values(key):
        second = items.with_value([mapping(first) | {name_of(key): value}, *rest])
        if value != sample.value and prover.write(second, at=items.at).is_accepted:
            written = prover.apply(second, sample.object, items.at)
            summary = "A second manager's apply of another item conflicts with the first one's."
            return written.proof(summary) if written.outcome == "conflict" else None
    raise NoExample
