"""Decodes a file's bytes, and spells out the control characters in text."""

import json

from schemas.caching.patterns import lazy_pattern
from schemas.documents.codes import BAD_ENCODING
from schemas.findings import InputError

# What would drive a terminal, or make text read otherwise than it is written.
CONTROL = lazy_pattern(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)


def spelt_out(text: str) -> str:
    """Users' text with its control characters as escapes. Tabs and line feeds stay."""
    return CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def inert_json(written: bytes) -> bytes:
    """The same JSON, with escapes for the control characters that JSON lets stand."""
    if written.isascii() and b"\x7f" not in written:
        return written
    return CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", written.decode()).encode()


def decode(data: bytes, file: str) -> str:
    """Text from UTF-8 or UTF-16 bytes, without the byte order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        message = f"Byte 0x{error.object[error.start]:02x} is not {error.encoding.upper()} text."
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(BAD_ENCODING.at(message, file=file, line=line)) from None


def encoded_like(original: bytes, text: str) -> bytes:
    """The text in the encoding of a file, with its byte order mark if it has one."""
    encoding = json.detect_encoding(original)
    if encoding in ("utf-16", "utf-32"):
        order = "le" if original.startswith(b"\xff") else "be"
        return f"\ufeff{text}".encode(f"{encoding}-{order}")
    return text.encode(encoding)


def as_utf8(data: bytes) -> bytes:
    """A file's bytes in a form that can be searched, whichever encoding `decode` would find."""
    encoding = json.detect_encoding(data)
    return data if encoding == "utf-8" else data.decode(encoding, "replace").encode()
