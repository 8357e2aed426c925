"""Which of the files and folders given are source to preview, and in which language."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from schemas.codes import BAD_ARGUMENT, FILE_UNREADABLE
from schemas.findings import Unusable
from schemas.generators import codes
from schemas.generators.declarations import Language
from schemas.generators.go.constraints import has_buildable_name
from schemas.generators.go.trees import absolute

EXTENSIONS: dict[Language, str] = {"go": ".go", "python": ".py"}
_NOT_THE_PROJECTS = {"vendor", "testdata", "node_modules", "venv", "site-packages", "__pycache__"}


def choose(
    named: Collection[str], found: Collection[str], language: str | None
) -> tuple[Language, list[str]]:
    """`named` are files asked for one by one; `found` are those in a folder or an archive."""
    if language is not None and language not in EXTENSIONS:
        raise Unusable(BAD_ARGUMENT.at(f"The language must be go or python, not {language}."))
    if language is None and {Path(path).suffix.lower() for path in named} >= set(
        EXTENSIONS.values()
    ):
        raise Unusable(BAD_ARGUMENT.at("Go and Python files cannot be previewed together."))
    # Go comes first: its projects often keep a Python script, and Python's seldom any Go.
    for candidate, extension in EXTENSIONS.items():
        if language in (None, candidate):
            paths = [path for path in (*named, *found) if path.lower().endswith(extension)]
            if language and not paths:
                paths = [path for path in named if Path(path).name not in ("go.mod", "go.sum")]
            if paths:
                return candidate, list(dict.fromkeys(paths))
    wanted = " or ".join(ext for name, ext in EXTENSIONS.items() if language in (None, name))
    raise Unusable(codes.NO_KINDS.at(f"There is no {wanted} file to preview."))


def split_given(paths: Collection[str]) -> tuple[list[str], list[str]]:
    """`choose`'s two lists, for files in memory: a lone file counts as named, whatever its name."""
    if len(paths) == 1:
        return list(paths), []
    return [], [path for path in paths if _is_source(path.split("/")[:-1], Path(path).name)]


def split_on_disk(paths: Iterable[Path]) -> tuple[list[str], list[str]]:
    named: list[str] = []
    found: list[str] = []
    for path in paths:
        if path.is_dir():
            found += _walk(Path(absolute(path)))
        elif path.exists():
            named.append(absolute(path))
        else:
            raise Unusable(FILE_UNREADABLE.at(f"There is no {path}.", file=str(path)))
    return named, found


def _is_skipped(folder: str) -> bool:
    return folder in _NOT_THE_PROJECTS or folder.startswith(".") or folder == "__MACOSX"


def _is_source(folders: Sequence[str], name: str) -> bool:
    if any(map(_is_skipped, folders)):
        return False
    # Go leaves out a folder that starts with an underscore; Python keeps modules there.
    private = any(folder.startswith("_") for folder in folders)
    return name.lower().endswith(".py") or (has_buildable_name(name) and not private)


def _walk(top: Path) -> Iterator[str]:
    for folder, below, names in os.walk(top):
        below[:] = sorted(name for name in below if not _is_skipped(name))
        steps = Path(folder).relative_to(top).parts
        paths = (Path(folder, name) for name in sorted(names) if _is_source(steps, name))
        yield from (path.as_posix() for path in paths if path.is_file())
