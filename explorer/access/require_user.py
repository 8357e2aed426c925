"""Middleware that applies policy.py to every request. Needs login switched on."""

import os
from copy import copy

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import CsrfViewMiddleware
from django.utils.cache import patch_cache_control

from explorer.access import policy, schema_keys
from explorer.access.codes import SIGN_IN_NEEDED
from explorer.access.models import SecretKey
from explorer.access.refusals import refuse, wants_json
from explorer.access.tokens import owner_of
from explorer.middleware import database_failed
from explorer.web.base import View, target


class RequireUser:
    def __init__(self, respond: View) -> None:
        self._respond = respond
        self._has_shared_key = bool(os.environ.get("CRD_EXPLORER_SECRET_KEY"))

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path_info == policy.HEALTH:
            return self._respond(request)
        try:
            self._share_secret_key()
            refusal = self._admit(request)
        except DatabaseError as error:
            return database_failed(request, error)
        response = refusal or self._respond(request)
        patch_cache_control(response, private=True)
        return response

    def _share_secret_key(self) -> None:
        """Settings load before the database opens. Nothing is signed before the first request."""
        if not self._has_shared_key:
            kept, _ = SecretKey.objects.get_or_create(pk=1, defaults={"value": settings.SECRET_KEY})
            settings.SECRET_KEY = kept.value
            self._has_shared_key = True

    def _admit(self, request: HttpRequest) -> HttpResponse | None:
        method, path = str(request.method), request.path_info
        if method in policy.SAFE_METHODS and (schema := schema_keys.path_without_key(path)):
            request.path_info = schema
            return None
        scheme, _, key = request.headers.get("Authorization", "").partition(" ")
        # A token that leaks must not open the pages that make tokens and change passwords.
        has_token = scheme.lower() in ("bearer", "token") and not path.startswith(policy.ACCOUNT)
        user = owner_of(key.strip()) if has_token else request.user
        if user is None:
            return _unauthorized(request, "The API token is unknown or was revoked.")
        if not user.is_authenticated:
            return _ask_to_sign_in(request) if policy.needs_user(method, path) else None
        request.signed_in_as = user.get_username()  # type: ignore[attr-defined]
        if not has_token and path.startswith("/api/") and policy.is_write(method, path):
            return self._check_csrf_header(request)
        return None

    def _check_csrf_header(self, request: HttpRequest) -> HttpResponse | None:
        """The API's views are exempt from this check, but a browser sends a cookie unasked."""
        # For a POST, Django would read the body first, and the view chooses how to do that.
        headers_only = copy(request)
        headers_only.method = "PUT"
        return CsrfViewMiddleware(self._respond).process_view(headers_only, self._respond, (), {})


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    is_visit = request.method in ("GET", "HEAD")
    is_page = not wants_json(request) or request.path_info == "/api/docs/"
    if is_visit and is_page and target(request) is None:
        return redirect_to_login(request.get_full_path())
    writes = policy.is_write(str(request.method), request.path_info)
    response = _unauthorized(
        request, f"Only signed-in users may {'make changes' if writes else 'use this server'}."
    )
    if is_visit and target(request) is not None:
        # The reload leads to the sign-in page and back. After a POST it would lose what was typed.
        response["HX-Refresh"] = "true"
    return response


def _unauthorized(request: HttpRequest, message: str) -> HttpResponse:
    response = refuse(request, 401, SIGN_IN_NEEDED.at(message))
    response["WWW-Authenticate"] = "Bearer"
    return response
