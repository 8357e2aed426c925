from functools import partial
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from schemas.loaders import InputFile
from schemas.loaders.files import check_size, printable

_TEXTS = serializers.DictField(child=serializers.CharField(allow_blank=True, trim_whitespace=False))


@extend_schema_field(
    {
        "oneOf": [
            {"type": "array", "items": {"type": "string", "format": "binary"}},
            {"type": "object", "additionalProperties": {"type": "string"}},
        ]
    }
)
class Files(serializers.Field[Any, Any, Any, Any]):
    """Uploads in a form, or in JSON a map of file names to their text."""

    def get_value(self, dictionary: Any) -> Any:
        if isinstance(dictionary, QueryDict):
            # A browser sends an empty text part for a file input in which nothing was chosen.
            return [each for each in dictionary.getlist("files") if each != ""]
        return super().get_value(dictionary)

    def to_internal_value(self, data: Any) -> list[InputFile]:
        if isinstance(data, list) and all(isinstance(each, UploadedFile) for each in data):
            return [
                InputFile(printable(each.name), each.size, partial(_read, each)) for each in data
            ]
        texts = _TEXTS.run_validation(data)
        return [InputFile.of(name, text.encode()) for name, text in texts.items()]


def _read(upload: "UploadedFile[bytes]") -> bytes:
    check_size(printable(upload.name or ""), upload.size or 0)
    return bytes(upload.read())
