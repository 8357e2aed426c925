"""Can we upgrade? Reads a repository's manifests, tries them, and says what was not judged."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from schemas import paths
from schemas.apiserver.release import RELEASES, Release
from schemas.diff import codes
from schemas.diff.changes import Change, ManifestImpact
from schemas.diff.manifests import Server, impacts
from schemas.diff.sides import Side
from schemas.documents.text import as_utf8
from schemas.findings import Finding
from schemas.kustomization import Beside
from schemas.loaders import InputFile
from schemas.model import Kind
from schemas.rendering import Rendered, Renderer
from schemas.repository.codes import TEMPLATE_NOT_TRIED
from schemas.repository.excluding import excluding_glob
from schemas.repository.reading import Contents, read_contents
from schemas.words import first_few

_NOT_INSTALLED = (codes.CRD_REFUSED, codes.SCOPE_CHANGED)
_KIND_LINE = re.compile(rb"""^[ \t-]*["']?kind["']?:[ \t]*["']?(\w*)""", re.MULTILINE)


@dataclass(frozen=True)
class Manifests:
    """A repository's files, and how to read them."""

    files: Sequence[InputFile]
    exclude: Sequence[str] = ()
    beside: Beside | None = None
    render: Renderer | None = None

    def is_excluded(self, name: str) -> bool:
        return excluding_glob(name, self.exclude) is not None


@dataclass(frozen=True)
class Upgrade:
    """From one side to the other, with the kinds of each that are compared."""

    old: Side
    new: Side
    old_kinds: Sequence[Kind]
    new_kinds: Sequence[Kind]
    changes: Sequence[Change]
    # For a side that is no release of Kubernetes.
    release: Release
    is_gate: bool

    def tried(self, manifests: Manifests) -> tuple[list[ManifestImpact], list[Finding], list[str]]:
        """The outcomes, the findings on the files, and the programs whose answer that is."""
        old, new = self._server(self.old, self.old_kinds), self._server(self.new, self.new_kinds)
        rendered = self._rendered(manifests, new.release)
        contents = read_contents(manifests.files, manifests.exclude, manifests.beside, rendered)
        # An object that both sides refuse for a variable could hide a harm.
        contents.allows_variables = True
        is_all = len(self.new_kinds) == len(self.new.kinds)
        is_kubernetes = bool(self.old.release and self.new.release and is_all)
        found, findings = impacts(contents, old, new, self.new.is_whole, is_kubernetes)
        findings += self._older_releases()
        if self.is_gate:
            findings += self._unrendered(manifests, contents)
            findings += (x for impact in found for x in self._doubts(impact))
            findings += _invalid([each for each in found if each.outcome == "invalid"])
        if is_all and not is_kubernetes:
            findings += self._of_compared_groups(found)
        tools = [old.release.server, new.release.server, *(rendered.answers_as if rendered else ())]
        return found, list(dict.fromkeys(findings)), tools

    def _server(self, side: Side, kinds: Sequence[Kind]) -> Server:
        if side.release is None:
            return Server(kinds, self.release)
        return Server(kinds, max(side.release, RELEASES[0]), side.release in RELEASES)

    def _rendered(self, manifests: Manifests, release: Release) -> Rendered | None:
        """A chart is rendered as it will be after the upgrade."""
        if manifests.render:
            return manifests.render(manifests.files, release, manifests.is_excluded)
        if not self.is_gate:
            return None
        from schemas.rendering.followed import followed

        files = [each for each in manifests.files if not manifests.is_excluded(each.name)]
        return followed(files, manifests.beside, manifests.is_excluded)

    def _of_compared_groups(self, found: list[ManifestImpact]) -> Iterator[Finding]:
        """Each kind in use that is the operator's by its group, and that neither side has."""
        names = {(kind.group, kind.name) for kind in (*self.old_kinds, *self.new_kinds)}
        groups = {group for group, _ in names if group}
        for each in found:
            group = each.api_version.rpartition("/")[0]
            if each.kind and group in groups and (group, each.kind) not in names:
                names.add((group, each.kind))
                message = f"Neither side has {each.kind} of {group}, so none was tried."
                yield codes.MANIFEST_KIND_ABSENT.at(message, file=each.file, line=each.line)

    def _older_releases(self) -> Iterator[Finding]:
        for side in (self.old, self.new):
            if side.release and side.release not in RELEASES:
                message = (
                    f"{side.release} has its own schemas here, and the rules of {RELEASES[0]}."
                )
                yield codes.RULES_OF_LATER_RELEASE.at(message)

    def _unrendered(self, manifests: Manifests, contents: Contents) -> Iterator[Finding]:
        """The templates that were not tried, and that may make an object of a compared kind."""
        names = {kind.name.encode() for kind in (*self.old_kinds, *self.new_kinds)}
        built = contents.rendered.consumed if contents.rendered else ()
        loose = {x.file for x in contents.findings if x.code is TEMPLATE_NOT_TRIED}
        found = []
        for file in contents.layout.files:
            path = posixpath.normpath(file.name)
            is_template = contents.layout.is_template(path) and b"{{" in as_utf8(file.read())
            if (is_template or file.name in loose) and path not in built:
                # One with no kind written out may include any.
                kinds = set(_KIND_LINE.findall(as_utf8(file.read()))) or {b""}
                if not (kinds.isdisjoint({b"", *names}) or manifests.is_excluded(file.name)):
                    found.append(file.name)
        if found:
            message = f"Templates were not tried: {first_few(found)}."
            yield codes.MANIFEST_UNJUDGED.at(
                f"{message} The command's --render builds charts, and --exclude leaves files out.",
                file=found[0],
            )

    def _doubts(self, impact: ManifestImpact) -> Iterator[Finding]:
        def said(message: str) -> Finding:
            return codes.MANIFEST_UNJUDGED.at(message, file=impact.file, line=impact.line)

        if not impact.kind or not impact.api_version:
            if not impact.kind or any(kind.name == impact.kind for kind in self.old_kinds):
                yield said("The object lacks its apiVersion or its kind.")
            return
        if impact.is_harmed or impact.outcome == "skipped":
            return
        group = impact.api_version.rpartition("/")[0]
        for change in self.changes:
            for place in change.places if change.status == "breaking" else ():
                if (place.old.group, place.old.name) != (group, impact.kind):
                    continue
                if change.code in _NOT_INSTALLED:
                    message = f"The new CRD of {impact.kind} cannot replace the old one."
                    yield codes.MANIFEST_UNJUDGED.at(f"{message} {change.delta.what}.")
                elif place.old.api_version == impact.api_version and _checks_values(change):
                    for path in filter(_at_or_below(place.steps).match, impact.unknown):
                        yield said(f"The value of {path} is unknown. {change.delta.what}.")


def _invalid(found: list[ManifestImpact]) -> Iterator[Finding]:
    for first in found[:1]:
        titles = first_few(f"{each.kind} {each.name}".strip() for each in found)
        message = f"Both sides refuse {titles}."
        yield codes.MANIFEST_INVALID.at(message, file=first.file, line=first.line)


def _checks_values(change: Change) -> bool:
    return change.code.category == "validation" and change.code is not codes.REQUIRED_ADDED


def _at_or_below(steps: Sequence[str]) -> re.Pattern[str]:
    """Matches the paths in an object that a schema path leads to, or leads into."""
    parts = {paths.ITEMS: r"\[\d+\]", paths.VALUES: r"\.[^\[]+?"}
    pattern = "".join(parts.get(step) or rf"\.{re.escape(step)}" for step in steps)
    return re.compile(pattern.removeprefix(r"\.") + r"(?:$|[.\[])" if steps else "")
