"""Reads kustomizations. `schemas.kustomization` applies their patches."""
