"""A rule's fix, in terms that become an edit of a CRD's YAML, of Go or of Python."""

from typing import NamedTuple

from schemas.apiserver.crd.written_schema import WrittenSchema
from schemas.json_types import JsonValue


class SetKeyword(NamedTuple):
    field: WrittenSchema
    keyword: str
    value: JsonValue


class RemoveKeyword(NamedTuple):
    field: WrittenSchema
    keyword: str


class AddRule(NamedTuple):
    field: WrittenSchema
    rule: str
    message: str


class SetRequired(NamedTuple):
    field: WrittenSchema
    is_required: bool


class SetFirstWord(NamedTuple):
    """Replaces the word that a field's description starts with."""

    field: WrittenSchema
    old: str
    new: str


class CopyField(NamedTuple):
    """In YAML only. Declares a field in the version at another index too."""

    field: WrittenSchema
    version: int


class EnableStatus(NamedTuple):
    """Gives the version a status subresource."""


class AddMarker(NamedTuple):
    """In Go or Python only, as is `RemoveMarker`. The text starts with the plus sign."""

    field: WrittenSchema
    text: str


class RemoveMarker(NamedTuple):
    field: WrittenSchema
    text: str


class SetGoType(NamedTuple):
    field: WrittenSchema
    spelling: str


class MakePointer(NamedTuple):
    field: WrittenSchema


class SetJsonOptions(NamedTuple):
    """Changes the options of a Go field's json tag."""

    field: WrittenSchema
    add: tuple[str, ...] = ()
    remove: tuple[str, ...] = ()


Change = (
    SetKeyword
    | RemoveKeyword
    | AddRule
    | SetRequired
    | SetFirstWord
    | CopyField
    | EnableStatus
    | AddMarker
    | RemoveMarker
    | SetGoType
    | MakePointer
    | SetJsonOptions
)


class LintFix(NamedTuple):
    """Changes that mend a problem together. With none, the title says what to do by hand."""

    title: str
    changes: tuple[Change, ...]
    # Whether it leaves every stored object valid and unchanged.
    is_safe: bool
