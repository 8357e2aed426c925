"""Finds the source of an imported module on disk: in the project, or in its virtual environment.

Files are only read. No `.pth` line is run, and no interpreter is asked for its path.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from schemas import limits
from schemas.findings import InputError
from schemas.generators.go.file_trees import Tree
from schemas.generators.python.source import PythonFile

# For one preview. A module past these is taken to be absent, which gives a finding at its use.
MOST_FILES, MOST_BYTES = 400, 16 * limits.MIB
_PROJECT_FILES = ("pyproject.toml", "setup.py", "requirements.txt", ".git")
_USUAL_NAMES = (".venv", "venv", "env", ".env")


class Environment:
    """The modules that the files of one preview can import."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._bytes = 0
        self._files: dict[Path, PythonFile | None] = {}
        self._roots: dict[Path, list[Path]] = {}

    def absolute(self, parts: tuple[str, ...], importer: PythonFile) -> PythonFile | None:
        if not parts or parts[0] in sys.stdlib_module_names:
            return None
        folder = self._folder(importer)
        if folder not in self._roots:
            self._roots[folder] = list(dict.fromkeys(_import_roots(folder)))
        found = (
            self._module(root.joinpath(*parts), self._roots[folder]) for root in self._roots[folder]
        )
        return next(filter(None, found), None)

    def relative(self, parts: tuple[str, ...], importer: PythonFile) -> PythonFile | None:
        """`parts` lead from the top of the importer's own name, as `PythonFile.module` does."""
        top = "/" if importer.file.startswith("/") else ""
        path = Path(self._tree.path(top + "/".join(parts)))
        return self._module(path, self._roots.get(self._folder(importer)))

    def _folder(self, source: PythonFile) -> Path:
        return Path(self._tree.path(source.file)).parent

    def _module(self, path: Path, roots: list[Path] | None) -> PythonFile | None:
        for file in (path / "__init__.py", path.parent / f"{path.name}.py"):
            if file not in self._files:
                self._files[file] = self._read(file)
            if source := self._files[file]:
                # What an installed package imports is in the same environment.
                if roots:
                    self._roots.setdefault(file.parent, roots)
                return source
        return None

    def _read(self, file: Path) -> PythonFile | None:
        with suppress(OSError, ValueError, InputError):
            if not file.is_file() or (size := file.stat().st_size) > limits.PYTHON_FILE_BYTES:
                return None
            count = sum(each is not None for each in self._files.values())
            if count < MOST_FILES and self._bytes + size <= MOST_BYTES:
                self._bytes += size
                path = file.as_posix()
                return PythonFile(self._tree.label(path), self._tree.read(path), is_given=False)
        return None


def _import_roots(folder: Path) -> Iterator[Path]:
    """Where imports start for a file in this folder, the project's own folders first."""
    above = [folder, *folder.parents]
    top = next((x for x in above if any(_exists(x / name) for name in _PROJECT_FILES)), None)
    inside = above[: above.index(top) + 1] if top else []
    # Outside a project, only the folder that holds the file's package can be told.
    inside = inside or [next((x for x in above if not _exists(x / "__init__.py")), folder)]
    yield from (each for each in inside if not _exists(each / "__init__.py") or each == top)
    yield inside[-1] / "src"
    if environment := _virtual_environment(above):
        for packages in (
            *environment.glob("lib/*/site-packages"),
            environment / "Lib/site-packages",
        ):
            yield packages
            yield from _editable_installs(packages)


def _virtual_environment(above: list[Path]) -> Path | None:
    """The nearest within the repository, or else the one that is active."""
    for folder in above:
        for name in _USUAL_NAMES:
            if _exists(folder / name / "pyvenv.cfg"):
                return folder / name
        if _exists(folder / ".git"):
            break
    active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    return Path(active).absolute() if active else None


def _editable_installs(packages: Path) -> Iterator[Path]:
    for file in sorted(packages.glob("*.pth")):
        with suppress(OSError, ValueError):
            if file.is_file() and file.stat().st_size <= limits.PYTHON_FILE_BYTES:
                lines = map(str.strip, file.read_text("utf-8").splitlines())
                paths = (x for x in lines if x and not x.startswith(("#", "import ", "import\t")))
                yield from (Path(os.path.normpath(packages / each)) for each in paths)


def _exists(path: Path) -> bool:
    return os.access(path, os.F_OK)
