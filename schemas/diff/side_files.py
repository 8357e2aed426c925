"""Reads a side from files: their schemas, or else the CRDs of the Go or Python among them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from schemas.diff import codes
from schemas.diff.sides import Side, says_no_schema
from schemas.documents import decode
from schemas.findings import InputError
from schemas.generators.options import PreviewOptions
from schemas.loaders import InputFile
from schemas.loaders.archives import is_archive
from schemas.loaders.crd import CRD_KIND

MODEL_SUFFIXES = (".go", ".py")


def side_of_files(files: Sequence[InputFile], options: PreviewOptions) -> Side:
    """Reads files that came with no folder: uploads, pasted text, archives and standard input."""
    if any(file.name.endswith(MODEL_SUFFIXES) for file in files):
        return _of_models(_models_among(files), files, options)
    try:
        return Side.of_files(files)
    except InputError as refusal:
        if models := _models_among(files):
            return _of_models(models, files, options)
        if not says_no_schema(refusal, ("error",)):
            raise
        if not (archives := {file.name: file for file in files if is_archive(file.read())}):
            raise
        return models_instead(refusal, lambda: _of_models(archives, files, options))


def models_instead(refusal: InputError, read_models: Callable[[], Side]) -> Side:
    """Tries for models where no schema was found, and raises the error that says more."""
    # Where a schema could not be read, its models are not what was meant.
    if not says_no_schema(refusal, ("error",)):
        raise refusal
    try:
        return read_models()
    except InputError as second:
        is_absent = {each.code.name for each in second.findings} <= {"no-kinds", "file-unreadable"}
        raise refusal if is_absent else second from None


def _models_among(files: Sequence[InputFile]) -> dict[str, InputFile]:
    """The Go and Python files, under names that show their language. Pasted text has none."""
    from schemas.generators.paste_errors import language_of

    models = {}
    for file in files:
        with suppress(InputError):
            if file.name.endswith(MODEL_SUFFIXES):
                models[file.name] = file
            elif not is_archive(data := file.read()):
                text = decode(data, file.name)
                if f"\nkind: {CRD_KIND}" not in text and (language := language_of(text)):
                    models[file.name + (".go" if language == "go" else ".py")] = file
    return models


def _of_models(
    models: dict[str, InputFile], files: Sequence[InputFile], options: PreviewOptions
) -> Side:
    from schemas.generators.preview import PreviewRequest, generate
    from schemas.generators.unpacking import source_texts

    def label(name: str | None) -> str | None:
        return models[name].name if name in models else name

    own = {file.name for file in models.values()}
    others = [file for file in files if file.name not in own]
    texts = source_texts([*(replace(file, name=name) for name, file in models.items()), *others])
    try:
        side = Side.of_preview(generate(PreviewRequest(texts, None, options)))
    except InputError as refusal:
        raise InputError(*(replace(x, file=label(x.file)) for x in refusal.findings)) from None
    side = replace(side.relabelled(label), inputs=sorted(own))
    for file in others:
        if file.name.lower().endswith((".yaml", ".yml", ".json")):
            message = "This side has models too, so they were read, and not this file."
            side = side.noting(codes.SCHEMAS_NOT_READ.at(message, file=file.name))
    return side
