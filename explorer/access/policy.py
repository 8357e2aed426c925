"""Which requests need a signed-in user. Whatever is not listed here is protected."""

from django.conf import settings
from django.http import HttpRequest

HEALTH = "/healthz"
ACCOUNT = "/account/"
SIGN_IN = "/account/sign-in/"
SAFE_METHODS = ("GET", "HEAD", "OPTIONS")

# The pages and routes that compute from their input, whether it comes by GET or by POST.
COMPUTING = tuple(
    f"{root}{feature}/"
    for root in ("/", "/api/v1/")
    for feature in ("preview", "check", "dry-run", "merge", "diff", "compare", "review", "exports")
)
# A POST under these only carries input to compute from, and stores nothing.
READ_ONLY_POSTS = (*COMPUTING, "/fields/", "/api/v1/fields/", "/api/v1/explain/")


def is_write(method: str, path: str) -> bool:
    """Whether a request may change what the server stores."""
    is_read_only_post = method == "POST" and path.startswith(READ_ONLY_POSTS)
    return method not in SAFE_METHODS and not is_read_only_post


def needs_user(method: str, path: str) -> bool:
    if not settings.LOGIN or path in (HEALTH, SIGN_IN):
        return False
    return not settings.PUBLIC_READS or path.startswith(ACCOUNT) or is_write(method, path)


def template_context(request: HttpRequest) -> dict[str, object]:
    """Tells every template who is signed in, and whether they may make changes."""
    # Not `request.user`, which would ask the database even for the page that says it is down.
    name = getattr(request, "signed_in_as", None)
    return {
        "has_login": settings.LOGIN,
        "signed_in_as": name,
        "can_write": bool(name) or not settings.LOGIN,
    }
