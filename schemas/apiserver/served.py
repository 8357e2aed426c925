"""The API versions in which each release serves Kubernetes' own kinds."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import orjson

from schemas.apiserver import codes
from schemas.apiserver.release import RELEASES, Release, in_words
from schemas.findings import Code
from schemas.problems import Problem, Remedy

TABLE = Path(__file__).parent.parent / "builtin" / "served.json"
ON, OFF, ABSENT = "+", "o", "-"

OFF_BY_DEFAULT = Code(
    "object-version-off-by-default",
    "warning",
    "The release has this alpha or beta API, but serves it only where the cluster switches it on. "
    "Any other cluster answers 404.",
)
_AT = ("apiVersion",)


class _Row(NamedTuple):
    """One kind in one API version."""

    # ON, OFF or ABSENT for each of the releases.
    served: str
    # The minor release that removed it, if that is before all of them.
    removed: int | None = None
    # As `apiVersion Kind`.
    replacement: str = ""
    # The server's warning, by the release from which it gives that one.
    warnings: dict[str, str] | None = None

    def releases(self, *states: str) -> list[Release]:
        return [each for each, state in zip(RELEASES, self.served, strict=True) if state in states]

    def warning(self, release: Release) -> str:
        changes = self.warnings or {}
        earlier = (str(each) for each in reversed(RELEASES) if each <= release)
        return next((changes[name] for name in earlier if name in changes), "")


def served_problem(api_version: str, kind: str, release: Release) -> Problem | None:
    """An error if the release lacks this version of a built-in kind, or a warning that it gets."""
    name = f"{api_version} {kind}"
    if (row := _table().get(name)) is None:
        return None
    state = row.served[RELEASES.index(release)]
    warning = row.warning(release) if row.warnings else ""
    if state == ON:
        return Problem(codes.VERSION_DEPRECATED, f"{warning}.", _AT) if warning else None
    code, having = codes.VERSION_NOT_SERVED, row.releases(ON, OFF)
    if state == OFF:
        code, message = OFF_BY_DEFAULT, f"{name} is off by default in Kubernetes {release}."
        message += f" Where it is on, the server warns: {warning}." if warning else ""
    elif having and release < having[0]:
        usual = row.releases(ON)
        when = f"{in_words(usual)} serve it" if usual else f"it is off by default in {having[0]}"
        message = f"Kubernetes {release} does not have {name} yet: {when}."
    else:
        before = [each.minor + 1 for each in having if each < release]
        message = f"{name} was removed in Kubernetes {Release(row.removed or before[-1])}."
    if not (instead := _replacement(name, release)):
        return Problem(code, f"{message} No other version of it is served by default.", _AT)
    version, other_kind = instead.split()
    if other_kind != kind:
        return Problem(code, f"{message} Use {instead}.", _AT)
    # No edit: the fields may differ too.
    remedy = Remedy(f"Convert it to {version}")
    return Problem(code, f"{message} Use {instead}.", _AT, remedy=remedy)


def _replacement(name: str, release: Release) -> str | None:
    """What the release serves by default in its place: the declared successor, or a namesake."""
    table, successors = _table(), [name]
    while (row := table.get(successors[-1])) and row.replacement not in ("", *successors):
        successors.append(row.replacement)
    group, kind = name.partition("/")[0], name.split()[1]
    namesakes = [
        each for each in table if each.startswith(f"{group}/") and each.endswith(f" {kind}")
    ]
    stable_first = sorted(
        successors[1:] + namesakes[::-1], key=lambda x: "beta" in x or "alpha" in x
    )
    return next((x for x in stable_first if x in table and release in table[x].releases(ON)), None)


@cache
def _table() -> dict[str, _Row]:
    return {name: _Row(**row) for name, row in orjson.loads(TABLE.read_bytes()).items()}
