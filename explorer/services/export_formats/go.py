"""`export go`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from explorer.services.export_formats.models import ModelsRequest
from explorer.services.options import Option, bad_argument

if TYPE_CHECKING:
    from schemas.models_from_crds.crds import Crd
    from schemas.models_from_crds.kinds import Models

_DEFAULT_MODULE = "example.com/apis"
_MODULE_PATH = re.compile(r"[A-Za-z0-9][\w.~-]*(/\w[\w.~-]*)*", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class GoRequest(ModelsRequest):
    """Go types with Kubebuilder's markers, which generate the same CRDs again.

    They make a module, with a package for each group and version. A go.mod, go.sum, Makefile or
    kustomization.yaml that the folder already has is kept.
    """

    title = "Go"

    module: Annotated[str, Option("The module's path.", label="Module")] = _DEFAULT_MODULE

    def __post_init__(self) -> None:
        if not _MODULE_PATH.fullmatch(self.module):
            raise bad_argument(f"The module must look like {_DEFAULT_MODULE}, not `{self.module}`.")

    def models(self, crds: Sequence["Crd"]) -> "Models":
        from schemas.models_from_crds.go.module import go_module

        return go_module(crds, self.module)


FORMAT = GoRequest
