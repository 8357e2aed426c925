"""Django's users and the digests of their API tokens. Needs login switched on."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.contrib.auth.models import User
from django.db import connection

from explorer.access import tokens
from explorer.access.models import RevokedToken, Token
from explorer.catalog.backups.layout import USER_FACTS


def _has_had_login() -> bool:
    return Token._meta.db_table in connection.introspection.table_names()


def dump() -> list[dict[str, Any]]:
    if not _has_had_login():
        return []
    saved: list[Any] = list(Token.objects.values("user", "digest", "ending", "created"))
    by_user = {token.pop("user"): token for token in saved}
    rows: list[Any] = list(User.objects.order_by("pk").values("pk", "username", *USER_FACTS))
    for row in rows:
        row["token"] = by_user.get(row.pop("pk"))
    return rows


def revoked() -> list[str]:
    return sorted(RevokedToken.objects.values_list("digest", flat=True)) if _has_had_login() else []


def existing(rows: list[dict[str, Any]]) -> list[str]:
    names = set(User.objects.values_list("username", flat=True))
    return [row["username"] for row in rows if row["username"] in names]


def load(rows: list[dict[str, Any]], revoked_digests: Sequence[str] = ()) -> None:
    tokens.revoke(list(revoked_digests))
    for row in rows:
        named = User.objects.filter(username=row["username"])
        is_same_account = named.filter(date_joined=row["date_joined"]).exists()
        facts = {name: row[name] for name in USER_FACTS}
        user, _ = User.objects.update_or_create(username=row["username"], defaults=facts)
        if not is_same_account:
            tokens.revoke_token(user)
        # Nothing recorded revocations when backups held the token itself, so for an account that
        # is still here, only the catalog knows whether such a token stands.
        if (token := row["token"]) and not (is_same_account and "key" in token):
            _restore_token(user, token)


def _restore_token(user: User, saved: dict[str, str]) -> None:
    form = tokens.stored_form(saved["key"]) if "key" in saved else saved
    digest, created = form["digest"], datetime.fromisoformat(saved["created"])
    is_outdated = Token.objects.filter(user=user, created__gte=created).exists()
    if not (is_outdated or RevokedToken.objects.filter(digest=digest).exists()):
        tokens.revoke_token(user)
        facts = {"user": user, "ending": form["ending"], "created": created}
        Token.objects.update_or_create(digest=digest, defaults=facts)
