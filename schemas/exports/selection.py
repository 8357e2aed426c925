"""Which kinds an export covers, and the files that it makes of them."""

from collections.abc import Iterable

import orjson

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED, NOT_FOUND
from schemas.documents import inert_json
from schemas.exports.json_schema import file_name, json_schema
from schemas.exports.sample import sample_yaml
from schemas.findings import InputError, NotFound
from schemas.index.query import FieldQuery
from schemas.loaders import default_kinds
from schemas.model import Kind
from schemas.spelling import did_you_mean


def chosen_kinds(kinds: Iterable[Kind], name: str = "", api_version: str = "") -> list[Kind]:
    """A named kind that `kinds` lacks is taken from Kubernetes' default release."""
    kinds, query = list(kinds), FieldQuery(kind=name, api_version=api_version)
    chosen = [kind for kind in kinds if query.matches_kind(kind) and (name or not kind.auxiliary)]
    if name and not chosen:
        chosen = list(filter(query.matches_kind, default_kinds()))
    if not chosen:
        wanted = " in ".join(filter(None, (name, api_version))) or "kind"
        nearest = did_you_mean(name, (kind.name for kind in kinds if kind.name != name))
        raise NotFound(NOT_FOUND.at(f"There is no {wanted} to export.{nearest}"))
    return chosen


def preferred_versions(kinds: list[Kind]) -> list[Kind]:
    """The first of each kind's versions. `kinds` are in kubectl's order."""
    return list({(kind.group, kind.name): kind for kind in kinds[::-1]}.values())[::-1]


def samples(kinds: list[Kind], everything: bool) -> str:
    texts, size = [], 0
    for kind in preferred_versions(kinds):
        texts.append(sample_yaml(kind, everything))
        if (size := size + len(texts[-1])) > limits.FILE_BYTES:
            message = f"The samples take more than {limits.FILE_BYTES // limits.MIB} MiB."
            raise InputError(LIMIT_EXCEEDED.at(message))
    return "---\n".join(texts)


def json_schema_bytes(kind: Kind) -> bytes:
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return inert_json(orjson.dumps(json_schema(kind), option=layout))


def json_schema_files(kinds: list[Kind]) -> dict[str, Kind]:
    return {file_name(kind): kind for kind in kinds[::-1]}
