"""What `kustomize build` (5.8.1) makes of one resource and one strategic merge patch.

Upstream: sigs.k8s.io/kustomize/kyaml/yaml/merge2 and sigs.k8s.io/kustomize/api/resource
"""

from schemas.merge.kustomize.build import kustomize_merge

__all__ = ["kustomize_merge"]
