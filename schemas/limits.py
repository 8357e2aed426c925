"""Bounds on input, set well above real use. docs/limits.md lists them."""

from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import InputError

MIB = 1024 * 1024

FILE_BYTES = 256 * MIB
GO_FILE_BYTES = 16 * MIB
PYTHON_FILE_BYTES = 2 * MIB
SOURCE_BYTES = 256 * MIB
PROTOBUF_BYTES = 64 * MIB
UNPACKED_BYTES = 1024 * MIB
ARCHIVE_MEMBERS = 100_000
ARCHIVE_DEPTH = 3
NESTING = 200
MARKS_PER_FILE = 10_000_000
MARKS_PER_INPUT = 50_000_000
ALIASED_VALUES = 1_000_000
ALIASED_VALUES_PER_INPUT = 3_000_000
ALIASED_CHARACTERS = 128 * MIB
TEMPLATE_ACTIONS = 10_000
PATH_CHARACTERS = 5_000
FIELDS_PER_IMPORT = 10_000_000
FIELDS_PER_KIND = 100_000
# An ordinary OpenAPI document can link every schema to every other, and each is browsable anyway.
FIELDS_PER_NAMED_SCHEMA = 2_000
UPLOAD_FILES = 10_000
UPLOAD_BYTES = 512 * MIB
APPLY_STEPS = 50


def check_size(name: str, size: int, limit: int | None = None) -> None:
    """Raises `InputError` for a file that is larger than its limit."""
    limit = limit or FILE_BYTES
    if size > limit:
        message = f"The file is larger than {limit // MIB} MiB."
        raise InputError(LIMIT_EXCEEDED.at(message, file=name))
