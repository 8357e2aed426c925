"""Adds what the queue of imports needs: heartbeats, URLs and uploads in parts."""

from django.db import migrations, models
from django.utils import timezone

STATES = [
    (name, name.title())
    for name in ("uploading", "queued", "running", "done", "failed", "cancelled")
]


class Migration(migrations.Migration):
    dependencies = [("explorer", "0001_initial")]

    operations = [
        migrations.AddField("job", "created_at", models.DateTimeField(default=timezone.now)),
        migrations.AddField("job", "dismissed", models.BooleanField(default=False)),
        migrations.AddField("job", "name_is_guess", models.BooleanField(default=False)),
        migrations.AddField("job", "url", models.TextField(blank=True, default="")),
        migrations.AddField("release", "expires_at", models.DateTimeField(null=True)),
        migrations.AddField("upload", "part", models.IntegerField(default=0)),
        migrations.AlterField(
            "job", "state", models.CharField(choices=STATES, default="queued", max_length=10)
        ),
    ]
