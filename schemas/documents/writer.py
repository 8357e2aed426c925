"""Writes values as YAML that kubectl reads back unchanged."""

from collections.abc import Iterable, Iterator

from schemas.caching.patterns import lazy_pattern
from schemas.documents import scalars
from schemas.documents.block_yaml import Unusual

# Short text that is written bare or else in double quotes: words, and amounts such as 30s.
_SIMPLE = lazy_pattern(
    r"(?a)(?=.{0,100}\Z)"
    r"(?:[A-Za-z/_][-\w./=,]*+(?:[: ][\w/][-\w./=,]*+)*|(?:[1-9]\d{0,9}+|0)[ikmshKMG]*+|)"
)


def write_yaml(value: object) -> str:
    """YAML that kubectl and PyYAML both read back as `value`. Keys keep their order."""
    try:
        return "".join(_lines(value, "", ""))
    except Unusual:
        # PyYAML writes the same, but is slow, and slow to import.
        from schemas.documents.yaml_dumper import dumped

        return dumped(value)


def _lines(value: object, first: str, indent: str) -> Iterator[str]:
    """Those of a mapping or a list. The first starts with `first`, and the others with `indent`."""
    if type(value) is dict and value:
        for key, child in value.items():
            if not (key and type(key) is str):
                raise Unusual
            if type(child) in (dict, list) and child:
                yield f"{first}{_scalar(key)}:\n"
                below = f"{indent}  " if type(child) is dict else indent
                yield from _lines(child, below, below)
            else:
                yield f"{first}{_scalar(key)}: {_scalar(child)}\n"
            first = indent
    elif type(value) is list and value:
        for item in value:
            if type(item) in (dict, list) and item:
                yield from _lines(item, f"{first}- ", f"{indent}  ")
            else:
                yield f"{first}- {_scalar(item)}\n"
            first = indent
    else:
        raise Unusual


def _scalar(value: object) -> str:
    if type(value) is str and _SIMPLE.fullmatch(value):
        return value if scalars.resolve(value) is value else f'"{value}"'
    if value is None or type(value) in (int, bool, dict, list):
        return "null" if value is None else str(value).lower()
    raise Unusual


def write_yaml_documents(values: Iterable[object]) -> str:
    """Several values as one YAML stream."""
    return "".join(f"---\n{write_yaml(value)}" for value in values)
