"""The losses of all builds, each once, by patch and object: what the command, API and page show."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import groupby

from schemas.apiserver.origins import schema_use
from schemas.coverage import Basis, concluded
from schemas.documents import Document
from schemas.dry_run.kinds import resource_for
from schemas.dry_run.lookup import Schemas, with_kinds_defined_in
from schemas.dry_run.manifests import Manifest
from schemas.dry_run.secrecy import HIDDEN
from schemas.findings import Finding, Fix, InputError
from schemas.index.fields import Field
from schemas.json_types import JsonObject, JsonValue, mapping, text
from schemas.kustomization.patching import is_changed, place_of
from schemas.kustomization.state import Applied, Build, Unmatched
from schemas.loaders.crd import CRD_KIND
from schemas.loaders.kustomizations.files import FileTree
from schemas.loaders.kustomizations.steps import FileLine, Patch, Unsupported
from schemas.merge.account import KUSTOMIZE
from schemas.merge.codes import DATA_LOST
from schemas.merge.go_json import go_json
from schemas.merge.kustomize.codes import ITEM_DROPPED, QUOTING_MATTERS
from schemas.merge.kustomize.nodes import text_at, value_of
from schemas.merge.losses import Loss
from schemas.merge.outcome import Refused
from schemas.merge.pairing import Gone
from schemas.model import Kind
from schemas.overlays import advice, codes
from schemas.overlays.following import Followed, Following
from schemas.overlays.losses import Dropped, Losses
from schemas.problems import Problem, object_path, shown


@dataclass
class Result:
    """One patch on one object, in however many builds."""

    applied: Applied
    kustomizations: dict[str, None] = field(default_factory=dict)
    # By where the lost value was written, and what it is.
    losses: dict[object, JsonObject] = field(default_factory=dict)
    findings: dict[Finding, None] = field(default_factory=dict)

    def add(self, applied: Applied, root: Callable[[], Field | None]) -> None:
        # The advice for a long list is worked out once, however many items it loses.
        for _, run in groupby(Losses(applied, root), lambda x: (x.pointer[:-1], x.patch, x.detail)):
            first, *others = run
            why, fixes = advice.why(first, applied), tuple(advice.fixes(first, applied))
            has_secret = _has_secret(applied, first)
            for each in (first, *others):
                # An item's index may differ between builds.
                key = each.source, each.patch, text(each.pointer[-1]), go_json(each.value)
                if key not in self.losses:
                    shown_loss = replace(each, value=HIDDEN) if has_secret else each
                    self.losses[key] = self._told(shown_loss, why, fixes)
        for problem in applied.problems:
            if problem.code not in (ITEM_DROPPED, QUOTING_MATTERS):
                self.findings[_problem_finding(problem, applied)] = None

    def _told(self, loss: Dropped, why: str, fixes: tuple[Fix, ...]) -> JsonObject:
        """Adds the loss's finding, and returns its JSON."""
        told = Loss(Gone(loss.pointer, (), loss.value), why, loss.replaced, loss.field)
        code = codes.REPLACED if loss.cause in ("directive", "replace") else DATA_LOST
        title, summary = self.applied.before.id.title, _summary(loss.value)
        message = f"{title} loses `{told.path}` ({summary}), from {loss.source}. {why}"
        self.findings[replace(loss.patch.finding(code, message), path=told.path, fixes=fixes)] = (
            None
        )
        return told.to_json() | {
            "summary": summary,
            "file": loss.source.file,
            "line": loss.source.line,
            "patch_file": loss.patch.file,
            "patch_line": loss.patch.line,
            "fixes": [each.to_json() for each in fixes],
        }

    def to_json(self) -> JsonObject:
        place, known = self.applied.patch.place, self.applied.before.id
        return {
            "patch": place.file,
            "line": place.line,
            "target": known.title,
            "namespace": known.namespace or None,
            "deleted": self.applied.after is None,
            "kustomizations": list(self.kustomizations),
            "lost": [each["path"] for each in self.losses.values()],
            "losses": list(self.losses.values()),
            "findings": [each.to_json() for each in self.findings],
        }


class Report:
    """Raises `InputError` if the files hold nothing to build."""

    def __init__(
        self, tree: FileTree, following: Following, schemas: Schemas, with_objects: bool
    ) -> None:
        self._with_objects = with_objects
        self._tree, self._following, self._schemas = tree, following, schemas
        if not following.followed:
            message = "There is no kustomization to build among the files."
            raise InputError(codes.NO_KUSTOMIZATION.at(message), *following.findings)
        self._kind_of = cache(self._find_kind)
        self._kinds: dict[Kind, None] = {}
        self._results: dict[object, Result] = {}
        self._counted: dict[Applied, Result | None] = {}
        self._gaps: dict[tuple[FileLine, str], Finding] = {}
        self._unmatched: dict[FileLine, Patch] = {}
        for each in following.followed:
            if each.build:
                self._add(each.title, each.build)

    def _add(self, title: str, build: Build) -> None:
        is_needed = any(isinstance(x, Applied | Unmatched) and x.is_partial for x in build.events)
        # Overlays may name one object differently, and one build may include it several times.
        copies: Counter[object] = Counter()
        for event in build.events:
            if isinstance(event, Applied):
                copies[key := (event.patch.place, event.before.origin)] += 1
                if event not in self._counted:
                    self._counted[event] = self._result_of(event, (key, copies[key]))
                if result := self._counted[event]:
                    result.kustomizations[title] = None
            elif isinstance(event, Unsupported):
                self._add_gap(event, is_needed)
            elif event.fails or (event.is_partial and event.patch.target is None):
                self._add_gap(_no_object_for(event), is_needed)
            elif not event.is_partial:
                self._unmatched[event.patch.place] = event.patch

    def _add_gap(self, step: Unsupported, is_needed: bool) -> None:
        if step.left_out == "input":
            code = codes.INPUT_MISSING
        elif step.left_out == "objects" and not is_needed:
            code = codes.OBJECTS_NOT_READ
        else:
            code = codes.BUILD_FAILS if step.fails else codes.NOT_FOLLOWED
        key = step.place, step.message
        if key not in self._gaps or self._gaps[key].code is codes.OBJECTS_NOT_READ:
            self._gaps[key] = step.place.finding(code, step.message)

    def _result_of(self, applied: Applied, key: object) -> Result | None:
        if not (applied.problems or is_changed(applied)):
            return None
        result = self._results.setdefault(key, Result(applied))
        result.add(applied, partial(self._root_of, applied))
        return result

    def _root_of(self, applied: Applied) -> Field | None:
        kind = self._kind_of(applied.before.id.api_version, applied.before.id.kind)
        if kind:
            self._kinds[kind] = None
        return Field.root(kind) if kind else None

    def _find_kind(self, api_version: str, name: str) -> Kind | None:
        """In SCHEMAS, among the CRDs that are built, or among Kubernetes' own."""
        wanted = api_version.rpartition("/")[0], name
        crds = {
            each.origin: each.tree
            for followed in self._following.followed
            for each in (followed.build.resources if followed.build else ())
            if each.id.kind == CRD_KIND
            and (text_at(each.tree, "spec", "group"), text_at(each.tree, "spec", "names", "kind"))
            == wanted
        }
        documents = [Document(value_of(x), self._tree.name(at.path)) for at, x in crds.items()]
        value = {"apiVersion": api_version, "kind": name}
        kinds_for = with_kinds_defined_in(documents[:1], self._schemas)
        found = resource_for(
            Manifest(Document(value, ""), (), value), kinds_for, self._schemas.release
        )
        return None if isinstance(found, Problem) else found.kind

    def _findings(self) -> Iterator[Finding]:
        yield from self._schemas.given.without_notes().findings
        yield from self._following.findings
        yield from self._gaps.values()
        matched = {each.patch.place for each in self._counted}
        matched.update(place for place, _ in self._gaps)
        for place, patch in self._unmatched.items():
            if place not in matched:
                target = ", ".join(f"{key}: {each}" for key, each in mapping(patch.target).items())
                yield place.finding(codes.TARGET_UNMATCHED, f"No object has `{target}`.")

    def to_json(self) -> JsonObject:
        findings = list(dict.fromkeys(self._findings()))
        builds = [
            _build_json(each, self._with_objects, findings) for each in self._following.followed
        ]
        results = [each.to_json() for each in self._results.values()]
        summary: JsonObject = {
            "kustomizations": len(builds),
            "patches": len({each.patch.place for each in self._counted}),
            "changes": len(results),
            "lost": sum(len(each.losses) for each in self._results.values()),
        }
        answer: JsonObject = {"results": results, "kustomizations": builds, "summary": summary}
        answer["findings"] = [each.to_json() for each in findings]
        read = (
            self._tree.name(path)
            for each in self._following.kustomizations
            for path in (each.path, *each.files, *sorted(each.patch_files))
            if self._tree.file(path)
        )
        roots = (each.place.file for each in self._following.followed)
        return concluded(answer, Basis([*roots, *read], map(schema_use, self._kinds), [KUSTOMIZE]))


def _build_json(followed: Followed, with_objects: bool, findings: list[Finding]) -> JsonObject:
    build, place = followed.build, followed.place
    is_whole = build is not None and not any(
        isinstance(each, Unsupported) or (isinstance(each, Unmatched) and each.fails)
        for each in build.events
    )
    told: JsonObject = {"name": followed.title, "file": place.file, "line": place.line}
    if with_objects:
        try:
            told["objects"] = [each.value() for each in build.resources] if build else None
        except Refused as refusal:
            findings.append(place.finding(codes.BUILD_FAILS, str(refusal)))
            told["objects"], is_whole = None, False
    return told | {"complete": is_whole}


def _no_object_for(event: Unmatched) -> Unsupported:
    entry = event.patch.entry
    namespace = text(entry["metadata"]["namespace"].value)
    message = f"There is no {entry['kind'].value}/{entry['metadata']['name'].value} of "
    message += f"{entry['apiVersion'].value}{f' in {namespace}' * bool(namespace)} for this patch"
    ending = " among the objects that were followed." if event.is_partial else "."
    return Unsupported(event.patch.place, message + ending, event.fails)


def _has_secret(applied: Applied, loss: Dropped) -> bool:
    """Whether the object is a Secret, or what was replaced embeds one."""
    return applied.before.id.kind == "Secret" or '"kind":"Secret"' in go_json(loss.old)


def _problem_finding(problem: Problem, applied: Applied) -> Finding:
    message, known = problem.message, applied.before.id
    if known.kind == "Secret":
        message = problem.code.explanation
    finding = place_of(problem, applied.patch, applied.before).finding(problem.code, message)
    return (
        finding
        if applied.patch.is_json
        else replace(finding, path=object_path(problem.pointer) or None)
    )


def _summary(value: JsonValue) -> str:
    name = mapping(value).get("name")
    return HIDDEN if value is HIDDEN else f"name: {name}" if isinstance(name, str) else shown(value)
