"""Runs the preview, the check, the lint rules and the dry run on one project."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from schemas.apiserver.crd.claims import Claims
from schemas.check.crds import check_crd, check_files
from schemas.check.inputs import CrdFiles
from schemas.check.verdict import Checked, Verdict
from schemas.codes import BAD_ARGUMENT
from schemas.coverage import Basis
from schemas.documents import Document, Pointer
from schemas.findings import Code, Finding, Fix, InputError
from schemas.generators import codes as generator_codes
from schemas.generators.builder.crd import crd_name
from schemas.generators.options import PreviewOptions
from schemas.generators.preview import Preview, PreviewRequest, generate
from schemas.generators.project_build import ProjectBuild
from schemas.generators.verdicts import judged, with_verdicts
from schemas.json_types import JsonObject, mapping, text, value_at
from schemas.lint.selection import is_lint_code
from schemas.linting import Place, Placed, lint_documents, lint_preview
from schemas.linting.running import as_v1
from schemas.loaders import InputFile
from schemas.loaders.codes import NOTHING_FOUND, SKIPPED
from schemas.loaders.crd import CRD_KIND, load_crd
from schemas.model import Kind
from schemas.review import codes
from schemas.review.alongside import alongside
from schemas.review.layout import is_kustomization, is_named_as_generated
from schemas.review.patching import Patching
from schemas.review.project import Project, content_of
from schemas.review.samples import Tried, tried_samples
from schemas.words import first_few

Wanted = Callable[[Placed], bool]

_LARGEST_TRIED = 1_000
_GENERATED = b"controller-gen.kubebuilder.io/version"
_KIND_LINE = re.compile(rb"^kind:", re.MULTILINE)
_NAME_LINE = re.compile(rb"^  name: ([\w.-]+)\r?$", re.MULTILINE)

_CRD_NAME = re.compile(rb"^  name: ([\w-]+\.[\w-]+\.[\w.-]+)\r?$", re.MULTILINE)


@dataclass(frozen=True)
class Settings:
    """How a project is examined."""

    options: PreviewOptions
    # The fields of `options` that the user gave, which win over the project's own.
    explicit: Collection[str]
    rules: Sequence[ModuleType]


class _Unlinted(NamedTuple):
    """The findings that are not the lint rules'."""

    findings: list[Placed]
    # With the server's verdict on the generated CRDs.
    of_preview: list[Finding]
    tried: Tried


class Examined:
    """A project's CRDs, generated and written, and all that is found in them."""

    def __init__(
        self,
        project: Project,
        settings: Settings,
        with_proofs: bool = True,
        preview: Preview | None = None,
    ) -> None:
        """`preview` stands in for that of the project's models."""
        self.project, self._rules, self._with_proofs = project, settings.rules, with_proofs
        self.releases = settings.options.kubernetes
        self.in_other_types = Counter[str]()
        self._notes = list(project.findings)
        # On the files that may hold CRDs which are not among `names`.
        self.unread: list[Finding] = []
        patching = Patching(project)
        self.preview, outline = alongside(
            lambda: preview or self._previewed(settings),
            patching.outline,
            is_worth_it=bool(project.models)
            and any(is_kustomization(x.name) for x in project.crds),
        )
        self.generated = {crd_name(crd): crd for crd in self.preview.crds}
        # As the generator writes them, with nothing patched in.
        self._as_written = [
            crd | {"spec": dict(mapping(crd.get("spec")))} for crd in self.preview.crds
        ]
        self._outline = outline
        self._patching, self._patched = outline.findings, outline.changed.keys()
        files, self._copies = patching.apart(outline, self._is_plain_copy)
        self._files = [file for file in files if not self._is_mere_copy(file)]
        self._documents = self._crd_documents() + [(each, ()) for each in self._copies]
        for document, base in self._documents:
            crd = self.generated.get(_name_at(document, base))
            # No marker gives a conversion webhook, so a project patches it in.
            if crd and (conversion := value_at(document.value, (*base, "spec", "conversion"))):
                mapping(crd["spec"])["conversion"] = conversion

    @cached_property
    def written(self) -> list[tuple[Document, Pointer]]:
        """The CRDs that no model generates."""
        return [each for each in self._documents if _name_at(*each) not in self.generated]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.generated, *(_name_at(*each) for each in self.written)]))

    @property
    def kinds(self) -> dict[str, str]:
        """By the name of each CRD."""
        kinds = {_name_at(*each): _kind_at(*each) for each in self.written}
        return {x: _kind_at(Document(crd, ""), ()) for x, crd in self.generated.items()} | kinds

    @property
    def written_files(self) -> list[InputFile]:
        """The files of `written`, as their kustomizations patch them."""
        names = {document.file for document, _ in self.written}
        return [file for file in self._files if file.name in names]

    def crd(self, name: str) -> JsonObject:
        """The CRD that the proofs were tried on."""
        written = (value_at(x.value, at) for x, at in self.written if _name_at(x, at) == name)
        return self.generated.get(name) or as_v1(mapping(next(written, None)))

    @property
    def basis(self) -> Basis:
        inputs = [*self.preview.basis.inputs, *(file.name for file in self.project.crds)]
        servers = [each.server for each in self.releases]
        return Basis([*inputs, *self.tried.files], (), [*self.preview.basis.answers_as, *servers])

    def findings(self, wanted: Wanted) -> list[Placed]:
        """Each finding that is `wanted`, once. Only those cost a proof."""
        is_large = self.preview.size > _LARGEST_TRIED
        linted, rest = alongside(lambda: self._linted(wanted), self._all_but_lint, is_large)
        self.preview, self.tried = replace(self.preview, findings=rest.of_preview), rest.tried
        found = [*filter(wanted, merged(rest.findings)), *linted]
        return [each._replace(finding=self._with_own_edits(each.finding)) for each in found]

    def _all_but_lint(self) -> _Unlinted:
        """Changes nothing that is needed later, so another process may do it."""
        preview = replace(self.preview, crds=self._as_written)
        of_preview = (preview if preview.releases else judged(preview)).findings
        own = [each for each in of_preview if not is_lint_code(each.code.name)]
        own = [each for each in own if not self._is_of_edited_size(each)]
        own = _with_one_on_other_files(own)
        notes = (*self._notes, *self._patching, *self._differences(preview), *self._left_out())
        findings = [
            *(Placed(each, []) for each in notes),
            *(self._as_installed(Placed(each, self._places(each))) for each in own),
            *self._checked({(each.code, each.path) for each in own}),
            *(Placed(each, []) for each in self.tried.findings),
            *self._disagreements(),
        ]
        return _Unlinted(findings, of_preview, self.tried)

    def _linted(self, wanted: Wanted) -> list[Placed]:
        rules, with_proofs, project = self._rules, self._with_proofs, self.project
        of_models = lint_preview(
            self.preview,
            rules,
            lambda placed: wanted(self._as_installed(placed)),
            with_proofs,
            project.webhooks,
            project.program,
        )
        of_files = lint_documents(self.written, rules, wanted, with_proofs, self.releases[-1])
        self.in_other_types += of_models.in_other_types + of_files.in_other_types
        return [*map(self._as_installed, of_models.findings), *of_files.findings]

    def _as_installed(self, placed: Placed) -> Placed:
        return self._outline.softened(placed, lambda name: name in self._accepted_once_patched)

    @cached_property
    def _accepted_once_patched(self) -> set[str]:
        """No patch mends a draft, as the generator gives no file to patch."""
        verdicts = (
            check_crd(document, base, True, Claims(), "none", self.releases)
            for document, base in self._documents
            if _name_at(document, base) in self._outline.fields
        )
        return {x.name for x in verdicts if x.accepted and x.name not in self._drafts}

    def _previewed(self, settings: Settings) -> Preview:
        project, options = self.project, settings.options
        if not project.models:
            return Preview()
        if project.build and project.language != "python":
            options, notes = project.build.applied_to(options, settings.explicit)
            self._notes += notes
        if project.language == "python" and project.crds:
            from schemas.review.agreement.pairs import written_kinds

            options = options._replace(written=written_kinds(project.crds))
        try:
            preview = generate(PreviewRequest(project.models, project.language, options))
        except InputError as refusal:
            first = refusal.findings[0]
            if first.code is BAD_ARGUMENT:
                raise
            # A project whose CRDs are written by hand has source too.
            if first.code is generator_codes.NO_KINDS and (project.is_whole or project.crds):
                return Preview(findings=[replace(first, code=codes.MODELS_ABSENT)])
            return Preview(findings=list(refusal.findings))
        # Trying each fix would take a large project several times as long as its review.
        # Without that, the server's verdict waits for `findings`, which has a second core for it.
        tries_fixes = self._with_proofs and preview.size <= _LARGEST_TRIED
        return with_verdicts(preview) if tries_fixes else preview

    def _disagreements(self) -> Iterator[Placed]:
        if self.preview.models:
            from schemas.review.agreement.pairs import disagreements

            models, samples = self.preview.models, self.tried.faultless
            yield from disagreements(models, self.written, self.releases[-1], samples)

    def _differences(self, preview: Preview) -> list[Finding]:
        """CRDs that are written by hand may stand beside generated ones, and are not extra."""
        project, names = self.project, [name.encode() for name in self.generated]
        contents = {file.name: content_of(file) for file in project.crds} if names else {}
        generated = {
            name
            for name, data in contents.items()
            if _GENERATED in data[:4096] or (is_named_as_generated(name) and not data.strip())
        }
        copies = {file for file, data in contents.items() if any(name in data for name in names)}
        if not (copies or (project.is_whole and generated)):
            message = "No committed CRD of these models was found, so staleness was not judged."
            return [codes.STALENESS_NOT_JUDGED.at(message)] if names else []
        files = [file for file in project.crds if file.name in copies | generated]
        build = project.build or ProjectBuild(Path())
        from schemas.generators.crd_files import differences

        # What is inside other people's types fails no review, which needs no Go toolchain.
        found = differences(
            preview, files, build.later_steps, build.deleted, codes.STALENESS_NOT_JUDGED
        )
        return [
            each
            for each in found
            if each.code is not generator_codes.CRD_FILE_EXTRA
            or (project.is_whole and each.file in generated)
        ]

    def _left_out(self) -> Iterator[Finding]:
        """The project's other files of CRDs, unless they only repeat those that are reviewed."""
        reviewed = {name.encode(errors="replace") for name in self.names}
        held = {x.name: set(_CRD_NAME.findall(content_of(x))) for x in self.project.other_crds}
        if files := [file for file, names in held.items() if not (names and names <= reviewed)]:
            also = f" So it is with {first_few(files[1:])}." if files[1:] else ""
            message = f"This file has other CRDs, and is outside the CRDs' folder.{also}"
            yield codes.PART_NOT_REVIEWED.at(message, file=files[0])

    def _is_mere_copy(self, file: InputFile) -> bool:
        """Whether the models give all that it holds, so that comparing it with them was enough."""
        if file.name in self._patched or (self.project.build and self.project.build.later_steps):
            return False
        content = content_of(file)
        names = [name.decode() for name in _NAME_LINE.findall(content)]
        return 0 < len(names) == len(_KIND_LINE.findall(content)) and all(
            name in self.generated and name not in self._drafts for name in names
        )

    def _is_plain_copy(self, document: Document) -> bool:
        name, is_crd = _name_at(document, ()), mapping(document.value).get("kind") == CRD_KIND
        return (
            is_crd and name in self.generated and name not in self._drafts and not document.findings
        )

    @cached_property
    def _drafts(self) -> Collection[str]:
        return self.preview.not_generated

    def _crd_documents(self) -> list[tuple[Document, Pointer]]:
        found, crds = list[tuple[Document, Pointer]](), CrdFiles(self._files)
        with suppress(InputError):  # It may have found none.
            found += crds
        told = (*self.project.findings, *self._patching, *crds.findings)
        self.unread += (each for each in told if each.code.gap == "unread")
        return found

    def _is_of_edited_size(self, finding: Finding) -> bool:
        """Where the build edits the generated CRDs, only the committed ones have the real size."""
        is_edited = bool(self.project.build and self.project.build.later_steps and self._documents)
        return is_edited and finding.code.name == "crd-size"

    def _places(self, finding: Finding) -> list[Place]:
        return [Place(*each) for each in self.preview.places_of(finding)]

    def _checked(self, said: set[tuple[Code, str | None]]) -> Iterator[Placed]:
        """The server's verdicts, less what was `said` of the models that made the CRD."""
        try:
            checked = check_files(self._files, True, self._patching, self.releases)
        except InputError as refusal:
            checked = Checked([], [x for x in refusal.findings if x.code is not NOTHING_FOUND])
        yield from (Placed(each, []) for each in checked.findings if each.code is not SKIPPED)
        kinds = {_name_at(*each): _kind_at(*each) for each in self._documents}
        for verdict in (*checked.results, *self._checked_copies()):
            is_generated = verdict.name in self.generated
            for each in verdict.findings:
                is_said = (
                    is_generated
                    and (each.severity != "error" or (each.code, each.path) in said)
                    and not self._is_of_edited_size(each)
                )
                if not (is_lint_code(each.code.name) or (is_said and not each.code.gap)):
                    place = Place(verdict.name, kinds.get(verdict.name, ""), "", each.path)
                    yield Placed(each, [place])

    def _checked_copies(self) -> list[Verdict]:
        """Finding lines takes as long as the check, so that waits for a finding that is kept."""

        def verdicts(documents: Iterable[Document]) -> list[Verdict]:
            claims = Claims()
            return [check_crd(x, (), True, claims, "none", self.releases) for x in documents]

        found = (y for x in verdicts(replace(x, text="") for x in self._copies) for y in x.findings)
        is_kept = any(
            x.severity == "error" or x.code.gap or self._is_of_edited_size(x) for x in found
        )
        return verdicts(self._copies) if is_kept else []

    @property
    def samples(self) -> int:
        """How many objects were tried."""
        return self.tried.objects

    @cached_property
    def tried(self) -> Tried:
        if not (self.project.samples or self.project.possible_samples):
            return Tried([], [], 0)
        return tried_samples(self.project, self._kinds(), self.releases)

    def _kinds(self) -> list[Kind]:
        """As they are installed: from the models, unless those give only a part of it."""
        crds = {name: (Document(crd, ""), Pointer()) for name, crd in self.generated.items()}
        for document, base in self._documents:
            name = _name_at(document, base)
            if name not in crds or name in self._drafts or document.file in self._patched:
                crds[name] = document, base
        return [kind for each in crds.values() for kind in load_crd(*each).kinds]

    def _with_own_edits(self, finding: Finding) -> Finding:
        return replace(finding, fixes=tuple(map(self._within_project, finding.fixes)))

    def _within_project(self, fix: Fix) -> Fix:
        files = {edit.file for edit in fix.edits}
        # Edits of a patched file would be made in text that is nowhere on the disk.
        if not files.isdisjoint(self._patched):
            return Fix(fix.title)
        # Other projects' objects may rest on a file outside this one.
        return fix._replace(is_safe=fix.is_safe and all(map(self.project.holds, files)))


def _with_one_on_other_files(findings: list[Finding]) -> list[Finding]:
    """A generated client beside the Go has hundreds of files, and each would be an annotation."""
    notes = [each for each in findings if each.code is generator_codes.FILE_LEFT_OUT]
    if not notes[1:]:
        return findings
    first = replace(notes[0], message=f"{notes[0].message} So are {len(notes) - 1:,} more.")
    return [first, *(each for each in findings if each.code is not first.code)]


def merged(found: Sequence[Placed]) -> list[Placed]:
    """Makes one finding of those that say the same of the same line, as a shared type's do."""
    first: dict[object, Placed] = {}
    for finding, places in found:
        key = finding.code, finding.file, finding.line or finding.path, finding.message
        kept = first.setdefault(key, Placed(finding, []))
        kept.places.extend(places)
    return [each._replace(places=list(dict.fromkeys(each.places))) for each in first.values()]


def _name_at(document: Document, base: Pointer) -> str:
    return text(value_at(document.value, (*base, "metadata", "name")))


def _kind_at(document: Document, base: Pointer) -> str:
    return text(value_at(document.value, (*base, "spec", "names", "kind")))
