"""API tokens: a user has one or none, and only its digest is kept. Needs login switched on."""

import hashlib
import re
import secrets

from django.contrib.auth.models import User
from django.db import transaction

from explorer.access.models import RevokedToken, Token


def stored_form(key: str) -> dict[str, str]:
    """The columns that are stored of a token. Its 160 random bits need no salt or slow hash."""
    return {"digest": hashlib.sha256(key.encode()).hexdigest(), "ending": key[-4:]}


def make_token(user: User) -> str:
    """Gives the user a new token, and revokes the one before."""
    key = secrets.token_hex(20)
    with transaction.atomic():
        revoke_token(user)
        Token.objects.create(user=user, **stored_form(key))
    return key


def revoke_token(user: User) -> bool:
    """Revokes the user's token. Returns whether there was one."""
    digests = list(Token.objects.filter(user=user).values_list("digest", flat=True))
    revoke(digests)
    return bool(digests)


@transaction.atomic
def revoke(digests: list[str]) -> None:
    revoked = [RevokedToken(digest=digest) for digest in digests]
    RevokedToken.objects.bulk_create(revoked, ignore_conflicts=True)
    Token.objects.filter(digest__in=RevokedToken.objects.values("digest")).delete()


def owner_of(key: str) -> User | None:
    if not re.fullmatch("[0-9a-f]{40}", key):
        return None
    tokens = Token.objects.select_related("user").filter(user__is_active=True)
    token = tokens.filter(**stored_form(key)).first()
    return token.user if token else None


class RevokeOnNewPassword:
    """A password validator, as Django's hook for revoking the token when a password changes."""

    def validate(self, password: str, user: User | None = None) -> None:
        """Any password will do."""

    def get_help_text(self) -> str:
        return "A new password revokes the API token."

    def password_changed(self, password: str, user: User) -> None:
        revoke_token(user)
