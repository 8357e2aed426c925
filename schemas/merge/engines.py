"""A base and its patches through any of the engines: what the command, API and page call."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from schemas.builtin.kustomize import definitions_by_kind
from schemas.builtin.resources import builtin_groups, is_builtin
from schemas.codes import BAD_ARGUMENT
from schemas.dry_run.lookup import Schemas
from schemas.dry_run.manifests import Manifest
from schemas.exports.kustomize import KustomizeExport, kustomize_export
from schemas.exports.sources import crd_errors
from schemas.findings import Finding, InputError
from schemas.json_types import JsonObject, sequence, text, value_at
from schemas.loaders import InputFile
from schemas.merge import codes, inputs
from schemas.merge.account import KUBECTL, KUSTOMIZE, Account
from schemas.merge.inputs import Subject, about, title_of
from schemas.merge.results import Result
from schemas.merge.running import Run
from schemas.merge.strategic.directives import directives_in
from schemas.problems import Problem, object_path, shown
from schemas.server_limits import LAST_APPLIED_AT

# Each engine's name and title.
ENGINES = {
    "strategic": "Strategic merge",
    "kustomize": "kustomize",
    "kustomize-export": "kustomize with our export",
    "apply": "Server-side apply",
    "client-apply": "Client-side apply",
    "merge-patch": "JSON merge patch",
    "json-patch": "JSON patch",
}
_NEED_A_SCHEMA = ("strategic", "kustomize-export", "apply", "client-apply")
# Not the version, as an object may have been applied in another.
_NAMES = (("kind",), ("metadata", "name"), ("metadata", "namespace"))


@dataclass(frozen=True)
class Request:
    """The files and options of a merge."""

    base: Sequence[InputFile]
    patch: Sequence[InputFile]
    # With none, every engine that suits the files.
    engines: Sequence[str] = ()
    last_applied: Sequence[InputFile] = ()
    openapi: Sequence[InputFile] = ()
    merge_keys: Sequence[str] = ()
    # KIND[/NAME], to merge one of the files' objects and not all.
    object: str = ""


class Merge:
    """Runs each engine on each object that has a patch. Raises `InputError` for unusable files."""

    def __init__(self, request: Request, schemas: Schemas) -> None:
        self._request = request
        self._documents = inputs.read_all(request.base, "base")
        self.account = Account(schemas, self._documents)
        self.subjects, findings = inputs.read_subjects(
            self._documents, request.patch, request.object, self.account.kinds_for, schemas.release
        )
        given = request.last_applied
        self._last = inputs.read_objects(given, "last applied configuration") if given else []
        self._openapi = (
            inputs.read_object(request.openapi, "openapi file") if request.openapi else None
        )
        self._last_of = _last_applied_of(self.subjects, self._last)
        plan = [(each, engine) for each in self.subjects for engine in self._engines_for(each)]
        self._engines = list(dict.fromkeys(engine for _, engine in plan))
        findings += self._unused()
        self.results = [self._result(*each) for each in plan]
        read = [each for one in self.subjects for each in (one.manifest, *one.patches)]
        self.account.add(self.subjects, filter(None, (*read, *self._last, self._openapi)), findings)

    @property
    def is_single(self) -> bool:
        """Whether one engine was asked for, whose result is then the whole answer."""
        return len(set(self._request.engines)) == 1

    def require_good_keys(self) -> None:
        """For faces on which a merge key is an argument. A page goes on without the bad ones."""
        if "kustomize-export" in self._engines:
            self._export.require_good_keys()

    def to_json(self) -> JsonObject:
        results = [result.to_json() for result in self.results]
        tools = [KUSTOMIZE if each.startswith("kustomize") else KUBECTL for each in self._engines]
        if any(each.kind for each in self.subjects):
            tools.append(self.account.release.server)
        if not self.is_single:
            return self.account.concluded({"results": results}, tools)
        findings = [finding for each in results for finding in sequence(each["findings"])]
        first: JsonObject = results[0] | {"others": results[1:], "findings": findings}
        return self.account.concluded(first, tools)

    def _engines_for(self, subject: Subject) -> list[str]:
        if self._request.engines:
            return list(dict.fromkeys(self._request.engines))
        if isinstance(subject.patches[0].value, list):
            return ["json-patch"]
        is_three_way = subject in self._last_of or value_at(subject.manifest.value, LAST_APPLIED_AT)
        unsuited = ("json-patch",) if is_three_way else ("json-patch", "client-apply")
        return [engine for engine in ENGINES if engine not in unsuited]

    def _unused(self) -> Iterator[Finding]:
        for given, title, engine in (
            (self._last_of, "A last applied configuration", "client-apply"),
            (self._openapi, "An openapi file", "kustomize"),
            (self._request.merge_keys, "A merge key", "kustomize-export"),
        ):
            if given and engine not in self._engines:
                message = f"{title} goes with the engine {engine}"
                if self.is_single:
                    raise InputError(BAD_ARGUMENT.at(f"{message}."))
                yield codes.INPUT_UNUSED.at(f"{message}, which did not run.")
        used = set(map(id, self._last_of.values()))
        for each in self._last:
            if id(each) not in used:
                message = f"No patch is for {title_of(each)}, so this was not used."
                yield about(each, codes.INPUT_UNUSED, message)

    def _result(self, subject: Subject, engine: str) -> Result:
        if obstacles := self._obstacles(subject, engine):
            return Result(engine, subject, findings=obstacles)
        run, findings = Run(engine, subject), list[Finding]()
        if engine == "client-apply":
            run.last_applied = self._last_of.get(subject)
            findings += _last_applied_findings(subject.manifest, run.last_applied)
        elif engine == "kustomize" and self._openapi:
            run.openapi = self._openapi.object
            findings += _lacks_kind(self._openapi, subject.manifest)
        elif engine == "kustomize-export":
            run.openapi = self._export.document
        result = run.result()
        if engine == "kustomize-export":
            findings += self._export.bad_keys
            result.bad_keys = self._export.bad_keys
        result.findings[:0] = findings
        return result

    def _obstacles(self, subject: Subject, engine: str) -> list[Finding]:
        """Why the engine cannot be run on the object."""
        kind, manifest = subject.kind, subject.manifest
        is_exported = engine == "kustomize-export" and manifest.group in builtin_groups()
        if subject.unknown and engine in _NEED_A_SCHEMA and not is_exported:
            return [subject.unknown]
        if kind and engine == "kustomize-export":
            return crd_errors([kind])
        if kind and engine == "strategic" and not (is_builtin(kind) or self._request.engines):
            message = (
                f"{kind.name} is no built-in kind, and only those take a strategic merge patch."
            )
            return [codes.NOT_APPLICABLE.at(message)]
        if engine in ("apply", "client-apply") and not self._request.engines:
            for at in (at for patch in subject.patches for at in directives_in(patch.value)):
                message = f"A patch with `{at[-1]}` is no manifest, so it cannot be applied."
                return [codes.NOT_APPLICABLE.at(message)]
        return []

    @cached_property
    def _export(self) -> KustomizeExport:
        kinds = filter(None, (each.kind for each in self.subjects))
        return kustomize_export(kinds, self._request.merge_keys)


def _lacks_kind(openapi: Manifest, manifest: Manifest) -> Iterable[Finding]:
    known = definitions_by_kind(openapi.object)
    if (manifest.group, manifest.version, manifest.kind) in known:
        return ()
    what = f"does not define {manifest.kind} of {manifest.api_version}"
    message = f"The openapi file {what if known else 'defines no kind'}, so no list of it merges."
    return [about(openapi, codes.OPENAPI_LACKS_KIND, message)]


def _last_applied_of(
    subjects: Sequence[Subject], given: Sequence[Manifest]
) -> dict[Subject, Manifest]:
    """One of each are a pair, whatever they say."""
    if len(subjects) == len(given) == 1:
        return {subjects[0]: given[0]}
    by_key = {each.key(namespaced): each for each in given for namespaced in (False, True)}
    return {
        each: found
        for each in subjects
        if (found := by_key.get(each.manifest.key(True)) or by_key.get(each.manifest.key(False)))
    }


def _last_applied_findings(live: Manifest, given: Manifest | None) -> Iterator[Finding]:
    """Says so if what was given, or else the live object's annotation, is of another object."""
    last = given.value if given else None
    if given is None:
        with suppress(ValueError, RecursionError):
            last = json.loads(text(value_at(live.value, LAST_APPLIED_AT)))
    for at in _NAMES:
        ours, theirs = text(value_at(live.value, at)), text(value_at(last, at))
        if ours and theirs and ours != theirs:
            message = (
                f"The last applied configuration is of another object: its {object_path(at)} is "
                f"{shown(theirs)}, and the live object's is {shown(ours)}."
            )
            problem = Problem(codes.OTHERS_LAST_APPLIED, message, at if given else LAST_APPLIED_AT)
            yield (given or live).finding(problem)
            return
