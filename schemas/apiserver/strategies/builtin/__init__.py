"""Kubernetes' own kinds, whose defaults and checks are Go code and not schema.

A family of kinds is one module here, whose `RULES` maps each kind's name to its `KindRules`, and
one line in `kind_rules.FAMILIES`. The module is loaded only when one of its kinds is needed.
"""
