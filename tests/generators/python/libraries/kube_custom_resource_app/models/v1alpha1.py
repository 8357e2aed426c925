import datetime
import ipaddress
import pathlib
import typing
import uuid

from kube_custom_resource import CustomResource, Scope, schema
from pydantic import Field


class Soil(str, schema.Enum):
    """What it grows in."""

    CLAY = "Clay"
    SAND = "Sand"


class Light(str, schema.Enum):
    SUN = "Sun"
    SHADE = "Shade"


class Tap(schema.BaseModel):
    """Water from a tap."""

    tap_name: schema.constr(min_length=1, pattern=r"^[a-z]+$")
    litres: schema.confloat(gt=0) = 1.5


class Barrel(schema.BaseModel):
    barrel_name: str = Field(..., description="Which barrel.")
    lids: list[schema.conint(ge=1, lt=9)] = Field(default_factory=list)


class Notes(schema.BaseModel, extra="allow"):
    """Anything else.

    Attributes:
        author: who wrote them.
    """

    author: schema.Optional[str] = None


class BedSpec(schema.BaseModel):
    """A bed of plants."""

    # A comment is no description here.
    width_in_cm: schema.conint(gt=0, le=500)
    soil: Soil = Field(Soil.CLAY, description="The class's own words win.")
    light: schema.Optional[Light] = Field(None, description="These stay.")
    area_2d: schema.Optional[int]
    """Neither is a docstring."""
    water: typing.Annotated[Tap | Barrel, schema.StructuralUnion]
    spare_tap: schema.Optional[Tap] = Field(None, description="Replaced.")
    taps: list[Tap] = Field(default_factory=list, max_length=4, title="Taps")
    labels: dict[str, str] = Field(default_factory=dict)
    tools: schema.Dict[str, Tap] = Field(default_factory=dict)
    settings: schema.Dict[str, schema.Any] = Field(default_factory=dict)
    loose: dict[str, typing.Any] = Field(default_factory=dict)
    bare: dict = Field(default_factory=dict)
    anything: schema.Any = None
    port: schema.IntOrString = "80"
    home_page: schema.AnyHttpUrl = "https://example.org"
    mode: typing.Literal["a", "b"] = "a"
    notes: Notes = Field(default_factory=Notes)
    renamed: str = Field("", alias="URL")
    sown: schema.Optional[datetime.datetime] = None
    every: datetime.timedelta = datetime.timedelta(days=1)
    network: schema.Optional[ipaddress.IPv4Network] = None
    path: schema.Optional[pathlib.Path] = None
    uid: schema.Optional[uuid.UUID] = None


class BedStatus(schema.BaseModel, extra="allow"):
    phase: str = "Unknown"


class Planted(CustomResource, abstract=True):
    status: BedStatus = Field(default_factory=BedStatus)


class Bed(
    Planted,
    short_names=["bd"],
    subresources={"status": {}},
    printer_columns=[{"name": "Soil", "type": "string", "jsonPath": ".spec.soil", "priority": 1}],
):
    """A bed."""

    spec: BedSpec


class Shared(
    Planted, kind="Nursery", plural_name="nurseries", scope=Scope.CLUSTER, api_subgroup="shared"
):
    spec: BedSpec
