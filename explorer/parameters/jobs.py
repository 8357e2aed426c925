"""Reads a job's request from the parameters of the API or of a page."""

from typing import Any, ClassVar, Generic, TypeVar

from rest_framework import serializers

from explorer.parameters import files
from explorer.parameters.base import Parameters, flag, repeated, words
from explorer.services.options import Files, Request, RequestField, Texts, bad_argument

AS_FILES = "Uploads, a map of file names to their text, text, or an object."

R = TypeVar("R", bound=Request)


class JobParameters(Parameters, Generic[R]):
    """Has a parameter for each option of `request_type` that it does not declare itself.

    A job that takes `source` also takes `release`.
    """

    request_type: ClassVar[type[Request]]

    def get_fields(self) -> dict[str, Any]:
        derived = {each.name: _parameter(each) for each in self.request_type.options()}
        if "source" in derived:
            derived["release"] = words("The release of each source that is given without one.")
        return derived | super().get_fields()

    def values(self) -> dict[str, Any]:
        """The request's fields by name. A subclass adds what its own parameters stand for."""
        given = self.validated_data
        values = {name: given[name] for name in self.request_type.field_names() if name in given}
        for each in self.request_type.options():
            if each.type is Texts:
                # A form sends its empty controls too.
                values[each.name] = list(filter(None, values[each.name]))
        if release := given.get("release"):
            if not values["source"]:
                raise bad_argument("release goes with source.")
            values["source"] = [x if "@" in x else f"{x}@{release}" for x in values["source"]]
        return values

    def request(self) -> R:
        """What the job is asked. Raises `InputError` for options that conflict."""
        return self.request_type(**self.values())  # type: ignore[return-value]


def _parameter(field: RequestField) -> serializers.Field[Any, Any, Any, Any]:
    option = field.option
    if field.type is Files:
        return files.Files(default=list, help_text=f"{option.help} {AS_FILES}", label=option.label)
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
        return serializers.ChoiceField(option.choices, allow_blank=not field.default, **common)
    return serializers.CharField(allow_blank=True, max_length=500, **common)
