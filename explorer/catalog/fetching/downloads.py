"""One file from an HTTPS URL, or one Helm chart from an OCI registry."""

import io
import string
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from http.client import HTTPException, HTTPMessage
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from urllib.error import HTTPError
from urllib.parse import quote, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from explorer.catalog.fetching.programs import Watch, output_of
from explorer.catalog.fetching.remote import without_passwords, without_secrets
from explorer.codes import FETCH_FAILED
from schemas import limits
from schemas.findings import InputError
from schemas.limits import check_size
from schemas.loaders import InputFile

LOOPBACK = ("localhost", "127.0.0.1", "::1")

# Called with each URL before it is asked for. It may raise.
Permit = Callable[[str], object]


class Absent(InputError):
    """The server answered that it has nothing at the URL."""


def download(url: str, permit: Permit = str, watch: Watch | None = None) -> InputFile:
    """Fetches a file. `permit` vets each URL, redirects included, and `watch` may stop it."""
    if url.startswith("oci://"):
        permit(url)
        return _chart(without_secrets(url))
    name, content = without_secrets(url), io.BytesIO()
    outcome: Future[None] = Future()

    def receive() -> None:
        try:
            _receive(quote(url, safe=string.punctuation), name, permit, content)
            outcome.set_result(None)
        except Exception as error:
            outcome.set_exception(error)

    # A thread, since a socket's timeout does not bound a server that sends a byte now and then.
    threading.Thread(target=receive, daemon=True).start()
    # Closing `content` ends the thread at its next write.
    with content:
        while not wait([outcome], timeout=0.25).done:
            if watch:
                watch(content.tell())
        try:
            outcome.result()
        except (OSError, ValueError, HTTPException) as error:
            said = without_passwords(str(error)).partition("?")[0]
            refusal = Absent if isinstance(error, HTTPError) and error.code == 404 else InputError
            raise refusal(FETCH_FAILED.at(f"Could not fetch it: {said}.", file=name)) from None
        return InputFile.of(name, content.getvalue())


def _chart(url: str) -> InputFile:
    """Pulls a chart with helm, so that its logins work."""
    with TemporaryDirectory(prefix="crd-explorer-") as folder:
        output_of("helm", "pull", "--destination", folder, "--", url)
        (chart,) = Path(folder).iterdir()
        check_size(url, chart.stat().st_size)
        return InputFile.of(url, chart.read_bytes())


def _receive(url: str, name: str, permit: Permit, content: io.BytesIO) -> None:
    _check_url(url, permit)
    request = Request(url, headers={"User-Agent": "crd-explorer"})
    with build_opener(_CheckedRedirects(permit)).open(request, timeout=60) as reply:
        check_size(name, reply.length or 0)
        is_html = reply.headers.get_content_type() == "text/html"
        while chunk := reply.read1(limits.MIB):
            if is_html and chunk.lstrip().startswith(b"<"):
                raise HTTPException("it is a web page; give the raw file's URL, or a git URL")
            is_html = is_html and chunk.isspace()
            check_size(name, content.tell() + len(chunk))
            content.write(chunk)
        if reply.length:
            raise HTTPException("the reply was cut short")


def _check_url(url: str, permit: Permit) -> None:
    permit(url)
    parts = urlsplit(url)
    if "@" in parts.netloc:
        raise ValueError("a user or password in the URL works only with git")
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in LOOPBACK):
        raise ValueError(f"{without_secrets(url)} is not an https URL")


class _CheckedRedirects(HTTPRedirectHandler):
    def __init__(self, permit: Permit) -> None:
        self._permit = permit

    def redirect_request(
        self, req: Request, fp: IO[bytes], code: int, msg: str, headers: HTTPMessage, newurl: str
    ) -> Request | None:
        # urllib would read a redirect's body, however long.
        fp.close()
        _check_url(newurl, self._permit)
        return super().redirect_request(req, fp, code, msg, headers, newurl)
