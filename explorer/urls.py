"""Every address of the server."""

from django.conf import settings
from django.urls import include, path

from explorer.web import status

urlpatterns = [
    path("healthz", status.health),
    path("api/", include("explorer.api.urls")),
    path("", include("explorer.web.urls")),
]
if settings.LOGIN:
    urlpatterns.append(path("account/", include("explorer.access.urls")))
handler400 = status.bad_request
handler403 = status.forbidden
handler404 = status.not_found
handler500 = status.server_error
