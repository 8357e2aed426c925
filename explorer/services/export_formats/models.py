"""What `export go` and `export python` share."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorer.services.catalog import Catalog
from explorer.services.export_formats.base import Exported, ExportFile, KindsRequest
from explorer.services.options import Texts
from schemas.exports.sources import with_coverage

if TYPE_CHECKING:
    from schemas.models_from_crds.crds import Crd
    from schemas.models_from_crds.kinds import Models

_TEXT = "text/plain; charset=utf-8"


@dataclass(frozen=True, kw_only=True)
class ModelsRequest(KindsRequest):
    """The request of a format that turns CRDs into source code."""

    media_types = ("application/zip",)
    inputs = ("schema", "source", "kind")
    # Kubernetes' own kinds have no CRDs.
    example = {}

    kubernetes: Texts = ()

    @abstractmethod
    def models(self, crds: Sequence["Crd"]) -> "Models":
        """The source code for the CRDs."""

    @property
    def record_name(self) -> str:
        """See `Exported.record_name`."""
        return ".crd-explorer.sum"

    def run(self, catalog: Catalog) -> Exported:
        from schemas.models_from_crds.crds import chosen_crds

        sources = self.chosen_sources(catalog)
        crds, findings = chosen_crds(sources, self.kind, self.api_version)
        made = self.models(crds)
        # A project may have its own go.mod, Makefile and the like.
        files = {
            name: ExportFile(name, _TEXT, text.encode, is_optional="/" not in name)
            for name, text in sorted(made.files.items())
        }
        kinds = [kind for crd in crds for kind in crd.kinds]
        report = with_coverage({"files": [*files]}, sources, kinds, findings + made.findings)
        name = f"{'models' if crds[1:] else crds[0].kind.lower()}-{self.title.lower()}"
        main = files[made.kind_files[0]]
        return Exported(
            report, None, [*files.values()], name, main_file=main, record_name=self.record_name
        )
