"""The file for a kustomization's `openapi:` field, with which custom resources' lists merge."""

from schemas.exports.kustomize.export import FILE_NAME, KustomizeExport, kustomize_export
from schemas.exports.kustomize.merge_keys import MergeKey

__all__ = ["FILE_NAME", "KustomizeExport", "MergeKey", "kustomize_export"]
