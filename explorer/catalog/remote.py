"""Files from an HTTPS URL or a git repository."""

import re
from dataclasses import dataclass
from http.client import HTTPException, HTTPMessage
from pathlib import Path
from typing import IO
from urllib.parse import parse_qs, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from explorer.catalog.programs import output_of
from explorer.codes import FETCH_FAILED
from schemas import limits
from schemas.findings import Unusable
from schemas.loaders import InputFile, files_at
from schemas.loaders.files import check_size

_URL = re.compile(r"(git\+)?(https?|ssh|git|file)://|[\w.-]+@[\w.-]+:")
_GIT = re.compile(r"git\+|ssh:|git:|file:|[\w.-]+@|.*\.git(?:$|[/@#?])")
_REPOSITORY_PAGE = re.compile(
    r"(https://(?:github|gitlab)\.com/[\w.-]+/[\w.-]+?)(?:(?:/-)?/(?:tree|blob)/([^/]+)(?:/(.*))?)?/?"
)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def is_url(argument: str) -> bool:
    return _URL.match(argument) is not None


def without_secrets(url: str) -> str:
    """The URL as it may be stored and shown: no password, token or signed query."""
    return re.sub(r"(?<=://)[^/@]*@|\?(?!ref=[^&]*$).*", "", url)


@dataclass(frozen=True)
class Repository:
    url: str
    ref: str = ""
    folder: str = ""


def repository_in(url: str, ref: str = "") -> Repository | None:
    """Reads `REPO[//folder]` with `@ref`, `#ref` or `?ref=ref`, or a repository's web page."""
    rest, _, fragment = url.partition("#")
    rest, _, query = rest.partition("?")
    ref = ref or fragment or parse_qs(query).get("ref", [""])[0]
    # Past the host, since what comes before it may have `//` and `@` of its own.
    head = re.match(r"[\w+]+://[^/]*|[^:]*:", rest)
    start = head.end() if head else 0
    path, _, folder = rest[start:].partition("//")
    path, _, path_ref = path.partition("@")
    folder, _, folder_ref = folder.partition("@")
    address = rest[:start] + path
    if page := _REPOSITORY_PAGE.fullmatch(address):
        address, path_ref, folder = page[1], page[2] or path_ref, page[3] or folder
    elif not _GIT.match(url):
        return None
    return Repository(address.removeprefix("git+"), ref or path_ref or folder_ref, folder)


def clone(repository: Repository, checkout: Path) -> list[InputFile]:
    """Fetches one commit into an empty folder, which must stay until the files have been read."""
    git = ("git", "-c", "core.symlinks=false", "-c", "core.autocrlf=false")
    output_of(*git, "init", "--quiet", folder=checkout)
    target = ("--", repository.url, repository.ref or "HEAD")
    output_of(*git, "fetch", "--quiet", "--depth=1", *target, folder=checkout)
    output_of(*git, "checkout", "--quiet", "FETCH_HEAD", folder=checkout)
    wanted = (checkout / repository.folder).resolve()
    if not wanted.exists() or not wanted.is_relative_to(checkout.resolve()):
        raise Unusable(FETCH_FAILED.at(f"The repository has no {repository.folder}."))
    return files_at([wanted], relative_to=checkout.resolve())


def download(url: str) -> InputFile:
    name = without_secrets(url)
    try:
        _require_tls(url)
        request = Request(url, headers={"User-Agent": "crd-explorer"})
        with build_opener(_CheckedRedirects).open(request, timeout=60) as reply:
            data = reply.read(limits.FILE_BYTES + 1)
            check_size(name, len(data))
            if reply.length:
                raise HTTPException("the reply was cut short")
            if reply.headers.get_content_type() == "text/html" and data.lstrip().startswith(b"<"):
                raise HTTPException("it is a web page; give the raw file's URL, or a git URL")
    except (OSError, ValueError, HTTPException) as error:
        raise Unusable(FETCH_FAILED.at(f"Could not fetch it: {error}.", file=name)) from None
    return InputFile.of(name, data)


def _require_tls(url: str) -> None:
    parts = urlsplit(url)
    if parts.username:
        raise ValueError("a user or password in the URL works only with git")
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in _LOOPBACK):
        raise ValueError(f"{without_secrets(url)} is not an https URL")


class _CheckedRedirects(HTTPRedirectHandler):
    def redirect_request(
        self, req: Request, fp: IO[bytes], code: int, msg: str, headers: HTTPMessage, newurl: str
    ) -> Request | None:
        _require_tls(newurl)
        return super().redirect_request(req, fp, code, msg, headers, newurl)
