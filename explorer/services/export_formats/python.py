"""`export python`."""

import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from explorer.services.export_formats.models import ModelsRequest
from explorer.services.options import Option, bad_argument

if TYPE_CHECKING:
    from schemas.models_from_crds.crds import Crd
    from schemas.models_from_crds.kinds import Models

_DEFAULT_PACKAGE = "crd_models"
_PACKAGE = re.compile(r"[A-Za-z]\w{0,99}", re.ASCII)


@dataclass(frozen=True, kw_only=True)
class PythonRequest(ModelsRequest):
    """pydantic models, which generate the same CRDs again.

    They make a package, with a module for each kind and version.
    """

    title = "Python"

    package: Annotated[str, Option("The package's name.", label="Package")] = _DEFAULT_PACKAGE
    cloudcoil: Annotated[bool, Option("Import Kubernetes' types from cloudcoil.")] = False

    def __post_init__(self) -> None:
        if not _PACKAGE.fullmatch(self.package) or keyword.iskeyword(self.package):
            message = f"The package must have a name like {_DEFAULT_PACKAGE}, not `{self.package}`."
            raise bad_argument(message)

    @property
    def record_name(self) -> str:
        return f"{self.package}/{super().record_name}"

    def models(self, crds: Sequence["Crd"]) -> "Models":
        from schemas.models_from_crds.python.package import python_package

        return python_package(crds, self.package, self.cloudcoil)


FORMAT = PythonRequest
