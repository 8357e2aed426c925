"""The parameters of the check and the dry run."""

from typing import Any, TypeVar

from rest_framework import serializers

from explorer.parameters.files import Files
from explorer.parameters.jobs import JobParameters, ReportParameters
from explorer.services.check import CheckRequest
from explorer.services.dry_run import DryRunRequest
from explorer.services.objects import ObjectsRequest

R = TypeVar("R", bound=ObjectsRequest)

_TEXT = Files(default=list, help_text="YAML or JSON, in place of files.")


class CheckParameters(JobParameters[CheckRequest], ReportParameters):
    request_type = CheckRequest
    text = _TEXT


class ObjectsParameters(JobParameters[R], ReportParameters):
    all_sources = serializers.BooleanField(
        default=None,
        allow_null=True,
        help_text="With no source, look in every source. Default: unless schema is given.",
    )

    def values(self) -> dict[str, Any]:
        values = super().values()
        if values["all_sources"] is None:
            values["all_sources"] = self.context.get("is_page") or not values["schema"]
        return values


class DryRunParameters(ObjectsParameters[DryRunRequest]):
    request_type = DryRunRequest
    text = _TEXT
