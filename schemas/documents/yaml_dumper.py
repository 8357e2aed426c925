"""Writes any value as YAML, by libyaml."""

import yaml

from schemas.documents import scalars
from schemas.documents.text import CONTROL


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: object) -> bool:
        return True


def _represent_text(dumper: _Dumper, text: str) -> yaml.ScalarNode:
    # PyYAML quotes what it would misread itself; this adds what kubectl would misread.
    is_quoted = scalars.resolve(text) is not text or CONTROL.search(text)
    style = '"' if is_quoted else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _represent_text)


def dumped(value: object) -> str:
    """YAML that kubectl and PyYAML both read back as `value`. Keys keep their order."""
    text = yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=-1)
    # libyaml lets bidirectional controls stand. They are all within double quotes.
    return text if text.isascii() else CONTROL.sub(lambda found: f"\\u{ord(found[0]):04X}", text)
