"""What the comparison claims of patterns and rules is held against running them."""

from collections import Counter
from itertools import product
from random import Random

from schemas.apiserver.resource import resource_of
from schemas.diff.proofs.patterns import Undecided, lost_string
from schemas.formats.patterns import compile_pattern
from tests.diff.pairs import INTEGER, array, compared, rules, with_field
from tests.diff.random_edits import kinds_of
from tests.diff.test_properties import faults
from tests.samples import STRING, obj

ATOMS = ("a", "b", ".", "[^a]", r"\d", r"\W", r"\s", r"[\S\n]", "[a1]", "^", "$", "")
REPEATS = ("*", "+", "?", "{2}", "{0,2}", "{1,}", "*?")
STRINGS = ["".join(each) for size in range(4) for each in product("ab1 \né", repeat=size)]


def random_pattern(random, depth=3):
    if not depth or random.random() < 0.15:
        return random.choice(ATOMS)
    first, second = (random_pattern(random, depth - 1) for _ in range(2))
    repeated = f"(?:{first}){random.choice(REPEATS)}"
    return random.choice((first + second, f"({first}|{second})", repeated))


def test_a_pattern_loses_a_string_exactly_where_re2_says_so(count=300):
    verdicts = Counter()
    for random in map(Random, range(count)):
        texts = [random.choice(("^{}$", "^{}$", "{}")).format(random_pattern(random)) for _ in "12"]
        old, new = map(compile_pattern, texts)
        lost = lost_string(*texts)
        verdicts[lost is None] += 1
        for each in STRINGS if lost is None else [lost]:
            assert bool(old.search(each) and not new.search(each)) == (lost is not None), texts
    assert min(verdicts[True], verdicts[False]) > 30


def test_patterns_that_cannot_be_followed_are_undecided():
    foreign = ("(?i)a", r"\pL", "[[:alpha:]]", "a{,2}", "a{01}", r"\ba", "(", "a++")
    assert {lost_string("a", each) for each in foreign} == {Undecided}
    assert lost_string("a.{40}$", "a.{40}$|b") is Undecided


TESTS = (
    *("has(self.a)", "has(self.n)", "has(self.fresh)", "has(self.a) != has(self.fresh)"),
    *("self.a in ['x']", "self.a in ['x', 'y']", "self.a == 'y'", "has(self.a) == false"),
    *("self.n < 1", "self.n <= 1", "self.n < 2", "self.n > 0", "self.n >= 0", "1 <= self.n"),
    *("self.l.all(e, e < 1)", "self.l.all(e, e < 2)", "self.l.exists(e, e < 1)"),
    *("self.l.exists(e, e <= 1)", "self.l.exists_one(e, e < 1)", "self.l.exists_one(e, e < 2)"),
    *(
        f"[has(self.a), has(self.{name})].filter(x, x == true).size() {comparison}"
        for name in ("n", "fresh")
        for comparison in ("<= 1", "== 1", ">= 1")
    ),
)
FORMS = ("{}", "!({})", "({}) || ({})", "({}) && ({})", "({}) ? ({}) : true", "({}) ? ({}) : ({})")
FIELDS = {"a": STRING, "n": INTEGER, "l": array(INTEGER)}
VALUES = [
    {name: value for name, value in zip(FIELDS, values, strict=True) if value is not None}
    for values in product((None, "x", "y"), (None, 0, 1, 2), (None, [], [1], [0, 1]))
]


def test_no_old_object_breaks_a_rule_that_is_called_satisfied(count=400):
    satisfied = 0
    for random in map(Random, range(count)):
        form, tests = (
            random.choice(FORMS),
            random.choices([t for t in TESTS if "fresh" not in t], k=3),
        )
        earlier, index = form.format(*tests), random.randrange(form.count("{}"))
        tests[index] = TESTS[(TESTS.index(tests[index]) + random.randint(-2, 6)) % len(TESTS)]
        old = with_field(obj(**FIELDS) | rules(earlier))
        new = with_field(obj(**FIELDS, fresh=STRING) | rules(form.format(*tests)))
        if "rule-satisfied" not in {each.code.name for each in compared(old, new).changes}:
            continue
        satisfied += 1
        (was,), (now,) = kinds_of(old), kinds_of(new)
        assert resource_of(now).rules
        head = {"apiVersion": was.api_version, "kind": was.name, "metadata": {"name": "a"}}
        for value in (head | {"spec": {"field": each}} for each in VALUES):
            assert faults(value, was) or not faults(value, now), (earlier, tests, value)
    assert satisfied > 20
