from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse

from explorer.codes import BAD_REQUEST

View = Callable[[HttpRequest], HttpResponse]


def refuse_unsafe_requests(respond: View) -> View:
    """There is no login, so this is what keeps other sites from writing through a browser."""

    def middleware(request: HttpRequest) -> HttpResponse:
        origin = request.headers.get("Origin")
        is_write = request.method not in ("GET", "HEAD", "OPTIONS")
        if is_write and origin and origin.partition("://")[2] != request.get_host():
            return _refusal("Requests from another site may not write.", 403)
        # PostgreSQL cannot even compare text that holds a NUL.
        if "%00" in request.get_full_path():
            return _refusal("The URL holds a NUL character.", 400)
        return respond(request)

    return middleware


def _refusal(message: str, status: int) -> HttpResponse:
    return JsonResponse({"findings": [BAD_REQUEST.at(message).to_json()]}, status=status)
