"""Uploaded or piped files, and the archives among them, as source text by name."""

from collections.abc import Iterable

from schemas.documents import decode
from schemas.loaders.archives import Unpacker, is_archive
from schemas.loaders.files import InputFile

_SOURCE_SUFFIXES = (".go", ".py", "go.mod", "go.work", "modules.txt")
_NEVER_READ = ("_test.go",)


def source_texts(files: Iterable[InputFile]) -> dict[str, str]:
    unpacker, texts = Unpacker(_SOURCE_SUFFIXES), {}
    for file in files:
        data = file.read()
        if not is_archive(data):
            texts[file.name] = decode(data, file.name)
            continue
        for member in unpacker.unpack(file.name, data):
            if not member.name.endswith(_NEVER_READ) and "/testdata/" not in member.name:
                texts[member.name] = decode(member.read(), member.name)
    return texts
