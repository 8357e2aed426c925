from itertools import product

import pytest

from schemas.apiserver.release import MODELLED_RELEASE
from schemas.cel.errors import EvalError
from schemas.cel.library import FUNCTIONS
from schemas.cel.library.registry import implementation
from schemas.cel.runtime.access import Frame, Slot
from schemas.cel.runtime.call_costs import cost_function
from schemas.cel.runtime.calls import applying, strict_call
from schemas.cel.runtime.common_calls import common_call
from schemas.cel.runtime.values import MISSING, Duration, Uint

VALUES = [
    *(0, 1, -1, 2**63 - 1, -(2**63), Uint(1), Duration(1), 1.0, True, False, None),
    *("", "a", "a" * 30, "a" * 31, b"a", [], [1], {"a": 1}, EvalError("failed")),
]
OF_TWO = ("_==_", "_!=_", "_<_", "_<=_", "_>_", "_>=_", "_+_")


def result_and_cost(run, values):
    frame = Frame(list(values), MODELLED_RELEASE)
    return repr(run(frame)), frame.cost


@pytest.mark.parametrize("name", ["!_", "size", *OF_TWO])
def test_a_common_call_gives_and_costs_what_any_other_would(name):
    args = [Slot(0), Slot(1)] if name in OF_TWO else [Slot(0)]
    for sure in (None, *FUNCTIONS[name]):
        function, stops_early = implementation(name, sure, len(args))
        apply = applying(function, cost_function(name, sure))
        for values in product(VALUES, repeat=len(args)):
            expected = result_and_cost(strict_call(apply, args, stops_early), values)
            for second in (MISSING, *values[1:]):
                assert result_and_cost(common_call(name, args, second, apply), values) == expected
