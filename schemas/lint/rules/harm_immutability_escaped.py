"""An immutability rule on a field that an update can remove, by itself or with what holds it."""

import re
from collections.abc import Iterator
from functools import partial

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.extensions import RULES
from schemas.findings import Code, Proof
from schemas.json_types import mappings, text
from schemas.lint.changes import AddRule, LintFix
from schemas.lint.proofs import ABSENT, Prover, Sample
from schemas.lint.reviewed import ReviewedVersion, is_in_status, is_required, name_of, path_of
from schemas.lint.runner import LintProblem

CODE = Code(
    "immutability-escaped",
    "warning",
    "A rule that reads oldSelf runs only where the old and the new object both have the field. One "
    "update can remove an optional field or its parent, and the next can set another value.",
)
_EQUALITY = re.compile(r"self([.\w]*)==oldSelf\1|oldSelf([.\w]*)==self\2")
_REMOVABLE = "This field is immutable only while it is there: an update can remove it."
_HOLDER_REMOVABLE = "An update can remove this object, and with it the immutable fields inside."


def check(version: ReviewedVersion) -> Iterator[LintProblem]:
    for field in version.fields:
        rules = _rules(field) if RULES in field.keywords else []
        index = next((n for n, rule in enumerate(rules) if _EQUALITY.fullmatch(rule)), None)
        if index is None or is_in_status(field):
            continue
        for each in field.with_ancestors():
            # To remove an item of a list or a map is not to change it.
            if not name_of(each):
                break
            if is_required(each) or "default" in each.keywords or _is_guarded(each):
                continue
            is_whole = each is field and "." not in rules[index]
            yield version.field_problem(
                CODE,
                _REMOVABLE if is_whole else _HOLDER_REMOVABLE,
                each,
                *((RULES, index) if is_whole else ()),
                fixes=_fixes(each),
                prove=partial(_prove, field, each),
            )


def _rules(field: WrittenSchema) -> list[str]:
    return ["".join(text(each.get("rule")).split()) for each in mappings(field.keywords.get(RULES))]


def _is_guarded(field: WrittenSchema) -> bool:
    """Whether a rule above a field makes its holder immutable, or asks whether it was there."""
    was_there = re.compile(rf"has\(oldSelf[.\w]*\.{re.escape(name_of(field))}\)")
    above = (rule for each in list(field.with_ancestors())[1:] for rule in _rules(each))
    return any(
        rule in ("self==oldSelf", "oldSelf==self") or was_there.search(rule) for rule in above
    )


def _fixes(field: WrittenSchema) -> list[LintFix]:
    from schemas.cel.names import escape

    name = name_of(field)
    if not (field.parent and (spelt := escape(name))):
        return []
    rule = f"!has(oldSelf.{spelt}) || has(self.{spelt})"
    change = AddRule(field.parent, rule, f"{name} cannot be removed once it is set")
    return [LintFix(f"Forbid its removal in the parent: {rule}", (change,), is_safe=False)]


def _prove(immutable: WrittenSchema, removed: WrittenSchema, prover: Prover) -> Proof | None:
    old, inner = prover.sample(immutable)
    at = inner[: len(list(removed.with_ancestors())) - 1]
    written = prover.write(Sample(old, at).with_value(ABSENT), old)
    if not written.is_accepted or written.value_at(at) is not None:
        return None
    return written.proof(f"The server accepts an update that removes {path_of(removed)}.")
