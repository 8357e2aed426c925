"""Django's users and the digests of their API tokens. Needs login switched on."""

from collections.abc import Sequence
from datetime import datetime

from django.contrib.auth.models import User
from django.db import connection

from explorer.access import tokens
from explorer.access.models import RevokedToken, Token
from explorer.catalog.backups.layout import USER_FACTS
from schemas.json_types import JsonObject, mapping, text


def _has_had_login() -> bool:
    return Token._meta.db_table in connection.introspection.table_names()


def dump() -> list[dict[str, object]]:
    if not _has_had_login():
        return []
    by_user = {
        token.user.pk: {"digest": token.digest, "ending": token.ending, "created": token.created}
        for token in Token.objects.select_related("user")
    }
    return [
        {name: getattr(user, name) for name in ("username", *USER_FACTS)}
        | {"token": by_user.get(user.pk)}
        for user in User.objects.order_by("pk")
    ]


def revoked() -> list[str]:
    return sorted(RevokedToken.objects.values_list("digest", flat=True)) if _has_had_login() else []


def existing(rows: list[JsonObject]) -> list[str]:
    names = set(User.objects.values_list("username", flat=True))
    return [name for row in rows if (name := text(row["username"])) in names]


def load(rows: list[JsonObject], revoked_digests: Sequence[str] = ()) -> None:
    """Creates or updates the saved users, and restores their tokens unless revoked since."""
    tokens.revoke(list(revoked_digests))
    for row in rows:
        named = User.objects.filter(username=text(row["username"]))
        is_same_account = named.filter(date_joined=text(row["date_joined"])).exists()
        facts = {name: row[name] for name in USER_FACTS}
        user, _ = User.objects.update_or_create(username=row["username"], defaults=facts)
        if not is_same_account:
            tokens.revoke_token(user)
        # Nothing recorded revocations when backups held the token itself, so for an account that
        # is still here, only the catalog knows whether such a token stands.
        if (token := mapping(row["token"])) and not (is_same_account and "key" in token):
            _restore_token(user, token)


def _restore_token(user: User, token: JsonObject) -> None:
    saved = {name: text(value) for name, value in token.items()}
    form = tokens.stored_form(saved["key"]) if "key" in saved else saved
    digest, created = form["digest"], datetime.fromisoformat(saved["created"])
    is_outdated = Token.objects.filter(user=user, created__gte=created).exists()
    if not (is_outdated or RevokedToken.objects.filter(digest=digest).exists()):
        tokens.revoke_token(user)
        facts = {"user": user, "ending": form["ending"], "created": created}
        Token.objects.update_or_create(digest=digest, defaults=facts)
