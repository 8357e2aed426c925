"""What a review is given, from the disk or from memory."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath

from schemas import limits
from schemas.codes import FILE_UNREADABLE, LIMIT_EXCEEDED
from schemas.documents.text import as_utf8, decode
from schemas.findings import Finding, InputError
from schemas.generators.declarations import Language
from schemas.generators.paste_errors import language_of
from schemas.generators.project_build import ProjectBuild, build_of, find_build
from schemas.kustomization import Beside, on_disk
from schemas.lint.program import Program
from schemas.loaders import InputFile, files_at
from schemas.loaders.archives import Unpacker, is_archive
from schemas.project_file import FILE_NAME, content_on_disk
from schemas.review import codes
from schemas.review.layout import (
    BUILD_FILES,
    DATA_SUFFIXES,
    PROJECT_FILES,
    SUFFIXES,
    Layout,
    is_foreign,
    is_in_usual,
    is_kustomization,
    is_usual,
)
from schemas.words import first_few

# Says whether a file is left out, by the name that findings give it.
Excludes = Callable[[str], object]

_MODEL_SUFFIXES = (".go", ".py")
_LOWER_SUFFIXES = tuple(map(str.lower, SUFFIXES))
_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.MULTILINE)
_IMPORT = re.compile(r'^(?:import)?[ \t]*(?:[\w.]+ )?"([^"\s]+)"', re.MULTILINE)


@dataclass
class Project:
    """The files of a review, sorted by what they are."""

    # As a preview takes them: texts by name, or paths on disk.
    models: Mapping[str, str] | Sequence[Path] = ()
    language: Language | None = None
    # With the kustomizations and patches that go with them.
    crds: list[InputFile] = field(default_factory=list)
    samples: list[InputFile] = field(default_factory=list)
    # Files in a project, which are samples if they name one of its API groups.
    possible_samples: list[InputFile] = field(default_factory=list)
    # A project's files with CRDs outside the folder that was taken, which may be copies.
    other_crds: list[InputFile] = field(default_factory=list)
    # The files that may say which admission webhooks the project has.
    webhooks: list[InputFile] = field(default_factory=list)
    # The Go that may say what its controllers do. What cannot be read is empty.
    program: list[InputFile] = field(default_factory=list)
    # On disk, the real paths that were named, and their Go modules.
    homes: Sequence[Path] = ()
    # Whether the models were found in a project, and not named.
    is_whole: bool = False
    build: ProjectBuild | None = None
    # In memory, the files that say how the project is built.
    build_files: Mapping[str, str] = field(default_factory=dict)
    beside: Beside | None = None
    # On the files that could not be read.
    findings: list[Finding] = field(default_factory=list)
    # For a copy of a project, the name that the user knows for each of its files.
    label: Callable[[str | None], str | None] = lambda name: name

    def holds(self, file: str) -> bool:
        """False for a file that only a link or a `replace` of go.mod leads to."""
        return not self.homes or any(map(Path(file).resolve().is_relative_to, self.homes))

    def reader(self) -> Callable[[str], bytes]:
        """Gives the content of a file that a finding names, or nothing."""
        files = {x.name: x for x in (*self.crds, *self.samples, *self.possible_samples)}
        models = self.models if isinstance(self.models, Mapping) else {}

        def read(name: str) -> bytes:
            if name in files:
                return files[name].read()
            if name in models:
                return models[name].encode(errors="replace")
            return content_on_disk(name) if self.homes else b""

        return read

    def texts(self) -> dict[str, str]:
        """Of a project in memory, all the files that its review reads."""
        files = (*self.crds, *self.samples, *self.possible_samples, *self.webhooks)
        models = self.models if isinstance(self.models, Mapping) else {}
        program = Program(self.program).files_on_defaults(models.values())
        others = {
            x.name: x.read().decode(errors="replace") for x in program if x.name not in models
        }
        texts = {**models, **others, **{x.name: decode(x.read(), x.name) for x in files}}
        return {x: texts[x] for x in texts if x not in self.build_files} | dict(self.build_files)


def project_on_disk(
    paths: Sequence[Path], language: Language | None = None, excludes: Excludes | None = None
) -> Project:
    """Sorts the files that are named, and finds those of the folders."""
    project = Project(beside=on_disk, build=find_build(paths))
    found: dict[Language, list[Path]] = {"go": [], "python": []}
    named = files_at(path for path in paths if not path.is_dir())
    kept = set(_kept([file.name for file in named], "", excludes, project))
    named = [file for file in named if file.name in kept]
    found["go"] += [Path(file.name) for file in named if file.name.endswith(".go")]
    found["python"] += [Path(file.name) for file in named if file.name.endswith(".py")]
    project.homes = list(map(_home_of, paths))
    is_mixed = all(found.values())
    no_data = (*_MODEL_SUFFIXES, *BUILD_FILES, "go.sum", FILE_NAME)
    data = {file.name: file for file in named if not file.name.endswith(no_data)}
    _sort_named(project, data)
    for folder in filter(Path.is_dir, paths):
        _add_folder(project, folder, found, language, excludes)
    project.language = language or (None if is_mixed else "go" if found["go"] else "python")
    project.models = found[project.language] if project.language else found["go"] + found["python"]
    for other, files in found.items():
        if files and project.language not in (other, None):
            project.findings.append(_in_other_language(other))
    return project


def _kept(names: list[str], start: str, excludes: Excludes | None, project: Project) -> list[str]:
    """The names that are not excluded. `start` makes each the name that findings give it."""
    gone = dict.fromkeys(x for x in names if excludes(start + x)) if excludes else {}
    if gone:
        message = f"Excluded: {first_few(start + name for name in gone)}."
        project.findings.append(codes.PART_EXCLUDED.at(message))
    return [name for name in names if name not in gone]


def _in_other_language(language: Language) -> Finding:
    message = (
        f"The {language.title()} here was not reviewed, as a review takes one language. "
        f"For this one, set the language to {language}."
    )
    return codes.PART_NOT_REVIEWED.at(message)


def _home_of(path: Path) -> Path:
    real = path.resolve()
    return next((x for x in (real, *real.parents) if os.access(x / "go.mod", os.F_OK)), real)


def _sort_named(project: Project, files: Mapping[str, InputFile]) -> None:
    # A layout goes by names, and a file that is named may have any.
    by_key = {
        f"{index}/{posixpath.basename(name) if is_kustomization(name) else 'file.yaml'}": file
        for index, (name, file) in enumerate(files.items())
    }
    # A pipe can be read only once.
    by_key = {key: InputFile.of(file.name, file.read()) for key, file in by_key.items()}
    crds = set(Layout(by_key, lambda key: by_key[key].read()).crd_files())
    for key, file in by_key.items():
        (project.crds if key in crds or is_kustomization(key) else project.samples).append(file)


def _add_folder(
    project: Project,
    folder: Path,
    found: dict[Language, list[Path]],
    language: Language | None,
    excludes: Excludes | None,
) -> None:
    def file(name: str) -> InputFile:
        return files_at([folder / name])[0]

    start = _start_of(folder.as_posix())
    names = list(_names_below(folder, project.findings))
    kept = _kept(names, start, excludes, project)
    # Most files are only glanced at. The slower way says why one cannot be read.
    layout = Layout(kept, lambda name: content_on_disk(start + name) or file(name).read())
    sources, output = _build_folders(project.build, folder)
    go_folders = _go_folders(project, layout, start, sources, language)
    # A preview reads all of a folder, so one that has excluded Go is given file by file.
    is_cut = any(name.endswith(".go") for name in set(names) - set(kept))
    found["go"] += (folder / x for x in (layout.go_files(go_folders) if is_cut else go_folders))
    found["python"] += (folder / name for name in _python_files(layout, go_folders, language))
    _add_data(project, layout, start, output, file)


def _start_of(folder: str) -> str:
    return "" if folder in ("", ".") else f"{folder.rstrip('/')}/"


def _go_folders(
    project: Project, layout: Layout, start: str, sources: list[str], language: Language | None
) -> list[str]:
    folders = layout.go_folders(sources)
    if folders and not sources and language != "python":
        message = "This package has an API group, and is outside the API's folder."
        others = layout.other_go_folders(folders)
        project.findings += (codes.PART_NOT_REVIEWED.at(message, file=start + x) for x in others)
    return folders


def _python_files(layout: Layout, go_folders: list[str], language: Language | None) -> list[str]:
    """Beside Go, Python with no marker is most often a generated client."""
    return layout.marked_python() if go_folders and language != "python" else layout.python_files()


def _add_data(
    project: Project,
    layout: Layout,
    start: str,
    output: str | None,
    file: Callable[[str], InputFile],
) -> None:
    crds = layout.crd_files(output)
    project.crds += map(file, crds)
    samples = project.possible_samples if layout.is_project else project.samples
    if layout.is_project:
        project.other_crds += map(file, layout.other_crd_files(crds))
        # The dry run says what is wrong with their kind.
        project.samples += map(file, layout.misspelt_crds(crds))
    for name in layout.sample_files(crds):
        try:
            samples.append(file(name))
        except InputError as refusal:
            project.findings += refusal.findings
    for name in layout.webhook_files():
        with suppress(InputError):
            project.webhooks.append(file(name))
    for name in layout.program_files():
        project.program.append(InputFile(start + name, 0, partial(layout.glance, name)))
    project.findings += layout.unread
    project.is_whole |= layout.is_project


def _build_folders(build: ProjectBuild | None, root: Path) -> tuple[list[str], str | None]:
    """The folders that a build reads and the one that it writes, from `root` if they are in it."""

    def inner(path: Path | None) -> str | None:
        name = path and Path(os.path.relpath(path, root)).as_posix()
        return name if name and name.split("/")[0] != ".." else None

    return (list(filter(None, map(inner, build.paths))), inner(build.output)) if build else ([], "")


def _names_below(top: Path, unread: list[Finding]) -> Iterator[str]:
    """Follows only the links that stand for a usual folder, which are too few to make a loop."""

    def note(error: OSError) -> None:
        unread.append(FILE_UNREADABLE.at(f"{error.strerror}.", file=error.filename))

    for folder, below, names in os.walk(top, onerror=note, followlinks=True):
        start = Path(folder).relative_to(top).as_posix()
        inner = {x: posixpath.normpath(f"{start}/{x}") for x in below if not is_foreign(x)}
        links = [x for x in inner if Path(folder, x).is_symlink() and not is_usual(inner[x])]
        below[:] = sorted(inner.keys() - links)
        for name in sorted(x for x in links if start == "." or is_in_usual(inner[x])):
            message = "A link to a folder is followed only if you name it."
            unread.append(codes.PART_NOT_REVIEWED.at(message, file=Path(folder, name).as_posix()))
        wanted = (name for name in sorted(names) if name.lower().endswith(_LOWER_SUFFIXES))
        yield from (name if start == "." else f"{start}/{name}" for name in wanted)


def project_in_memory(
    files: Iterable[InputFile],
    language: Language | None = None,
    excludes: Excludes | None = None,
    paths: Sequence[str] = (),
) -> Project:
    """Takes uploads and archives as one folder, or the `paths` within. The disk is never read."""
    given = {file.name: file for file in unpacked(files)}
    project, root = Project(), _root_of(given)

    def texts(names: Iterable[str]) -> dict[str, str]:
        return {name: decode(given[name].read(), name) for name in names}

    def layout_of(start: str, names: Iterable[str]) -> Layout:
        inside = (name.removeprefix(start) for name in names if name.startswith(start))
        return Layout(inside, lambda name: given[start + name].read())

    project.build_files = texts(x for x in given if x.endswith((*BUILD_FILES, *PROJECT_FILES)))
    if (whole := layout_of(_start_of(root), given)).is_project:
        crds = texts(_start_of(root) + name for name in whole.crd_files())
        project.build = build_of({**project.build_files, **crds}, root)
    kept = _kept(list(given), "", excludes, project)
    named = [name for name in kept if name in paths]
    _sort_named(project, {x: given[x] for x in named if not x.endswith(_MODEL_SUFFIXES)})
    found: dict[Language, list[str]] = {
        "go": [posixpath.dirname(name) or "." for name in named if name.endswith(".go")],
        "python": [name for name in named if name.endswith(".py")],
    }
    for folder in [path for path in paths if path not in given] if paths else [root]:
        layout = layout_of(start := _start_of(folder), kept)
        sources, output = _build_folders(project.build, Path("/", folder))
        go_folders = _go_folders(project, layout, start, sources, language)
        found["go"] += (posixpath.normpath(start + each) for each in go_folders)
        found["python"] += (start + name for name in _python_files(layout, go_folders, language))
        _add_data(project, layout, start, output, partial(_member, given, start))
    project.language = language or ("go" if found["go"] else "python")
    if project.language == "python":
        project.models = texts(found["python"])
    elif found["go"]:
        modules = {x: text for x, text in project.build_files.items() if not _is_makefile(x)}
        project.models = _with_imports(found["go"], {x: given[x] for x in kept}, modules)
    for other, names in found.items():
        if names and project.language != other:
            project.findings.append(_in_other_language(other))
    return project


def _member(files: Mapping[str, InputFile], start: str, name: str) -> InputFile:
    return files[start + name]


def _is_makefile(name: str) -> bool:
    return not name.endswith(("go.mod", "go.work", "modules.txt"))


def unpacked(files: Iterable[InputFile]) -> Iterator[InputFile]:
    """With each archive's members in its place, and a telling name for text that has none."""
    unpacker, size = Unpacker(_LOWER_SUFFIXES), 0
    for file in files:
        data = file.read()
        if is_archive(data):
            members = unpacker.unpack(file.name, data)
        else:
            members = [InputFile.of(_telling_name(file.name, data), data)]
        size += sum(member.size for member in members)
        if size > limits.SOURCE_BYTES:
            message = f"The files hold more than {limits.SOURCE_BYTES // limits.MIB} MiB."
            raise InputError(LIMIT_EXCEEDED.at(message, file=file.name))
        yield from members


def _telling_name(name: str, data: bytes) -> str:
    name = posixpath.normpath(name.replace("\\", "/"))
    if name.lower().endswith(_LOWER_SUFFIXES) or PurePosixPath(name).suffix not in ("", ".txt"):
        return name
    content = decode(data, name)
    language = None if "apiVersion" in content[:200] else language_of(content)
    return name + {"go": ".go", "python": ".py", None: DATA_SUFFIXES[0]}[language]


def _root_of(names: Iterable[str]) -> str:
    """The deepest folder that holds them all."""
    levels = zip(*(name.split("/")[:-1] for name in names), strict=False)
    return "/".join(steps[0] for steps in takewhile(lambda steps: len(set(steps)) == 1, levels))


def _with_imports(
    folders: list[str], files: Mapping[str, InputFile], modules: dict[str, str]
) -> dict[str, str]:
    """The Go in and below the folders, and that of the packages which it imports."""
    packages: dict[str, list[str]] = {}
    for name in files:
        if name.endswith(".go") and not name.endswith("_test.go"):
            packages.setdefault(posixpath.dirname(name) or ".", []).append(name)
    homes = {
        found[1]: posixpath.dirname(name)
        for name, content in modules.items()
        if name.endswith("go.mod") and (found := _MODULE.search(content))
    }
    starts = tuple("" if folder == "." else f"{folder}/" for folder in folders)
    waiting = [each for each in packages if f"{each}/".startswith(starts)]
    texts = dict(modules)
    while waiting:
        for name in packages.pop(waiting.pop(), ()):
            texts[name] = decode(files[name].read(), name)
            for path in _IMPORT.findall(texts[name]):
                for module, home in homes.items():
                    is_own = f"{path}/".startswith(f"{module}/")
                    inner = f".{path.removeprefix(module)}" if is_own else f"vendor/{path}"
                    waiting.append(posixpath.normpath(posixpath.join(home, inner)))
    return dict(sorted(texts.items()))


def content_of(file: InputFile) -> bytes:
    """To search in. Empty if it cannot be read, which the job that is given the file reports."""
    with suppress(InputError):
        return as_utf8(file.read())
    return b""


def with_texts(project: Project, texts: Mapping[str, str]) -> Project:
    """The project with other content in some of its CRDs and samples."""

    def edited(files: list[InputFile]) -> list[InputFile]:
        return [
            InputFile.of(x.name, texts[x.name].encode()) if x.name in texts else x for x in files
        ]

    return replace(project, crds=edited(project.crds), samples=edited(project.samples))
