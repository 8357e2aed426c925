"""What an expression is compiled in: its variables, and whether it is new or already stored.

Upstream: k8s.io/apiserver/pkg/cel/environment
"""

from typing import NamedTuple

from schemas.cel.types import DeclType, Type, optional, type_of


class Environment(NamedTuple):
    """The variables and the functions that an expression can name."""

    # In the order that `Program.run` takes their values.
    variables: tuple[tuple[str, Type], ...]
    # The server looks up sizes in this one type, whichever variable a value comes from.
    sizes: DeclType
    # A rule that is already stored may use a library one release before a new rule may.
    stored: bool = False


def rule_environment(own: DeclType, optional_old_self: bool, stored: bool) -> Environment:
    """The environment of a CRD's rule on a value of the type `own`."""
    value = type_of(own, "self")
    variables = ("self", value), ("oldSelf", optional(value) if optional_old_self else value)
    return Environment(variables, own, stored=stored)
