"""The first release's tables."""

import uuid

from django.db import migrations, models

from explorer.migrations import auto_id

STATES = [(name, name.title()) for name in ("queued", "running", "done", "failed")]


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Description",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("text", models.TextField()),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("digest", models.CharField(max_length=64)),
                ("content", models.BinaryField()),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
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
            name="Release",
            fields=[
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
            name="Seeded", fields=[auto_id(), ("at", models.DateTimeField(auto_now_add=True))]
        ),
        migrations.CreateModel(
            name="Source",
            fields=[auto_id(), ("name", models.CharField(max_length=100, unique=True))],
        ),
        migrations.CreateModel(
            name="Kind",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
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
                (
                    "document",
                    models.ForeignKey(
                        "explorer.document", models.DO_NOTHING, db_constraint=False, db_index=False
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        "explorer.release",
                        models.DO_NOTHING,
                        db_constraint=False,
                        related_name="kinds",
                    ),
                ),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="Field",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("path", models.TextField()),
                ("name", models.TextField()),
                ("depth", models.IntegerField()),
                ("type", models.TextField()),
                ("type_label", models.TextField()),
                ("required", models.BooleanField()),
                ("recursive", models.BooleanField()),
                ("markers", models.TextField()),
                ("implied", models.TextField()),
                (
                    "description",
                    models.ForeignKey(
                        "explorer.description",
                        models.DO_NOTHING,
                        db_constraint=False,
                        db_index=False,
                    ),
                ),
                (
                    "kind",
                    models.ForeignKey(
                        "explorer.kind",
                        models.DO_NOTHING,
                        db_constraint=False,
                        related_name="fields",
                    ),
                ),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="Marker",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("implied", models.BooleanField()),
                ("name", models.TextField()),
                ("value", models.TextField()),
                (
                    "field",
                    models.ForeignKey(
                        "explorer.field", models.DO_NOTHING, db_constraint=False, db_index=False
                    ),
                ),
            ],
            options={"abstract": False},
        ),
        migrations.CreateModel(
            name="Original",
            fields=[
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
            name="Upload",
            fields=[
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
