"""All that a catalog holds, as text to search."""

import zlib
from contextlib import suppress

from django.apps import apps


def as_text(rows):
    return " ".join(_unpacked(value) for row in rows for value in row)


def _unpacked(value):
    if isinstance(value, bytes | memoryview):
        with suppress(zlib.error):
            value = zlib.decompress(value)
        return bytes(value).decode(errors="replace")
    return str(value)


def everything_stored():
    models = apps.get_app_config("explorer").get_models()
    return as_text(row for model in models for row in model.objects.values_list())
