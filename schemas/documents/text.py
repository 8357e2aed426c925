import json

from schemas.documents.codes import BAD_ENCODING
from schemas.findings import Unusable


def decode(data: bytes, file: str) -> str:
    """Text from UTF-8 or UTF-16 bytes, without the byte order mark."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        message = f"Byte 0x{error.object[error.start]:02x} is not {error.encoding.upper()} text."
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unusable(BAD_ENCODING.at(message, file=file, line=line)) from None
