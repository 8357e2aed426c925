"""Keys in JSON Schemas' URLs, for editors and kubeconform, which cannot send a header.

Such a URL gets committed beside manifests, so its key opens one source's JSON Schemas and nothing
else. It is part of the path, since kubeconform adds to a location that does not end in `json`.
"""

import hmac
import re
from typing import TYPE_CHECKING

from django.conf import settings
from django.contrib.auth import get_user_model
from django.http import HttpRequest

if TYPE_CHECKING:
    from django.contrib.auth.base_user import AbstractBaseUser

ROOT = "/api/v1/exports/jsonschema/"
_KEYED = re.compile(rf"{ROOT}key-(?P<key>[0-9a-f]{{32}})/(?P<rest>(?P<source>[^/@]+)[^/]*/.+)")
KUBECONFORM_LAYOUT = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json"


def keyed_folder(user: "AbstractBaseUser", reference: str) -> str:
    """The URL path, with the user's key, under which the schemas of `NAME[@RELEASE]` lie."""
    return f"{ROOT}key-{_key(user, reference.partition('@')[0])}/{reference}/"


def schema_url(request: HttpRequest, path: str) -> str:
    """The URL of a schema's path, with the visitor's key where the server would ask for one."""
    if settings.LOGIN and not settings.PUBLIC_READS and request.user.is_authenticated:
        reference, _, file = path.removeprefix(ROOT).partition("/")
        path = keyed_folder(request.user, reference) + file
    return request.build_absolute_uri(path)


def path_without_key(path: str) -> str | None:
    """The path with its key removed, or None unless it has a key that is valid for it."""
    if found := _KEYED.fullmatch(path):
        for user in get_user_model()._default_manager.filter(is_active=True):
            if hmac.compare_digest(found["key"], _key(user, found["source"])):
                return ROOT + found["rest"]
    return None


def _key(user: "AbstractBaseUser", source: str) -> str:
    """Derived from the password's hash, so it is not stored and a new password revokes it."""
    return hmac.new(user.password.encode(), f"schemas {source}".encode(), "sha256").hexdigest()[:32]
