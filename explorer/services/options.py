"""Declares a job's options once, as the fields of its request.

    strict: Annotated[bool, Option("Refuse unknown fields.")] = True

That field is `--strict/--no-strict` in the command and `strict` in the API and on the pages. Its
type is `bool`, `str`, `int | None`, `Texts` or `Files`. A face may declare a field of the same name
by hand, as it must for any other type.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated, NamedTuple, get_args, get_origin

from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

if TYPE_CHECKING:
    # A preview of files on disk starts sooner without the loaders.
    from schemas.loaders import InputFile

Texts = Sequence[str]
Files = Sequence["InputFile"]


class Option(NamedTuple):
    """How a field of a request is offered to people."""

    help: str
    # What stands for the value in the command's help.
    metavar: str | None = None
    choices: Sequence[str] = ()
    # With a label, parts/options.html gives it a control on the job's page.
    label: str | None = None
    # What that control shows while it is empty.
    placeholder: str = ""
    # Values that the control offers, where others may be typed too.
    offers: Sequence[str] = ()
    # How many values a server takes for `Texts`. With 1, the command too takes only one.
    most: int = 50


class RequestField(NamedTuple):
    """A field of a request that is declared as an option."""

    name: str
    type: object
    default: object
    option: Option


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Request:
    """What a job is asked. A subclass refuses options that conflict in its `__post_init__`."""

    @classmethod
    def options(cls) -> list[RequestField]:
        """The fields that have an `Option`, in the order of their declaration."""
        return [
            RequestField(each.name, get_args(each.type)[0], each.default, get_args(each.type)[1])
            for each in fields(cls)
            if get_origin(each.type) is Annotated
        ]

    @classmethod
    def field_names(cls) -> list[str]:
        """The names of all fields, with or without an `Option`."""
        return [each.name for each in fields(cls)]

    def given_files(self) -> "list[InputFile]":
        given: list[Files] = [getattr(self, x.name) for x in self.options() if x.type is Files]
        return [file for each in given for file in each]

    def reader(self, otherwise: Callable[[str], bytes]) -> Callable[[str], bytes]:
        """Reads the request's files by name. A pipe has no size, and cannot be read twice."""
        files = {file.name: file for file in self.given_files()}

        def read(name: str) -> bytes:
            if name not in files:
                return otherwise(name)
            return files[name].read() if files[name].size else b""

        return read


def bad_argument(message: str) -> InputError:
    """The error for a request that makes no sense. Its words must suit every face."""
    return InputError(BAD_ARGUMENT.at(message))
