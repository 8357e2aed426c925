"""Parses an import's URL: a file, or a folder of a git repository at some commit."""

import re
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote

from explorer.catalog import names
from schemas.loaders.files import SCHEMA_SUFFIXES

# kustomize lets github.com go without a scheme.
_URL = re.compile(r"(git\+|git::)?[a-z][a-z0-9]+://|[\w.-]+@[\w.-]+:|github\.com/")
_GIT = re.compile(r"git[+:]|ssh:|file:|[\w.-]+@")
_HOST = re.compile(r"[\w+]+://[^/]*|[^:]*:")
_PAGE = re.compile(
    r"(?P<address>https://(?:www\.)?git(?:hub|lab)\.com/[\w.-]+/[\w.-]+|https?://.+?(?=/-/))"
    r"(?:/-)?/(?:tree|blob|commit|releases/tag)/(?:refs/(?:heads|tags)/)?"
    r"(?P<ref>[^/]+)/?(?P<folder>.*)"
)
# Where a repository's path ends and a folder's begins, by the marks that kustomize goes by.
_MARKED = re.compile(r"(.*?/_git/[^/]+)/*(.*)|(.*?)//(.*)|(.*?[^/]\.git(?:@.*)?)(?:/(.*))?")
_OWNER_AND_NAME = re.compile(r"(/?[^/]+/[^/]+)/?(.*)")
_DOWNLOAD = re.compile(r"^/api/|/(?:-|raw|releases|archive|uploads|files|tarball|zipball)(?:/|$)")
# A place in a web page, or parameters, which is where a login puts its token.
_NO_REF = re.compile(r"L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|readme|.*[=&].*")


def is_url(argument: str) -> bool:
    """Whether an argument is a URL or a git address, and so no local path."""
    return _URL.match(argument) is not None


def without_secrets(url: str) -> str:
    """The URL as it may be stored and shown: no password, and no query or fragment but a ref."""
    if not is_url(url):
        return url
    rest, mark, fragment = without_fragment(url).partition("#")
    rest, _, query = rest.partition("?")
    ref = re.search(r"(?:^|&)(ref=[^&]*)", query)
    return re.sub(r"(?<=://)[^/]*@", "", rest) + (f"?{ref[1]}" if ref else "") + mark + fragment


def without_fragment(url: str) -> str:
    """The URL without its fragment, unless that is the ref of a repository."""
    bare = url.partition("#")[0]
    return bare if repository_in(url) == repository_in(bare) else url


def without_passwords(text: str) -> str:
    """Another program's message, with the credentials cut from any URL in it."""
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


@dataclass(frozen=True)
class Repository:
    url: str
    ref: str = ""
    folder: str = ""
    # A web page's address does not say where a ref with a slash in it ends.
    ref_may_be_longer: bool = field(default=False, compare=False)


def repository_in(url: str, ref: str = "") -> Repository | None:
    """Reads `REPO[//folder]` with `@ref`, `#ref` or `?ref=`, kustomize's forms, or a web page."""
    rest, _, fragment = url.partition("#")
    rest, _, query = rest.partition("?")
    is_git = _GIT.match(rest) is not None
    rest = re.sub(r"^(?=github\.com/)", "https://", re.sub(r"^git(\+|::)", "", rest))
    if page := _PAGE.fullmatch(rest):
        folder = unquote(page["folder"]).rstrip("/")
        return Repository(page["address"], ref or unquote(page["ref"]), folder, not ref)
    if not (host := _HOST.match(rest)) or not (is_git or rest.startswith("http")):
        return None
    asked = parse_qs(query.replace("+", "%2B"))
    query_ref = (asked.get("ref") or asked.get("version") or [""])[0]
    parts = _path_and_folder(host[0], rest[host.end() :], is_git, "ref" in asked)
    if parts is None:
        return None
    path, _, path_ref = parts[0].partition("@")
    folder, _, folder_ref = parts[1].partition("@")
    fragment = "" if _NO_REF.fullmatch(fragment) else fragment
    ref = ref or unquote(fragment) or query_ref or unquote(path_ref or folder_ref)
    return Repository(host[0] + path.rstrip("/"), ref, unquote(folder))


def _path_and_folder(host: str, path: str, is_git: bool, has_ref: bool) -> tuple[str, str] | None:
    """A repository's path on its host and the folder in it, or None for a file's path."""
    site = re.split(r"[/@]", host)[-1].removeprefix("www.").rstrip(":")
    is_download = _DOWNLOAD.search(path.partition("//")[0]) or site.startswith(("api.", "raw."))
    is_file = is_download or path.lower().endswith(SCHEMA_SUFFIXES)
    is_hosted = site in ("github.com", "gitlab.com")
    if marked := _MARKED.fullmatch(path):
        found = marked[1] or marked[3] or marked[5] or "", marked[2] or marked[4] or marked[6] or ""
        is_named = "/_git/" in found[0] or found[0].partition("@")[0].endswith(".git")
        return found if is_git or is_named or ((has_ref or is_hosted) and not is_download) else None
    owned = _OWNER_AND_NAME.fullmatch(path)
    if "@" in path and (is_git or (is_hosted and not is_file)):
        return path, ""
    if owned and site == "github.com" and not (_DOWNLOAD.match(f"/{owned[2]}") and not is_git):
        return owned[1], owned[2]
    # GitLab's groups nest, so all of the path is the repository's.
    if is_git or (owned and site == "gitlab.com" and not is_file):
        return path, ""
    return (owned[1], owned[2]) if owned and has_ref and not is_file else None


def guessed_names(url: str, ref: str = "") -> tuple[str, str]:
    """A source's name and a release's, for where the user gave none."""
    repository = repository_in(url, ref) or Repository(url)
    address = unquote(without_secrets(repository.url).partition("?")[0])
    if url.startswith("oci://"):
        chart, _, version = address.rpartition("/")[2].partition("@")[0].partition(":")
        return names.made_from(chart), names.made_from(version)
    return names.made_from_path(address), names.made_from(repository.ref)
