"""The ways in which an expression can go wrong."""


class CompileError(Exception):
    """The server would not compile the expression."""

    def __init__(self, message: str, offset: int | None = None, hint: str = "") -> None:
        super().__init__(message)
        self.message, self.offset, self.hint = message, offset, hint


class ParseError(CompileError):
    """The expression is not valid CEL."""


class Unsupported(Exception):
    """We cannot tell what the server would say."""


class EvalError(Exception):
    """A run-time error. Functions raise it; it then travels as a value, as `||` may drop it."""


class Aborted(Exception):
    """A run-time error that nothing in the expression can drop."""


class CostLimitExceeded(Aborted):
    """The expression cost more than one call may."""


def no_overload(detail: str = "") -> EvalError:
    return EvalError(f"no such overload: {detail}" if detail else "no such overload")
