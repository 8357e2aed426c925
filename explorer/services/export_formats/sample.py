"""`export sample`."""

from dataclasses import dataclass
from typing import Annotated

from explorer.services.catalog import Catalog
from explorer.services.export_formats.base import Exported, ExportFile, KindsRequest
from explorer.services.options import Option
from schemas.documents import read_documents
from schemas.exports.sample import samples_yaml
from schemas.exports.sources import preferred_versions
from schemas.json_types import JsonValue


@dataclass(frozen=True, kw_only=True)
class SampleRequest(KindsRequest):
    """A valid manifest of each kind, with only its required fields."""

    title = "Samples"
    media_types = ("application/yaml",)

    all: Annotated[bool, Option("Every field, with comments.")] = False

    def run(self, catalog: Catalog) -> Exported:
        kinds, report = self.kinds(catalog)

        def text() -> str:
            return samples_yaml(preferred_versions(kinds), self.all)

        def as_json() -> JsonValue:
            first, *others = objects = [each.value for each in read_documents(text(), "sample")]
            return {"apiVersion": "v1", "kind": "List", "items": objects} if others else first

        media_type = "application/yaml; charset=utf-8"
        file = ExportFile("sample.yaml", media_type, lambda: text().encode(), as_json)
        return Exported(report, file)


FORMAT = SampleRequest
