"""The tables for failed sign-ins and the shared secret key."""

from django.db import migrations, models

from explorer.migrations import auto_id


class Migration(migrations.Migration):
    initial = True

    operations = [
        migrations.CreateModel(
            "Attempt",
            [
                auto_id(),
                ("client", models.CharField(db_index=True, max_length=64)),
                ("name", models.CharField(max_length=64)),
                ("at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel("SecretKey", [auto_id(), ("value", models.TextField())]),
    ]
