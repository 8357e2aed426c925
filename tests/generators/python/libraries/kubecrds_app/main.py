from dataclasses import dataclass, field

from kubecrds import schemabase
from kubecrds.types import Scope


@dataclass
class Line(schemabase.KubeResourceBase):
    metres: int = 30


@dataclass
class Kite(schemabase.KubeResourceBase):
    __group__ = "toys.example.org"
    __version__ = "v1"
    __scope__ = Scope.CLUSTER
    __additionalPrinterColumns__ = [
        schemabase.KubeResourceAdditionalPrinterColumns(
            "Sails", schemabase.AdditionalPrinterColumnsType.Integer, ".spec.sails"
        )
    ]

    name: str
    line: Line
    sails: int = 1
    knots: list[int] = field(default_factory=list)
    tags: list[str] = field(default_factory=list, metadata={"description": "To sort by."})
    owner: str | None = None


def crds():
    return [Kite.crd_schema_dict()]
