"""OpenAPI documents in the protobuf form that the API server serves."""

import re
from collections.abc import Iterable
from functools import cache

from schemas import limits
from schemas.documents import Document, ParseBudget
from schemas.documents.scalars import resolve_1_2
from schemas.documents.yaml_reader import read_yaml
from schemas.findings import InputError
from schemas.json_types import JsonValue, mapping, sequence
from schemas.limits import check_size
from schemas.loaders.codes import PROTOBUF_UNREADABLE

# Field 1, the OpenAPI version, comes first.
_START = re.compile(rb"\n(?:\x03(2)\.0|[\x03\x05](3)\.\d)")
# A short value follows its length, which so counts as the mark that starts it.
_AS_MARKS = bytes.maketrans(bytes(range(32)), b"," * 32)


def is_protobuf(data: bytes) -> bool:
    """Whether the bytes start as an OpenAPI document in protobuf does."""
    return _START.match(data) is not None


def read_protobuf(data: bytes, file: str, budget: ParseBudget | None = None) -> Document:
    """The document as its JSON form has it. The format cannot tell a bound of 0 from none."""
    from google.protobuf.message import DecodeError, Message

    from schemas.loaders.protobuf_messages import WRAPPERS, document_class

    shared = budget or ParseBudget()

    def embedded_yaml(text: str) -> JsonValue:
        document = read_yaml(text, file, shared, resolve=resolve_1_2)
        return document.value if document else None

    # What an alias adds has to be counted each time.
    repeated_yaml = cache(embedded_yaml)

    def convert(value: object) -> JsonValue:
        if isinstance(value, bytes):
            raise DecodeError("a string is not UTF-8")
        if isinstance(value, float):
            return int(value) if value.is_integer() and abs(value) < 2**63 else value
        if isinstance(value, str | int):
            return value
        if not isinstance(value, Message):
            assert isinstance(value, Iterable)
            return [convert(item) for item in value]
        fields = {field.name: convert(item) for field, item in value.ListFields()}
        if value.DESCRIPTOR.name == "Yaml":
            text = str(fields.get("yaml", ""))
            return embedded_yaml(text) if "*" in text else repeated_yaml(text)
        if value.DESCRIPTOR.name in WRAPPERS:
            held = next(iter(fields.values()), None)
            return held[0] if isinstance(held, list) and len(held) == 1 else held
        if "ref" in fields:
            fields["$ref"] = fields.pop("ref")
        if fields.get("default", "") is None:
            del fields["default"]  # v3 can hold only scalar defaults, and leaves others empty.
        entries = map(mapping, sequence(fields.pop("entries", None)))
        return fields | {str(entry.get("name", "")): entry.get("value") for entry in entries}

    check_size(file, len(data), limits.PROTOBUF_BYTES)
    shared.admit(data.translate(_AS_MARKS).decode("latin-1"), file)
    try:
        if not (start := _START.match(data)):
            raise DecodeError("it does not start with an OpenAPI version")
        return Document(convert(document_class(int(start[1] or start[2])).FromString(data)), file)
    except DecodeError as error:
        message = f"Not an OpenAPI document in protobuf: {error}."
        raise InputError(PROTOBUF_UNREADABLE.at(message, file=file)) from None
