"""Compares CEL rules. A new or changed rule is harmless only where that can be proved."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from schemas import paths
from schemas.cel.errors import CompileError
from schemas.cel.names import escape
from schemas.cel.syntax.parser import parse
from schemas.cel.syntax.tokens import tokenize
from schemas.diff import codes
from schemas.diff.changes import Delta, Steps
from schemas.diff.proofs import terms
from schemas.diff.proofs.cel_terms import Scope, Value, reduced
from schemas.diff.proofs.terms import TRUE, Clause, Facts, StoredPart, Term
from schemas.diff.schema_pair import SchemaPair, differing_parts
from schemas.diff.side_schema import SideSchema
from schemas.extensions import RULES
from schemas.json_types import JsonObject, text

_SIMILAR_ENOUGH = 0.6
_RULES_TRIED = 8
_CEL_TYPES = {"duration": "duration", "date-time": "timestamp"}
# Whatever else a rule does with a duration or a timestamp no longer compiles, or holds as before.
_ORDERING = frozenset(("<", "<=", ">", ">="))


class _RuleSite(NamedTuple):
    """Where a rule stands below a root, item or map value, and when it is not run at all."""

    known: StoredPart
    steps: Steps = ()
    skipped_when: Clause = frozenset()

    def path(self, variable: str) -> Term:
        term: Term = ("name", variable)
        for step in self.steps:
            term = ("field", term, step)
        return term

    def below(self, name: str) -> "_RuleSite | None":
        if (known := self.known.below(name)) is None:
            return None
        field = ("field", self.path("self"), name)
        skipped_when = [terms.negated(("has", field))] * (self.known.has(name) != TRUE)
        skipped_when += [("null", field)] * known.old.nullable
        return _RuleSite(known, (*self.steps, name), self.skipped_when.union(skipped_when))


def rule_deltas(pair: SchemaPair) -> Iterator[Delta]:
    old, new = ({_key(rule): rule for rule in _rules(schema)} for schema in (pair.old, pair.new))
    for key in new:
        if key in old and old[key] != new[key]:
            what = "A rule's layout or message changes"
            yield pair.delta(codes.DESCRIPTION_CHANGED, what, old[key], new[key], at=(RULES,))
    if old.keys() == new.keys():
        return
    gone = terms.SimilarityIndex({key: _words(old[key]) for key in old if key not in new})
    site, old_facts, new_facts = _surroundings(pair)
    numbers = {id(rule): n for n, rule in enumerate(pair.new.rules)}
    for rule in (rule for key, rule in new.items() if key not in old):
        earlier = _predecessor(rule, [old[key] for key in gone.nearest(_words(rule), _RULES_TRIED)])
        if earlier:
            gone.remove(_key(earlier))
            was, now = differing_parts(_text(earlier), _text(rule))
            what = f"The rule `{was}` becomes `{now}`"
        else:
            what = f"The rule `{_text(rule)}` is new"
        code = codes.RULE_CHANGED if earlier else codes.RULE_ADDED
        code = codes.RULE_SATISFIED if old_facts.imply(_clauses(rule, site)) else code
        before, at = earlier["rule"] if earlier else None, (RULES, numbers[id(rule)])
        yield pair.delta(code, what, before, rule["rule"], at=at)
    for rule in map(old.__getitem__, gone.items):
        asked = _clauses(rule, site)
        if not (asked and new_facts.imply(asked)):
            yield pair.delta(codes.RULE_REMOVED, f"The rule `{_text(rule)}` is gone", rule["rule"])


def format_rule_deltas(pair: SchemaPair) -> Iterator[Delta]:
    """Reports the unchanged rules that read a string, now that the field has lost its format."""
    old, new = (_CEL_TYPES.get(text(each), "string") for each in pair.values("format"))
    # A new format is breaking by itself.
    if old == new or new != "string" or "string" not in pair.old.json_types & pair.new.json_types:
        return
    for holder in (pair, *pair.ancestors()):
        below = [s for s in pair.steps[len(holder.steps) :] if s not in (paths.ITEMS, paths.VALUES)]
        names, earlier = set(map(escape, below)), set(map(_key, _rules(holder.old)))
        for rule in _rules(holder.new):
            words = set(_key(rule)[1:])
            if _key(rule) in earlier and names <= words and not _ORDERING.isdisjoint(words):
                what = f"The rule `{_text(rule)}` now reads it as a string and not as a {old}"
                yield pair.delta(codes.RULE_CHANGED, what, rule["rule"], rule["rule"])


def _rules(schema: SideSchema) -> list[JsonObject]:
    return [each for each in schema.rules if text(each.get("rule"))]


def _text(rule: JsonObject) -> str:
    return " ".join(text(rule["rule"]).split())


def _key(rule: JsonObject) -> tuple[bool, *tuple[str, ...]]:
    return rule.get("optionalOldSelf") is True, *_tokens(text(rule["rule"]))


@lru_cache(maxsize=256)
def _tokens(rule: str) -> list[str]:
    try:
        return [token.text for token in tokenize(rule)]
    except CompileError:
        return [rule]


def _words(rule: JsonObject) -> list[str]:
    return [*_tokens(text(rule["rule"])), *filter(None, [text(rule.get("message"))])]


def _predecessor(rule: JsonObject, gone: list[JsonObject]) -> JsonObject | None:
    """The old rule that it most likely rewrites. This decides only how the change is worded."""

    def similarity(earlier: JsonObject) -> float:
        is_same_message = rule.get("message") and rule["message"] == earlier.get("message")
        return bool(is_same_message) + SequenceMatcher(None, _key(earlier), _key(rule)).ratio()

    nearest = max(gone, key=similarity, default=None)
    return nearest if nearest and similarity(nearest) >= _SIMILAR_ENOUGH else None


def _surroundings(pair: SchemaPair) -> tuple[_RuleSite, Facts, Facts]:
    """Locates a pair below the nearest root, item or map value, with each side's rules there."""
    top = pair
    while top.parent and top.steps[-1] not in (paths.ITEMS, paths.VALUES):
        top = top.parent
    site: _RuleSite | None = _RuleSite(StoredPart(top.old, top.new))
    for name in pair.steps[len(top.steps) :]:
        site = site and site.below(name)
    top = top if site else pair
    first = _RuleSite(StoredPart(top.old, top.new))
    if top.facts is None:
        top.facts = Facts(_facts(first, 0)), Facts(_facts(first, 1))
    return site or first, *top.facts


def _facts(site: _RuleSite, side: int) -> Iterator[Clause]:
    schema = site.known[side]
    for rule in _rules(schema):
        yield from _clauses(rule, site)
    # A published schema may hold itself.
    for name in schema.properties if schema.is_crd else ():
        if below := site.below(name):
            yield from _facts(below, side)


def _clauses(rule: JsonObject, site: _RuleSite) -> list[Clause]:
    is_optional, *words = _key(rule)
    skipped_when = site.skipped_when
    earlier = Value(("optional", site.path("oldSelf")))
    if "oldSelf" in words and not is_optional:
        skipped_when |= {("no old value", site.steps)}
        earlier = Value(site.path("oldSelf"), site.known, True)
    scope = Scope({"self": Value(site.path("self"), site.known, True), "oldSelf": earlier})
    try:
        term = reduced(parse(text(rule["rule"])), scope).term
    except (CompileError, RecursionError):
        term = ("unread", site.steps, *words)
    return [clause | skipped_when for clause in terms.clauses(term)]
