"""The YAML of a v1beta1 CRD, for the findings on its v1 form."""

from dataclasses import replace

from schemas.check.v1beta1 import Conversion
from schemas.documents import Document, Pointer
from schemas.findings import Fix
from schemas.lint.reviewed import Location
from schemas.lint.runner import LintProblem
from schemas.linting.yaml_origin import YamlOrigin


class ConvertedOrigin(YamlOrigin):
    """Its fixes have no edits, as they are for a text that is not written yet."""

    def __init__(self, document: Document, base: Pointer, conversion: Conversion) -> None:
        super().__init__(document, base)
        self._conversion = conversion

    def locate(self, problem: LintProblem) -> Location:
        return super().locate(replace(problem, pointer=self._conversion.origin(problem.pointer)))

    def fixes(self, problem: LintProblem) -> list[Fix]:
        return [Fix(each.title, is_safe=each.is_safe) for each in problem.fixes]
