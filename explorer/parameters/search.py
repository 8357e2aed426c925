from typing import Any

from rest_framework import serializers

from explorer.parameters.base import Parameters, flag, repeated, words
from schemas.index.query import FieldQuery, MarkerFilter
from schemas.index.verdicts import TERMS


class InCatalog(Parameters):
    # DRF's metaclass collects declared fields, so this does not hide its own `source`.
    source = repeated("NAME or NAME@RELEASE. Default: the whole catalog.")  # type: ignore[assignment]
    release = words("The release of each source that is given without one.")
    api_version = words("GROUP/VERSION, or a version alone.")

    @property
    def references(self) -> list[str]:
        release = self.validated_data["release"]
        return [
            f"{name}@{release}" if release and "@" not in name else name
            for name in filter(None, self.validated_data["source"])
        ]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if attrs["release"] and not any(attrs["source"]):
            raise serializers.ValidationError("release goes with source.")
        if len(attrs.get("search", "").split()) > 20:
            raise serializers.ValidationError("A search has at most 20 words.")
        return attrs


class ExplainParameters(InCatalog):
    target = serializers.CharField(max_length=2000, help_text="KIND[.path]")


class KindParameters(InCatalog):
    kind = words("A kind, or its plural or short name.")
    group = words("An API group.")
    search = words(
        "Words in a kind's names, apiVersion or description. The best match comes first."
    )
    auxiliary = flag("Include List kinds and envelopes such as DeleteOptions.", default=True)


class FieldParameters(InCatalog):
    kind = words("A kind, or its plural or short name.")
    marker = repeated("M or M=V: a marker that the field carries.")
    implied = repeated("M or M=V: a marker that the field inherits or has by default.")
    merge = repeated("A tool's verdict on a list or map, or that the tools disagree.", TERMS)
    key = words("A merge key or list-map key.")
    type = words("Such as array, object or int-or-string.")
    path = words("An exact path, such as spec.containers[].ports.")
    search = words(
        "Words in a kind, apiVersion, path or description. The best match comes first.",
        label="The search",
    )
    auxiliary = flag("Include List kinds and envelopes such as DeleteOptions.", default=True)
    declared = flag("A row for each declaration, not for each path.")
    facets = flag("Add counts by marker, verdict, key, type, source and kind.")
    download = serializers.ChoiceField(
        ["csv", "json"], default="", allow_blank=True, help_text="Every match as a file, not paged."
    )

    @property
    def query(self) -> FieldQuery:
        given = self.validated_data
        return FieldQuery(
            markers=tuple(map(MarkerFilter.parse, filter(None, given["marker"]))),
            implied=tuple(map(MarkerFilter.parse, filter(None, given["implied"]))),
            merge=tuple(filter(None, given["merge"])),
            **{
                name: given[name]
                for name in ("kind", "api_version", "key", "type", "path", "search")
            },
        )
