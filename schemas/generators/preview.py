"""Go or Python source to CRDs and findings."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from schemas.apiserver.release import MODELLED_RELEASE, Release
from schemas.builtin.go_types import RELEASE
from schemas.check.releases import Support, oldest_of, support_json
from schemas.codes import BAD_ARGUMENT
from schemas.coverage import Basis, concluded
from schemas.documents import write_yaml_documents
from schemas.documents.text import spelt_out
from schemas.findings import Finding, Fix, InputError, has_errors
from schemas.fixes import apply_fix
from schemas.generators import codes, sources
from schemas.generators.advice import review_source
from schemas.generators.advice.review import Review
from schemas.generators.builder import Build, build
from schemas.generators.builder.crd import crd_name, mark_not_generated
from schemas.generators.declarations import Language, Span
from schemas.generators.go.bundled import bundled_package
from schemas.generators.go.file_trees import DiskTree, GivenTree, Tree
from schemas.generators.library import Library
from schemas.generators.named_patches import named_patches
from schemas.generators.options import PreviewOptions
from schemas.generators.releases import GeneratorRelease
from schemas.json_types import JsonObject, text, value_at
from schemas.not_generated import why_not_generated

if TYPE_CHECKING:
    from schemas.generators.go.workspace import Workspace
    from schemas.generators.python.shapes import KindModel

__all__ = ["Preview", "PreviewOptions", "PreviewRequest", "generate"]

_PLACE_KEYS = ("crd", "kind", "version", "path")
_PYTHON_SYNTAX = "python-syntax-error"
_GROUP = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?(/[a-z][a-z0-9]*)?")


class PreviewRequest(NamedTuple):
    """The Go or Python source to make CRDs from, and the generator's options."""

    # Texts by file name, beside which no file is read. Or files and folders on disk, whose
    # imports are found as the go command finds them.
    source: Mapping[str, str] | Sequence[Path]
    # None to go by the files' names.
    language: Language | None = None
    options: PreviewOptions = PreviewOptions()


@dataclass
class Preview:
    """The CRDs of some source, and what was found in it."""

    crds: list[JsonObject] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # By CRD name, version and schema path. A field of a dependency's type has the place of the
    # user's field that leads to it, and the root is at ".".
    origins: dict[str, dict[str, dict[str, Span]]] = field(default_factory=dict)
    syntax_error: bool = False
    basis: Basis = field(default_factory=Basis)
    # Previews the source as it would be with a fix applied, at a cost of about `size` steps.
    after: Callable[[Fix], "Preview"] | None = field(default=None, compare=False)
    size: int = 0
    # The declarations and markers behind each path, for placing findings on the CRDs.
    review: Review | None = field(default=None, compare=False, repr=False)
    # The Python models of `options.written`, which make no CRD.
    models: "list[KindModel]" = field(default_factory=list, compare=False, repr=False)
    # The releases on which the CRDs must pass, and by CRD name, whether each release accepts it.
    kubernetes: tuple[Release, ...] = (MODELLED_RELEASE,)
    releases: dict[str, Support] = field(default_factory=dict)

    @property
    def oldest(self) -> dict[str, Release | None]:
        """By CRD name, the first release that accepts it."""
        return {name: oldest_of(support) for name, support in self.releases.items()}

    @property
    def not_generated(self) -> dict[str, str]:
        """By name, each of `crds` that is only a draft, with the sentences that say so and why."""
        return {crd_name(crd): reason for crd in self.crds if (reason := why_not_generated(crd))}

    def places_of(self, finding: Finding) -> list[tuple[str, str, str, str | None]]:
        """Each CRD, kind and version in which the finding's file gives its path, with that path."""
        return [
            (name, text(value_at(crd, ("spec", "names", "kind"))), version, finding.path)
            for name, crd in zip(map(crd_name, self.crds), self.crds, strict=True)
            for version, spans in self.origins.get(name, {}).items()
            if (span := spans.get(finding.path or "")) and span.file == finding.file
        ]

    def to_yaml(self) -> str:
        """The CRDs as a file, which starts by saying so if any is only a draft."""
        names = " ".join(", ".join(self.not_generated).split())
        notice = f"# This source generates no such CRD: {spelt_out(names)}. This is a draft.\n"
        return (notice if names else "") + write_yaml_documents(self.crds)

    def to_json(self, *, with_origins: bool = True) -> JsonObject:
        spans: dict[int, JsonObject] = {}

        def once(span: Span) -> JsonObject:
            return spans.get(id(span)) or spans.setdefault(id(span), span._asdict())

        def placed(finding: Finding) -> JsonObject:
            places = [dict(zip(_PLACE_KEYS, x, strict=True)) for x in self.places_of(finding)]
            return finding.to_json() | {"places": places}

        origins = {
            name: {
                version: {path: once(span) for path, span in paths.items()}
                for version, paths in versions.items()
            }
            for name, versions in (self.origins.items() if with_origins else ())
        }
        result: JsonObject = {
            "crds": self.crds,
            "not_generated": self.not_generated,
            "kubernetes": [str(each) for each in self.kubernetes],
            "oldest": {name: each and str(each) for name, each in self.oldest.items()},
            "releases": {name: support_json(each) for name, each in self.releases.items()},
            "findings": list(map(placed, self.findings)),
            "origins": origins,
        }
        return concluded(result, self.basis)


def generate(request: PreviewRequest) -> Preview:
    """Makes the CRDs for the request's source. Raises `InputError` where it has no kinds."""
    source, language, options = request
    tree: Tree
    if isinstance(source, Mapping):
        tree = GivenTree(source)
        named, found = sources.split_given(tree.labels)
    else:
        tree = DiskTree(relative_labels=not any(path.is_absolute() for path in source))
        named, found = sources.split_on_disk(source)
    chosen = sources.choose(tree, named, found, language)
    GeneratorRelease.named(options.controller_gen)
    if options.group and not _GROUP.fullmatch(options.group):
        message = f"The group must look like example.com or example.com/v1, not `{options.group}`."
        raise InputError(BAD_ARGUMENT.at(message))
    return _Previewer(chosen, options).preview(tree, with_fixes=True)


class _Previewer:
    """Previews one choice of files, first as they are and then as each fix would leave them."""

    def __init__(self, chosen: sources.Chosen, options: PreviewOptions) -> None:
        self._chosen = chosen
        self._options = options
        self._workspace: Workspace | None = None
        self._models: list[KindModel] = []
        self._patches = []
        if options.patches:
            from schemas.generators.patches import read_patches

            self._patches = read_patches(options.patches)

    def preview(self, tree: Tree, *, with_fixes: bool) -> Preview:
        language, paths, left_out = self._chosen
        built, findings = (self._build_go if language == "go" else self._build_python)(tree)
        generator = [f"controller-gen {self._options.release.version}"] if language == "go" else []
        basis = Basis([tree.label(path) for path in paths], answers_as=generator)
        if built is None:
            findings = [_with_cause(each, tree, language) for each in findings]
            findings += left_out
            asked = self._options.kubernetes
            return Preview(findings=findings, syntax_error=True, basis=basis, kubernetes=asked)
        built.findings[:0] = [*left_out, *findings]
        if not (built.roots or self._models) and not has_errors(built.findings):
            no_kinds = codes.NO_KINDS.at(_NO_KINDS[language], file=tree.label(paths[0]))
            raise InputError(no_kinds, *left_out)
        mark_not_generated(built)
        crds = built.crds
        patches = [*named_patches(built, tree), *self._patches]
        if patches and crds:
            from schemas.generators.patches import apply_patches, as_read

            built.findings += apply_patches(crds, patches)
            built.crds = list(map(as_read, crds))
        review = review_source(built, tree.text_of, with_fixes)
        findings = list(dict.fromkeys(review.findings))
        findings.sort(key=lambda each: (each.file or "", each.line or 0, each.column or 0))
        origins = {
            name: {
                version: {path: site.span for path, site in sites.items() if site.span}
                for version, sites in versions.items()
            }
            for name, versions in built.sites.items()
        }
        size = sum(len(sites) for versions in built.sites.values() for sites in versions.values())
        size += sum(tree.read(path).count("\n") for path in paths)
        after = partial(self._after, tree)
        return Preview(
            crds,
            findings,
            origins,
            basis=basis,
            after=after,
            size=size,
            review=review,
            models=self._models,
            kubernetes=self._options.kubernetes,
        )

    def _after(self, tree: Tree, fix: Fix) -> Preview:
        texts = apply_fix({edit.file: tree.text_of(edit.file) for edit in fix.edits}, fix)
        return self.preview(tree.edited(texts), with_fixes=False)

    def _build_go(self, tree: Tree) -> tuple[Build | None, list[Finding]]:
        from schemas.generators.go.workspace import Workspace

        workspace = self._workspace = Workspace(tree, self._chosen.paths, self._workspace)
        packages = workspace.roots()
        if errors := [each for each in workspace.findings if each.code is codes.GO_SYNTAX]:
            return None, errors
        built = build(packages, workspace.library, self._options)
        note = _bundled_note(built, workspace.required_version("k8s.io/api"))
        return built, workspace.findings + note

    def _build_python(self, tree: Tree) -> tuple[Build | None, list[Finding]]:
        from schemas.generators.python.environment import Environment
        from schemas.generators.python.reader import read_python

        texts = {tree.label(path): tree.read(path) for path in self._chosen.paths}
        environment = Environment(tree) if isinstance(tree, DiskTree) else None
        packages, findings, self._models = read_python(texts, self._options, environment)
        if any(each.code.name == _PYTHON_SYNTAX for each in findings):
            return None, findings
        return build(packages, Library(packages, bundled_package), self._options), findings


def _with_cause(finding: Finding, tree: Tree, language: Language) -> Finding:
    from schemas.generators.paste_errors import with_cause

    if finding.code.name not in (codes.GO_SYNTAX.name, _PYTHON_SYNTAX) or not finding.file:
        return finding
    return with_cause(finding, tree.text_of(finding.file), language)


_NO_KINDS = {
    "go": "No struct embeds metav1.TypeMeta and metav1.ObjectMeta, and none is named like FooSpec. "
    "Any other struct is previewed if its package is given alone.",
    "python": "No class is marked +kubebuilder:object:root=true, has a spec beside a kind or "
    "metadata, or is named like FooSpec. Any other model is previewed if its file is given alone. "
    "To say which kind a class models, use --model-kind, or [kinds] in crd-explorer.toml.",
}


def _bundled_note(built: Build, required: str | None) -> list[Finding]:
    """Said once, at the first field whose schema depends on the release of Kubernetes."""
    reason = f", as the source of {required}, which go.mod requires, is absent" if required else ""
    message = f"The types of k8s.io/api are those of Kubernetes {RELEASE}{reason}."
    for versions in built.sites.values():
        for sites in versions.values():
            for path, (_, member, span) in sites.items():
                is_bundled = member and member.package.origin == "bundled"
                if member and is_bundled and member.package.path.startswith("k8s.io/api/"):
                    return [codes.at(codes.BUNDLED_TYPES, message, span, path.rpartition(".")[0])]
    return []
