"""`export jsonschema`."""

from dataclasses import dataclass
from functools import partial

from explorer.services.catalog import Catalog
from explorer.services.export_formats.base import Exported, ExportFile, KindsRequest
from schemas.exports.json_schema import MEDIA_TYPE, file_name, json_schema_bytes, kinds_by_file
from schemas.exports.sources import preferred_versions
from schemas.model import Kind


@dataclass(frozen=True, kw_only=True)
class JsonSchemaRequest(KindsRequest):
    """JSON Schemas for editors and kubeconform.

    One kind gives one file. A folder, or a zip of several kinds, has every version as
    `<group>/<kind>_<version>.json`.
    """

    title = "JSON Schemas"
    media_types = (MEDIA_TYPE, "application/zip")

    def run(self, catalog: Catalog) -> Exported:
        kinds, report = self.kinds(catalog)
        first, *others = preferred_versions(kinds)
        folder = list(map(_file, kinds_by_file(kinds).values()))
        return Exported(report, None if others else _file(first), folder, "schemas")


def _file(kind: Kind) -> ExportFile:
    return ExportFile(file_name(kind), MEDIA_TYPE, partial(json_schema_bytes, kind))


FORMAT = JsonSchemaRequest
