"""Which of a folder's files are models, CRDs and samples, by the usual layouts and by content."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence

from schemas.documents.text import as_utf8
from schemas.findings import Finding, InputError
from schemas.generators.go.build_constraints import has_buildable_name
from schemas.kustomization import NAMES
from schemas.loaders.crd import CRD_KIND
from schemas.project_file import FILE_NAME

DATA_SUFFIXES = (".yaml", ".yml", ".json")
BUILD_FILES = ("go.mod", "go.work", "modules.txt", "Makefile", ".mk")
# A folder with one of these is a project, which has much besides its API.
PROJECT_FILES = ("PROJECT", "go.mod", "Makefile", "pyproject.toml", "setup.py", "requirements.txt")
SUFFIXES = (".go", ".py", "Kustomization", *DATA_SUFFIXES, *BUILD_FILES, *PROJECT_FILES, FILE_NAME)

_FOREIGN = frozenset(("vendor", "testdata", "node_modules", "venv", "site-packages", "__MACOSX"))
_OF_TESTS = frozenset(("test", "tests", "e2e"))
_NOT_SHIPPED = _OF_TESTS | {"hack", "third_party", "build", "dist"}
_API_FOLDERS = ("api", "apis", "pkg/api", "pkg/apis")
_CRD_FOLDERS = ("config/crd", "config/crds", "deploy/crds", "crds", "crd")
_SAMPLE_FOLDERS = ("config/samples", "samples")
_USUAL_FOLDERS = (*_API_FOLDERS, *_CRD_FOLDERS, "config/crd/bases", *_SAMPLE_FOLDERS)
# As controller-gen names a CRD's file: its group, then its plural.
_GENERATED_NAME = re.compile(r"(?:^|/)[a-z0-9-]+(?:\.[a-z0-9-]+)+_[a-z0-9-]+\.yaml$")
_OF_CRD_GROUP = re.compile(rb"""^apiVersion: *["']?apiextensions\.k8s\.io/""", re.MULTILINE)
_WORD = re.compile(rb"#.*|([\w.-]+)")
_WEBHOOK_FILE = re.compile(r"(?:^|/)config/.*webhook")
_GO_GROUP = re.compile(rb"^// ?\+groupName=", re.MULTILINE)
_PYTHON_KIND = re.compile(
    rb"\+kubebuilder:|^class \w+Spec\b|^ +spec *: *\w"
    rb"|^(?:from|import) (?:kopf|kube_custom_resource|kubecrds?|cloudcoil|kr8s|lightkube)\b",
    re.MULTILINE,
)
_NAMES_KINDS = re.compile(rb"^[ \t[]*kinds\b", re.MULTILINE)
_PYDANTIC = re.compile(rb"^(?:from|import) pydantic\b", re.MULTILINE)
_CRD = re.compile(rf"""(?:^|[{{,])[ \t-]*["']?kind["']? *: *["']?{CRD_KIND}""".encode(), re.M)


def is_foreign(folder: str) -> bool:
    """Whether a folder of this name holds nothing that a project wrote for its API."""
    return folder in _FOREIGN or folder.startswith(".")


def is_usual(path: str) -> bool:
    """Whether the usual layouts keep a part of the API in this folder of a project, or below."""
    return any(f"{each}/".startswith(f"{path}/") for each in _USUAL_FOLDERS)


def is_in_usual(path: str) -> bool:
    return bool(_within([path], _USUAL_FOLDERS))


def is_named_as_generated(name: str) -> bool:
    return bool(_GENERATED_NAME.search(name))


def has_crd(content: bytes) -> bool:
    return CRD_KIND.encode() in content and bool(_CRD.search(content))


def is_kustomization(name: str) -> bool:
    return posixpath.basename(name) in NAMES


class Layout:
    """The files in and below one folder, each by its path from there."""

    def __init__(self, names: Iterable[str], read: Callable[[str], bytes]) -> None:
        self._names = [name for name in names if not any(map(is_foreign, name.split("/")))]
        self._read = read
        # On the files that could not be told, as they could not be read.
        self.unread: list[Finding] = []
        self.is_project = any(name in PROJECT_FILES for name in self._names)
        self._data = [
            name
            for name in self._names
            if name.lower().endswith(DATA_SUFFIXES) or is_kustomization(name)
        ]

    def go_folders(self, generated_from: Sequence[str] = ()) -> list[str]:
        """The folders of the Go API. `generated_from` are those that the build gives to read."""
        files = [x for x in self._names if x.endswith(".go") and _is_buildable(x)]
        if not (files and self.is_project):
            return ["."] * bool(files)
        usual = [folder for folder in _API_FOLDERS if _within(files, [folder])]
        others = set(_within(files, generated_from) if usual else _shipped(files))
        others -= set(_within(files, usual))
        grouped = {_folder(name) for name in others if _GO_GROUP.search(self._content(name))}
        # A module that is one package need not name its group.
        return [*usual, *sorted(grouped)] or ["."] * any("/" not in x for x in others)

    def other_go_folders(self, taken: Sequence[str]) -> list[str]:
        """Those with an API group that are outside the folders `taken`."""
        files = self.program_files()
        others = set(files) - set(_within(files, taken))
        contents = ((name, self.glance(name)) for name in others)
        return sorted({_folder(x) for x, y in contents if b"+groupName=" in y})

    def other_crd_files(self, taken: Iterable[str]) -> list[str]:
        others = set(_shipped(self._data)) - set(taken)
        names = (x for x in sorted(others) if {"templates", "docs"}.isdisjoint(x.split("/")))
        contents = ((name, self.glance(name)) for name in names)
        # kustomize's own settings name the kind too.
        return [x for x, data in contents if has_crd(data) and b"apiVersion" in data]

    def misspelt_crds(self, crd_files: Iterable[str]) -> list[str]:
        """The files beside CRDs that have their API group, and not their kind."""
        folders = set(map(_folder, crd_files))
        beside = {x: self._content(x) for x in self._data if _folder(x) in folders}
        return [x for x, data in beside.items() if _OF_CRD_GROUP.search(data) and not has_crd(data)]

    def go_files(self, folders: Sequence[str]) -> list[str]:
        return _within((x for x in self._names if x.endswith(".go") and _is_buildable(x)), folders)

    def marked_python(self) -> list[str]:
        files = _shipped(name for name in self._names if name.endswith(".py"))
        return [name for name in files if b"+kubebuilder:object:root" in self.glance(name)]

    def python_files(self) -> list[str]:
        """All that is shipped, if any of it looks like a kind or may model a CRD."""
        files = [name for name in self._names if name.endswith(".py")]
        if not self.is_project:
            return files
        files = [name for name in _shipped(files) if not _is_python_tooling(name)]
        if any(_PYTHON_KIND.search(self._content(name)) for name in files):
            return files
        if FILE_NAME in self._names and _NAMES_KINDS.search(self.glance(FILE_NAME)):
            return files
        has_models = any(_PYDANTIC.search(self.glance(name)) for name in files)
        crds = (name for name in _shipped(self._data) if has_crd(self.glance(name)))
        return files if has_models and any(crds) else []

    def crd_files(self, output: str | None = None) -> list[str]:
        """The CRDs, with the kustomizations and patches beside them. `output` is the build's."""
        folders = [*_CRD_FOLDERS] if self.is_project else []
        if output:
            is_patched = any(f"{_folder(output)}/{name}" in self._data for name in NAMES)
            folders[:0] = [_folder(output) if is_patched else output]
        for folder in folders:
            names = _within(self._data, [folder])
            if files := self._with_crds(self._less_fixtures(names, folder)) or self._with_crds(
                names
            ):
                return files
        if not self.is_project:
            return self._with_crds(self._data)
        # A chart's templates, and a bundle, are often copies of plainer files.
        files = [name for name in _shipped(self._data) if has_crd(self._content(name))]
        return [name for name in files if "templates" not in name.split("/")] or files

    def sample_files(self, crd_files: Iterable[str]) -> list[str]:
        """What may be samples. A project's are sifted once its API groups are known."""
        taken = set(crd_files)
        files = [name for name in self._data if name not in taken and not is_kustomization(name)]
        if not self.is_project:
            return files
        found = _within(files, _SAMPLE_FOLDERS) or _shipped(files)
        return [x for x in found if {"templates", "docs"}.isdisjoint(x.split("/"))]

    def program_files(self) -> list[str]:
        """All the Go that is shipped, with its controllers."""
        return _shipped(x for x in self._names if x.endswith(".go") and _is_buildable(x))

    def webhook_files(self) -> list[str]:
        return [name for name in self._data if _WEBHOOK_FILE.search(name)]

    def _less_fixtures(self, names: list[str], folder: str) -> list[str]:
        """Without the folders of tests below `folder`, unless a kustomization outside names them.

        They hold built copies and other projects' CRDs, for envtest to install.
        """
        below = {x: _OF_TESTS.intersection(posixpath.relpath(x, folder).split("/")) for x in names}
        kustomizations = (x for x in names if is_kustomization(x) and not below[x])
        listed = {y.decode() for x in kustomizations for y in _WORD.findall(self._content(x))}
        return [name for name in names if below[name] <= listed]

    def _with_crds(self, names: list[str]) -> list[str]:
        crds = {name for name in names if has_crd(self._content(name))}
        # A run that failed may have left one empty.
        crds |= {x for x in names if is_named_as_generated(x) and not self._content(x).strip()}
        holders = [_folder(x) for x in names if is_kustomization(x)]
        holders = [folder for folder in holders if _within(crds, [folder])]
        # A JSON patch has no kind, and neither has a file of kustomize's settings.
        beside = {x for x in _within(names, holders) if b"apiVersion" not in self._content(x)}
        beside |= {x for x in _within(names, holders) if is_kustomization(x)}
        return [name for name in names if name in crds or name in beside]

    def _content(self, name: str) -> bytes:
        try:
            return as_utf8(self._read(name))
        except InputError as refusal:
            self.unread += refusal.findings
            return b""

    def glance(self, name: str) -> bytes:
        """Of a file that is no part of the review, and so need not be readable."""
        try:
            return as_utf8(self._read(name))
        except InputError:
            return b""


def _folder(name: str) -> str:
    return posixpath.dirname(name) or "."


def _within(names: Iterable[str], folders: Sequence[str]) -> list[str]:
    starts = tuple("" if folder == "." else f"{folder}/" for folder in folders)
    return [name for name in names if name.startswith(starts)]


def _shipped(names: Iterable[str]) -> list[str]:
    return [name for name in names if _NOT_SHIPPED.isdisjoint(name.split("/")[:-1])]


def _is_buildable(name: str) -> bool:
    return has_buildable_name(posixpath.basename(name))


def _is_python_tooling(name: str) -> bool:
    base = posixpath.basename(name)
    return base in ("setup.py", "conftest.py") or base.startswith("test_")
