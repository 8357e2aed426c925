"""Runs one engine on one object: each of its patches in turn, and then the API server."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

from schemas.apiserver.metadata import without_server_fields
from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.apiserver.resource import resource_of
from schemas.builtin.kustomize import definitions_by_kind, stock_schema
from schemas.builtin.resources import is_builtin
from schemas.codes import BAD_ARGUMENT, LIMIT_EXCEEDED
from schemas.documents import ParseBudget, Pointer
from schemas.documents.yaml_reader import read_yaml
from schemas.dry_run.manifests import Manifest
from schemas.dry_run.rewriting import added_and_removed, without
from schemas.findings import Finding, InputError
from schemas.index.fields import Field
from schemas.json_types import JsonObject, JsonValue, mapping, sequence, text, value_at
from schemas.merge import codes
from schemas.merge.acceptance import as_live, server_answer
from schemas.merge.apply import merging
from schemas.merge.apply.history import apply_steps
from schemas.merge.apply.steps import Step
from schemas.merge.apply.topology import apply_root
from schemas.merge.inputs import Subject, about
from schemas.merge.json_patches import json_patch, merge_patch
from schemas.merge.kustomize import kustomize_merge
from schemas.merge.kustomize.codes import KIND_UNKNOWN
from schemas.merge.losses import Causes, Loss
from schemas.merge.outcome import Merged, Refused
from schemas.merge.pairing import Difference, difference, difference_under
from schemas.merge.results import Result, some_paths
from schemas.merge.strategic import strategic_merge
from schemas.merge.strategic.client_apply import client_side_apply
from schemas.merge.strategic.codes import SERVER_DIFFERS
from schemas.model import Kind
from schemas.problems import Problem


@dataclass
class Run:
    engine: str
    subject: Subject
    # For client-apply.
    last_applied: Manifest | None = None
    # For kustomize, in place of its own schema.
    openapi: JsonObject | None = None

    def result(self) -> Result:
        result = Result(self.engine, self.subject)
        try:
            if self._merge(result):
                self._find_losses(result)
            if self.engine == "apply" and result.defaulted:
                # An apply has no local form, so its merge alone is what is stored, less defaults.
                result.object = without(result.stored, result.defaulted)
        except RecursionError:
            raise InputError(LIMIT_EXCEEDED.at("The objects nest too deeply to merge.")) from None
        result.findings = list(dict.fromkeys(result.findings))
        return result

    @property
    def _is_kustomize(self) -> bool:
        return self.engine.startswith("kustomize")

    def _merge(self, result: Result) -> bool:
        """False if the tool refuses."""
        patches = self.subject.patches
        for patch in patches:
            if self.engine != "json-patch" and not isinstance(patch.value, dict):
                message = "The patch is not a mapping. A list of operations is for json-patch."
                raise InputError(about(patch, BAD_ARGUMENT, message))
        before, answers = self.subject.manifest.value, self._answers(result)
        for patch in patches:
            try:
                merged = next(answers)
            except Refused as refusal:
                result.findings += [self._finding(each, patch) for each in refusal.problems]
                result.object, result.stored, result.defaulted = None, None, ()
                return False
            result.object, problems = merged.object, merged.problems
            if merged.object is not None and (patch is patches[-1] or not self._is_kustomize):
                problems = self._through_server(result, before, patch, problems)
            result.findings += [self._finding(each, patch) for each in problems]
            before = before if self._is_kustomize else merged.object
        if any(each.code is codes.RESULT_REFUSED for each in result.findings):
            result.stored, result.defaulted = None, ()
        return True

    def _answers(self, result: Result) -> Iterator[Merged]:
        """The object after each patch. Raises `Refused`."""
        base, kind, patches = self.subject.manifest, self.subject.kind, self.subject.patches
        if self.engine == "apply":
            assert kind
            bodies = [each.object for each in patches]
            yield from applied_in_turn(base.object, bodies, kind, self.subject.release)
            return
        value = base.value
        for patch in patches:
            if self._is_kustomize:
                merged = self._kustomized(value, patch)
            else:
                merged = self._patched(value, patch, result)
            value = merged.object
            yield merged

    def _patched(self, value: JsonValue, patch: Manifest, result: Result) -> Merged:
        """For the engines whose patch is sent to a server. Raises `Refused`."""
        kind, patches = self.subject.kind, self.subject.patches
        if self.engine == "json-patch":
            return json_patch(value, _as_patch_file(patch))
        if self.engine == "merge-patch":
            return merge_patch(value, _as_patch_file(patch))
        assert kind
        if self.engine == "strategic":
            return strategic_merge(value, _as_patch_file(patch), kind)
        earlier = zip((self.last_applied, *patches), patches, strict=False)
        last = next(before for before, each in earlier if each is patch)
        applied = client_side_apply(last.value if last else None, value, patch.value, kind)
        result.sent = {"type": applied.patch_type, "patch": applied.patch}
        return Merged(applied.object, applied.problems)

    def _kustomized(self, value: JsonValue, patch: Manifest) -> Merged:
        if value is None:
            return Merged(None)
        texts = {"base_text": _text(self.subject.manifest), "patch_text": _text(patch)}
        merged = kustomize_merge(value, patch.value, self.openapi, **texts)
        if self._root is None:
            return merged
        # With a schema, the list's verdict says the same.
        problems = tuple(each for each in merged.problems if each.code is not KIND_UNKNOWN)
        return replace(merged, problems=problems)

    def _through_server(
        self, result: Result, before: JsonValue, patch: Manifest, problems: tuple[Problem, ...]
    ) -> tuple[Problem, ...]:
        """Fills in what is stored, and returns the engine's problems with the server's."""
        kind = self.subject.kind
        if kind is None:
            message = "There is no schema, so nothing says whether the API server takes the result."
            return *problems, Problem(codes.RESULT_UNCHECKED, message, side="base")
        if self.engine == "apply":
            result.stored = result.object
            if patch is self.subject.patches[-1]:
                result.defaulted = self._defaults_of_apply(result.stored, kind)
            return problems
        # An earlier patch may have taken the kind away, which the server puts back.
        head = {key: self.subject.manifest.object[key] for key in ("apiVersion", "kind")}
        live, patched = mapping(before), result.object
        # The server lays a patch over the defaults that it has set, and these may not suit it.
        if meets_defaults := self._live is not None and not self._is_kustomize:
            live = mapping(result.stored or self._live)
            try:
                patched = self._patched(live, patch, result).object
            except Refused as refusal:
                return *problems, *map(_refused_live, refusal.problems)
        release = self.subject.release
        server = server_answer(
            live | head, patch.value, mapping(patched), kind, self.engine, release
        )
        if not self._is_kustomize:
            result.stored, result.defaulted = server.stored, server.defaulted
        if meets_defaults and server.stored:
            result.defaulted = tuple(added_and_removed(result.object, server.stored)[0])
        told = {each.pointer for each in server.problems}
        own = (
            each for each in problems if each.code is not SERVER_DIFFERS or each.pointer not in told
        )
        return *own, *server.problems

    def _defaults_of_apply(self, stored: JsonValue, kind: Kind) -> tuple[Pointer, ...]:
        written, root = self.subject.manifest.value, apply_root(resource_of(kind))
        for each in self.subject.patches:
            written = merging.merged(written, each.value, root)
        if self._live is not None:
            return tuple(added_and_removed(written, stored)[0])
        added = [] if is_builtin(kind) else difference(written, stored, self._root, "apply").new
        return tuple(at for at in added if at[0] != "metadata")

    @cached_property
    def _live(self) -> JsonObject | None:
        """The base as a server holds it, for a built-in kind whose rules are known."""
        kind = self.subject.kind
        if kind is None or not resource_of(kind).has_go_rules:
            return None
        return as_live(self.subject.manifest.object, kind, self.subject.release)

    @cached_property
    def _root(self) -> Field | None:
        """The fields whose verdicts explain the engine's answer."""
        kind = self.subject.kind
        if not self._is_kustomize:
            return Field.root(kind) if kind else None
        if kind:
            return Field.root(kind, self.openapi)
        known = _as_kustomize_knows(self.subject.manifest, self.openapi or stock_schema())
        return Field.root(known, known.document) if known else None

    def _find_losses(self, result: Result) -> None:
        base, patches = self.subject.manifest.object, [each.value for each in self.subject.patches]
        tool = text(result.sent["type"]) if result.sent else self.engine.removesuffix("-export")
        if tool == "json-patch":
            operations = (mapping(each) for patch in patches for each in sequence(patch))
            edits = [each for each in operations if each["op"] != "test"]
            found = difference_under(
                lambda value: json_patch(value, edits).object, base, self._root
            )
        elif tool == "apply" and self._live is not None:
            after = mapping(result.object)
            found = difference(_as_applied(self._live, after), after, self._root, tool)
            # A default is no loss, and nor is a status, which no apply stores.
            own = base | {"status": None}
            found.gone = [each for each in found.gone if value_at(own, each.pointer) is not None]
        else:
            before = _as_applied(base, mapping(result.object)) if tool == "apply" else base
            found = difference(before, result.object or {}, self._root, tool)
        result.difference = _with_defaults(found, result)
        is_odd = any(each.severity == "warning" for each in result.findings)
        causes = Causes(patches, result.object, self._root, tool, is_odd)
        result.losses = [causes.loss_of(gone) for gone in result.difference.gone]
        result.findings += self._warnings(result.losses)

    def _finding(self, problem: Problem, patch: Manifest) -> Finding:
        base = self.subject.manifest
        sides = {"base": base, "patch": patch, "last-applied": self.last_applied or base}
        return self.subject.placed(problem, sides[problem.side])

    def _warnings(self, losses: list[Loss]) -> Iterator[Finding]:
        """One for each list or map whose replacement lost something."""
        for replaced, group in groupby(losses, lambda loss: loss.replaced):
            if replaced is not None:
                lost = list(group)
                message = f"Lost {some_paths(lost)}. {lost[0].why}"
                yield self.subject.manifest.finding(Problem(codes.DATA_LOST, message, replaced))


def _refused_live(problem: Problem) -> Problem:
    message = f"The API server refuses this, as it holds the base with defaults. {problem.message}"
    return replace(problem, code=codes.RESULT_REFUSED, message=message)


def _as_kustomize_knows(manifest: Manifest, openapi: JsonObject) -> Kind | None:
    key = manifest.group, manifest.version, manifest.kind
    name = definitions_by_kind(openapi).get(key)
    return Kind(*key, "openapi", openapi, ("definitions", name)) if name else None


def _with_defaults(found: Difference, result: Result) -> Difference:
    """A scalar that goes back to its default has changed, and is not lost."""
    refilled = {
        at for at in result.defaulted if not isinstance(value_at(result.stored, at), dict | list)
    }
    places = {each.pointer: (*each.holder, each.pointer[-1]) for each in found.gone}
    return Difference(
        [each for each in found.gone if places[each.pointer] not in refilled],
        [*found.new, *(at for at in places.values() if at in refilled)],
    )


def _as_applied(base: JsonObject, result: JsonObject) -> JsonValue:
    """Without what the server sets for itself, which no apply stores and so none loses."""
    kept = {key: value for key, value in base.items() if key != "status" or key in result}
    # Empty metadata, such as `labels: {}`, is not stored either.
    meta = {key: value for key, value in mapping(base.get("metadata")).items() if value}
    return without_server_fields(kept | {"metadata": meta})


def _as_patch_file(patch: Manifest) -> JsonValue:
    """`kubectl patch` does not end its file's last line, which shows in a block scalar."""
    source = _text(patch) or "\n"
    if source.endswith("\n") or source.lstrip().startswith(("{", "[")):
        return patch.value
    written = read_yaml(source, patch.document.file, ParseBudget())
    return written.value if written else patch.value


def _text(manifest: Manifest) -> str | None:
    """How an object is written, unless it is an item of a List."""
    return None if manifest.base else manifest.document.text or None


def applied_in_turn(
    base: JsonObject, patches: Sequence[JsonObject], kind: Kind, release: Release = MODELLED_RELEASE
) -> Iterator[Merged]:
    """The manager `base` applies first, and each patch then applies by force. Raises `Refused`."""
    steps = [
        Step(f"patch-{number}" if number > 1 else "patch", patch, force=True)
        for number, patch in enumerate(patches, 1)
    ]
    # A few lines of a Deployment are enough to patch.
    first, *others = apply_steps([Step("base", base), *steps], kind, is_builtin(kind), release)
    untold = [replace(problem, side="base") for problem in first.problems]
    if first.object is None:
        raise Refused(*untold)
    told = {(problem.code, problem.message) for problem in untold}
    for outcome in others:
        own = (each for each in outcome.problems if (each.code, each.message) not in told)
        problems, untold = (*untold, *own), []
        if outcome.object is None:
            raise Refused(*problems)
        yield Merged(outcome.object, problems)
