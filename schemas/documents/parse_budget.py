"""Counts the values in all the files of one input, so that the limits hold across files."""

from schemas import limits
from schemas.codes import LIMIT_EXCEEDED
from schemas.findings import InputError

# Every value but the first of a YAML or JSON file comes after one of these.
_MARKS = ",:-?[{"


class ParseBudget:
    def __init__(self, expands: bool = True) -> None:
        # Whether the references of the input will be followed, and so must be counted.
        self.expands = expands
        self.marks = self.aliased_values = self.aliased_characters = self.fields = 0
        self._characters = 0
        self._uncounted: list[str] = []

    def admit(self, text: str, file: str) -> None:
        """Refuses, before it is parsed, text whose values would not fit in memory."""
        self._characters += len(text)
        # Most inputs are too short to pass a limit, and are never counted.
        if self._characters <= min(limits.MARKS_PER_FILE, limits.MARKS_PER_INPUT):
            self._uncounted.append(text)
            return
        while self._uncounted:
            self.marks += _marks_in(self._uncounted.pop())
        marks = _marks_in(text)
        if marks > limits.MARKS_PER_FILE:
            where, limit = "The file has", limits.MARKS_PER_FILE
        elif self.marks + marks > limits.MARKS_PER_INPUT:
            where, limit = "The files have", limits.MARKS_PER_INPUT
        else:
            self.marks += marks
            return
        message = f"{where} more than {limit:,} of the marks that start a value ({_MARKS})."
        raise InputError(LIMIT_EXCEEDED.at(message, file=file))

    def take_aliases(self, values: int, characters: int) -> bool:
        """Counts what aliases expanded to elsewhere, unless that would pass a limit."""
        values, characters = self.aliased_values + values, self.aliased_characters + characters
        if values > limits.ALIASED_VALUES_PER_INPUT or characters > limits.ALIASED_CHARACTERS:
            return False
        self.aliased_values, self.aliased_characters = values, characters
        return True


def _marks_in(text: str) -> int:
    data = text.encode(errors="ignore")
    return len(data) - len(data.translate(None, _MARKS.encode()))
