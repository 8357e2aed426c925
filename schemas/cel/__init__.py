"""Kubernetes' dialect of CEL: the rules under x-kubernetes-validations, checked and run."""

from schemas.cel.check import Excuses, RuleCheck
from schemas.cel.static.decl_types import has_type
from schemas.cel.validation import Rules

__all__ = ["Excuses", "RuleCheck", "Rules", "has_type"]
