"""Which rules run. That goes by their modules' names, so a rule that does not run is not loaded.

(no prefix)   `check`, `preview` and `review`
harm_, go_    `review`
style_        `review`, if it is selected
"""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from types import ModuleType

from schemas.lint import rules

GROUPS = ("harm", "go", "style")


def rule_codes() -> list[str]:
    """The code of every rule."""
    return list(_modules())


def is_lint_code(code: str) -> bool:
    """Whether a review runs the code's rule itself, and so drops what `check` said of it."""
    name, prefix = _modules().get(code, ("", ""))
    return bool(prefix or (name and not getattr(_load(name), "VARIES_BY_RELEASE", False)))


def everyday_rules() -> list[ModuleType]:
    """The rules that `check` and `preview` choose from."""
    return [_load(name) for name, prefix in _modules().values() if not prefix]


def select_rules(select: Iterable[str] = (), ignore: Iterable[str] = ()) -> list[ModuleType]:
    """The rules of a review: those about harm and those selected, less those ignored.

    Each name is a code or one of `GROUPS`, and any other is passed over. A rule that is selected by
    its code runs though its group is ignored. The group `harm` holds the group `go`.
    """
    selected, ignored, chosen = set(select), set(ignore), []
    for code, (name, prefix) in _modules().items():
        is_style = prefix == "style" or (not prefix and getattr(_load(name), "IS_STYLE", False))
        groups = {"style"} if is_style else {"harm", prefix or "harm"}
        by_group = groups.isdisjoint(ignored) and (not is_style or "style" in selected)
        if is_lint_code(code) and code not in ignored and (code in selected or by_group):
            chosen.append(_load(name))
    return chosen


@cache
def _modules() -> dict[str, tuple[str, str]]:
    """By its code, each rule's module and that module's prefix."""
    found = {}
    for module in pkgutil.iter_modules(rules.__path__):
        prefix, _, rest = module.name.partition("_")
        if prefix not in GROUPS:
            prefix, rest = "", module.name
        # A second underscore marks what the rules of a group share.
        if not rest.startswith("_"):
            found[rest.replace("_", "-")] = module.name, prefix
    return found


def _load(name: str) -> ModuleType:
    return import_module(f"{rules.__name__}.{name}")
