"""How a project runs controller-gen, from its Makefile, go.mod and committed CRDs."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

from schemas.findings import Code, Finding
from schemas.generators import codes
from schemas.generators.go.file_trees import absolute
from schemas.generators.go.module_files import ModuleFile
from schemas.generators.options import PreviewOptions
from schemas.generators.project_build_files import BuildFiles, FilesInMemory, FilesOnDisk
from schemas.generators.project_build_makefile import UNKNOWN, Line, Makefile
from schemas.generators.releases import VERSIONS, minor_name

_MODULE = "sigs.k8s.io/controller-tools"
_VERSION = r"v?\d{1,3}\.\d{1,3}\.\d{1,3}[\w.+-]*"
_PROGRAM = re.compile(r"controller[-_]?gen", re.IGNORECASE)
_INSTALLED = re.compile(rf"cmd/controller-gen[@,]\s*({_VERSION})")
_VERSION_VARIABLE = re.compile(r"CONTROLLER_?(TOOLS|GEN)_VER(SION)?")
_ANNOTATED = re.compile(rf"controller-gen\.kubebuilder\.io/version: *[\"']?({_VERSION})")
_MODULE_FOLDERS = (".", "hack/tools", "tools", "hack/internal/tools", "internal/tools")
_CRD_FOLDERS = ("config/crd/bases", "config/crds/bases", "config/crd", "config/crds", "deploy/crds")
# The first of these that a command has says where its CRDs go.
_OUTPUTS = (
    "output:crd:artifacts:config",
    "output:crd:dir",
    "output:artifacts:config",
    "output:dir",
)
_SWITCHES = {
    "generateEmbeddedObjectMeta": "embedded_metadata",
    "allowDangerousTypes": "allow_floats",
    "ignoreUnexportedFields": "ignore_unexported_fields",
}
_OPTIONS = _SWITCHES | {"maxDescLen": "max_description_length"}
_QUIET_COMMANDS = ("echo", "printf", "cd", "mkdir", "cp", "true")


class Setting(NamedTuple):
    """A value that a project's build gives, and where it is written."""

    value: str
    file: Path
    line: int

    def finding(self, code: Code, message: str) -> Finding:
        return code.at(message, file=self.file.as_posix(), line=self.line)


@dataclass
class ProjectBuild:
    """One run of controller-gen's CRD generator. Paths are relative if those given were."""

    root: Path
    version: Setting | None = None
    # The arguments of `crd:`, by controller-gen's names.
    arguments: dict[str, Setting] = field(default_factory=dict)
    # The folders that `paths=` names.
    paths: tuple[Path, ...] = ()
    # The folder of the committed CRDs.
    output: Path | None = None
    # The programs that the recipe runs afterwards, which may edit those.
    later_steps: tuple[str, ...] = ()
    # The names of the files that it then deletes.
    deleted: tuple[str, ...] = ()
    # What `headerFile` puts at the top of each file.
    header: str = ""
    findings: list[Finding] = field(default_factory=list)

    def applied_to(
        self, options: PreviewOptions, explicit: Collection[str]
    ) -> tuple[PreviewOptions, list[Finding]]:
        """The options with the project's, but for the fields in `explicit`, and their sources."""
        options, findings = self._with_version(options, "controller_gen" in explicit)
        for name, setting in self.arguments.items():
            value = setting.value
            if _OPTIONS.get(name) in explicit:
                continue
            if name in _SWITCHES and value in ("true", "false"):
                options = _switched(options, _SWITCHES[name], value == "true")
            elif name == "maxDescLen" and re.fullmatch(r"-?[0-9]{1,9}", value):
                options = options._replace(max_description_length=int(value))
            else:
                if name not in ("headerFile", "year") and (name, value) != ("crdVersions", "v1"):
                    message = f"crd:{name}={_shown(value)} is not followed."
                    findings.append(setting.finding(codes.PROJECT_SETTING_UNKNOWN, message))
                continue
            message = f"crd:{name}={value} is followed, as the project's build has it."
            findings.append(setting.finding(codes.PROJECT_SETTING, message))
        return options, findings + self.findings

    def _with_version(
        self, options: PreviewOptions, is_explicit: bool
    ) -> tuple[PreviewOptions, list[Finding]]:
        pinned = self.version
        # An option that names only the minor release leaves the patch to the project.
        if not pinned or (is_explicit and options.controller_gen != minor_name(pinned.value)):
            return options, []
        if minor_name(pinned.value) in VERSIONS:
            message = f"controller-gen {pinned.value} is followed, as the project has it."
            finding = pinned.finding(codes.PROJECT_SETTING, message)
            return options._replace(controller_gen=pinned.value), [finding]
        oldest, *_, newest = VERSIONS
        nearest = oldest if _numbers(pinned.value) < _numbers(oldest) else newest
        message = (
            f"The project has controller-gen {pinned.value}, and only {oldest} to {newest} are "
            f"followed. These are the CRDs of {nearest}, which may differ from the project's."
        )
        finding = pinned.finding(codes.GENERATOR_UNSUPPORTED, message)
        return options._replace(controller_gen=nearest), [finding]


def find_build(paths: Sequence[Path]) -> ProjectBuild | None:
    """The build of the Go project that holds the first path, if it shows any use of the tool."""
    files = FilesOnDisk(relative_labels=not any(path.is_absolute() for path in paths))
    given = [Path(absolute(path)) for path in paths]
    above = [given[0], *given[0].parents] if given else []
    modules = [folder for folder in above if files.text(folder / "go.mod", 1)]
    if not modules:
        return None
    # Up to the top of the repository, or else of the outermost module.
    top = next((folder for folder in above if folder / ".git" in files.below(folder)), modules[-1])
    return _build_in(above[: above.index(top) + 1], given, files)


def build_of(texts: Mapping[str, str], root: str) -> ProjectBuild | None:
    """The same for files in memory, of which `root` is the project's folder."""
    folder = Path("/", root)
    return _build_in([folder], [folder], FilesInMemory(texts))


def _build_in(folders: list[Path], given: list[Path], files: BuildFiles) -> ProjectBuild | None:
    makefiles = [Makefile(folder, files) for folder in folders]
    for makefile in makefiles:
        if runs := list(_runs(makefile)):
            return _completed(_run_for(given, runs), makefile)
    builds = (_completed(ProjectBuild(each.folder), each) for each in makefiles)
    return next((build for build in builds if build.version), None)


def _runs(makefile: Makefile) -> Iterator[ProjectBuild]:
    for recipe in makefile.recipes:
        if not any(_PROGRAM.search(line.text) for line in recipe):
            continue
        runs: list[ProjectBuild] = []
        for line in recipe:
            folder = makefile.folder
            for words in makefile.commands(line):
                if words[0].startswith("#"):
                    break
                if words[0] == "cd" and len(words) == 2:
                    folder = folder / words[1]
                elif _PROGRAM.search(line.text) and any(_is_run_argument(x) for x in words):
                    runs += filter(None, [_run(words, makefile, folder, line)])
                elif words[0] not in _QUIET_COMMANDS:
                    is_absolute = words[0].startswith("/")
                    later = _shown(Path(words[0]).name if is_absolute else words[0])
                    for run in runs:
                        run.deleted += tuple(Path(x).name for x in words[1:] if later == "rm")
                        run.later_steps += () if later in run.later_steps else (later,)
        yield from runs


def _is_run_argument(word: str) -> bool:
    return word.startswith(("paths=", "output:", "crd:")) or word == "crd"


def _run(words: list[str], makefile: Makefile, folder: Path, line: Line) -> ProjectBuild | None:
    """None where the command runs other generators only."""
    generators = [word for word in words if word.partition(":")[0] == "crd"]
    if not generators and not (UNKNOWN in words[1:] and any("output:crd" in x for x in words)):
        return None
    build = ProjectBuild(makefile.folder)
    if UNKNOWN in words[1:]:
        message = "Only running make would tell some arguments of controller-gen. Name them."
        place = Setting("", line.file, line.number)
        build.findings.append(place.finding(codes.PROJECT_SETTING_UNKNOWN, message))
    for generator in generators:
        for name, value in re.findall(r"(\w+)=(\{[^}]*\}|[^,]*)", generator):
            build.arguments[name] = Setting(value.strip('{}"'), line.file, line.number)
    given = [word.partition("=")[::2] for word in words]
    patterns = [x for key, value in given if key == "paths" for x in re.split("[;,]", value)]
    folders = (_inside(folder, x.strip('{} "').removesuffix("...")) for x in patterns or ["."])
    build.paths = tuple(
        dict.fromkeys(each for each in folders if each and makefile.files.below(each))
    )
    output = next((value for name in _OUTPUTS for key, value in given if key == name), "config/crd")
    build.output = _inside(folder, output)
    if (header := build.arguments.get("headerFile")) and (file := _inside(folder, header.value)):
        year = build.arguments["year"].value if "year" in build.arguments else ""
        build.header = makefile.files.text(file).replace(" YEAR", f" {year}")
    return build


def _inside(folder: Path, name: str) -> Path | None:
    path = os.path.normpath(folder / name)
    return None if UNKNOWN in path else Path(path)


def _run_for(given: list[Path], runs: list[ProjectBuild]) -> ProjectBuild:
    """The first run that reads the paths given. Others add their folders if they are like it."""

    def reads_them(run: ProjectBuild) -> bool:
        pairs = product(run.paths, given)
        return not run.paths or any(a.is_relative_to(b) or b.is_relative_to(a) for a, b in pairs)

    first, *others = list(filter(reads_them, runs)) or [ProjectBuild(runs[0].root)]
    values = {name: setting.value for name, setting in first.arguments.items()}
    for other in others:
        if {name: setting.value for name, setting in other.arguments.items()} != values:
            place = next(iter((other.arguments or first.arguments).values()))
            message = "The Makefile makes CRDs with several sets of options. The first is followed."
            first.findings.append(place.finding(codes.PROJECT_SETTING_UNKNOWN, message))
            break
        if other.output == first.output:
            first.paths = tuple(dict.fromkeys(first.paths + other.paths))
    return first


def _completed(build: ProjectBuild, makefile: Makefile) -> ProjectBuild:
    """Adds the version, and the usual folder of CRDs where the Makefile names none."""
    files, root = makefile.files, build.root
    folders = [build.output] if build.output else [root / name for name in _CRD_FOLDERS]
    annotated = next((each for folder in folders for each in _annotations(folder, files)), None)
    pinned = chain(_pinned_in_makefile(makefile), _pinned_in_modules(root, files))
    output = files.label(build.output) if build.output else annotated and annotated.file.parent
    return replace(
        build,
        root=files.label(root),
        version=next(pinned, annotated),
        paths=tuple(map(files.label, build.paths)),
        output=output,
    )


def _pinned_in_makefile(makefile: Makefile) -> Iterator[Setting]:
    variables = {
        makefile.expanded(line.text): line
        for name, line in makefile.variables.items()
        if _VERSION_VARIABLE.fullmatch(name)
    }
    for line in (*makefile.variables.values(), *(x for each in makefile.recipes for x in each)):
        if "cmd/controller-gen" not in line.text:
            continue
        # The arguments of `$(call …)` hold the version in Kubebuilder's layout.
        arguments = map(makefile.expanded, line.text.replace("$(call ", "").split(","))
        if found := _INSTALLED.search(",".join(arguments)):
            yield Setting(found[1], *variables.get(found[1], line)[1:])
    for value, line in variables.items():
        if re.fullmatch(_VERSION, value):
            yield Setting(value, line.file, line.number)


def _pinned_in_modules(root: Path, files: BuildFiles) -> Iterator[Setting]:
    for name in _MODULE_FOLDERS:
        text = files.text(path := root / name / "go.mod")
        modules = ModuleFile("", text if _MODULE in text else "")
        for module in (each for each in modules.requires if each.path == _MODULE):
            version = (modules.replacement(module) or module).version
            found = re.search(rf"controller-tools\s+{re.escape(version)}.*", text)
            line, number = (found[0], text.count("\n", 0, found.start()) + 1) if found else ("", 1)
            # Another dependency may be what needs the module, and the project another release.
            is_own = "// indirect" not in line or f"{_MODULE}/cmd/controller-gen" in text
            if is_own and re.fullmatch(_VERSION, version):
                yield Setting(version, files.label(path), number)


def _annotations(folder: Path, files: BuildFiles) -> Iterator[Setting]:
    for path in files.below(folder):
        head = files.text(path, 8192) if path.suffix == ".yaml" else ""
        if found := _ANNOTATED.search(head):
            yield Setting(found[1], files.label(path), head.count("\n", 0, found.start()) + 1)


def _switched(options: PreviewOptions, name: str, is_on: bool) -> PreviewOptions:
    if name == "embedded_metadata":
        return options._replace(embedded_metadata=is_on)
    if name == "allow_floats":
        return options._replace(allow_floats=is_on)
    return options._replace(ignore_unexported_fields=is_on)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in minor_name(version).split(".")]


def _shown(text: str) -> str:
    return text.replace(UNKNOWN, "$(…)")
