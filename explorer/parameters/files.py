"""A parameter that holds files."""

from collections.abc import Mapping

import orjson
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from explorer.catalog.uploads import StreamReader
from schemas.loaders import InputFile
from schemas.loaders.files import printable

_TEXTS = serializers.DictField(child=serializers.CharField(allow_blank=True, trim_whitespace=False))


@extend_schema_field(
    {
        "anyOf": [
            {"type": "array", "items": {"type": "string", "format": "binary"}},
            {"type": "string"},
            {"type": "object", "additionalProperties": {}},
        ]
    }
)
class Files(serializers.Field[list[InputFile], object, object, None]):
    """Uploads, a map of file names to their text, the text of one file, or a Kubernetes object."""

    repeats = True

    def get_value(self, dictionary: Mapping[str, object]) -> object:
        if isinstance(dictionary, QueryDict):
            return dictionary.getlist(str(self.field_name))
        return super().get_value(dictionary)

    def to_internal_value(self, data: object) -> list[InputFile]:
        if isinstance(data, dict) and not {"apiVersion", "kind"} <= data.keys():
            texts = _TEXTS.run_validation(data)
            return [InputFile.of(name, text.encode()) for name, text in texts.items()]
        # A browser sends empty text for a file input in which nothing was chosen.
        given = [each for each in (data if isinstance(data, list) else [data]) if each != ""]
        name = str(self.field_name)
        return [
            _file(each, f"{name}[{index}]" if given[1:] else name)
            for index, each in enumerate(given)
        ]


def _file(given: object, name: str) -> InputFile:
    if isinstance(given, UploadedFile):
        name, size = printable(getattr(given, "relative_path", given.name) or name), given.size or 0
        return InputFile(name, size, StreamReader(name, size, given))
    if isinstance(given, str | dict):
        return InputFile.of(name, (given if isinstance(given, str) else json_text(given)).encode())
    raise serializers.ValidationError("Give text, an object, or a map of file names to their text.")


def json_text(value: object) -> str:
    """A parameter's value as the text of a file."""
    try:
        return orjson.dumps(value, option=orjson.OPT_INDENT_2).decode()
    except orjson.JSONEncodeError:
        raise serializers.ValidationError("The object nests too deeply.") from None
