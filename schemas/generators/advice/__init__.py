"""Mistakes in Go and Python source that controller-gen does not report, and edits that fix them.

`uses` finds the user's declarations that the kinds reach, and `review` holds them for the checks.
A check reports at the declaration, with fixes that it makes through `rewrite`. `lint_markers` puts
the findings of `schemas.lint` on the finished CRDs in the source.
"""

from collections.abc import Callable

from schemas.generators.advice.deep_copy import check_deep_copy
from schemas.generators.advice.free_form_checks import check_free_form
from schemas.generators.advice.ignored import check_ignored_markers
from schemas.generators.advice.kinds import check_kinds
from schemas.generators.advice.lists import check_lists
from schemas.generators.advice.nesting import check_cycles, check_nested_metadata
from schemas.generators.advice.overrides import check_overrides
from schemas.generators.advice.repairs import offer_repairs
from schemas.generators.advice.review import Review
from schemas.generators.advice.structure import check_structure, check_values
from schemas.generators.advice.tags import check_tag_options, check_tags
from schemas.generators.builder import Build

# A check skips the declarations that an earlier one has reported, so the specific ones come first.
_CHECKS = (
    check_free_form,
    check_cycles,
    check_structure,
    offer_repairs,
    check_deep_copy,
    check_tags,
    check_tag_options,
    check_nested_metadata,
    check_lists,
    check_values,
    check_overrides,
    check_ignored_markers,
    check_kinds,
)


def review_source(built: Build, text_of: Callable[[str], str], with_fixes: bool) -> Review:
    """Runs every check. The review's `findings` are the build's, some now with fixes, and its own.

    `text_of` gives the text of one of the user's files by its name in findings. Call this after
    any patches are applied to the CRDs, so that a fault that they mend is not reported.
    """
    review = Review(built, text_of, with_fixes)
    for check in _CHECKS:
        check(review)
    return review
