"""Uploaded or piped files, and the archives among them, as source text by name."""

import re
from collections.abc import Iterable

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.documents import decode
from schemas.findings import InputError
from schemas.generators.named_patches import SUFFIX
from schemas.loaders.archives import Unpacker, is_archive
from schemas.loaders.files import InputFile

_SOURCE_SUFFIXES = (".go", ".py", "go.mod", "go.work", "modules.txt", SUFFIX)
_NEVER_READ = re.compile(r"_test\.go$|/testdata/")
# macOS keeps a file's attributes beside it, in bytes, under its name with ._ before it.
_APPLE_DOUBLE = re.compile(r"(^|/)\._[^/]*$")


def source_texts(files: Iterable[InputFile]) -> dict[str, str]:
    """Returns the text of each source file by its name, unpacking any archives."""
    unpacker, texts = Unpacker(_SOURCE_SUFFIXES), dict[str, str]()
    size = 0
    for file in files:
        sources = [InputFile.of(file.name, data := file.read())]
        if is_archive(data):
            members = unpacker.unpack(file.name, data)
            sources = [member for member in members if not _NEVER_READ.search(member.name)]
        size += sum(source.size for source in sources)
        if size > limits.SOURCE_BYTES:
            message = f"The source files hold more than {limits.SOURCE_BYTES // limits.MIB} MiB."
            raise InputError(LIMIT_EXCEEDED.at(message, file=file.name))
        for source in sources:
            if not _APPLE_DOUBLE.search(source.name):
                texts[source.name] = decode(source.read(), source.name)
    return texts
