from collections.abc import Iterable
from typing import Any

import yaml

from schemas.documents import scalars


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def _represent_text(dumper: Any, text: str) -> Any:
    # PyYAML quotes what it would misread itself; this adds what kubectl would misread.
    style = '"' if scalars.resolve(text) is not text else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)


def write_yaml(value: Any) -> str:
    """YAML that kubectl and PyYAML both read back as `value`. Keys keep their order."""
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=-1)


def write_yaml_documents(values: Iterable[Any]) -> str:
    return "".join(f"---\n{write_yaml(value)}" for value in values)
