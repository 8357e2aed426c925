"""A project's Go beside its types, where a controller may repeat the schema's defaults."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from schemas.loaders import InputFile

# Such as `.Network.Mtu == 0`. The holder's name tells apart the many fields named Enabled.
_TEST = re.compile(rb'\.([A-Z]\w*\.[A-Z]\w*)(?: [!=]= (?:nil\b|0\b|"")| > 0\b)')
_WITH_DEFAULT = re.compile(r"\+(?:kubebuilder:)?default:?=.*\n(?:[ \t]*//.*\n)*+[ \t]*(\w+)")


class Program:
    """It is searched only if a finding depends on it, and is never parsed."""

    def __init__(self, files: Sequence[InputFile] = ()) -> None:
        self._files = files

    def tests_for_unset(self, selector: str) -> bool:
        """`selector` is a field's Go name after that of its holder, as `Network.Mtu`."""
        return selector in self._tests

    def files_on_defaults(self, models: Iterable[str]) -> Iterator[InputFile]:
        """Enough of the files to give the same answers on the defaults of these Go texts."""
        names = {name for text in models for name in _WITH_DEFAULT.findall(text)}
        tests = self._tests if names else {}
        return (file for each, file in tests.items() if each.partition(".")[2] in names)

    @cached_property
    def _tests(self) -> dict[str, InputFile]:
        return {each.decode(): file for file in self._files for each in _TEST.findall(file.read())}
