"""The parameters of the preview, and of applying one of its fixes."""

from typing import Any

from rest_framework import serializers

from explorer.parameters.jobs import JobParameters, ReportParameters
from explorer.services.preview import PreviewRequest
from schemas.findings import Edit


class SourceParameters(JobParameters[PreviewRequest]):
    request_type = PreviewRequest

    def values(self) -> dict[str, Any]:
        values = super().values()
        patches = [file for file in values["patch"] if file.read().strip()]
        return values | {"patch": patches, "language": values["language"] or None}


class PreviewParameters(SourceParameters, ReportParameters):
    pass


class _Edit(serializers.Serializer[None]):
    file = serializers.CharField(trim_whitespace=False)
    line = serializers.IntegerField(min_value=1)
    column = serializers.IntegerField(min_value=1)
    end_line = serializers.IntegerField(min_value=1)
    end_column = serializers.IntegerField(min_value=1)
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)


class FixParameters(SourceParameters):
    edits = _Edit(many=True, help_text="The `edits` of one of a finding's fixes.")

    def chosen_edits(self) -> tuple[Edit, ...]:
        return tuple(Edit(**edit) for edit in self.validated_data["edits"])
