"""The codes and groups that `--select` and `--ignore` name."""

from explorer.services.options import Texts, bad_argument
from schemas.lint.selection import GROUPS, rule_codes
from schemas.spelling import did_you_mean


def codes_in(given: Texts) -> list[str]:
    """A value may have several, with commas between."""
    return ",".join(given).replace(",", " ").split()


def selected_rules(given: Texts) -> list[str]:
    """Raises `InputError` for a name that is no rule and no group."""
    names, known = codes_in(given), [*rule_codes(), *GROUPS]
    if unknown := next((name for name in names if name not in known), None):
        raise bad_argument(f"No rule is named {unknown}.{did_you_mean(unknown, known)}")
    return names
