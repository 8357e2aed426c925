"""A side from files that came with no folder: uploads, pasted text and standard input."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from schemas.diff import codes
from schemas.diff.sides import Side, is_only_empty
from schemas.findings import Unusable
from schemas.loaders import InputFile
from schemas.loaders.archives import is_archive

MODELS = (".go", ".py")

# Pasted text has no name that tells its language. No YAML has such a line at its margin.
_SIGNS = {
    ".go": re.compile(rb"^(package \w+\s*(//.*)?$|type \w+ struct\b)", re.MULTILINE),
    ".py": re.compile(rb"^class \w+ ?[(:\[]", re.MULTILINE),
}
_SCHEMA = re.compile(rb"^kind: ", re.MULTILINE)


def side_of(files: Sequence[InputFile], **previewing: Any) -> Side:
    """Models where there are any, and else schemas. `previewing` are a preview's options."""
    names = {name: file for file in files if (name := _name_as_model(file))}
    if names:
        return _of_models(names, files, previewing)
    try:
        return Side.of_files(files)
    except Unusable as refusal:
        if is_only_empty(refusal, ("error",)):
            with suppress(Unusable):
                archives = {file.name: file for file in files if is_archive(file.read())}
                return _of_models(archives, files, previewing)
        raise


def _name_as_model(file: InputFile) -> str | None:
    if file.name.endswith(MODELS):
        return file.name
    with suppress(Unusable):
        if not is_archive(data := file.read()) and not _SCHEMA.search(data):
            return next((file.name + x for x, sign in _SIGNS.items() if sign.search(data)), None)
    return None


def _of_models(
    models: dict[str, InputFile], files: Sequence[InputFile], previewing: dict[str, Any]
) -> Side:
    from schemas.generators.preview import PreviewOptions, preview
    from schemas.generators.unpacking import source_texts

    def label(name: str | None) -> str | None:
        return models[name].name if name in models else name

    own = {file.name for file in models.values()}
    others = [file for file in files if file.name not in own]
    texts = source_texts([*(replace(file, name=name) for name, file in models.items()), *others])
    try:
        side = Side.of_preview(preview(texts, None, PreviewOptions(**previewing)))
    except Unusable as refusal:
        raise Unusable(*(replace(x, file=label(x.file)) for x in refusal.findings)) from None
    side = replace(side.relabelled(label), inputs=sorted(own))
    for file in others:
        if file.name.lower().endswith((".yaml", ".yml", ".json")):
            message = "This side has models too, so they were read, and not this file."
            side = side.noting(codes.SCHEMAS_NOT_READ.at(message, file=file.name))
    return side
