from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def sort_by_bytes(apps: StateApps, editor: BaseDatabaseSchemaEditor) -> None:
    """As SQLite and Python do, whatever the locale of a PostgreSQL server."""
    if editor.connection.vendor == "postgresql":
        editor.execute('ALTER TABLE explorer_kind ALTER sort_key TYPE text COLLATE "C"')
        editor.execute('ALTER TABLE explorer_source ALTER name TYPE varchar(100) COLLATE "C"')


class Migration(migrations.Migration):
    dependencies = [
        ("explorer", "0003_index_parts"),
    ]

    operations = [
        migrations.RunPython(sort_by_bytes),
        migrations.AddField(
            model_name="job",
            name="draft",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="findings",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="job",
            name="if_exists",
            field=models.CharField(default="replace", max_length=10),
        ),
        migrations.AddField(
            model_name="release",
            name="chosen",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="release",
            name="draft",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="release",
            name="error_count",
            field=models.IntegerField(default=0),
        ),
        migrations.AddField(
            model_name="release",
            name="warning_count",
            field=models.IntegerField(default=0),
        ),
    ]
