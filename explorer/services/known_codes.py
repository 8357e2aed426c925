"""Which codes exist, and which jobs can give them. Only an ignore that matched nothing asks."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

import schemas
from schemas.findings import Code
from schemas.lint.selection import everyday_rules, rule_codes
from schemas.project_file.ignores import IGNORABLE_ERRORS

_OF_CRDS = ("apiserver.crd", "check", "cel")
_OF_OBJECTS = ("apiserver", "dry_run", "documents")
# By job, the packages whose warnings and notes it gives. A package leaves out those below it,
# unless it ends in a dot. A review's lint rules depend on what is selected.
_PACKAGES = {
    "check": _OF_CRDS,
    "preview": (*_OF_CRDS, "generators."),
    "review": (*_OF_CRDS, "generators.", "embedded_types", "review"),
    "samples": _OF_OBJECTS,
    "dry-run": (*_OF_OBJECTS, "repository.", "rendering."),
    "merge": ("merge.", "overlays."),
}


def can_give(job: str, code: str) -> bool:
    """Whether a job can give the code. `samples` is the dry run within a review."""
    if code in rule_codes():
        rules = everyday_rules() if job in ("check", "preview") else ()
        return any(x.CODE.name == code and not getattr(x, "IS_STYLE", False) for x in rules)
    if code in IGNORABLE_ERRORS:
        # A preview gives these only with --check.
        return job == "review"
    own = _PACKAGES[job]
    trees = tuple(each for each in own if each.endswith("."))
    return any(
        code in _declared_in(module)
        for module in _modules()
        if (package := module.rpartition(".")[0]) in own or f"{package}.".startswith(trees)
    )


def every_code() -> Iterator[str]:
    """The lint rules' come first, as finding them loads nothing."""
    yield from rule_codes()
    for module in _modules():
        yield from _declared_in(module)


@cache
def _modules() -> list[str]:
    """Those of the engine that declare codes, by their names within it."""
    top = Path(schemas.__file__).parent
    files = (x for x in top.rglob("*.py") if x.name == "codes.py" or b" = Code(" in x.read_bytes())
    names = (".".join(file.relative_to(top).with_suffix("").parts) for file in files)
    return sorted(name for name in names if not name.startswith("lint.rules."))


@cache
def _declared_in(module: str) -> frozenset[str]:
    values = vars(import_module(f"schemas.{module}")).values()
    return frozenset(each.name for each in values if isinstance(each, Code))
