from functools import cached_property
from typing import Any

from rest_framework import serializers

from explorer.parameters.base import Parameters, flag, report_format, words
from explorer.parameters.files import Files
from schemas.codes import BAD_ARGUMENT
from schemas.findings import Edit, Fix, InputError
from schemas.fixes import apply_fix
from schemas.generators.preview import Preview, PreviewOptions, preview
from schemas.generators.proving import refuse_if_harmful
from schemas.generators.releases import DEFAULT_RELEASE, VERSIONS
from schemas.generators.unpacking import source_texts
from schemas.generators.verdicts import judged, with_verdicts


class SourceFiles(Parameters):
    files = Files(help_text="A map of file names to their text, or uploads, archives among them.")

    def validate_files(self, files: list[Any]) -> list[Any]:
        if not files:
            raise serializers.ValidationError("Give at least one file.")
        return files

    @cached_property
    def texts(self) -> dict[str, str]:
        return source_texts(self.validated_data["files"])


class _Source(SourceFiles):
    language = serializers.ChoiceField(
        ["go", "python"], default=None, allow_null=True, help_text="Default: by the files' names."
    )
    controller_gen = words(f"One of {', '.join(VERSIONS)}. Default: {DEFAULT_RELEASE}.")
    group = words("GROUP or GROUP/VERSION, in place of what the source says.")
    embedded_metadata = flag("Give nested ObjectMeta its labels, annotations and name.")
    max_description_length = serializers.IntegerField(
        default=None, allow_null=True, min_value=0, help_text="Cuts descriptions; 0 removes them."
    )
    allow_floats = flag("Allow Go's float types, as allowDangerousTypes does.")
    ignore_unexported_fields = flag("Skip Go fields that are not exported.")
    patch = serializers.CharField(
        default="",
        allow_blank=True,
        trim_whitespace=False,
        help_text="JSON patches or merge patches for the CRDs, as YAML or JSON text.",
    )

    def _unjudged(self) -> Preview:
        """Source that gives no CRD is an answer, with findings. Only bad options are refused."""
        given = self.validated_data
        options = PreviewOptions(
            controller_gen=given["controller_gen"] or DEFAULT_RELEASE,
            group=given["group"] or None,
            embedded_metadata=given["embedded_metadata"],
            max_description_length=given["max_description_length"],
            allow_floats=given["allow_floats"],
            ignore_unexported_fields=given["ignore_unexported_fields"],
            patches=(("patch", given["patch"]),) if given["patch"].strip() else (),
        )
        texts = self.texts
        try:
            return preview(texts, given["language"], options)
        except InputError as refusal:
            if any(finding.code is BAD_ARGUMENT for finding in refusal.findings):
                raise
            return Preview(findings=list(refusal.findings))


class PreviewParameters(_Source):
    format = report_format()

    def preview(self) -> Preview:
        return with_verdicts(self._unjudged())


class _Edit(serializers.Serializer[Any]):
    file = serializers.CharField(trim_whitespace=False)
    line = serializers.IntegerField(min_value=1)
    column = serializers.IntegerField(min_value=1)
    end_line = serializers.IntegerField(min_value=1)
    end_column = serializers.IntegerField(min_value=1)
    text = serializers.CharField(allow_blank=True, trim_whitespace=False)


class FixParameters(_Source):
    edits = _Edit(many=True, help_text="The `edits` of one of a finding's fixes.")

    def fixed(self) -> dict[str, str]:
        edits = tuple(Edit(**edit) for edit in self.validated_data["edits"])
        refuse_if_harmful(edits, judged(self._unjudged()), judged)
        return apply_fix(self.texts, Fix("", edits))
