from typing import Any

from rest_framework import serializers

from explorer.catalog import names
from explorer.catalog.importing import Request
from explorer.catalog.sources import unused_name
from explorer.parameters.base import Parameters, flag, words
from explorer.parameters.files import Files
from schemas.loaders import InputFile

PASTED = "pasted"


class ImportParameters(Parameters):
    name = words("The source's name. Default: that of the first file.")
    release = words("The release's name. One of the same name is replaced.")
    files = Files(default=list, help_text="Uploads, or in JSON a map of file names to their text.")
    paths = serializers.ListField(
        child=serializers.CharField(max_length=2000),
        default=list,
        help_text="Each upload's path with its folders, which a form's file name cannot hold.",
    )
    text = serializers.CharField(
        default="", allow_blank=True, trim_whitespace=False, help_text="YAML or JSON."
    )
    kubernetes = words("A built-in Kubernetes release, such as 1.34, in place of files.")
    background = flag("Answer 202 with a job at once, in place of waiting for the import.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if bool(attrs["kubernetes"]) == bool(attrs["files"] or attrs["text"].strip()):
            raise serializers.ValidationError("Give files or text, or else a Kubernetes release.")
        if attrs["paths"] and len(attrs["paths"]) != len(attrs["files"]):
            raise serializers.ValidationError("Give one path for each file.")
        return attrs

    @property
    def request(self) -> Request:
        given = self.validated_data
        if given["kubernetes"]:
            return Request.for_kubernetes(given["kubernetes"]).named(
                given["name"], given["release"]
            )
        files = given["files"]
        if given["paths"]:
            files = [
                InputFile(path, file.size, file.read)
                for path, file in zip(given["paths"], files, strict=True)
            ]
        if given["text"].strip():
            files = [*files, InputFile.of(PASTED, given["text"].encode())]
        tops = list(dict.fromkeys(file.name.partition("/")[0] for file in files))
        origin = ", ".join(tops[:3]) + (f" and {len(tops) - 3} more" if len(tops) > 3 else "")
        name = unused_name(PASTED) if tops[0] == PASTED else names.made_from_path(tops[0])
        request = Request(files, name, origin=origin, name_is_guess=True)
        return request.named(given["name"], given["release"])
