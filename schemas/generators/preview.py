"""Go or Python source to CRDs and findings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from schemas.builtin.go_types import RELEASE
from schemas.codes import BAD_ARGUMENT
from schemas.coverage import Basis, concluded
from schemas.documents import write_yaml_documents
from schemas.documents.text import spelt_out
from schemas.findings import Finding, Unusable, has_errors
from schemas.generators import codes, sources
from schemas.generators.advice import advise
from schemas.generators.builder import Build, build
from schemas.generators.declarations import Language, Span
from schemas.generators.go.bundled import bundled_package
from schemas.generators.go.trees import DiskTree, GivenTree, Tree
from schemas.generators.library import Library
from schemas.generators.options import PreviewOptions
from schemas.generators.releases import Release
from schemas.generators.stamps import mark_not_generated
from schemas.not_generated import why_not_generated

__all__ = ["Preview", "PreviewOptions", "preview", "preview_paths"]

_DEFAULTS = PreviewOptions()
_GROUP = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?(/[a-z][a-z0-9]*)?")


@dataclass
class Preview:
    crds: list[dict[str, Any]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    # By CRD name, version and schema path. A field of a dependency's type has the place of the
    # user's field that leads to it, and the root is at ".".
    origins: dict[str, dict[str, dict[str, Span]]] = field(default_factory=dict)
    syntax_error: bool = False
    basis: Basis = field(default_factory=Basis)

    @property
    def not_generated(self) -> dict[str, str]:
        """By name, each of `crds` that is only a draft, with the sentences that say so and why."""
        return {
            str(crd["metadata"].get("name")): reason
            for crd in self.crds
            if (reason := why_not_generated(crd))
        }

    def to_yaml(self) -> str:
        """The CRDs as a file, which starts by saying so if any is only a draft."""
        names = " ".join(", ".join(self.not_generated).split())
        notice = f"# This source generates no such CRD: {spelt_out(names)}. This is a draft.\n"
        return (notice if names else "") + write_yaml_documents(self.crds)

    def to_json(self, *, with_origins: bool = True) -> dict[str, Any]:
        spans: dict[int, dict[str, Any]] = {}

        def once(span: Span) -> dict[str, Any]:
            return spans.get(id(span)) or spans.setdefault(id(span), asdict(span))

        origins = {
            name: {
                version: {path: once(span) for path, span in paths.items()}
                for version, paths in versions.items()
            }
            for name, versions in (self.origins.items() if with_origins else ())
        }
        result = {
            "crds": self.crds,
            "not_generated": self.not_generated,
            "findings": [finding.to_json() for finding in self.findings],
            "origins": origins,
        }
        return concluded(result, self.basis)


def preview(
    files: Mapping[str, str], language: Language | None = None, options: PreviewOptions = _DEFAULTS
) -> Preview:
    """Previews files given by name and text. Whatever they say, no other file is read."""
    tree = GivenTree(files)
    return _preview(tree, *sources.choose(*sources.split_given(tree.labels), language), options)


def preview_paths(
    paths: Sequence[Path], options: PreviewOptions = _DEFAULTS, language: Language | None = None
) -> Preview:
    """Previews files and folders on disk, finding their imports as the go command would."""
    tree = DiskTree(relative_labels=not any(path.is_absolute() for path in paths))
    return _preview(tree, *sources.choose(*sources.split_on_disk(paths), language), options)


def _preview(tree: Tree, language: Language, paths: list[str], options: PreviewOptions) -> Preview:
    _check(options)
    patches = []
    if options.patches:
        from schemas.generators.patches import read_patches

        patches = read_patches(options.patches)
    built, findings = (_build_go if language == "go" else _build_python)(tree, paths, options)
    generator = [f"controller-gen {options.release.version}"] if language == "go" else []
    basis = Basis([tree.label(path) for path in paths], answers_as=generator)
    if built is None:
        return Preview(findings=findings, syntax_error=True, basis=basis)
    built.findings[:0] = findings
    if not built.roots and not has_errors(built.findings):
        raise Unusable(codes.NO_KINDS.at(_NO_KINDS[language], file=tree.label(paths[0])))
    mark_not_generated(built)
    crds = built.crds
    if patches and crds:
        from schemas.generators.patches import apply_patches, as_read

        built.findings += apply_patches(crds, patches)
        built.crds = list(map(as_read, crds))
    findings = advise(built, tree.text_of)
    origins = {
        name: {
            version: {path: site.span for path, site in sites.items() if site.span}
            for version, sites in versions.items()
        }
        for name, versions in built.sites.items()
    }
    return Preview(crds, _in_order(findings), origins, basis=basis)


_NO_KINDS = {
    "go": "No struct embeds metav1.TypeMeta and metav1.ObjectMeta, and none is named like FooSpec. "
    "Any other struct is previewed if its package is given alone.",
    "python": "No class is marked +kubebuilder:object:root=true, has a spec beside a kind or "
    "metadata, or is named like FooSpec. Any other model is previewed if its file is given alone.",
}


def _check(options: PreviewOptions) -> None:
    Release.named(options.controller_gen)
    if options.group and not _GROUP.fullmatch(options.group):
        message = f"The group must look like example.com or example.com/v1, not `{options.group}`."
        raise Unusable(BAD_ARGUMENT.at(message))


def _build_go(
    tree: Tree, paths: list[str], options: PreviewOptions
) -> tuple[Build | None, list[Finding]]:
    from schemas.generators.go.workspace import Workspace

    workspace = Workspace(tree, paths)
    packages = workspace.roots()
    if errors := [each for each in workspace.findings if each.code is codes.GO_SYNTAX]:
        return None, errors
    built = build(packages, workspace.library, options)
    return built, workspace.findings + _bundled_note(
        built, workspace.modules.required_version("k8s.io/api")
    )


def _build_python(
    tree: Tree, paths: list[str], options: PreviewOptions
) -> tuple[Build | None, list[Finding]]:
    from schemas.generators.python import read_python

    packages, findings = read_python({tree.label(path): tree.read(path) for path in paths})
    if any(each.code.name == "python-syntax-error" for each in findings):
        return None, findings
    return build(packages, Library(packages, bundled_package), options), findings


def _bundled_note(built: Build, required: str | None) -> list[Finding]:
    """Said once, at the first field whose schema depends on the release of Kubernetes."""
    for versions in built.sites.values():
        for sites in versions.values():
            for path, (_, member, span) in sites.items():
                package = member and member.package
                if (
                    package
                    and package.origin == "bundled"
                    and package.path.startswith("k8s.io/api/")
                ):
                    message = f"The types of k8s.io/api are those of Kubernetes {RELEASE}"
                    if required:
                        message += (
                            f", as the source of {required}, which go.mod requires, is absent"
                        )
                    return [
                        codes.at(codes.BUNDLED_TYPES, f"{message}.", span, path.rpartition(".")[0])
                    ]
    return []


def _in_order(findings: list[Finding]) -> list[Finding]:
    unique = dict.fromkeys(findings)
    return sorted(unique, key=lambda each: (each.file or "", each.line or 0, each.column or 0))
