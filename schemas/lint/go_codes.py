"""The codes that `preview`'s advice and a review's lint rules both report."""

from schemas.findings import Code

ZERO_DEFAULTED = Code(
    "zero-becomes-default",
    "warning",
    "omitempty leaves out false and 0, and the server gives an absent field its default. Only a "
    "pointer lets Go tell zero from absent.",
)
