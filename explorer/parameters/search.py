"""The parameters of the searches for kinds and fields, and of `explain`."""

from typing import Any

from rest_framework import serializers

from explorer.parameters.base import Parameters, flag, repeated, words
from explorer.parameters.jobs import JobParameters, release_parameter
from explorer.services.explain import ExplainRequest
from explorer.services.fields import API_VERSION, AUXILIARY, FACETS, KIND, FieldsRequest
from explorer.services.options import bad_argument

_MOST_WORDS = 20


class _Search(Parameters):
    def validate_search(self, search: str) -> str:
        if len(search.split()) > _MOST_WORDS:
            raise bad_argument(f"A search has at most {_MOST_WORDS} words.")
        return search


class _WithoutFiles(Parameters):
    # A GET is answered at once, in the server's own process, so it may not bring schemas to read.
    def get_fields(self) -> dict[str, Any]:
        return {name: field for name, field in super().get_fields().items() if name != "schema"}


class KindParameters(_Search):
    # DRF's metaclass collects declared fields, so this does not hide its own `source`.
    source = repeated("NAME or NAME@RELEASE. Default: the whole catalog.")  # type: ignore[assignment]
    release = release_parameter()
    api_version = words(API_VERSION.help)
    kind = words(KIND.help)
    group = words("An API group.")
    search = words(
        "Words in a kind's names, apiVersion or description. The best match comes first."
    )
    auxiliary = flag(AUXILIARY.help, default=True)


class ExplainParameters(JobParameters[ExplainRequest]):
    request_type = ExplainRequest
    target = serializers.CharField(max_length=2000, help_text="KIND[.path]")


class CatalogExplainParameters(_WithoutFiles, ExplainParameters):
    pass


class FieldParameters(JobParameters[FieldsRequest], _Search):
    request_type = FieldsRequest
    download = serializers.ChoiceField(
        ["csv", "json"], default="", allow_blank=True, help_text="Every match as a file, not paged."
    )


class CatalogFieldParameters(_WithoutFiles, FieldParameters):
    facets = flag(FACETS)
