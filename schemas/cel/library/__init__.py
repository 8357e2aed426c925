"""Every function of the dialect. Importing a module declares its functions."""

from schemas.cel.library import (  # noqa: F401
    addresses,
    authorizer,
    collections,
    conversions,
    formatting,
    named_formats,
    operators,
    optionals,
    quantities,
    regexes,
    strings,
    times,
    urls,
    versions,
)
from schemas.cel.library.registry import FUNCTIONS

__all__ = ["FUNCTIONS"]
