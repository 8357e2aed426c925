"""URLs as Go reads them."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote_to_bytes

from schemas.cel.errors import EvalError
from schemas.cel.library.registry import declare, function, method
from schemas.cel.runtime.text import quoted
from schemas.cel.runtime.values import Opaque
from schemas.formats.network import is_request_uri

_URL = "kubernetes.URL"
_PARTS = r"(?s)(?:([A-Za-z][-+.A-Za-z0-9]*):)?([^?#]*)(\?[^#]*)?(?:#(.*))?"
_BAD_ESCAPE = "%(?![0-9A-Fa-f]{2})"
_PATH_SIGNS = "$&+,/:;=@"


@dataclass(frozen=True, slots=True)
class Url(Opaque):
    type_name = _URL
    scheme: str
    user: str
    host: str
    # Escaped. A URL such as mailto:a@b.c has `opaque` in its place.
    path: str
    opaque: str
    query: str
    fragment: str


def _unescaped(text: str) -> bytes:
    return unquote_to_bytes(text.encode(errors="replace"))


def _decoded(text: str) -> str:
    return _unescaped(text).decode(errors="replace")


def _escaped_path(path: str) -> str:
    """As written, unless it holds a sign that needs escaping: then all of it is escaped afresh."""
    is_kept = re.fullmatch(rf"[-\w.~{_PATH_SIGNS}!'()*\[\]%]*", path, re.ASCII)
    return path if is_kept else quote(_unescaped(path), _PATH_SIGNS)


def uri_problem(text: str) -> str:
    """The server's words for the usual faults of a text that is not a URI."""
    if not text:
        reason = "empty url"
    elif re.search(r"[\x00-\x1f\x7f]", text):
        reason = "net/url: invalid control character in URL"
    elif text[0] == ":":
        reason = "missing protocol scheme"
    elif not re.match("/|[A-Za-z][-+.A-Za-z0-9]*:", text):
        reason = "invalid URI for request"
    elif stray := re.search(f"{_BAD_ESCAPE}.{{0,2}}", text):
        reason = f"invalid URL escape {quoted(stray[0])}"
    else:
        reason = "invalid host, port or user"
    return f"parse {quoted(text)}: {reason}"


@function("url", f"string -> {_URL}")
def _url(text: str) -> Url:
    found = re.fullmatch(_PARTS, text)
    scheme, path, query, fragment = found.groups("") if found else ("",) * 4
    # The server reads it twice: as a request's URI, then with a host after `//` and a fragment.
    has_host = path.startswith("//") and bool(scheme or not path.startswith("///"))
    again = f"{scheme or 'x'}:{path}"
    if not (is_request_uri(text) and is_request_uri(again)) or re.search(_BAD_ESCAPE, fragment):
        raise EvalError(f"URL parse error during conversion from string: {uri_problem(text)}")
    user = host = opaque = ""
    if has_host:
        authority, slash, rest = path[2:].partition("/")
        user, _, host = authority.rpartition("@")
        path = slash + rest
    elif scheme and not path.startswith("/"):
        path, opaque = "", path
    return Url(scheme.lower(), user, _decoded(host), _escaped_path(path), opaque, query, fragment)


def _host_and_port(url: Url) -> tuple[str, str]:
    found = re.fullmatch("(?s)(.*):([0-9]*)", url.host)
    host, port = found.groups() if found else (url.host, "")
    return host[1:-1] if host.startswith("[") and host.endswith("]") else host, port


@method("getQuery", f"{_URL} -> map(string, list(string))")
def _query(url: Url) -> dict[str, list[str]]:
    entries: dict[str, list[str]] = {}
    for pair in url.query[1:].replace("+", " ").split("&"):
        if pair and ";" not in pair and not re.search(_BAD_ESCAPE, pair):
            key, _, value = pair.partition("=")
            entries.setdefault(_decoded(key), []).append(_decoded(value))
    return entries


declare("isURL", "string -> bool", is_request_uri)
declare("getScheme", f"{_URL} -> string", lambda url: url.scheme, member=True)
declare("getHost", f"{_URL} -> string", lambda url: url.host, member=True)
declare("getHostname", f"{_URL} -> string", lambda url: _host_and_port(url)[0], member=True)
declare("getPort", f"{_URL} -> string", lambda url: _host_and_port(url)[1], member=True)
declare("getEscapedPath", f"{_URL} -> string", lambda url: url.path, member=True)
