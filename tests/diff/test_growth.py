"""Work grows in line with the number of changed rules."""

import sys

import pytest

from schemas.diff.comparing import compare
from tests.diff.pairs import INTEGER, rules
from tests.diff.random_edits import kinds_of
from tests.samples import crd, obj


def on_one_field(size, step):
    return obj(n=INTEGER) | rules(*(f"self.n != {2 * n + step}" for n in range(size)))


def on_the_parent(size, step):
    fields = {f"f{n}": INTEGER for n in range(size)}
    return obj(**fields) | rules(*(f"self.{name} > {step}" for name in fields))


def on_each_field(size, step):
    return obj(**{f"f{n}": INTEGER | rules(f"self > {step}") for n in range(size)})


def calls_in(function, *arguments):
    count = 0

    def note(*_):
        nonlocal count
        count += 1

    sys.setprofile(note)
    try:
        function(*arguments)
    finally:
        sys.setprofile(None)
    return count


def sides(shape, size):
    return [kinds_of(crd(spec=shape(size, step))) for step in (0, 1)]


@pytest.mark.parametrize("shape", [on_one_field, on_the_parent, on_each_field])
def test_four_times_the_rules_take_four_times_the_work(shape):
    compare(*sides(shape, 1))
    assert calls_in(compare, *sides(shape, 160)) < 5 * calls_in(compare, *sides(shape, 40))


@pytest.mark.parametrize("shape", [on_the_parent, on_each_field])
def test_each_of_many_rules_is_held_to_the_one_that_it_was(shape):
    old, new = sides(shape, 100)
    assert {each.code.name for each in compare(old, new).changes} == {"rule-changed"}
    assert {each.code.name for each in compare(new, old).changes} == {"rule-satisfied"}
