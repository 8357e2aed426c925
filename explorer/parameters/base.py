"""What the parameters of every route and page share: their types and their refusals."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from django.http import QueryDict
from rest_framework import serializers

from schemas.codes import BAD_ARGUMENT
from schemas.findings import InputError

# What is wrong with a field, for people, by the code of the framework's own message.
_FAULTS = {
    "blank": "is empty",
    "null": "is empty",
    "empty": "is empty",
    "required": "is missing",
    "max_length": "is too long",
}


class Parameters(serializers.Serializer[None]):
    @classmethod
    def of(cls, data: object) -> Self:
        """The parameters, checked. Raises `InputError` with a finding for each fault."""
        parameters = cls(data=data)
        if not parameters.is_valid():
            raise InputError(*map(BAD_ARGUMENT.at, _for_programs(parameters.errors, "")))
        return parameters

    @classmethod
    def of_page(cls, data: object) -> Self:
        """As `of`, with faults worded for people: a field is named by its `label`."""
        parameters = cls(data=data, context={"is_page": True})
        if not parameters.is_valid():
            raise InputError(*map(BAD_ARGUMENT.at, _for_people(parameters.errors, parameters, [])))
        return parameters

    @classmethod
    def in_link(cls, query: QueryDict, *names: str) -> dict[str, Any]:
        """These parameters as the API would read them, to fill a form that may be incomplete."""
        fields, values = cls().fields, {}
        for name in names:
            field = fields[name]
            try:
                values[name] = field.run_validation(field.get_value(query))
            except serializers.ValidationError as error:
                faults = _for_people(error.detail, field, [str(field.label)])
                raise InputError(*map(BAD_ARGUMENT.at, faults)) from None
        return values

    def refusal(self, for_programs: str, for_people: str) -> serializers.ValidationError:
        """To raise from `validate`. The API names parameters, and a page what is on the screen."""
        is_page = self.context.get("is_page")
        return serializers.ValidationError(for_people if is_page else for_programs)


def _for_programs(errors: object, name: str) -> Iterator[str]:
    if isinstance(errors, Mapping):
        for key, each in errors.items():
            step = f"[{key}]" if isinstance(key, int) else f".{key}" * (key != "non_field_errors")
            yield from _for_programs(each, f"{name}{step}".lstrip("."))
    elif isinstance(errors, list):
        for each in errors:
            yield from _for_programs(each, name)
    else:
        yield f"{name}: {errors}" if name else str(errors)


def _for_people(errors: Any, field: Any, labels: list[str]) -> Iterator[str]:
    if isinstance(errors, Mapping):
        for key, each in errors.items():
            if isinstance(key, int) and hasattr(field, "child"):
                item = [f"{field.child.label} {key + 1}"] if field.child.label else labels[-1:]
                yield from _for_people(each, field.child, [*labels[:-1], *item])
            elif inner := getattr(field, "fields", {}).get(key):
                yield from _for_people(each, inner, [*labels, inner.label])
            else:
                yield from _for_people(each, field, labels)
    elif isinstance(errors, list):
        for each in errors:
            yield from _for_people(each, field, labels)
    elif labels and errors.code in _FAULTS:
        most = f" The most is {field.max_length:,}." if errors.code == "max_length" else ""
        yield f"{': '.join(labels)} {_FAULTS[errors.code]}.{most}"
    else:
        yield ": ".join([*labels, errors])


def words(help_text: str, label: str | None = None) -> serializers.CharField:
    return serializers.CharField(
        default="", allow_blank=True, max_length=500, help_text=help_text, label=label
    )


class _OneOrMore(serializers.ListField):
    def to_internal_value(self, data: Any) -> list[str]:
        return super().to_internal_value([data] if isinstance(data, str) else data)


def repeated(help_text: str, choices: Sequence[str] = (), most: int = 50) -> serializers.ListField:
    child = (
        serializers.ChoiceField(choices, allow_blank=True)
        if choices
        else serializers.CharField(allow_blank=True, max_length=2000)
    )
    return _OneOrMore(child=child, default=list, max_length=most, help_text=help_text)


def flag(help_text: str, default: bool = False) -> serializers.BooleanField:
    return serializers.BooleanField(default=default, help_text=help_text)
