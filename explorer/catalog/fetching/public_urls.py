"""Fetches URLs given on a page or to the API: only from allowed hosts, and with no credentials."""

import re
import string
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl, quote

from django.conf import settings

from explorer.catalog.fetching import remote
from explorer.catalog.fetching.checkouts import clone_anonymously
from explorer.catalog.fetching.downloads import LOOPBACK, download
from explorer.catalog.importing import Request
from explorer.codes import URL_REFUSED
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import InputError

FETCH_SECONDS = 300

# Narrow, so that Python and git's curl cannot read two different hosts out of one URL.
_ADDRESS = re.compile(
    r"(https?)://([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(?::([0-9]{1,5}))?(?:[/?#][!-\[\]-~]*)?"
)
_DEFAULT_PORTS = {"https": 443, "http": 80}
# What git hosts put in their public links. Any other parameter might be a token.
_PLAIN_PARAMETERS = {
    *("at", "format", "inline", "path", "plain", "raw", "ref", "ref_type", "tab"),
    *("submodules", "timeout", "version"),
}
_REF = re.compile(r"\w[\w./+@-]*")


def request_for(url: str) -> Request:
    """The import of a URL, checked as far as can be without fetching, and safe to store."""
    url = quote(url.strip(), safe=string.punctuation)
    if re.match(r"(git\+|git::)?https?://[^/]*@", url):
        raise _refused("A user or password in the URL is not taken here. The command takes one.")
    query = url.partition("#")[0].partition("?")[2]
    if any(name not in _PLAIN_PARAMETERS for name, _ in parse_qsl(query, keep_blank_values=True)):
        raise _refused("The URL's query may hold a secret. Leave it out, or use the command.")
    url = remote.without_fragment(url)
    if not _repository(url):
        _permit(url)
    name, release = remote.guessed_names(url)
    return Request([], name, release, url, name_is_guess=True, url=url)


@contextmanager
def fetched(request: Request, report: Callable[[], object] = str) -> Iterator[Request]:
    """The request with its URL's files, if it has one. `report` is called often, and may raise."""
    deadline = time.monotonic() + FETCH_SECONDS

    def watch(received: int) -> None:
        report()
        if time.monotonic() > deadline:
            raise InputError(LIMIT_EXCEEDED.at(f"The fetch took more than {FETCH_SECONDS} s."))

    if not request.url:
        yield request
    elif repository := _repository(request.url):
        with TemporaryDirectory(prefix="crd-explorer-") as checkout:
            yield replace(request, files=clone_anonymously(repository, Path(checkout), watch))
    else:
        yield replace(request, files=[download(request.url, _permit, watch)])


def _repository(url: str) -> remote.Repository | None:
    """The repository that a URL names, if it names one. Refuses one that is not allowed."""
    repository = remote.repository_in(url)
    if repository is None:
        return None
    _permit(repository.url)
    if repository.ref and not _REF.fullmatch(repository.ref):
        raise _refused("The ref must be the name of one branch, tag or commit.")
    # GitLab would redirect to this.
    if repository.url.startswith("https://gitlab.com/"):
        return replace(repository, url=repository.url.rstrip("/").removesuffix(".git") + ".git")
    return repository


def _permit(url: str) -> None:
    address = _ADDRESS.fullmatch(url)
    if not address or (address[1] == "http" and address[2].strip("[]") not in LOOPBACK):
        raise _refused("Only a plain https:// URL can be fetched here. The command takes others.")
    scheme, host, port = address[1], address[2].lower(), int(address[3] or 0)
    authority = f"{host}:{port}" if address[3] else host
    usual = _DEFAULT_PORTS[scheme]
    spellings = (host, f"{host}:{usual}") if not address[3] or port == usual else (authority,)
    patterns = [pattern.lower() for pattern in settings.IMPORT_HOSTS]
    if not any(_matches(each, pattern) for each in spellings for pattern in patterns):
        allowed = ", ".join(patterns) or "none"
        message = f"{authority} is not among the hosts that this server imports from: {allowed}."
        raise _refused(message)


def _matches(authority: str, pattern: str) -> bool:
    return authority.endswith(pattern[1:]) if pattern.startswith("*.") else authority == pattern


def _refused(message: str) -> InputError:
    return InputError(URL_REFUSED.at(message))
