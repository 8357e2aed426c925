"""The catalog's migrations, and the primary key that most of their tables have."""

from typing import Any, TypeAlias

from django.db import models

Column: TypeAlias = tuple[str, "models.Field[Any, Any]"]


def auto_id() -> Column:
    """The key that Django gives a model which declares none."""
    return "id", models.BigAutoField("ID", auto_created=True, primary_key=True, serialize=False)
