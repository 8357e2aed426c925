"""The parameters of the check, the dry run, the merge and the preview."""

from dataclasses import replace
from typing import Any, TypeVar

from rest_framework import serializers

from explorer.parameters.base import flag
from explorer.parameters.files import Files, json_text
from explorer.parameters.jobs import JobParameters, ReportParameters
from explorer.services.check import CheckRequest
from explorer.services.dry_run import DryRunRequest, ObjectsRequest
from explorer.services.merge import MergeRequest
from explorer.services.options import bad_argument
from explorer.services.preview import PreviewRequest
from schemas import limits
from schemas.findings import Edit
from schemas.loaders import InputFile
from schemas.merge.managers import StepRequest

R = TypeVar("R", bound=ObjectsRequest)

_EXTENSIONS = (".yaml", ".yml", ".json")
_MERGED = ("base", "patch", "steps", "kustomization")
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

    def values(self) -> dict[str, Any]:
        """Files are a folder's if any of their names has a folder."""
        values = super().values()
        if any("/" in file.name for file in values["files"]):
            values["files"] = [replace(file, is_in_folder=True) for file in values["files"]]
        return values


class _Patch(Files):
    """A patch need have no kind, and a JSON patch is a list, so JSON here is the patch itself."""

    def to_internal_value(self, data: object) -> list[InputFile]:
        if isinstance(data, dict):
            is_patch = not data or not all(name.endswith(_EXTENSIONS) for name in data)
        else:
            is_patch = isinstance(data, list) and any(isinstance(each, dict) for each in data)
        return super().to_internal_value(json_text(data) if is_patch else data)


class _OpenApi(_Patch):
    """Empty text is an empty file, on which kustomize fails, and not the absence of one."""

    def to_internal_value(self, data: object) -> list[InputFile]:
        return super().to_internal_value("\n" if data == "" else data)


class _Step(serializers.Serializer[None]):
    manager = serializers.CharField(max_length=128)
    object = _Patch(help_text="What the manager sends.")
    force = flag("Take the fields that conflict.")
    operation = serializers.ChoiceField(["apply", "update"], default="apply")


class MergeParameters(ObjectsParameters[MergeRequest]):
    request_type = MergeRequest
    files_fields = {"base": _Patch, "patch": _Patch, "last_applied": _Patch, "openapi": _OpenApi}
    steps = serializers.ListField(
        child=_Step(label="Step"),
        default=list,
        max_length=limits.APPLY_STEPS,
        help_text="In place of base and patch: a sequence of server-side applies.",
    )

    def values(self) -> dict[str, Any]:
        values = super().values()
        if self.context.get("is_page") and not any(map(values.get, _MERGED)):
            raise bad_argument("Paste an object into base.yaml, and a patch into patch.yaml.")
        steps = [
            StepRequest(each["manager"], each["object"], each["force"], each["operation"])
            for each in values["steps"]
        ]
        return values | {"steps": steps}


class SourceParameters(JobParameters[PreviewRequest]):
    request_type = PreviewRequest

    def values(self) -> dict[str, Any]:
        values = super().values()
        patches = [file for file in values["patch"] if file.read().strip()]
        return values | {"patch": patches, "language": values["language"] or None}


class PreviewParameters(SourceParameters, ReportParameters):
    pass


class EditSerializer(serializers.Serializer[None]):
    file = serializers.CharField(trim_whitespace=False)
    line = serializers.IntegerField(min_value=1)
    column = serializers.IntegerField(min_value=1)
    end_line = serializers.IntegerField(min_value=1)
    end_column = serializers.IntegerField(min_value=1)
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)


class FixParameters(SourceParameters):
    edits = EditSerializer(many=True, help_text="The `edits` of one of a finding's fixes.")

    def chosen_edits(self) -> tuple[Edit, ...]:
        return tuple(Edit(**edit) for edit in self.validated_data["edits"])
