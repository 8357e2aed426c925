"""The schema files of a checked-out commit. Its links are followed, but never out of it.

git has written each link as a file that holds the target, so no link on the disk leads anywhere.
"""

import os
import re
from bisect import bisect_left
from pathlib import Path, PurePosixPath

from explorer.codes import FETCH_FAILED
from schemas.codes import FILE_UNREADABLE
from schemas.findings import Code, InputError
from schemas.loaders import InputFile, files_at
from schemas.loaders.codes import SKIPPED
from schemas.loaders.files import is_wanted, printable

_LINK_OR_SUBMODULE = re.compile(rb"(?:^|\0)(120000|160000) \w+ \d\t([^\0]+)")
_MOST_HOPS = 40
_TARGET_BYTES = 4096


def commit_files(top: Path, folder: str, index: bytes) -> list[InputFile]:
    """The schema files in or at `folder`. `index` is what `git ls-files --stage -z` printed."""
    modes = {os.fsdecode(path): mode for mode, path in _LINK_OR_SUBMODULE.findall(index)}
    links = {path for path, mode in modes.items() if mode == b"120000"}
    special = sorted(modes)
    start = _resolved(top, folder, links)
    if start is None:
        raise InputError(FETCH_FAILED.at(f"The repository has no {folder}."))
    files: dict[str, InputFile] = {}
    pending, listed = [start], set[PurePosixPath]()
    for place in pending:
        # A file is read even if its folder was, since its own name may not be a schema's.
        if place in listed or ((top / place).is_dir() and not listed.isdisjoint(place.parents)):
            continue
        listed.add(place)
        found = files_at([top / place], relative_to=top)
        files |= {file.name: file for file in found if file.name not in links}
        for path in _below(place, special):
            target = _resolved(top, path, links)
            name = str(PurePosixPath(path).relative_to(place))
            if path not in links:
                files[path] = _left_out(path, SKIPPED, "A submodule is not fetched.")
            elif target is None:
                if is_wanted(name):
                    message = "The link leads to no file of this repository."
                    files[path] = _left_out(path, FILE_UNREADABLE, message)
            elif is_wanted(f"{name}/a.yaml" if (top / target).is_dir() else name):
                pending += [target] if target not in PurePosixPath(path).parents else []
    return list(files.values())


def _below(folder: PurePosixPath, paths: list[str]) -> list[str]:
    if not folder.parts:
        return paths
    # `0` is the character after the slash.
    return paths[bisect_left(paths, f"{folder}/") : bisect_left(paths, f"{folder}0")]


def _resolved(top: Path, path: str, links: set[str]) -> PurePosixPath | None:
    """Where a path leads, or None if that is nowhere or outside the commit."""
    steps, done, hops = path.split("/")[::-1], list[str](), 0
    while steps:
        step = steps.pop()
        if step.lower() == ".git" or (step == ".." and not done) or re.search(r"[\\:\0]", step):
            return None
        if step == "..":
            done.pop()
        elif (here := "/".join([*done, step])) in links:
            with (top / here).open("rb") as link:
                target = os.fsdecode(link.read(_TARGET_BYTES))
            if target.startswith("/") or (hops := hops + 1) > _MOST_HOPS:
                return None
            steps += target.split("/")[::-1]
        elif step not in ("", "."):
            done.append(step)
    found = PurePosixPath(*done)
    return found if os.path.exists(top / found) else None  # noqa: PTH110 - never raises on a long name


def _left_out(path: str, code: Code, message: str) -> InputFile:
    def refuse() -> bytes:
        raise InputError(code.at(message, file=printable(path)))

    return InputFile(printable(path), 0, refuse)
