"""Replaces API tokens in clear by their digests."""

import hashlib

from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

CLEAR_TABLE = "authtoken_token"


def hash_issued_tokens(apps, schema_editor):  # type: ignore[no-untyped-def]
    """Django REST framework's table held them in clear."""
    connection = schema_editor.connection
    if CLEAR_TABLE not in connection.introspection.table_names():
        return
    with connection.cursor() as cursor:
        cursor.execute(f'SELECT "key", user_id, created FROM {CLEAR_TABLE}')
        for key, user_id, created in cursor.fetchall():
            cursor.execute(
                "INSERT INTO access_token (digest, ending, user_id, created) "
                "VALUES (%s, %s, %s, %s)",
                [hashlib.sha256(key.encode()).hexdigest(), key[-4:], user_id, created],
            )
        # PostgreSQL cannot change a table whose checks are still put off.
        connection.check_constraints(["access_token"])
        cursor.execute(f"DROP TABLE {CLEAR_TABLE}")
        cursor.execute("DELETE FROM django_migrations WHERE app = 'authtoken'")


class Migration(migrations.Migration):
    dependencies = [
        ("access", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            "RevokedToken",
            [("digest", models.CharField(max_length=64, primary_key=True, serialize=False))],
        ),
        migrations.CreateModel(
            "Token",
            [
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("ending", models.CharField(max_length=4)),
                ("created", models.DateTimeField(default=timezone.now)),
                (
                    "user",
                    models.OneToOneField(
                        settings.AUTH_USER_MODEL, models.CASCADE, related_name="token"
                    ),
                ),
            ],
        ),
        migrations.RunPython(hash_issued_tokens),
    ]
