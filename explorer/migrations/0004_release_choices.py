"""Adds drafts, the choice of a current release, and what to do about a name that is taken."""

from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def sort_by_bytes(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
    """As SQLite and Python do, whatever the locale of a PostgreSQL server."""
    if editor.connection.vendor == "postgresql":
        editor.execute('ALTER TABLE explorer_kind ALTER sort_key TYPE text COLLATE "C"')
        editor.execute('ALTER TABLE explorer_source ALTER name TYPE varchar(100) COLLATE "C"')


class Migration(migrations.Migration):
    dependencies = [("explorer", "0003_index_parts")]

    operations = [
        migrations.RunPython(sort_by_bytes),
        migrations.AddField("job", "draft", models.BooleanField(default=False)),
        migrations.AddField("job", "findings", models.JSONField(default=list)),
        migrations.AddField("job", "if_exists", models.CharField(default="replace", max_length=10)),
        migrations.AddField("release", "chosen", models.BooleanField(default=False)),
        migrations.AddField("release", "draft", models.BooleanField(default=False)),
        migrations.AddField("release", "error_count", models.IntegerField(default=0)),
        migrations.AddField("release", "warning_count", models.IntegerField(default=0)),
    ]
