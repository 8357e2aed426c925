"""Reads a form's uploads with the folders in their names, which Django takes off."""

from io import BytesIO
from typing import IO, Any, cast

from django.conf import settings
from django.http.multipartparser import MultiPartParser, MultiPartParserError
from rest_framework import parsers
from rest_framework.exceptions import ParseError


class FolderParser(parsers.MultiPartParser):
    """Each upload gets a `relative_path`. It is a name and no more: no file is written by it."""

    def parse(
        self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None
    ) -> Any:
        request = parser_context["request"]
        meta = request.META | {"CONTENT_TYPE": media_type}
        encoding = parser_context.get("encoding", settings.DEFAULT_CHARSET)
        try:
            parser = _Numbering(meta, cast(BytesIO, stream), request.upload_handlers, encoding)
            parser.paths = []
            data, files = parser.parse()
        except MultiPartParserError as error:
            raise ParseError(f"Multipart form parse error - {error}") from None
        for _, uploads in files.lists():
            for upload in uploads:
                vars(upload)["relative_path"] = parser.paths[int(upload.name or 0)]
        return parsers.DataAndFiles(data, files)


class _Numbering(MultiPartParser):
    paths: list[str]

    def sanitize_file_name(self, file_name: str) -> str | None:
        steps = [each for each in file_name.replace("\\", "/").split("/") if each not in ("", "..")]
        if not steps:
            return None
        self.paths.append("/".join(steps))
        return str(len(self.paths) - 1)
