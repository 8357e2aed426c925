"""An engine's answer in a form that can be compared."""

import copy

from schemas.merge.outcome import Refused


def outcome(engine, *arguments):
    """(answer, problems), where the answer is None for a refusal. The arguments must not change."""
    values = [each for each in arguments if isinstance(each, dict | list)]
    before = copy.deepcopy(values)
    try:
        answer = engine(*arguments)
        problems = answer.problems
    except Refused as refused:
        answer, problems = None, refused.problems
    assert values == before
    return answer, problems


def merged(engine, *arguments):
    answer, _ = outcome(engine, *arguments)
    return answer and answer.object


def names(problems):
    return [each.code.name for each in problems]


def check(scenario, engine, *more):
    answer, problems = outcome(engine, scenario.base, scenario.patch, *more)
    assert (answer and answer.object) == scenario.result
    assert names(problems) == scenario.codes
