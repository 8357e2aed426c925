"""Which of the files and folders given are source to preview, and in which language."""

import os
import posixpath
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from schemas.codes import BAD_ARGUMENT, FILE_UNREADABLE
from schemas.findings import Finding, InputError
from schemas.generators import codes
from schemas.generators.declarations import Language
from schemas.generators.go.build_constraints import has_buildable_name
from schemas.generators.go.file_trees import Tree, absolute
from schemas.generators.named_patches import SUFFIX as PATCH_SUFFIX

EXTENSIONS: dict[Language, str] = {"go": ".go", "python": ".py"}
_LANGUAGES = {extension: language for language, extension in EXTENSIONS.items()}
_SKIPPED_FOLDERS = {"vendor", "testdata", "node_modules", "venv", "site-packages", "__pycache__"}
_MODULE_FILES = ("go.mod", "go.sum", "go.work", "go.work.sum")


class Chosen(NamedTuple):
    language: Language
    paths: list[str]
    # On the files that are not among them.
    findings: list[Finding]


def choose(
    tree: Tree, named: Collection[str], found: Collection[str], language: str | None
) -> Chosen:
    """Picks the language and its files, from those `named` singly and those `found` in folders."""
    if language is not None and language not in EXTENSIONS:
        raise InputError(BAD_ARGUMENT.at(f"The language must be go or python, not {language}."))
    given = [path for path in (*named, *found) if posixpath.basename(path) not in _MODULE_FILES]
    given = [path for path in given if not path.endswith(PATCH_SUFFIX)]
    languages = {path: _language(tree, path, len(given) == 1) for path in given}
    if language is None and {languages.get(path) for path in named} >= set(EXTENSIONS):
        raise InputError(BAD_ARGUMENT.at("Go and Python files cannot be previewed together."))
    # Go comes first: its projects often keep a Python script, and Python's seldom any Go.
    for candidate in (each for each in EXTENSIONS if language in (None, each)):
        paths = [path for path, own in languages.items() if own == candidate]
        if language and not paths:
            paths = [path for path in named if path in languages]
        if paths:
            others = map(tree.label, sorted(languages.keys() - set(paths)))
            message = f"The file is left out, as its name does not end in {EXTENSIONS[candidate]}."
            findings = [codes.FILE_LEFT_OUT.at(message, file=file) for file in others]
            return Chosen(candidate, paths, findings)
    wanted = " or ".join(ext for name, ext in EXTENSIONS.items() if language in (None, name))
    raise InputError(codes.NO_KINDS.at(f"There is no {wanted} file to preview."))


def _language(tree: Tree, path: str, is_alone: bool) -> Language | None:
    """By its name. A pipe, or a file that nobody has named yet, goes by what it says."""
    extension = posixpath.splitext(path)[1].lower()
    if extension in _LANGUAGES or not (is_alone or extension in ("", ".txt")):
        return _LANGUAGES.get(extension)
    from schemas.generators.paste_errors import language_of

    text = tree.read(path)
    # A file of a Go package may hold nothing but a named string or a list.
    return language_of(text) or ("go" if text.lstrip().startswith("type ") else None)


def split_given(paths: Collection[str]) -> tuple[list[str], list[str]]:
    """Splits files in memory into named and found. A lone file is named, whatever its name."""
    if len(paths) == 1:
        return list(paths), []
    return [], [path for path in paths if not _is_passed_over(*path.split("/"))]


def split_on_disk(paths: Iterable[Path]) -> tuple[list[str], list[str]]:
    """Returns the files that are named, and the source files found in the folders."""
    named: list[str] = []
    found: list[str] = []
    for path in paths:
        if path.is_dir():
            found += _walk(Path(absolute(path)))
        elif path.exists():
            named.append(absolute(path))
        else:
            raise InputError(FILE_UNREADABLE.at(f"There is no {path}.", file=str(path)))
    return named, found


def _is_skipped(folder: str) -> bool:
    return folder in _SKIPPED_FOLDERS or folder.startswith(".") or folder == "__MACOSX"


def _is_passed_over(*steps: str) -> bool:
    """Whether it is no part of a package, as a test or macOS's `._models.py` is."""
    *folders, name = steps
    if any(map(_is_skipped, steps)):
        return True
    # Go leaves out a folder that starts with an underscore; Python keeps modules there.
    private = any(folder.startswith("_") for folder in folders)
    return name.lower().endswith(".go") and (private or not has_buildable_name(name))


def _walk(top: Path) -> Iterator[str]:
    for folder, below, names in os.walk(top, onerror=_refuse_folder):
        below[:] = sorted(name for name in below if not _is_skipped(name))
        steps = Path(folder).relative_to(top).parts
        sources = (name for name in sorted(names) if name.lower().endswith(tuple(_LANGUAGES)))
        paths = (Path(folder, name) for name in sources if not _is_passed_over(*steps, name))
        yield from (path.as_posix() for path in paths if path.is_file())


def _refuse_folder(error: OSError) -> None:
    raise InputError(FILE_UNREADABLE.at(f"{error.strerror}.", file=error.filename))
