"""Collects findings, each once, at the place in the source that they are about."""

from schemas.findings import Code, Finding, Fix
from schemas.generators.declarations import Span
from schemas.generators.python.codes import NEEDS_RUNNING
from schemas.generators.python.scopes import Expr


class Report:
    def __init__(self) -> None:
        self._findings: dict[Finding, None] = {}

    @property
    def findings(self) -> list[Finding]:
        return sorted(self._findings, key=lambda each: (each.file or "", each.line or 0))

    def add(self, code: Code, where: Expr | Span, message: str, *fixes: Fix) -> None:
        span = where.scope.source.span(where.node) if isinstance(where, Expr) else where
        self.keep(code.at(message, file=span.file, line=span.line, column=span.column, fixes=fixes))

    def keep(self, *findings: Finding) -> None:
        self._findings |= dict.fromkeys(findings)

    def needs_running(self, what: str, expr: Expr) -> None:
        message = f"{what} `{expr}` cannot be known without running the code, and is left out."
        self.add(NEEDS_RUNNING, expr, message)
