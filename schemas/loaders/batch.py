"""Many files as one source: archives opened, bad files reported, and the last definition kept."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

import orjson

from schemas.caching import FEWEST_BYTES
from schemas.documents import ParseBudget
from schemas.findings import Finding, InputError
from schemas.json_types import JsonValue, mapping, value_at
from schemas.loaders import codes
from schemas.loaders.archives import Unpacker, is_archive
from schemas.loaders.detect import load_file
from schemas.loaders.files import InputFile, Loaded, honouring_helmignore
from schemas.model import Kind, api_version
from schemas.words import first_few

# Called with the share of the work that is done, from 0 to 1, and the file being read.
Progress = Callable[[float, str], None]

_NAMES_SHOWN = 8


class LoadedFile(NamedTuple):
    """A file that defines kinds, with its bytes."""

    name: str
    data: bytes
    # Those of its kinds that no later file defines.
    kinds: list[Kind]


class _Definition(NamedTuple):
    file: str
    line: int | None
    # Equal for two that define the kind in the same way.
    content: object


class Batch:
    """Yields each file that defines kinds, and gathers the findings of all.

    Files are read last first, so the first definition met is the one that wins, and a caller can
    store each file's kinds and forget them.
    """

    def __init__(
        self,
        files: Iterable[InputFile],
        progress: Progress | None = None,
        expands: bool = True,
        ready: Mapping[InputFile, Loaded] | None = None,
    ) -> None:
        self._files = honouring_helmignore(files)
        # The files among them that were loaded beforehand.
        self._ready = ready or {}
        self._progress = progress or (lambda share, name: None)
        self._done = 0.0
        self._unpacker, self._budget = Unpacker(), ParseBudget(expands)
        self._findings: list[Finding] = []
        self._winners: dict[tuple[str, str, str], _Definition] = {}
        self._crds: dict[tuple[str, str], _Definition] = {}

    @property
    def findings(self) -> list[Finding]:
        return sorted(self._findings, key=lambda each: (_order(each.file or ""), each.line or 0))

    def __iter__(self) -> Iterator[LoadedFile]:
        yield from self._read(self._files, share=1.0, depth=0)
        if not self._winners:
            message = "Found no CRD, OpenAPI document or JSON Schema that could be read."
            raise InputError(*self.findings, codes.NOTHING_FOUND.at(message))

    def _read(self, files: list[InputFile], share: float, depth: int) -> Iterator[LoadedFile]:
        total = sum(file.size + 1 for file in files)
        for file in sorted(files, key=lambda file: _order(file.name))[::-1]:
            part, before = share * (file.size + 1) / total, self._done
            self._progress(before, file.name)
            try:
                data = file.read()
                if not is_archive(data):
                    loaded = self._ready.get(file) or load_file(file.name, data, self._budget)
                    self._findings += loaded.findings
                    if loaded.kinds:
                        yield LoadedFile(
                            file.name, data, self._winning(loaded.kinds, data, file in self._ready)
                        )
                else:
                    members = self._unpacker.unpack(file.name, data, depth)
                    # Its members are in memory now, and the archive need not be too.
                    del data
                    yield from self._read(members, part, depth + 1)
            except InputError as refusal:
                self._findings += refusal.findings
            self._done = before + part

    def _winning(self, kinds: list[Kind], data: bytes, is_held: bool) -> list[Kind]:
        winning = []
        losers = defaultdict(list)
        contents: dict[int, object] = {}
        for kind in reversed(kinds):
            own = _Definition(kind.file, kind.line, _content(kind, data, contents, is_held))
            winner = self._winners.setdefault(kind.key, own)
            if winner is own:
                winning.append(kind)
                if kind.format != "crd":
                    continue
                # A stale copy of a CRD may share no version with the one that replaced it.
                winner = self._crds.setdefault((kind.group, kind.name), own)
                if winner.content == own.content:
                    continue
            # Each group's v3 document repeats the types that groups share, which is no conflict.
            if not (_is_component(kind) and (kind.auxiliary or winner.content == own.content)):
                losers[own, winner].append(kind)
        used = set(winning)
        self._findings += (_duplicate_finding(*pair, lost, used) for pair, lost in losers.items())
        return winning


def _is_component(kind: Kind) -> bool:
    return kind.pointer[:1] == ("components",)


class _Spec:
    """Equal for CRDs that define the same. Only one that has a rival is ever compared."""

    def __init__(self, crd: JsonValue, is_held: bool) -> None:
        self._crd, self._hash = crd, 0
        if not is_held:
            # The caller may forget the CRD, so this must not keep it.
            hash(self)

    def __hash__(self) -> int:
        if self._crd is not None:
            spec = mapping(value_at(self._crd, ("spec",))) | {"conversion": None}
            self._crd, self._hash = None, hash(orjson.dumps(spec, option=orjson.OPT_SORT_KEYS))
        return self._hash

    def __eq__(self, other: object) -> bool:
        return other is self or (isinstance(other, _Spec) and hash(self) == hash(other))


def _content(kind: Kind, data: bytes, known: dict[int, object], is_held: bool) -> object:
    """A hash of what defines the kind. Copies of a CRD often differ in labels and webhook alone."""
    if _is_component(kind):
        return kind.pointer, hash(str(value_at(kind.document, kind.pointer)))
    if kind.format != "crd":
        return hash(data)
    if id(kind.document) not in known:
        known[id(kind.document)] = _Spec(kind.document, is_held)
    return known[id(kind.document)]


def _duplicate_finding(
    loser: _Definition, winner: _Definition, kinds: list[Kind], used: set[Kind]
) -> Finding:
    place = f"{winner.file}:{winner.line}" if winner.line else winner.file
    both = f"Both {loser.file} and {place} define"
    lost = sorted(kind.key for kind in kinds if kind not in used)
    names = (f"{kind} {api_version(group, version)}".strip() for group, version, kind in lost)
    listed = first_few(names, _NAMES_SHOWN)
    if loser.content == winner.content:
        code, message = codes.KIND_REPEATED, f"{both} {listed}, alike."
    elif lost:
        code, message = codes.DUPLICATE_KIND, f"{both} {listed}. The latter wins."
    else:
        code, message = codes.DUPLICATE_KIND, f"{both} {kinds[0].name}, with other versions."
    return code.at(message, file=loser.file, line=loser.line)


def _order(name: str) -> list[str]:
    return name.split("/")


def load(
    files: Iterable[InputFile], expands: bool = True, wanted: Collection[str] | None = None
) -> Loaded:
    """Every kind in some files, in memory and in order. Raises `InputError` if there is none.

    Files whose references expand to too many fields are refused. A caller that follows no
    reference passes `expands=False`, and so can still answer for them. Given the names of
    the `wanted` kinds, a large file of other kinds' CRDs is not parsed.
    """
    files, notes = honouring_helmignore(files), []
    ready: dict[InputFile, Loaded] = {}
    yaml = [each for each in files if each.size and each.name.endswith((".yaml", ".yml"))]
    if large := [each for each in yaml if each.size >= FEWEST_BYTES]:
        from schemas.loaders.crd_files import load_ahead

        ready, unwanted = load_ahead(large, wanted, (x for x in yaml if x.size < FEWEST_BYTES))
        files = [each for each in files if each not in unwanted]
        if unwanted:
            names = first_few(each.name for each in unwanted)
            notes = [codes.SKIPPED.at(f"Not parsed, as no object is of their kinds: {names}.")]
    batch = Batch(files, expands=expands, ready=ready)
    try:
        kinds = [kind for file in batch for kind in file.kinds]
    except InputError:
        if not notes:
            raise
        kinds = []
    return Loaded(sorted(kinds, key=lambda kind: kind.sort_key), batch.findings + notes)
