"""Changes to CEL rules. A rule breaks nothing only where that can be shown."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any, NamedTuple

from schemas import paths
from schemas.cel.errors import Refused
from schemas.cel.names import escape
from schemas.cel.syntax.parser import parse
from schemas.cel.syntax.tokens import tokenize
from schemas.diff import codes
from schemas.diff.changes import Delta, Steps
from schemas.diff.likeness import Alike
from schemas.diff.logic import TRUE, Clause, Facts, Known, Term, clauses, negated
from schemas.diff.rule_terms import Scope, Value, reduced
from schemas.diff.shapes import Shape
from schemas.diff.sites import Site, differing
from schemas.extensions import RULES
from schemas.model import mapping, sequence, text

Rule = dict[str, Any]

_ALIKE = 0.6
_RULES_TRIED = 8
_CEL_TYPES = {"duration": "duration", "date-time": "timestamp"}
# Whatever else a rule does with a duration or a timestamp no longer compiles, or holds as before.
_ORDERING = frozenset(("<", "<=", ">", ">="))


class _Spot(NamedTuple):
    """A place below a top, and the ways in which a rule there is not run at all."""

    known: Known
    steps: Steps = ()
    excuses: Clause = frozenset()

    def path(self, variable: str) -> Term:
        term: Term = ("name", variable)
        for step in self.steps:
            term = ("field", term, step)
        return term

    def below(self, name: str) -> "_Spot | None":
        if (known := self.known.below(name)) is None:
            return None
        field = ("field", self.path("self"), name)
        excuses = [negated(("has", field))] * (self.known.has(name) != TRUE)
        excuses += [("null", field)] * known.old.nullable
        return _Spot(known, (*self.steps, name), self.excuses.union(excuses))


def rule_deltas(site: Site) -> Iterator[Delta]:
    old, new = ({_key(rule): rule for rule in _rules(shape)} for shape in (site.old, site.new))
    for key in new:
        if key in old and old[key] != new[key]:
            what = "A rule's layout or message changes"
            yield site.delta(codes.DESCRIPTION_CHANGED, what, old[key], new[key], at=(RULES,))
    if old.keys() == new.keys():
        return
    gone = Alike({key: _words(rule) for key, rule in old.items() if key not in new})
    spot, old_facts, new_facts = _surroundings(site)
    numbers = {id(rule): n for n, rule in enumerate(sequence(site.new.keywords.get(RULES)))}
    for rule in (rule for key, rule in new.items() if key not in old):
        earlier = _predecessor(rule, [old[key] for key in gone.nearest(_words(rule), _RULES_TRIED)])
        if earlier:
            gone.remove(_key(earlier))
            was, now = differing(_text(earlier), _text(rule))
            what = f"The rule `{was}` becomes `{now}`"
        else:
            what = f"The rule `{_text(rule)}` is new"
        code = codes.RULE_CHANGED if earlier else codes.RULE_ADDED
        code = codes.RULE_SATISFIED if old_facts.imply(_clauses(rule, spot)) else code
        before, at = earlier and earlier.get("rule"), (RULES, numbers[id(rule)])
        yield site.delta(code, what, before, rule["rule"], at=at)
    for rule in map(old.__getitem__, gone.items):
        asked = _clauses(rule, spot)
        if not (asked and new_facts.imply(asked)):
            yield site.delta(codes.RULE_REMOVED, f"The rule `{_text(rule)}` is gone", rule["rule"])


def rereading_deltas(site: Site) -> Iterator[Delta]:
    """A rule that stays as it is gets other values once a format no longer gives them a type."""
    old, new = (_CEL_TYPES.get(text(each), "string") for each in site.values("format"))
    # A new format is breaking by itself.
    if old == new or new != "string" or "string" not in site.old.types & site.new.types:
        return
    for holder in (site, *site.ancestors()):
        below = [s for s in site.steps[len(holder.steps) :] if s not in (paths.ITEMS, paths.VALUES)]
        names, earlier = set(map(escape, below)), set(map(_key, _rules(holder.old)))
        for rule in _rules(holder.new):
            words = set(_key(rule)[1:])
            if _key(rule) in earlier and names <= words and not _ORDERING.isdisjoint(words):
                what = f"The rule `{_text(rule)}` now reads it as a string and not as a {old}"
                yield site.delta(codes.RULE_CHANGED, what, rule["rule"], rule["rule"])


def _rules(shape: Shape) -> list[Rule]:
    return [each for each in sequence(shape.keywords.get(RULES)) if text(mapping(each).get("rule"))]


def _text(rule: Rule) -> str:
    return " ".join(rule["rule"].split())


def _key(rule: Rule) -> tuple[Any, ...]:
    return rule.get("optionalOldSelf") is True, *_tokens(rule["rule"])


@lru_cache(maxsize=256)
def _tokens(rule: str) -> list[str]:
    try:
        return [token.text for token in tokenize(rule)]
    except Refused:
        return [rule]


def _words(rule: Rule) -> list[str]:
    return [*_tokens(rule["rule"]), *filter(None, [text(rule.get("message"))])]


def _predecessor(rule: Rule, gone: list[Rule]) -> Rule | None:
    """The old rule that it most likely rewrites. This decides only how the change is told."""

    def likeness(earlier: Rule) -> float:
        is_same_message = rule.get("message") and rule["message"] == earlier.get("message")
        return bool(is_same_message) + SequenceMatcher(None, _key(earlier), _key(rule)).ratio()

    nearest = max(gone, key=likeness, default=None)
    return nearest if nearest and likeness(nearest) >= _ALIKE else None


def _surroundings(site: Site) -> tuple[_Spot, Facts, Facts]:
    """The site as seen from the nearest root, item or map value, and each side's rules there."""
    top = site
    while top.parent and top.steps[-1] not in (paths.ITEMS, paths.VALUES):
        top = top.parent
    spot: _Spot | None = _Spot(Known(top.old, top.new))
    for name in site.steps[len(top.steps) :]:
        spot = spot and spot.below(name)
    if spot is None:
        top, spot = site, _Spot(Known(site.old, site.new))
    if top.facts is None:
        first = _Spot(Known(top.old, top.new))
        top.facts = Facts(_facts(first, 0)), Facts(_facts(first, 1))
    return spot, *top.facts


def _facts(spot: _Spot, side: int) -> Iterator[Clause]:
    shape = spot.known[side]
    for rule in _rules(shape):
        yield from _clauses(rule, spot)
    # A published schema may hold itself.
    for name in shape.properties if shape.reading.is_crd else ():
        if below := spot.below(name):
            yield from _facts(below, side)


def _clauses(rule: Rule, spot: _Spot) -> list[Clause]:
    is_optional, *words = _key(rule)
    excuses = spot.excuses
    earlier = Value(("optional", spot.path("oldSelf")))
    if "oldSelf" in words and not is_optional:
        excuses |= {("no old value", spot.steps)}
        earlier = Value(spot.path("oldSelf"), spot.known, True)
    scope = Scope({"self": Value(spot.path("self"), spot.known, True), "oldSelf": earlier})
    try:
        term = reduced(parse(rule["rule"]), scope).term
    except (Refused, RecursionError):
        term = ("unread", spot.steps, *words)
    return [clause | excuses for clause in clauses(term)]
