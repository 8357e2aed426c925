"""Looks further for the kinds that no schema or manifest defines: in charts, then at locations."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from schemas.apiserver.codes import NO_SCHEMA
from schemas.apiserver.release import Release
from schemas.builtin.resources import builtin_groups, builtin_names
from schemas.documents.text import as_utf8
from schemas.dry_run.kinds import KindsFor, resource_for
from schemas.dry_run.manifests import Manifest
from schemas.dry_run.outcome import Outcome
from schemas.findings import Finding, InputError
from schemas.loaders import Loaded
from schemas.loaders.codes import SKIPPED
from schemas.loaders.detect import load_file
from schemas.model import Kind
from schemas.problems import Problem

# Finds schemas for some groups, versions and kinds. Only the command has one.
Locator = Callable[[Sequence[tuple[str, str, str]], Release], Loaded]

_IGNORED = replace(NO_SCHEMA, severity="info", gap="skipped")
_SUSPECT = replace(_IGNORED, severity="warning")


class FurtherKinds:
    """A `KindsFor` that asks another first. It gathers the findings on the files that it uses."""

    def __init__(self, first: KindsFor, spare_crds: dict[str, bytes]) -> None:
        self._first, self._spare = first, spare_crds
        self._searched = {file: as_utf8(data) for file, data in spare_crds.items()}
        self._found: dict[tuple[str, str], list[Kind]] = {}
        self._loaded: dict[str, Loaded] = {}
        self.findings: list[Finding] = []

    def __call__(self, group: str, name: str) -> list[Kind]:
        if first := list(self._first(group, name)):
            return first
        if (group, name) not in self._found:
            self._found[group, name] = self._in_spare(group, name) if "." in group else []
        return self._found[group, name]

    def locate(self, manifests: Iterable[Manifest], locator: Locator, release: Release) -> None:
        """Asks for all that are missing at once. A CRD that lacks a version has the last word."""
        missing = [
            (each.group, each.version, each.kind)
            for each in manifests
            if isinstance(problem := resource_for(each, self, release), Problem)
            and problem.code is NO_SCHEMA
            and not self(each.group, each.kind)
        ]
        located = locator(missing, release) if missing else Loaded()
        self.findings += located.findings
        for kind in located.kinds:
            self._found.setdefault((kind.group, kind.name), []).append(kind)

    def _in_spare(self, group: str, name: str) -> list[Kind]:
        words = [each.encode(errors="replace") for each in (group, name)]
        for file, data in self._searched.items():
            if all(word in data for word in words):
                loaded = self._load(file)
                if kinds := [each for each in loaded.kinds if each.is_named(group, name)]:
                    self.findings += (x for x in loaded.findings if _bears_on(x, name))
                    return kinds
        return []

    def _load(self, file: str) -> Loaded:
        if file not in self._loaded:
            self._loaded[file] = Loaded()
            with suppress(InputError):
                self._loaded[file] = load_file(file, self._spare[file])
        return self._loaded[file]


def _bears_on(finding: Finding, kind: str) -> bool:
    """A template may hold many CRDs, of which only some judge an object."""
    return finding.code is not SKIPPED and finding.message.startswith(f"{kind} ")


def lacks_schema(outcome: Outcome) -> bool:
    return outcome.schema is None and any(x.code.name == NO_SCHEMA.name for x in outcome.findings)


def with_missing_schema_ignored(outcome: Outcome, kinds_for: KindsFor) -> Outcome:
    """It is still a warning where the group or the kind is known, as that is most likely a slip."""
    group = outcome.api_version.rpartition("/")[0]
    # A CRD's group has a dot, so no schema that is missing could make these right.
    if "." not in group and (
        group in builtin_groups() - {""} or outcome.kind.lower() in map(str.lower, builtin_names())
    ):
        return outcome
    code = _SUSPECT if group in builtin_groups() or kinds_for(group, outcome.kind) else _IGNORED
    findings = (replace(x, code=code) if x.code is NO_SCHEMA else x for x in outcome.findings)
    return replace(outcome, findings=tuple(findings))
