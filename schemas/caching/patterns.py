"""`lazy_pattern` is `re.compile` put off until the first use, as most runs never get that far."""

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    lazy_pattern = re.compile
else:

    class lazy_pattern:
        def __init__(self, pattern: str | bytes, flags: int = 0) -> None:
            self.pattern, self._flags = pattern, flags

        def __getattr__(self, name: str) -> object:
            method = getattr(re.compile(self.pattern, self._flags), name)
            setattr(self, name, method)
            return method
