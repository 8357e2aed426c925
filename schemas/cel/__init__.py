"""Kubernetes' dialect of CEL: the rules under x-kubernetes-validations, checked and run."""

from schemas.cel.results import ABSENT, RuleProblem, Violation
from schemas.cel.review import check_rules
from schemas.cel.validation import Rules

__all__ = ["ABSENT", "RuleProblem", "Rules", "Violation", "check_rules"]
