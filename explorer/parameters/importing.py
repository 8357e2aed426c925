"""The parameters of an import, and of renaming a source."""

from typing import Any

from rest_framework import serializers

from explorer.catalog import names
from explorer.catalog.fetching import public_urls
from explorer.catalog.importing import Request
from explorer.catalog.redaction import Redactor
from explorer.parameters.base import Parameters, flag, words
from explorer.parameters.files import Files
from schemas.loaders import InputFile
from schemas.words import first_few

PASTED = "pasted"
_NAMES = ("name", "release")


class ImportParameters(Parameters):
    name = words(
        "The source's name. Default: a new source, named after the first file.", "Source name"
    )
    release = words("The release's name. One of the same name is replaced.", "Release")
    if_exists = serializers.ChoiceField(
        names.IF_EXISTS,
        default="",
        allow_blank=True,
        help_text="What to do if the release exists. Default: replace it if you named it.",
    )
    draft = flag("Do not make it the current release of a source that has another.")
    files = Files(default=list, help_text="Uploads, or in JSON a map of file names to their text.")
    paths = serializers.ListField(
        child=serializers.CharField(max_length=2000, allow_blank=True),
        default=list,
        help_text="Each upload's path with its folders, which a form's file name cannot hold.",
    )
    text = serializers.CharField(
        default="", allow_blank=True, trim_whitespace=False, help_text="YAML or JSON."
    )
    url = serializers.CharField(
        default="",
        allow_blank=True,
        max_length=2000,
        help_text="A public file or git repository on an allowed host, in place of files.",
    )
    kubernetes = words("A built-in Kubernetes release, such as 1.34, in place of files.")
    background = flag("Answer 202 with a job at once, in place of waiting for the import.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        ways = attrs["kubernetes"], attrs["url"], attrs["files"] or attrs["text"].strip()
        if sum(map(bool, ways)) != 1:
            message = "Give files or text, or else a URL, or else a Kubernetes release."
            raise self.refusal(message, "Choose files, give a URL or paste text.")
        # A form sends a field that is not filled in as blank.
        attrs["paths"] = list(filter(None, attrs["paths"]))
        if attrs["paths"] and len(attrs["paths"]) != len(attrs["files"]):
            raise serializers.ValidationError("Give one path for each file.")
        return attrs

    def request(self, if_exists: str = "") -> Request:
        """`if_exists` is for where the parameter is not given."""
        given = self.validated_data
        name, release = (given[key] if key in self.initial_data else None for key in _NAMES)
        return self._unnamed().named(name, release, given["if_exists"] or if_exists, given["draft"])

    def _unnamed(self) -> Request:
        given = self.validated_data
        if given["kubernetes"]:
            return Request.for_kubernetes(given["kubernetes"])
        if given["url"]:
            return public_urls.request_for(given["url"])
        paths = given["paths"] or [file.name for file in given["files"]]
        places = Redactor("", paths)
        files = [
            InputFile(places.shown(path), file.size, file.read)
            for path, file in zip(paths, given["files"], strict=True)
        ]
        if given["text"].strip():
            files.append(InputFile.of(PASTED, given["text"].encode()))
        tops = list(dict.fromkeys(file.name.partition("/")[0] for file in files))
        return Request(
            files, names.made_from_path(tops[0]), origin=first_few(tops), name_is_guess=True
        )


class ChangeParameters(Parameters):
    new_name = words("The source's new name. With ?release=, the source that the release moves to.")
    new_release = words("The new name of the release that ?release= names.")
    current = flag("Make the release that ?release= names the source's current one.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if not any(attrs.values()):
            raise serializers.ValidationError("Give new_name, new_release or current.")
        return attrs
