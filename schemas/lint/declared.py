"""What a rule may know of the Go or Python declaration behind a field."""

from typing import Literal, Protocol

Form = Literal["basic", "struct", "list", "map", "interface", "unknown"]


class DeclaredType(Protocol):
    """A type as a field has it. All but its spelling and `is_pointer` follow pointers and names."""

    spelling: str
    is_pointer: bool
    form: Form
    # Such as "uint8", where the form is basic.
    basic: str
    # Each named type on the way, outermost first, with its package's path: "time.Duration".
    names: tuple[str, ...]
    # The texts of those types' markers, and their string constants.
    markers: tuple[str, ...]
    constants: tuple[str, ...]

    def has_method(self, name: str) -> bool: ...

    @property
    def element(self) -> "DeclaredType | None":
        """The type of a list's items or a map's values."""

    @property
    def fields(self) -> "list[Declared]":
        """A struct's fields as they are written, so an embedded struct is one field."""


class Declared(Protocol):
    """A field of a struct or class, or the items or values inside it."""

    is_go: bool
    # Whether it is in the project's own files, and not a dependency's.
    is_own: bool
    # The oldest Go that may build it. Empty if that is unknown.
    go_release: tuple[int, ...]
    name: str
    # The name of the type that has the field.
    owner: str
    json_name: str | None
    json_options: tuple[str, ...]
    is_element: bool
    is_inline: bool
    doc: str
    tag: str
    markers: tuple[str, ...]
    file: str | None
    line: int | None

    @property
    def type(self) -> DeclaredType:
        """For an element, the element's."""
