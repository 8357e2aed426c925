"""The WSGI application, for `serve` and for any other WSGI server."""

import os
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application

from explorer.access.exposure import refuse_exposure
from explorer.access.proxies import apply_forwarded_headers

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "explorer.settings")
refuse_exposure()
django_application = get_wsgi_application()
_CHARSET = re.compile(r";\s*charset\b[^;]*", re.IGNORECASE)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Answers a request, always as UTF-8: Django would obey even `charset=hex`."""
    environ["CONTENT_TYPE"] = _CHARSET.sub("", environ.get("CONTENT_TYPE", ""))
    apply_forwarded_headers(environ)
    return django_application(environ, start_response)
