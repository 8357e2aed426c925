"""Keeps a Secret's data out of findings, which end up in CI logs and annotations."""

from schemas.merge.apply.codes import CLEARS_NOTHING, CONFLICT, FORCED
from schemas.merge.codes import RESULT_NOT_STORED, RESULT_REFUSED
from schemas.problems import Problem, object_path
from schemas.server_limits import LAST_APPLIED

# These name only paths and managers, or pass on a dry run's words, which quote no Secret.
_QUOTE_NOTHING = (CONFLICT, FORCED, CLEARS_NOTHING, RESULT_NOT_STORED, RESULT_REFUSED)


def discreet(problem: Problem) -> str:
    """The message of a problem on a Secret. One on its data gives way to the code's explanation."""
    at = problem.pointer
    holds_data = at[:1] in (("data",), ("stringData",)) or LAST_APPLIED in at
    if not holds_data or problem.code in _QUOTE_NOTHING:
        return problem.message
    return f"{object_path(at[:3])}: {problem.code.explanation} A Secret's data is not shown."
