"""Reads a job's request from the parameters of the API or of a page."""

from typing import Any, ClassVar, Generic, TypeVar

from rest_framework import serializers

from explorer.parameters import files
from explorer.parameters.base import Parameters, flag, repeated, words
from explorer.services.failing import FAIL_ON
from explorer.services.options import Files, Request, RequestField, Texts, bad_argument
from schemas.reports import FINDINGS_FORMATS

AS_FILES = "Uploads, a map of file names to their text, text, or an object."

R = TypeVar("R", bound=Request)


class ReportParameters(Parameters):
    format = serializers.ChoiceField(
        FINDINGS_FORMATS,
        default="",
        allow_blank=True,
        help_text="Only the findings, in a form for CI.",
    )
    fail_on = serializers.ChoiceField(
        FAIL_ON,
        default="error",
        allow_blank=True,
        help_text="The least severity that does not pass.",
    )

    @property
    def report(self) -> tuple[str, str]:
        """The form of the answer and the severity that fails it, for `api.base.reported`."""
        return self.validated_data["format"], self.validated_data["fail_on"]


class JobParameters(Parameters, Generic[R]):
    # Has a parameter for each option of `request_type` that it does not declare itself. There is
    # no docstring, which the OpenAPI document would give to every subclass.

    request_type: ClassVar[type[Request]]
    # The type of field for each option of type `Files` that is not read as files usually are.
    files_fields: ClassVar[dict[str, type[files.Files]]] = {}

    def get_fields(self) -> dict[str, Any]:
        derived = {
            each.name: _parameter(each, self.files_fields.get(each.name, files.Files))
            for each in self.request_type.options()
        }
        if "source" in derived:
            derived["release"] = release_parameter()
        return derived | super().get_fields()

    def values(self) -> dict[str, Any]:
        """The request's fields by name. A subclass adds what its own parameters stand for."""
        given = self.validated_data
        values = {name: given[name] for name in self.request_type.field_names() if name in given}
        for each in self.request_type.options():
            if each.type is Texts and each.name in values:
                # A form sends its empty controls too.
                values[each.name] = list(filter(None, values[each.name]))
        if "text" in given and "files" in values:
            values["files"] = [*values["files"], *given["text"]]
        if "source" in values:
            values["source"] = references(values["source"], given["release"])
        return values

    def request(self) -> R:
        """What the job is asked. Raises `InputError` for options that conflict."""
        return self.request_type(**self.values())  # type: ignore[return-value]


def release_parameter() -> serializers.CharField:
    return words("The release of each source that is given without one.")


def references(sources: Texts, release: str) -> list[str]:
    """The `source` and `release` parameters as `NAME[@RELEASE]`."""
    if release and not any(sources):
        raise bad_argument("release goes with source.")
    return [f"{x}@{release}" if release and "@" not in x else x for x in filter(None, sources)]


def _parameter(field: RequestField, files_field: type[files.Files]) -> object:
    option = field.option
    if field.type is Files:
        return files_field(default=list, help_text=f"{option.help} {AS_FILES}", label=option.label)
    if field.type is Texts:
        return repeated(option.help, option.choices, option.most)
    if field.type is bool:
        return flag(option.help, bool(field.default))
    common: dict[str, Any] = {
        "default": field.default,
        "help_text": option.help,
        "label": option.label,
    }
    if field.type == int | None:
        return serializers.IntegerField(allow_null=True, min_value=0, **common)
    if option.choices:
        common |= {"allow_blank": not field.default, "allow_null": field.default is None}
        return serializers.ChoiceField(option.choices, **common)
    return serializers.CharField(allow_blank=True, max_length=500, **common)
