"""Replaces the index's rows by its parts, which a release gets when it is first searched."""

from django.db import migrations, models

from explorer.migrations import auto_id


class Migration(migrations.Migration):
    dependencies = [("explorer", "0002_jobs")]

    operations = [
        migrations.DeleteModel(name="Marker"),
        migrations.DeleteModel(name="Field"),
        migrations.DeleteModel(name="Description"),
        migrations.CreateModel(
            "IndexPart",
            [
                auto_id(),
                ("version", models.IntegerField()),
                ("content", models.BinaryField()),
                (
                    "release",
                    models.ForeignKey(
                        "explorer.release", models.CASCADE, related_name="index_parts"
                    ),
                ),
            ],
        ),
    ]
