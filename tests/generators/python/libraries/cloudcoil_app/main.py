import enum
from datetime import datetime
from typing import Annotated, Any, Literal

from cloudcoil.crd import CEL, CRD, ListType, PrinterColumn, custom_resource
from cloudcoil.pydantic import BaseModel
from cloudcoil.resources import Resource
from pydantic import Field


class Flour(enum.StrEnum):
    RYE = "Rye"
    WHEAT = "Wheat"


class Step(BaseModel):
    """One step."""

    name: str
    minutes: int = Field(5, gt=0)


class LoafSpec(BaseModel):
    weight: Annotated[int, PrinterColumn(name="Weight"), CEL("self % 50 == 0", "In fifties")]
    flour: Flour = Flour.RYE
    second_flour: Flour | None = Field(None, alias="secondFlour")
    crust: Literal["soft", "hard"] = Field("soft", description="How it ends.")
    oven: Literal["stone"] = "stone"
    steps: Annotated[list[Step], ListType("map", keys=("name",))] = Field(default_factory=list)
    seeds: Annotated[list[str], ListType("set")] = []
    first: Step = Field(Step(name="mix"), description="Before the others.")
    last: Step | None = None
    share: int | str = "50%"
    labels: dict[str, str] | None = None
    settings: dict[str, Any] = Field(default_factory=dict)
    anything: Any = None
    baker: str | None


class LoafStatus(BaseModel):
    baked_at: Annotated[datetime | None, PrinterColumn(name="Baked", priority=1)] = Field(
        None, alias="bakedAt"
    )


@custom_resource(
    api_version="bakery.example.org/v1", plural="loaves", short_names=["lf"], categories=["bread"]
)
class Loaf(Resource):
    """A loaf."""

    spec: LoafSpec
    status: LoafStatus | None = None


class Oven(Resource):
    api_version: Literal["bakery.example.org/v1beta1"] = Field(
        "bakery.example.org/v1beta1", alias="apiVersion"
    )
    kind: Literal["Oven"] = "Oven"
    spec: Step


def crds():
    column = PrinterColumn(name="Name", json_path=".spec.name")
    oven = CRD(Oven, plural="ovens", scope="Cluster", columns=[column])
    return [CRD(Loaf).manifest(), oven.manifest()]
