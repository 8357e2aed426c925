"""Writes replies with orjson, which is many times faster than the standard encoder."""

import orjson
from rest_framework import renderers


class JSONRenderer(renderers.JSONRenderer):
    def render(
        self, data: object, accepted_media_type: object = None, renderer_context: object = None
    ) -> bytes:
        return orjson.dumps(data)
