import zlib
from base64 import urlsafe_b64encode

import orjson


def share_fragment(state):
    """As static/editor/share.js writes it."""
    return f"#1:{urlsafe_b64encode(zlib.compress(orjson.dumps(state))).decode().rstrip('=')}"
