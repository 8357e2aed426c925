import os
import re
from typing import Any

from django.core.wsgi import get_wsgi_application

from explorer.access.exposure import refuse_exposure
from explorer.access.proxies import believe_proxy

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "explorer.settings")
refuse_exposure()
django_application = get_wsgi_application()
_CHARSET = re.compile(r";\s*charset\b[^;]*", re.IGNORECASE)


def application(environ: dict[str, Any], start_response: Any) -> Any:
    """Requests are UTF-8. Before any middleware runs, Django would obey even `charset=hex`."""
    environ["CONTENT_TYPE"] = _CHARSET.sub("", environ.get("CONTENT_TYPE", ""))
    believe_proxy(environ)
    return django_application(environ, start_response)
