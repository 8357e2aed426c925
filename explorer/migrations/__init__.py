"""The catalog's migrations, and the primary key that most of their tables have."""

from django.db import models


def auto_id() -> tuple[str, "models.BigAutoField[int, int]"]:
    """The key that Django gives a model which declares none."""
    return "id", models.BigAutoField("ID", auto_created=True, primary_key=True, serialize=False)
