"""Follows the project file that an upload or an archive holds. Its paths stay within the files."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from explorer.services.options import Files, Request
from explorer.services.project_options import Setting, settings_for
from schemas.findings import InputError
from schemas.loaders import InputFile
from schemas.project_file import FILE_NAME
from schemas.project_file.reading import ProjectFile

R = TypeVar("R", bound=Request)


def following_project_file(request: R, files: Files, has_base: bool) -> tuple[R, str]:
    """The request with the file's value for each option that it leaves out, and its `fail-on`."""
    if not (file := _at_the_top(files)):
        return request, "error"
    settings = settings_for(file, "review")
    values: dict[str, object] = {"project_file": file}
    if paths := settings.get("paths"):
        _found(file, paths, files)
        values["paths"] = list(map(Path, _paths_in(paths)))
    for each in request.options():
        is_given = getattr(request, each.name) not in (each.default, [], "")
        if each.name in settings and not is_given and (has_base or each.name != "accept"):
            setting = settings[each.name]
            values[each.name] = (
                _found(file, setting, files) if each.type is Files else setting.value
            )
    fail_on = settings["fail_on"].value if "fail_on" in settings else "error"
    return replace(request, **values), str(fail_on)


def files_named_by(file: ProjectFile, files: Files) -> Iterator[InputFile]:
    """The project file itself, and the files that its options name, such as patches."""
    yield from (each for each in files if each.name == file.name)
    for name, setting in settings_for(file, "review").items():
        if setting.is_path and name != "paths":
            paths = _paths_in(setting)
            yield from (each for each in files if any(_holds(x, each.name) for x in paths))


def _at_the_top(files: Files) -> ProjectFile | None:
    """One that is further down is another project's."""
    for each in sorted(files, key=lambda file: len(file.name)):
        folder, name = posixpath.split(each.name)
        if name == FILE_NAME:
            is_top = all(_holds(folder or ".", other.name) for other in files)
            return ProjectFile(each.name, each.read()) if is_top else None
    return None


def _paths_in(setting: Setting) -> list[str]:
    paths = setting.value if isinstance(setting.value, list) else [str(setting.value)]
    return [path.removesuffix("/...") for path in paths]


def _holds(path: str, name: str) -> bool:
    return path in (".", name) or name.startswith(f"{path}/")


def _found(file: ProjectFile, setting: Setting, files: Files) -> list[InputFile]:
    found = []
    for path in _paths_in(setting):
        within = [each for each in files if _holds(path, each.name)]
        if not (within and _holds(file.folder, path)):
            raise InputError(file.fault(setting.at, f"{path} is not among the files."))
        found += within
    return found
