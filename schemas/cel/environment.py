"""What an expression is compiled in: its variables, and the release whose libraries it may use.

Upstream: k8s.io/apiserver/pkg/cel/environment
"""

from typing import NamedTuple

from schemas.cel.types import DeclType, Type, optional, type_of

Release = tuple[int, int]

# The release whose libraries, costs and messages this package has.
MODELLED_RELEASE: Release = (1, 34)


class Environment(NamedTuple):
    """The variables and the functions that an expression can name."""

    # In the order that `Program.run` takes their values.
    variables: tuple[tuple[str, Type], ...]
    # The server looks up sizes in this one type, whichever variable a value comes from.
    sizes: DeclType
    release: Release = MODELLED_RELEASE
    # A rule that is already stored may use a library one release before a new rule may.
    stored: bool = False


def rule_environment(own: DeclType, optional_old_self: bool, stored: bool) -> Environment:
    """The environment of a CRD's rule on a value of the type `own`."""
    value = type_of(own, "self")
    variables = ("self", value), ("oldSelf", optional(value) if optional_old_self else value)
    return Environment(variables, own, stored=stored)
