"""Removes what is private from the paths and URLs that the catalog stores and shows."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath

from explorer.catalog import names

_OUTSIDE = r"(?:/|\.\./|[A-Za-z]:/)"
_FOLDERS = re.compile(rf"(?<!\S)(?:(?:git\+)?file://)?{_OUTSIDE}(?:[^\s/]*/(?!/|\s|$))*")
_URL_WITH_FRAGMENT = re.compile(r"(https?://[^\s#]+)#(\S*[^\s.,:])")
_GIT_URL = re.compile(r".*\.git(/.*)?|https://git(hub|lab)\.com/[^/]+/[^/]+/?")
_REF = re.compile(r"\w[\w./+@-]*")
# The folders that tell how a file is read: a JSON Schema's API group, and a chart's templates.
_MEANINGFUL_FOLDERS = re.compile(r"(?:[^/]+\.[^/]+/[^/]+\.json|templates(?:/[^/]+)?)$")


class Redactor:
    """Cuts the importer's own folders from paths, and from URLs the fragment, which may be a token.

    A path that leaves the working folder starts at the file or folder that `origin` names.
    """

    def __init__(self, origin: str, files: Iterable[object]) -> None:
        self._origin = origin
        outside = {file for file in files if isinstance(file, str) and re.match(_OUTSIDE, file)}
        roots = {_root(file, origin) for file in outside}
        self._short = _short_names(roots)
        longest_first = "|".join(map(re.escape, sorted(roots, key=len, reverse=True)))
        self._roots = re.compile(rf"(?<![\w./-])(?:{longest_first or '(?!)'})(?![\w-])")

    @property
    def origin(self) -> str:
        return _FOLDERS.sub("", self.shown(self._origin))

    def shown(self, text: str) -> str:
        """A path, or a message that names paths, without its private parts."""
        text = self._roots.sub(lambda found: self._short[found[0]], text)
        return _URL_WITH_FRAGMENT.sub(_without_fragment, text)

    def source_name(self, name: str, others: Iterable[str]) -> str:
        """A source's name, made anew if an earlier version made it from a URL's fragment."""
        url = self._origin.partition(" ")[0]
        if "#" in url and "#" not in self.shown(url) and name == names.made_from_path(url):
            return names.unused(names.made_from_path(self.shown(url)), others)
        return name

    def findings(self, findings: Iterable[Mapping[str, object]]) -> list[dict[str, object]]:
        keys = ("file", "message")
        return [{**x, **{key: self.shown(str(x[key])) for key in keys if x[key]}} for x in findings]


def _root(file: str, origin: str) -> str:
    """The path in `origin` that led to a file, or else the file itself."""
    paths = map(str, (PurePosixPath(file), *PurePosixPath(file).parents))
    given = (path for path in paths if f"{path} " in f"{origin} " or f"{path}/ " in f"{origin} ")
    return next((path for path in given if path.strip("./")), file)


def _short_names(roots: set[str]) -> dict[str, str]:
    """Each root's last part, with as many folders before it as tell it from the others."""
    short = {
        root: kept[0] if (kept := _MEANINGFUL_FOLDERS.search(root)) else posixpath.basename(root)
        for root in roots
    }
    while True:
        counts = Counter(short.values())
        longer = {
            root: f"{posixpath.basename(above)}/{name}"
            for root, name in short.items()
            if counts[name] > 1 and (above := root.removesuffix(name).rstrip("/")).strip("./")
        }
        if not longer:
            return short
        short |= longer


def _without_fragment(found: re.Match[str]) -> str:
    url, fragment = found.groups()
    if _GIT_URL.fullmatch(url) and _REF.fullmatch(fragment):
        return found[0]
    # An archive's members follow its URL.
    is_archive = url.endswith((".zip", ".tar", ".tgz", ".gz"))
    return url + ("".join(fragment.partition("/")[1:]) if is_archive else "")
