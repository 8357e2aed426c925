"""The parameters of a comparison."""

import re
from dataclasses import replace
from typing import Any

from rest_framework import serializers

from explorer.parameters.base import flag
from explorer.parameters.files import Files
from explorer.parameters.jobs import AS_FILES, JobParameters, ReportParameters
from explorer.services.diff import DiffRequest
from schemas.diff.reports import REPORT_FORMATS

_REFERENCE = re.compile(r"[\w.+-]{1,100}(@[\w.+-]{0,100})?")
_SIDE_HELP = (
    "NAME[@RELEASE] in the catalog, a Kubernetes release such as 1.34, or schemas or Go or Python "
    f"models. {AS_FILES}"
)


class SourceOrFiles(Files):
    def to_internal_value(self, data: object) -> Any:
        lone = data[0] if isinstance(data, list) and len(data) == 1 else data
        is_reference = isinstance(lone, str) and _REFERENCE.fullmatch(lone)
        return lone if is_reference else super().to_internal_value(data)


class DiffParameters(JobParameters[DiffRequest], ReportParameters):
    request_type = DiffRequest
    old = SourceOrFiles(default=list, help_text=_SIDE_HELP)
    new = SourceOrFiles(default=list, help_text="As old. With versions it may be left out.")
    all = flag("Cut no list short in text and Markdown.")
    format = serializers.ChoiceField(
        REPORT_FORMATS,
        default="",
        allow_blank=True,
        help_text="Answer for people, for a pull request, for CI, or with entries for accept.",
    )

    def values(self) -> dict[str, Any]:
        """Manifests are a folder's if any of their names has a folder."""
        values = super().values()
        if any("/" in file.name for file in values["manifests"]):
            values["manifests"] = [replace(x, is_in_folder=True) for x in values["manifests"]]
        return values
