"""What Kubernetes takes for a well-formed string: formats, names and RE2 patterns.

This package imports nothing else of ours.

- `checker_for("date-time")` gives the API server's test for a schema's `format`, or None for a
  format that it ignores.
- Each `..._problems(text)` gives what is wrong with a name, one phrase for each error that the
  server would give, and an empty list for a good name.
- `compile_pattern(pattern)` gives a compiled RE2 pattern, and `pattern_problem` says why not.
"""

from schemas.formats.names import (
    as_prefix,
    dns1035_label_problems,
    dns_label_problems,
    dns_subdomain_problems,
    label_value_problems,
    path_segment_problems,
    qualified_name_problems,
)
from schemas.formats.patterns import compile_pattern, pattern_problem
from schemas.formats.table import checker_for, example_of

__all__ = [
    "as_prefix",
    "checker_for",
    "compile_pattern",
    "dns1035_label_problems",
    "dns_label_problems",
    "dns_subdomain_problems",
    "example_of",
    "label_value_problems",
    "path_segment_problems",
    "pattern_problem",
    "qualified_name_problems",
]
