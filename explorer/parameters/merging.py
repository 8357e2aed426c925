from typing import Any

import orjson
from rest_framework import serializers

from explorer.parameters.admission import AS_FILES, WithSchemas
from explorer.parameters.base import flag, repeated, report_format, words
from explorer.parameters.files import Files
from schemas import limits
from schemas.loaders import InputFile
from schemas.merge.engines import ENGINES, Merge, Request
from schemas.merge.managers import StepRequest, Steps

_EXTENSIONS = (".yaml", ".yml", ".json")


def merge_keys() -> serializers.ListField:
    help_text = (
        "For our export: Kind:path=name gives a list a key, and Kind:path unites its scalars."
    )
    return repeated(help_text, most=2000)


class _Patch(Files):
    """A patch need have no kind, and a JSON patch is a list, so JSON here is the patch itself."""

    def to_internal_value(self, data: Any) -> list[InputFile]:
        if isinstance(data, dict):
            is_patch = not data or not all(name.endswith(_EXTENSIONS) for name in data)
        else:
            is_patch = isinstance(data, list) and any(isinstance(each, dict) for each in data)
        try:
            text = orjson.dumps(data, option=orjson.OPT_INDENT_2).decode() if is_patch else data
        except orjson.JSONEncodeError:
            raise serializers.ValidationError("The object nests too deeply.") from None
        return super().to_internal_value(text)


class _OpenApi(_Patch):
    """Empty text is an empty file, on which kustomize fails, and not the absence of one."""

    def to_internal_value(self, data: Any) -> list[InputFile]:
        return super().to_internal_value("\n" if data == "" else data)


class _Step(serializers.Serializer[Any]):
    manager = serializers.CharField(max_length=128)
    object = _Patch(help_text="What the manager sends.")
    force = flag("Take the fields that conflict.")
    operation = serializers.ChoiceField(["apply", "update"], default="apply")


class MergeParameters(WithSchemas):
    api_version = None  # type: ignore[assignment]
    base = _Patch(default=list, help_text=f"The object. {AS_FILES}")
    patch = _Patch(default=list, help_text=f"The patch. {AS_FILES}")
    engine = repeated("Default: each that suits the input.", list(ENGINES))
    last_applied = _Patch(
        default=list, help_text="For client-apply, whose base is the live object."
    )
    openapi = _OpenApi(default=list, help_text="A kustomization's `openapi:` file, for kustomize.")
    merge_key = merge_keys()
    object = words("KIND[/NAME]: the one object to merge. Default: each that has a patch.")
    steps = serializers.ListField(
        child=_Step(label="Step"),
        default=list,
        max_length=limits.APPLY_STEPS,
        help_text="In place of base and patch: a sequence of server-side applies.",
    )
    format = report_format()

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if bool(attrs["steps"]) == bool(attrs["base"] or attrs["patch"]):
            message = "Give base and patch, or else steps."
            raise self.refusal(
                message, "Paste an object into base.yaml, and a patch into patch.yaml."
            )
        of_patch = ("last_applied", "openapi", "merge_key", "object")
        if attrs["steps"] and (
            any(map(attrs.get, of_patch)) or set(attrs["engine"]) - {"", "apply"}
        ):
            raise serializers.ValidationError(
                "steps are for server-side apply, with no other input."
            )
        return super().validate(attrs)

    def merge(self, always_catalog: bool = False) -> Merge:
        given = self.validated_data
        request = Request(
            given["base"],
            given["patch"],
            list(filter(None, given["engine"])),
            given["last_applied"],
            given["openapi"],
            list(filter(None, given["merge_key"])),
            given["object"],
        )
        return Merge(request, self.kinds_for(always_catalog))

    def apply_steps(self, always_catalog: bool = False) -> Steps:
        requests = [
            StepRequest(each["manager"], each["object"], each["force"], each["operation"])
            for each in self.validated_data["steps"]
        ]
        return Steps(requests, self.kinds_for(always_catalog))
