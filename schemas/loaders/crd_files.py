"""Large YAML files of CRDs: passed over if no object needs them, else cached and read at once."""

import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, fields

import orjson

from schemas import limits
from schemas.caching import FEWEST_BYTES, lent_cache
from schemas.documents import ParseBudget
from schemas.documents.many import SECONDS_A_CHARACTER
from schemas.findings import InputError
from schemas.loaders.detect import load_file
from schemas.loaders.files import InputFile, Loaded
from schemas.model import Kind
from schemas.parallel import spread

_NO_CONTENT = re.compile(rb"(?:---)?(?:\s++|#.*+)*")
_CRD_LINE = re.compile(rb"(?m)^kind: CustomResourceDefinition\r?$")
_KIND_NAME = re.compile(rb"\n  names:\r?\n(?:    .*+\n)*?    kind: (\w++)\r?\n")
_NAMES = b"\n  names:"
_KEPT = [each.name for each in fields(Kind) if each.name not in ("document", "file")]


@dataclass
class _Cached(Loaded):
    """Leaves a worker as it was cached, which is quicker to read. A later change would be lost."""

    name: str = ""
    written: bytes = b""

    def __reduce__(self) -> tuple[Callable[[str, bytes], Loaded], tuple[str, bytes]]:
        return _from_json, (self.name, self.written)


def load_ahead(
    files: list[InputFile], wanted: Collection[str] | None, small: Iterable[InputFile] = ()
) -> tuple[dict[InputFile, Loaded], dict[InputFile, None]]:
    """Those that could be loaded by themselves, and those that define no `wanted` kind.

    Where there is parsing to share out, the `small` files are a part of it.
    """
    ready: dict[InputFile, Loaded] = {}
    unwanted: dict[InputFile, None] = {}
    missing: list[tuple[InputFile, bytes]] = []
    lowered = {name.lower() for name in wanted or ()}
    # Past this size, the files may be more than one input may hold, which a `Batch` tells.
    room = limits.MARKS_PER_INPUT
    for file in files:
        with suppress(InputError):
            data = file.read()
            if not _KIND_NAME.search(data):
                continue
            if wanted is not None and _defines_only_others(data, lowered):
                unwanted[file] = None
            elif (room := room - len(data)) < 0:
                continue
            elif loaded := _from_cache(file.name, data):
                ready[file] = loaded
            else:
                missing.append((file, data))
    for file in small if missing else ():
        with suppress(InputError):
            if _KIND_NAME.search(data := file.read()) and (room := room - len(data)) >= 0:
                missing.append((file, data))
    # The largest first, so that the workers end together.
    missing.sort(key=lambda each: -len(each[1]))
    budget = ParseBudget()
    results = spread(
        lambda each: _load(each[0].name, each[1], budget),
        missing,
        lambda each: len(each[1]) * SECONDS_A_CHARACTER,
    )
    ready |= {file: loaded for (file, _), loaded in zip(missing, results, strict=True) if loaded}
    return ready, unwanted


def _defines_only_others(data: bytes, wanted: set[str]) -> bool:
    """Whether each document is a CRD, laid out as generators do, of a kind that is not wanted."""
    # The first CRD mostly settles it, with no search of the rest.
    if any(found[1].decode().lower() in wanted for found in _KIND_NAME.finditer(data)):
        return False
    return all(
        _NO_CONTENT.fullmatch(chunk)
        or (_CRD_LINE.search(chunk) and _KIND_NAME.search(chunk) and chunk.count(_NAMES) == 1)
        for chunk in data.split(b"\n---")
    )


def _load(name: str, data: bytes, budget: ParseBudget) -> Loaded | None:
    """None for a file with aliases or references, whose limits hold for all the files together."""
    before = budget.aliased_values, budget.fields
    try:
        loaded = load_file(name, data, budget)
    except InputError:
        return None
    if (budget.aliased_values, budget.fields) != before:
        return None
    cache = lent_cache() if len(data) >= FEWEST_BYTES else None
    if cache and not loaded.findings and all(kind.format == "crd" for kind in loaded.kinds):
        crds: dict[int, tuple[object, list[dict[str, object]]]] = {}
        for kind in loaded.kinds:
            versions = crds.setdefault(id(kind.document), (kind.document, []))[1]
            versions.append({each: getattr(kind, each) for each in _KEPT})
        with suppress(orjson.JSONEncodeError):
            cache.put(_purpose(name), data, written := orjson.dumps(list(crds.values())))
            return _Cached(loaded.kinds, [], name, written)
    return loaded


def _from_cache(name: str, data: bytes) -> Loaded | None:
    cache = lent_cache()
    written = cache and cache.get(_purpose(name), data)
    return _from_json(name, written) if written else None


def _from_json(name: str, written: bytes) -> Loaded:
    loaded = Loaded()
    for crd, versions in orjson.loads(written):
        for version in versions:
            version |= {key: tuple(value) for key, value in version.items() if type(value) is list}
            loaded.kinds.append(Kind(document=crd, file=name, **version))
    return loaded


def _purpose(name: str) -> str:
    """In a chart's templates, the same text is read otherwise."""
    return "kinds of a template" if "/templates/" in f"/{name}" else "kinds"
