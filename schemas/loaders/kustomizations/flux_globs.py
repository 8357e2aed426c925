"""The patterns by which Flux leaves files out of a source, and copies them into an artifact.

Upstream: github.com/fluxcd/pkg/sourceignore, github.com/fluxcd/source-watcher/internal/builder
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from schemas.formats import compile_pattern
from schemas.json_types import JsonObject, names, text

# Of Flux's defaults, those that can hide a YAML file.
IGNORED_BY_DEFAULT = (
    ".git/ .github/ .circleci/ .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml "
    "codeship-services.yml codeship-steps.yml .goreleaser.yml .sops.yaml .flux.yaml"
).replace(" ", "\n")

_TOKEN = re.compile(r"\*\*/?|\[[^\]]+\]|\{[^{}]*\}|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_IS_GLOB = re.compile(r"[*?[{]")


def _matches(glob: str, path: str) -> bool:
    pattern = compile_pattern(f"^{_expression(glob)}$")
    return bool(pattern and pattern.search(path))


@lru_cache(1024)
def _expression(glob: str) -> str:
    def translated(token: str) -> str:
        if token in _WILDCARDS or len(token) == 1:
            return _WILDCARDS.get(token) or re.escape(token)
        if token[0] == "{":
            return f"(?:{'|'.join(map(_expression, token[1:-1].split(',')))})"
        return token.replace("[!", "[^")

    return "".join(map(translated, _TOKEN.findall(glob)))


def not_ignored(paths: Iterable[str], rules: Iterable[tuple[str, str]]) -> list[str]:
    """Each of `rules` is a folder, and its text in the form of a .gitignore."""
    patterns = []
    for folder, content in rules:
        for line in map(str.strip, content.splitlines()):
            glob = line.removeprefix("!").removesuffix("/")
            if not glob or line.startswith("#"):
                continue
            start = re.escape(f"{folder}/" if folder else "") + "(?:.*/)?" * ("/" not in glob)
            end = "/" if line.endswith("/") else "(?:/|$)"
            if pattern := compile_pattern(f"^{start}{_expression(glob.lstrip('/'))}{end}"):
                patterns.append((pattern, line.startswith("!")))
    patterns.reverse()
    return [x for x in paths if next((keeps for rule, keeps in patterns if rule.search(x)), True)]


def copied_from(operation: JsonObject) -> str:
    """The file that a `copy` takes, or the folder that it takes from. Empty for the top."""
    glob = text(operation.get("from")).partition("/")[2]
    wildcard = _IS_GLOB.search(glob)
    return (posixpath.dirname(glob[: wildcard.start()]) if wildcard else glob).strip("/")


def copied(operation: JsonObject, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """For one `copy` of an ArtifactGenerator, each path in the artifact with that in the source."""
    glob, to = (text(operation.get(key)).partition("/")[2] for key in ("from", "to"))
    wildcard = _IS_GLOB.search(glob)
    fixed = posixpath.dirname(glob[: wildcard.start()] if wildcard else glob.rstrip("/"))
    for path in paths:
        inner = path[len(fixed) :].lstrip("/")
        if wildcard:
            is_taken = _matches(glob, path)
        else:
            is_taken = f"{path}/".startswith(f"{glob.rstrip('/')}/".lstrip("/"))
        forms = (path, inner, posixpath.basename(path))
        excluded = (_matches(x, form) for x in names(operation.get("exclude")) for form in forms)
        if is_taken and not any(excluded):
            is_renamed = path == glob and to and not to.endswith("/")
            yield posixpath.normpath(to if is_renamed else posixpath.join(to, inner)), path
