"""What Kubernetes takes for a well-formed string: formats, names and RE2 patterns."""

from schemas.formats.names import (
    as_prefix,
    dns1035_label_problems,
    dns_label_problems,
    dns_subdomain_problems,
    label_value_problems,
    path_segment_problems,
    qualified_name_problems,
)
from schemas.formats.patterns import compile_pattern, is_matched, pattern_problem
from schemas.formats.table import checker_for, example_of

__all__ = [
    "as_prefix",
    "checker_for",
    "compile_pattern",
    "dns1035_label_problems",
    "dns_label_problems",
    "dns_subdomain_problems",
    "example_of",
    "is_matched",
    "label_value_problems",
    "path_segment_problems",
    "pattern_problem",
    "qualified_name_problems",
]
