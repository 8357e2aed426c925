"""Kubernetes' own kinds, whose defaults and checks are Go code and not schema.

Each module here declares rules in the vocabulary of `rules`. A new module needs no other line:
all are loaded when a built-in kind is first met, and none before.
"""
