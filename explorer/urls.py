from django.urls import include, path

from explorer.web import status

urlpatterns = [
    path("healthz", status.health),
    path("api/", include("explorer.api.urls")),
    path("", include("explorer.web.urls")),
]
handler400 = status.bad_request
handler404 = status.not_found
