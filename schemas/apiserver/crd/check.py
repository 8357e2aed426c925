"""Moved to schemas.check.crds."""

from schemas.apiserver.crd import V1BETA1
from schemas.check.crds import check_crd, check_files

__all__ = ["V1BETA1", "check_crd", "check_files"]
