"""A side from files that came with no folder: uploads, pasted text and standard input."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from schemas.diff import codes
from schemas.diff.sides import Side, is_only_empty
from schemas.documents import decode
from schemas.findings import InputError
from schemas.loaders import InputFile
from schemas.loaders.archives import is_archive
from schemas.loaders.crd import CRD_KIND

MODELS = (".go", ".py")


def side_of(files: Sequence[InputFile], **previewing: Any) -> Side:
    """Models where there are any, and else schemas. `previewing` are a preview's options."""
    if any(file.name.endswith(MODELS) for file in files):
        return _of_models(_models_among(files), files, previewing)
    try:
        return Side.of_files(files)
    except InputError as refusal:
        if models := _models_among(files):
            return _of_models(models, files, previewing)
        if is_only_empty(refusal, ("error",)):
            with suppress(InputError):
                archives = {file.name: file for file in files if is_archive(file.read())}
                return _of_models(archives, files, previewing)
        raise


def _models_among(files: Sequence[InputFile]) -> dict[str, InputFile]:
    """By a name that tells their language, which that of pasted text does not."""
    from schemas.generators.as_saved import language_of

    models = {}
    for file in files:
        with suppress(InputError):
            if file.name.endswith(MODELS):
                models[file.name] = file
            elif not is_archive(data := file.read()):
                text = decode(data, file.name)
                if f"\nkind: {CRD_KIND}" not in text and (language := language_of(text)):
                    models[file.name + (".go" if language == "go" else ".py")] = file
    return models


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
    except InputError as refusal:
        raise InputError(*(replace(x, file=label(x.file)) for x in refusal.findings)) from None
    side = replace(side.relabelled(label), inputs=sorted(own))
    for file in others:
        if file.name.lower().endswith((".yaml", ".yml", ".json")):
            message = "This side has models too, so they were read, and not this file."
            side = side.noting(codes.SCHEMAS_NOT_READ.at(message, file=file.name))
    return side
