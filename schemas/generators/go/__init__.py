"""Go source to declarations, without a Go toolchain.

Upstream: sigs.k8s.io/controller-tools/pkg/loader
"""
