"""Finds the lint rules and runs them on a CRD."""

import pkgutil
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module
from typing import Literal

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.json_types import JsonObject
from schemas.lint import rules
from schemas.lint.version import CrdVersion, LintProblem

# "harm" leaves out the matters of style.
Selection = Literal["none", "harm", "all"]


def lint_crd(
    crd: JsonObject, schemas: dict[int, list[WrittenSchema]], selection: Selection
) -> Iterator[LintProblem]:
    """Runs the selected rules on each version of a decoded CRD, given its schemas by its index."""
    for index, nodes in schemas.items() if selection != "none" else ():
        version = CrdVersion(crd, index, nodes)
        for check in _checks(with_style=selection == "all"):
            yield from check(version)


@cache
def _checks(with_style: bool) -> list[Callable[[CrdVersion], Iterable[LintProblem]]]:
    found = pkgutil.iter_modules(rules.__path__, f"{rules.__name__}.")
    modules = [import_module(each.name) for each in found]
    return [each.check for each in modules if with_style or not getattr(each, "IS_STYLE", False)]
