"""The pages to sign in and out, and the account page. Needs login switched on."""

from functools import partial

from django.conf import settings
from django.contrib.auth import logout, update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from explorer.access import schema_keys, tokens
from explorer.access.models import Token
from explorer.access.sign_in_limit import limit_guesses
from explorer.catalog.sources import all_sources

_NEW_TOKEN = "crd_explorer_new_token"
_shows_and_takes_a_form = require_http_methods(["GET", "HEAD", "POST"])


class SignIn(LoginView):
    template_name = "access/sign_in.html"
    http_method_names = ["get", "head", "post"]

    def post(self, request: HttpRequest, *args: object, **kwargs: object) -> HttpResponse:
        request.session.clear_expired()
        # As the form reads it, or each spelling of a name would get its own guesses.
        name = AuthenticationForm().fields["username"].to_python(request.POST.get("username"))
        return limit_guesses(request, name or "", partial(super().post, request))

    def get_context_data(self, **kwargs: object) -> dict[str, object]:
        return super().get_context_data(**kwargs) | {"has_users": User.objects.exists()}


@_shows_and_takes_a_form
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "access/sign_out.html")
    logout(request)
    return redirect("catalog")


@require_safe
@never_cache
def account(request: HttpRequest) -> HttpResponse:
    key = request.COOKIES.get(_NEW_TOKEN, "")
    response = _show(request, new_token=key if tokens.owner_of(key) == request.user else None)
    if key:
        response.delete_cookie(_NEW_TOKEN, path=reverse("account"))
    return response


@require_POST
def token(request: HttpRequest) -> HttpResponse:
    response = redirect("account")
    if "revoke" in request.POST:
        tokens.revoke_token(_user(request))
    else:
        # Shown after a redirect, so that a reload does not replace the token just copied. It waits
        # in the browser, since a session would put it in the database.
        response.set_cookie(
            _NEW_TOKEN,
            tokens.make_token(_user(request)),
            max_age=60,
            path=reverse("account"),
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Strict",
        )
    return response


@_shows_and_takes_a_form
@never_cache
def password(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("account")
    user = _user(request)
    form = PasswordChangeForm(user, request.POST)

    def change() -> HttpResponse:
        if not form.is_valid():
            return _show(request, form=form)
        update_session_auth_hash(request, form.save())
        return redirect(f"{reverse('account')}?changed")

    return limit_guesses(request, user.get_username(), change)


def _user(request: HttpRequest) -> User:
    """RequireUser lets no anonymous visitor reach these views."""
    assert isinstance(request.user, User)
    return request.user


def _show(request: HttpRequest, **context: object) -> HttpResponse:
    context["token"] = Token.objects.filter(user=request.user.pk).first()
    if not settings.PUBLIC_READS:
        names = (str(releases[0].source) for releases in all_sources())
        folders = {name: schema_keys.keyed_folder(_user(request), name) for name in names}
        context["schema_locations"] = [
            (name, request.build_absolute_uri(folder) + schema_keys.KUBECONFORM_LAYOUT)
            for name, folder in folders.items()
        ]
    return render(request, "access/page.html", context)
