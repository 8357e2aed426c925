"""The first release's tables."""

import uuid

from django.db import migrations, models

from explorer.migrations import Column, auto_id

STATES = [(name, name.title()) for name in ("queued", "running", "done", "failed")]


def _index_table(name: str, *columns: Column) -> migrations.CreateModel:
    key = "id", models.BigIntegerField(primary_key=True, serialize=False)
    return migrations.CreateModel(name, [key, *columns], {"abstract": False})


def _link(name: str, related_name: str | None = None, db_index: bool = True) -> Column:
    return name, models.ForeignKey(
        f"explorer.{name}", models.DO_NOTHING, related_name, db_constraint=False, db_index=db_index
    )


class Migration(migrations.Migration):
    initial = True

    operations = [
        _index_table("Description", ("text", models.TextField())),
        _index_table(
            "Document",
            ("digest", models.CharField(max_length=64)),
            ("content", models.BinaryField()),
        ),
        migrations.CreateModel(
            "Job",
            [
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("state", models.CharField(choices=STATES, default="queued", max_length=10)),
                ("source", models.CharField(max_length=100)),
                ("release", models.CharField(max_length=100)),
                ("origin", models.TextField(blank=True)),
                ("progress", models.FloatField(default=0)),
                ("file", models.TextField(blank=True)),
                ("result", models.JSONField(null=True)),
                ("updated_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            "Release",
            [
                auto_id(),
                ("name", models.CharField(max_length=100)),
                ("current", models.BooleanField(default=False)),
                ("origin", models.TextField(blank=True)),
                ("imported_at", models.DateTimeField()),
                ("kind_count", models.IntegerField(default=0)),
                ("field_count", models.IntegerField(default=0)),
                ("findings", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            "Seeded", [auto_id(), ("at", models.DateTimeField(auto_now_add=True))]
        ),
        migrations.CreateModel(
            "Source", [auto_id(), ("name", models.CharField(max_length=100, unique=True))]
        ),
        _index_table(
            "Kind",
            ("pointer", models.JSONField()),
            ("format", models.CharField(max_length=20)),
            ("group", models.TextField()),
            ("version", models.TextField()),
            ("name", models.TextField()),
            ("file", models.TextField()),
            ("line", models.IntegerField(null=True)),
            ("scope", models.TextField(blank=True)),
            ("plural", models.TextField(blank=True)),
            ("singular", models.TextField(blank=True)),
            ("short_names", models.JSONField()),
            ("served", models.BooleanField()),
            ("storage", models.BooleanField(null=True)),
            ("deprecated", models.BooleanField()),
            ("deprecation_warning", models.TextField(blank=True)),
            ("prunes", models.BooleanField(null=True)),
            ("auxiliary", models.BooleanField()),
            ("aliases", models.TextField()),
            ("sort_key", models.TextField()),
            ("description", models.TextField(blank=True)),
            ("field_count", models.IntegerField()),
            ("marker_counts", models.JSONField()),
            _link("document", db_index=False),
            _link("release", related_name="kinds"),
        ),
        _index_table(
            "Field",
            ("path", models.TextField()),
            ("name", models.TextField()),
            ("depth", models.IntegerField()),
            ("type", models.TextField()),
            ("type_label", models.TextField()),
            ("required", models.BooleanField()),
            ("recursive", models.BooleanField()),
            ("markers", models.TextField()),
            ("implied", models.TextField()),
            _link("description", db_index=False),
            _link("kind", related_name="fields"),
        ),
        _index_table(
            "Marker",
            ("implied", models.BooleanField()),
            ("name", models.TextField()),
            ("value", models.TextField()),
            _link("field", db_index=False),
        ),
        migrations.CreateModel(
            "Original",
            [
                auto_id(),
                ("name", models.TextField()),
                ("content", models.BinaryField()),
                (
                    "release",
                    models.ForeignKey("explorer.release", models.CASCADE, related_name="originals"),
                ),
            ],
        ),
        migrations.AddField(
            "release",
            "source",
            models.ForeignKey(
                "explorer.source", models.SET_NULL, null=True, related_name="releases"
            ),
        ),
        migrations.CreateModel(
            "Upload",
            [
                auto_id(),
                ("name", models.TextField()),
                ("size", models.BigIntegerField()),
                ("content", models.BinaryField()),
                ("job", models.ForeignKey("explorer.job", models.CASCADE, related_name="uploads")),
            ],
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                fields=("source", "name"), name="one_release_a_name"
            ),
        ),
    ]
