"""Kubernetes' own kinds and Go types."""
