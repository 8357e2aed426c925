"""The tables for login, beside Django's users and sessions. Needs login switched on."""

from django.conf import settings
from django.db import models
from django.utils import timezone


class SecretKey(models.Model):
    """One row. Each machine generates a key, and all of them sign with the first one's."""

    value = models.TextField()


class Attempt(models.Model):
    """A try at a password that failed, or is still being checked."""

    client = models.CharField(max_length=64, db_index=True)
    # A digest, because people type their password into the wrong field.
    name = models.CharField(max_length=64)
    at = models.DateTimeField(auto_now_add=True)


class Token(models.Model):
    """A user's API token, by its SHA-256."""

    digest = models.CharField(max_length=64, primary_key=True)
    # For its owner to know it by.
    ending = models.CharField(max_length=4)
    created = models.DateTimeField(default=timezone.now)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="token")


class RevokedToken(models.Model):
    """Kept so that no backup brings it back."""

    digest = models.CharField(max_length=64, primary_key=True)
